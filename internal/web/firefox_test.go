package web

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

// firefox is a tab of real, headless Firefox, driven through WebDriver BiDi, which chromedp does not speak.
type firefox struct {
	t     *testing.T
	conn  net.Conn
	tabID string
}

// bidiResult holds the fields of a WebDriver BiDi response that these tests use.
type bidiResult struct {
	Context string
	Result  struct{ Value bool }
}

func openFirefox(t *testing.T) firefox {
	t.Helper()
	program, _ := exec.LookPath("firefox-esr")
	if program == "" {
		program, _ = exec.LookPath("firefox")
	}
	if program == "" {
		testbed.Skip(t, "install Firefox (`apt-get install firefox-esr`)")
	}
	profile := t.TempDir()
	// DNS and proxies are turned off, so that Firefox reaches nothing but the dashboard.
	testbed.WriteFile(t, filepath.Join(profile, "user.js"), `user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);`)
	cmd := exec.CommandContext(t.Context(), program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	// The test asks Firefox to close, and kills it only if it has not closed after the delay.
	cmd.Cancel, cmd.WaitDelay = func() error { return nil }, 20*time.Second
	stderr, err := cmd.StderrPipe()
	testbed.Must(t, err)
	testbed.Must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	var address string
	for lines := bufio.NewScanner(stderr); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	conn, _, _, err := ws.Dial(t.Context(), address+"/session")
	testbed.Must(t, err)
	testbed.Must(t, conn.SetDeadline(time.Now().Add(3*time.Minute)))
	f := firefox{t: t, conn: conn}
	f.call("session.new", `{"capabilities": {}}`)
	t.Cleanup(func() { f.call("browser.close", `{}`) })
	f.tabID = f.call("browsingContext.create", `{"type": "tab"}`).Context
	return f
}

// call sends a WebDriver BiDi command and returns its result. The test fails if the command does.
func (f firefox) call(method, parameters string) bidiResult {
	f.t.Helper()
	testbed.Must(f.t, wsutil.WriteClientText(f.conn, fmt.Appendf(nil, `{"id": 1, "method": %q, "params": %s}`, method, parameters)))
	text, err := wsutil.ReadServerText(f.conn)
	testbed.Must(f.t, err)
	var answer struct {
		Type   string
		Result bidiResult
	}
	if err := json.Unmarshal(text, &answer); err != nil || answer.Type != "success" || strings.Contains(string(text), "exceptionDetails") {
		f.t.Fatalf("%s %s: %s", method, parameters, text)
	}
	return answer.Result
}

// evaluate runs a JavaScript expression in the tab, and reports whether its value is truthy.
func (f firefox) evaluate(condition string) bool {
	f.t.Helper()
	return f.call("script.evaluate", fmt.Sprintf(`{"expression": %s, "target": {"context": %q}, "awaitPromise": false}`, strconv.Quote("Boolean("+condition+")"), f.tabID)).Result.Value
}

func (f firefox) waitUntil(condition string) {
	f.t.Helper()
	testbed.Eventually(f.t, condition, func() bool { return f.evaluate(condition) })
}

// press presses the keys down in order, and then releases them, as for a shortcut such as Ctrl+V.
func (f firefox) press(keys ...string) {
	f.t.Helper()
	var actions []string
	for _, action := range []string{"keyDown", "keyUp"} {
		for _, key := range keys {
			actions = append(actions, fmt.Sprintf(`{"type": %q, "value": %q}`, action, key))
		}
	}
	f.call("input.performActions", fmt.Sprintf(`{"context": %q, "actions": [{"type": "key", "id": "keys", "actions": [%s]}]}`, f.tabID, strings.Join(actions, ",")))
}

func TestFirefoxFollowsKeepsTheFocusAndCopies(t *testing.T) {
	t.Parallel()
	const tab, enter, control = "\ue004", "\ue007", "\ue009"
	d := newDashboard(t, testbed.New(t, config.SQLite))
	d.replaceWithStory(storyOfStaleClaims(14))
	server := httptest.NewServer(d.handler)
	t.Cleanup(server.Close)
	f := openFirefox(t)
	f.call("browsingContext.navigate", fmt.Sprintf(`{"context": %q, "url": %q, "wait": "complete"}`, f.tabID, server.URL))
	landAndAwait := func(story string) {
		commit := d.landStory(story)
		f.evaluate(`document.dispatchEvent(new Event("visibilitychange"))`)
		f.waitUntil(pageSays(commit[:12]))
	}

	f.evaluate(`window.held = ` + jsCardWithHeadline("o/r#12 ") + `.querySelector("button"), held.focus(), window.was = held.getBoundingClientRect().top`)
	landAndAwait("-20h old CLAIMED o/s#1")
	f.waitUntil(`document.activeElement === held && Math.abs(held.getBoundingClientRect().top - was) < 2 && document.title.startsWith("(15)")`)

	f.press(enter)
	f.waitUntil(pageSays("Copied"))
	landAndAwait("-0m l12 RELEASED o/r#12")
	f.press(tab)
	f.waitUntil(`document.activeElement === ` + jsCardWithHeadline("o/r#13") + `.firstElementChild`)

	f.press("/")
	f.press(control, "v")
	f.waitUntil(`document.activeElement.value?.includes("lanes-edit.sh release 'o/r#12'")`)
}
