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

// These tests hold on to an incident while lines land.

// staleClaims is so many incidents, of which that of l1 is the oldest.
func staleClaims(count int) (story string) {
	for n := 1; n <= count; n++ {
		story += fmt.Sprintf("-%dm l%d CLAIMED o/r#%[2]d\n", 1000-n, n)
	}
	return story
}

// cardOf is the incident whose headline has some text.
func cardOf(text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(".incident")].find((card) => card.firstElementChild.textContent.includes(%q))`, text)
}

func remedyOf(when string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(".remedy")].find((remedy) => remedy.firstElementChild.textContent === %q)`, when)
}

func onSQLite(t *testing.T, story string) (dashboard, tab) {
	t.Helper()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	d.tellOnly(story)
	return d, openBrowser(t, d)
}

func TestBrowserHasEveryIncidentAndKeepsTheOneInHand(t *testing.T) {
	t.Parallel()
	d, b := onSQLite(t, staleClaims(40))
	b.open("/")
	b.until(`document.querySelectorAll(".incident").length === 40 && document.querySelectorAll(".incident[open]").length === 12`)
	b.run(`window.held = ` + cardOf("o/r#12 ") + `.querySelector("button"); held.focus(); window.was = held.getBoundingClientRect().top`)
	var urgent string
	for n := range 20 {
		urgent += fmt.Sprintf("-20h old%d CLAIMED o/s#%[1]d\n", n)
	}
	b.hears(d, urgent+"-5h last CLAIMED o/t#1")
	b.until(`document.activeElement === held && held.checkVisibility() && Math.abs(held.getBoundingClientRect().top - was) < 1`)

	b.run(cardOf("o/t#1") + `.firstElementChild.focus()`)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.until(says("release 'o/t#1'"))
	b.run(`const id = ` + cardOf("o/r#39") + `.id; location.href = "/?q=&x#" + id`)
	b.until(says("release 'o/r#39'"))
}

func TestBrowserKeepsEachRemedyToItself(t *testing.T) {
	t.Parallel()
	d, b := onSQLite(t, "-20m a [LANDING] PR #1 into o/r main\n-1h z [HOLD] o/r main\n-2h b CLAIMED o/s#1\n-1h c CLAIMED o/s#1")
	b.open("/")
	b.run(`window.held = ` + remedyOf("if the freeze is over") + `; held.querySelector("button").focus(); getSelection().selectAllChildren(held.querySelector(".command > code"))`)
	b.hears(d, "LANES.md: LANDED – lane a, PR #1 into o/r main")
	b.until(remedyOf("if it merged") + ` && document.activeElement.parentElement === ` + remedyOf("if the freeze is over") + ` && String(getSelection()).includes("HOLD RELEASED")`)

	// This one's own command changes, so what was selected is no longer true.
	b.run(`window.held = ` + remedyOf("if c keeps it") + `; held.querySelector("button").focus(); getSelection().selectAllChildren(held.querySelector(".command > code"))`)
	b.hears(d, "-3h a CLAIMED o/s#1")
	b.until(remedyOf("if a keeps it") + ` && document.activeElement.parentElement === ` + remedyOf("if c keeps it") + ` && String(getSelection()) === ""`)
}

func TestBrowserHoldsItsPlaceInsideATallCard(t *testing.T) {
	t.Parallel()
	var crowd string
	for n := range 4 {
		crowd += fmt.Sprintf("-%dm lane-%d CLAIMED o/r#1\n", 100-n, n)
	}
	d, b := onSQLite(t, crowd)
	b.do(chromedp.EmulateViewport(360, 500))
	b.open("/")
	b.run(`window.held = ` + remedyOf("if lane-2 keeps it") + `; held.scrollIntoView(); scrollBy(0, -10); window.was = held.getBoundingClientRect().top`)
	b.until(`((box) => box.top < 0 && box.bottom > innerHeight)(held.parentElement.getBoundingClientRect())`)
	for _, story := range []string{"-9h old CLAIMED o/s#1", "-0m lane-3 RELEASED o/r#1"} { // a card above it, and then each remedy shorter
		b.hears(d, story)
		b.until(`Math.abs(held.getBoundingClientRect().top - was) < 2`)
	}
}

func TestBrowserHoldsItsPlaceInsideATallRemedy(t *testing.T) {
	t.Parallel()
	crowd := "-1h gone STARTED\n"
	for n := range 30 {
		crowd += fmt.Sprintf("-50m gone CLAIMED o/r#%d\n", n+1)
	}
	d, b := onSQLite(t, crowd+"-40m gone ENDED")
	b.do(chromedp.EmulateViewport(360, 300))
	b.open("/")
	b.run(`window.held = document.querySelector(".remedy"); held.scrollIntoView(); scrollBy(0, 150); window.was = held.getBoundingClientRect().top`)
	b.until(`was < 0 && held.getBoundingClientRect().bottom > innerHeight`)
	b.hears(d, "-9h old CLAIMED o/s#1")
	b.until(cardOf("o/s#1") + `.getBoundingClientRect().top < was && Math.abs(held.getBoundingClientRect().top - was) < 2`)
}

