package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/lists"
	"lanes-index/internal/testbed"
)

// drift is SQL that alters a store by hand, and how each difference that `migrate --check` then reports should begin.
// In both, WRITER and READER stand for the names of the Postgres roles.
type drift struct {
	statements string
	want       []string
}

// sqlToEditDefinition returns SQL that replaces one piece of a SQLite table's definition, which ALTER TABLE cannot do.
func sqlToEditDefinition(table, old, replacement string) string {
	return fmt.Sprintf("PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = replace(sql, '%s', '%s') WHERE name = '%s'; PRAGMA writable_schema = RESET", old, replacement, table)
}

// driftsByStore maps each kind of store to the drifts to try on it. Those under the empty key are for both kinds.
var driftsByStore = map[string][]drift{
	"": {
		{"DROP TABLE lane_sessions", []string{"lane_sessions: the table is missing"}},
		{"DROP VIEW freeze_history", []string{"freeze_history: the view is missing"}},
		{"DROP INDEX events_by_time", []string{"events_by_time: the index is missing"}},
		{"DROP INDEX events_by_time; CREATE INDEX events_by_time ON events (sort_epoch)", []string{"events_by_time: the index is defined otherwise"}},
		{"ALTER TABLE lanes DROP COLUMN handoff_path", []string{"lanes.handoff_path: the column is missing"}},
		{"ALTER TABLE lane_states DROP COLUMN closed", []string{"lane_states.closed: the column is missing"}},
		{`ALTER TABLE lanes ADD COLUMN "My note" text`, []string{"lanes.My note: it is a column too many"}},
		{"DROP VIEW freeze_history; CREATE VIEW freeze_history AS SELECT source FROM freezes", []string{"freeze_history: the view is defined otherwise"}},
		{"DROP VIEW freeze_history; CREATE TABLE freeze_history (source text)", []string{"freeze_history: it is a table, and should be a view"}},
		{"ALTER TABLE log_lines RENAME COLUMN written_lane TO writer", []string{"log_lines.written_lane: the column is missing", "log_lines.writer: it is a column too many"}},
		{"ALTER TABLE freezes RENAME COLUMN reason TO why", []string{
			"freezes.reason: the column is missing", "freezes.why: it is a column too many", "freeze_history: the view is defined otherwise",
		}},
		{"ALTER TABLE swap_states RENAME COLUMN state TO phase", []string{"swap_states.state: the column is missing. The fix keeps the rows", "swap_states.phase: it is a column too many"}},
		{"ALTER TABLE transcript_pointers ADD COLUMN mine text", []string{"transcript_pointers.mine: it is a column too many. The fix keeps the rows"}},
		{"ALTER TABLE schema_version RENAME COLUMN version TO v", []string{"schema_version.version: the column is missing", "schema_version.v: it is", "the row of schema_version"}},
		{"ALTER TABLE goose_db_version RENAME COLUMN version_id TO v", []string{"goose_db_version: it lacks a column", "the rows of goose_db_version"}},
		{"ALTER TABLE provenance ADD COLUMN note text", []string{"provenance.note: it is a column too many. The fix keeps the rows"}},
		{"CREATE UNIQUE INDEX \"My Key\" ON log_lines (file, ordinal)", []string{"log_lines: the index "}},
		{"CREATE INDEX by_number ON landings ((100 / attempts)) WHERE attempts > 0", []string{"landings: the index by_number can refuse rows"}},
		{"DELETE FROM schema_version", []string{"the row of schema_version: it does not say"}},
	},
	config.SQLite: {
		{"DROP VIEW holds; CREATE TABLE holds (a)", []string{"holds: it is a table, and should be a view"}},
		{"ALTER TABLE lanes ADD COLUMN width integer AS (length(lane))", []string{"lanes.width: it is a column too many"}},
		{"ALTER TABLE lanes DROP COLUMN handoff_path; ALTER TABLE lanes ADD COLUMN handoff_path text AS (lane)", []string{"lanes.handoff_path: the column is TEXT GENERATED"}},
		{sqlToEditDefinition("lost_lines", "subject   TEXT NOT NULL", "subject TEXT NOT NULL CHECK (subject <> 1) REFERENCES mine"), []string{"lost_lines: its definition has CHECK and REFERENCES"}},
		{"CREATE TRIGGER audit AFTER INSERT ON lanes BEGIN INSERT INTO mine VALUES (1); END", []string{"lanes: the trigger audit"}},
		{sqlToEditDefinition("lane_aliases", "ordinal        INTEGER", "ordinal TEXT"), []string{"lane_aliases.ordinal: the column is TEXT, and should be INTEGER"}},
		{sqlToEditDefinition("lost_lines", "subject   TEXT NOT NULL", "subject TEXT"), []string{"lost_lines.subject: the column is TEXT, and should be TEXT NOT NULL"}},
		{"CREATE TABLE copy AS SELECT * FROM register_notes; DROP TABLE register_notes; CREATE TABLE register_notes (source TEXT NOT NULL, record_id TEXT NOT NULL, ordinal BIGINT, raw TEXT, " +
			"digest TEXT NOT NULL, provenance TEXT, indexed_utc TEXT NOT NULL, schema_version INTEGER NOT NULL); INSERT INTO register_notes SELECT * FROM copy UNION ALL SELECT * FROM copy; DROP TABLE copy",
			[]string{"register_notes: the primary key is missing", "register_notes_by_ordinal: the index is missing"}},
	},
	config.Postgres: {
		{"ALTER TABLE landings RENAME COLUMN attempts TO tries; ALTER TABLE links RENAME COLUMN lane TO who", []string{
			"landings.attempts: the column is missing", "landings.tries", "links.lane: the column is missing", "links.who", "pull_requests: the view is defined otherwise",
		}},
		{"ALTER TABLE lanes DROP COLUMN handoff_path, ADD COLUMN handoff_path text GENERATED ALWAYS AS (lane) STORED", []string{"lanes.handoff_path: the column is text GENERATED"}},
		{"ALTER TABLE swap_states ALTER COLUMN generation TYPE numeric, ALTER COLUMN digest DROP NOT NULL", []string{"swap_states.generation: the column is numeric", "swap_states.digest"}},
		{"DROP VIEW freeze_history; CREATE MATERIALIZED VIEW freeze_history AS SELECT source FROM freezes", []string{"freeze_history: it is a materialized view, and should be a view"}},
		{"ALTER TABLE lanes ADD CHECK (length(lane) < 99), ADD CONSTRAINT my_unique UNIQUE (record_id)", []string{"lanes: the constraint lanes_lane_check", "lanes: the constraint my_unique"}},
		{"ALTER TABLE lanes ADD FOREIGN KEY (source) REFERENCES provenance", []string{"lanes: the constraint lanes_source_fkey", "provenance: the constraint lanes_source_fkey"}},
		{"ALTER TABLE mine ADD COLUMN source text REFERENCES provenance", []string{"provenance: the constraint mine_source_fkey of mine"}},
		{"ALTER TABLE lanes DROP CONSTRAINT lanes_pkey, ADD PRIMARY KEY (source, record_id) DEFERRABLE", []string{"lanes: its primary key is deferrable"}},
		{"CREATE RULE quiet AS ON DELETE TO freezes DO INSTEAD NOTHING", []string{"freezes: the rule quiet"}},
		{"CREATE TABLE more_freezes () INHERITS (freezes)", []string{"freezes: more_freezes inherits from freezes"}},
		{"CREATE PUBLICATION mine FOR TABLE freezes; ALTER TABLE freezes REPLICA IDENTITY NOTHING", []string{"freezes: it is published with no replica identity"}},
		{"ALTER TABLE lane_aliases ALTER COLUMN ordinal TYPE text", []string{"lane_aliases.ordinal: the column is text, and should be bigint"}},
		{`ALTER TABLE lost_lines ALTER COLUMN record_id TYPE text COLLATE "default"`, []string{`lost_lines.record_id: the column is text NOT NULL, and should be text COLLATE "C"`}},
		{"ALTER TABLE lost_lines ALTER COLUMN subject DROP NOT NULL", []string{"lost_lines.subject: the column is text, and should be text NOT NULL"}},
		{"ALTER TABLE lanes ALTER COLUMN lane SET NOT NULL, ALTER COLUMN lane SET DEFAULT 'x'", []string{"lanes.lane: the column is text DEFAULT"}},
		{"ALTER TABLE register_notes DROP CONSTRAINT register_notes_pkey; INSERT INTO register_notes SELECT * FROM register_notes", []string{"register_notes: the primary key is missing"}},
		{"ALTER TABLE lanes DROP CONSTRAINT lanes_pkey, ADD CONSTRAINT my_key PRIMARY KEY (record_id, source)", []string{"lanes: the primary key is (record_id, source)"}},
		{"ALTER TABLE log_lines DROP COLUMN verb CASCADE", []string{
			"log_lines.verb: the column is missing", "log_lines_requests: the index", "log_lines_takeovers: the index", "holds: the view is missing", "current_holds: the view is missing",
		}},
		{"DROP VIEW freeze_history; ALTER TABLE freezes ALTER COLUMN opened_epoch TYPE numeric; CREATE VIEW freeze_history AS SELECT opened_epoch FROM freezes", []string{
			"freezes.opened_epoch: the column is numeric", "freeze_history: the view is defined otherwise",
		}},
		{"CREATE OR REPLACE VIEW holds AS SELECT source, lane, object, verb, utc, session, file, ordinal FROM log_lines", []string{"holds: the view is defined otherwise"}},
		{"CREATE OR REPLACE VIEW holds AS SELECT source, lane, object, verb, utc, session, file, ordinal, raw FROM log_lines", []string{"holds: the view is defined otherwise"}},
		{"GRANT DELETE ON lanes TO READER", []string{"lanes: the reader READER can write"}},
		{"GRANT UPDATE (owner) ON lanes TO PUBLIC", []string{"lanes: the reader READER can write"}},
		{"GRANT pg_write_all_data TO READER", []string{"current_holds: the reader READER can write to it, and perhaps to more, as a member of pg_write_all_data"}},
		{"REVOKE SELECT ON log_lines FROM READER", []string{"log_lines: the reader READER cannot read"}},
		{"REVOKE SELECT ON schema_version FROM READER", []string{"schema_version: the reader READER cannot read"}},
		{"REVOKE USAGE ON SCHEMA lanes_index FROM READER", []string{"lanes_index: the reader READER cannot read"}},
		{"REVOKE INSERT ON lanes FROM WRITER", []string{"lanes: the writer WRITER cannot write"}},
		{"ALTER TABLE events ENABLE ROW LEVEL SECURITY", []string{"events: the reader READER cannot read all of it"}},
	},
}

