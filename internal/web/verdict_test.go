package web

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"lanes-index/internal/register"
	"lanes-index/internal/sync"
)

// These tests check that what a page says at a glance, in its headings, badges and colours, is true.

// jsTextOf returns JavaScript that gives the text of the first element matching a selector, with white space collapsed.
func jsTextOf(selector string) string {
	return fmt.Sprintf(`document.querySelector(%q)?.innerText.replace(/\s+/g, " ").trim()`, selector)
}

func (b browserTab) waitForText(selector, want string) {
	b.t.Helper()
	b.waitUntil(fmt.Sprintf(`%s === %q`, jsTextOf(selector), want))
}

func TestBrowserLabelsALeftoverHold(t *testing.T) {
	t.Parallel()
	_, b := browseStory(t, `
		-9h a CLAIMED o/r#1
		-9h a CLAIMED o/r#2
		-8h b TAKEOVER o/r#1 ← lane:a
		-7h b LANDED o/r#1
		-7h b CLOSED o/r#1
		-2h b TAKEOVER o/r#2 ← lane:a
		-1h b OPENED o/r#2
		-1h a OPENED o/r#3`)
	b.open(defaultLinks.Object("o/r#1"))
	b.waitForText("#heading", "o/r#1 HELD leftover")
	b.waitForText("#verdict", "Only a leftover holds it. The toolkit still counts the CLAIMED of a, which b took over.")
	b.waitUntil(`!document.querySelector("main .active")`)
	b.open(defaultLinks.Object("o/r#2"))
	b.waitForText("#verdict", "Held by b. The toolkit still counts the CLAIMED of a, which b took over.")
	b.open("/lanes/a")
	b.waitUntil(jsTextOf("#taken") + `.includes("o/r#1 was taken over by b") && document.querySelectorAll("#holds li").length === 1`)
	for _, path := range []string{"/", "/repos/o/r"} {
		b.open(path)
		b.waitUntil(`/o\/r#1 (CLAIMED a )?leftover/.test(` + jsTextOf("main") + `)`)
	}
}

func TestBrowserNeverColoursATroubledObjectGreen(t *testing.T) {
	t.Parallel()
	_, b := browseStory(t, `
		-1h a OPENED o/r#1 ← o/s#2 o/s#3 o/s#4 o/s#5 o/f#6 o/s#7 o/s#8 o/s#9
		-1h b CLAIMED o/s#2
		-1h c CLAIMED o/s#2
		-9h b CLAIMED o/s#3
		-1h e CLAIMED o/s#4
		-1h e ENDED
		-2h b [LANDING] PR #5 into o/s main
		-2h b [LANDING WITHDRAWN] PR #5
		-1h z [HOLD] o/f main
		-5m b [LANDING] PR #6 into o/f main
		-40h quiet OPENED o/s#7
		-1h c CLAIMED o/s#8
		-9m c [QUEUED-HOLD] o/f main
		-8m a [QUEUED-HOLD] o/f main`)
	b.open(defaultLinks.Object("o/r#1"))
	b.waitForText("#linked ul", "o/f#6 LANDING in a freeze o/s#2 HELD conflict o/s#3 HELD stale o/s#4 HELD holder ended o/s#5 LANDING withdrawn o/s#7 HELD holder silent o/s#8 HELD o/s#9 FREE")
	b.waitUntil(`[...document.querySelectorAll("#linked .active")].map((badge) => badge.previousElementSibling.innerText).join() === "o/s#8"`)

	b.open(defaultLinks.Object("o/s#5"))
	b.waitForText("#verdict", "The toolkit still lists a landing that was withdrawn by b.")
	b.open("/")
	b.waitUntil(jsTextOf("#landing") + `.match(/^Landing now 1 o.f#6 .* 1 withdrawn, which the toolkit still lists$/)`)
	b.open("/repos/o/s")
	b.waitUntil(jsTextOf("#landings") + `.startsWith("Open landings and freezes 0")`)
	b.open("/lanes/b")
	b.waitUntil(jsTextOf("#landings") + `.includes("o/s#5 withdrawn")`)
	b.open("/repos/o/f")
	b.waitUntil(jsTextOf("#queued") + `.match(/c place 1 of 2.* a place 2 of 2/)`)
}

func TestBrowserKnowsALaneByItsPresentName(t *testing.T) {
	t.Parallel()
	d, b := browseStory(t, `
		row before LIVE
		-2h x CLAIMED o/r#2
		-1h before TAKEOVER o/r#2 — needle
		-1h before OPENED o/r#1
		-9m before RELEASED o/r#1
		-5m before [LANDING] PR #1 into o/r main`)
	b.open("/line?file=lanes/log/before.md&n=2")
	b.waitUntil(`location.search.includes("line=")`)
	b.runScript(`window.row = ""; fetch("/line?file=lanes/LANES.md&n=1").then((page) => page.text()).then((page) => (row = new DOMParser().parseFromString(page, "text/html").body.dataset.refresh))`)
	b.waitUntil(`row`)
	d.Git("mv", "lanes/log/before.md", "lanes/log/after.md")
	d.Write(register.RegisterPath, strings.Replace(d.Read(register.RegisterPath), "`before`", "`after`", 1))
	b.landAndWaitUntilShown(d, `aliases.tsv: before\tafter`)
	b.waitUntil(pageSays("lanes/log/after.md:2") + ` && ` + jsTextOf("mark") + `.startsWith("OPENED")`)
	b.runScript(`location.href = row`)
	b.waitUntil(jsTextOf("mark") + "?.startsWith('| `after`')")

	d.landStory("-4m before NOTED o/r#1 — needle")
	b.open(defaultLinks.Object("o/r#1"))
	b.waitForText("#verdict", "Being landed by after.")
	b.waitUntil(`[...document.querySelectorAll("#holds tbody th")].map((cell) => cell.innerText).join() === "after"`)
	b.open("/search?q=before+needle")
	b.waitUntil(`[...document.querySelectorAll(".matches .dim")].map((lane) => lane.innerText).join() === "after,after"`)
}

