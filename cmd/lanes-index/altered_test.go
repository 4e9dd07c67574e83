package main

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// These tests check what commands do with a store that somebody has altered by hand, and what a repair keeps.

// applyPrintedFixes runs each SQL fix that `migrate --check` prints, and fails unless `migrate --check` then passes.
func applyPrintedFixes(t *testing.T, e *testbed.Estate) {
	t.Helper()
	for _, difference := range decodeJSON[migrateReport](t, e.Expect(1, "", "migrate", "--check", "--json").Stdout).Differences {
		mustRunSQL(t, e, difference.Fix)
	}
	e.Expect(0, "as the migrations build it", "migrate", "--check")
}

func TestAWriteFailsBeforeItReplacesARowWithAnotherKey(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Log("a", "CLAIMED", "acme/new#1")
		e.Land()
		e.Expect(0, "upserted", "sync")
		e.Store.Exec("CREATE UNIQUE INDEX mine ON log_lines (lane, verb, object) WHERE lane = 'a'")
		before := e.Store.Dump()
		e.Log("a", "CLAIMED", "acme/new#1")
		e.Land()
		e.Expect(1, "migrate --check", "sync")
		e.Expect(1, "migrate --check", "reconcile")
		expectEqual(t, "the store", before, e.Store.Dump())
		applyPrintedFixes(t, e)
		e.Expect(0, "upserted", "sync")
		expectEqual(t, "the lane's lines", "2", e.Store.Text("SELECT count(*) FROM log_lines WHERE lane = 'a'"))
	})
}

func TestATriggerThatDropsRowsStopsTheSyncAndOneThatOnlyWatchesDoesNot(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		watching := "CREATE TABLE seen (n int); CREATE TRIGGER watch AFTER INSERT ON freezes BEGIN INSERT INTO seen VALUES (1); END"
		dropping := "CREATE TRIGGER lose BEFORE INSERT ON freezes BEGIN SELECT RAISE(IGNORE); END"
		if e.Store.Kind == config.Postgres {
			watching = "CREATE FUNCTION nothing() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'; CREATE TRIGGER watch AFTER INSERT ON freezes FOR EACH ROW EXECUTE FUNCTION nothing()"
			dropping = "CREATE TRIGGER lose BEFORE INSERT ON freezes FOR EACH ROW EXECUTE FUNCTION nothing()"
		}
		e.Expect(0, "applied", "migrate")
		e.Store.Exec(watching)
		e.Expect(0, "upserted", "sync")
		e.Store.Exec(dropping)
		story.Land(e, "-9h a [HOLD] acme/new main", time.Now())
		e.Expect(1, "freezes has a trigger that can drop or change rows", "sync")
		e.Expect(0, "acme/new has been frozen", "incidents", "--index")
		applyPrintedFixes(t, e)
		e.Expect(0, "upserted", "sync")
		e.Expect(0, "read: index", "incidents", "--index")
	})
}

func TestAnUnloggedTableIsNotBelievedAfterACrash(t *testing.T) {
	t.Parallel()
	e := testbed.NewWithOwnPostgres(t)
	story.Land(e, "-9h a [HOLD] acme/new main", time.Now())
	e.Expect(0, "upserted", "sync")
	e.Store.Exec("ALTER TABLE freezes SET UNLOGGED")
	e.RestartPostgres()
	expectEqual(t, "the freezes that the crash left", "0", e.Store.Text("SELECT count(*) FROM freezes"))
	e.Expect(0, "acme/new has been frozen", "incidents", "--index")
	e.Expect(1, "freezes is unlogged", "sync")
	applyPrintedFixes(t, e)
	e.Expect(0, "read: sources (index wiped", "incidents", "--index")
	e.Expect(0, "upserted", "sync")
	if r := e.Expect(0, "acme/new has been frozen", "incidents", "--index"); !strings.Contains(r.Stderr, "read: index") {
		t.Error(r.Stderr)
	}
}

