package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pressly/goose/v3"

	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// loadReleasedStore loads the dump of a store that a released binary wrote at this schema, as if it had indexed the
// estate's commit.
func loadReleasedStore(t *testing.T, e *testbed.Estate, schema int) {
	t.Helper()
	const dumpedCommit = "e41974768622352bbf2937b1db870d31ca25393b"
	dump := readFile(t, testbed.ProjectPath(fmt.Sprintf("testdata/released/%s-%d.sql", e.Store.Kind, schema)))
	testbed.Must(t, e.Store.ExecAs(e.Store.Writer, strings.ReplaceAll(dump, dumpedCommit, e.Git("rev-parse", "HEAD"))))
	if e.Store.Kind == config.Postgres { // The dumps have no grants.
		e.Store.Exec("GRANT SELECT ON ALL TABLES IN SCHEMA lanes_index TO " + e.Store.Reader)
	}
}

func ledgerAndInventoryRows(e *testbed.Estate) []string {
	return slices.DeleteFunc(e.Store.Dump(), func(row string) bool {
		return strings.HasPrefix(row, "derivations: ") || !strings.Contains(row, ": ledger:") && !strings.Contains(row, ": inventory:")
	})
}

// rowsWithoutWriteDetails returns a store's rows, without what says when, where and under which schema each was
// written.
func rowsWithoutWriteDetails(e *testbed.Estate) []string {
	return slices.DeleteFunc(e.Store.Dump("indexed_utc", "applied_utc", "schema_version"), func(row string) bool {
		return strings.HasPrefix(row, "derivations: ")
	})
}

func TestReleasedStoresUpgradeWhole(t *testing.T) {
	t.Parallel()
	for _, schema := range []int{2, 3, 4, 5} {
		t.Run(fmt.Sprint("schema ", schema), func(t *testing.T) {
			t.Parallel()
			testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) { upgradeAndRollBack(t, e, schema) })
		})
	}
}

func upgradeAndRollBack(t *testing.T, e *testbed.Estate, schema int) {
	t.Helper()
	loadReleasedStore(t, e, schema)
	rows := func() []string {
		return e.Store.Dump("applied_utc", "version", "commit_sha", "revision", "memo", "problem")
	}
	released, others, provenance := rows(), ledgerAndInventoryRows(e), e.Store.Text("SELECT * FROM provenance ORDER BY source")
	expectEqual(t, "rows that cannot be derived here", 14, len(others))

	if e.Store.Kind == config.Postgres {
		e.Expect(2, "only `lanes-index migrate` upgrades it", "sync")
		e.Expect(2, "other workstations then need this version", "reconcile")
		e.Expect(2, "lanes-index migrate", "sync", "--source", "inventory")
		expectEqual(t, "rows after the refusals", released, rows())
	}
	e.Expect(1, "the migration is pending", "migrate", "--check")
	e.Expect(0, fmt.Sprint("now at schema ", record.Schema), "migrate")
	e.Expect(0, "as the migrations build it", "migrate", "--check")
	expectEqual(t, "the provenance", provenance, e.Store.Text("SELECT * FROM provenance ORDER BY source"))
	upgraded := rows()
	for _, row := range released {
		isLaneState := strings.HasPrefix(row, "lane_states: ") // The upgrade rewrites the text of these rows.
		// A row may have gained columns, so only its start is compared.
		if !isLaneState && !slices.ContainsFunc(upgraded, func(upgradedRow string) bool { return strings.HasPrefix(upgradedRow, row) }) {
			t.Errorf("lost: %s", row)
		}
	}
	if schema >= 3 {
		e.Expect(0, "read: index", "incidents", "--index")
		answers := rowsWithoutWriteDetails(e)
		e.Expect(0, "upserted", "sync")
		expectEqual(t, "the rows once the sources have been read", answers, rowsWithoutWriteDetails(e))
	}
	e.Expect(0, "", "sync")
	expectEqual(t, "other writers' rows after a sync", others, ledgerAndInventoryRows(e))
	e.Expect(0, "nothing differs", "reconcile")
	e.Expect(0, "read: index", "incidents", "--index")
	e.Expect(0, "inventory:Heron synced", "worktrees", "--index")

	e.Expect(0, fmt.Sprint("now at schema ", schema), "migrate", "--to", fmt.Sprint(schema))
	expectEqual(t, "rows handed back", len(released), len(e.Store.Dump()))
	expectEqual(t, "their schema", fmt.Sprint(schema), e.Store.Text("SELECT DISTINCT schema_version FROM provenance WHERE source LIKE 'register:%'"))
}

