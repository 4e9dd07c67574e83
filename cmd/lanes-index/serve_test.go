package main

import (
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

func TestServeNeedsNoCheckoutAndStopsCleanly(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Expect(0, "upserted", "sync")
	e.Env = append(e.Env, "AGENT_PROTOCOL_ROOT=absent")
	said := filepath.Join(e.Root, "said")
	testbed.WriteFile(t, said, "")
	server := e.Start("sh", "-c", "exec lanes-index serve --listen 127.0.0.1:0 >said")
	testbed.Eventually(t, "it listens", func() bool { return readFile(t, said) != "" })
	url := strings.Fields(readFile(t, said))[2]

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	testbed.Must(t, err)
	response, err := http.DefaultClient.Do(request)
	testbed.Must(t, err)
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), "gadget-3") || !strings.Contains(string(page), "no checkout here") {
		t.Errorf("got %s\n%s", response.Status, page)
	}
	e.Expect(1, "choose another address", "serve", "--listen", request.Host)

	testbed.Must(t, server.Process.Signal(syscall.SIGTERM))
	same(t, "exit", 0, e.Wait(server).Exit)

	e.Expect(2, "--allow-remote", "serve", "--listen", ":0")
	e.Expect(64, "HOST:PORT", "serve", "--listen", "7420")
	e.Expect(1, "not a directory", "serve", "--workspace", "absent")
	e.Configure("store=postgres")
	e.Expect(2, "reader_url=", "serve")
}