func TestWhatIsMadeAnewKeepsItsGrants(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	s, charts := e.Store, e.Store.Reader+"_charts"
	grants := func() string {
		return s.Text(`SELECT table_name, column_name, is_grantable FROM information_schema.column_privileges WHERE grantee = '` + charts + `' AND column_name IN ('lane', 'state') ORDER BY 1, 2`)
	}
	e.Expect(0, "now at schema 1", "migrate", "--to", "1")
	s.Exec(fmt.Sprintf("CREATE ROLE %s; GRANT SELECT ON holds TO %[1]s WITH GRANT OPTION", charts))
	e.Expect(0, "applied", "migrate")
	s.Exec(fmt.Sprintf("GRANT SELECT (lane) ON current_holds, freezes TO %s; CREATE ROLE %[1]s_ledger; ALTER TABLE swap_states OWNER TO %[1]s_ledger; GRANT SELECT ON swap_states TO %s", charts, s.Writer))
	const want = "current_holds|lane|NO\nfreezes|lane|NO\nholds|lane|YES"
	expectEqual(t, "after an upgrade", want, grants())

	const widen = "CREATE OR REPLACE VIEW holds AS SELECT source, lane, object, verb, utc, session, file, ordinal, raw FROM log_lines"
	s.Exec(widen)
	e.Expect(0, "restored the definition of holds", "migrate")
	expectEqual(t, "after migrate has made two views anew", want, grants())
	s.Exec(widen + "; ALTER TABLE freezes ADD COLUMN mine text; ALTER TABLE swap_states ADD COLUMN mine text")
	applyPrintedFixes(t, e)
	expectEqual(t, "after the fixes", want, grants())
	expectEqual(t, "the ledger's owner", charts+"_ledger", s.Text("SELECT tableowner FROM pg_tables WHERE tablename = 'swap_states'"))
}

func TestADifferenceNamesTheViewsThatItsFixCannotKeep(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	e.Expect(0, "applied", "migrate")
	e.Store.Exec(`ALTER TABLE lanes ADD COLUMN mine text; CREATE VIEW one AS SELECT mine FROM lanes;
		CREATE MATERIALIZED VIEW two AS SELECT lane FROM lanes; CREATE VIEW spared WITH (security_barrier) AS SELECT lane FROM lanes`)
	e.Expect(1, "The fix cannot keep materialized view two or view one: drop that first, and make it again afterwards. The fix points view spared at the new table", "migrate", "--check")
	e.Store.Exec("DROP VIEW one; DROP MATERIALIZED VIEW two")
	applyPrintedFixes(t, e)
	expectEqual(t, "the options of the view that stays", "{security_barrier=true}", e.Store.Text("SELECT reloptions FROM pg_class WHERE relname = 'spared'"))
}

func TestACheckBesideAMigrationSeesNoDrift(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "applied", "migrate")
		for round := range 12 {
			migration := e.Start("lanes-index", "migrate", "--to", fmt.Sprint(4+round%2*2))
			checks := []*exec.Cmd{e.Start("lanes-index", "migrate", "--check", "--json"), e.Start("lanes-index", "migrate", "--check", "--json")}
			for _, check := range checks {
				for _, difference := range decodeJSON[migrateReport](t, e.Wait(check).Stdout).Differences {
					if difference.Problem != "the migration is pending" {
						t.Errorf("%+v", difference)
					}
				}
			}
			expectEqual(t, "the migration's exit code", 0, e.Wait(migration).Exit)
		}
	})
}

func TestASQLiteFixStopsAtAnErrorAndNamesTheViewThatItBreaks(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Expect(0, "applied", "migrate")
	e.Store.Exec("CREATE VIEW mine AS SELECT state FROM swap_states; ALTER TABLE swap_states RENAME COLUMN state TO phase")
	difference := decodeJSON[migrateReport](t, e.Expect(1, "The fix cannot keep view mine", "migrate", "--check", "--json").Stdout).Differences[0]
	paste := func() testbed.Result {
		return e.Wait(e.Start("sh", "-c", `printf '%s\n' "$1" | sqlite3 "$2"`, "-", difference.Fix, e.Store.Path))
	}
	expectEqual(t, "the first paste", testbed.Result{}, paste())
	e.Store.Exec("INSERT INTO swap_states VALUES ('ledger:Heron', 's', 'mill-1', NULL, 7, 'SWAPPED', NULL, 'd', NULL, 'then', 1)")
	if again := paste(); !strings.Contains(again.Stderr, "already exists") {
		t.Errorf("the second paste gave %+v", again)
	}
	expectEqual(t, "the ledger's row", "SWAPPED", e.Store.Text("SELECT state FROM swap_states"))
}
