package finding_test

import (
	"fmt"
	"strings"
	"testing"

	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"
)

func TestAPullRequestLandsOnce(t *testing.T) {
	const stuckLanding = "08:00 a [LANDING] PR #1 into o/r main\n"
	const landedByB = "10:00 b [LANDED] PR #1 into o/r main\n"
	const lateLanded = "11:00 a [LANDED] PR #1 into o/r main → recorded late\n"
	const unmatchedNote = "1 pull request(s) with a LANDED have no LANDING, and are not counted as landed; "
	story.Run(t, synced.Asking(reads.Report{}.Pulls, "Name Lane Attempts LandingUTC LandedUTC"), []story.Case{
		{"for the lane of the LANDED, by its own landing", stuckLanding + "09:50 b [LANDING] PR #1 into o/r main\n10:00 b [LANDED] PR #1", "o/r#1|b|2|09:50|10:00"},
		{"a late LANDED is not its landing if it has another", stuckLanding + "09:50 b [LANDING] PR #1 into o/r main\n10:00 b [LANDED] PR #1\n" + lateLanded, "o/r#1|b|2|09:50|10:00"},
		{"even if the late one came first", stuckLanding + "09:00 a [LANDED] PR #1 → recorded late\n" + landedByB, "o/r#1|b|1|-|10:00"},
		{"and is, if it has none", stuckLanding + "11:00 b [LANDED] PR #1 into o/r main → recorded late", "o/r#1|b|1|08:00|-"},
		{"with no landing of that lane, from the latest that is open", "07:00 c [LANDING] PR #1 into o/r main\n" + stuckLanding + "08:30 a [LANDING] PR #1 into o/r main\n" + landedByB, "o/r#1|b|3|08:00|10:00"},
		{"which a further LANDED does not change", stuckLanding + landedByB + lateLanded, "o/r#1|b|1|08:00|10:00"},
		{"and not from one that was withdrawn", stuckLanding + "08:10 a [LANDING WITHDRAWN] PR #1\n" + landedByB, "o/r#1|b|1|-|10:00"},
		{"nor from one that began afterwards", landedByB + "10:30 a [LANDING] PR #1 into o/r main", "o/r#1|b|0|-|10:00"},
		{"at the first LANDED in the file, whatever the stamps", stuckLanding + "10:05 a [LANDED] PR #1\n" + landedByB, "o/r#1|a|1|08:00|10:05"},
		{"and between files by the stamps", "@dana " + stuckLanding + "@dana 10:05 a [LANDED] PR #1\n@eli " + landedByB, "o/r#1|eli/b|1|08:00|10:00"},
		{"before the window, though it is written again inside", "-200h a [LANDING] PR #1 into o/r main\n-199h a [LANDED] PR #1\n" + stuckLanding + "08:10 a [LANDED] PR #1\n" + landedByB, ""},
		{"across a rename", "aliases.tsv: a\\tnew\n" + stuckLanding + "09:00 c [LANDING] PR #1 into o/r main\n10:00 new [LANDED] PR #1", "o/r#1|new|2|08:00|10:00"},
		{"under any spelling", "repos.tsv: short\\to/r\n08:00 a [LANDING] PR #01 into short main\n10:00 b [LANDED] PR #1 into O/R main", "o/r#1|b|1|08:00|10:00"},
		{"or presumption", "08:00 a [LANDING] PR #1 into o/r master\n09:00 c [LANDING] PR #1 into r main\n" + landedByB, "o/r#1|b|2|09:00|10:00"},
		{"a LANDING with no repository is of the one that its lane's LANDED names", "08:00 b [LANDING] PR #1\n" + landedByB, "o/r#1|b|1|08:00|10:00"},
		{"a LANDED with none is of neither of two, and of no third", `
			08:00 a [LANDING] PR #1 into o/r main
			08:01 a [LANDING] PR #1 into o/s main
			10:00 A [LANDED] PR #1`, ""},
		{"nor of another lane's", stuckLanding + "10:00 b [LANDED] PR #1\n10:01 b [LANDED] PR #1", unmatchedNote + "1 of them name no repository"},
		{"one with no LANDING at all is unmatched, once", "08:00 a [LANDING] PR #1 into o/s main\n" + landedByB + landedByB, unmatchedNote + "0 of them name no repository"},
	})
}

