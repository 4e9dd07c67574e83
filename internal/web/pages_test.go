package web

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/register"
	"lanes-index/internal/sync"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// defaultLinks builds URLs with no base path and no chosen register.
var defaultLinks links

func TestPages(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		d := newDashboard(t, e)
		d.sync(testbed.Source)
		d.expectPage("/worktrees", 200, "No inventory is indexed")
		d.sync(sync.ThisInventory)
		d.addSecondInventory()
		statusLine := "register:acme/wip at " + e.Store.IndexedCommit()[:12] + " synced"
		d.expectPage("/", 200, statusLine, "up to date", "Collisions 0", "Stale landings 2", "Stale claims 3", "Freezes 1", "Unreadable lines 4", "Landing now 2", "Frozen now 1",
			"Activity per day", "Lanes 8", "mill-1 LIVE (row) managed ledger-7 Heron", "gadget-3 STARTED legacy Heron acme/gadget acme/gadget#41")
		d.expectPage("/?state=paused&ws=osprey", 200, "Lanes 1", "widget-2 PAUSED")
		d.expectPage("/?state=closed", 200, "Lanes 1", "widget-0 RETIRED")
		d.expectPage("/?repo=acme/gizmo&q=WIDGET%233", 200, "Lanes 1", "gadget-3 STARTED")
		d.expectPage("/?q=nothing&page=-3", 200, "No lane matches")
		d.expectPage("/attention/unreadable", 200, statusLine, "widget-2.md:7 widget-2 a millisecond stamp", "— lane widget-2, session")
		d.expectPage("/lanes/WIDGET-2", 200, statusLine, "widget-2 PAUSED", "waiting for review", "Holds 1 acme/widget#2", "Landings 1 acme/widget#8 landed",
			"Freezes 1 acme/widget released", "Holds over time", "Transcript pointers 3", "claude, paused at line 13", "/work/widget", "usage reset", "設計を見直す")
		d.expectPage("/lanes/gismo-3", 200, "gadget-3 STARTED", "Formerly gismo-3, gizmo-3", "feat/old-name")
		d.expectPage("/lanes/rowless-1", 200, "a log and no row")
		d.expectPage("/lanes/mill-1", 200, "Freezes 1 acme/mill open")
		d.expectPage("/lanes/widgte-1", 404, statusLine, "Did you mean widget-1")
		d.expectPage("/repos/acme/mill", 200, "acme/mill frozen", "HOLD mill-1")
		d.expectPage("/repos/acme/gizmo", 200, "acme/gadget not frozen", "acme/gadget#41 LANDING", "Lanes at home here 1", "Timeline")
		d.expectPage(defaultLinks.Object("widget#3"), 200, statusLine, "acme/widget#3 HELD holder silent Held by gadget-3", "displaced by gadget-3, widget-2",
			"How that came about", "widget-1 CLAIMED", "widget-2 TAKEOVER", "gadget-3 TAKEOVER")
		d.expectPage(defaultLinks.Object("acme/till#5"), 200, "LANDING stale Being landed by widget-1", "!FREE")
		d.expectPage(defaultLinks.Object("acme/widget#404"), 200, "FREE No lane has written")
		d.expectPage("/timeline?lane=gizmo-3&verb=opened", 200, "Timeline 1", "gadget-3 OPENED acme/gadget#41")
		d.expectPage("/timeline?lane=widgte-1", 200, "did you mean widget-1", "!No event matches")
		d.expectPage("/report?since=2026-10-01&until=2026-10-06", 200, "2026-10-02: 2 landed", "Where the time went", "acme/widget 2 5m")
		d.expectPage("/search?q=rebased+green", 200, statusLine, "Search 1", "lanes/log/widget-1.md:")
		d.expectPage("/search?q=%22rebased+green%22", 200, "Search 1")
		d.expectPage("/search?q=takeover&lane=gadget-3", 200, "Search 1")
		d.expectPage("/worktrees", 200, statusLine, "inventory:Heron", "inventory:Osprey", "unread permission denied", "feat/cache RUNNING 2 dirty 1 unpushed", "feat/old-name")
		d.expectPage("/worktrees?ws=Heron", 200, "Worktrees 1", "feat/old-name")
		d.expectPage("/attention/none", 404, "No such page")
		d.expectPage("/none", 404, "No such page")

		e.Log("widget-1", "RELEASED", "acme/widget#4")
		tip := e.Land()
		d.expectPage("/", 200, statusLine, "1 commit behind", "Stale claims 3")
		d.sync(testbed.Source)
		d.expectPage("/", 200, tip[:12], "up to date", "2 Stale claims")

		d.options.Index.Source, d.options.Index.Checkout = "", nil
		d.handler = newHandler(d.options)
		d.expectPage("/", 200, tip[:12], "the lag is unknown", "Stale landings 2", "gadget-3 STARTED legacy Heron acme/gadget", "!up to date")
	})
}

