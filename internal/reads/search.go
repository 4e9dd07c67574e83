package reads

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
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
	if len(q.Words) == 0 || slices.Contains(q.Words, "") {
		return Answer[Match]{}, fault.BadInput.Errorf("an empty word matches every line; give search some text")
	}
	q.Words = withoutCurlyQuotes(q.Words)
	return q.find(ctx, v)
}

func (q Search) find(ctx context.Context, v *View) (Answer[Match], error) {
	answer := Answer[Match]{Nothing: "no line holds all the words"}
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

// withoutCurlyQuotes takes off the curly quotes around a word or a phrase, as a shell does with straight ones.
func withoutCurlyQuotes(words []string) []string {
	quotes := "“”„"
	if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "‘") }) { // Otherwise a ’ is an apostrophe.
		quotes += "‘’"
	}
	return lists.Map(words, func(word string) string { return cmp.Or(strings.Trim(word, quotes), word) })
}

// LinesNaming asks for the kept lines in which a lane's name, present or former, is a whole word.
type LinesNaming struct{ Lane, WrittenBy string }

// Names returns those of every lane that the typed name fits, in lower case, each present name before its former ones.
func (q LinesNaming) Names(ctx context.Context, v *View) (names []string, _ error) {
	lanes, err := v.knownLanes(ctx, q.Lane)
	if err != nil {
		return nil, err
	}
	directories, err := v.Directories(ctx)
	for _, lane := range lanes {
		names = slices.Concat(names, []string{register.Fold(lane.Name)}, directories.Of(lane.Register).OldNames()[lane.Name])
	}
	return lists.WithoutRepeats(names), err
}

// Ask is a Question.
func (q LinesNaming) Ask(ctx context.Context, v *View) (Answer[Match], error) {
	names, err := q.Names(ctx, v)
	if err != nil {
		return Answer[Match]{}, err
	}
	// One search serves any number of names, narrowed by the start that they share.
	shared := names[0]
	for _, name := range names {
		for !strings.HasPrefix(name, shared) {
			shared = strings.ToValidUTF8(shared[:len(shared)-1], "")
		}
	}
	answer, err := Search{Words: []string{shared}, Lane: q.WrittenBy}.find(ctx, v)
	isName, unusual := lists.Set(names), lists.Where(names, func(name string) bool { return !register.IsLaneName(name) })
	answer.Items = lists.Where(answer.Items, func(match Match) bool {
		text := register.Fold(match.Text)
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !register.IsLaneName(string(r)) }) {
			if isName[word] || isName[strings.TrimSuffix(strings.TrimRight(word, "."), ".md")] {
				return true
			}
		}
		return slices.ContainsFunc(unusual, func(name string) bool { return strings.Contains(text, name) })
	})
	return answer, err
}
