package web

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// These tests check that a page never contradicts itself, and that its links lead to what they promise.

// jsLinkWithText returns JavaScript that finds the first link in the page's content with exactly the given text.
func jsLinkWithText(text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll("main a")].find((a) => a.textContent === %q)`, text)
}

func TestBrowserShowsAnOrdinaryTakeoverAsNoConflict(t *testing.T) {
	t.Parallel()
	_, b := browseStory(t, `
		-3h docs-2 CLAIMED o/r#1
		-2h docs-1 TAKEOVER o/r#1 ← lane:docs-2
		-1h docs-1 OPENED o/r#1
		-1h a CLAIMED o/s#1
		-1h b CLAIMED o/s#1`)
	for _, path := range []string{defaultLinks.Object("o/r#1"), "/repos/o/r", "/lanes/docs-1"} {
		b.open(path)
		b.waitUntil(`!document.querySelector("main .alarm:not(#strip *)") && !` + pageSays("held at once") + ` && !` + pageSays("conflict"))
	}
	b.open(defaultLinks.Object("o/r#1"))
	b.waitUntil(pageSays("Held by docs-1.") + ` && ` + pageSays("taken over by docs-1 (remedy)") + ` && !` + pageSays("o/s#1"))
	for _, path := range []string{defaultLinks.Object("o/s#1"), "/repos/o/s", "/lanes/a"} {
		b.open(path)
		b.waitUntil(pageSays("conflict") + ` && ` + pageSays("if a keeps it") + ` && !` + pageSays("docs-2"))
	}
}

func TestBrowserKeepsAnIncidentThatIsOver(t *testing.T) {
	t.Parallel()
	d, b := browseStory(t, "-9h a CLAIMED o/r#1\n-2h b [LANDING] PR #2 into o/r main")
	openOwnPage := func(card string) {
		b.open("/")
		b.runScript(jsCardWithHeadline(card) + `.querySelector("a[href^='/incidents/']").click()`)
		b.waitUntil(`location.search.includes("was=")`)
	}
	openOwnPage("o/r#1")
	b.landAndWaitUntilShown(d, "-0m a RELEASED o/r#1")
	b.waitUntil(pageSays("This incident is over.") + ` && ` + pageSays("has been claimed by a") + ` && !` + pageSays("Not found") +
		` && !document.querySelector(".remedy button").checkVisibility({visibilityProperty: true})`)
	b.do(chromedp.Reload())
	b.waitUntil(pageSays("This incident is over."))

	openOwnPage("o/r#2")
	b.landAndWaitUntilShown(d, "-0m z [HOLD] o/r main")
	b.waitUntil(pageSays("has become another") + ` && !` + pageSays("is over."))
	b.do(chromedp.Click("#over a"))
	b.waitUntil(pageSays("if the freeze is over") + ` && !document.getElementById("over")`)

	b.landAndWaitUntilShown(d, "-0m z [HOLD RELEASED] o/r main\n-0m b [LANDED] PR #2\nlog/c.md: \xff\xfeN\x00O\x00T\x00E\x00D\x00")
	b.waitUntil(pageSays("so it may not be over"))
}

func TestBrowserNamesEveryLaneThatHasFrozenARepository(t *testing.T) {
	t.Parallel()
	story := "-9m l [LANDING] PR #1 into o/r main\n-9m l [LANDING] PR #2 into o/s main\n-9h quoting [HOLD] o/t main for these and 3 more\n"
	for n := range 5 {
		story += fmt.Sprintf("-%dm f%d [HOLD] o/r main\n", 60-n, n)
	}
	_, b := browseStory(t, story+"-1h f0 [HOLD] o/s main\n-1h f1 [HOLD] o/s main")
	b.open("/")
	b.waitUntil(pageSays("for these and 3 more") + ` && !` + jsLinkWithText("and 3 more") + ` && ` + pageSays("f0 and f1 have frozen") +
		` && ` + pageSays("if all 2 freezes are over") + ` && ` + pageSays("It releases what f0 and f1 froze."))
	b.runScript(jsLinkWithText("and 1 more") + `.click()`)
	b.waitUntil(`location.pathname.startsWith("/incidents/") && ` + jsLinkWithText("f4"))
}

func TestBrowserDrawsEveryLandingBesideAStaleOne(t *testing.T) {
	t.Parallel()
	_, b := browseStory(t, `
		-100h stale [LANDING] PR #1 into o/r main
		-99h other [LANDING] PR #4 into o/r main
		-50h a [LANDING] PR #2 into o/r main
		-2990m a [LANDED] PR #2
		-30h b [LANDING] PR #3 into o/r main
		-1790m b [LANDED] PR #3`)
	b.open("/repos/o/r")
	b.runScript(`document.getElementById("strip").scrollIntoView()`)
	b.waitUntil(`[...document.querySelectorAll(".strip rect")].every((mark, _, all) => {
		const box = mark.getBoundingClientRect();
		return all.length > 8 && document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2) === mark;
	})`)
}

func TestBrowserLeadsFromALaneToItsLinesAndObjects(t *testing.T) {
	t.Parallel()
	_, b := browseStory(t, `
		row kiln-1 LIVE
		aliases.tsv: oven-1\tkiln-1
		repos.tsv: short\to/r
		-9h oven-1 NOTED — before the rename
		-3h kiln-1 RULED → (short#21), o/r#22 — wait for legal
		-2h kiln-1 [HOLD] o/r main for the upgrade
		-1h kiln-10 NOTED — of another lane
		-1h kiln-10 NOTED — ask Oven-1.`)
	b.open("/lanes/kiln-1")
	b.waitUntil(`document.querySelector("#freezes li").innerText.includes("for the upgrade") && document.querySelector("#freezes .to-line") && ` +
		jsLinkWithText("short#21") + `?.pathname === "/objects/o%2Fr%2321" && ` + jsLinkWithText("o/r#22"))
	b.runScript(jsLinkWithText("every line that names it") + `.click()`)
	b.waitUntil(`document.querySelectorAll(".matches li").length === 5 && ` + pageSays("before the rename") + ` && ` + pageSays("ask Oven-1") + ` && !` + pageSays("of another lane"))
}

func TestBrowserTakesWhatPeopleTypeAndPaste(t *testing.T) {
	t.Parallel()
	_, b := browseStory(t, "-3h a NOTED — don't say \"done\" yet\n-2h a NOTED — don’t say “done” yet\n-1h a CLAIMED o/r#7")
	for _, typed := range []string{"don't", "don’t", "“say done”", "‘don’t say’"} {
		b.open("/")
		b.do(chromedp.SendKeys("#search", typed+kb.Enter))
		b.waitUntil(`document.querySelectorAll(".matches li:has(mark)").length === 2`)
	}
	for _, pasted := range []string{"(o/r #7).", "[it](https://github.com/o/r/pull/7)", "<https://github.com/o/r/issues/7|it>"} {
		b.open("/timeline")
		b.do(chromedp.SendKeys("#object", pasted+kb.Enter))
		b.waitUntil(`location.search && document.querySelectorAll(".timeline li").length === 1`)
	}
	b.open("/timeline?since=Dec+1+2025+10pm&until=7am")
	b.waitUntil(`document.querySelector("#read-until time").dateTime === "2025-12-02T07:00:00Z"`)
	b.open("/report?since=3M")
	b.waitUntil(pageSays("could be minutes or months") + ` && [...document.getElementById("by").options].every((option) => option.text.startsWith("By "))`)
}