func TestReportDrawsWhereTheTimeWent(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	story.Land(d.Estate, `
		-10h a CLAIMED o/r#20
		-8h a OPENED o/r#21 ← o/r#20
		-6h b [HOLD] o/r main for the upgrade
		-5h b [HOLD RELEASED] o/r main
		-1h a [LANDING] PR #21 into o/r main
		-0h a [LANDED] PR #21
		-1h a NOTED — next: the changelog
		-1h a [QUEUED-HOLD] o/s main
		-2h c [LANDING] PR #7 into o/s main
		-1h c [LANDED] PR #7`, time.Now())
	d.sync(testbed.Source)
	const slowest = "o/r#21 10h 0m a : working 2h 0m, in review 7h 0m, landing 1h 0m, under others' freezes 1h 0m"
	d.expectPage("/report?since=1d", 200, "Where the time went 2", "Working 2h 0m In review 7h 0m Landing 1h 0m", slowest, "o/s#7 1h 0m", "Repository")
	d.expectPage("/report?since=1d&by=pr&repo=o/s", 200, "1 landed", "Where the time went 1", "Working not known", "o/s#7", "!o/r#21", "!Takeovers")
	d.expectPage("/report?repo=o/x", 200, "unknown repository", "!No pull request")
	page := d.request(http.MethodGet, "http://localhost/report?since=1d&by=pr").Body.String()
	story.Expect(t, `
		class="work" x="0" width="200"
		class="review" x="200" width="700"
		class="land" x="900" width="100"
		class="freeze" x="400" width="100"
		class="land" x="0" width="100"`, regexp.MustCompile(`class="\w+" x="\d+" width="\d+"`).FindAllString(page, -1))
	if !strings.Contains(page, `href="`+defaultLinks.Object("o/r#21")+`"`) {
		t.Error("the bar leads nowhere")
	}
	d.expectPage(defaultLinks.Object("o/r#21"), 200, "Time: working 2h 0m, in review 7h 0m")
	d.expectPage("/digest", 200, "Freezes that began or ended o/r b released for the upgrade")
	d.expectPage("/lanes/a", 200, "Queued o/s QUEUED-HOLD a place 1 of 1", "Its last note", "next: the changelog")
}

func TestPastedNameLeadsToItsPage(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	d.sync(testbed.Source)
	for pasted, want := range map[string]string{
		"acme/widget#3": defaultLinks.Object("acme/widget#3"), "https://github.com/acme/widget/pull/7": defaultLinks.Object("acme/widget#7"),
		"gizmo-3": "/lanes/gadget-3", "33333333-3333-4333-8333-333333333333": "/lanes/widget-2", "acme/mill": "/repos/acme/mill",
		"“acme/widget#3”,": defaultLinks.Object("acme/widget#3"), "**acme/widget#3**": defaultLinks.Object("acme/widget#3"), "<acme/widget#3>.": defaultLinks.Object("acme/widget#3"),
		"[the fix](https://github.com/acme/widget/pull/7)": defaultLinks.Object("acme/widget#7"), "<https://github.com/acme/widget/pull/7|the fix>": defaultLinks.Object("acme/widget#7"),
		"https://github.com/acme/mill": "/repos/acme/mill", "git@github.com:acme/mill.git": "/repos/acme/mill", "github.com/Acme/Mill/tree/main/": "/repos/acme/mill",
		"src/app.go:12": "", "docs/readme.md#3": "", "acme/mill:12": "", "https://github.com/acme/unheard-of": "",
	} {
		if got := d.request(http.MethodGet, "http://localhost/search?q="+url.QueryEscape(pasted)).Header().Get("Location"); got != want {
			t.Errorf("%s leads to %q, want %q", pasted, got, want)
		}
	}
}

