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

// Match is a line that contains all the words of a search.
type Match struct {
	Register *ident.Register `json:"source,omitzero"`
	File     string          `json:"file"`
	Ordinal  int64           `json:"ordinal"`
	Text     string          `json:"line"`
	// Lane is the lane whose log or row the line is in. For any other line of LANES.md, it is the lane that the line
	// names.
	Lane ident.Lane `json:"lane"`
}

// Line returns the register, file and line number of the match.
func (m Match) Line() ident.Line { return m.Register.Line(m.File, m.Ordinal) }

// Search asks for the stored lines that contain every word, compared under Unicode case folding and normalisation. If
// Lane is set, only that lane's lines are searched.
type Search struct {
	Words []string
	Lane  string
}

// Ask returns the matching lines in file order. It refuses an empty word, which would match every line.
func (q Search) Ask(ctx context.Context, v *View) (Answer[Match], error) {
	if len(q.Words) == 0 || slices.Contains(q.Words, "") {
		return Answer[Match]{}, fault.BadInput.Errorf("an empty word matches every line; give search some text")
	}
	q.Words = withoutCurlyQuotes(q.Words)
	return q.find(ctx, v)
}

// find runs the search with the words exactly as they are given.
func (q Search) find(ctx context.Context, v *View) (Answer[Match], error) {
	answer := Answer[Match]{EmptyMessage: "no line holds all the words"}
	lanes, err := v.laneFilter(ctx, q.Lane)
	if err != nil {
		return answer, err
	}
	var directories ident.Directories
	if lanes != nil {
		directories, _ = v.Directories(ctx) // This cannot fail, since laneFilter has cached the directories.
	}
	lines, err := v.Rows.Search(ctx, q.Words)
	answer.Items = make([]Match, 0, len(lines))
	for _, line := range lines {
		reg, lane := v.Registers.Of(line.Source), register.LaneOfLine(line.File, line.Text)
		if lanes == nil || lanes.Has(directories.Present(reg, lane)) {
			answer.Items = append(answer.Items, Match{reg, line.File, line.Ordinal, line.Text, reg.Lane(lane)})
		}
	}
	ident.SortByLineAndStamp(answer.Items, Match.Line, func(m Match) string { return register.StampOfLine(m.Text) })
	return answer, err
}

// withoutCurlyQuotes strips the curly quotes around a word or a phrase, as a shell strips straight quotes.
func withoutCurlyQuotes(words []string) []string {
	quotes := "“”„"
	// A ’ counts as a quote only if some word starts with ‘. Otherwise it is an apostrophe.
	if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "‘") }) {
		quotes += "‘’"
	}
	return lists.Map(words, func(word string) string { return cmp.Or(strings.Trim(word, quotes), word) })
}

// LinesNaming asks for the stored lines that contain a present or former name of Lane as a whole word. If WrittenBy is
// set, only that lane's lines are searched.
type LinesNaming struct{ Lane, WrittenBy string }

// Names returns the names of every lane that q.Lane fits, in lower case. Each lane's present name comes before its
// former names.
func (q LinesNaming) Names(ctx context.Context, v *View) (names []string, _ error) {
	lanes, err := v.lanesNamed(ctx, q.Lane)
	if err != nil {
		return nil, err
	}
	directories, err := v.Directories(ctx)
	for _, lane := range lanes {
		names = slices.Concat(names, []string{register.Fold(lane.Name)}, directories.Of(lane.Register).OldNames()[lane.Name])
	}
	return lists.WithoutRepeats(names), err
}

// Ask returns the lines that name the lane, in file order.
func (q LinesNaming) Ask(ctx context.Context, v *View) (Answer[Match], error) {
	names, err := q.Names(ctx, v)
	if err != nil {
		return Answer[Match]{}, err
	}
	// Search once for the prefix that all the names share, and then keep the lines that have one of the names as a
	// whole word.
	prefix := names[0]
	for _, name := range names {
		for !strings.HasPrefix(name, prefix) {
			prefix = strings.ToValidUTF8(prefix[:len(prefix)-1], "")
		}
	}
	answer, err := Search{Words: []string{prefix}, Lane: q.WrittenBy}.find(ctx, v)
	isName, irregularNames := lists.Set(names), lists.Where(names, func(name string) bool { return !register.IsLaneName(name) })
	answer.Items = lists.Where(answer.Items, func(match Match) bool {
		text := register.Fold(match.Text)
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !register.IsLaneName(string(r)) }) {
			if isName[word] || isName[strings.TrimSuffix(strings.TrimRight(word, "."), ".md")] {
				return true
			}
		}
		return slices.ContainsFunc(irregularNames, func(name string) bool { return strings.Contains(text, name) })
	})
	return answer, err
}
