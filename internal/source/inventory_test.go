package source

import (
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

func FuzzInventory(f *testing.F) {
	treeLine := strings.ReplaceAll("TREE|w|a|o|/p|b||RUNNING|3||1|||x|-1|p\n", "|", record.UnitSeparator)
	f.Add(treeLine + treeLine + "UNREAD\x1fw\x1fa\x1fwhy)")
	f.Add("PARTIAL\x1fw\x1fwhy")
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := ParseInventory(text)
		if err != nil {
			return
		}
		ids, treeRows := map[string]bool{}, 0
		for _, row := range rows {
			if ids[row.RecordID] = true; strings.HasPrefix(InventoryLine(&row), "TREE") {
				treeRows++
			}
		}
		treeLines := slices.DeleteFunc(slices.Collect(register.Lines(text, 1)), func(line register.Line) bool { return !strings.HasPrefix(line.Clean(), "TREE") })
		if treeRows != len(treeLines) || len(ids) != len(rows) {
			t.Fatalf("%d trees of %d, and %d ids for %d rows", treeRows, len(treeLines), len(ids), len(rows))
		}
	})
}
