package finding_test

import (
	"cmp"
	"testing"

	"lanes-index/internal/finding"
	"lanes-index/internal/reads"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"
)

const phaseFields = "Name Lane Work Review Landing Frozen"

// landedAt10 is the story of a pull request that is claimed at 06:00, opened at 07:00, starts landing at 09:30 and
// lands at 10:00.
const landedAt10 = `
	06:00 a CLAIMED o/r#20
	07:00 a OPENED o/r#21 ← o/r#20
	09:30 a [LANDING] PR #21 into o/r main
	10:00 a [LANDED] PR #21
`

func TestReportOfPullRequests(t *testing.T) {
	story.Run(t, synced.Asking(reads.Report{}.Pulls, phaseFields), []story.Case{
		{"from the claim of what it is linked to", landedAt10, "o/r#21|a|3600|9000|1800|0"},
		{"the first claim counts, its own or linked, under any spelling", landedAt10 + `
			repos.tsv: short\to/r
			05:00 a TAKEOVER short#021
			05:30 a CLAIMED o/r#20`, "o/r#21|a|7200|9000|1800|0"},
		{"but not another lane's, one that CLOSED links, or one two hops away", landedAt10 + `
			01:00 b CLAIMED o/r#20
			01:00 b OPENED o/r#21 ← o/r#5
			02:00 a CLAIMED o/r#5
			10:00 a CLOSED o/r#21 → o/r#5
			06:30 a OPENED o/r#20 ← o/r#5
			11:00 a [LANDING] PR #20 into o/r main
			11:00 a [LANDED] PR #20`, `
			o/r#20|a|16200|16200|0|0
			o/r#21|a|3600|9000|1800|0`},
		{"what the lines do not tell is null", `
			09:00 a [LANDING] PR #1 into o/r main
			09:10 a [LANDED] PR #1
			08:00 a OPENED o/r#2
			08:30 a CLAIMED o/r#2
			09:00 a [LANDING] PR #2 into o/r main
			11:00 a [LANDED] PR #2 into o/r main → recorded late
			09:00 a [LANDING] PR #3
			09:05 a [LANDED] PR #3
			41T09:00 a [LANDING] PR #4 into o/r main
			09:05 a [LANDED] PR #4`, `
			o/r#2|a|-|3600|-|0
			o/r#1|a|-|-|600|0
			#3|a|-|-|300|-
			o/r#4|a|-|-|-|-`},
		{"one that was taken over has the work and the review of the lane that opened it", `
			06:00 b CLAIMED o/r#1
			07:00 b OPENED o/r#1
			08:00 c [HOLD] o/r main
			08:30 c [HOLD RELEASED] o/r main
			08:50 a TAKEOVER o/r#1
			09:00 a [LANDING] PR #1 into o/r main
			09:10 a [LANDED] PR #1`, "o/r#1|a|3600|7200|600|1800"},
		{"a withdrawn attempt was part of the review", `
			07:00 a OPENED o/r#1
			08:00 a [LANDING] PR #1 into o/r main
			08:10 a [LANDING WITHDRAWN] PR #1
			09:00 a [LANDING] PR #1 into o/r main
			09:10 a [LANDED] PR #1`, "o/r#1|a|-|7200|600|0"},
		{"other lanes' freezes count once, and only after the OPENED", landedAt10 + `
			06:30 b [HOLD] o/r main
			07:10 c [HOLD] o/r main
			07:20 b [HOLD RELEASED] o/r main
			07:30 c [HOLD RELEASED] o/r main
			08:00 a [HOLD] o/r main
			08:00 b [HOLD] o/s main
			09:50 c [HOLD] o/r main`, "o/r#21|a|3600|9000|1800|2400"},
		{"one that ended before the window too", `
			-300h a OPENED o/r#1
			-290h b [HOLD] o/r main
			-289h b [HOLD RELEASED] o/r main
			-1h a [LANDING] PR #1 into o/r main
			-1h a [LANDED] PR #1`, "o/r#1|a|-|1076400|0|3600"},
		{"and one in another register, of a lane with the same name", story.Team(map[string]string{"dana": landedAt10, "eli": "09:00 a [HOLD] o/r main\n05:00 a CLAIMED o/r#20"}),
			"o/r#21|dana/a|3600|9000|1800|3600"},
	})
}

