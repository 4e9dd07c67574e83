package finding_test

import (
	"fmt"
	"testing"

	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"
)

func TestCheckReportsWhatCannotGoStale(t *testing.T) {
	story.Run(t, synced.Asking(reads.Check{}.Ask, "File Ordinal Kind"), []story.Case{{"only while it is open", `
		row a LIVE
		LANES.md: LANDING — lane a, PR #1 into o/r main
		LANES.md: HOLD — lane a: o/r main
		8760h a [HOLD] o/s main
		LANES.md: LANDING — lane a, PR #2 into o/r main
		11:00 a [LANDED] PR #2
		13:01 a CLAIMED o/r#1
		13:00 a CLAIMED o/r#2
		8760h a CLAIMED o/r#3
		11:00 a RELEASED o/r#3`, `
		lanes/LANES.md|2|no-stamp
		lanes/LANES.md|3|no-stamp
		lanes/LANES.md|4|future-stamp
		lanes/log/a.md|1|future-stamp`}})
}

func TestCheckGivesTheLineThatWouldEndAnotherLanesFreeze(t *testing.T) {
	const text = `
		row a LIVE
		08:00 a [HOLD] o/r main
		09:00 b [HOLD RELEASED] o/r main for lane a`
	const ending = "HOLD RELEASED — lane a, 2026-10-05T09:00:00Z: o/r main"
	story.Expect(t, "3|this HOLD RELEASED does not end the freeze of a, since only a lane's own line does; "+
		"this would end it: HOLD RELEASED — lane a, 09:00: o/r main", problemsOf(t, text))
	story.Expect(t, "", problemsOf(t, text+"\nLANES.md: "+ending))
}

// problemsOf returns the problems that the check command finds in a story, each as its line number and text.
func problemsOf(t *testing.T, text string) []string {
	t.Helper()
	return lists.Map(synced.Answer(t, reads.Check{}.Ask, text).Items, func(p finding.Problem) string {
		return story.ShortenStamps(fmt.Sprint(p.Ordinal, "|", p.Problem.Problem))
	})
}
