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

// These tests leave a page open while the register, the index and the server change.

// landAndWaitUntilShown commits a story's lines to the register, syncs them, and waits until the page shows the new
// commit.
func (b browserTab) landAndWaitUntilShown(d dashboard, story string) {
	b.t.Helper()
	commit := d.landStory(story)
	b.refresh()
	b.waitUntil(pageSays(commit[:12]))
}

func TestBrowserRefreshKeepsTheFocusAndSelection(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b browserTab) {
		d.replaceWithStory("-3h a CLAIMED o/r#1\n-3h b STARTED\n-2h c STARTED")
		b.do(chromedp.EmulateViewport(1280, 300))
		b.open("/")
		b.waitUntil(pageSays("All clear, as of") + ` && document.title === "Overview · lanes-index"`)

		b.runScript(`window.held = document.querySelector("#list a[href$='/lanes/a']"); held.focus(); window.was = held.getBoundingClientRect().top`)
		b.landAndWaitUntilShown(d, "-1h a PAUSED\n-1m new CLAIMED o/r#1")
		b.waitUntil(`document.activeElement === held && Math.abs(held.getBoundingClientRect().top - was) < 1`)
		b.waitUntil(`held.closest("tr").innerText.includes("PAUSED") && held.closest("tr").matches(".changed") && document.title === "(1) Overview · lanes-index"`)
		b.waitUntil(`!document.querySelector("#list a[href$='/lanes/c']").closest("tr").matches(".changed")`)

		b.runScript(`getSelection().selectAllChildren(document.querySelector("#list a[href$='/lanes/b']")); document.getElementById("findings").open = true`)
		b.landAndWaitUntilShown(d, "-0m b PAUSED")
		b.waitUntil(`String(getSelection()) === "b" && document.querySelector("#list tbody th").innerText === "b" && document.getElementById("findings").open`)

		b.open(defaultLinks.Object("o/r#1"))
		b.runScript(`document.querySelector("#verdict a").focus()`)
		b.landAndWaitUntilShown(d, "-0m b TAKEOVER o/r#1 ← lane:a")
		b.waitUntil(`document.getElementById("verdict").innerText === "Held by b."`)
	})
}

func TestBrowserLeavesAFormThatIsBeingEdited(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b browserTab) {
		b.open("/")
		b.do(chromedp.SendKeys("#filter", "gad"))
		_, err := chromedp.Call(b.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "せっ", SelectionStart: 2, SelectionEnd: 2})
		testbed.Must(b.t, err)
		b.landAndWaitUntilShown(d, "-0m new-1 STARTED")
		_, err = chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: "設"})
		testbed.Must(b.t, err)
		b.waitUntil(`document.activeElement.value === "gad設" && ` + pageSays("new-1"))

		b.do(chromedp.Click("#ws"))
		b.waitUntil(`document.querySelector("#ws:open")`)
		b.landAndWaitUntilShown(d, "-0m new-2 STARTED")
		b.waitUntil(`document.querySelector("#ws:open") && document.getElementById("filter").value === "gad設" && ` + pageSays("new-2"))
		b.do(chromedp.KeyEvent(kb.Escape))
	})
}

func TestBrowserKeepsNoticesInViewAndTheReadersPlace(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b browserTab) {
		b.do(chromedp.EmulateViewport(1024, 500))
		b.open("/timeline")
		b.runScript(`window.row = document.querySelector("#list li:nth-child(25)"); row.scrollIntoView({block: "center"}); window.was = row.getBoundingClientRect().top`)
		const inPlace = ` && scrollY > 400 && row.isConnected && Math.abs(row.getBoundingClientRect().top - was) < 2`

		d.Store.Wipe()
		b.refresh()
		b.waitUntil(`document.getElementById("outage") && ` + jsIsOnScreen(`document.getElementById("outage")`) + ` && !document.querySelector("#lag.active")`)
		d.sync(testbed.Source)
		b.refresh()
		b.waitUntil(`!document.getElementById("outage") && document.querySelector("#lag.active")` + inPlace)

		b.landAndWaitUntilShown(d, "-0m new STARTED\n-0m new CLAIMED o/r#1")
		b.waitUntil(pageSays("o/r#1") + inPlace)

		b.server.Close()
		b.refresh()
		b.waitUntil(pageSays("server is not answering") + ` && !document.querySelector("#lag.active") && ` + jsIsOnScreen(`document.getElementById("offline")`))
	})
}

// This test is not parallel, since it sets an environment variable to get its own state folder.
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
	working := testbed.ProjectPath("testdata/sample/lanes-edit.sh")
	testbed.Must(t, syncInventory(working))
	b := openBrowser(t, d)
	b.open("/timeline")
	b.runScript(`scrollTo(0, document.body.scrollHeight)`)
	if syncInventory(filepath.Join(t.TempDir(), "gone.sh")) == nil {
		t.Fatal("an inventory was read without a helper")
	}
	b.refresh()
	b.waitUntil(pageSays("The last sync of inventory:Osprey failed") + ` && scrollY > 400 && ` + jsIsOnScreen(`document.querySelector("#status .notice")`))
	d.expectPage("/worktrees", 200, "but a sync failed", "feat/cache", "!up to date")
	testbed.Must(t, syncInventory(working))
	b.refresh()
	b.waitUntil(pageSays("up to date") + ` && !` + pageSays("failed"))
}

func TestBrowserRecoversByItself(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	b := openBrowser(t, d)
	b.open("/")
	b.waitUntil(pageSays("cannot answer: missing"))
	d.sync(testbed.Source)
	b.waitUntil(pageSays("Incidents"))
}

func TestBrowserFollowsALineThatMoves(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b browserTab) {
		d.replaceWithStory("row old RETIRED\nrow a LIVE\n-1h a [HOLD] o/r main\nrow b LIVE")
		lines := strings.SplitAfter(d.Read(register.RegisterPath), "\n")
		b.open("/timeline")
		b.do(chromedp.Click(".timeline .to-line"))
		b.waitUntil(pageSays("LANES.md:3") + ` && document.querySelector("mark").innerText.startsWith("HOLD")`)
		d.Write(register.RegisterPath, lines[1]+lines[2]+lines[3])
		b.landAndWaitUntilShown(d, "")
		b.waitUntil(pageSays("LANES.md:2") + ` && document.querySelector("mark").innerText.startsWith("HOLD")`)
		d.Write(register.RegisterPath, lines[1]+lines[3])
		b.landAndWaitUntilShown(d, "")
		b.waitUntil(pageSays("has gone") + ` && !document.querySelector("mark")`)
	})
}

func TestBrowserIdleTabIsToldThatNothingChanged(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b browserTab) {
		d.replaceWithStory("-1h a STARTED")
		b.open("/timeline")
		b.refresh()
		b.waitUntil(`performance.getEntriesByType("resource").some((entry) => entry.responseStatus === 304) && ` + pageSays("1h 0m ago"))
		b.runScript(`const Real = Date; window.Date = class extends Real { constructor(value = Real.now() + 7200000) { super(value); } }; dress(document)`)
		b.waitUntil(pageSays("3h 0m ago"))
	})
}
