package migrate_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/store/driver"
	"lanes-index/internal/store/migrate"
	"lanes-index/internal/store/postgres"
	"lanes-index/internal/store/sqlite"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

func TestMain(m *testing.M) { os.Exit(testbed.Suite{M: m}.Run()) }

var (
	latestGoal    = migrate.Goal{Schema: record.Schema, CheckViews: true, ByPerson: true}
	silentWatcher = migrate.Watcher{Locked: func() {}}
)

// migratorOf returns a Migrator that has inspected the estate's store. It opens a new connection, as each run of the
// program does.
func migratorOf(t *testing.T, e *testbed.Estate) *migrate.Migrator {
	t.Helper()
	cfg := e.Config()
	open := func() (driver.Conn, error) { return sqlite.Open(t.Context(), cfg.SQLite, driver.AsWriter) }
	if cfg.Store == config.Postgres {
		open = func() (driver.Conn, error) { return postgres.Open(t.Context(), cfg, driver.AsWriter) }
	}
	conn, err := open()
	testbed.Must(t, err)
	t.Cleanup(conn.Close)
	m := migrate.New(conn, cfg)
	testbed.Must(t, m.Inspect(t.Context()))
	return m
}

// applyAndSummarize migrates the store, and returns one line such as "3 to 5: [false false] []". The line has the
// schemas before and after, whether each step was a Down, and the names of the repairs.
func applyAndSummarize(t *testing.T, e *testbed.Estate, goal migrate.Goal) []string {
	t.Helper()
	plan, err := migratorOf(t, e).Apply(t.Context(), goal, silentWatcher)
	testbed.Must(t, err)
	return []string{fmt.Sprint(plan.From, " to ", plan.To, ": ", story.Table(plan.Steps, "Down"), " ", plan.Repaired())}
}

func driftOf(t *testing.T, e *testbed.Estate) []driver.Difference {
	t.Helper()
	found, err := migratorOf(t, e).Check(t.Context(), record.Schema)
	testbed.Must(t, err)
	return found.Drift
}

func TestEachStepRunsOnceInEitherDirection(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		applyAndSummarize(t, e, migrate.Goal{Schema: 3, ByPerson: true})
		if err := migratorOf(t, e).CheckReadable(); fault.KindOf(err) != fault.UnknownSchema {
			t.Errorf("an older schema is readable: %v", err)
		}
		story.Expect(t, "3 to 5: [false false] []", applyAndSummarize(t, e, migrate.Goal{Schema: 5, ByPerson: true}))
		story.Expect(t, "5 to 5: [] []", applyAndSummarize(t, e, migrate.Goal{Schema: 5, ByPerson: true}))
		story.Expect(t, "5 to 4: [true] []", applyAndSummarize(t, e, migrate.Goal{Schema: 4, ByPerson: true}))
		story.Expect(t, "4", []string{e.Store.Text("SELECT version FROM schema_version")})
	})
}

func TestOnlyAPersonUpgradesASharedStore(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		applyAndSummarize(t, e, migrate.Goal{Schema: 4, ByPerson: true})
		_, err := migratorOf(t, e).Plan(t.Context(), migrate.Goal{Schema: record.Schema})
		if refused := fault.KindOf(err) == fault.Refused; refused != (e.Store.Kind == config.Postgres) {
			t.Errorf("a sync's upgrade gave %v", err)
		}
	})
}

func TestWhatWasDroppedIsFoundAndRestored(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		applyAndSummarize(t, e, latestGoal)
		e.Store.Exec("DROP TABLE lost_lines; DROP INDEX landings_by_number; DELETE FROM goose_db_version WHERE version_id > 2")
		m := migratorOf(t, e)
		if m.HasAllTablesAndViews() || fault.KindOf(m.CheckReadable()) != fault.Wiped {
			t.Errorf("a store that lacks a table is readable: %v", m.CheckReadable())
		}
		story.Expect(t, "landings_by_number\nlost_lines\nthe rows of goose_db_version", slices.Sorted(slices.Values(story.Table(driftOf(t, e), "Object"))))
		plan, err := m.Apply(t.Context(), latestGoal, silentWatcher)
		testbed.Must(t, err)
		// No migration file runs again, though goose's table has lost the rows of the later migrations.
		story.Expect(t, "", story.Table(plan.Steps, "File"))
		story.Expect(t, "", story.Table(driftOf(t, e), "Object"))
	})
}

func TestTheFixOfADifferenceMendsIt(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		applyAndSummarize(t, e, latestGoal)
		e.Store.Exec("ALTER TABLE freezes ADD COLUMN mine text; CREATE TABLE my_own (n integer); CREATE INDEX my_index ON freezes (note)")
		differences := driftOf(t, e)
		story.Expect(t, "freezes.mine", story.Table(differences, "Object"))
		e.Store.Exec(differences[0].Fix)
		story.Expect(t, "", story.Table(driftOf(t, e), "Object"))
	})
}

func TestAScriptDoesWhatApplyWouldAndIsNotRun(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		applyAndSummarize(t, e, migrate.Goal{Schema: 4, ByPerson: true})
		_, script, err := migratorOf(t, e).Script(t.Context(), latestGoal)
		testbed.Must(t, err)
		story.Expect(t, "4", []string{e.Store.Text("SELECT version FROM schema_version")})
		// Only the sqlite3 shell understands dot commands, so they are removed.
		shellCommands := regexp.MustCompile(`(?m)^\.\w+ .*`)
		testbed.Must(t, e.Store.ExecAs(e.Store.Writer, shellCommands.ReplaceAllString(script, "")))
		story.Expect(t, fmt.Sprintf("%d to %[1]d: [] []", record.Schema), applyAndSummarize(t, e, latestGoal))
	})
}
