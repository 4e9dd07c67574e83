package term

import (
	"strings"
	"testing"
	"time"
)

// captureOutput returns what write prints on a screen that does or does not act as a terminal with colour.
func captureOutput(t *testing.T, terminal, colour bool, write func(*Screen)) string {
	t.Helper()
	var out strings.Builder
	screen := NewScreen(&out)
	screen.isTerminal, screen.colour = terminal, colour
	write(screen)
	if err := screen.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTableAlignsByWidthOnScreen(t *testing.T) {
	got := captureOutput(t, false, false, func(s *Screen) {
		s.Table([]string{"A", "B"}, [][]Cell{{Red.Cell("設計"), Plain.Cell("x")}, {Plain.Cell("e\u0301\t"), Plain.Cell("y")}, {Plain.Cell("z"), {}}})
	})
	if want := "A     B\n設計  x\ne\u0301\\t   y\nz\n"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOnlyATerminalGetsColourAndEscapes(t *testing.T) {
	const hostile = "\x1b[2J\u009b\u202e\r"
	for _, test := range []struct {
		terminal, colour bool
		want             string
	}{
		{false, false, hostile + "\n"},
		{true, false, `\x1b[2J\x9b\u202e\r` + "\n"},
		{true, true, "\x1b[31m" + `\x1b[2J\x9b\u202e\r` + "\x1b[0m\n"},
	} {
		if got := captureOutput(t, test.terminal, test.colour, func(s *Screen) { s.Verbatim(Red.Cell(hostile)) }); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
	if got, want := captureOutput(t, true, true, func(s *Screen) { _ = JSON(s, hostile) }), `"\u001b[2J\u009b\u202e\r"`+"\n"; got != want {
		t.Errorf("JSON: got %q, want %q", got, want)
	}
}

func TestAge(t *testing.T) {
	for age, want := range map[time.Duration]string{
		-time.Hour: "<1m", 59 * time.Minute: "59m", 192 * time.Minute: "3h 12m", 50 * time.Hour: "2d 2h",
	} {
		if got := Age(age); got != want {
			t.Errorf("%v: got %s, want %s", age, got, want)
		}
	}
}
