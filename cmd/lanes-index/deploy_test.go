package main

import (
	"net/http"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

// execHostOnFreePort rewrites a script from systemdUnitAsScript so that `lanes-index host` listens on a free port, and
// is run with exec. A signal to the script's process then reaches the host.
func execHostOnFreePort(script string) string {
	return strings.TrimSpace(strings.NewReplacer("lanes-index host", "exec lanes-index host", ":7420", ":0").Replace(script))
}

// systemdUnitAsScript turns the Environment and ExecStart lines of a systemd unit into a shell script.
func systemdUnitAsScript(t *testing.T, path string) string {
	t.Helper()
	script := "set -e\n"
	for line := range strings.Lines(readFile(t, path)) {
		switch key, value, _ := strings.Cut(line, "="); key {
		case "Environment":
			script += "export " + value
		case "ExecStart":
			script += strings.ReplaceAll(value, "/usr/local/bin/", "")
		}
	}
	return script
}

func TestDeploymentAnswersThroughItsProxy(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	h := newTestHost(t, e, e.Origin)
	h.Expect(0, "is level", "host", "--once")
	_, site := startServerScript(t, e, execHostOnFreePort(systemdUnitAsScript(t, testbed.ProjectPath("deploy/lanes-index.service"))))
	proxy := testbed.StartNginx(t, strings.TrimSuffix(site, "/"), true)
	for _, visit := range []struct {
		host, password string
		status         int
	}{{"lanes.example.com", testbed.Password, 200}, {"lanes.example.com", "wrong", 401}, {"other.example.com", testbed.Password, 403}} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, proxy+"/lanes/widget-1", nil)
		testbed.Must(t, err)
		request.Host = visit.host
		request.SetBasicAuth("lead", visit.password)
		response, err := http.DefaultClient.Do(request)
		testbed.Must(t, err)
		testbed.Must(t, response.Body.Close())
		expectEqual(t, visit.host, visit.status, response.StatusCode)
	}
}
