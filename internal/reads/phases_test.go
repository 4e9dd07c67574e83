package reads

import (
	"testing"

	"lanes-index/internal/testbed/story"
)

const phaseFields = "Name Lane Work Review Landing Frozen"

// landedAt10 is claimed at six, opened at seven, and lands from half past nine.
const landedAt10 = `
	06:00 a CLAIMED o/r#20
	07:00 a OPENED o/r#21 ← o/r#20
	09:30 a [LANDING] PR #21 into o/r main
	10:00 a [LANDED] PR #21
`

func TestReportOfPullRequests(t *testing.T) {
	story.Run(t, asking(Report{}.Pulls, phaseFields), []story.Case{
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
		{"one that was taken over has been in review since it was opened", `
			06:00 b CLAIMED o/r#1
			07:00 b OPENED o/r#1
			08:00 c [HOLD] o/r main
			08:30 c [HOLD RELEASED] o/r main
			08:50 a TAKEOVER o/r#1
			09:00 a [LANDING] PR #1 into o/r main
			09:10 a [LANDED] PR #1`, "o/r#1|a|-|7200|600|1800"},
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

func TestReportOfOneRepository(t *testing.T) {
	const text = landedAt10 + "08:00 b CLAIMED o/s#1\n09:00 b [LANDING] PR #2 into o/s main\n09:01 b [LANDED] PR #2\n11:00 c [HOLD] o/s main\n11:00 c [LANDED] PR #9 into o/s main"
	story.Expect(t, "o/r#21", asking(Report{Repo: "O/R"}.Pulls, "Name")(t, text))
	story.Expect(t, "o/r|1|1|0", asking(Report{Repo: "o/r"}.Ask, "Name Landed Claims Frozen")(t, text))
	story.Expect(t, "a|1|1|0", asking(Report{Repo: "o/r", By: "lane"}.Ask, "Name Landed Claims Frozen")(t, text))
	if _, err := (Report{Repo: "o/x"}).Pulls(t.Context(), viewOf(text)); err == nil {
		t.Error("a mistyped repository read as one where nothing landed")
	}
}

func TestMediansPassOverWhatIsNotKnown(t *testing.T) {
	seconds := func(n int64) *int64 { return &n }
	medians := Medians([]Phases{{Work: seconds(9), Review: seconds(1)}, {Work: seconds(5)}, {Work: seconds(7)}, {}})
	story.Expect(t, "7|1|-", story.Table([]Phases{medians}, "Work Review Landing"))
}

func TestPhasesOnACard(t *testing.T) {
	const opened = "06:00 a CLAIMED o/r#20\n07:00 a OPENED o/r#21 ← o/r#20\n"
	const landing = opened + "08:00 b [HOLD] o/r main\n08:30 b [HOLD RELEASED] o/r main\n09:30 a [LANDING] PR #21 into o/r main\n"
	onCard := func(t *testing.T, text string) []string {
		t.Helper()
		card := answerTo(t, Show{What: "o/r#21"}.Ask, text).Items[0]
		if card.Phases == nil {
			return nil
		}
		return append(story.Table([]Phases{*card.Phases}, phaseFields), card.DescribePhases(story.Now))
	}
	story.Run(t, onCard, []story.Case{
		{"an issue has none", "06:00 a CLAIMED o/r#21", ""},
		{"in review", opened, "o/r#21|a|3600|-|-|-\nworking 1h 0m; in review for 5h 0m so far"},
		{"given up", opened + "08:00 a CLOSED o/r#21", "o/r#21|a|3600|-|-|-\nworking 1h 0m"},
		{"landing", landing, "o/r#21|a|3600|9000|-|1800\nworking 1h 0m, in review 2h 30m, under others' freezes 30m 0s; landing for 2h 30m so far"},
		{"withdrawn", landing + "09:40 a [LANDING WITHDRAWN] PR #21", "o/r#21|a|3600|-|-|-\nworking 1h 0m; in review for 5h 0m so far"},
		{"landed, though another lane had tried", "08:00 c [LANDING] PR #21 into o/r main\n08:05 c [LANDING WITHDRAWN] PR #21\n" + landing + "10:00 a [LANDED] PR #21",
			"o/r#21|a|3600|9000|1800|1800\nworking 1h 0m, in review 2h 30m, landing 30m 0s, under others' freezes 30m 0s"},
	})
}
