package web

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// These tests demand that a page gives one answer, and that its links lead to what they promise.

// linkThatSays is the first link of the page's content that has exactly some text.
func linkThatSays(text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll("main a")].find((a) => a.textContent === %q)`, text)
}

func TestBrowserShowsAnOrdinaryTakeoverAsNoConflict(t *testing.T) {
	t.Parallel()
	_, b := onSQLite(t, `
		-3h docs-2 CLAIMED o/r#1
		-2h docs-1 TAKEOVER o/r#1 ← lane:docs-2
		-1h docs-1 OPENED o/r#1
		-1h a CLAIMED o/s#1
		-1h b CLAIMED o/s#1`)
	for _, path := range []string{root.Object("o/r#1"), "/repos/o/r", "/lanes/docs-1"} {
		b.open(path)
		b.until(`!document.querySelector("main .alarm:not(#strip *)") && !` + says("held at once") + ` && !` + says("conflict"))
	}
	b.open(root.Object("o/r#1"))
	b.until(says("Held by docs-1.") + ` && ` + says("taken over by docs-1 (remedy)") + ` && !` + says("o/s#1"))
	for _, path := range []string{root.Object("o/s#1"), "/repos/o/s", "/lanes/a"} {
		b.open(path)
		b.until(says("conflict") + ` && ` + says("if a keeps it") + ` && !` + says("docs-2"))
	}
}

func TestBrowserKeepsAnIncidentThatIsOver(t *testing.T) {
	t.Parallel()
	d, b := onSQLite(t, "-9h a CLAIMED o/r#1\n-2h b [LANDING] PR #2 into o/r main")
	openOwnPage := func(card string) {
		b.open("/")
		b.run(cardOf(card) + `.querySelector("a[href^='/incidents/']").click()`)
		b.until(`location.search.includes("was=")`)
	}
	openOwnPage("o/r#1")
	b.hears(d, "-0m a RELEASED o/r#1")
	b.until(says("This incident is over.") + ` && ` + says("has been claimed by a") + ` && !` + says("Not found") +
		` && !document.querySelector(".remedy button").checkVisibility({visibilityProperty: true})`)
	b.do(chromedp.Reload())
	b.until(says("This incident is over."))

	openOwnPage("o/r#2")
	b.hears(d, "-0m z [HOLD] o/r main")
	b.until(says("has become another") + ` && !` + says("is over."))
	b.do(chromedp.Click("#over a"))
	b.until(says("if the freeze is over") + ` && !document.getElementById("over")`)

	b.hears(d, "-0m z [HOLD RELEASED] o/r main\n-0m b [LANDED] PR #2\nlog/c.md: \xff\xfeN\x00O\x00T\x00E\x00D\x00")
	b.until(says("so it may not be over"))
}

func TestBrowserNamesEveryLaneThatHasFrozenARepository(t *testing.T) {
	t.Parallel()
	story := "-9m l [LANDING] PR #1 into o/r main\n-9m l [LANDING] PR #2 into o/s main\n-9h quoting [HOLD] o/t main for these and 3 more\n"
	for n := range 5 {
		story += fmt.Sprintf("-%dm f%d [HOLD] o/r main\n", 60-n, n)
	}
	_, b := onSQLite(t, story+"-1h f0 [HOLD] o/s main\n-1h f1 [HOLD] o/s main")
	b.open("/")
	b.until(says("for these and 3 more") + ` && !` + linkThatSays("and 3 more") + ` && ` + says("f0 and f1 have frozen") +
		` && ` + says("if all 2 freezes are over") + ` && ` + says("It releases what f0 and f1 froze."))
	b.run(linkThatSays("and 1 more") + `.click()`)
	b.until(`location.pathname.startsWith("/incidents/") && ` + linkThatSays("f4"))
}

func TestBrowserDrawsEveryLandingBesideAStaleOne(t *testing.T) {
	t.Parallel()
	_, b := onSQLite(t, `
		-100h stale [LANDING] PR #1 into o/r main
		-99h other [LANDING] PR #4 into o/r main
		-50h a [LANDING] PR #2 into o/r main
		-2990m a [LANDED] PR #2
		-30h b [LANDING] PR #3 into o/r main
		-1790m b [LANDED] PR #3`)
	b.open("/repos/o/r")
	b.run(`document.getElementById("strip").scrollIntoView()`)
	b.until(`[...document.querySelectorAll(".strip rect")].every((mark, _, all) => {
		const box = mark.getBoundingClientRect();
		return all.length > 8 && document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2) === mark;
	})`)
}

func TestBrowserLeadsFromALaneToItsLinesAndObjects(t *testing.T) {
	t.Parallel()
	_, b := onSQLite(t, `
		row kiln-1 LIVE
		aliases.tsv: oven-1\tkiln-1
		repos.tsv: short\to/r
		-9h oven-1 NOTED — before the rename
		-3h kiln-1 RULED → (short#21), o/r#22 — wait for legal
		-2h kiln-1 [HOLD] o/r main for the upgrade
		-1h kiln-10 NOTED — of another lane
		-1h kiln-10 NOTED — ask Oven-1.`)
	b.open("/lanes/kiln-1")
	b.until(`document.querySelector("#freezes li").innerText.includes("for the upgrade") && document.querySelector("#freezes .to-line") && ` +
		linkThatSays("short#21") + `?.pathname === "/objects/o%2Fr%2321" && ` + linkThatSays("o/r#22"))
	b.run(linkThatSays("every line that names it") + `.click()`)
	b.until(`document.querySelectorAll(".matches li").length === 5 && ` + says("before the rename") + ` && ` + says("ask Oven-1") + ` && !` + says("of another lane"))
}

func TestBrowserTakesWhatPeopleTypeAndPaste(t *testing.T) {
	t.Parallel()
	_, b := onSQLite(t, "-3h a NOTED — don't say \"done\" yet\n-2h a NOTED — don’t say “done” yet\n-1h a CLAIMED o/r#7")
	for _, typed := range []string{"don't", "don’t", "“say done”", "‘don’t say’"} {
		b.open("/")
		b.do(chromedp.SendKeys("#search", typed+kb.Enter))
		b.until(`document.querySelectorAll(".matches li:has(mark)").length === 2`)
	}
	for _, pasted := range []string{"(o/r #7).", "[it](https://github.com/o/r/pull/7)", "<https://github.com/o/r/issues/7|it>"} {
		b.open("/timeline")
		b.do(chromedp.SendKeys("#object", pasted+kb.Enter))
		b.until(`location.search && document.querySelectorAll(".timeline li").length === 1`)
	}
	b.open("/timeline?since=Dec+1+2025+10pm&until=7am")
	b.until(`document.querySelector("#read-until time").dateTime === "2025-12-02T07:00:00Z"`)
	b.open("/report?since=3M")
	b.until(says("could be minutes or months") + ` && [...document.getElementById("by").options].every((option) => option.text.startsWith("By "))`)
}
