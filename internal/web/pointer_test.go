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

// These tests demand that nothing moves under the hand, or between leaving a page and coming back.

// pointAt rests the mouse on an element, which it keeps as window.held. It returns a function that clicks there without moving.
func (b tab) pointAt(element string) (click func()) {
	b.t.Helper()
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]float64](`window.held = `+element+`; window.was = held.getBoundingClientRect().top;
		((box) => [box.left + box.width / 2, box.top + box.height / 2])(held.getBoundingClientRect())`))
	testbed.Must(b.t, err)
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]))
	return func() { b.do(chromedp.MouseClickXY(at[0], at[1])) }
}

const heldStays = `Math.abs(held.getBoundingClientRect().top - was) < 1`

func TestBrowserKeepsEachLinkOfAListToItself(t *testing.T) {
	t.Parallel()
	d, b := onSQLite(t, "-9h z [HOLD] o/r main\n-1h infra-3 [QUEUED-HOLD] o/r main\n-1h b CLAIMED o/s#1\n-1h cobalt CLAIMED o/s#1")
	b.open("/")
	b.run(`const link = document.querySelector(".blocks a"); link.focus(); getSelection().selectAllChildren(link.parentElement)`)
	b.hears(d, "-1m docs-1 [LANDING] PR #1 into o/r main")
	b.until(says("Blocks docs-1") + ` && document.activeElement.textContent === "infra-3" && String(getSelection()) === "infra-3 (queued)"`)

	b.run(`const words = ` + cardOf("o/s#1") + `.firstElementChild.lastChild, at = words.data.indexOf("cobalt"); getSelection().setBaseAndExtent(words, at, words, at + 6)`)
	b.hears(d, "-2h amber CLAIMED o/s#1")
	b.until(says("by amber") + ` && String(getSelection()) === "cobalt"`)

	// When the link itself goes, Enter must not follow its neighbour.
	b.run(`document.querySelector(".blocks a").focus()`)
	b.hears(d, "-0m docs-1 [LANDED] PR #1")
	b.until(`!document.activeElement.matches("a")`)
}

func TestBrowserHoldsWhatIsUnderThePointer(t *testing.T) {
	t.Parallel()
	d, b := onSQLite(t, "-6h a [HOLD] o/a main\n-5h b [HOLD] o/b main\n-290m c [HOLD] o/c main")
	b.do(chromedp.EmulateViewport(1280, 2400)) // The whole page fits, so there is nowhere to scroll.
	b.open("/")
	b.run(`window.copied = []; navigator.clipboard.writeText = async (text) => copied.push(text)`)
	click := b.pointAt(cardOf("o/b") + `.querySelector("button")`)
	for _, story := range []string{"-9h older [HOLD] o/old main", "-0m older [HOLD RELEASED] o/old main\n-0m a [HOLD RELEASED] o/a main"} {
		b.hears(d, story)
		b.until(heldStays + ` && ` + says("1 new incident") + ` === Boolean(` + cardOf("o/old") + `)`)
	}
	click()
	b.until(`copied.length === 1 && copied[0].includes("lane b")`)

	b.hears(d, "-0m b [HOLD RELEASED] o/b main")
	b.until(cardOf("o/c") + `.contains(underPointer()) && underPointer().matches("button")`)
	click()
	b.until(says("Moved") + ` && copied.length === 1`)
	click()
	b.until(`copied.length === 2 && copied[1].includes("lane c")`)
}

func TestBrowserGoesBackToWhatWasUnfolded(t *testing.T) {
	t.Parallel()
	d, b := onSQLite(t, staleClaims(40))
	b.do(chromedp.EmulateViewport(1280, 700))
	b.open("/")
	b.run(`for (const card of document.querySelectorAll(".incident")) card.open = !card.textContent.includes("o/r#1 ")`)
	b.until(says("release 'o/r#40'"))
	b.run(`const card = ` + cardOf("o/r#33 ") + `; card.scrollIntoView({block: "center"}); sessionStorage.was = card.getBoundingClientRect().top; card.querySelector(".behind a").click()`)
	b.until(`location.pathname === "/lanes/l33"`)
	d.tell("-20h older CLAIMED o/s#1")
	b.run(`history.back()`)
	b.until(says("release 'o/r#40'") + ` && !` + cardOf("o/r#1 ") + `.open && Math.abs(` + cardOf("o/r#33 ") + `.getBoundingClientRect().top - sessionStorage.was) < 2`)
}

