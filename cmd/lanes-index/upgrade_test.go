package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pressly/goose/v3"

	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/testbed"
)

// loadReleasedStore fills the store as the released binary did, at this checkout's commit.
func loadReleasedStore(t *testing.T, e *testbed.Estate, schema int) {
	t.Helper()
	const dumpedCommit = "e41974768622352bbf2937b1db870d31ca25393b"
	dump := readFile(t, testbed.Project(fmt.Sprintf("testdata/released/%s-%d.sql", e.Store.Kind, schema)))
	testbed.Must(t, e.Store.ExecAs(e.Store.Writer, strings.ReplaceAll(dump, dumpedCommit, e.Git("rev-parse", "HEAD"))))
}

func rowsOfOtherWriters(e *testbed.Estate) []string {
	return slices.DeleteFunc(e.Store.Dump(), func(row string) bool {
		return strings.HasPrefix(row, "derivations: ") || !strings.Contains(row, ": ledger:") && !strings.Contains(row, ": inventory:")
	})
}

func TestReleasedStoresUpgradeWhole(t *testing.T) {
	t.Parallel()
	for _, schema := range []int{2, 3, 4} {
		t.Run(fmt.Sprint("schema ", schema), func(t *testing.T) {
			t.Parallel()
			testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) { upgradeAndHandBack(t, e, schema) })
		})
	}
}

func upgradeAndHandBack(t *testing.T, e *testbed.Estate, schema int) {
	t.Helper()
	loadReleasedStore(t, e, schema)
	rows := func() []string { return e.Store.Dump("applied_utc", "version", "commit_sha", "revision", "memo") }
	released, others := rows(), rowsOfOtherWriters(e)
	same(t, "rows that cannot be derived here", 14, len(others))

	e.Expect(0, fmt.Sprint("schema ", record.Schema), "migrate")
	upgraded := rows()
	same(t, "rows after the upgrade", len(released), len(upgraded))
	for i, row := range released {
		if !strings.HasPrefix(upgraded[i], row) { // it may have gained columns
			t.Errorf("%s\nbecame %s", row, upgraded[i])
		}
	}
	e.Expect(0, "", "sync")
	same(t, "other writers' rows after a sync", others, rowsOfOtherWriters(e))
	e.Expect(0, "nothing differs", "reconcile")
	e.Expect(0, "read: index", "incidents", "--index")
	e.Expect(0, "inventory:Heron synced", "worktrees", "--index")

	e.Expect(0, fmt.Sprint("now at schema ", schema), "migrate", "--to", fmt.Sprint(schema))
	same(t, "rows handed back", len(released), len(e.Store.Dump()))
	same(t, "their schema", fmt.Sprint(schema), e.Store.Text("SELECT DISTINCT schema_version FROM log_lines"))
}

func TestStockGooseBuildsWhatWeWould(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		dialect := goose.DialectSQLite3
		if e.Store.Kind == config.Postgres {
			dialect = goose.DialectPostgres
		}
		db := e.Store.Open(e.Store.Writer)
		defer db.Close()
		provider, err := goose.NewProvider(dialect, db, os.DirFS(testbed.Project("migrations/"+e.Store.Kind)))
		testbed.Must(t, err)
		_, err = provider.Up(t.Context())
		testbed.Must(t, err)
		e.Expect(0, "nothing to apply", "migrate", "--dry-run")
		e.Expect(0, "upserted", "sync")

		// Goose can read what we record, too.
		e.Store.Wipe()
		e.Expect(0, "applied", "migrate")
		pending, err := provider.HasPending(t.Context())
		testbed.Must(t, err)
		same(t, "goose has pending migrations", false, pending)
	})
}
