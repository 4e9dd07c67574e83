package reads

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/register"
	"lanes-index/internal/textmatch"
)

// Match is a line that holds all the words of a search.
type Match struct {
	From
	File    string `json:"file"`
	Ordinal int64  `json:"ordinal"`
	Line    string `json:"line"`
	// Lane is the lane of the line's log or row, or the one that a line of LANES.md names.
	Lane string `json:"lane"`
}

func laneOfLine(path, text string) string {
	if strings.HasPrefix(path, register.LogDir) {
		return register.LaneOfLog(path)
	}
	return cmp.Or(register.RowLane(text), register.MentionedLane(text))
}

// Search asks for the kept lines that hold every word under Unicode case folding and normalisation, in file order.
type Search struct {
	Words []string
	Lane  string
}

// Ask is a Question.
func (q Search) Ask(ctx context.Context, v *View) (Answer[Match], error) {
	answer := Answer[Match]{Nothing: "no line holds all the words", merge: mergeMatches}
	if len(q.Words) == 0 || slices.Contains(q.Words, "") {
		return answer, fault.BadInput.Errorf("an empty word matches every line; give search some text")
	}
	lane, err := v.laneName(ctx, q.Lane)
	if err != nil {
		return answer, err
	}
	normalizer := textmatch.New()
	wanted := make([][]byte, len(q.Words))
	for i, word := range q.Words {
		wanted[i] = bytes.Clone(normalizer.Normal(word))
	}
	err = v.rows.EachLine(ctx, wanted, func(path string, line register.Line) {
		text := line.Clean()
		folded := normalizer.Normal(text)
		if slices.ContainsFunc(wanted, func(word []byte) bool { return !bytes.Contains(folded, word) }) {
			return
		}
		match := Match{File: path, Ordinal: line.Ordinal, Line: text, Lane: laneOfLine(path, text)}
		if lane == "" || v.directory.Present(match.Lane) == lane {
			answer.Items = append(answer.Items, match)
		}
	})
	slices.SortFunc(answer.Items, func(a, b Match) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Ordinal, b.Ordinal)) })
	return answer, err
}
