package web

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// These tests check that nothing moves under the pointer or the focus, or between leaving a page and coming back to it.

// pointAt moves the mouse onto an element, and saves the element as window.held and its position as window.was. It
// returns a function that clicks at the same spot.
func (b browserTab) pointAt(element string) (click func()) {
	b.t.Helper()
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]float64](`window.held = `+element+`; window.was = held.getBoundingClientRect().top;
		((box) => [box.left + box.width / 2, box.top + box.height / 2])(held.getBoundingClientRect())`))
	testbed.Must(b.t, err)
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]))
	return func() { b.do(chromedp.MouseClickXY(at[0], at[1])) }
}

// jsSavedElementHasNotMoved is a JavaScript condition: the element in window.held is still at the position in
// window.was.
const jsSavedElementHasNotMoved = `Math.abs(held.getBoundingClientRect().top - was) < 1`

func TestBrowserKeepsTheFocusOnItsLinkWhenAListChanges(t *testing.T) {
	t.Parallel()
	d, b := browseStory(t, "-9h z [HOLD] o/r main\n-1h infra-3 [QUEUED-HOLD] o/r main\n-1h b CLAIMED o/s#1\n-1h cobalt CLAIMED o/s#1")
	b.open("/")
	b.runScript(`const link = document.querySelector(".blocks a"); link.focus(); getSelection().selectAllChildren(link.parentElement)`)
	b.landAndWaitUntilShown(d, "-1m docs-1 [LANDING] PR #1 into o/r main")
	b.waitUntil(pageSays("Blocks docs-1") + ` && document.activeElement.textContent === "infra-3" && String(getSelection()) === "infra-3 (queued)"`)

	b.runScript(`const words = ` + jsCardWithHeadline("o/s#1") + `.firstElementChild.lastChild, at = words.data.indexOf("cobalt"); getSelection().setBaseAndExtent(words, at, words, at + 6)`)
	b.landAndWaitUntilShown(d, "-2h amber CLAIMED o/s#1")
	b.waitUntil(pageSays("by amber") + ` && String(getSelection()) === "cobalt"`)

	// When the focused link disappears, the focus must not pass to a neighbouring link, which Enter would then follow.
	b.runScript(`document.querySelector(".blocks a").focus()`)
	b.landAndWaitUntilShown(d, "-0m docs-1 [LANDED] PR #1")
	b.waitUntil(`!document.activeElement.matches("a")`)
}

func TestBrowserKeepsWhatIsUnderThePointerInPlace(t *testing.T) {
	t.Parallel()
	d, b := browseStory(t, "-6h a [HOLD] o/a main\n-5h b [HOLD] o/b main\n-290m c [HOLD] o/c main")
	b.do(chromedp.EmulateViewport(1280, 2400)) // The whole page fits, so there is nowhere to scroll.
	b.open("/")
	b.runScript(`window.copied = []; navigator.clipboard.writeText = async (text) => copied.push(text)`)
	click := b.pointAt(jsCardWithHeadline("o/b") + `.querySelector("button")`)
	for _, story := range []string{"-9h older [HOLD] o/old main", "-0m older [HOLD RELEASED] o/old main\n-0m a [HOLD RELEASED] o/a main"} {
		b.landAndWaitUntilShown(d, story)
		b.waitUntil(jsSavedElementHasNotMoved + ` && ` + pageSays("1 new incident") + ` === Boolean(` + jsCardWithHeadline("o/old") + `)`)
	}
	click()
	b.waitUntil(`copied.length === 1 && copied[0].includes("lane b")`)

	b.landAndWaitUntilShown(d, "-0m b [HOLD RELEASED] o/b main")
	b.waitUntil(jsCardWithHeadline("o/c") + `.contains(underPointer()) && underPointer().matches("button")`)
	click()
	b.waitUntil(pageSays("Moved") + ` && copied.length === 1`)
	click()
	b.waitUntil(`copied.length === 2 && copied[1].includes("lane c")`)
}

func TestBrowserGoesBackToWhatWasUnfolded(t *testing.T) {
	t.Parallel()
	d, b := browseStory(t, storyOfStaleClaims(40))
	b.do(chromedp.EmulateViewport(1280, 700))
	b.open("/")
	b.runScript(`for (const card of document.querySelectorAll(".incident")) card.open = !card.textContent.includes("o/r#1 ")`)
	b.waitUntil(pageSays("release 'o/r#40'"))
	b.runScript(`const card = ` + jsCardWithHeadline("o/r#33 ") + `; card.scrollIntoView({block: "center"}); sessionStorage.was = card.getBoundingClientRect().top; card.querySelector(".behind a").click()`)
	b.waitUntil(`location.pathname === "/lanes/l33"`)
	d.landStory("-20h older CLAIMED o/s#1")
	b.runScript(`history.back()`)
	b.waitUntil(pageSays("release 'o/r#40'") + ` && !` + jsCardWithHeadline("o/r#1 ") + `.open && Math.abs(` + jsCardWithHeadline("o/r#33 ") + `.getBoundingClientRect().top - sessionStorage.was) < 2`)
}

