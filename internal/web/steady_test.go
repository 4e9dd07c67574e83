package web

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

// These tests check that the reader keeps their place in an incident while new lines land.

// storyOfStaleClaims returns a story with count stale claims, each of which is an incident. Lane l1 has the oldest.
func storyOfStaleClaims(count int) (story string) {
	for n := 1; n <= count; n++ {
		story += fmt.Sprintf("-%dm l%d CLAIMED o/r#%[2]d\n", 1000-n, n)
	}
	return story
}

// jsCardWithHeadline returns JavaScript that finds the first incident card whose headline contains text.
func jsCardWithHeadline(text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(".incident")].find((card) => card.firstElementChild.textContent.includes(%q))`, text)
}

// jsRemedyLabelled returns JavaScript that finds the remedy with a label such as "if it merged".
func jsRemedyLabelled(when string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(".remedy")].find((remedy) => remedy.firstElementChild.textContent === %q)`, when)
}

// browseStory syncs a story into a new SQLite index, and opens a browser for its dashboard.
func browseStory(t *testing.T, story string) (dashboard, browserTab) {
	t.Helper()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	d.replaceWithStory(story)
	return d, openBrowser(t, d)
}

func TestBrowserListsEveryIncidentAndKeepsTheFocusedOneInPlace(t *testing.T) {
	t.Parallel()
	d, b := browseStory(t, storyOfStaleClaims(40))
	b.open("/")
	b.waitUntil(`document.querySelectorAll(".incident").length === 40 && document.querySelectorAll(".incident[open]").length === 12`)
	b.runScript(`window.held = ` + jsCardWithHeadline("o/r#12 ") + `.querySelector("button"); held.focus(); window.was = held.getBoundingClientRect().top`)
	var urgent string
	for n := range 20 {
		urgent += fmt.Sprintf("-20h old%d CLAIMED o/s#%[1]d\n", n)
	}
	b.landAndWaitUntilShown(d, urgent+"-5h last CLAIMED o/t#1")
	b.waitUntil(`document.activeElement === held && held.checkVisibility() && Math.abs(held.getBoundingClientRect().top - was) < 1`)

	b.runScript(jsCardWithHeadline("o/t#1") + `.firstElementChild.focus()`)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.waitUntil(pageSays("release 'o/t#1'"))
	b.runScript(`const id = ` + jsCardWithHeadline("o/r#39") + `.id; location.href = "/?q=&x#" + id`)
	b.waitUntil(pageSays("release 'o/r#39'"))
}

func TestBrowserKeepsTheFocusOnItsRemedyWhenRemediesChange(t *testing.T) {
	t.Parallel()
	d, b := browseStory(t, "-20m a [LANDING] PR #1 into o/r main\n-1h z [HOLD] o/r main\n-2h b CLAIMED o/s#1\n-1h c CLAIMED o/s#1")
	b.open("/")
	b.runScript(`window.held = ` + jsRemedyLabelled("if the freeze is over") + `; held.querySelector("button").focus(); getSelection().selectAllChildren(held.querySelector(".command > code"))`)
	b.landAndWaitUntilShown(d, "LANES.md: LANDED – lane a, PR #1 into o/r main")
	b.waitUntil(jsRemedyLabelled("if it merged") + ` && document.activeElement.parentElement === ` + jsRemedyLabelled("if the freeze is over") + ` && String(getSelection()).includes("HOLD RELEASED")`)

	// This time the selected remedy's own command changes, so the selection is out of date and must be dropped.
	b.runScript(`window.held = ` + jsRemedyLabelled("if c keeps it") + `; held.querySelector("button").focus(); getSelection().selectAllChildren(held.querySelector(".command > code"))`)
	b.landAndWaitUntilShown(d, "-3h a CLAIMED o/s#1")
	b.waitUntil(jsRemedyLabelled("if a keeps it") + ` && document.activeElement.parentElement === ` + jsRemedyLabelled("if c keeps it") + ` && String(getSelection()) === ""`)
}

func TestBrowserHoldsItsPlaceInsideATallCard(t *testing.T) {
	t.Parallel()
	var crowd string
	for n := range 4 {
		crowd += fmt.Sprintf("-%dm lane-%d CLAIMED o/r#1\n", 100-n, n)
	}
	d, b := browseStory(t, crowd)
	b.do(chromedp.EmulateViewport(360, 500))
	b.open("/")
	b.runScript(`window.held = ` + jsRemedyLabelled("if lane-2 keeps it") + `; held.scrollIntoView(); scrollBy(0, -10); window.was = held.getBoundingClientRect().top`)
	b.waitUntil(`((box) => box.top < 0 && box.bottom > innerHeight)(held.parentElement.getBoundingClientRect())`)
	// The first commit adds an incident above the remedy that is on screen. The second makes each remedy shorter.
	for _, story := range []string{"-9h old CLAIMED o/s#1", "-0m lane-3 RELEASED o/r#1"} {
		b.landAndWaitUntilShown(d, story)
		b.waitUntil(`Math.abs(held.getBoundingClientRect().top - was) < 2`)
	}
}

