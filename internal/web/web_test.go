package web

import (
	"cmp"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"lanes-index/internal/config"
	"lanes-index/internal/helper"
	"lanes-index/internal/query"
	"lanes-index/internal/store"
	"lanes-index/internal/sync"
	"lanes-index/internal/testbed"
	"lanes-index/internal/workspace"
)

// These tests run in this process, so it is this process that must not see the developer's home.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "lanes-index-home-")
	if err = cmp.Or(err, os.Setenv("HOME", home), os.Unsetenv("XDG_STATE_HOME"), os.Setenv("LANES_NO_GITHUB", "1")); err != nil {
		panic(err)
	}
	code := testbed.Suite{M: m}.Run()
	_ = os.RemoveAll(home)
	os.Exit(code)
}

type dashboard struct {
	*testbed.Estate
	t       *testing.T
	options Options
	handler http.Handler
}

func newDashboard(t *testing.T, e *testbed.Estate) dashboard {
	t.Helper()
	e.Configure(e.Store.Settings())
	options := Options{
		Config: config.Location{Path: e.ConfigPath()}, Source: testbed.Source,
		Settings: query.Settings{StaleClaim: 4 * time.Hour, StaleLanding: 30 * time.Minute},
		Checkout: &Checkout{
			workspace.Workspace{Root: e.Workspace, Branch: "main", Source: testbed.Source},
			helper.Helper(testbed.Project("testdata/sample/lanes-edit.sh")),
		},
	}
	return dashboard{e, t, options, newHandler(options)}
}

func (d dashboard) sync(sources ...string) {
	d.t.Helper()
	for _, source := range sources {
		request := sync.Request{Source: source, Workspace: d.options.Checkout.Workspace, Helper: d.options.Checkout.Helper, Config: d.options.Config}
		_, err := sync.Run(d.t.Context(), request, sync.Options{})
		testbed.Must(d.t, err)
	}
}

func (d dashboard) request(method, url string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	d.handler.ServeHTTP(response, httptest.NewRequestWithContext(d.t.Context(), method, url, nil))
	return response
}

var tags = regexp.MustCompile(`(?s)<select.*?</select>|<[^>]*>`)

// shows demands a status, and a page whose text has these pieces in this order. A piece after ! must be absent.
func (d dashboard) shows(path string, status int, pieces ...string) {
	d.t.Helper()
	response := d.request(http.MethodGet, "http://127.0.0.1:7420"+path)
	text := strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(response.Body.String(), " "))), " ")
	if response.Code != status {
		d.t.Errorf("%s: status %d, want %d:\n%.2000s", path, response.Code, status, text)
	}
	rest := text
	for _, piece := range pieces {
		var ok bool
		if absent, negated := strings.CutPrefix(piece, "!"); negated {
			ok = !strings.Contains(text, absent)
		} else {
			_, rest, ok = strings.Cut(rest, piece)
		}
		if !ok {
			d.t.Errorf("%s: want %q in:\n%.3000s", path, piece, text)
			return
		}
	}
}