func TestBrowserShowsWhatWasLastKnownOfAnUnreadLane(t *testing.T) {
	t.Parallel()
	d, b := browseStory(t, "-1h widget-1 STARTED")
	d.sync(sync.ThisInventory)
	d.Store.Exec(`INSERT INTO worktrees (source, record_id, workstation, lane, path, branch, digest, provenance, indexed_utc, schema_version)
		VALUES ('inventory:Osprey', 'widget-1:' || char(31) || 'unread', 'Osprey', 'widget-1', '', 'unreadable inventory (disk gone)', '', '', '2026-10-05T08:00:00Z', 5)`)
	for _, path := range []string{"/lanes/widget-1", "/worktrees?only=unsaved"} {
		b.open(path)
		b.waitUntil(jsTextOf("main") + `.match(/unread disk gone widget-1 Osprey .{0,60} last known 2 dirty 1 unpushed/)`)
	}
}

func TestBrowserFiltersTheLanesThroughAliases(t *testing.T) {
	t.Parallel()
	_, b := browseStory(t, `
		repos.tsv: oven\tacme/kiln
		-1h home STARTED → home acme/kiln
		-1h plain CLAIMED acme/kiln#1
		-1h aliased CLAIMED oven#2
		-1h other CLAIMED acme/dock#2`)
	for _, query := range []string{"repo=acme/kiln", "repo=oven", "q=acme/kiln", "q=OVEN"} {
		b.open("/?" + query)
		b.waitUntil(jsTableListsLanes("aliased", "home", "plain"))
	}
	b.open("/?q=oven%231")
	b.waitUntil(jsTableListsLanes("plain"))
}

func TestBrowserSwitchesRegisterAndKeepsThePage(t *testing.T) {
	t.Parallel()
	withTeamDashboardOnEachStore(t, func(t *testing.T, d dashboard) {
		d.options.Index.All = false // This is how serve runs without --source all.
		d.handler = newHandler(d.options)
		b := openBrowser(t, d)
		switchTo := func(name string) {
			b.do(chromedp.EmulateViewport(360, 700), chromedp.Click("#registers summary"))
			b.waitUntil(`document.querySelector("#registers[open] ul").getBoundingClientRect().right <= 360`)
			b.runScript(fmt.Sprintf(`[...document.querySelectorAll("#registers a")].find((a) => a.innerText === %q).click()`, name))
			b.waitForText("#registers [aria-current]", "") // The menu is folded again on the new page.
			b.waitUntil(fmt.Sprintf(`document.querySelector("#registers [aria-current]").textContent === %q`, name))
		}
		for _, path := range []string{"/", "/absent", "/worktrees", "/lanes/nobody"} {
			b.open(path)
			b.waitUntil(pageSays("Switch register"))
		}
		b.open("/timeline?verb=claimed&lane=kiln-1")
		switchTo("eli")
		b.waitUntil(pageSays("said at eli") + ` && !` + pageSays("said at dana"))
		switchTo("All registers")
		b.waitUntil(`document.getElementById("lane").value === "eli/kiln-1" && document.getElementById("verb").value === "claimed"`)
		b.do(chromedp.Click(".timeline a[href^='/lanes/']"))
		b.waitUntil(jsTextOf("h1") + `.startsWith("eli/kiln-1") && ` + pageSays("dana/kiln-2"))
		switchTo("dana")
		b.waitUntil(jsTextOf("h1") + `.startsWith("eli/kiln-1") && ` + pageSays("register:acme/dana at"))
		switchTo("eli")
		b.waitUntil(jsTextOf("h1") + `.startsWith("kiln-1") && ` + pageSays("register:acme/eli at"))
		b.do(chromedp.Click("#list .to-line"))
		b.waitUntil(`document.querySelector("mark")`)
		switchTo("All registers")
		b.waitUntil(pageSays("eli/lanes/log/kiln-1.md"))
	})
}

func TestBrowserKeepsATeamsPageCurrent(t *testing.T) {
	t.Parallel()
	withTeamDashboardOnEachStore(t, func(t *testing.T, d dashboard) {
		b := openBrowser(t, d)
		b.open("/")
		b.runScript(jsCardWithHeadline("is held at once") + `.querySelector("a[href*='objects']").click()`)
		b.waitForText("#heading", "o/r#1 HELD conflict")
		b.waitForText("#verdict", "Held by dana/kiln-1, eli/kiln-1.")
		b.runScript(`document.querySelector("#verdict a:last-of-type").focus()`)
		d.Store.Exec("UPDATE derivations SET version = 0 WHERE source = 'register:acme/dana'")
		b.refresh()
		b.waitUntil(pageSays("register:acme/dana is left out") + ` && ` + jsTextOf("#verdict") + ` === "Held by eli/kiln-1."`)
		b.open("/report?by=pr")
		b.do(chromedp.Click(".phases a"))
		b.waitUntil(pageSays("Time: landing 10m 0s"))
	})
}
