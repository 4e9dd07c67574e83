package web

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"lanes-index/internal/config"
	"lanes-index/internal/helper"
	"lanes-index/internal/register"
	"lanes-index/internal/sync"
	"lanes-index/internal/testbed"
)

// These tests leave a page open while the register, the index and the server change under it.

// hears lands more of a story, and waits until the page shows that commit.
func (b tab) hears(d dashboard, story string) {
	b.t.Helper()
	commit := d.tell(story)
	b.refresh()
	b.until(says(commit[:12]))
}

func TestBrowserPatchesWhatIsInHand(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b tab) {
		d.tellOnly("-3h a CLAIMED o/r#1\n-3h b STARTED\n-2h c STARTED")
		b.do(chromedp.EmulateViewport(1280, 300))
		b.open("/")
		b.until(says("All clear, as of") + ` && document.title === "Overview · lanes-index"`)

		b.run(`window.held = document.querySelector("#list a[href$='/lanes/a']"); held.focus(); window.was = held.getBoundingClientRect().top`)
		b.hears(d, "-1h a PAUSED\n-1m new CLAIMED o/r#1")
		b.until(`document.activeElement === held && Math.abs(held.getBoundingClientRect().top - was) < 1`)
		b.until(`held.closest("tr").innerText.includes("PAUSED") && held.closest("tr").matches(".changed") && document.title === "(1) Overview · lanes-index"`)
		b.until(`!document.querySelector("#list a[href$='/lanes/c']").closest("tr").matches(".changed")`)

		b.run(`getSelection().selectAllChildren(document.querySelector("#list a[href$='/lanes/b']")); document.getElementById("findings").open = true`)
		b.hears(d, "-0m b PAUSED")
		b.until(`String(getSelection()) === "b" && document.querySelector("#list tbody th").innerText === "b" && document.getElementById("findings").open`)

		b.open(root.Object("o/r#1"))
		b.run(`document.querySelector("#verdict a").focus()`)
		b.hears(d, "-0m b TAKEOVER o/r#1 ← lane:a")
		b.until(`document.getElementById("verdict").innerText === "Held by b."`)
	})
}

func TestBrowserLeavesAFormThatIsBeingEdited(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b tab) {
		b.open("/")
		b.do(chromedp.SendKeys("#filter", "gad"))
		_, err := chromedp.Call(b.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "せっ", SelectionStart: 2, SelectionEnd: 2})
		testbed.Must(b.t, err)
		b.hears(d, "-0m new-1 STARTED")
		_, err = chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: "設"})
		testbed.Must(b.t, err)
		b.until(`document.activeElement.value === "gad設" && ` + says("new-1"))

		b.do(chromedp.Click("#ws"))
		b.until(`document.querySelector("#ws:open")`)
		b.hears(d, "-0m new-2 STARTED")
		b.until(`document.querySelector("#ws:open") && document.getElementById("filter").value === "gad設" && ` + says("new-2"))
		b.do(chromedp.KeyEvent(kb.Escape))
	})
}

func TestBrowserKeepsNoticesInViewAndTheReadersPlace(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b tab) {
		b.do(chromedp.EmulateViewport(1024, 500))
		b.open("/timeline")
		b.run(`window.row = document.querySelector("#list li:nth-child(25)"); row.scrollIntoView({block: "center"}); window.was = row.getBoundingClientRect().top`)
		const inPlace = ` && scrollY > 400 && row.isConnected && Math.abs(row.getBoundingClientRect().top - was) < 2`

		d.Store.Wipe()
		b.refresh()
		b.until(`document.getElementById("outage") && ` + inView(`document.getElementById("outage")`) + ` && !document.querySelector("#lag.active")`)
		d.sync(testbed.Source)
		b.refresh()
		b.until(`!document.getElementById("outage") && document.querySelector("#lag.active")` + inPlace)

		b.hears(d, "-0m new STARTED\n-0m new CLAIMED o/r#1")
		b.until(says("o/r#1") + inPlace)

		b.server.Close()
		b.refresh()
		b.until(says("server is not answering") + ` && !document.querySelector("#lag.active") && ` + inView(`document.getElementById("offline")`))
	})
}

// Not parallel, since it needs a state folder of its own.
func TestBrowserShowsAFailedSyncUntilOneSucceeds(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	d := newDashboard(t, testbed.New(t, config.SQLite))
	d.sync(testbed.Source)
	syncInventory := func(program string) error {
		writer := sync.Writer{Report: func(sync.Outcome) {}, Warn: func(string) {}}
		_, err := writer.Sync(t.Context(), sync.Request{
			Source: sync.ThisInventory, Workspace: *d.options.Index.Checkout, Config: d.options.Index.Config, NoGitHub: true, Helper: helper.Helper(program),
		})
		return err
	}
	working := testbed.Project("testdata/sample/lanes-edit.sh")
	testbed.Must(t, syncInventory(working))
	b := openBrowser(t, d)
	b.open("/timeline")
	b.run(`scrollTo(0, document.body.scrollHeight)`)
	if syncInventory(filepath.Join(t.TempDir(), "gone.sh")) == nil {
		t.Fatal("an inventory was read without a helper")
	}
	b.refresh()
	b.until(says("The last sync of inventory:Osprey failed") + ` && scrollY > 400 && ` + inView(`document.querySelector("#status .notice")`))
	d.shows("/worktrees", 200, "but a sync failed", "feat/cache", "!up to date")
	testbed.Must(t, syncInventory(working))
	b.refresh()
	b.until(says("up to date") + ` && !` + says("failed"))
}

func TestBrowserRecoversByItself(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	b := openBrowser(t, d)
	b.open("/")
	b.until(says("cannot answer: missing"))
	d.sync(testbed.Source)
	b.until(says("Incidents"))
}

func TestBrowserFollowsALine(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b tab) {
		d.tellOnly("row old RETIRED\nrow a LIVE\n-1h a [HOLD] o/r main\nrow b LIVE")
		lines := strings.SplitAfter(d.Read(register.RegisterPath), "\n")
		b.open("/timeline")
		b.do(chromedp.Click(".timeline .to-line"))
		b.until(says("LANES.md:3") + ` && document.querySelector("mark").innerText.startsWith("HOLD")`)
		d.Write(register.RegisterPath, lines[1]+lines[2]+lines[3])
		b.hears(d, "")
		b.until(says("LANES.md:2") + ` && document.querySelector("mark").innerText.startsWith("HOLD")`)
		d.Write(register.RegisterPath, lines[1]+lines[3])
		b.hears(d, "")
		b.until(says("has gone") + ` && !document.querySelector("mark")`)
	})
}

func TestBrowserIdleTabIsToldThatNothingChanged(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b tab) {
		d.tellOnly("-1h a STARTED")
		b.open("/timeline")
		b.refresh()
		b.until(`performance.getEntriesByType("resource").some((entry) => entry.responseStatus === 304) && ` + says("1h 0m ago"))
		b.run(`const Real = Date; window.Date = class extends Real { constructor(value = Real.now() + 7200000) { super(value); } }; dress(document)`)
		b.until(says("3h 0m ago"))
	})
}
