package command

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/reads"
	"lanes-index/internal/term"
)

// Report is the flags of report, which its page has too.
type Report struct {
	Since string `placeholder:"WHEN" help:"From this stamp, this date or this long ago, inclusive. Default: 7 days before the end."`
	Until string `placeholder:"WHEN" help:"Up to then, exclusive. Default: now."`
	By    string `enum:"repo,lane" default:"repo" help:"A row for each repo, or each lane."`
}

// Ask implements Flags.
func (c Report) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return listing(ctx, asker, reads.Report(c).Ask, c.render)
}

func (c Report) render(out *term.Screen, answer reads.Answer[reads.Figures]) {
	count := func(n int64) term.Cell {
		if n == 0 {
			return term.Dim.Cell("0")
		}
		return term.Plain.Cell(strconv.FormatInt(n, 10))
	}
	duration := func(seconds *int64) term.Cell {
		if seconds == nil {
			return orDash(nil)
		}
		return term.Plain.Cell(term.Span(*seconds))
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

// bar is rounded up, so that one landing shows.
func bar(value, most int) string {
	const widest = 20
	if value == 0 {
		return ""
	}
	return strings.Repeat("▇", (value*widest+most-1)/most)
}
