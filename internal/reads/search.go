package reads

import (
	"context"
	"slices"

	"lanes-index/internal/fault"
	"lanes-index/internal/ident"
	"lanes-index/internal/register"
)

// Match is a line that holds all the words of a search.
type Match struct {
	Register *ident.Register `json:"source,omitzero"`
	File     string          `json:"file"`
	Ordinal  int64           `json:"ordinal"`
	Text     string          `json:"line"`
	// Lane is the lane of the line's log or row, or the one that a line of LANES.md names.
	Lane ident.Lane `json:"lane"`
}

// Line is where it stands.
func (m Match) Line() ident.Line { return m.Register.Line(m.File, m.Ordinal) }

// Search asks for the kept lines that hold every word under Unicode case folding and normalisation, in file order.
type Search struct {
	Words []string
	Lane  string
}

// Ask is a Question.
func (q Search) Ask(ctx context.Context, v *View) (Answer[Match], error) {
	answer := Answer[Match]{Nothing: "no line holds all the words"}
	if len(q.Words) == 0 || slices.Contains(q.Words, "") {
		return answer, fault.BadInput.Errorf("an empty word matches every line; give search some text")
	}
	lanes, err := v.laneFilter(ctx, q.Lane)
	if err != nil {
		return answer, err
	}
	var directories ident.Directories
	if lanes != nil {
		directories, _ = v.Directories(ctx) // the filter has loaded them
	}
	lines, err := v.Rows.Search(ctx, q.Words)
	answer.Items = make([]Match, 0, len(lines))
	for _, line := range lines {
		own, lane := v.Registers.Of(line.Source), register.LaneOfLine(line.File, line.Text)
		if lanes == nil || lanes.Has(directories.Present(own, lane)) {
			answer.Items = append(answer.Items, Match{own, line.File, line.Ordinal, line.Text, own.Lane(lane)})
		}
	}
	ident.Interleave(answer.Items, Match.Line, func(m Match) string { return register.StampOfLine(m.Text) })
	return answer, err
}