func TestMigrateFindsEachDriftAndItsStatementMendsIt(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "upserted", "sync")
		e.Store.Exec(`CREATE TABLE mine (n bigint); CREATE VIEW my_lanes AS SELECT record_id, lane FROM lanes; CREATE VIEW my_panel AS SELECT lane FROM my_lanes;
			CREATE INDEX my_index ON lanes (owner); CREATE INDEX my_search ON lanes (lower(lane), coalesce(home, 'a/b')) WHERE archived = 0 AND lane IN ('a', 'b');
			INSERT INTO swap_states VALUES ('ledger:Heron', 's', 'mill-1', NULL, 7, 'SWAPPED', NULL, 'd', NULL, 'then', 1);
			INSERT INTO transcript_pointers (source, record_id, digest, indexed_utc, schema_version) VALUES ('ledger:Heron', 'p', 'd', 'then', 1)`)
		content := func() []string {
			return lists.Where(e.Store.DumpWithoutWriteDetails(), func(row string) bool { return !regexp.MustCompile(`^(derivations|\w+_set_aside)`).MatchString(row) })
		}
		wantRows, roles := content(), strings.NewReplacer("WRITER", e.Store.Writer, "READER", e.Store.Reader)
		for _, d := range append(driftsByStore[""], driftsByStore[e.Store.Kind]...) {
			e.Store.Exec(roles.Replace(d.statements))
			if e.Store.Kind == config.Postgres && strings.Contains(d.statements, "CREATE ") {
				e.Store.Exec("GRANT SELECT ON ALL TABLES IN SCHEMA lanes_index TO " + e.Store.Reader)
			}
			found := decodeJSON[migrateReport](t, e.Expect(1, "", "migrate", "--check", "--json").Stdout).Differences
			for i, difference := range found {
				if reported := difference.Object + ": " + difference.Problem; len(found) != len(d.want) || !strings.HasPrefix(reported, roles.Replace(d.want[i])) {
					t.Fatalf("%s\nwant %q, got %+v", d.statements, d.want, found)
				}
				if command, isCommand := strings.CutPrefix(difference.Fix, "lanes-index "); isCommand {
					e.Expect(0, "", strings.Fields(command)...)
				} else {
					mustRunSQL(t, e, difference.Fix)
				}
			}
			e.Expect(0, "as the migrations build it", "migrate", "--check")
			// The fix renamed the materialized view and did not drop it. Left there, it would block a later fix.
			if strings.Contains(d.statements, "MATERIALIZED") {
				e.Store.Exec("DROP MATERIALIZED VIEW freeze_history_set_aside_2")
			}
			if regexp.MustCompile(`table is missing|empties the table|the (trigger|rule) `).MatchString(found[0].Problem) {
				e.Expect(0, "read: sources (index wiped", "lanes", "--index")
				e.Expect(0, "register:acme/wip needs was dropped", "migrate", "--check", "--json")
			}
			e.Expect(0, "", "sync")
			e.Expect(0, "read: index", "lanes", "--index")
			expectEqual(t, "the rows after "+d.statements, wantRows, content())
		}
		e.Expect(0, "nothing to apply", "migrate")
		// This fails unless the user's indexes have survived every fix.
		e.Store.Exec("DROP INDEX my_index; DROP INDEX my_search")
	})
}

