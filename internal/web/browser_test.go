package web

import (
	"context"
	"flag"
	"fmt"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	stdsync "sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"lanes-index/internal/config"
	"lanes-index/internal/sync"
	"lanes-index/internal/testbed"
)

var screenshotDir = flag.String("screenshots", "", "a folder in which to save a picture of each page")

// browserTab is a tab of real, headless Chromium, on a dashboard that this process serves.
type browserTab struct {
	t      *testing.T
	ctx    context.Context
	server *httptest.Server
	// baseURL is the overview's URL, without its last slash.
	baseURL string
}

// inEachDeployment runs a browser test twice on the sample register. One run is a single person's setup, on SQLite. The
// other is a team's, on Postgres, served under /team behind a real nginx proxy.
func inEachDeployment(t *testing.T, test func(d dashboard, b browserTab)) {
	t.Helper()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		d := newDashboard(t, e)
		d.sync(testbed.Source)
		if e.Config().Store == config.Postgres {
			d.options.BasePath = "/team"
			d.handler = newHandler(d.options)
		}
		b := openBrowser(t, d)
		if d.options.BasePath != "" {
			b.baseURL = testbed.StartNginx(t, b.server.URL, false) + d.options.BasePath
		}
		test(d, b)
	})
}

// sharedBrowser is the one Chromium process that all tests share, since starting it takes longer than most tests do.
// Its ctx is nil if Chromium is not installed.
var sharedBrowser struct {
	start stdsync.Once
	ctx   context.Context
	err   error
	stop  func()
}

func startBrowser() {
	var program string
	for _, name := range []string{os.Getenv("LANES_TEST_CHROMIUM"), "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if program, _ = exec.LookPath(name); program != "" {
			break
		}
	}
	if program == "" {
		return
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium's sandbox does not start as root.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	var ctx context.Context
	ctx, sharedBrowser.stop = chromedp.NewExecAllocator(context.Background(), options...)
	// The cancel function is not needed, since stopping the allocator ends this context too.
	sharedBrowser.ctx, _ = chromedp.NewContext(ctx)
	sharedBrowser.err = chromedp.Do(sharedBrowser.ctx)
}

// openBrowser serves a dashboard and opens a new window for it. The window shares no storage with any other test's.
func openBrowser(t *testing.T, d dashboard) browserTab {
	t.Helper()
	if sharedBrowser.start.Do(startBrowser); sharedBrowser.ctx == nil {
		testbed.Skip(t, "install Chromium (`apt-get install chromium-headless-shell`), or set LANES_TEST_CHROMIUM to it")
	}
	testbed.Must(t, sharedBrowser.err)
	server := httptest.NewServer(d.handler)
	t.Cleanup(server.Close)
	ctx, cancel := chromedp.NewContext(sharedBrowser.ctx, chromedp.WithNewBrowserContext())
	t.Cleanup(cancel)
	ctx, cancel = context.WithTimeout(ctx, 90*time.Second)
	t.Cleanup(cancel)
	_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	testbed.Must(t, err)
	return browserTab{t, ctx, server, server.URL}
}

func (b browserTab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	testbed.Must(b.t, chromedp.Do(b.ctx, steps...))
}

func (b browserTab) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.baseURL + path))
}

// waitUntil waits until a JavaScript condition is true, even across a navigation. On failure it logs the page's text.
func (b browserTab) waitUntil(condition string) {
	b.t.Helper()
	defer func() {
		if b.t.Failed() {
			page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`location.href + " at " + innerWidth + "x" + innerHeight + ", scrolled " + scrollY + "\n" + document.body.innerText.replace(/\n+/g, " | ")`))
			b.t.Logf("on %.2000s", page)
		}
	}()
	testbed.Eventually(b.t, condition, func() bool {
		met, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+condition+`)`))
		return met
	})
}

// jsIsOnScreen returns a JavaScript condition: the element is wholly on the screen, and nothing covers it.
func jsIsOnScreen(element string) string {
	return `((element) => {
		const box = element.getBoundingClientRect();
		return box.top >= 0 && box.bottom <= innerHeight && element.contains(document.elementFromPoint(box.left + 2, box.top + 2));
	})(` + element + `)`
}

