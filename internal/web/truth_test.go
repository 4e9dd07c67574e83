package web

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"lanes-index/internal/sync"
	"lanes-index/internal/testbed"
)

// These tests check that a page leaves nothing out, and links to the items that it only counts.

func TestBrowserLinksToFullListsAndToSourceLines(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b browserTab) {
		var story strings.Builder
		for n := range 130 {
			fmt.Fprintf(&story, "-1h busy CLAIMED o/r#%d\n", n+1)
		}
		d.replaceWithStory(story.String() + "-9h slow CLAIMED o/other#1")
		b.open("/lanes/busy")
		b.do(chromedp.Click("#holds .foot a"))
		b.waitUntil(`document.querySelectorAll("#holds li").length === 130`)

		b.open("/repos/o/other")
		b.do(chromedp.Click("#incidents .to-line"))
		b.waitUntil(`document.querySelector("mark")?.innerText.endsWith("o/other#1")`)
	})
}

func TestBrowserChartsOmitNoLandingTakeoverOrFreeze(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b browserTab) {
		d.replaceWithStory(`
			-4001h a [LANDING] PR #1 into o/r main
			-4000h a [LANDED] PR #1 into o/r main → abc
			-9h a CLAIMED o/r#5
			-5h b TAKEOVER o/r#5 ← lane:a
			-3h b [HOLD] o/r main
			-2h a [LANDING] PR #2 into o/r main
			-1h a [LANDED] PR #2 into o/r main → def`)
		for window, unit := range map[string]string{"200d": "weeks", "2000d": "months"} {
			b.open("/report?since=" + window)
			b.waitUntil(pageSays("2 landed; "+unit+" are UTC") + ` && ` + pageSays("Until is exclusive"))
		}
		b.open("/lanes/a")
		b.waitUntil(`document.querySelector(".spans li").innerText.includes("4h 0m") && !document.querySelector(".spans .open")`)
		b.open("/repos/o/r")
		b.waitUntil(`[".strip .freeze", ".strip .breach"].every((each) => document.querySelector(each)) && document.querySelectorAll(".timeline .in-freeze").length === 1`)
		b.waitUntil(pageSays("a: landing #2, during a freeze") + ` && ` + pageSays("b: freeze"))
	})
}

func TestBrowserWarnsOfAMistypedFreeze(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b browserTab) {
		d.replaceWithStory("-2h a CLAIMED o/r#1\nLANES.md: HOLD – lane a, session s@Osprey, 2026-10-05T08:00Z: o/r main")
		b.open("/repos/o/r")
		b.waitUntil(pageSays("not frozen") + ` && ` + pageSays("was meant as a freeze line on it, and does not count"))
	})
}

func TestBrowserFiltersMissNoWorktreeOrWorkstation(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b browserTab) {
		d.landStory("LANES.md: | `local-1` | - | osprey.local / default / dev | - | - | - | LIVE |")
		d.sync(sync.ThisInventory)
		d.addSecondInventory()
		for _, query := range []string{"q=gadget-3", "only=unsaved"} {
			b.open("/worktrees?" + query)
			b.waitUntil(pageSays("feat/old-name"))
		}
		b.open("/")
		b.waitUntil(`[...document.getElementById("ws").options].filter((option) => /osprey/i.test(option.value)).length === 1`)
		b.open("/?ws=Osprey")
		b.waitUntil(pageSays("local-1") + ` && ` + pageSays("widget-1"))
	})
}

func TestPagesLeadWithWhatToDo(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		d := newDashboard(t, e)
		d.replaceWithStory(`
			-9h a STARTED → home o/r
			-8h a CLAIMED o/r#1
			-7h a OPENED o/r#2 ← o/r#1
			-6h a PAUSED — usage reset
			-5h b [HOLD] o/r main for the upgrade
			-4h b RULED → o/r#1 — waits for legal
			-1h c [QUEUED-HOLD] o/r main`)
		d.expectPage("/", 200, "(1) Overview", "Incidents 1", "act o/r has been frozen by b for 5 h", "for the upgrade", "Blocks c (queued)",
			"if the work is over", "HOLD RELEASED — lane b", "LANES.md:1", "The raw findings", "Lanes")
		d.expectPage("/lanes/a", 200, "Brief Since it paused", "o/r HOLD b", "waits for legal", "Holds 2")
		d.expectPage(defaultLinks.Object("o/r#2"), 200, "Held by a", "Rulings 1", "waits for legal", "Linked o/r#1", "How that came about")
		d.expectPage("/digest", 200, "Incidents 1", "o/r has been frozen by b", "Rulings", "waits for legal")
	})
}

func TestPageIsBuiltAgainOnlyWhenItCanDiffer(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		d := newDashboard(t, e)
		d.sync(testbed.Source)
		tag := ""
		expect := func(status int, after, path string) {
			t.Helper()
			request, response := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost"+path, nil), httptest.NewRecorder()
			request.Header.Set("If-None-Match", tag)
			d.handler.ServeHTTP(response, request)
			if response.Code != status || (response.Body.Len() == 0) != (status == http.StatusNotModified) {
				t.Errorf("after %s: status %d and %d bytes, want status %d", after, response.Code, response.Body.Len(), status)
			}
			tag = cmp.Or(response.Header().Get("ETag"), tag)
		}
		expect(200, "no visit", "/")
		expect(304, "nothing", "/")
		e.Log("widget-1", "RELEASED", "acme/widget#4")
		e.Land()
		expect(200, "a commit that is not indexed", "/")
		d.sync(testbed.Source)
		expect(200, "its sync", "/")
		d.sync(sync.ThisInventory)
		expect(200, "an inventory's sync", "/")
		expect(304, "nothing", "/")
		tag = fmt.Sprintf(`%s-%d"`, strings.Split(tag, "-")[0], time.Now().Add(-pageLifetime).Unix())
		expect(200, "a minute", "/")
		expect(200, "another filter", "/?q=widget")
	})
}

func TestBrowserQualifiesAnEmptyListForAMirrorOrAnIllegibleFile(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b browserTab) {
		d.replaceWithStory("-1h a CLAIMED o/r#1")
		b.open("/")
		b.waitUntil(pageSays("All clear") + ` && ` + pageSays("No freeze is open"))
		d.replaceWithStory("-1h a CLAIMED o/r#1\nSTORE: sql")
		b.open("/")
		b.waitUntil(pageSays("which may lag") + ` && ` + pageSays("may not be everything"))
		d.replaceWithStory("-1h a CLAIMED o/r#1\nLANES.md: # Lanes\rHOLD — lane b: o/r main")
		b.open("/")
		b.waitUntil(pageSays("cannot be told apart") + ` && ` + pageSays("No freeze is known to be open"))
		b.open("/attention/freeze")
		b.waitUntil(pageSays("may not be everything"))
		b.open("/lanes/a")
		b.waitUntil(pageSays("No other lane is known to have written"))
	})
}
