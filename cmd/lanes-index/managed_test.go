package main

import (
	"fmt"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

// These tests cover the ways in which a managed Postgres service differs from a server that you run yourself.

func TestNoSettingOfTheDatabaseChangesWhatIsReadOrWritten(t *testing.T) {
	t.Parallel()
	plain, odd := testbed.New(t, config.Postgres), testbed.New(t, config.Postgres)
	for _, setting := range []string{
		"quote_all_identifiers = on", "standard_conforming_strings = off", "array_nulls = off", "transform_null_equals = on", "TimeZone = 'Asia/Kathmandu'",
		"DateStyle = 'German, DMY'", "IntervalStyle = iso_8601", "extra_float_digits = -15", "bytea_output = escape", "search_path = pg_catalog",
		"client_encoding = LATIN1", "default_transaction_isolation = serializable", "client_min_messages = debug1", "enable_seqscan = off",
	} {
		odd.Store.Exec(fmt.Sprintf("ALTER ROLE %s SET %s; ALTER ROLE %s SET %[2]s", odd.Store.Writer, setting, odd.Store.Reader))
	}
	answers := func(e *testbed.Estate) (outputs []string) {
		e.Expect(0, "upserted", "sync")
		e.Expect(0, "as the migrations build it", "migrate", "--check")
		e.Expect(0, "nothing differs", "reconcile")
		for _, question := range [][]string{
			{"sql", `SELECT object, since_at, since_at - '2026-01-02', 1 / 3.0::float8, '\', 'é'::bytea FROM current_holds ORDER BY 1, 2`},
			{"search", "--index", "--json", "—", "widget"}, {"holds", "--index", "--json"},
		} {
			outputs = append(outputs, e.Expect(0, "", question...).Stdout)
		}
		return outputs
	}
	expectEqual(t, "the answers", answers(plain), answers(odd))
}

func TestAPoolersLoginIsNotTakenForARole(t *testing.T) {
	t.Parallel()
	for name, login := range map[string]func(role string) string{
		"with a project after the role": func(role string) string { return role + ".abcdefghijklmnopqrst" },
		"under another name":            func(role string) string { return "pool-" + role },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := testbed.NewWithOwnPostgres(t)
			s := e.Store
			e.TrustEveryLogin()
			pooler := testbed.NewProxy(t, s.Server)
			pooler.Logins = map[string]string{login(s.Writer): s.Writer, login(s.Reader): s.Reader}
			e.Configure(strings.NewReplacer(s.Writer, login(s.Writer), s.Reader, login(s.Reader)).Replace(s.SettingsAt(pooler.Address)))
			s.Exec(fmt.Sprintf("DROP SCHEMA lanes_index; DROP ROLE %s, %s", s.Writer, s.Reader))
			provision := []string{"migrate", "--print-provisioning"}
			if name == "under another name" {
				provision = append(provision, "--writer-role", s.Writer, "--reader-role", s.Reader)
			}
			s.Exec(e.Expect(0, "CREATE ROLE "+s.Writer+" LOGIN", provision...).Stdout)

			expectEqual(t, "the warnings", "", e.Expect(0, "now at schema 4", "migrate", "--to", "4").Stderr)
			mustRunSQL(t, e, e.Expect(0, "", "migrate", "--sql").Stdout)
			s.Exec("DROP TABLE lane_sessions; REVOKE SELECT ON lanes FROM " + s.Reader)
			// `migrate --check` connects as the reader, and can work out the writer's role only if the writer's login
			// starts with the role's name.
			if name == "with a project after the role" {
				s.Exec("REVOKE INSERT ON lanes FROM " + s.Writer)
			}
			applyPrintedFixes(t, e)
			e.Expect(0, "upserted", "sync")
			e.Expect(0, "read: index", "holds", "--index")
		})
	}
}

// Postgres 16 and later give a database's owner no power over roles that the owner did not create. In earlier versions,
// an owner without CREATEROLE is just as powerless.
func TestAnOwnerWhoDidNotCreateTheRolesCanProvision(t *testing.T) {
	t.Parallel()
	for _, attribute := range []string{"CREATEROLE", "NOCREATEROLE"} {
		e := testbed.New(t, config.Postgres)
		s, owner := e.Store, e.Store.Writer+"_owner"
		s.Exec(fmt.Sprintf("DROP SCHEMA lanes_index; CREATE ROLE %s LOGIN %s PASSWORD '%s'; ALTER DATABASE %s OWNER TO %[1]s", owner, attribute, testbed.Password, s.Database))
		script := e.Expect(0, "", "migrate", "--print-provisioning").Stdout
		if strings.Contains(script, "TO CURRENT_USER") {
			t.Error("a grant to CURRENT_USER is reported to crash Supabase's server")
		}
		testbed.Must(t, s.ExecAs(owner, script))
		expectEqual(t, "the warnings", "", e.Expect(0, "now at schema", "migrate").Stderr)
		testbed.Must(t, s.ExecAs(owner, script))
		e.Expect(0, "upserted", "sync")
		e.Expect(0, "as the migrations build it", "migrate", "--check")
		e.Expect(0, "read: index", "holds", "--index")
	}
}