// pageSays returns a JavaScript condition: the page's visible text contains the given text.
func pageSays(text string) string {
	return "document.body.innerText.includes(" + strconv.Quote(text) + ")"
}

func (b browserTab) runScript(script string) {
	b.t.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("{"+script+"}; true"))
	testbed.Must(b.t, err)
}

// refresh makes the page's script fetch fresh content now, without waiting for its timer.
func (b browserTab) refresh() {
	b.t.Helper()
	b.runScript(`document.dispatchEvent(new Event("visibilitychange"))`)
}

func TestBrowserShowsRegisterTextAsText(t *testing.T) {
	t.Parallel()
	const markup = `"'><img/src=x/onerror=alert(1)><b/id=injected>?#%`
	d := newDashboard(t, testbed.New(t, config.SQLite))
	d.Write("lanes/LANES.md", fmt.Sprintf("| `%s` | s | %[1]s | %[1]s | o | %[1]s | %[1]s |\nHOLD — lane widget-1, %[1]s\n", markup))
	d.Log("widget-1", "CLAIMED", "javascript:"+markup+" → "+markup+" — </script>\u202e"+markup)
	d.Log("widget-1", markup+" x", "unreadable")
	d.Land()
	d.sync(testbed.Source)
	b := openBrowser(t, d)
	for _, path := range []string{
		"/?ws=" + url.QueryEscape(markup), defaultLinks.Lane(markup), "/lanes/widget-1", defaultLinks.Object("javascript:" + markup),
		"/attention/stale-claim", "/timeline", "/search?q=" + url.QueryEscape(markup) + "&lane=", defaultLinks.Lane("absent" + markup),
	} {
		b.open(path)
		b.waitUntil(pageSays(markup) + ` && !document.querySelector("#injected, main img, a[href^=javascript]") && !` + pageSays("\u202e"))
	}
	// A link must lead to the right page, whatever characters the lane's name has.
	b.open("/?q=injected")
	b.do(chromedp.Click("tbody th a[href*=injected]"))
	b.waitUntil(pageSays("The row as written"))
}

func TestBrowserPagesFitEveryScreenAndScheme(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	d.Generate(1, 1, time.Now())
	d.Land()
	d.sync(testbed.Source, sync.ThisInventory)
	b := openBrowser(t, d)
	for _, screen := range []struct {
		name, scheme, background string
		width, height            int64
	}{
		{"desktop", "light", "rgb(245, 246, 248)", 1280, 860}, {"tablet", "dark", "rgb(17, 20, 26)", 1024, 1200}, {"phone", "dark", "rgb(17, 20, 26)", 360, 1800},
	} {
		b.do(chromedp.EmulateViewport(screen.width, screen.height))
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}},
		})
		testbed.Must(t, err)
		for _, path := range []string{
			"/", "/lanes/" + testbed.GeneratedLane, defaultLinks.Object(testbed.GeneratedObject), "/repos/acme/billing", "/timeline", "/report?since=30d",
			"/line?file=lanes/LANES.md&n=90", "/search?q=slow+query", "/worktrees", "/digest?since=30d", "/attention/unreadable", "/absent",
		} {
			b.open(path)
			b.waitUntil(fmt.Sprintf(`getComputedStyle(document.body).backgroundColor === %q && document.documentElement.scrollWidth <= innerWidth`, screen.background))
			b.waitUntil(`[...document.querySelectorAll(".badge:not(.long)")].every((badge) => badge.offsetHeight < 2 * parseFloat(getComputedStyle(badge).lineHeight))`)
			if *screenshotDir != "" {
				picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
				testbed.Must(t, err)
				name := strings.FieldsFunc(path+"/overview", func(r rune) bool { return r == '/' || r == '?' })[0]
				testbed.Must(t, os.WriteFile(filepath.Join(*screenshotDir, screen.name+"-"+name+".png"), picture, 0o644))
			}
		}
	}
}