func TestPages(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		d := newDashboard(t, e)
		d.sync(testbed.Source, sync.ThisInventory)
		at := "register:acme/wip at " + e.Store.Indexed()[:12] + " synced"
		d.shows("/", 200, at, "up to date", "3 Stale claims", "acme/widget#1 widget-0", "2 Stale landings", "acme/gadget#41 gadget-3",
			"1 Freezes", "acme/mill mill-1", "4 Unreadable lines", "line 7 widget-2",
			"Activity per day", "Lanes 8", "mill-1 LIVE (row) managed ledger-7 Heron", "gadget-3 STARTED legacy Heron acme/gadget acme/gadget#41")
		d.shows("/?state=paused&ws=osprey", 200, "Lanes 1", "widget-2 PAUSED")
		d.shows("/?state=closed", 200, "Lanes 1", "widget-0 RETIRED")
		d.shows("/?repo=acme/gizmo&q=WIDGET%233", 200, "Lanes 1", "gadget-3 STARTED")
		d.shows("/?q=nothing&page=-3", 200, "No lane matches")
		d.shows("/attention/unreadable", 200, at, "line 7 widget-2 a millisecond stamp")
		d.shows("/lanes/WIDGET-2", 200, at, "widget-2 PAUSED", "waiting for review", "Holds 1 acme/widget#2", "Transcript pointers 3",
			"claude, paused at line 13", "/work/widget", "4 unreadable line(s)", "Timeline 8", "usage reset", "設計を見直す", "STARTED")
		d.shows("/lanes/gismo-3", 200, "gadget-3 STARTED", "Formerly gismo-3, gizmo-3")
		d.shows("/lanes/rowless-1", 200, "a log and no row")
		d.shows("/lanes/mill-1", 200, "has logged nothing")
		d.shows("/lanes/widgte-1", 404, at, "Did you mean widget-1")
		d.shows(objectURL("widget#3"), 200, at, "acme/widget#3 HELD Held by gadget-3", "displaced by gadget-3, widget-2",
			"How that came about", "CLAIMED widget-1", "TAKEOVER widget-2", "TAKEOVER gadget-3")
		d.shows(objectURL("acme/widget#404"), 200, "FREE No lane has written")
		d.shows("/search?q=acme/widget%237", 200, at, "Search 4", "See who holds acme/widget#7", "lanes/log/widget-1.md:5")
		d.shows("/search?q=gizmo-3", 200, "Go to the lane gadget-3")
		d.shows("/worktrees", 200, at, "inventory:Osprey", "/work/my projects/widget feat/cache RUNNING 2 dirty 1 unpushed", "unread permission denied")
		d.shows("/attention/none", 404, "No such page")
		d.shows("/none", 404, "No such page")

		e.Log("widget-1", "RELEASED", "acme/widget#4")
		tip := e.Land()
		d.shows("/", 200, at, "1 commit behind", "3 Stale claims")
		d.sync(testbed.Source)
		d.shows("/", 200, tip[:12], "up to date", "2 Stale claims")

		d.options.Source, d.options.Checkout = "", nil
		d.handler = newHandler(d.options)
		d.shows("/", 200, tip[:12], "lag and repository aliases are left out", "gadget-3 STARTED legacy Heron acme/gizmo", "!up to date")
	})
}

// In a cycle of aliases, following a name twice leads to another lane than following it once.
func TestLanePageShowsItsOwnTimeline(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	d.Write("lanes/aliases.tsv", "ping\tpong\npong\tping\n")
	d.Log("ping", "NOTED", "lane:ping — said by ping")
	d.Log("pong", "NOTED", "lane:pong — said by pong")
	d.Land()
	d.sync(testbed.Source)
	d.shows("/lanes/ping", 200, "pong · lanes-index", "said by pong", "!said by ping")
}

func TestIndexThatCannotAnswerIsExplainedAndRecovers(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		d := newDashboard(t, e)
		for _, kind := range []string{"(missing|wiped)", "wiped"} {
			for _, path := range []string{"/", "/lanes/widget-1", "/worktrees", "/healthz"} {
				body := d.request(http.MethodGet, "http://localhost"+path)
				if body.Code != http.StatusServiceUnavailable || !regexp.MustCompile(`(?s)`+kind+`.*lanes-index sync`).Match(body.Body.Bytes()) {
					t.Errorf("%s: %d\n%s", path, body.Code, body.Body)
				}
			}
			d.shows("/metrics", 200, "lanes_index_up 0", "!lanes_index_rows")
			d.sync(sync.ThisInventory)
			d.shows("/worktrees", 200, "no commit of the register", "feat/cache")
			d.sync(testbed.Source)
			d.shows("/", 200, "Lanes 8")
			d.shows("/healthz", 200, "ok")
			e.Store.Wipe()
		}
	})
}

