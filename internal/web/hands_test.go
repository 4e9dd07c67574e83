package web

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"lanes-index/internal/register"
	"lanes-index/internal/testbed"
)

// These tests use the dashboard as a person does: by keyboard, with the Back button, and on a phone.

// jsTableListsLanes returns a JavaScript condition: the table has exactly these lanes, which must be given in sorted
// order.
func jsTableListsLanes(lanes ...string) string {
	return fmt.Sprintf(`[...document.querySelectorAll("#list tbody th")].map((cell) => cell.innerText).sort().join(" ") === %q`, strings.Join(lanes, " "))
}

func TestBrowserFiltersAndGoesBack(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(_ dashboard, b browserTab) {
		b.open("/")
		for _, workstation := range []string{"Heron", "Osprey"} {
			b.runScript(fmt.Sprintf(`document.getElementById("ws").value = %q`, workstation))
			b.do(chromedp.Click("#apply"))
			b.waitUntil(fmt.Sprintf(`location.search.includes("ws=%s")`, workstation))
		}
		b.runScript(`history.back()`)
		b.waitUntil(jsTableListsLanes("gadget-3", "mill-1") + ` && document.getElementById("ws").value === "Heron"`)

		filter := func(words string) {
			b.open("/")
			b.do(chromedp.SendKeys("#filter", words+kb.Enter))
		}
		filter("widget osprey paused")
		b.waitUntil(jsTableListsLanes("widget-2"))
		filter("gismo")
		b.waitUntil(jsTableListsLanes("gadget-3"))
		filter("widget-0")
		b.waitUntil(pageSays("1 more matches"))
		b.do(chromedp.Click("#list .foot a"))
		b.waitUntil(jsTableListsLanes("widget-0") + ` && document.getElementById("filter").value === "widget-0"`)
	})
}

func TestBrowserKeys(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(_ dashboard, b browserTab) {
		b.open("/search?q=rebased+green")
		press := func(options string) {
			b.runScript(`window.taken = !document.body.dispatchEvent(new KeyboardEvent("keydown", {bubbles: true, cancelable: true, ` + options + `}))`)
		}
		press(`key: "/", ctrlKey: true`)
		b.waitUntil(`!taken && document.activeElement === document.body`)
		press(`key: "/"`)
		b.do(chromedp.KeyEvent("widget#3" + kb.Enter))
		b.waitUntil(pageSays("Held by gadget-3"))

		b.open("/report?since=2026-10-01&until=2026-10-04")
		b.do(chromedp.Focus(`.chart li[tabindex="0"]`), chromedp.KeyEvent(kb.ArrowLeft))
		b.waitUntil(`document.activeElement.innerText.includes("2026-10-02: 2 landed")`)
	})
}

func TestBrowserPagerIsAboveTheListAndLargeEnoughToTouch(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b browserTab) {
		d.Write(register.LogDir+"busy.md", strings.Repeat(testbed.LogLine("busy", "NOTED", "lane:busy — needle")+"\n", 350))
		d.Land()
		d.sync(testbed.Source)
		b.do(chromedp.EmulateViewport(360, 700))
		b.open("/search?q=needle&page=2")
		b.waitUntil(`document.querySelectorAll(".pager a").length === 8 && [...document.querySelectorAll(".pager a")].every((a) => a.offsetHeight >= 40)`)
		b.do(chromedp.Focus("#apply"), chromedp.KeyEvent(strings.Repeat(kb.Tab, 4)+kb.Enter))
		b.waitUntil(pageSays("301–350 of 350"))
		b.do(chromedp.Click(".matches a"))
		b.waitUntil(`document.querySelector("#line:target mark") && document.querySelectorAll(".lines li").length > 3`)
	})
}

func TestBrowserKeepsTheFocusClearOfTheBar(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(_ dashboard, b browserTab) {
		b.do(chromedp.EmulateViewport(1024, 400))
		b.open("/timeline")
		b.runScript(`[...document.querySelectorAll("#list a")].at(-1).focus(); window.from = scrollY`)
		for range 60 {
			b.do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift)))
			b.waitUntil(jsIsOnScreen("document.activeElement"))
		}
		b.waitUntil(`scrollY < from - 200`)
	})
}

func TestBrowserCopiesARemedyWithoutHTTPS(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b browserTab) {
		d.replaceWithStory("-2h a CLAIMED o/r#1\n-1h b CLAIMED o/r#1")
		b.open("/")
		// Browsers offer navigator.clipboard on loopback, but not on any other plain HTTP address, so the test removes
		// it.
		b.runScript(`Object.defineProperty(navigator, "clipboard", { value: undefined })`)
		b.do(chromedp.Click(".remedy button"))
		b.waitUntil(pageSays("Copied"))
		b.do(chromedp.Focus("#search"))
		_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Commands: []string{"paste"}})
		testbed.Must(b.t, err)
		b.waitUntil(`/^\{ git -C .* false; \}; \} && LANES_LANE=b /.test(document.activeElement.value) && !` + pageSays("remote get-url"))
		b.do(chromedp.Click(".remedy .check summary"))
		b.waitUntil(pageSays("remote get-url"))
		b.do(chromedp.Focus("#search"))
		b.waitUntil(`document.activeElement.value.endsWith("lanes-edit.sh release 'o/r#1' 'kept by a (remedy)'")`)
		b.waitUntil(pageSays("It comments on o/r#1 on GitHub."))
	})
}