func TestWorkStartsWithTheLatestStint(t *testing.T) {
	const landed = "\n07:00 a OPENED o/r#21 ← o/r#20 o/r#19\n09:30 a [LANDING] PR #21 into o/r main\n10:00 a [LANDED] PR #21"
	var cases []story.Case
	for _, c := range [][3]string{
		{"an issue that was closed and claimed again", "01T06:00 a CLAIMED o/r#20\n01T08:00 a CLOSED o/r#20\n06:00 a CLAIMED o/r#20", "06:00"},
		{"though both were in one minute", "01T06:00 a CLAIMED o/r#20\n01T06:00 a CLOSED o/r#20\n06:00 a CLAIMED o/r#20", "06:00"},
		{"or released", "01T06:00 a CLAIMED o/r#20\n01T08:00 a RELEASED o/r#20\n06:00 a CLAIMED o/r#20\n06:30 a CLAIMED o/r#20", "06:00"},
		{"or closed by another lane", "01T06:00 a CLAIMED o/r#20\n01T08:00 b CLOSED o/r#20\n06:00 a CLAIMED o/r#20", "06:00"},
		{"or taken away and taken back", "01T06:00 a CLAIMED o/r#20\n01T08:00 b TAKEOVER o/r#20\n06:00 a TAKEOVER o/r#20", "06:00"},
		{"a claim that is renewed goes on", "01T06:00 a CLAIMED o/r#20\n01T08:00 b RELEASED o/r#20\n06:00 a CLAIMED o/r#20", "01T06:00"},
		{"an issue that is still held comes before one that is over", "01T06:00 a CLAIMED o/r#19\n01T08:00 a CLOSED o/r#19\n06:00 a CLAIMED o/r#20", "06:00"},
		{"of stints that are all over, the last", "01T06:00 a CLAIMED o/r#20\n01T08:00 a RELEASED o/r#20\n05:00 a CLAIMED o/r#20\n06:00 a RELEASED o/r#20", "05:00"},
		{"a stint after the OPENED is none", "06:00 a CLAIMED o/r#20\n08:00 a CLOSED o/r#20\n09:00 a CLAIMED o/r#20", "06:00"},
	} {
		cases = append(cases, story.Case{Name: c[0], Story: c[1] + landed, Want: c[2]})
	}
	story.Run(t, synced.Asking(reads.Report{}.Pulls, "ClaimedUTC"), cases)
}

func TestTheClocksOfAPullRequest(t *testing.T) {
	const opened = "06:00 a CLAIMED o/r#20\n07:00 a OPENED o/r#21 ← o/r#20\n08:00 b [HOLD] o/r main\n08:30 b [HOLD RELEASED] o/r main\n"
	const landing = opened + "09:30 a [LANDING] PR #21 into o/r main\n"
	const frozenNow = "11:00 z [HOLD] o/r master\n"
	phasesOnCard := func(t *testing.T, text string) []string {
		t.Helper()
		card := synced.Answer(t, reads.Show{What: "o/r#21"}.Ask, text).Items[0]
		if card.Phases == nil {
			return nil
		}
		row := story.Table([]finding.Phases{*card.Phases}, "Lane Work Review Landing Unfinished Frozen")
		if card.Outcome != nil {
			row[0] += story.ShortenStamps(" " + card.Outcome.String() + " at " + cmp.Or(card.Outcome.UTC(), "-"))
		}
		return row
	}
	story.Run(t, phasesOnCard, []story.Case{
		{"an issue has none", "06:00 a CLAIMED o/r#21\n07:00 a CLOSED o/r#21", ""},
		{"in review, with the freezes so far", opened + frozenNow, "a|3600|-|-|18000|5400"},
		{"landing, with the freezes since the attempt too", landing + frozenNow, "a|3600|9000|-|9000|5400"},
		{"withdrawn, it is back in review", landing + "09:40 a [LANDING WITHDRAWN] PR #21", "a|3600|-|-|18000|1800"},
		{"withdrawn and closed", landing + "09:40 a [LANDING WITHDRAWN] PR #21\n10:00 a CLOSED o/r#21\n" + frozenNow, "a|3600|-|-|10800|1800 closed by a at 10:00"},
		{"closed by another lane, and a WITHDRAWN does not take it up", landing + "10:00 b CLOSED o/r#21\n11:00 a WITHDRAWN o/r#21", "a|3600|9000|-|1800|1800 closed by b at 10:00"},
		{"closed, and taken up in a log", opened + "09:00 a CLOSED o/r#21\n10:00 b CLAIMED o/r#21", "a|3600|-|-|18000|1800"},
		{"or in LANES.md", opened + "09:00 a CLOSED o/r#21\n09:30 a [LANDING] PR #21 into o/r main", "a|3600|9000|-|9000|1800"},
		{"or further down its log, whatever the stamps", opened + "09:00 a CLOSED o/r#21\n08:50 a CLAIMED o/r#21", "a|3600|-|-|18000|1800"},
		{"a CLOSED that is stamped far ahead hides no later landing", opened + "900h a CLOSED o/r#21\n09:30 a [LANDING] PR #21 into o/r main", "a|3600|9000|-|9000|1800"},
		{"landed by a log alone, in the minute of the attempt", landing + "09:30 a LANDED o/r#21\n10:00 a CLOSED o/r#21", "a|3600|9000|-|0|1800 landed by a at 09:30"},
		{"which may be recorded late", landing + "11:00 a LANDED o/r#21 → recorded late", "a|3600|9000|-|-|1800 landed by a at -"},
		{"landed by the lane that took it over", landing + "10:00 b [LANDING] PR #21 into o/r main\n10:10 b [LANDED] PR #21\n" + frozenNow, "b|3600|10800|600|-|0 landed by b at 10:10"},
		{"landed for good, whoever takes it up", landing + "10:00 a [LANDED] PR #21\n11:00 b CLAIMED o/r#21", "a|3600|9000|1800|-|1800 landed by a at 10:00"},
		{"landed with no LANDING", opened + "10:00 b [LANDED] PR #21 into o/r main", "b|3600|-|-|-|- landed by b at 10:00"},
		{"a landing with no usable stamp ends the review at no known time", opened + "41T00:00 a [LANDING] PR #21 into o/r main", "a|3600|-|-|-|-"},
	})
}