func TestMigrateEndsWithTheCheck(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "upserted", "sync")
		if e.Store.Kind == config.Postgres {
			e.Store.Exec("GRANT DELETE ON lanes TO " + e.Store.Reader)
			e.Expect(0, "warning: lanes: the reader "+e.Store.Reader+" can write to it; an administrator must run: REVOKE", "migrate")
			e.Store.Exec("ALTER ROLE " + e.Store.Reader + " SUPERUSER")
			e.Expect(0, "is a superuser", "migrate", "--check")
		}
		e.Store.Exec("ALTER TABLE lanes DROP COLUMN handoff_path")
		if stdout := e.Expect(1, "lanes.handoff_path: the column is missing", "migrate").Stdout; strings.Contains(stdout, "nothing to apply") {
			t.Error(stdout)
		}
		e.Expect(1, "migrate --check", "reconcile")
		// With this column missing, migrate cannot even restore the missing indexes and view.
		e.Store.Exec("DROP INDEX events_by_repo; DROP INDEX IF EXISTS events_claims; DROP VIEW pull_requests; ALTER TABLE events DROP COLUMN repo")
		e.Expect(1, "events.repo: the column is missing", "migrate")
	})
}

func TestMigrateDropsNothingOfAUsers(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "upserted", "sync")
		for _, c := range []struct{ kind, name, definition, to string }{
			{"view", "my_panel", "AS SELECT lane FROM current_holds", "4"}, {"view", "my_pauses", "AS SELECT forced_by FROM lane_states", "4"},
			{"view", "my_links", "AS SELECT lane FROM links", "3"}, {"index", "my_index", "ON links (lane)", "3"}, {"index", "my_index", "ON lane_states (forced_by)", "4"},
		} {
			e.Store.Exec(fmt.Sprintf("CREATE %s %s %s", c.kind, c.name, c.definition))
			before := e.Store.Dump()
			e.Expect(2, c.kind+" "+c.name, "migrate", "--to", c.to)
			expectEqual(t, "the store", before, e.Store.Dump())
			e.Store.Exec("DROP " + c.kind + " " + c.name)
		}
		e.Store.Exec("CREATE VIEW my_holds AS SELECT lane FROM holds; CREATE INDEX my_index ON lane_states (lane)")
		e.Expect(0, "rolled back", "migrate", "--to", "4")
		e.Store.Exec("CREATE VIEW pull_requests AS SELECT pr FROM landings")
		e.Expect(2, "view pull_requests, whose name the new schema needs", "migrate")
	})
}

