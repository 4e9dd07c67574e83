package web

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"lanes-index/internal/register"
	"lanes-index/internal/sync"
)

// These tests demand that what a page says at a glance is so.

// textOf is that of the first element that a selector finds, with single blanks.
func textOf(selector string) string {
	return fmt.Sprintf(`document.querySelector(%q)?.innerText.replace(/\s+/g, " ").trim()`, selector)
}

func (b tab) finds(selector, want string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`%s === %q`, textOf(selector), want))
}

func TestBrowserCallsALeftoverOne(t *testing.T) {
	t.Parallel()
	_, b := onSQLite(t, `
		-9h a CLAIMED o/r#1
		-9h a CLAIMED o/r#2
		-8h b TAKEOVER o/r#1 ← lane:a
		-7h b LANDED o/r#1
		-7h b CLOSED o/r#1
		-2h b TAKEOVER o/r#2 ← lane:a
		-1h b OPENED o/r#2
		-1h a OPENED o/r#3`)
	b.open(root.Object("o/r#1"))
	b.finds("#heading", "o/r#1 HELD leftover")
	b.finds("#verdict", "Only a leftover holds it. The toolkit still counts the CLAIMED of a, which b took over.")
	b.until(`!document.querySelector("main .active")`)
	b.open(root.Object("o/r#2"))
	b.finds("#verdict", "Held by b. The toolkit still counts the CLAIMED of a, which b took over.")
	b.open("/lanes/a")
	b.until(textOf("#taken") + `.includes("o/r#1 was taken over by b") && document.querySelectorAll("#holds li").length === 1`)
	for _, path := range []string{"/", "/repos/o/r"} {
		b.open(path)
		b.until(`/o\/r#1 (CLAIMED a )?leftover/.test(` + textOf("main") + `)`)
	}
}

