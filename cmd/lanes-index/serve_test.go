package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	neturl "net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

// startServer starts `lanes-index serve` on a free port, and returns the process and its URL.
func startServer(t *testing.T, e *testbed.Estate, flags string) (server *exec.Cmd, url string) {
	t.Helper()
	return startServerScript(t, e, "exec lanes-index serve --listen 127.0.0.1:0 "+flags)
}

// startServerScript runs a shell script that starts a server, and waits until the server prints its URL.
func startServerScript(t *testing.T, e *testbed.Estate, script string) (server *exec.Cmd, url string) {
	t.Helper()
	stdoutPath := filepath.Join(e.Root, "said")
	testbed.WriteFile(t, stdoutPath, "")
	server = e.Start("sh", "-c", script+" >said")
	testbed.Eventually(t, "it listens", func() bool { return readFile(t, stdoutPath) != "" })
	return server, strings.Fields(readFile(t, stdoutPath))[2]
}

func httpGet(t *testing.T, url string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	testbed.Must(t, err)
	response, err := http.DefaultClient.Do(request)
	testbed.Must(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	testbed.Must(t, err)
	return response.StatusCode, string(content)
}

// asAPIQuery turns a command line into the API's path and query. The command's argument must come before its flags.
func asAPIQuery(line string) string {
	parts := strings.Split(line, " --")
	name, argument, _ := strings.Cut(parts[0], " ")
	query := neturl.Values{}
	if argument != "" {
		query.Set("q", argument)
	}
	for _, flag := range parts[1:] {
		name, value, _ := strings.Cut(flag, " ")
		query.Set(name, value)
	}
	return name + "?" + query.Encode()
}

func TestAPIGivesWhatTheCommandsPrint(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "upserted", "sync")
		e.Expect(0, "upserted", "sync", "--source", "inventory")
		server, url := startServer(t, e, "--base-path /team")
		calls := map[string]string{
			"lanes?closed&ws=osprey": "lanes --closed --ws osprey", "history?q=widget-1&every-verb=true": "history widget-1 --every-verb",
			"who?q=acme/widget%23404": "who acme/widget#404", "search?q=ship+it": "search ship it",
			"timeline?verb=LANDED&verb=HOLD&limit=4": "timeline --verb LANDED --verb HOLD --limit 4",
			"incidents?all&worktrees&lane=widget-1":  "incidents --all --worktrees --lane widget-1",
			"attention?kind=stale-claim":             "attention --kind stale-claim",
		}
		for _, example := range allReadExamples {
			calls[asAPIQuery(example)] = example
		}
		for query, command := range calls {
			status, body := httpGet(t, url+"api/"+query)
			answer := decodeJSON[struct{ Items json.RawMessage }](t, body)
			var printed, served bytes.Buffer
			testbed.Must(t, json.Compact(&printed, []byte(e.Run(strings.Fields(command+" --index --json")...).Stdout)))
			json.HTMLEscape(&served, printed.Bytes())
			expectSameAnswer(t, query, testbed.Result{Exit: http.StatusOK, Stdout: served.String()}, testbed.Result{Exit: status, Stdout: string(answer.Items)})
		}
		_, body := httpGet(t, url+"api/holds?repo=acme/mill")
		expectEqual(t, "the envelope", `{"source":"register:acme/wip","commit":"`+e.Store.IndexedCommit()+`","lag":0,"items":[]}`+"\n", body)
		for query, want := range map[string]string{
			"who": "400 bad-input", "holds?lnae=a": "400 bad-input", "timeline?since=soon": "400 bad-input", "holds?at=1d": "400 bad-input",
			"timeline?follow":     "400 bad-input",
			"holds?lane=widgte-1": "404 not-found", "sync": "404 not-found",
		} {
			status, body := httpGet(t, url+"api/"+query)
			expectEqual(t, query, want, fmt.Sprint(status, " ", decodeJSON[struct{ Error struct{ Kind string } }](t, body).Error.Kind))
		}
		e.Store.Exec("UPDATE schema_version SET version = version + 1")
		status, _ := httpGet(t, url+"api/holds")
		expectEqual(t, "status", http.StatusServiceUnavailable, status)
		testbed.Must(t, server.Process.Signal(syscall.SIGTERM))
		if logged := e.Wait(server).Stderr; !strings.Contains(logged, "unknown-schema") {
			t.Errorf("the failure is not logged: %s", logged)
		}
	})
}

func TestServeNeedsNoCheckoutAndStopsCleanly(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Expect(0, "upserted", "sync")
	e.Env = append(e.Env, "AGENT_PROTOCOL_ROOT=absent")
	server, url := startServer(t, e, "")

	if status, page := httpGet(t, url); !strings.Contains(page, "gadget-3") || !strings.Contains(page, "no checkout here") {
		t.Errorf("got %d\n%s", status, page)
	}
	e.Expect(1, "choose another address", "serve", "--listen", strings.Split(url, "/")[2])

	testbed.Must(t, server.Process.Signal(syscall.SIGTERM))
	expectEqual(t, "exit", 0, e.Wait(server).Exit)

	e.Expect(2, "--allow-remote", "serve", "--listen", ":0")
	e.Expect(64, "HOST:PORT", "serve", "--listen", "7420")
	e.Expect(1, "not a directory", "serve", "--workspace", "absent")
	e.Configure("store=postgres")
	e.Expect(2, "reader_url=", "serve")
}
