package rules_test

import (
	"testing"

	"lanes-index/internal/record"
	"lanes-index/internal/testbed/story"
)

func landingRows(s record.Set) []record.Landing { return s.Landings }

func TestLandings(t *testing.T) {
	story.Run(t, rowsOf(landingRows, "Lane Repo PR State Attempts OpenedUTC AttemptUTC ClosedUTC Tip"), []story.Case{
		{"a repeat counts once, and the age runs from it", `
			08:00 a [LANDING] PR #1 into o/r main
			09:00 a [LANDING] PR #1 into O/R main`, `a|o/r|1|open|2|08:00|09:00|-|-`},
		{"LANDED with no repository closes the latest", `
			08:00 a [LANDING] PR #1 into o/r main
			08:10 a [LANDING] PR #1 into o/s main
			08:20 a [LANDING] PR #1 into o/r main
			08:30 a [LANDED] PR #1 → abc1234`, `
			a|o/r|1|landed|2|08:00|08:20|08:30|abc1234
			a|o/s|1|open|1|08:10|08:10|-|-`},
		{"LANDED with one closes there, through the aliases", `
			repos.tsv: short\to/r
			08:00 a [LANDING] PR #1 into o/r main
			08:10 a [LANDING] PR #1 into o/s main
			08:30 a [LANDED] PR #1 into short main`, `
			a|o/r|1|landed|1|08:00|08:00|08:30|-
			a|o/s|1|open|1|08:10|08:10|-|-`},
		{"it is unpaired if that is open only elsewhere", `
			08:00 a [LANDING] PR #1 into o/r main
			08:30 a [LANDED] PR #1 into o/s main`, `
			a|o/r|1|open|1|08:00|08:00|-|-
			a|o/s|1|unpaired|0|-|08:30|08:30|-`},
		{"and ignored if none is open", `
			08:00 a [LANDING] PR #1 into o/r main
			08:10 a [LANDED] PR #1
			08:30 a [LANDED] PR #1 into o/s main`, `a|o/r|1|landed|1|08:00|08:00|08:10|-`},
		{"the lane and the digits compare byte for byte", `
			aliases.tsv: old\ta
			08:00 a [LANDING] PR #1 into o/r main
			08:10 A [LANDED] PR #1
			08:20 a [LANDED] PR #01
			08:30 old [LANDED] PR #1`, `a|o/r|1|open|1|08:00|08:00|-|-`},
		{"on a mirror, LANDING EXPIRED closes it and LANDING WITHDRAWN does not", `
			STORE: sql
			08:00 a [LANDING] PR #1 into o/r main
			08:00 a [LANDING] PR #2 into o/r main
			09:00 b [LANDING EXPIRED] PR #1 for lane a
			09:00 a [LANDING WITHDRAWN] PR #2`, `
			a|o/r|1|expired|1|08:00|08:00|09:00|-
			a|o/r|2|open|1|08:00|08:00|-|-`},
		{"the repository comes from into alone", `08:00 a [LANDING] PR #1 on o/r main`, `a|-|1|open|1|08:00|08:00|-|-`},
		{"a line must start exactly, and have a lane and PR #", `
			LANES.md: LANDING - lane a, PR #1 into o/r main
			LANES.md: LANDING — lane a, o/r#1 into o/r main
			LANES.md: LANDING — PR #1 into o/r main`, ``},
	})
}

