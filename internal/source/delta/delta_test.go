package delta

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/source"
	"lanes-index/internal/source/derive"
)

// ordinalsOf returns the line numbers in text, apart from those of the lines for which skipped returns true.
func ordinalsOf(text string, skipped func(register.Line) bool) (ordinals []int64) {
	for line := range register.Lines(text, 1) {
		if !skipped(line) {
			ordinals = append(ordinals, line.Ordinal)
		}
	}
	return ordinals
}

func loadedFile(path, lane, text string) *source.File {
	f := &source.File{Path: path, Lane: lane}
	f.SetText(text)
	return f
}

func deriveEverything(t *testing.T, files *source.Tree) (all record.Set) {
	t.Helper()
	d := Delta{tree: files}
	if err := d.readAll(); err != nil {
		t.Fatal(err)
	}
	for set := range d.RowBatches() {
		all.Append(set)
	}
	return all
}

func FuzzRegisterKeepsEveryLine(f *testing.F) {
	f.Add("\ufeff| `a` | s |\r\n\n| `A` |\n| `a~register:3` |\nLANDING — lane a\n\xff\x00")
	f.Add(strings.Repeat("note\n| `a` |\n", derive.LinesPerBatch))
	f.Fuzz(func(t *testing.T, text string) {
		all := deriveEverything(t, &source.Tree{Register: loadedFile(register.RegisterPath, "", text)})
		var kept []int64
		ids := map[string]bool{}
		for _, lane := range all.Lanes {
			kept, ids[lane.RecordID] = append(kept, *lane.RowOrdinal), true
		}
		for _, line := range all.RegisterLines {
			kept = append(kept, *line.Ordinal)
		}
		for _, note := range all.RegisterNotes {
			kept = append(kept, *note.Ordinal)
		}
		slices.Sort(kept)
		if want := ordinalsOf(text, register.Line.Blank); !slices.Equal(kept, want) || len(ids) != len(all.Lanes) {
			t.Fatalf("kept lines %v of %v, and gave %d lanes %d ids", kept, want, len(all.Lanes), len(ids))
		}
	})
}

func FuzzLogsKeepEveryLine(f *testing.F) {
	f.Add("PAUSED — lane a, session s@w, 2026-10-02T08:00Z, o → transcript \"t\\\t\"; a b; a c\n# x\n\r\njunk")
	f.Fuzz(func(t *testing.T, text string) {
		twoLogsOfOneLane := &source.Tree{
			Register: loadedFile(register.RegisterPath, "", ""),
			Logs:     []*source.File{loadedFile("lanes/log/a", "a", text), loadedFile("lanes/log/a.md", "a", text)},
		}
		var kept []int64
		ids := map[string]bool{}
		for _, line := range deriveEverything(t, twoLogsOfOneLane).LogLines {
			if kept, ids[line.RecordID] = append(kept, *line.Ordinal), true; line.Readable() && !json.Valid([]byte(*line.PayloadFields)) {
				t.Fatalf("payload_fields is %s", *line.PayloadFields)
			}
		}
		if want := slices.Repeat(ordinalsOf(text, register.Line.IsBlankOrComment), 2); !slices.Equal(kept, want) || len(ids) != len(want) {
			t.Fatalf("kept lines %v of %v, under %d ids", kept, want, len(ids))
		}
	})
}
