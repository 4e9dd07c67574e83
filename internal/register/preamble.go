package register

import (
	"cmp"
	"iter"
	"strings"
	"unicode"
)

// Preamble is the part of LANES.md above its table, where the file explains itself.
type Preamble struct {
	// Table is the ordinal of the table's first line, or 0 if there is none.
	Table int64
	// Final means that no line which is appended can change any of this.
	Final  bool
	fenced map[int64]bool
}

// ReadPreamble takes the file's lines from its first, and reads no further than the table.
func ReadPreamble(lines iter.Seq[Line]) Preamble {
	p := Preamble{fenced: map[int64]bool{}}
	var fence string
	for line := range lines {
		text := line.Clean()
		mark := strings.TrimLeft(text, " >")
		isTable := RowLane(text) != "" || IsTableHeader(text)
		switch {
		case isTable && fence == "":
			p.Table, p.Final = line.Ordinal, true
			return p
		case isTable: // a template of a row, unless no table follows, as when a fence was left open
			p.Table = cmp.Or(p.Table, line.Ordinal)
		case fence == "" && startsWithAny(mark, "```", "~~~") && !strings.Contains(strings.TrimLeft(mark, "`"), "`"):
			fence = span(mark, func(c byte) bool { return c == mark[0] })
		case fence != "" && strings.HasPrefix(mark, fence):
			fence = ""
		case fence != "":
			p.fenced[line.Ordinal] = true
		}
	}
	return p
}

// Quotes reports whether a line is above the table, and stands in backticks or in a code fence.
func (p Preamble) Quotes(line Line) bool {
	if line.Ordinal >= p.Table {
		return false
	}
	text := line.Clean()
	lead := text[:max(strings.IndexFunc(text, unicode.IsLetter), 0)]
	return p.fenced[line.Ordinal] || strings.Contains(lead, "`")
}
