package term

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const columnGap = 2

// Table writes rows under a header, aligned by the width that they take on screen.
func (s *Screen) Table(header []string, rows [][]Cell) {
	top := make([]Cell, len(header))
	for i, title := range header {
		top[i] = Bold.Cell(title)
	}
	rows = append([][]Cell{top}, rows...)
	widths := escapeAndMeasure(rows)
	for _, row := range rows {
		s.writeRow(0, row, widths)
	}
}

// Row is one line of an Outline, with the heading that may come before it.
type Row struct {
	// Heading is printed above the row, if it has text. Apart puts a blank line before both.
	Heading Cell
	Apart   bool
	Cells   []Cell
	// WrapLastCell makes a long last cell wrap within its column on a terminal, rather than be cut at the edge.
	WrapLastCell bool
}

// Outline writes indented rows under their headings, all aligned with each other.
func (s *Screen) Outline(rows []Row) {
	const indent, narrowest = 2, 24
	cells := make([][]Cell, len(rows))
	for i, row := range rows {
		cells[i] = row.Cells
	}
	widths := escapeAndMeasure(cells)
	for _, row := range rows {
		if row.Apart {
			s.writeRaw("\n")
		}
		if row.Heading.Text != "" {
			s.Cells(row.Heading)
		}
		last, room := len(row.Cells)-1, s.columns-indent-1
		for _, width := range widths[:last] {
			room -= width + columnGap
		}
		// The output is a pipe, or the terminal is too narrow for wrapping to help.
		if room < narrowest {
			s.writeRow(indent, row.Cells, widths)
			continue
		}
		for rest, first := row.Cells[last].Text, true; first || rest != "" && row.WrapLastCell; first = false {
			row.Cells[last].Text, rest = cutAtWidth(rest, room)
			if rest != "" && !row.WrapLastCell {
				row.Cells[last].Text += "…"
			}
			s.writeRow(indent, row.Cells, widths)
			clear(row.Cells[:last])
		}
	}
}

// cutAtWidth splits text so that head fits in room columns. It splits at the last space that fits, if that space is in
// the second half of head, and otherwise in the middle of a word.
func cutAtWidth(text string, room int) (head, rest string) {
	end, used := 0, 0
	for graphemes := uniseg.NewGraphemes(text); graphemes.Next(); {
		used += graphemes.Width()
		if used > room {
			if space := strings.LastIndex(text[:end], " "); space > end/2 {
				return text[:space], text[space+1:]
			}
			return text[:end], text[end:]
		}
		_, end = graphemes.Positions()
	}
	return text, ""
}

// screenWidth returns how many columns text takes on a terminal.
func screenWidth(text string) int {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return uniseg.StringWidth(text)
		}
	}
	return len(text)
}

// escapeAndMeasure makes every cell's control characters visible, in place, and returns each column's width.
func escapeAndMeasure(rows [][]Cell) []int {
	// One huge cell must not push every other row's columns off the screen.
	const widest = 64
	var widths []int
	for _, row := range rows {
		for i := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			row[i].Text = Visible(row[i].Text)
			if width := screenWidth(row[i].Text); width <= widest {
				widths[i] = max(widths[i], width)
			}
		}
	}
	return widths
}

// writeRow writes one row with its cells padded to the column widths. It leaves no blanks at the end of the line.
func (s *Screen) writeRow(indent int, row []Cell, widths []int) {
	gap := indent
	for i, cell := range row {
		if cell.Text != "" {
			s.writeRaw(strings.Repeat(" ", gap))
			s.writeStyled(cell.Text, cell.Style)
			gap = 0
		}
		gap += max(widths[i]-screenWidth(cell.Text), 0) + columnGap
	}
	s.writeRaw("\n")
}
