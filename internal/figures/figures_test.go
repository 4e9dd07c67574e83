package figures_test

import (
	"fmt"
	"strings"
	"testing"

	"lanes-index/internal/figures"
	"lanes-index/internal/finding"
	"lanes-index/internal/reads"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"
)

func TestReportOfLandings(t *testing.T) {
	today := reads.Report{Since: "2026-10-05T08:00Z", Until: "2026-10-05T11:00Z"}
	story.Run(t, synced.Asking(today.Ask, "Name Landed LandingMedian LandingP90"), []story.Case{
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
	story.Expect(t, "o/r|1|1|5400\no/s|1|0|3600", synced.Asking(reads.Report{Since: "4h"}.Ask, fields)(t, text))
	story.Expect(t, "a|2|0|3600\nb|0|1|7200", synced.Asking(reads.Report{Since: "4h", By: "lane"}.Ask, fields)(t, text))
	story.Expect(t, "o/r|2|0|7200", synced.Asking(reads.Report{Until: "3h"}.Ask, fields)(t, text))
	story.Expect(t, "o/r|1", synced.Asking(reads.Report{}.Ask, "Name Claims")(t, "-169h a CLAIMED o/r#1\n-168h a CLAIMED o/r#2"))
}

func TestReportCountsALandedWithNoLanding(t *testing.T) {
	story.Expect(t, `
		o/r|1|1
		o/s|0|1
		3 pull request(s) with a LANDED have no LANDING, and are not counted as landed; 1 of them name no repository`,
		synced.Asking(reads.Report{}.Ask, "Name Landed LandedUnmatched")(t, `
		08:00 a [LANDING] PR #1 into o/r main
		08:05 a [LANDED] PR #1 into o/s main
		08:10 a [LANDED] PR #1
		08:11 a [LANDED] PR #1
		08:12 b [LANDED] PR #01 into o/r main
		09:00 a [LANDED] PR #2 into o/r main
		09:00 a [LANDED] PR #3
		-200h a [LANDED] PR #4 into o/r main`))
}

func TestReportOfOneRepository(t *testing.T) {
	const text = "06:00 a CLAIMED o/r#20\n09:30 a [LANDING] PR #21 into o/r main\n10:00 a [LANDED] PR #21\n" +
		"08:00 b CLAIMED o/s#1\n09:00 b [LANDING] PR #2 into o/s main\n09:01 b [LANDED] PR #2\n11:00 c [HOLD] o/s main\n11:00 c [LANDED] PR #9 into o/s main"
	story.Expect(t, "o/r#21", synced.Asking(reads.Report{Repo: "O/R"}.Pulls, "Name")(t, text))
	story.Expect(t, "o/r|1|1|0", synced.Asking(reads.Report{Repo: "o/r"}.Ask, "Name Landed Claims Frozen")(t, text))
	story.Expect(t, "a|1|1|0", synced.Asking(reads.Report{Repo: "o/r", By: "lane"}.Ask, "Name Landed Claims Frozen")(t, text))
	if _, err := (reads.Report{Repo: "o/x"}).Pulls(t.Context(), synced.ViewOfFiles(text)); err == nil {
		t.Error("a mistyped repository read as one where nothing landed")
	}
}

func TestPresumedFreezesAreInTheFigures(t *testing.T) {
	story.Run(t, synced.Asking(reads.Report{}.Ask, "Name Frozen"), []story.Case{
		{"under another name for the trunk", "08:00 a [HOLD] o/r master\n09:00 a [HOLD RELEASED] o/r master", "o/r|3600"},
		{"each of a list, and overlaps once", "08:00 a [HOLD] o/r main\n10:00 a [HOLD] o/s main and o/r main", "o/r|14400\no/s|7200"},
		{"from the line that adds it, to the line that releases it", `
			08:00 a [HOLD] o/r master
			09:00 a [HOLD] o/s master
			09:30 a [HOLD RELEASED] o/r master`, "o/r|5400\no/s|10800"},
		{"a bare name is on the repository that it meets", "11:00 a [HOLD] into r main\n08:00 b CLAIMED o/r#1\n08:00 b CLAIMED o/s#1", "o/r|3600\no/s|0"},
		{"and otherwise has a row of its own", "11:00 a [HOLD] into r main", "r|3600"},
		{"one that names none is noted", "11:00 a [HOLD] all of it", "1 landing(s), freeze(s) or claim(s) name no repository; --by lane counts them"},
	})
	const text = "08:00 a [HOLD] o/r master\n10:00 b [HOLD] r main\n11:00 c [HOLD] o/s main"
	story.Expect(t, "o/r|14400", synced.Asking(reads.Report{Repo: "o/r"}.Ask, "Name Frozen")(t, text))
	story.Expect(t, "a|14400\nb|7200", synced.Asking(reads.Report{Repo: "o/r", By: "lane"}.Ask, "Name Frozen")(t, text))
}

func TestEachPullRequestCountsOnce(t *testing.T) {
	const text = `
		-30h a [LANDING] PR #1 into o/r main
		-29h b [LANDED] PR #1 into o/r main
		-1h a [LANDED] PR #1 → recorded late
		-3h a [LANDING] PR #2 into o/r main
		-3h a [LANDING WITHDRAWN] PR #2
		-2h b [LANDED] PR #2 into o/r main`
	story.Expect(t, "o/r|2|3600", synced.Asking(reads.Report{}.Ask, "Name Landed LandingMedian")(t, text))
	story.Expect(t, "b|2", synced.Asking(reads.Report{By: "lane"}.Ask, "Name Landed")(t, text))
	story.Expect(t, "o/r|1|1", story.Table(synced.Answer(t, reads.Digest{}.Ask, text).Items[0].Repos, "Name Landed LandedBefore"))
}

func TestPercentilesOfMany(t *testing.T) {
	var text strings.Builder
	for n := 1; n <= 200; n++ {
		fmt.Fprintf(&text, "-%ds a [LANDING] PR #%[1]d into o/r main\n0s a [LANDED] PR #%[1]d\n", n)
	}
	story.Expect(t, "100|180", synced.Asking(reads.Report{}.Ask, "LandingMedian LandingP90")(t, text.String()))
}

func TestMediansPassOverWhatIsNotKnown(t *testing.T) {
	seconds := func(n int64) *int64 { return &n }
	medians := figures.Medians([]finding.Phases{{Work: seconds(9), Review: seconds(1)}, {Work: seconds(5)}, {Work: seconds(7)}, {}})
	story.Expect(t, "7|1|-", story.Table([]finding.Phases{medians}, "Work Review Landing"))
}
