package source

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// ordinalsOf lists the lines of text that are to be kept.
func ordinalsOf(text string, skipped func(register.Line) bool) (ordinals []int64) {
	for line := range register.Lines(text, 1) {
		if !skipped(line) {
			ordinals = append(ordinals, line.Ordinal)
		}
	}
	return ordinals
}

func fileWith(path, lane, text string) *file {
	f := &file{path: path, lane: lane}
	f.setText(text)
	return f
}

func deriveEverything(t *testing.T, files *tree) (all record.Set) {
	t.Helper()
	im := Image{tree: files}
	if err := im.readAll(); err != nil {
		t.Fatal(err)
	}
	for set := range im.Sets() {
		all.Append(set)
	}
	return all
}

func FuzzRegisterKeepsEveryLine(f *testing.F) {
	f.Add("\ufeff| `a` | s |\r\n\n| `A` |\n| `a~register:3` |\nLANDING — lane a\n\xff\x00")
	f.Add(strings.Repeat("note\n| `a` |\n", piece))
	f.Fuzz(func(t *testing.T, text string) {
		all := deriveEverything(t, &tree{register: fileWith(register.RegisterPath, "", text)})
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
		twins := &tree{
			register: fileWith(register.RegisterPath, "", ""),
			logs:     []*file{fileWith("lanes/log/a", "a", text), fileWith("lanes/log/a.md", "a", text)},
		}
		var kept []int64
		ids := map[string]bool{}
		for _, line := range deriveEverything(t, twins).LogLines {
			if kept, ids[line.RecordID] = append(kept, *line.Ordinal), true; line.Readable() && !json.Valid([]byte(*line.PayloadFields)) {
				t.Fatalf("payload_fields is %s", *line.PayloadFields)
			}
		}
		if want := slices.Repeat(ordinalsOf(text, register.Line.YieldsNothing), 2); !slices.Equal(kept, want) || len(ids) != len(want) {
			t.Fatalf("kept lines %v of %v, under %d ids", kept, want, len(ids))
		}
	})
}

func FuzzInventory(f *testing.F) {
	tree := strings.ReplaceAll("TREE|w|a|o|/p|b||RUNNING|3||1|||x|-1|p\n", "|", record.US)
	f.Add(tree + tree + "UNREAD\x1fw\x1fa\x1fwhy)")
	f.Add("PARTIAL\x1fw\x1fwhy")
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := ParseInventory(text)
		if err != nil {
			return
		}
		ids, trees := map[string]bool{}, 0
		for _, row := range rows {
			if ids[row.RecordID] = true; strings.HasPrefix(InventoryLine(&row), "TREE") {
				trees++
			}
		}
		listed := ordinalsOf(text, func(line register.Line) bool { return !strings.HasPrefix(line.Clean(), "TREE") })
		if trees != len(listed) || len(ids) != len(rows) {
			t.Fatalf("%d trees of %d, and %d ids for %d rows", trees, len(listed), len(ids), len(rows))
		}
	})
}
