package web

import (
	"cmp"
	"fmt"
	"html"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"lanes-index/internal/config"
	"lanes-index/internal/helper"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/sync"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/workspace"
)

// TestMain gives this process an empty home folder. The dashboard runs in this process, and must not see the
// developer's files.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "lanes-index-home-")
	if err = cmp.Or(err, os.Setenv("HOME", home), os.Unsetenv("XDG_STATE_HOME"), os.Setenv("LANES_NO_GITHUB", "1")); err != nil {
		panic(err)
	}
	// Logging is turned off, since several tests break the index on purpose.
	slog.SetDefault(slog.New(slog.DiscardHandler))
	code := testbed.Suite{M: m}.Run()
	if sharedBrowser.stop != nil {
		sharedBrowser.stop()
	}
	_ = os.RemoveAll(home)
	os.Exit(code)
}

// dashboard is a test estate with the HTTP handler that serves its index.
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
		Index: open.Index{
			Config: config.Location{Path: e.ConfigPath()}, Source: testbed.Source,
			Checkout: &workspace.Workspace{Root: e.Workspace, Branch: "main", Source: testbed.Source},
		},
		Settings: reads.Settings{Limits: story.Limits},
	}
	return dashboard{e, t, options, newHandler(options)}
}

func (d dashboard) sync(sources ...string) {
	d.t.Helper()
	for _, source := range sources {
		request := sync.Request{
			Source: source, Workspace: *d.options.Index.Checkout, Config: d.options.Index.Config, NoGitHub: true,
			Helper: helper.Helper(testbed.ProjectPath("testdata/sample/lanes-edit.sh")),
		}
		_, err := sync.Run(d.t.Context(), request, sync.Options{})
		testbed.Must(d.t, err)
	}
}

// addSecondInventory adds the inventory of a second workstation, which lists a worktree under a lane's old name.
func (d dashboard) addSecondInventory() {
	d.Store.Exec(`INSERT INTO provenance VALUES ('inventory:Heron', NULL, 1, '2026-10-05T08:00:00Z', 3);
		INSERT INTO worktrees (source, record_id, workstation, lane, path, branch, digest, provenance, indexed_utc, schema_version)
		VALUES ('inventory:Heron', 'one', 'Heron', 'gizmo-3', '/work/gizmo', 'feat/old-name', '', '1', '2026-10-05T08:00:00Z', 3)`)
}

func (d dashboard) request(method, url string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	d.handler.ServeHTTP(response, httptest.NewRequestWithContext(d.t.Context(), method, url, nil))
	return response
}

var markupPattern = regexp.MustCompile(`(?s)<select.*?</select>|<[^>]*>`)

// expectPage fetches a path, and checks its status and that its text has the pieces in order. A piece that starts with
// ! must be absent from the whole page.
func (d dashboard) expectPage(path string, status int, pieces ...string) {
	d.t.Helper()
	response := d.request(http.MethodGet, "http://127.0.0.1:7420"+path)
	text := strings.Join(strings.Fields(html.UnescapeString(markupPattern.ReplaceAllString(response.Body.String(), " "))), " ")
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
			d.expectPage("/metrics", 200, "lanes_index_up 0", "!lanes_index_rows")
			d.sync(sync.ThisInventory)
			d.expectPage("/worktrees", 200, "no commit of the register", "feat/cache")
			d.expectPage("/healthz", 503)
			d.expectPage("/metrics", 200, "lanes_index_up 0")
			d.expectPage("/api/holds", 503, `{"error":{"kind":"`)
			d.sync(testbed.Source)
			d.expectPage("/", 200, "Lanes 8")
			d.expectPage("/healthz", 200, "ok")
			e.Store.Wipe()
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
		{Options{Hosts: []string{"example.invalid:8443"}}, "GET", "http://example.invalid:8443", 200},
		{Options{Hosts: []string{"example.invalid:8443"}}, "GET", "http://example.invalid:9000", 403},
	} {
		response := dashboard{t: t, handler: newHandler(test.options)}.request(test.method, test.url+"/assets/style.css")
		if response.Code != test.status || !strings.HasPrefix(response.Header().Get("Content-Security-Policy"), "default-src 'none';") {
			t.Errorf("%+v: got %d, with %v", test, response.Code, response.Header())
		}
	}
}

func TestCrowdOfRequestsIsAnsweredDuringSyncs(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		d := newDashboard(t, e)
		d.sync(testbed.Source)
		var crowd errgroup.Group
		for client := range 50 {
			crowd.Go(func() error {
				path := []string{"/", "/healthz", "/api/attention", "/lanes/widget-1", "/timeline"}[client%5]
				if response := d.request(http.MethodGet, "http://localhost"+path); response.Code != http.StatusOK {
					return fmt.Errorf("%s: %d %s", path, response.Code, response.Body)
				}
				return nil
			})
		}
		for range 3 {
			e.Log("widget-1", "NOTED", "lane:widget-1 — more")
			e.Land()
			d.sync(testbed.Source)
		}
		testbed.Must(t, crowd.Wait())
	})
}

// landStory appends a story's lines to the register, syncs them, and returns the new commit.
func (d dashboard) landStory(text string) (commit string) {
	d.t.Helper()
	commit = story.Land(d.Estate, text, time.Now())
	d.sync(testbed.Source)
	return commit
}

// replaceWithStory replaces the whole register with a story, and syncs it.
func (d dashboard) replaceWithStory(text string) {
	d.t.Helper()
	testbed.Must(d.t, os.RemoveAll(filepath.Join(d.Workspace, "lanes")))
	d.landStory(text)
}