func TestBrowserShowsTimesInTheReadersZone(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(d dashboard, b browserTab) {
		d.replaceWithStory("02T14:30 a CLAIMED o/r#1\n02T15:30 a CLAIMED o/r#2")
		_, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
		testbed.Must(b.t, err)
		const clocks = `[...document.querySelectorAll(".timeline time > :first-child")].map((clock) => clock.innerText.slice(-5)).sort().join()`
		const days = `[...document.querySelectorAll("[data-day]")].map((row) => row.dataset.day.replace(/.*\(/, "(")).join()`
		b.open("/timeline")
		b.waitUntil(clocks + ` === "00:30,23:30" && ` + days + ` === "(Asia/Tokyo),(Asia/Tokyo)"`)

		b.do(chromedp.SendKeys("#since", "2026-01-02 18:00"+kb.Enter))
		b.waitUntil(`document.querySelector("#read-since time")?.dateTime === "2026-01-02T09:00:00Z"`)

		b.do(chromedp.Click("#zone"))
		b.waitUntil(clocks + ` === "14:30,15:30" && ` + days + ` === "(UTC)"`)
		b.open("/timeline")
		b.waitUntil(clocks + ` === "14:30,15:30"`)
	})
}

func TestBrowserStartsDaysInTheZoneThatItShows(t *testing.T) {
	t.Parallel()
	_, b := browseStory(t, `
		LANES.md: LANDING — lane a, 2025-03-08T23:00:00Z, PR #1 into o/r main
		LANES.md: LANDED — lane a, 2025-03-09T03:00:00Z, PR #1
		LANES.md: HOLD — lane a, 2025-03-10T03:30:00Z: o/s main
		LANES.md: HOLD RELEASED — lane a, 2025-03-10T04:30:00Z: o/s main`)
	_, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "America/New_York"})
	testbed.Must(t, err)
	bars := func(chart string) string {
		return `[...document.querySelectorAll("#` + chart + ` li")].map((bar) => bar.ariaLabel).filter((label) => !label.includes(": 0")).join()`
	}
	b.open("/") // In New York, 9 March 2025 had only 23 hours.
	b.waitUntil(bars("activity") + ` === "2025-03-08: 2 events,2025-03-09: 1 events,2025-03-10: 1 events" && ` + pageSays("days are America/New_York"))

	const period = `[...document.querySelectorAll("#window time")].map((time) => time.dateTime).join() === "2025-03-08T15:00:00Z,2025-03-10T15:00:00Z"`
	b.open("/report?since=2025-03-09&until=2025-03-11&tz=Asia/Tokyo")
	b.waitUntil(period + ` && ` + pageSays("Mar 9, 2025, 00:00") + ` && ` + bars("landed") + ` === "2025-03-09: 1 landed"`)
	b.runScript(`window.before = true`)
	b.do(chromedp.Click("#apply"))
	b.waitUntil(`!window.before && ` + period)
	b.do(chromedp.Click("#zone"))
	b.waitUntil(period + ` && ` + pageSays("Mar 8, 2025, 10:00") + ` && ` + bars("landed") + ` === "2025-03-08: 1 landed"`)

	// With no tz parameter the times are read as UTC, so the page must show them and submit them as UTC.
	b.open("/report?since=2025-03-08+15:00&until=2025-03-10+15:00")
	b.runScript(`window.before = true`)
	b.do(chromedp.Click("#apply"))
	b.waitUntil(`!window.before && ` + period)
	b.do(chromedp.Click("#zone"))
	b.waitUntil(pageSays("Mar 8, 2025, 10:00") + ` && document.getElementById("until").value.endsWith("Z")`)

	// A time that the page prints can be pasted back into a filter.
	b.runScript(`document.getElementById("since").value = document.querySelector("#window time").innerText; window.before = true`)
	b.do(chromedp.Click("#apply"))
	b.waitUntil(`!window.before && location.search.includes("since=Mar") && ` + period)
}

func TestBrowserKeepsTheFormAfterABadTime(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(_ dashboard, b browserTab) {
		for _, path := range []string{"/report?by=lane", "/digest", "/timeline?lane=widget-1"} {
			b.open(path)
			b.do(chromedp.SendKeys("#since", "next tuesday"+kb.Enter))
			b.waitUntil(`document.querySelector("#since[aria-invalid]")?.value === "next tuesday" && document.querySelector("#since + .error").innerText.includes("is not a stamp")`)
		}
		b.waitUntil(`document.getElementById("lane").value === "widget-1"`)
	})
}

func TestBrowserTakesAPastedObjectToItsPage(t *testing.T) {
	t.Parallel()
	inEachDeployment(t, func(_ dashboard, b browserTab) {
		for _, pasted := range []string{"acme/widget #3", "`acme/widget#3`."} {
			b.open("/")
			b.do(chromedp.SendKeys("#search", pasted+kb.Enter))
			b.waitUntil(pageSays("Held by gadget-3"))
		}
		b.do(chromedp.SendKeys("#search", "src/app.go:12"+kb.Enter))
		b.waitUntil(pageSays("No line holds all of") + ` && !` + pageSays("FREE"))
	})
}
