package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

// runInSQLClient runs SQL as a person would: in sqlite3, or in psql as the administrator.
func runInSQLClient(t *testing.T, e *testbed.Estate, sql string) testbed.Result {
	t.Helper()
	s, path := e.Store, filepath.Join(e.Root, "script.sql")
	testbed.WriteFile(t, path, sql)
	if s.Kind == config.Postgres {
		return e.Wait(e.Start("env", "PGPASSWORD="+testbed.Password, testbed.PostgresProgramPath(t, "psql"), "--no-psqlrc", "-v", "ON_ERROR_STOP=1", "-f", path, s.URL("postgres")))
	}
	if _, err := exec.LookPath("sqlite3"); err != nil {
		testbed.Skip(t, "install sqlite3")
	}
	testbed.Must(t, os.MkdirAll(filepath.Dir(s.Path), 0o700))
	return e.Wait(e.Start("sh", "-c", `sqlite3 "$1" <"$2"`, "sh", s.Path, path))
}

func mustRunSQL(t *testing.T, e *testbed.Estate, sql string) {
	t.Helper()
	if r := runInSQLClient(t, e, sql); r.Exit != 0 {
		t.Fatalf("%s\n%+v", sql, r)
	}
}

// describeWholeStore returns a store's SQL definitions, owning roles, grants, comments, applied migrations and rows, as
// text to compare.
func describeWholeStore(e *testbed.Estate) string {
	s := e.Store
	definitions := "SELECT sql FROM sqlite_master UNION ALL SELECT journal_mode FROM pragma_journal_mode ORDER BY 1"
	if s.Kind == config.Postgres {
		definitions = `SELECT concat_ws(' ', c.relname, a.attname, format_type(a.atttypid, a.atttypmod), a.attnotnull, col_description(c.oid, a.attnum),
				pg_get_userbyid(c.relowner), c.relacl, pg_get_viewdef(c.oid), pg_get_indexdef(c.oid))
			FROM pg_class AS c JOIN pg_attribute AS a ON a.attrelid = c.oid AND a.attnum > 0 WHERE c.relnamespace = 'lanes_index'::regnamespace
			UNION ALL SELECT defaclacl::text FROM pg_default_acl ORDER BY 1`
	}
	text := s.Text(definitions) + s.Text("SELECT version_id FROM goose_db_version ORDER BY 1") + strings.Join(s.Dump("indexed_utc", "applied_utc"), "\n")
	return strings.NewReplacer("estate_"+strings.TrimPrefix(s.Database, "estate_")+"_", "", e.Git("rev-parse", "HEAD"), "").Replace(text)
}

func TestMigrateAsAScriptBuildsTheSameStore(t *testing.T) {
	t.Parallel()
	for _, store := range []string{config.SQLite, config.Postgres} {
		for from := range 5 {
			t.Run(fmt.Sprint(store, "/from ", from), func(t *testing.T) {
				t.Parallel()
				direct, scripted := testbed.New(t, store), testbed.New(t, store)
				for _, e := range []*testbed.Estate{direct, scripted} {
					if from > 0 {
						loadReleasedStore(t, e, max(from, 2))
					}
					if from == 1 { // The Python indexer leaves schema 1, without goose's table.
						e.Expect(0, "rolled back", "migrate", "--to", "1")
						e.Store.Exec("DROP TABLE goose_db_version")
					}
				}
				direct.Expect(0, "applied", "migrate")
				script := scripted.Expect(0, "COMMIT;", "migrate", "--sql").Stdout
				scripted.Expect(0, "pending 0000", "migrate", "--dry-run")
				mustRunSQL(t, scripted, script)
				scripted.Expect(0, "as the migrations build it", "migrate", "--check")
				waiting := decodeJSON[migrateReport](t, scripted.Expect(0, "", "migrate", "--check", "--json").Stdout).ToDerive
				expectEqual(t, "whether a register waits", from >= 3, len(waiting) > 0)
				nextRun := decodeJSON[migrateReport](t, scripted.Expect(0, "", "migrate", "--json").Stdout)
				expectEqual(t, "files that migrate then applies", 0, len(nextRun.Applied))
				expectEqual(t, "what it derives", waiting, nextRun.Derived)
				expectEqual(t, "the store", describeWholeStore(direct), describeWholeStore(scripted))
				scripted.Expect(0, "nothing is pending", "migrate", "--sql")

				direct.Expect(0, "rolled back", "migrate", "--to", "3")
				mustRunSQL(t, scripted, scripted.Expect(0, "", "migrate", "--sql", "--to", "3").Stdout)
				expectEqual(t, "the store, rolled back", describeWholeStore(direct), describeWholeStore(scripted))
			})
		}
	}
}

func TestScriptServesAWriterThatMayCreateNothing(t *testing.T) {
	t.Parallel()
	for name, provisioning := range map[string]string{
		"no schema": "DROP SCHEMA lanes_index", "a schema of the administrator's": "ALTER SCHEMA lanes_index OWNER TO postgres; GRANT USAGE ON SCHEMA lanes_index TO WRITER",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := testbed.New(t, config.Postgres)
			e.Store.Exec(strings.ReplaceAll(provisioning, "WRITER", e.Store.Writer))
			e.Expect(2, "lacks CREATE", "migrate")
			mustRunSQL(t, e, e.Expect(0, "", "migrate", "--sql").Stdout)
			e.Expect(0, "upserted", "sync")
			e.Expect(0, "as the migrations build it", "migrate", "--check")
			e.Expect(0, "nothing to apply", "migrate")
		})
	}
}
