package command

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/figures"
	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/term"
)

// Report holds the flags of the report command. The dashboard's report page takes the same flags.
type Report struct {
	Since string `placeholder:"WHEN" help:"Start at this time, such as Monday or 30d. Default: 7 days before the end, or 8 weeks with --by week."`
	Until string `placeholder:"WHEN" help:"End just before this time. Default: now."`
	By    string `enum:"repo,lane,week,pr,collision" default:"repo" help:"What each row is about: repo, lane, week, pr or collision."`
	Repo  string `placeholder:"R" help:"Only in this repository."`
}

// Ask returns the report, with the kind of rows that --by chooses.
func (c Report) Ask(ctx context.Context, asker Asker) (Reply, error) {
	switch c.By {
	case reads.ByPull:
		return askAndList(ctx, asker, reads.Report(c).Pulls, renderPulls)
	case reads.ByCollision:
		return askAndList(ctx, asker, reads.Report(c).Collisions, renderCollisions)
	case reads.ByWeek:
		return askAndList(ctx, asker, reads.Report(c).Weeks(time.UTC), c.renderFigures)
	}
	return askAndList(ctx, asker, reads.Report(c).Ask, c.renderFigures)
}

// renderFigures prints a row of figures for each repository, lane or week.
func (c Report) renderFigures(out *term.Screen, answer reads.Answer[figures.Row]) {
	count := func(n int64) term.Cell {
		if n == 0 {
			return term.Dim.Cell("0")
		}
		return term.Plain.Cell(strconv.FormatInt(n, 10))
	}
	header := []string{strings.ToUpper(c.By), "LANDED", "", "MEDIAN", "P90", "CLAIMS", "TAKEOVERS", "FROZEN", "COLLISIONS", "IN FREEZE"}
	busiest := slices.Max(append(lists.Map(answer.Items, func(f figures.Row) int { return f.Landed }), 0))
	if slices.ContainsFunc(answer.Items, func(f figures.Row) bool { return f.LandedUnmatched > 0 }) {
		header = append(header, "UNMATCHED")
	}
	tableRenderer(header, func(f figures.Row, _ time.Time) []term.Cell {
		frozen := textOrDash(nil)
		if f.Frozen > 0 {
			frozen = durationCell(&f.Frozen)
		}
		return []term.Cell{
			term.Cyan.Cell(f.Title()), count(int64(f.Landed)), term.Green.Cell(countBar(f.Landed, busiest)),
			durationCell(f.LandingMedian), durationCell(f.LandingP90), count(f.Claims), count(f.Takeovers), frozen,
			count(int64(f.Collisions)), count(int64(f.LandedInFreeze)), count(int64(f.LandedUnmatched)),
		}[:len(header)]
	})(out, answer)
}

func durationCell(seconds *int64) term.Cell {
	if seconds == nil {
		return textOrDash(nil)
	}
	return term.Plain.Cell(term.FormatSeconds(*seconds))
}

var renderCollisions = tableRenderer([]string{"OBJECT", "LANES", "BEGAN", "ENDED", "LASTED"}, func(c finding.PastCollision, _ time.Time) []term.Cell {
	ended := term.Red.Cell("not yet")
	if c.EndedUTC != nil {
		ended = term.Dim.Cell(*c.EndedUTC)
	}
	return []term.Cell{term.Cyan.Cell(c.Name), term.Plain.Cell(ident.Join(c.Lanes)), term.Dim.Cell(c.BeganUTC), ended, durationCell(&c.Seconds)}
})

func renderPulls(out *term.Screen, answer reads.Answer[finding.Phases]) {
	tableRenderer([]string{"PR", "LANE", "WORKING", "IN REVIEW", "LANDING", "FROZEN", "ATTEMPTS", "LANDED"}, func(p finding.Phases, _ time.Time) []term.Cell {
		return []term.Cell{
			term.Cyan.Cell(p.Name), laneCell(&p.Lane), durationCell(p.Work), durationCell(p.Review), durationCell(p.Landing), durationCell(p.Frozen),
			term.Plain.Cell(strconv.FormatInt(p.Attempts, 10)), term.Dim.Cell(*cmp.Or(p.LandedUTC, new(register.RecordedLate))),
		}
	})(out, answer)
	if len(answer.Items) > 1 {
		out.Cells(term.Bold.Cell("Medians: "), term.Plain.Cell(cmp.Or(DescribeKnownPhases(figures.Medians(answer.Items)), "not known")))
	}
}

// countBar returns a bar whose length shows value as a share of most. The length is rounded up, so that even one
// landing shows.
func countBar(value, most int) string {
	const widest = 20
	if value == 0 {
		return ""
	}
	return strings.Repeat("▇", (value*widest+most-1)/most)
}

// DescribeKnownPhases describes how long each known phase of a pull request took, as in "working 1h 0m, in review 2h
// 30m". It returns "" if no phase is known.
func DescribeKnownPhases(p finding.Phases) string {
	describe := func(name string, seconds *int64) string {
		if seconds == nil {
			return ""
		}
		return name + " " + term.FormatSeconds(*seconds)
	}
	return rules.JoinNonEmpty(", ", describe("working", p.Work), describe("in review", p.Review), describe("landing", p.Landing), describe("under others' freezes", p.Frozen))
}

// DescribePhases says how long each phase took for the pull request that a card of the show command describes, as in
// "working 1h 0m; in review for 5h 0m so far". It returns "" if no phase is known.
func DescribePhases(card reads.Card) string {
	if card.Phases == nil {
		return ""
	}
	p := *card.Phases
	if p.Unfinished == nil {
		return DescribeKnownPhases(p)
	}
	phase, until := "in review", "so far"
	if p.LandingUTC != nil {
		phase = "landing"
	}
	if card.Outcome != nil {
		until = "until it was " + card.Outcome.Word
	}
	unfinished := phase + " for " + term.Age(time.Duration(*p.Unfinished)*time.Second) + " " + until
	// The time under freezes includes time in the unfinished phase, so it is printed after that phase.
	var frozen string
	if record.Value(p.Frozen) > 0 {
		frozen = DescribeKnownPhases(finding.Phases{Frozen: p.Frozen})
	}
	return rules.JoinNonEmpty("; ", DescribeKnownPhases(finding.Phases{Work: p.Work, Review: p.Review}), unfinished, frozen)
}