var linkTargetPattern = regexp.MustCompile(`(?:href|src|action)="([^"#]+)`)

func TestEveryLinkLeadsToAPageUnderTheBasePath(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		d := newDashboard(t, e)
		e.Write(register.RegisterPath, e.Read(register.RegisterPath)+"LANDING — lane Stranger, session s@w, 2026-10-05T08:00Z, PR #9 into short main\n"+
			"HOLD — lane .., session s@w, 2026-10-05T08:00Z: acme/.. main\nLANDED — lane nobody, session s@w, 2026-10-05T08:00Z, PR #77 → abc\n")
		e.Log("widget-1", "CLAIMED", "a/../b?c#d%")
		e.Land()
		d.sync(testbed.Source, sync.ThisInventory)
		d.addSecondInventory()
		d.options.BasePath = "/team"
		d.handler = newHandler(d.options)
		waiting := []string{"/team/", "/team/report?since=2026-10-01&by=lane", "/team/search?q=lane"}
		foundOn := map[string]string{}
		for len(waiting) > 0 {
			path := waiting[0]
			waiting = waiting[1:]
			response := d.request(http.MethodGet, "http://localhost"+path)
			if response.Code >= 400 || !strings.HasPrefix(path, "/team/") {
				t.Errorf("%s, linked from %s: status %d", path, foundOn[path], response.Code)
			}
			for _, match := range linkTargetPattern.FindAllStringSubmatch(response.Body.String(), -1) {
				next := html.UnescapeString(match[1])
				if page, _, _ := strings.Cut(path, "?"); strings.HasPrefix(next, "?") {
					next = page + next
				}
				if foundOn[next] == "" && !strings.HasPrefix(path, "/team/assets/") {
					foundOn[next], waiting = path, append(waiting, next)
				}
			}
		}
		if len(foundOn) < 100 {
			t.Errorf("only %d links were followed", len(foundOn))
		}
	})
}

// Here ping is an alias of pong, and pong of ping. A page that resolved its lane's name one time too many would show
// the other lane's timeline.
func TestLanePageShowsItsOwnTimeline(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	d.Write("lanes/aliases.tsv", "ping\tpong\npong\tping\n")
	d.Log("ping", "NOTED", "lane:ping — said by ping")
	d.Log("pong", "NOTED", "lane:pong — said by pong")
	d.Land()
	d.sync(testbed.Source)
	d.expectPage("/lanes/ping", 200, "ping · lanes-index", "said by ping", "!said by pong")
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
	d.expectPage("/lanes/busy", 200, "Holds 250", "and 150 more", "#249 é", "#150 é", "1–100 of 250 Next Last", "!#149 é", "!"+strings.Repeat("é", 1000))
	d.expectPage("/lanes/busy?page=99", 200, "201–250 of 250 First Previous", "#49 é", "#0 é", "201–250 of 250 First Previous", "!Next")
	d.expectPage("/line?file=lanes/log/busy.md&n=7", 200, "#6 — "+strings.Repeat("é", 5000)+" Needle")
	d.expectPage("/?q=idle&page=2", 200, "Stale claims 253", "Lanes 250", "101–200 of 250")
	d.expectPage("/attention/stale-claim?page=3", 200, "201–253 of 253")
	d.expectPage("/search?q=needle", 200, "…éé", "é Needle", "1–100 of 250")
}
