package web

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/reads"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"
)

// clashingTeamStory is a story of two registers that clash in a lane's name, an alias, a claim and a freeze.
const clashingTeamStory = `
	@dana repos.tsv: app\tone/app
	@eli repos.tsv: app\ttwo/app
	@dana -2h kiln-1 CLAIMED o/r#1 — said at dana
	@dana -2h kiln-1 CLAIMED app#5
	@dana -3h kiln-2 [HOLD] o/r main for the upgrade
	@dana -9h kiln-2 CLAIMED o/new#1
	@dana -8h kiln-1 TAKEOVER o/new#1
	@dana -1h kiln-2 [HOLD] o/new main
	@eli -1h kiln-1 CLAIMED o/r#1 — said at eli
	@eli -1h kiln-1 CLAIMED o/r#2
	@eli -90m kiln-3 [LANDING] PR #3 into o/r main
	@eli -80m kiln-3 [LANDED] PR #3
	@eli -5m kiln-3 [LANDING] PR #4 into o/r main`

// teamDashboard returns a story's dashboard as `serve --source all` would show it on a host with no checkout.
func teamDashboard(t *testing.T, engine, text string) dashboard {
	t.Helper()
	index, store := synced.Index(t, engine, text, time.Now())
	options := Options{Index: index, Settings: reads.Settings{Limits: story.Limits}}
	return dashboard{&testbed.Estate{Store: store}, t, options, newHandler(options)}
}

// withTeamDashboardOnEachStore runs a test on the dashboard of clashingTeamStory, once on SQLite and once on Postgres.
func withTeamDashboardOnEachStore(t *testing.T, test func(t *testing.T, d dashboard)) {
	t.Helper()
	for _, engine := range []string{config.SQLite, config.Postgres} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			test(t, teamDashboard(t, engine, clashingTeamStory))
		})
	}
}

// crawl calls visit for start, and for every page that can be reached from start by links. It skips the "Switch
// register" menu and the links to all registers.
func (d dashboard) crawl(start string, visit func(path string)) {
	d.t.Helper()
	switcher := regexp.MustCompile(`(?s)<details id="registers".*?</details>|<a [^>]*>[^<]*all registers</a>`)
	seen := map[string]bool{start: true}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		visit(queue[0])
		page := switcher.ReplaceAllString(d.request(http.MethodGet, "http://localhost"+queue[0]).Body.String(), "")
		for _, match := range linkTargetPattern.FindAllStringSubmatch(page, -1) {
			target, _, _ := strings.Cut(html.UnescapeString(match[1]), "#")
			if strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "/assets/") && !seen[target] {
				seen[target], queue = true, append(queue, target)
			}
		}
	}
	if len(seen) < 25 {
		d.t.Errorf("only %d pages can be reached from %s", len(seen), start)
	}
}

func TestNoLinkLeavesTheTeamsView(t *testing.T) {
	t.Parallel()
	withTeamDashboardOnEachStore(t, func(_ *testing.T, d dashboard) {
		d.crawl("/", func(path string) { d.expectPage(path, 200, "2 registers") })
		d.expectPage("/lanes/dana%2Fkiln-1", 200, "dana/kiln-1", "In its way", "eli/kiln-1 CLAIMED o/r#1 said at eli", "o/r#1 is held at once", "conflict", "Timeline 3")
		d.expectPage("/lanes/kiln-3", 200, "eli/kiln-3", "into a main that dana/kiln-2 has frozen")
		d.expectPage("/lanes/kiln-1", 400, "Which kiln-1?", "dana/kiln-1 , eli/kiln-1")
		d.expectPage("/search?q=kiln-1", 200, "That fits each of dana/kiln-1 , eli/kiln-1")
		d.expectPage("/objects/app%235", 400, "Which app#5?", "one/app#5 , two/app#5")
		d.expectPage("/line?file=lanes/log/kiln-1.md&n=1&in=register:acme/eli", 200, "2 registers", "eli/lanes/log/kiln-1.md:1", "said at eli", "!said at dana")
		d.expectPage("/line?file=lanes/log/kiln-1.md&n=1", 400, "add in=register:")
	})
}

