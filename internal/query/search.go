package query

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Match is a line that holds all the words of a search.
type Match struct {
	File    string `json:"file"`
	Ordinal int64  `json:"ordinal"`
	Line    string `json:"line"`
	// Lane is the lane of the line's log or row, or the one that a line of LANES.md names.
	Lane string `json:"lane"`
}

// Search finds the kept lines that hold every word under Unicode case folding, in file order.
func (r Register) Search(ctx context.Context, words []string, typedLane string) (matches []Match, err error) {
	var directory Directory
	var lane Identity
	if typedLane != "" {
		if directory, err = r.Directory(ctx); err != nil {
			return nil, err
		}
		if lane, err = directory.Find(typedLane); err != nil {
			return nil, err
		}
	}
	lines, err := r.Records.TextLines(ctx)
	folding := folder{caser: cases.Fold(), known: map[rune]string{}}
	wanted := make([][]byte, len(words))
	for i, word := range words {
		wanted[i] = bytes.Clone(folding.fold(word))
	}
	for _, line := range lines {
		text := textOf(line).Clean()
		folded := folding.fold(text)
		if slices.ContainsFunc(wanted, func(word []byte) bool { return !bytes.Contains(folded, word) }) {
			continue
		}
		match := Match{File: record.Value(line.File), Ordinal: record.Value(line.Ordinal), Line: text}
		if match.Lane = cmp.Or(register.RowLane(text), register.MentionedLane(text)); strings.HasPrefix(match.File, register.LogDir) {
			match.Lane = register.LaneOfLog(match.File)
		}
		if typedLane == "" || sameName(match.Lane, lane.Name) || sameName(directory.key(match.Lane), lane.Name) {
			matches = append(matches, match)
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Ordinal, b.Ordinal)) })
	return matches, err
}

func textOf(line record.TextLine) register.Line {
	return register.Line{Ordinal: record.Value(line.Ordinal), Raw: record.Value(line.Raw)}
}

// folder folds case a rune at a time. It remembers what the caser said of each,
// since the caser is slow and the register has few distinct runes beyond ASCII.
type folder struct {
	caser cases.Caser
	known map[rune]string
	buf   []byte
}

// fold's result is valid until the next call.
func (f *folder) fold(text string) []byte {
	buf := f.buf[:0]
	for _, r := range text {
		switch {
		case 'A' <= r && r <= 'Z':
			buf = append(buf, byte(r)+'a'-'A')
		case r < utf8.RuneSelf:
			buf = append(buf, byte(r))
		default:
			folded, ok := f.known[r]
			if !ok {
				folded = f.caser.String(string(r))
				f.known[r] = folded
			}
			buf = append(buf, folded...)
		}
	}
	f.buf = buf
	return buf
}