func TestALanesPartInAPullRequest(t *testing.T) {
	view := synced.ViewOfFiles(`
		06:00 a [LANDING] PR #1 into o/r main
		07:00 a [LANDING] PR #2 into o/r main
		07:05 a [LANDED] PR #2
		07:06 a [LANDED] PR #2
		08:00 a [LANDING] PR #3 into o/r main
		08:10 b [LANDED] PR #3 into o/r main
		09:00 a [LANDING] PR #4 into o/r main
		09:10 a [LANDING WITHDRAWN] PR #4
		10:00 a [LANDING] PR #5 into o/r main
		10:10 c CLOSED o/r#5
		11:00 a [LANDED] PR #6 into o/r main
		11:10 b [LANDING] PR #1 into o/s main`)
	var numbered record.Set
	for number := range strings.FieldsSeq("1 2 3 4 5 6") {
		numbered.Landings = append(numbered.Landings, record.Landing{PR: number})
	}
	parts, err := view.LandingPartsOf(t.Context(), view.Registers[0].Lane("a"), numbered)
	testbed.Must(t, err)
	story.Expect(t, `
		1|open|-|06:00
		6|landed, with no LANDING|-|11:00
		5|closed by c|-|10:00
		4|withdrawn|-|09:00
		3|landed by b|-|08:00
		2|landed|300|07:05`, story.Table(parts, "Number Standing Seconds UTC"))
}

func TestOnlyTheLandingOfAPullRequestIsABreach(t *testing.T) {
	const frozen = "09:00 z [HOLD] o/r main\n"
	breaches := func(t *testing.T, text string) []string {
		t.Helper()
		return story.Table(factsOf(t, text).LandedInFreeze(), "Lane Repo PR UTC")
	}
	story.Run(t, breaches, []story.Case{
		{"not a further LANDED", "08:00 a [LANDING] PR #1 into o/r main\n08:30 b [LANDED] PR #1 into o/r main\n" + frozen + "10:00 a [LANDED] PR #1", ""},
		{"nor one in another register", "@dana 08:30 b [LANDED] PR #1 into o/r main\n@dana " + frozen + "@eli 10:00 a [LANDED] PR #1 into o/r main", ""},
		{"one across a rename is", "aliases.tsv: a\\tnew\n08:00 a [LANDING] PR #1 into o/r main\n" + frozen + "10:00 new [LANDED] PR #1", "new|o/r|1|10:00"},
		{"a repository that a repeated HOLD adds is frozen only from then on", `
			@dana 08:00 z [HOLD] o/s master
			@dana 10:00 z [HOLD] o/r master
			@eli 09:00 a [LANDED] PR #1 into o/r main
			@eli 11:00 a [LANDED] PR #2 into o/r main`, "eli/a|o/r|2|11:00"},
	})
}

func TestALandingIsMarkedInBothFilesAcrossMidnight(t *testing.T) {
	view := synced.ViewOfFiles(`
		04T23:00 z [HOLD] o/r main
		04T23:59 a LANDED O/R#01
		00:01 a [LANDED] PR #1 into o/r main
		00:02 a [LANDED] PR #1 into o/r main
		00:03 b LANDED o/r#1
		00:04 a LANDED o/r#2`)
	breaches, err := view.Breaches(t.Context(), rules.AllTime)
	testbed.Must(t, err)
	events, err := reads.Timeline{}.Ask(t.Context(), view)
	testbed.Must(t, err)
	story.Expect(t, "04T23:59\n00:01", story.Table(lists.Where(events.Items, func(e reads.TimelineItem) bool { return e.LandedInFreeze(breaches.Lines()) }), "UTC"))
}

func TestStintsOnAMain(t *testing.T) {
	history, err := synced.ViewOfFiles(`
		01:00 y [HOLD] o/r master
		02:00 a [LANDING] PR #1 into o/r main
		03:00 b [LANDED] PR #1 into o/r main
		04:00 y [HOLD RELEASED] o/r master
		05:00 c [LANDING] PR #2 into o/r main
		06:00 c [LANDED] PR #2 → recorded late
		07:00 c [LANDING] PR #3 into o/r main
		07:10 c [LANDING WITHDRAWN] PR #3
		08:00 c [LANDING] PR #4 into o/r master
		09:00 c [LANDING] PR #5 into o/s main
		11:00 z [HOLD] r main`).MainHistory(t.Context(), "o/r", rules.AllTime)
	testbed.Must(t, err)
	story.Expect(t, `
		y # 10800 false
		z # 3600 false
		b #1 3600 true
		c #2 0 false
		c #4 14400 true`, lists.Map(history.StintsOn("o/r"), func(s finding.Stint) string { return fmt.Sprint(s.Lane, " #", s.PR, " ", s.Seconds(), " ", s.InFreeze) }))
}
