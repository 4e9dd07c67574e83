package reads

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"

	"lanes-index/internal/fault"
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

func laneOfLine(path, text string) string {
	if strings.HasPrefix(path, register.LogDir) {
		return register.LaneOfLog(path)
	}
	return cmp.Or(register.RowLane(text), register.MentionedLane(text))
}

// Search asks for the kept lines that hold every word under Unicode case folding, in file order.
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
	lane, err := v.laneName(ctx, q.Lane)
	if err != nil {
		return answer, err
	}
	folding := folder{caser: cases.Fold(), known: map[rune]string{}}
	wanted := make([][]byte, len(q.Words))
	for i, word := range q.Words {
		wanted[i] = bytes.Clone(folding.fold(word))
	}
	err = v.rows.EachLine(ctx, func(path string, line register.Line) {
		text := line.Clean()
		folded := folding.fold(text)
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

// folder folds case a rune at a time. It remembers what the caser said of each,
// since the caser is slow and the register has few distinct runes beyond ASCII.
type folder struct {
	caser cases.Caser
	known map[rune]string
	buf   []byte
}

// fold's result is valid until the next call.
func (f *folder) fold(text string) []byte {
	f.buf = f.buf[:0]
	for text != "" {
		text = f.foldASCII(text)
		r, size := utf8.DecodeRuneInString(text)
		if size == 0 {
			break
		}
		folded, ok := f.known[r]
		if !ok {
			folded = f.caser.String(string(r))
			f.known[r] = folded
		}
		f.buf, text = append(f.buf, folded...), text[size:]
	}
	return f.buf
}

// foldASCII folds text as far as it is ASCII, and returns the rest. Nearly all of a search's time is spent here.
func (f *folder) foldASCII(text string) (rest string) {
	start := len(f.buf)
	f.buf = slices.Grow(f.buf, len(text))
	out := f.buf[start : start+len(text)]
	for i := range out {
		c := text[i]
		if c >= utf8.RuneSelf {
			f.buf = f.buf[:start+i]
			return text[i:]
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		out[i] = c
	}
	f.buf = f.buf[:start+len(text)]
	return ""
}
