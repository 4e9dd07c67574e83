package rules_test

import (
	"cmp"
	"slices"
	"testing"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/source/delta"
	"lanes-index/internal/testbed/story"
)

// The rows that these tests expect are worked out from the toolkit's rules, as docs/register.md states them.

// deriveStory returns the rows that a first sync derives from a story, which is a register in short form.
func deriveStory(t *testing.T, text string) record.Set {
	t.Helper()
	return deriveFiles(t, story.Files(text, story.Now))
}

// deriveFiles returns the rows that a first sync derives from a register's files, given by path.
func deriveFiles(t *testing.T, files map[string]string) (all record.Set) {
	t.Helper()
	tree, _ := story.TreeOf(files)
	read, err := delta.Read(t.Context(), tree, delta.Baseline{Toolkit: register.Repos{}})
	if err != nil {
		t.Fatal(err)
	}
	for rows := range read.RowBatches() {
		all.Append(rows)
	}
	return all
}

// rowsOf returns a function for story.Run that derives a story, and prints the named fields of one table's rows in the
// order of their ids.
func rowsOf[Row any](table func(record.Set) []Row, fields string) func(*testing.T, string) []string {
	return func(t *testing.T, text string) []string {
		t.Helper()
		rows := table(deriveStory(t, text))
		id := func(row Row) string { return story.Table([]Row{row}, "RecordID")[0] }
		slices.SortFunc(rows, func(a, b Row) int { return cmp.Compare(id(a), id(b)) })
		return story.Table(rows, fields)
	}
}