// awkwardLinesStory is a story with lines that the store does not keep word for word, such as comments, invalid UTF-8
// and a broken line of repos.tsv.
const awkwardLinesStory = "log/crlf.md: # a comment\r\nlog/crlf.md: CLAIMED — lane crlf, session s@w, 2026-10-05T08:00Z, o/r#9\r\n" +
	"log/latin.md: \xe9\nlog/A.md: NOTED — lane A, session s@w, 2026-10-05T08:00Z, lane:A\nrepos.tsv: broken line\n" +
	"log/a.md: # ends in NOTED — lane a, session s@w, 2026-10-05T08:00Z, lane:a\nLANES.md: <<<<<<< HEAD\narchive/LANES-retired.md: prose\n"

type migrateReport struct {
	From, To                  int
	Applied, Pending, Derived []string
	ToDerive                  []string `json:"to_derive"`
	Differences               []struct{ Object, Problem, Fix string }
}

func TestMigrateLeavesEveryRegisterAnswering(t *testing.T) {
	t.Parallel()
	for _, store := range []string{config.SQLite, config.Postgres} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(30, 30))
			people := newTeam(t, store, "acme/dana", story.Random(random, 60)+awkwardLinesStory, "acme/eli", story.Random(random, 60),
				"acme/fay", "STORE: moved\n-9h a [LANDING] PR #1 into o/r main\n-8h a [LANDING EXPIRED] PR #1")
			operator := people[0].Colleague()
			testbed.Must(t, os.RemoveAll(filepath.Join(operator.Home, ".agents")))
			rebuilt := rowsWithoutWriteDetails(operator)
			for _, schema := range []string{"4", "3"} {
				operator.Expect(0, "rolled back", "migrate", "--to", schema)
				provenance := operator.Store.Text("SELECT * FROM provenance ORDER BY source")
				r := operator.Expect(0, "deriving register:acme/eli again (2 of 3)", "migrate", "--json")
				expectEqual(t, "derived", []string{"register:acme/dana", "register:acme/eli", "register:acme/fay"}, decodeJSON[migrateReport](t, r.Stdout).Derived)
				expectEqual(t, "the provenance", provenance, operator.Store.Text("SELECT * FROM provenance ORDER BY source"))
				operator.Expect(0, "of 3 register(s)", argsForAllRegisters("incidents")...)
				if schema == "3" { // Schema 3 does not record that a register is a mirror.
					people[2].Expect(0, " 1 upserted", "sync")
				}
				expectEqual(t, "mirrors", "register:acme/fay", operator.Store.Text("SELECT source FROM derivations WHERE mirror = 1"))
				expectEqual(t, "the store, from schema "+schema, rebuilt, rowsWithoutWriteDetails(operator))
			}
			// The next sync reads everything, and so finds a row that was altered in the store in the meantime.
			operator.Store.Exec("UPDATE log_lines SET raw = 'edited' WHERE source = 'register:acme/eli' AND record_id = 'a:1'")
			people[1].Expect(0, " 1 upserted", "sync")
			people[1].Expect(0, "at the tip", "sync")
		})
	}
}

func TestMigrateThatIsCutShortIsCompletedByTheNext(t *testing.T) {
	t.Parallel()
	t.Run(config.Postgres, func(t *testing.T) {
		t.Parallel()
		e := newTeam(t, config.Postgres, "acme/dana", danasStory, "acme/eli", elisStory)[0]
		wantRows, proxy, partialUpgrades := rowsWithoutWriteDetails(e), throughProxy(t, e), 0
		for cutAt := 1; ; cutAt += 1 + 6*int(record.Flag(!*longRun)) {
			e.Expect(0, "rolled back", "migrate", "--to", "4")
			proxy.Reset(func(trip int) bool { return trip == cutAt })
			e.Run("migrate")
			trips, _ := proxy.Seen()
			proxy.Reset(nil)
			if second := e.Expect(0, "", "migrate").Stdout; strings.Contains(second, "derived") && !strings.Contains(second, "applied") {
				partialUpgrades++
			}
			expectEqual(t, fmt.Sprint("the store after a cut at ", cutAt), wantRows, rowsWithoutWriteDetails(e))
			// Stop once migrate ends before the round trip that was to be cut. Its exit code cannot tell us that, since
			// it also exits 0 when only its closing message is cut.
			if trips < cutAt {
				break
			}
		}
		if partialUpgrades < 2 {
			t.Errorf("only %d cuts fell between the schema and the last register", partialUpgrades)
		}
	})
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
		provider, err := goose.NewProvider(dialect, db, os.DirFS(testbed.ProjectPath("migrations/"+e.Store.Kind)))
		testbed.Must(t, err)
		_, err = provider.Up(t.Context())
		testbed.Must(t, err)
		e.Expect(0, "nothing to apply", "migrate", "--dry-run")
		e.Expect(0, "upserted", "sync")

		// Stock goose can also read the versions that lanes-index records.
		e.Store.Wipe()
		e.Expect(0, "applied", "migrate")
		pending, err := provider.HasPending(t.Context())
		testbed.Must(t, err)
		expectEqual(t, "goose has pending migrations", false, pending)
	})
}
