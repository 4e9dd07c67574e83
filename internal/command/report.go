package command

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/reads"
	"lanes-index/internal/register"
	"lanes-index/internal/term"
)

// Report is the flags of report, which its page has too.
type Report struct {
	Since string `placeholder:"WHEN" help:"From this stamp, this date or this long ago, inclusive. Default: 7 days before the end."`
	Until string `placeholder:"WHEN" help:"Up to then, exclusive. Default: now."`
	By    string `enum:"repo,lane,pr" default:"repo" help:"A row for each repo, each lane, or each pr that landed, with where its time went."`
	Repo  string `placeholder:"R" help:"Only in this repository."`
}

// Ask implements Flags.
func (c Report) Ask(ctx context.Context, asker Asker) (Reply, error) {
	if c.By == reads.ByPull {
		return listing(ctx, asker, reads.Report(c).Pulls, renderPulls)
	}
	return listing(ctx, asker, reads.Report(c).Ask, c.render)
}

func (c Report) render(out *term.Screen, answer reads.Answer[reads.Figures]) {
	count := func(n int64) term.Cell {
		if n == 0 {
			return term.Dim.Cell("0")
		}
		return term.Plain.Cell(strconv.FormatInt(n, 10))
	}
	header := []string{strings.ToUpper(c.By), "LANDED", "", "MEDIAN", "P90", "CLAIMS", "TAKEOVERS", "FROZEN"}
	if slices.ContainsFunc(answer.Items, func(f reads.Figures) bool { return f.LandedUnmatched > 0 }) {
		header = append(header, "UNMATCHED")
	}
	table(header, func(f reads.Figures, _ time.Time) []term.Cell {
		frozen := orDash(nil)
		if f.Frozen > 0 {
			frozen = duration(&f.Frozen)
		}
		return []term.Cell{
			term.Cyan.Cell(f.Title()), count(int64(f.Landed)), term.Green.Cell(bar(f.Landed, answer.Items[0].Landed)),
			duration(f.LandingMedian), duration(f.LandingP90), count(f.Claims), count(f.Takeovers), frozen, count(int64(f.LandedUnmatched)),
		}[:len(header)]
	})(out, answer)
}

func duration(seconds *int64) term.Cell {
	if seconds == nil {
		return orDash(nil)
	}
	return term.Plain.Cell(term.Span(*seconds))
}

func renderPulls(out *term.Screen, answer reads.Answer[reads.Phases]) {
	table([]string{"PR", "LANE", "WORKING", "IN REVIEW", "LANDING", "FROZEN", "ATTEMPTS", "LANDED"}, func(p reads.Phases, _ time.Time) []term.Cell {
		return []term.Cell{
			term.Cyan.Cell(p.Name), laneCell(&p.Lane), duration(p.Work), duration(p.Review), duration(p.Landing), duration(p.Frozen),
			term.Plain.Cell(strconv.FormatInt(p.Attempts, 10)), term.Dim.Cell(*cmp.Or(p.LandedUTC, new(register.RecordedLate))),
		}
	})(out, answer)
	if len(answer.Items) > 1 {
		out.Cells(term.Bold.Cell("Medians: "), term.Plain.Cell(cmp.Or(reads.Medians(answer.Items).String(), "not known")))
	}
}

// bar is rounded up, so that one landing shows.
func bar(value, most int) string {
	const widest = 20
	if value == 0 {
		return ""
	}
	return strings.Repeat("▇", (value*widest+most-1)/most)
}
