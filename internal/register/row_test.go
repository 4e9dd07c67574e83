package register

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseRow(t *testing.T) {
	const id = "aaaaaaaa-1111-4111-8111-111111111111"
	for line, want := range map[string]Row{
		"| `a` | " + strings.ToUpper(id) + " x" + id + " | w | t | o | h | LIVE · x |\t": {
			"a", []string{id, id}, new("w"), new("t"), new("o"), new("h"), new("LIVE · x"),
		},
		"| `a b` (ex `c`) | s | w | t | o | h | ran '|true' |": {"a b", nil, new("w"), new("t"), new("o"), new("h"), new("ran '|true'")},
		"| `a` | s | w | t | #3 | #4 | h | LIVE |":             {"a", nil, new("w"), new("t"), new("#3"), new("#4"), nil},
		"| `a` | s | w | t | o | h | not closed":               {"a", nil, new("w"), new("t"), new("o"), new("h"), nil},
		"|`a`|s|w|":                                            {Lane: "a", Workstation: new("w"), Started: new("")},
		"|`a`":                                                 {Lane: "a"},
	} {
		if diff := cmp.Diff(want, ParseRow(line)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", line, diff)
		}
	}
	for _, line := range []string{"| lane | state |", " | `a` |", "| `` | `a` |", "| `a |"} {
		if lane := RowLane(line); lane != "" {
			t.Errorf("%q is no row, and gave lane %q", line, lane)
		}
	}
}

func TestStateWord(t *testing.T) {
	for state, want := range map[string][2]string{
		"LANDING #41 · 2026-10-04T10:00Z · merging": {"LANDING #41", "2026-10-04T10:00Z"},
		"**LIVE** · no stamp":                       {"LIVE", ""},
		"HANDED OFF":                                {"HANDED OFF", ""},
		"was LIVE · 2026-10-04T10:00Z":              {},
	} {
		if word, stamp := StateWord(state); [2]string{word, stamp} != want {
			t.Errorf("%q: got %q and %q, want %q", state, word, stamp, want)
		}
	}
}

func renamesIn(text string) Renames {
	renames := Renames{}
	for line := range Lines(text, 1) {
		renames.Add(ParseAlias(line.Clean()))
	}
	return renames
}

func TestTypedNamesFollowTheirAliases(t *testing.T) {
	renames := renamesIn("a\tignored\n A \t b \tstamp\r\nb\trow\nrow\tpast-it\n#c\trow\nd\te\nx\ty\ny\tx\nhalf\n")
	for typed, want := range map[string]string{"a": "row", "row": "row", "#c": "", "d": "e", "x": "y", "half": ""} {
		if got := renames.Follow(func(name string) bool { return name == "row" })[typed].End; got != want {
			t.Errorf("%s: got %s, want %s", typed, got, want)
		}
	}
}

func FuzzRow(f *testing.F) {
	f.Add("| `a` | 11111111-1111-4111-8111-111111111111 | w | t | o | h | LANDING #4 · 2026-10-04T10:00Z |")
	f.Add("|`a` | | | | | | |")
	f.Fuzz(func(t *testing.T, text string) {
		if RowLane(text) == "" {
			return
		}
		row := ParseRow(text)
		word, stamp := StateWord(cellText(row.State))
		for _, part := range []string{row.Lane, cellText(row.Workstation), cellText(row.HandoffPath), cellText(row.State), word, stamp} {
			if !strings.Contains(text, part) {
				t.Fatalf("%q is not in the row", part)
			}
		}
		if slices.ContainsFunc(row.SessionIDs, func(id string) bool { return !IsUUID(id) }) {
			t.Fatalf("sessions %q", row.SessionIDs)
		}
	})
}

func cellText(cell *string) string {
	if cell == nil {
		return ""
	}
	return *cell
}

func FuzzAliases(f *testing.F) {
	f.Add("a\tb\t2026-10-04T10:00Z\nB\tc\r\nc\ta\n# d\te", "A")
	f.Fuzz(func(t *testing.T, text, typed string) {
		renames := renamesIn(text)
		destination, renamed := renames.Follow(func(string) bool { return false })[Fold(typed)]
		if renamed && destination.Cycle == "" && renames[destination.End] != "" {
			t.Fatalf("%q ends at %q, which leads further", typed, destination.End)
		}
	})
}
