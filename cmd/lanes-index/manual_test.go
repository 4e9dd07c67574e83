package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// codeBlocksInManual returns the code blocks of one language in a page of the manual.
func codeBlocksInManual(t *testing.T, page, language string) (blocks []string) {
	t.Helper()
	for _, rest := range strings.Split(readFile(t, testbed.ProjectPath("docs/"+page)), "```"+language+"\n")[1:] {
		block, _, _ := strings.Cut(rest, "```")
		blocks = append(blocks, block)
	}
	return blocks
}

func TestQueriesOfTheManualGiveTheirRowsOnBothEngines(t *testing.T) {
	t.Parallel()
	queries := strings.Split(codeBlocksInManual(t, "schema.md", "sql")[0], "\n\n")
	// The keys are the start of each query's comment.
	want := map[string]string{
		"-- What each":    "a|legacy|acme/kiln#1 a|legacy|acme/kiln#20 a|legacy|acme/kiln#21 b|legacy|KILN#01 b|legacy|acme/kiln#2",
		"-- Landing time": "acme/kiln|1|30",
		"-- Collisions":   "acme/kiln#1|2",
		"-- Stale claims": "a|acme/kiln#1|03T08:00",
		"-- The rulings":  "09:00|b|kiln#021 — wait 10:00|b|go",
		"-- Each landing": "acme/kiln|7|b|2|09:30",
		"-- What is froz": "acme/kiln|b|11:00",
		"-- Lanes that":   "a|03T09:00|3",
		"-- Work that":    "Osprey|widget-1|/work/my projects/widget",
		"-- Lines that":   `lanes/log/b.md|7|no " — " after the verb`,
	}
	expectEqual(t, "queries", len(want), len(queries))
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		testbed.Must(t, os.RemoveAll(filepath.Join(e.Workspace, "lanes")))
		story.Land(e, `
			repos.tsv: kiln\tacme/kiln
			03T08:00 a CLAIMED acme/kiln#1
			03T08:00 a CLAIMED acme/kiln#20
			03T09:00 a OPENED acme/kiln#21 ← acme/kiln#20
			01T08:00 b CLAIMED acme/kiln#2
			11:00 b CLAIMED acme/kiln#2
			11:00 b CLAIMED KILN#01
			09:00 b RULED → kiln#021 — wait
			10:00 b RULED acme/kiln#21 — go
			09:30 b LANDED acme/kiln#7
			log/b.md: junk
			09:00 b [LANDING] PR #7 into acme/kiln main
			09:10 b [LANDING] PR #7 into acme/kiln main
			09:30 b [LANDED] PR #7
			11:00 b [HOLD] kiln main`, story.Now)
		e.Expect(0, "upserted", "sync")
		e.Expect(0, "upserted", "sync", "--source", "inventory")
		for start, rows := range want {
			query := queries[slices.IndexFunc(queries, func(query string) bool { return strings.HasPrefix(query, start) })]
			table, err := csv.NewReader(strings.NewReader(e.Expect(0, "", "sql", "--format", "csv", "--", query).Stdout)).ReadAll()
			testbed.Must(t, err)
			var got []string
			for _, row := range table[1:] {
				got = append(got, story.ShortenStamps(strings.Join(row, "|")))
			}
			expectEqual(t, start, slices.Sorted(strings.FieldsSeq(rows)), slices.Sorted(strings.FieldsSeq(strings.Join(got, " "))))
		}
	})
}

func TestTheManualsRegisterCounts(t *testing.T) {
	t.Parallel()
	e, blocks := testbed.New(t, config.SQLite), codeBlocksInManual(t, "register.md", "text")
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Workspace, "lanes")))
	e.Write("lanes/log/kiln-1.md", blocks[0]+blocks[1])
	e.Write("lanes/LANES.md", blocks[2])
	e.Land()
	e.Expect(0, "", "check")
	e.Expect(0, "upserted", "sync")
	expectEqual(t, "the lane", "PAUSED|2026-10-05T10:50:00Z|no answer", e.Store.Text("SELECT state || '|' || last_utc || '|' || reason FROM lane_states"))
	expectEqual(t, "lines that count", fmt.Sprint(strings.Count(strings.Join(blocks, ""), " — lane ")), e.Store.Text("SELECT count(*) FROM events"))
}