func TestBrowserDoesNotJumpWhenAnAgeGetsLonger(t *testing.T) {
	t.Parallel()
	_, b := browseStory(t, storyOfStaleClaims(20))
	b.open("/")
	// The test moves the clock away from New Year, since crossing it would add the year to every time on the page.
	b.runScript(`window.nearlyADay = (new Date().getMonth() < 6 ? 1 : -1) * 23.9 * 3600000`)
	b.runScript(`const Real = Date; window.ahead = 0; window.Date = class extends Real { constructor(value = Real.now() + ahead) { super(value); } }`)
	for width := int64(360); width <= 1000; width += 40 {
		b.do(chromedp.EmulateViewport(width, 700))
		for _, scroll := range []int{0, 2500} {
			b.runScript(fmt.Sprintf(`ahead = 0; countAges(); scrollTo(0, %d); window.held = [...document.querySelectorAll(".incident")].find((card) => topOf(card) > barBottom());
				window.was = topOf(held); ahead = nearlyADay; countAges()`, scroll))
			b.waitUntil(pageSays("23h 5") + ` && ` + jsSavedElementHasNotMoved)
		}
	}
}

func TestBrowserGivesAFocusedDropDownItsNewOptions(t *testing.T) {
	t.Parallel()
	d, b := browseStory(t, "-1h a STARTED → home o/a\n-1h b STARTED → home o/b")
	b.open("/")
	const options = `[...document.getElementById("repo").options].map((option) => option.value).join()`
	b.runScript(`const list = document.getElementById("repo"); list.focus(); list.value = "o/b"`)
	b.landAndWaitUntilShown(d, "-0m c STARTED → home o/aa")
	b.waitUntil(options + ` === ",o/a,o/aa,o/b" && document.activeElement.value === "o/b"`)

	b.do(chromedp.Click("#repo"))
	b.waitUntil(`document.querySelector("#repo:open")`)
	b.landAndWaitUntilShown(d, "-0m d STARTED → home o/d")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.waitUntil(`!document.querySelector("#repo:open")`)
	b.refresh()
	b.waitUntil(options + `.endsWith("o/d")`)
}

func TestBrowserTeamPagesWorkOnAPhone(t *testing.T) {
	t.Parallel()
	d := teamDashboard(t, config.SQLite, story.Team(map[string]string{"dana": storyOfStaleClaims(12), "eli": "-1h a CLAIMED acme/billing-service#12345"}))
	b := openBrowser(t, d)
	b.do(chromedp.EmulateViewport(360, 700))
	b.open("/")
	const isOpen = `document.getElementById("registers").open`
	b.do(chromedp.Click("#registers summary"))
	b.waitUntil(isOpen + ` && [...document.querySelectorAll("#registers a")].every((link) => link.getBoundingClientRect().height >= 44)`)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.waitUntil(`!` + isOpen + ` && document.activeElement.matches("#registers summary")`)
	b.do(chromedp.Click("#registers summary"))
	b.waitUntil(isOpen)
	b.do(chromedp.MouseClickXY(4, 690))
	b.waitUntil(`!` + isOpen)

	for _, width := range []int64{320, 920, 1010, 1280} {
		b.do(chromedp.EmulateViewport(width, 700))
		for _, path := range []string{"/timeline", "/report", "/"} {
			b.open(path)
			b.waitUntil(`[...document.querySelectorAll("[placeholder]")].every((field) => {
				field.value = field.placeholder;
				return field.scrollWidth <= field.clientWidth;
			})`)
		}
		b.waitUntil(`document.documentElement.scrollWidth <= innerWidth && [...document.querySelectorAll(".holds a")].every((hold) => innerWidth < 400 || hold.getClientRects().length === 1)`)
	}

	b.do(chromedp.EmulateViewport(568, 260))
	b.runScript(`scrollTo(0, 1500)`)
	b.server.Close()
	b.refresh()
	b.waitUntil(`scrollY > 1000 && ` + jsIsOnScreen(`document.getElementById("offline")`))
}
