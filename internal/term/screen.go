package term

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// Style is a colour or emphasis, written as the parameter of an ANSI SGR escape sequence.
type Style string

// These are the styles in which text can be shown.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"

	Underlined Style = "1;4"
	BoldRed    Style = "1;31"
	BoldYellow Style = "1;33"
)

// Screen is a buffered output stream that can write styled text. It remembers the first write error, which Flush
// returns.
type Screen struct {
	out        *bufio.Writer
	isTerminal bool
	colour     bool
	columns    int // columns is the terminal's width. It is 0 if the output is not a terminal or the width is unknown.
}

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// NewScreen wraps w, with colour if it is a terminal and NO_COLOR is unset.
func NewScreen(w io.Writer) *Screen {
	terminal, columns := IsTerminal(w), 0
	if file, ok := w.(*os.File); ok && terminal {
		columns, _, _ = term.GetSize(int(file.Fd())) // On an error, the width is 0.
	}
	return &Screen{
		columns: columns,
		out:     bufio.NewWriterSize(w, 32<<10), isTerminal: terminal,
		colour: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

// Write writes p without escaping it, so p must not hold unescaped text from the register.
func (s *Screen) Write(p []byte) (int, error) { return s.out.Write(p) }

// Flush writes the buffered output, and returns the first write error, if there was one.
func (s *Screen) Flush() error { return s.out.Flush() }

func (s *Screen) writeRaw(texts ...string) {
	for _, text := range texts {
		_, _ = s.out.WriteString(text) // Flush reports any write error.
	}
}

// Linef writes one line with its control characters made visible.
func (s *Screen) Linef(format string, args ...any) {
	s.writeRaw(Visible(fmt.Sprintf(format, args...)), "\n")
}

// Cell is a piece of text and how to show it.
type Cell struct {
	Text  string
	Style Style
}

// Cell returns text in this style.
func (style Style) Cell(text string) Cell { return Cell{text, style} }

func (s *Screen) writeStyled(text string, style Style) {
	if s.colour && style != Plain && text != "" {
		s.writeRaw("\x1b[", string(style), "m", text, "\x1b[0m")
	} else {
		s.writeRaw(text)
	}
}

// EscapeIfTerminal makes control characters visible on a terminal, and leaves text for a pipe as it is.
func (s *Screen) EscapeIfTerminal(text string) string {
	if s.isTerminal {
		return Visible(text)
	}
	return text
}

// Verbatim writes a line that other programs may parse. A pipe gets the text byte for byte. Only a terminal gets
// colour, and has control characters made visible.
func (s *Screen) Verbatim(cells ...Cell) {
	for _, cell := range cells {
		s.writeStyled(s.EscapeIfTerminal(cell.Text), cell.Style)
	}
	s.writeRaw("\n")
}

// Cells writes one line of styled pieces, with their control characters made visible.
func (s *Screen) Cells(cells ...Cell) {
	for _, cell := range cells {
		s.writeStyled(Visible(cell.Text), cell.Style)
	}
	s.writeRaw("\n")
}

// Draft calls write on a scratch copy of this screen, and returns the bytes that were written, without showing them.
func (s *Screen) Draft(write func(*Screen)) []byte {
	var text bytes.Buffer
	draft := *s
	draft.out = bufio.NewWriter(&text)
	write(&draft)
	_ = draft.Flush() // Writing to a buffer cannot fail.
	return text.Bytes()
}