func TestBrowserDrawsNoTroubleGreen(t *testing.T) {
	t.Parallel()
	_, b := onSQLite(t, `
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
	b.open(root.Object("o/r#1"))
	b.finds("#linked ul", "o/f#6 LANDING in a freeze o/s#2 HELD conflict o/s#3 HELD stale o/s#4 HELD holder ended o/s#5 LANDING withdrawn o/s#7 HELD holder silent o/s#8 HELD o/s#9 FREE")
	b.until(`[...document.querySelectorAll("#linked .active")].map((badge) => badge.previousElementSibling.innerText).join() === "o/s#8"`)

	b.open(root.Object("o/s#5"))
	b.finds("#verdict", "The toolkit still lists a landing that was withdrawn by b.")
	b.open("/")
	b.until(textOf("#landing") + `.match(/^Landing now 1 o.f#6 .* 1 withdrawn, which the toolkit still lists$/)`)
	b.open("/repos/o/s")
	b.until(textOf("#landings") + `.startsWith("Open landings and freezes 0")`)
	b.open("/lanes/b")
	b.until(textOf("#landings") + `.includes("o/s#5 withdrawn")`)
	b.open("/repos/o/f")
	b.until(textOf("#queued") + `.match(/c place 1 of 2.* a place 2 of 2/)`)
}

func TestBrowserKnowsALaneByItsPresentName(t *testing.T) {
	t.Parallel()
	d, b := onSQLite(t, `
		row before LIVE
		-2h x CLAIMED o/r#2
		-1h before TAKEOVER o/r#2 — needle
		-1h before OPENED o/r#1
		-9m before RELEASED o/r#1
		-5m before [LANDING] PR #1 into o/r main`)
	b.open("/line?file=lanes/log/before.md&n=2")
	b.until(`location.search.includes("line=")`)
	b.run(`window.row = ""; fetch("/line?file=lanes/LANES.md&n=1").then((page) => page.text()).then((page) => (row = new DOMParser().parseFromString(page, "text/html").body.dataset.refresh))`)
	b.until(`row`)
	d.Git("mv", "lanes/log/before.md", "lanes/log/after.md")
	d.Write(register.RegisterPath, strings.Replace(d.Read(register.RegisterPath), "`before`", "`after`", 1))
	b.hears(d, `aliases.tsv: before\tafter`)
	b.until(says("lanes/log/after.md:2") + ` && ` + textOf("mark") + `.startsWith("OPENED")`)
	b.run(`location.href = row`)
	b.until(textOf("mark") + "?.startsWith('| `after`')")

	d.tell("-4m before NOTED o/r#1 — needle")
	b.open(root.Object("o/r#1"))
	b.finds("#verdict", "Being landed by after.")
	b.until(`[...document.querySelectorAll("#holds tbody th")].map((cell) => cell.innerText).join() === "after"`)
	b.open("/search?q=before+needle")
	b.until(`[...document.querySelectorAll(".matches .dim")].map((lane) => lane.innerText).join() === "after,after"`)
}

func TestBrowserShowsWhatWasLastKnownOfAnUnreadLane(t *testing.T) {
	t.Parallel()
	d, b := onSQLite(t, "-1h widget-1 STARTED")
	d.sync(sync.ThisInventory)
	d.Store.Exec(`INSERT INTO worktrees (source, record_id, workstation, lane, path, branch, digest, provenance, indexed_utc, schema_version)
		VALUES ('inventory:Osprey', 'widget-1:' || char(31) || 'unread', 'Osprey', 'widget-1', '', 'unreadable inventory (disk gone)', '', '', '2026-10-05T08:00:00Z', 5)`)
	for _, path := range []string{"/lanes/widget-1", "/worktrees?only=unsaved"} {
		b.open(path)
		b.until(textOf("main") + `.match(/unread disk gone widget-1 Osprey .{0,60} last known 2 dirty 1 unpushed/)`)
	}
}

func TestBrowserFiltersTheLanesThroughAliases(t *testing.T) {
	t.Parallel()
	_, b := onSQLite(t, `
		repos.tsv: oven\tacme/kiln
		-1h home STARTED → home acme/kiln
		-1h plain CLAIMED acme/kiln#1
		-1h aliased CLAIMED oven#2
		-1h other CLAIMED acme/dock#2`)
	for _, query := range []string{"repo=acme/kiln", "repo=oven", "q=acme/kiln", "q=OVEN"} {
		b.open("/?" + query)
		b.until(listed("aliased", "home", "plain"))
	}
	b.open("/?q=oven%231")
	b.until(listed("plain"))
}

func TestBrowserSwitchesRegisterAndKeepsThePage(t *testing.T) {
	t.Parallel()
	eachTeam(t, func(t *testing.T, d dashboard) {
		d.options.Index.All = false // as a plain serve has it
		d.handler = newHandler(d.options)
		b := openBrowser(t, d)
		turnTo := func(name string) {
			b.do(chromedp.EmulateViewport(360, 700), chromedp.Click("#registers summary"))
			b.until(`document.querySelector("#registers[open] ul").getBoundingClientRect().right <= 360`)
			b.run(fmt.Sprintf(`[...document.querySelectorAll("#registers a")].find((a) => a.innerText === %q).click()`, name))
			b.finds("#registers [aria-current]", "") // it is folded again
			b.until(fmt.Sprintf(`document.querySelector("#registers [aria-current]").textContent === %q`, name))
		}
		for _, path := range []string{"/", "/absent", "/worktrees", "/lanes/nobody"} {
			b.open(path)
			b.until(says("Switch register"))
		}
		b.open("/timeline?verb=claimed&lane=kiln-1")
		turnTo("eli")
		b.until(says("said at eli") + ` && !` + says("said at dana"))
		turnTo("All registers")
		b.until(`document.getElementById("lane").value === "eli/kiln-1" && document.getElementById("verb").value === "claimed"`)
		b.do(chromedp.Click(".timeline a[href^='/lanes/']"))
		b.until(textOf("h1") + `.startsWith("eli/kiln-1") && ` + says("dana/kiln-2"))
		turnTo("dana")
		b.until(textOf("h1") + `.startsWith("eli/kiln-1") && ` + says("register:acme/dana at"))
		turnTo("eli")
		b.until(textOf("h1") + `.startsWith("kiln-1") && ` + says("register:acme/eli at"))
		b.do(chromedp.Click("#list .to-line"))
		b.until(`document.querySelector("mark")`)
		turnTo("All registers")
		b.until(says("eli/lanes/log/kiln-1.md"))
	})
}

func TestBrowserKeepsATeamsPageCurrent(t *testing.T) {
	t.Parallel()
	eachTeam(t, func(t *testing.T, d dashboard) {
		b := openBrowser(t, d)
		b.open("/")
		b.run(cardOf("is held at once") + `.querySelector("a[href*='objects']").click()`)
		b.finds("#heading", "o/r#1 HELD conflict")
		b.finds("#verdict", "Held by dana/kiln-1, eli/kiln-1.")
		b.run(`document.querySelector("#verdict a:last-of-type").focus()`)
		d.Store.Exec("UPDATE derivations SET version = 0 WHERE source = 'register:acme/dana'")
		b.refresh()
		b.until(says("register:acme/dana is left out") + ` && ` + textOf("#verdict") + ` === "Held by eli/kiln-1."`)
		b.open("/report?by=pr")
		b.do(chromedp.Click(".phases a"))
		b.until(says("Time: landing 10m 0s"))
	})
}