func TestCheckWorksOnAStandby(t *testing.T) {
	t.Parallel()
	e := testbed.NewWithOwnPostgres(t)
	e.Expect(0, "upserted", "sync")
	e.Store.Exec("DROP INDEX events_by_time")
	e.RestartAsStandby()
	expectEqual(t, "it is one", "true", e.Store.Text("SELECT pg_is_in_recovery()"))
	e.Expect(1, "1 difference(s)", "migrate", "--check")
	withoutWriter := lists.Where(strings.Split(e.Store.Settings(), "\n"), func(line string) bool { return !strings.HasPrefix(line, "url=") })
	e.Configure(strings.Join(withoutWriter, "\n"))
	e.Expect(1, "1 difference(s)", "migrate", "--check")
	e.Expect(0, "read: index", "holds", "--index")
}

func TestADryRunNamesEverythingInTheWay(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	e.Expect(0, "upserted", "sync")
	e.Store.Exec("CREATE VIEW public.one AS SELECT pr FROM pull_requests; CREATE MATERIALIZED VIEW two AS SELECT forced_by, lane FROM lane_states; " +
		"CREATE STATISTICS three ON object_key, lane FROM landings; CREATE VIEW spared AS SELECT lane FROM lane_states")
	e.Expect(2, "the index's: materialized view two, which depends on lane_states; statistics object three, which depends on landings; "+
		"view public.one, which depends on pull_requests. Nothing was changed", "migrate", "--to", "4", "--dry-run")
}

func TestCheckDoesNotMendRolesThatAreOnlySwapped(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	e.Expect(0, "upserted", "sync")
	e.Configure(strings.NewReplacer(e.Store.Writer, e.Store.Reader, e.Store.Reader, e.Store.Writer).Replace(e.Store.Settings()))
	e.Expect(0, "owns the tables, so it can write; swap url= and reader_url=", "migrate", "--check")
}