func TestBrowserTabGoesOnFromAResolvedCard(t *testing.T) {
	t.Parallel()
	d, b := onSQLite(t, staleClaims(4))
	b.open("/")
	b.run(cardOf("o/r#2") + `.querySelector("button").focus()`)
	b.hears(d, "-0m l2 RELEASED o/r#2")
	b.hears(d, "-0m l1 NOTED")
	b.do(chromedp.KeyEvent(kb.Tab))
	b.until(`document.activeElement === ` + cardOf("o/r#3") + `.firstElementChild`)
}

func TestBrowserDoubtsAServerThatNeverAnswers(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	d.tellOnly("-1h a STARTED")
	var hanging atomic.Bool
	served := d.handler
	held, release := context.WithCancel(t.Context()) // which a failure ends too
	d.handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hanging.Load() {
			<-held.Done()
		}
		served.ServeHTTP(w, r)
	})
	b := openBrowser(t, d)
	b.open("/")
	// Its timers run a hundred times as fast, but for the one that gives the request up.
	b.run(`const real = setTimeout; window.waits = []; window.setTimeout = (call, wait) => (waits.push(wait), real(call, wait / 100))`)
	hanging.Store(true)
	b.refresh()
	b.until(says("is not answering") + ` && !` + says("All clear") + ` && period + waits[0] <= 15000`)
	b.run(`window.setTimeout = () => {}`)
	release()
	b.until(`!` + says("is not answering") + ` && ` + says("All clear"))
}

func TestBrowserLeadsToWhatAnIncidentOnlyCounts(t *testing.T) {
	t.Parallel()
	story := "-5h z [HOLD] o/r main\n"
	for n := range 11 {
		story += fmt.Sprintf("-%dm q%d [QUEUED-HOLD] o/r main\n-1h c%[2]d CLAIMED o/s#1\n", 60-n, n)
	}
	_, b := onSQLite(t, story)
	for _, page := range []string{"/", "/digest"} {
		for link, last := range map[string]string{"and 3 more": "q10", "and 7 more": "c9"} {
			b.open(page)
			b.run(fmt.Sprintf(`[...document.querySelectorAll("#incidents a")].find((a) => a.textContent === %q).click()`, link))
			b.until(fmt.Sprintf(`location.pathname.startsWith("/incidents/") && document.querySelector("a[href='/lanes/%s']")`, last))
		}
	}
	b.open("/digest")
	b.until(`["/lanes/z", "/repos/o/r", "/objects/o%2Fs%231"].every((path) => document.querySelector("#incidents a[href='" + path + "']"))`)
}

func TestBrowserFitsLongNamesAndNoticesOnAPhone(t *testing.T) {
	t.Parallel()
	lane, repo := strings.Repeat("longlane", 9), "o/"+strings.Repeat("longrepo", 9)
	d, b := onSQLite(t, strings.NewReplacer("LANE", lane, "REPO", repo).Replace(`
		-30h LANE STARTED → home REPO
		-29h LANE CLAIMED REPO#1
		-9h LANE OPENED REPO#2 ← REPO#3
		-8h LANE [HOLD] REPO main
		-7h b TAKEOVER REPO#1
		-7h b [QUEUED-HOLD] REPO main
		-6h LANE [LANDING] PR #2 into REPO main
		-5h LANE [LANDED] PR #2`))
	b.do(chromedp.EmulateViewport(360, 700))
	for _, path := range []string{"/", "/digest", "/timeline", "/report?by=lane", root.Lane(lane), root.Repo(repo), root.Object(repo + "#2"), "/search?q=longlane", "/attention/freeze"} {
		b.open(path)
		b.run(`for (const details of document.querySelectorAll("main details")) details.open = true`)
		b.until(`document.documentElement.scrollWidth <= innerWidth && [...document.querySelectorAll(".card a, .card .badge")].every(
			(each) => each.closest(".spans") || each.getBoundingClientRect().right <= each.closest(".card").getBoundingClientRect().right)`)
	}
	b.open(root.Repo(repo))
	b.until(`document.querySelectorAll(".strip svg").length === 7 && document.querySelector(".strip .freeze").getBoundingClientRect().width >= 1.5`)

	d.Store.Wipe()
	b.refresh()
	b.until(`((notice) => notice && notice.scrollHeight <= notice.clientHeight)(document.getElementById("outage"))`)
	b.run(`document.getElementById("outage").append(" more".repeat(300)); scrollTo(0, 5000)`)
	b.until(`document.querySelector(".status").getBoundingClientRect().bottom <= innerHeight / 2`)
}
