package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

const webhookSecret = "T0KEN-of-the-chat"

// chat takes messages as an incoming webhook does, unless it is told to fail.
type chat struct {
	sync.Mutex
	url      string
	messages []string
	// failing is the status to answer with, or -1 to hang up. refused counts those.
	failing, refused int
}

func newChat(t *testing.T) *chat {
	t.Helper()
	c := &chat{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.Lock()
		defer c.Unlock()
		var message struct{ Text string }
		switch err := json.NewDecoder(r.Body).Decode(&message); {
		case c.failing != 0:
			if c.refused++; c.failing < 0 {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Retry-After", "2")
			w.WriteHeader(c.failing)
		case err != nil || message.Text == "" || r.URL.Path != "/hooks/"+webhookSecret || r.Header.Get("Content-Type") != "application/json":
			t.Errorf("%s got %q: %v", r.URL, message.Text, err)
			w.WriteHeader(http.StatusBadRequest)
		default:
			c.messages = append(c.messages, message.Text)
		}
	}))
	t.Cleanup(server.Close)
	c.url = server.URL + "/hooks/" + webhookSecret
	return c
}

func (c *chat) fail(t *testing.T, status int, meanwhile func()) {
	t.Helper()
	c.Lock()
	c.failing, c.refused = status, 0
	c.Unlock()
	meanwhile()
	testbed.Eventually(t, "a post is refused", func() bool {
		c.Lock()
		defer c.Unlock()
		return c.refused > 0
	})
}

func (c *chat) await(t *testing.T, count int) (messages []string) {
	t.Helper()
	testbed.Eventually(t, fmt.Sprint(count, " messages"), func() bool {
		c.Lock()
		defer c.Unlock()
		c.failing, messages = 0, slices.Clone(c.messages)
		return len(messages) >= count
	})
	return messages
}

func webhookFile(e *testbed.Estate) string {
	return filepath.Join(filepath.Dir(e.ConfigPath()), "lanes-index.webhook")
}

// startWebhook runs the unit's command, with a curl that notes its arguments and environment.
func startWebhook(t *testing.T, e *testbed.Estate) *exec.Cmd {
	t.Helper()
	curl, err := exec.LookPath("curl")
	if _, jqErr := exec.LookPath("jq"); err != nil || jqErr != nil {
		testbed.Skip(t, "install curl and jq")
	}
	e.Program("curl", `{ echo "$@"; env; } >>"$HOME/curl.calls"; exec `+curl+` "$@"`)
	script := strings.Replace(unitCommands(t, "lanes-index-webhook.service"), "lanes-index-webhook", "exec sh -x "+testbed.Project("shell/webhook.sh"), 1)
	return e.Start("sh", "-c", script)
}

func TestWebhookPostsEachChangeOnceAndLosesNone(t *testing.T) {
	t.Parallel()
	e, chat := estateWithStory(t, aLongFreeze+"-1h q OPENED o/r#5\n-2h s [LANDING] PR #1 into o/s main"), newChat(t)
	testbed.WriteFile(t, webhookFile(e), "\ufeff# see https://example.invalid/help\r\n"+chat.url+" \r\n")
	write := func(text string) {
		story.Land(e, text, time.Now())
		e.Expect(0, "upserted", "sync")
	}
	hook := startWebhook(t, e)
	const page = "https://lanes.example.com/?source=all" // one register's page would lack the others that an incident blocks
	same(t, "the summary", []string{"Following the lanes. Incidents known to be open: 2.\n" +
		"ACT: `o/r has been frozen by wip/z for 5 h`\nACT: `wip/s has been landing o/s#1 for 2 h`\n" + page}, chat.await(t, 1))

	chat.fail(t, http.StatusTooManyRequests, func() { write("-1h b [LANDING] PR #7 into o/r main") })
	chat.fail(t, -1, func() { write("-0m b [LANDING WITHDRAWN] PR #7") })
	messages := chat.await(t, 3)
	id := "landing-in-freeze-"
	same(t, "the change", "ACT: `wip/b is landing o/r#7 into a main that wip/z has frozen`\nBlocks `q`\n"+page+"#"+id, messages[1][:len(messages[1])-10])
	same(t, "its end", "Resolved: `wip/b is landing o/r#7 into a main that wip/z has frozen`\n"+page, messages[2])

	write(`-9h m CLAIMED o/r:openspec/changes/<!channel>@here"\&` + "`[x](y)")
	hostile := chat.await(t, 4)[3]
	if !strings.Contains(hostile, "&lt;!channel&gt;@\u200bhere\"\\&amp; [x](y)") || strings.Count(hostile, "`") != 2 {
		t.Errorf("got %q", hostile)
	}

	testbed.Must(t, hook.Process.Signal(syscall.SIGTERM))
	r := e.Wait(hook)
	calls := readFile(t, filepath.Join(e.Home, "curl.calls"))
	if r.Exit != 0 || strings.Contains(r.Stdout+r.Stderr+calls, webhookSecret) || !strings.Contains(r.Stderr, "answered 429; trying again in 2 s") {
		t.Errorf("got %+v", r)
	}
	hook = startWebhook(t, e)
	chat.await(t, 5)
	write("-0m z [HOLD RELEASED] o/r main")
	messages = chat.await(t, 6)
	same(t, "after a restart", []bool{true, true}, []bool{strings.Contains(messages[4], "to be open: 3."), strings.HasPrefix(messages[5], "Resolved: `o/r has been")})
	testbed.Must(t, hook.Process.Signal(syscall.SIGTERM))
	e.Wait(hook)
}

func TestWebhookOfOneRegisterLinksToItsPage(t *testing.T) {
	t.Parallel()
	e, chat := estateWithStory(t, aLongFreeze), newChat(t)
	testbed.WriteFile(t, webhookFile(e), chat.url)
	e.Env = append(e.Env, "LANES_DASHBOARD=https://lanes.example.com/")
	hook := e.Start(testbed.Project("shell/webhook.sh"))
	same(t, "the summary", []string{"Following the lanes. Incidents known to be open: 1.\nACT: `o/r has been frozen by z for 5 h`\n" +
		"https://lanes.example.com/?source=register%3Aacme%2Fwip"}, chat.await(t, 1))
	testbed.Must(t, hook.Process.Signal(syscall.SIGTERM))
	e.Wait(hook)
}

func TestWebhookRefusesWhatCannotWork(t *testing.T) {
	t.Parallel()
	e, chat := estateWithStory(t, aLongFreeze), newChat(t)
	says := func(exit int, piece string, args ...string) {
		t.Helper()
		if r := e.Wait(e.Start(testbed.Project("shell/webhook.sh"), args...)); r.Exit != exit || !strings.Contains(r.Stderr, piece) || strings.Contains(r.Stderr, webhookSecret) {
			t.Errorf("want exit %d and %q, got %+v", exit, piece, r)
		}
	}
	says(2, "put the webhook's URL there")
	testbed.WriteFile(t, webhookFile(e), webhookSecret)
	says(2, "has no URL")
	testbed.WriteFile(t, webhookFile(e), chat.url)
	says(2, "no argument", chat.url)
	says(64, "act, watch, tidy", "--level", "urgent")
	testbed.Must(t, os.Chmod(webhookFile(e), 0o640))
	says(2, "chmod 600")
	same(t, "messages", 0, len(chat.await(t, 0)))
}
