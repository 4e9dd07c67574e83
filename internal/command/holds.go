package command

import (
	"context"
	"time"

	"lanes-index/internal/finding"
	"lanes-index/internal/reads"
	"lanes-index/internal/term"
)

type who struct {
	Object string `arg:"" help:"owner/repo#12, owner/repo:openspec/changes/<name>, or the URL of a GitHub issue or pull request."`
}

func (c who) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return listing(ctx, asker, reads.Who(c).Ask, renderWho)
}

func renderWho(out *term.Screen, answer reads.Answer[reads.Hold]) {
	verdict, header := answer.Verdict, []string{"LANE", "VERB", "WHEN", "AGE", "STATE"}
	if len(verdict.Spellings) > 0 {
		header = append(header, "WRITTEN AS")
	}
	table(header, func(h reads.Hold, now time.Time) []term.Cell {
		state := term.Dim.Cell(h.Describe())
		if h.Conflict {
			state.Style = term.Red
		} else if h.Holds {
			state.Style = term.Green
		}
		row := []term.Cell{laneCell(new(h.Writer())), term.Plain.Cell(h.Verb), orDash(&h.UTC), age(now, &h.UTC), state, term.Plain.Cell(h.Object)}
		return row[:len(header)]
	})(out, answer)
	style := term.Bold
	if verdict.Conflict || verdict.Word == finding.Contested {
		style = term.BoldRed
	}
	out.Cells(style.Cell(verdict.Word), term.Plain.Cell(": "+verdict.Detail()))
}

type holds struct {
	Lane  string `placeholder:"L" predictor:"lane" help:"Only this lane's."`
	Repo  string `placeholder:"R" help:"Only in this repository."`
	Stale bool   `help:"Only claims older than LANES_STALE_HOURS (4) with no pull request."`
}

func (c holds) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return listing(ctx, asker, reads.Holds(c).Ask, renderHolds)
}

var renderHolds = table([]string{"OBJECT", "LANE", "VERB", "AGE", "NOTE"}, func(h reads.Hold, now time.Time) []term.Cell {
	marks := term.Yellow.Cell(h.Marks())
	if h.Conflict {
		marks.Style = term.Red
	}
	return []term.Cell{term.Plain.Cell(h.Object), laneCell(new(h.Writer())), term.Plain.Cell(h.Verb), age(now, &h.UTC), marks}
})

type landings struct {
	Repo string `placeholder:"R" help:"Only in this repository."`
}

func (c landings) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return listing(ctx, asker, reads.Landings(c).Ask, renderLandings)
}

var renderLandings = table([]string{"KIND", "LANE", "REPO", "PR", "AGE", "NOTE"}, func(l reads.Landing, now time.Time) []term.Cell {
	pr := orDash(l.PR)
	if l.PR != nil {
		pr.Text = "#" + pr.Text
	}
	return []term.Cell{term.Plain.Cell(l.Kind), laneCell(&l.Lane), orDash(l.Repo), pr, age(now, l.UTC), staleNote(l.Stale, l.Remark())}
})
