package register

import (
	"cmp"
	"iter"
	"strings"
	"unicode"
)

// Preamble is the part of LANES.md above the lanes table, where the file explains itself.
type Preamble struct {
	// Table is the ordinal of the table's first line, or 0 if the file has no table.
	Table int64
	// Final is true once a table has been found outside a code fence, so that no appended line can change the preamble.
	Final bool
	// fenced holds the ordinals of the lines that are inside a code fence.
	fenced map[int64]bool
}

// ReadPreamble finds the table and the code fences above it. The lines must start at the top of LANES.md. It stops
// reading at the first line of the table.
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
		// A row inside a fence is only a template. It is taken for the table if no other table follows, as happens when
		// a fence was left open.
		case isTable:
			p.Table = cmp.Or(p.Table, line.Ordinal)
		case fence == "" && startsWithAny(mark, "```", "~~~") && !strings.Contains(strings.TrimLeft(mark, "`"), "`"):
			fence = prefixWhile(mark, func(c byte) bool { return c == mark[0] })
		case fence != "" && strings.HasPrefix(mark, fence):
			fence = ""
		case fence != "":
			p.fenced[line.Ordinal] = true
		}
	}
	return p
}

// IsQuotedExample reports whether a line is only a quoted example: it is above the lanes table, in backticks or in a
// code fence.
func (p Preamble) IsQuotedExample(line Line) bool {
	if line.Ordinal >= p.Table {
		return false
	}
	text := line.Clean()
	lead := text[:max(strings.IndexFunc(text, unicode.IsLetter), 0)]
	return p.fenced[line.Ordinal] || strings.Contains(lead, "`")
}
