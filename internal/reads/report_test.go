package reads

import (
	"testing"

	"lanes-index/internal/testbed/story"
)

func TestReportOfLandings(t *testing.T) {
	today := Report{Since: "2026-10-05T08:00Z", Until: "2026-10-05T11:00Z"}
	story.Run(t, asking(today.Ask, "Name Landed LandingMedian LandingP90"), []story.Case{
		{"each belongs where it landed, and lasts from its first attempt", `
			07:00 a [LANDING] PR #1 into o/r main
			07:50 a [LANDING] PR #1 into o/r main
			08:00 a [LANDED] PR #1
			10:00 a [LANDING] PR #2 into o/r main
			11:00 a [LANDED] PR #2
			10:00 a [LANDING] PR #3 into o/r main`, `o/r|1|3600|3600`},
		{"an attempt after a withdrawal is timed anew", `
			01T09:00 a [LANDING] PR #1 into o/r main
			01T09:10 a [LANDING WITHDRAWN] PR #1
			09:00 a [LANDING] PR #1 into o/r main
			09:03 a [LANDING] PR #1 into o/r main
			09:06 a [LANDED] PR #1`, `o/r|1|360|360`},
		{"one that was recorded late counts, and has no time", `
			01T09:00 a [LANDING] PR #1 into o/r main
			09:00 a [LANDED] PR #1 into o/r main → recorded late`, `o/r|1|-|-`},
		{"never less than 0", `
			09:00 a [LANDING] PR #1 into o/r main
			08:59 a [LANDED] PR #1`, `o/r|1|0|0`},
		{"percentiles are nearest-rank, and the busiest come first", `
			09:00 a [LANDING] PR #1 into o/z main
			09:00 a [LANDING] PR #2 into o/z main
			09:00 a [LANDING] PR #3 into o/z main
			09:00 a [LANDING] PR #4 into o/z main
			09:00 a [LANDING] PR #5 into o/a main
			09:09 a [LANDED] PR #4
			09:01 a [LANDED] PR #1
			09:02 a [LANDED] PR #2
			09:03 a [LANDED] PR #3
			09:05 a [LANDED] PR #5`, `
			o/z|4|120|540
			o/a|1|300|300`},
		{"what has no usable stamp is counted in a note", `
			41T09:00 a [LANDING] PR #1 into o/r main
			09:00 a [LANDED] PR #1`, `
			o/r|1|-|-
			1 landing(s), freeze(s) or claim(s) have no usable stamp, and are left out of the figures`},
	})
}

func TestReportOfClaimsAndFreezes(t *testing.T) {
	const text = `
		07:59 a CLAIMED o/r#1
		08:00 a CLAIMED o/r#2
		09:00 a CLAIMED o/s#2
		09:00 b TAKEOVER o/r#1
		09:00 b OPENED o/r#3
		07:00 a [HOLD] o/r main
		08:30 b [HOLD] o/r main
		09:00 a [HOLD RELEASED] o/r main
		09:30 b [HOLD RELEASED] o/r main
		11:00 b [HOLD] o/s main`
	const fields = "Name Claims Takeovers Frozen"
	story.Expect(t, "o/r|1|1|5400\no/s|1|0|3600", asking(Report{Since: "4h"}.Ask, fields)(t, text))
	story.Expect(t, "a|2|0|3600\nb|0|1|7200", asking(Report{Since: "4h", By: "lane"}.Ask, fields)(t, text))
	story.Expect(t, "o/r|2|0|7200", asking(Report{Until: "3h"}.Ask, fields)(t, text))
	story.Expect(t, "o/r|1", asking(Report{}.Ask, "Name Claims")(t, "-169h a CLAIMED o/r#1\n-168h a CLAIMED o/r#2"))
}

func TestReportCountsALandedWithNoLanding(t *testing.T) {
	story.Expect(t, `
		o/r|1|1
		o/s|0|1
		3 pull request(s) with a LANDED have no LANDING, and are not counted as landed; 1 of them name no repository`,
		asking(Report{}.Ask, "Name Landed LandedUnmatched")(t, `
		08:00 a [LANDING] PR #1 into o/r main
		08:05 a [LANDED] PR #1 into o/s main
		08:10 a [LANDED] PR #1
		08:11 a [LANDED] PR #1
		08:12 b [LANDED] PR #01 into o/r main
		09:00 a [LANDED] PR #2 into o/r main
		09:00 a [LANDED] PR #3
		-200h a [LANDED] PR #4 into o/r main`))
}