func TestBrowserHoldsItsPlaceInsideATallRemedy(t *testing.T) {
	t.Parallel()
	crowd := "-1h gone STARTED\n"
	for n := range 30 {
		crowd += fmt.Sprintf("-50m gone CLAIMED o/r#%d\n", n+1)
	}
	d, b := browseStory(t, crowd+"-40m gone ENDED")
	b.do(chromedp.EmulateViewport(360, 300))
	b.open("/")
	b.runScript(`window.held = document.querySelector(".remedy"); held.scrollIntoView(); scrollBy(0, 150); window.was = held.getBoundingClientRect().top`)
	b.waitUntil(`was < 0 && held.getBoundingClientRect().bottom > innerHeight`)
	b.landAndWaitUntilShown(d, "-9h old CLAIMED o/s#1")
	b.waitUntil(jsCardWithHeadline("o/s#1") + `.getBoundingClientRect().top < was && Math.abs(held.getBoundingClientRect().top - was) < 2`)
}

func TestBrowserTabGoesOnFromAResolvedCard(t *testing.T) {
	t.Parallel()
	d, b := browseStory(t, storyOfStaleClaims(4))
	b.open("/")
	b.runScript(jsCardWithHeadline("o/r#2") + `.querySelector("button").focus()`)
	b.landAndWaitUntilShown(d, "-0m l2 RELEASED o/r#2")
	b.landAndWaitUntilShown(d, "-0m l1 NOTED")
	b.do(chromedp.KeyEvent(kb.Tab))
	b.waitUntil(`document.activeElement === ` + jsCardWithHeadline("o/r#3") + `.firstElementChild`)
}

func TestBrowserWarnsWhenTheServerHangs(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	d.replaceWithStory("-1h a STARTED")
	var hanging atomic.Bool
	realHandler := d.handler
	// The context also ends if the test fails, so the handler cannot hang for ever.
	hang, release := context.WithCancel(t.Context())
	d.handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hanging.Load() {
			<-hang.Done()
		}
		realHandler.ServeHTTP(w, r)
	})
	b := openBrowser(t, d)
	b.open("/")
	// The page's timers now run a hundred times as fast, except for the timeout that aborts the request.
	b.runScript(`const real = setTimeout; window.waits = []; window.setTimeout = (call, wait) => (waits.push(wait), real(call, wait / 100))`)
	hanging.Store(true)
	b.refresh()
	b.waitUntil(pageSays("is not answering") + ` && !` + pageSays("All clear") + ` && period + waits[0] <= 15000`)
	b.runScript(`window.setTimeout = () => {}`)
	release()
	b.waitUntil(`!` + pageSays("is not answering") + ` && ` + pageSays("All clear"))
}

func TestBrowserLeadsToWhatAnIncidentOnlyCounts(t *testing.T) {
	t.Parallel()
	story := "-5h z [HOLD] o/r main\n"
	for n := range 11 {
		story += fmt.Sprintf("-%dm q%d [QUEUED-HOLD] o/r main\n-1h c%[2]d CLAIMED o/s#1\n", 60-n, n)
	}
	_, b := browseStory(t, story)
	for _, page := range []string{"/", "/digest"} {
		for link, last := range map[string]string{"and 3 more": "q10", "and 7 more": "c9"} {
			b.open(page)
			b.runScript(fmt.Sprintf(`[...document.querySelectorAll("#incidents a")].find((a) => a.textContent === %q).click()`, link))
			b.waitUntil(fmt.Sprintf(`location.pathname.startsWith("/incidents/") && document.querySelector("a[href='/lanes/%s']")`, last))
		}
	}
	b.open("/digest")
	b.waitUntil(`["/lanes/z", "/repos/o/r", "/objects/o%2Fs%231"].every((path) => document.querySelector("#incidents a[href='" + path + "']"))`)
}

func TestBrowserFitsLongNamesAndNoticesOnAPhone(t *testing.T) {
	t.Parallel()
	lane, repo := strings.Repeat("longlane", 9), "o/"+strings.Repeat("longrepo", 9)
	d, b := browseStory(t, strings.NewReplacer("LANE", lane, "REPO", repo).Replace(`
		-30h LANE STARTED → home REPO
		-29h LANE CLAIMED REPO#1
		-9h LANE OPENED REPO#2 ← REPO#3
		-8h LANE [HOLD] REPO main
		-7h b TAKEOVER REPO#1
		-7h b [QUEUED-HOLD] REPO main
		-6h LANE [LANDING] PR #2 into REPO main
		-5h LANE [LANDED] PR #2`))
	b.do(chromedp.EmulateViewport(360, 700))
	for _, path := range []string{"/", "/digest", "/timeline", "/report?by=lane", defaultLinks.Lane(lane), defaultLinks.Repo(repo), defaultLinks.Object(repo + "#2"), "/search?q=longlane", "/attention/freeze"} {
		b.open(path)
		b.runScript(`for (const details of document.querySelectorAll("main details")) details.open = true`)
		b.waitUntil(`document.documentElement.scrollWidth <= innerWidth && [...document.querySelectorAll(".card a, .card .badge")].every(
			(each) => each.closest(".spans") || each.getBoundingClientRect().right <= each.closest(".card").getBoundingClientRect().right)`)
	}
	b.open(defaultLinks.Repo(repo))
	b.waitUntil(`document.querySelectorAll(".strip svg").length === 7 && document.querySelector(".strip .freeze").getBoundingClientRect().width >= 1.5`)

	d.Store.Wipe()
	b.refresh()
	b.waitUntil(`((notice) => notice && notice.scrollHeight <= notice.clientHeight)(document.getElementById("outage"))`)
	b.runScript(`document.getElementById("outage").append(" more".repeat(300)); scrollTo(0, 5000)`)
	b.waitUntil(`document.querySelector(".status").getBoundingClientRect().bottom <= innerHeight / 2`)
}