func TestPagesShowClashesBetweenRegisters(t *testing.T) {
	t.Parallel()
	withTeamDashboardOnEachStore(t, func(t *testing.T, d dashboard) {
		d.expectPage("/", 200, "Switch register", "Incidents 3", "Landings in a freeze 1", "Lanes 3")
		d.expectPage("/timeline", 200, "eli/kiln-3 LANDED o/r#3 during a freeze")
		d.expectPage("/attention/collision", 200, "Collisions 2", "dana/kiln-1", "eli/kiln-1")
		d.expectPage("/attention/landing-in-freeze", 200, "o/r#4 eli/kiln-3", "dana/kiln-2 has frozen")
		d.expectPage("/objects/o%2Fr%231", 200, "HELD conflict", "Incidents 1", "o/r#1 is held at once", "keeps it")
		d.expectPage("/repos/o/r", 200, "o/r frozen", "Incidents 3", "eli/kiln-3: landing #3, during a freeze", "eli/kiln-3: landing #4, during a freeze")
		d.expectPage("/report?by=lane", 200, "eli/kiln-3 1", "dana/kiln-1")
		if page := d.request(http.MethodGet, "http://localhost/").Body.String(); !strings.Contains(page, "11 events in 30 days") {
			t.Errorf("the chart does not add the registers up")
		}
	})
}

func TestARegisterThatIsLeftOutTakesNoPageDown(t *testing.T) {
	t.Parallel()
	withTeamDashboardOnEachStore(t, func(_ *testing.T, d dashboard) {
		const named = "register:acme/dana is left out"
		d.Store.Exec("UPDATE derivations SET version = 0 WHERE source = 'register:acme/dana'")
		for _, start := range []string{"/", "/?source=register:acme/eli"} {
			d.crawl(start, func(path string) { d.expectPage(path, 200, named) })
		}
		for path, status := range map[string]int{
			"/search?q=upgrade": 200, "/search?q=said&lane=kiln-2": 404, "/timeline?lane=kiln-2": 200, "/?ws=Heron": 200,
			"/lanes/kiln-2": 404, "/repos/one/app": 404, "/absent": 404, "/line?file=lanes/LANES.md&n=1&in=register:acme/dana": 404,
			"/?source=register:acme/dana": 503,
		} {
			d.expectPage(path, status, named)
		}
		d.expectPage("/lanes/kiln-2", 404, "It may be in a register that is left out")
		d.expectPage("/objects/o%2Fr%239", 200, "UNKNOWN")
		d.expectPage("/repos/o/r", 200, "not known to be frozen")
		d.expectPage("/attention/freeze", 200, "None in what is known", "!None.")
		d.expectPage("/", 200, "No incident in what is indexed", "!No freeze is open.")
	})
}

func TestTheRegisterThatIsBehindIsNamed(t *testing.T) {
	t.Parallel()
	d := newDashboard(t, testbed.New(t, config.SQLite))
	other := newDashboard(t, d.Teammate("ana/other"))
	other.options.Index.Checkout.Source = "register:ana/other"
	d.sync(testbed.Source)
	other.sync("register:ana/other")
	d.Store.Exec("UPDATE provenance SET indexed_utc = '2026-10-01T08:00:00Z' WHERE source = 'register:ana/other'")
	d.Land()
	d.options.Index.All, d.options.Index.Source = true, ""
	d.handler = newHandler(d.options)
	for _, path := range []string{"/", "/timeline", "/worktrees", "/lanes/wip%2Fwidget-1"} {
		d.expectPage(path, 200, "register:ana/other the longest ago", "register:acme/wip is 1 commit behind")
	}
}
