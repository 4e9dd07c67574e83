package main

import (
	"strings"
	"testing"

	"lanes-index/internal/testbed"
)

func TestQueriesOfTheManualGiveRowsOnBothEngines(t *testing.T) {
	t.Parallel()
	_, block, _ := strings.Cut(readFile(t, testbed.Project("docs/schema.md")), "```sql\n")
	block, _, _ = strings.Cut(block, "```")
	queries := strings.Split(block, "\n\n")
	if len(queries) < 5 {
		t.Fatalf("found only %q", queries)
	}
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "upserted", "sync")
		e.Expect(0, "upserted", "sync", "--source", "inventory")
		for _, query := range queries {
			if r := e.Run("sql", "--format", "csv", "--", query); r.Exit != 0 || strings.Count(r.Stdout, "\n") < 2 {
				t.Errorf("%s\ngave %+v", query, r)
			}
		}
	})
}
