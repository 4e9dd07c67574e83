package term

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// Style is an SGR parameter.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Screen is a buffered output stream. The first write error is kept for Flush.
type Screen struct {
	out      *bufio.Writer
	terminal bool
	colour   bool
}

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// NewScreen wraps w, with colour if it is a terminal and NO_COLOR is unset.
func NewScreen(w io.Writer) *Screen {
	terminal := IsTerminal(w)
	return &Screen{
		out: bufio.NewWriterSize(w, 32<<10), terminal: terminal,
		colour: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

// Write passes our own text through as it is.
func (s *Screen) Write(p []byte) (int, error) { return s.out.Write(p) }

// Flush writes what is buffered.
func (s *Screen) Flush() error { return s.out.Flush() }

func (s *Screen) put(texts ...string) {
	for _, text := range texts {
		_, _ = s.out.WriteString(text) // Flush reports it
	}
}

// Linef writes one line with its control characters made visible.
func (s *Screen) Linef(format string, args ...any) {
	s.put(Visible(fmt.Sprintf(format, args...)), "\n")
}

// Cell is a piece of text and how to show it.
type Cell struct {
	Text  string
	Style Style
}

// Cell returns text in this style.
func (style Style) Cell(text string) Cell { return Cell{text, style} }

func (s *Screen) paint(text string, style Style) {
	if s.colour && style != Plain && text != "" {
		s.put("\x1b[", string(style), "m", text, "\x1b[0m")
	} else {
		s.put(text)
	}
}

// ForTerminal makes control characters visible on a terminal, and leaves text for a pipe as it is.
func (s *Screen) ForTerminal(text string) string {
	if s.terminal {
		return Visible(text)
	}
	return text
}

// Verbatim writes a line whose bytes are a contract: a pipe gets them exactly,
// and only a terminal gets colour and escapes.
func (s *Screen) Verbatim(cells ...Cell) {
	for _, cell := range cells {
		s.paint(s.ForTerminal(cell.Text), cell.Style)
	}
	s.put("\n")
}

// Table writes rows under a header, aligned by the width that they take on screen.
func (s *Screen) Table(header []string, rows [][]Cell) {
	// One huge cell must not push every other row's columns off the screen.
	const widest = 64
	top := make([]Cell, len(header))
	for i, title := range header {
		top[i] = Bold.Cell(title)
	}
	rows = append([][]Cell{top}, rows...)
	widths := make([]int, len(header))
	for _, row := range rows {
		for i := range row {
			row[i].Text = Visible(row[i].Text)
			if width := uniseg.StringWidth(row[i].Text); width <= widest {
				widths[i] = max(widths[i], width)
			}
		}
	}
	for _, row := range rows {
		gap := 0
		for i, cell := range row {
			if cell.Text != "" {
				s.put(strings.Repeat(" ", gap))
				s.paint(cell.Text, cell.Style)
				gap = 0
			}
			gap += max(widths[i]-uniseg.StringWidth(cell.Text), 0) + 2
		}
		s.put("\n")
	}
}

// JSON writes value indented. It escapes the controls that encoding/json lets through.
func JSON[T any](s *Screen, value T) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range text.String() {
		if r >= '\x7f' && isHidden(r) {
			s.put(fmt.Sprintf(`\u%04x`, r))
		} else {
			_, _ = s.out.WriteRune(r) // Flush reports it
		}
	}
	return nil
}
