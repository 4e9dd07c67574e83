package web

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"lanes-index/internal/config"
	"lanes-index/internal/register"
	"lanes-index/internal/testbed"
)

// These tests use the dashboard as a person does: by keyboard, with Back, and while the index changes.

func openOnSample(t *testing.T) (dashboard, tab) {
	t.Helper()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	d.sync(testbed.Source)
	b := openBrowser(t, d)
	b.open("/")
	return d, b
}

func listed(lanes ...string) string {
	return fmt.Sprintf(`[...document.querySelectorAll("#list tbody th")].map((cell) => cell.innerText).sort().join(" ") === %q`, strings.Join(lanes, " "))
}

// update moves a lane to the top of the list, and waits until the page has heard of it.
func update(d dashboard, b tab, lane string) {
	d.t.Helper()
	d.Write(register.LogDir+lane+".md", d.Read(register.LogDir+lane+".md")+
		fmt.Sprintf("PAUSED — lane %s, session s@Osprey, %s, lane:%[1]s\n", lane, register.Stamp(time.Now())))
	tip := d.Land()
	d.sync(testbed.Source)
	b.refresh()
	b.until(says(tip[:12]))
}

func TestBrowserRecoversByItself(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	b := openBrowser(t, d)
	b.open("/")
	b.until(says("cannot answer: missing"))
	d.sync(testbed.Source)
	b.until(says("Stale claims"))
}

func TestBrowserFiltersAndGoesBack(t *testing.T) {
	t.Parallel()
	_, b := openOnSample(t)
	for _, workstation := range []string{"Heron", "Osprey"} {
		b.run(fmt.Sprintf(`document.getElementById("ws").value = %q`, workstation))
		b.do(chromedp.Click("#apply"))
		b.until(fmt.Sprintf(`location.search.includes("ws=%s")`, workstation))
	}
	b.run(`history.back()`)
	b.until(listed("gadget-3", "mill-1") + ` && document.getElementById("ws").value === "Heron"`)

	filter := func(words string) {
		b.open("/")
		b.do(chromedp.SendKeys("#filter", words+kb.Enter))
	}
	filter("widget osprey paused")
	b.until(listed("widget-2"))
	filter("gismo")
	b.until(listed("gadget-3"))
	filter("widget-0")
	b.until(says("1 more matches"))
	b.do(chromedp.Click("#list .foot a"))
	b.until(listed("widget-0") + ` && document.getElementById("filter").value === "widget-0"`)
}

func TestBrowserKeepsTheNoticeInViewWhenTheServerStops(t *testing.T) {
	t.Parallel()
	_, b := openOnSample(t)
	b.do(chromedp.EmulateViewport(1024, 400))
	b.run(`scrollTo(0, document.body.scrollHeight)`)
	b.until(`scrollY > 400 && document.querySelector("#lag.active")`)
	b.server.Close()
	b.refresh()
	b.until(says("server is not answering") + ` && !document.querySelector("#lag.active") && ["offline", "lag"].every((id) => {
		const box = document.getElementById(id).getBoundingClientRect();
		return box.height > 0 && box.top >= 0 && box.bottom <= innerHeight;
	})`)
}

func TestBrowserUpdateLeavesWhatIsInUse(t *testing.T) {
	t.Parallel()
	d, b := openOnSample(t)
	const firstLane = `document.querySelector("#list tbody th").innerText`

	b.do(chromedp.SendKeys("#filter", "gad"))
	update(d, b, "gadget-3")
	b.until(firstLane + ` === "gadget-3" && document.activeElement.value === "gad"`)

	_, err := chromedp.Call(b.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "せっ", SelectionStart: 2, SelectionEnd: 2})
	testbed.Must(t, err)
	update(d, b, "new-1")
	_, err = chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: "設"})
	testbed.Must(t, err)
	b.until(`document.activeElement.value === "gad設"`)

	b.open("/")
	b.run(`window.held = document.querySelector("#list tbody tr:last-child a"); held.focus(); window.was = held.innerText + held.getBoundingClientRect().top`)
	update(d, b, "new-2")
	b.until(`document.activeElement === held && held.innerText + held.getBoundingClientRect().top === was && ` + says("an update waits"))

	b.run(`held.blur(); getSelection().selectAllChildren(document.querySelector("#list tbody tr")); window.was = String(getSelection())`)
	update(d, b, "new-3")
	b.until(`was !== "" && String(getSelection()) === was`)

	b.run(`getSelection().removeAllRanges()`)
	b.do(chromedp.Click("#ws"))
	b.until(`document.querySelector("#ws:open")`)
	update(d, b, "new-4")
	b.until(`document.querySelector("#ws:open")`)

	b.do(chromedp.KeyEvent(kb.Escape))
	b.run(`document.activeElement.blur()`)
	b.refresh()
	b.until(says("new-4") + ` && document.querySelector("#lag.active")`)
}

func TestBrowserKeys(t *testing.T) {
	t.Parallel()
	_, b := openOnSample(t)
	b.open("/search?q=rebased+green")
	press := func(options string) {
		b.run(`window.taken = !document.body.dispatchEvent(new KeyboardEvent("keydown", {bubbles: true, cancelable: true, ` + options + `}))`)
	}
	press(`key: "/", ctrlKey: true`)
	b.until(`!taken && document.activeElement === document.body`)
	press(`key: "/"`)
	b.do(chromedp.KeyEvent("widget#3" + kb.Enter))
	b.until(says("Held by gadget-3"))

	b.open("/report?since=2026-10-01&until=2026-10-04")
	b.do(chromedp.Focus(`.chart li[tabindex="0"]`), chromedp.KeyEvent(kb.ArrowLeft))
	b.until(`document.activeElement.innerText.includes("2026-10-02: 2 landed")`)
}

func TestBrowserPagerIsAboveTheListAndLargeEnoughToTouch(t *testing.T) {
	t.Parallel()
	d, b := openOnSample(t)
	d.Write(register.LogDir+"busy.md", strings.Repeat(testbed.LogLine("busy", "NOTED", "lane:busy — needle")+"\n", 350))
	d.Land()
	d.sync(testbed.Source)
	b.do(chromedp.EmulateViewport(360, 700))
	b.open("/search?q=needle&page=2")
	b.until(`document.querySelectorAll(".pager a").length === 8 && [...document.querySelectorAll(".pager a")].every((a) => a.offsetHeight >= 40)`)
	b.do(chromedp.Focus("#apply"), chromedp.KeyEvent(strings.Repeat(kb.Tab, 4)+kb.Enter))
	b.until(says("301–350 of 350"))
	b.do(chromedp.Click(".matches a"))
	b.until(`document.querySelector("#line:target mark") && document.querySelectorAll(".lines li").length > 3`)
}