func TestMetrics(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		d := newDashboard(t, e)
		d.sync(testbed.Source, sync.ThisInventory)
		e.Land()
		anHourAgo := time.Now().UTC().Add(-time.Hour).Format(time.RFC3339)
		e.Store.Exec(`INSERT INTO provenance VALUES ('ledger:"odd"\', NULL, 1, '', 1); UPDATE provenance SET indexed_utc = '` + anHourAgo + `'`)
		parser := expfmt.NewTextParser(model.LegacyValidation)
		families, err := parser.TextToMetricFamilies(d.request(http.MethodGet, "http://localhost/metrics").Body)
		testbed.Must(t, err)
		got := map[string]int{}
		for name, family := range families {
			for _, metric := range family.GetMetric() {
				key, value := strings.TrimPrefix(name, "lanes_index_"), int(metric.GetGauge().GetValue())
				for _, label := range metric.GetLabel() {
					key += " " + label.GetValue()
				}
				if got[key] = value; strings.HasSuffix(name, "_seconds") {
					got[key] = value / 3600
				}
			}
		}
		want := map[string]int{
			"up": 1, "lag_commits register:acme/wip": 1, "unreadable_lines register:acme/wip": 4,
			"last_sync_age_seconds register:acme/wip": 1, "last_sync_age_seconds inventory:Osprey": 1, `last_sync_age_seconds ledger:"odd"\`: 1,
			"rows inventory:Osprey worktrees": 4,
		}
		for table, rows := range map[string]int{
			"source_files": 8, "lanes": 9, "log_lines": 34, "register_lines": 18, "register_notes": 6, "lane_aliases": 3, "transcript_pointers": 9,
			"events": 48, "freezes": 3, "hold_spans": 12, "landings": 6, "lane_sessions": 8, "queued_freezes": 1, "lane_states": 9, "repo_aliases": 2,
		} {
			want["rows register:acme/wip "+table] = rows
		}
		if !maps.Equal(got, want) {
			t.Errorf("got %v\nwant %v", got, want)
		}
	})
}

func TestOnlyGETFromAKnownHost(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		options     Options
		method, url string
		status      int
	}{
		{Options{}, "GET", "http://LOCALHOST:7420", 200},
		{Options{}, "GET", "http://[::1]", 200},
		{Options{}, "POST", "http://127.0.0.1:7420", 405},
		{Options{}, "GET", "http://localhost.example.invalid:7420", 403},
		{Options{}, "GET", "http://192.0.2.1:7420", 403},
		{Options{AnyAddress: true}, "GET", "http://192.0.2.1:7420", 200},
		{Options{AnyAddress: true}, "GET", "http://example.invalid", 403},
		{Options{Hosts: []string{"example.invalid"}}, "GET", "http://example.invalid", 200},
	} {
		response := dashboard{t: t, handler: newHandler(test.options)}.request(test.method, test.url+"/assets/style.css")
		if response.Code != test.status || !strings.HasPrefix(response.Header().Get("Content-Security-Policy"), "default-src 'none';") {
			t.Errorf("%+v: got %d, with %v", test, response.Code, response.Header())
		}
	}
}

func TestLongListsArePaged(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	var log, rows strings.Builder
	for n := range 250 {
		fmt.Fprintln(&log, testbed.LogLine("busy", "CLAIMED", fmt.Sprintf("acme/busy#%d — %s Needle", n, strings.Repeat("é", 5000))))
		fmt.Fprintf(&rows, "| `idle-%d` | s | w | t | o | h | LIVE |\n", n)
	}
	d.Write("lanes/log/busy.md", log.String())
	d.Write("lanes/LANES.md", rows.String())
	d.Land()
	d.sync(testbed.Source)
	d.shows("/lanes/busy", 200, "Holds 250", "and 150 more", "#249 é", "#150 é", "1–100 of 250 Next", "!#149 é", "!"+strings.Repeat("é", 1000))
	d.shows("/lanes/busy?page=99", 200, "#49 é", "#0 é", "201–250 of 250 ← Previous", "!Next")
	d.shows("/?q=idle&page=2", 200, "All 253", "Lanes 250", "101–200 of 250")
	d.shows("/attention/claims?page=3", 200, "201–253 of 253")
	d.shows("/search?q=needle", 200, "…éé", "é Needle", "1–100 of 250")
}

func TestChartEndsAtTheLastRealDay(t *testing.T) {
	t.Parallel()
	c := newChart([]store.Count{
		{Label: "2026-10-01", Count: 1}, {Label: "2026-10-03", Count: 400}, {Label: "2026-01-01", Count: 900},
		{Label: "2062-10-03", Count: 5}, {Label: "2026-10-99", Count: 5},
	}, time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC))
	last := c.Bars[chartDays-3:]
	if c.To != "2026-10-03" || c.Total != 401 || last[0].High != 1 || last[1].High != 0 || last[2].High != 100 {
		t.Errorf("got %+v", c)
	}
}
