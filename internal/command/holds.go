package command

import (
	"context"
	"time"

	"lanes-index/internal/finding"
	"lanes-index/internal/reads"
	"lanes-index/internal/term"
)

type whoFlags struct {
	Object string `arg:"" help:"owner/repo#12, owner/repo:openspec/changes/<name>, or the URL of a GitHub issue or pull request."`
}

func (c whoFlags) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return askAndList(ctx, asker, reads.Who(c).Ask, renderWho)
}

// renderWho prints a table of each lane's last line on an object, and then the verdict on who holds the object.
func renderWho(out *term.Screen, answer reads.Answer[reads.Hold]) {
	verdict, header := answer.Verdict, []string{"LANE", "VERB", "WHEN", "AGE", "STATE"}
	if len(verdict.Spellings) > 0 {
		header = append(header, "WRITTEN AS")
	}
	tableRenderer(header, func(h reads.Hold, now time.Time) []term.Cell {
		state := term.Dim.Cell(h.Describe())
		if h.Conflict {
			state.Style = term.Red
		} else if h.Holds {
			state.Style = term.Green
		}
		row := []term.Cell{laneCell(new(h.Writer())), term.Plain.Cell(h.Verb), textOrDash(&h.UTC), ageCell(now, &h.UTC), state, term.Plain.Cell(h.Object)}
		return row[:len(header)]
	})(out, answer)
	style := term.Bold
	if verdict.Conflict || verdict.Word == finding.Contested {
		style = term.BoldRed
	}
	out.Cells(style.Cell(verdict.Word), term.Plain.Cell(": "+verdict.Detail()))
}

type holdsFlags struct {
	Lane  string `placeholder:"L" predictor:"lane" help:"Only this lane."`
	Repo  string `placeholder:"R" help:"Only in this repository."`
	Stale bool   `help:"Only claims older than LANES_STALE_HOURS (4) with no pull request."`
}

func (c holdsFlags) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return askAndList(ctx, asker, reads.Holds(c).Ask, renderHolds)
}

var renderHolds = tableRenderer([]string{"OBJECT", "LANE", "VERB", "AGE", "NOTE"}, func(h reads.Hold, now time.Time) []term.Cell {
	marks := term.Yellow.Cell(h.Marks())
	if h.Conflict {
		marks.Style = term.Red
	}
	return []term.Cell{term.Plain.Cell(h.Object), laneCell(new(h.Writer())), term.Plain.Cell(h.Verb), ageCell(now, &h.UTC), marks}
})

type landingsFlags struct {
	Repo string `placeholder:"R" help:"Only in this repository."`
}

func (c landingsFlags) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return askAndList(ctx, asker, reads.Landings(c).Ask, renderLandings)
}

var renderLandings = tableRenderer([]string{"KIND", "LANE", "REPO", "PR", "AGE", "NOTE"}, func(l reads.Landing, now time.Time) []term.Cell {
	pr := textOrDash(l.PR)
	if l.PR != nil {
		pr.Text = "#" + pr.Text
	}
	return []term.Cell{term.Plain.Cell(l.Kind), laneCell(&l.Lane), textOrDash(l.Repo), pr, ageCell(now, l.UTC), staleNoteCell(l.Stale, l.Remark())}
})