func TestBrowserDoesNotJumpWhenAnAgeGetsLonger(t *testing.T) {
	t.Parallel()
	_, b := onSQLite(t, staleClaims(20))
	b.open("/")
	// The clock moves away from New Year, past which each time would also gain its year.
	b.run(`window.nearlyADay = (new Date().getMonth() < 6 ? 1 : -1) * 23.9 * 3600000`)
	b.run(`const Real = Date; window.ahead = 0; window.Date = class extends Real { constructor(value = Real.now() + ahead) { super(value); } }`)
	for width := int64(360); width <= 1000; width += 40 {
		b.do(chromedp.EmulateViewport(width, 700))
		for _, scroll := range []int{0, 2500} {
			b.run(fmt.Sprintf(`ahead = 0; countAges(); scrollTo(0, %d); window.held = [...document.querySelectorAll(".incident")].find((card) => topOf(card) > barBottom());
				window.was = topOf(held); ahead = nearlyADay; countAges()`, scroll))
			b.until(says("23h 5") + ` && ` + heldStays)
		}
	}
}

func TestBrowserGivesAFocusedDropDownItsNewOptions(t *testing.T) {
	t.Parallel()
	d, b := onSQLite(t, "-1h a STARTED → home o/a\n-1h b STARTED → home o/b")
	b.open("/")
	const options = `[...document.getElementById("repo").options].map((option) => option.value).join()`
	b.run(`const list = document.getElementById("repo"); list.focus(); list.value = "o/b"`)
	b.hears(d, "-0m c STARTED → home o/aa")
	b.until(options + ` === ",o/a,o/aa,o/b" && document.activeElement.value === "o/b"`)

	b.do(chromedp.Click("#repo"))
	b.until(`document.querySelector("#repo:open")`)
	b.hears(d, "-0m d STARTED → home o/d")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.until(`!document.querySelector("#repo:open")`)
	b.refresh()
	b.until(options + `.endsWith("o/d")`)
}

func TestBrowserOnAPhoneOfATeam(t *testing.T) {
	t.Parallel()
	d := teamDashboard(t, config.SQLite, story.Team(map[string]string{"dana": staleClaims(12), "eli": "-1h a CLAIMED acme/billing-service#12345"}))
	b := openBrowser(t, d)
	b.do(chromedp.EmulateViewport(360, 700))
	b.open("/")
	const isOpen = `document.getElementById("registers").open`
	b.do(chromedp.Click("#registers summary"))
	b.until(isOpen + ` && [...document.querySelectorAll("#registers a")].every((link) => link.getBoundingClientRect().height >= 44)`)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.until(`!` + isOpen + ` && document.activeElement.matches("#registers summary")`)
	b.do(chromedp.Click("#registers summary"))
	b.until(isOpen)
	b.do(chromedp.MouseClickXY(4, 690))
	b.until(`!` + isOpen)

	for _, width := range []int64{320, 920, 1010, 1280} {
		b.do(chromedp.EmulateViewport(width, 700))
		for _, path := range []string{"/timeline", "/report", "/"} {
			b.open(path)
			b.until(`[...document.querySelectorAll("[placeholder]")].every((field) => {
				field.value = field.placeholder;
				return field.scrollWidth <= field.clientWidth;
			})`)
		}
		b.until(`document.documentElement.scrollWidth <= innerWidth && [...document.querySelectorAll(".holds a")].every((hold) => innerWidth < 400 || hold.getClientRects().length === 1)`)
	}

	b.do(chromedp.EmulateViewport(568, 260))
	b.run(`scrollTo(0, 1500)`)
	b.server.Close()
	b.refresh()
	b.until(`scrollY > 1000 && ` + inView(`document.getElementById("offline")`))
}