func TestWithdrawingALandingClosesNothing(t *testing.T) {
	story.Run(t, rowsOf(landingRows, "Lane State Note"), []story.Case{
		{"it shows", `
			08:00 a [LANDING] PR #1 into o/r main
			08:10 a [LANDING WITHDRAWN] PR #1`, `a|open|LANDING WITHDRAWN at line 2 closes nothing`},
		{"for lane X is about X's", `
			08:00 a [LANDING] PR #1 into o/r main
			08:00 b [LANDING] PR #1 into o/r main
			08:10 b [LANDING EXPIRED] PR #1 for lane a`, `
			a|open|LANDING EXPIRED at line 3 closes nothing
			b|open|-`},
		{"with no repository, it passes over a latest one that is withdrawn already", `
			08:00 a [LANDING] PR #1
			08:05 a [LANDING] PR #1 into o/r main
			08:10 a [LANDING WITHDRAWN] PR #1
			08:20 a [LANDING WITHDRAWN] PR #1`, `
			a|open|LANDING WITHDRAWN at line 4 closes nothing
			a|open|LANDING WITHDRAWN at line 3 closes nothing`},
		{"until the next attempt", `
			08:00 a [LANDING] PR #1 into o/r main
			08:10 a [LANDING WITHDRAWN] PR #1
			08:20 a [LANDING] PR #1 into o/r main`, `a|open|-`},
	})
}

func TestFreezes(t *testing.T) {
	freezes := func(s record.Set) []record.Freeze { return s.Freezes }
	story.Run(t, rowsOf(freezes, "Lane Repo State OpenedUTC ClosedUTC"), []story.Case{
		{"three kinds continue one, and none of the other two starts one", `
			07:00 b [HOLD (refresh)] o/r main
			08:00 a [HOLD] o/r main
			08:10 a [HOLD] O/R main
			08:20 a [HOLD (refresh)] o/r main
			08:30 a [HOLD (run id)] o/r main`, `a|o/r|open|08:00|-`},
		{"three kinds end one", `
			08:00 a [HOLD] o/r main
			08:01 a [HOLD RELEASED] o/r main
			08:02 a [HOLD] o/r main
			08:03 a [HOLD WITHDRAWN] o/r main
			08:04 a [HOLD] o/r main
			08:05 a [HOLD EXPIRED] o/r main`, `
			a|o/r|released|08:00|08:01
			a|o/r|withdrawn|08:02|08:03
			a|o/r|expired|08:04|08:05`},
		{"only its own lane does, on its own repository", `
			08:00 a [HOLD] o/r main
			08:01 b [HOLD RELEASED] o/r main
			08:02 a [HOLD RELEASED] o/s main`, `a|o/r|open|08:00|-`},
		{"with no repository, its latest", `
			08:00 a [HOLD] o/r main
			08:01 a [HOLD] o/s main
			08:02 a [HOLD] o/r main
			08:03 a [HOLD RELEASED] done`, `
			a|o/r|released|08:00|08:03
			a|o/s|open|08:01|-`},
		{"a HOLD that names no repository is another freeze", `
			08:00 a [HOLD] o/r main
			08:01 a [HOLD] everything`, `
			a|o/r|open|08:00|-
			a|-|open|08:01|-`},
		{"lanes and repositories go through their aliases", `
			row new LIVE
			aliases.tsv: old\tnew
			repos.tsv: short\to/r
			08:00 OLD [HOLD] short main, before o/s main
			08:01 new [HOLD RELEASED] o/r main`, `new|o/r|released|08:00|08:01`},
		{"a hyphen will do, and a queue freezes nothing", `
			LANES.md: HOLD - lane a: o/r main
			08:00 b [QUEUED-HOLD] o/r main`, `a|o/r|open|-|-`},
	})
}

func TestQueuedFreezes(t *testing.T) {
	queue := func(s record.Set) []record.QueuedFreeze { return s.QueuedFreezes }
	story.Run(t, rowsOf(queue, "Lane Repo UTC"), []story.Case{
		{"a lane stays queued through other lanes' lines and its own elsewhere", `
			08:00 a [QUEUED-HOLD] o/r main
			08:01 b [HOLD RELEASED] o/r main
			08:02 a [HOLD] o/s main`, `a|o/r|08:00`},
		{"until its next freeze line there", `
			08:00 a [QUEUED-HOLD] o/r main
			08:00 b [QUEUED-HOLD] o/r main
			08:00 c [QUEUED-HOLD] o/r main
			08:01 a [HOLD] o/r main
			08:02 b [HOLD WITHDRAWN] o/r main
			08:03 c [QUEUED-HOLD] o/r main`, `c|o/r|08:03`},
	})
}
