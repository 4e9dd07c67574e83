package web

import (
	"flag"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/testbed/story"
)

var oddRegisterCount = flag.Int("odd", 12, "how many seeded registers with odd lines to show every page of")

func TestEveryPageAnswersForOddLines(t *testing.T) {
	t.Parallel()
	for seed := range *oddRegisterCount {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			text := story.OddTeam(seed)
			d := teamDashboard(t, config.SQLite, text)
			label := ""
			if d.options.Index.All {
				label = "dana/"
			}
			paths := []string{"/", "/digest", "/timeline", "/report", "/report?by=pr", "/report?by=lane", "/report?by=week", "/report?by=collision", "/search?q=HOLD", "/worktrees", "/metrics", "/repos/o/r", "/repos/o/s", "/repos/r"}
			paths = slices.Concat(paths, lists.Map(story.OddObjects, defaultLinks.Object), lists.Map(story.OddLanes, func(lane string) string { return defaultLinks.Lane(label + lane) }),
				lists.Map(finding.KindNames(), func(kind string) string { return "/attention/" + kind }))
			home := d.request(http.MethodGet, "http://localhost/").Body.String()
			for _, card := range lists.First(regexp.MustCompile(`class="incident" id="([^"]+)"`).FindAllStringSubmatch(home, -1), 5) {
				paths = append(paths, "/incidents/"+card[1])
			}
			for _, path := range paths {
				response := d.request(http.MethodGet, "http://localhost"+path)
				if response.Code != http.StatusOK && response.Code != http.StatusNotFound {
					t.Fatalf("%s: status %d: %.500s\nof\n%s", path, response.Code, response.Body, text)
				}
				if repeated := story.RepeatedLane(markupPattern.ReplaceAllString(response.Body.String(), "")); repeated != "" {
					t.Fatalf("%s names a lane twice, in %s, of\n%s", path, repeated, text)
				}
			}
		})
	}
}

func TestPagesTellOneStoryOfAPullRequest(t *testing.T) {
	t.Parallel()
	d := teamDashboard(t, config.SQLite, `
		-20h a [LANDING] PR #1 into o/r main
		-19h b [LANDED] PR #1 into o/r main
		-240h a OPENED o/r#2
		-230h a [LANDING] PR #2 into o/r main
		-229h a [LANDING WITHDRAWN] PR #2
		-216h a CLOSED o/r#2
		-9h z [HOLD] o/r master for the upgrade
		-8h z [HOLD RELEASED]`)
	d.expectPage(defaultLinks.Object("o/r#1"), 200, "already landed", "It was landed by b", "The toolkit still lists a landing by a", "Time: landing 1h 0m", "!Being landed", "!so far")
	d.expectPage(defaultLinks.Object("o/r#2"), 200, "It was closed by a", "in review for 1d 0h until it was closed", "Each lane's last line", "a CLOSED closed", "!so far")
	d.expectPage("/lanes/a", 200, "Landings 2", "o/r#2 closed by a", "o/r#1 landed by b")
	d.expectPage("/lanes/b", 200, "Landings 1", "o/r#1 landed in 1h 0m")
	d.expectPage("/lanes/z", 200, "Freezes 1", "o/r (presumed) released")
	d.expectPage("/", 200, "Landing now", "o/r#1", "already landed by b")
	d.expectPage("/repos/o/r", 200, "over a week", "b: landing #1", "z: freeze", "Timeline", "HOLD RELEASED", "HOLD o/r master for the upgrade", "!a: landing #1")
}

func TestALandingInAFreezeIsMarkedAcrossMidnight(t *testing.T) {
	t.Parallel()
	const signed = " — lane a, session s@w, 2026-10-0"
	d := teamDashboard(t, config.SQLite, "LANES.md: HOLD — lane z, 2026-10-04T23:00Z: o/r main\n"+
		"log/a.md: LANDED"+signed+"4T23:59:58Z, o/r#1\nLANES.md: LANDED"+signed+"5T00:00:03Z, PR #1 into o/r main")
	for _, path := range []string{"/timeline", "/lanes/a", "/repos/o/r", defaultLinks.Object("o/r#1")} {
		d.expectPage(path, 200, "LANDED o/r#1 during a freeze")
	}
}

func TestPagesShowPastCollisions(t *testing.T) {
	t.Parallel()
	d := teamDashboard(t, config.SQLite, `
		-30h a CLAIMED o/r#1
		-5h b CLAIMED o/r#1
		-2h a RELEASED o/r#1
		-1h a CLAIMED o/r#2
		-30m c CLAIMED o/r#2
		-500h a CLAIMED o/r#3
		-499h c CLAIMED o/r#3
		-498h c RELEASED o/r#3`)
	d.expectPage("/report", 200, "Landings a day", "Collisions a week 3 began", "Collisions 2", "o/r#1 a , b 3h 0m", "o/r#2 a , c", "so far", "!o/r#3")
	d.expectPage("/report?by=collision&since=60d", 200, "Collisions 3", "o/r#3 a , c 1h 0m", "!Where the time went")
	d.expectPage("/report?by=week", 200, "Collisions 3", "Week Landed")
	d.expectPage("/digest", 200, "Collisions that ended o/r#1 a , b 3h 0m")
	d.expectPage(defaultLinks.Object("o/r#1"), 200, "Past collisions 1")
	d.expectPage(defaultLinks.Object("o/r#2"), 200, "!Past collisions")
}
