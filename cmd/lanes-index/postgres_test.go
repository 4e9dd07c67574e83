package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"lanes-index/internal/config"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
	"lanes-index/internal/testbed"
)

// throughProxy puts a proxy between the estate and Postgres, and returns the proxy.
func throughProxy(t *testing.T, e *testbed.Estate) *testbed.Proxy {
	t.Helper()
	proxy := testbed.NewProxy(t, e.Store.Address)
	e.Configure(e.Store.SettingsAt(proxy.Address))
	return proxy
}

// These patterns find statements that change the schema or write rows. They match more than the first word, because
// harmless queries contain such words too: the catalog query has 'CREATE' in quotes, and the queries of `migrate
// --check` have templates of statements.
var (
	ddlPattern      = regexp.MustCompile(`(CREATE|ALTER|DROP) (SCHEMA|TABLE|INDEX|OR REPLACE VIEW|DEFAULT) [^%]|GRANT (SELECT|USAGE)`)
	rowWritePattern = regexp.MustCompile(`INSERT INTO|UPDATE \w+\s+SET|DELETE FROM`)
)

func TestPrintedProvisioningGivesAWriterAndAReader(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	s := e.Store
	s.Exec(fmt.Sprintf("DROP SCHEMA lanes_index; DROP ROLE %s, %s; REVOKE ALL ON DATABASE %s FROM PUBLIC", s.Writer, s.Reader, s.Database))
	testbed.Must(t, os.Rename(s.Passfile, s.Passfile+".later"))
	script := e.Expect(0, "CREATE ROLE", "migrate", "--print-provisioning").Stdout
	testbed.Must(t, os.Rename(s.Passfile+".later", s.Passfile))
	if strings.Contains(script, testbed.Password) {
		t.Fatal("the script holds the password")
	}
	owner := s.Writer + "_owner" // A managed service gives its customer such an owner, who is no superuser.
	s.Exec(fmt.Sprintf("CREATE ROLE %s LOGIN CREATEROLE PASSWORD '%s'; ALTER DATABASE %s OWNER TO %[1]s", owner, testbed.Password, s.Database))
	testbed.Must(t, s.ExecAs(owner, script))
	testbed.Must(t, s.ExecAs(owner, script)) // The script can be run twice.
	s.Exec(fmt.Sprintf("ALTER ROLE %s PASSWORD '%s'; ALTER ROLE %s PASSWORD '%[2]s'", s.Writer, testbed.Password, s.Reader))

	expectEqual(t, "warnings", "", e.Expect(0, fmt.Sprint("now at schema ", record.Schema), "migrate").Stderr)
	e.Expect(0, "upserted", "sync")
	e.Expect(0, "read: index (postgres)", "holds", "--index")
	psql := e.Wait(e.Start("env", "PGPASSWORD="+testbed.Password, testbed.PostgresProgramPath(t, "psql"), "--no-psqlrc", "--tuples-only", "--no-align",
		"--command", "SELECT lane FROM lane_states WHERE lane = 'widget-1'", fmt.Sprintf("postgres://%s@%s/%s", s.Reader, s.Server, s.Database)))
	expectEqual(t, "the reader's first SELECT", testbed.Result{Stdout: "widget-1\n"}, psql)
	dump := e.Wait(e.Start("env", "PGPASSWORD="+testbed.Password, testbed.PostgresProgramPath(t, "pg_dump"), "--schema=lanes_index",
		fmt.Sprintf("postgres://%s@%s/%s", s.Reader, s.Server, s.Database)))
	if dump.Exit != 0 || !strings.Contains(dump.Stdout, "acme/widget#4") {
		t.Errorf("pg_dump as the reader: %s", dump.Stderr)
	}
	for _, attempt := range []struct{ role, statement string }{
		{s.Reader, "DELETE FROM lanes"}, {s.Reader, "UPDATE provenance SET commit_sha = ''"}, {s.Reader, "TRUNCATE log_lines"},
		{s.Reader, "INSERT INTO schema_version VALUES (9, '')"}, {s.Reader, "CREATE TABLE mine (x int)"}, {s.Writer, "CREATE SCHEMA other"},
	} {
		if err := s.ExecAs(attempt.role, attempt.statement); err == nil || !strings.Contains(err.Error(), "42501") {
			t.Errorf("%s as %s: want a refusal, got %v", attempt.statement, attempt.role, err)
		}
	}
}

func TestWriterWithOnlyRowPrivilegesSendsNoDDL(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	proxy := throughProxy(t, e)
	e.Expect(0, "applied", "migrate")
	if _, sent := proxy.Seen(); !ddlPattern.MatchString(sent) {
		t.Fatal("the proxy does not see a migration's DDL, so this test proves nothing")
	}
	e.Store.Exec(fmt.Sprintf(`REASSIGN OWNED BY %s TO postgres; GRANT USAGE ON SCHEMA lanes_index TO %[1]s;
		GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA lanes_index TO %[1]s`, e.Store.Writer))
	// There are enough rows that the sync uses COPY.
	e.Write("lanes/log/many.md", strings.Repeat(testbed.LogLine("many", "NOTED", "lane:many")+"\n", 500))
	e.Land()
	proxy.Reset(nil)
	e.Expect(0, "upserted", "sync")
	e.Expect(0, "nothing to apply", "migrate")
	e.Expect(0, "nothing differs", "reconcile")
	if _, sent := proxy.Seen(); ddlPattern.MatchString(sent) {
		t.Errorf("sent %q", ddlPattern.FindString(sent))
	}

	e.Store.Exec("REVOKE DELETE ON log_lines FROM " + e.Store.Writer)
	e.Log("many", "NOTED", "lane:many")
	e.Land()
	e.Expect(2, "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA lanes_index TO "+e.Store.Writer, "sync")
	e.Store.Exec("DROP TABLE lanes")
	e.Expect(2, "GRANT CREATE ON SCHEMA lanes_index", "sync")
}

func TestReadersAndRefusedWritersSendNothingThatWrites(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	proxy := throughProxy(t, e)
	expectNoWrites := func(what string) string {
		t.Helper()
		_, sent := proxy.Seen()
		if found := ddlPattern.FindString(sent) + rowWritePattern.FindString(sent); found != "" || sent == "" {
			t.Errorf("%s sent %q in %d bytes", what, found, len(sent))
		}
		proxy.Reset(nil)
		return sent
	}
	e.Expect(1, "index: wiped", "status")
	e.Expect(3, "wiped", "export", "--out", e.Root)
	e.Expect(0, "index wiped", "lanes", "--index")
	if strings.Contains(expectNoWrites("a reader of an empty schema"), e.Store.Writer) {
		t.Error("a reader logged in as the writer")
	}
	e.Expect(0, "pending", "migrate", "--dry-run")
	e.Expect(0, "to upsert", "reconcile", "--dry-run")
	expectNoWrites("a dry run")

	e.Expect(0, "applied", "migrate")
	e.Store.Exec("UPDATE schema_version SET version = version + 1")
	proxy.Reset(nil)
	for _, command := range []string{"sync", "reconcile", "migrate"} {
		e.Expect(1, "unknown-schema", command)
	}
	expectNoWrites("a writer of a newer schema")
}

func TestRoundTripsDoNotGrowWithRows(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	proxy := throughProxy(t, e)
	e.Expect(0, "upserted", "sync")
	tripsFor := func(lines int) int {
		const path = "lanes/log/widget-1.md"
		e.Write(path, e.Read(path)+strings.Repeat(testbed.LogLine("widget-1", "CLAIMED", "acme/widget#99")+"\n", lines))
		e.Land()
		proxy.Reset(nil)
		e.Expect(0, "upserted", "sync")
		trips, _ := proxy.Seen()
		return trips
	}
	one, many := tripsFor(1), tripsFor(5000)
	// The large sync may take nine more round trips, since it fills three SQL tables by COPY, at three trips each.
	if t.Logf("%d round trips for one line, %d for 5,000", one, many); one > 15 || many > one+9 {
		t.Fail()
	}
}

func TestEightProcessesBootstrapAtOnce(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		if e.Store.Kind == config.Postgres {
			e.Store.Exec(fmt.Sprintf("DROP SCHEMA lanes_index; GRANT CREATE ON DATABASE %s TO %s", e.Store.Database, e.Store.Writer))
		}
		// Each workstation has a separate lock file, so only the store makes them take turns.
		var workstations []*testbed.Estate
		for range 8 {
			w := e.Colleague()
			// The toolkit is turned off, since its late answer about a lane's owner would cause a second write.
			w.Env = append(w.Env, "LANES_EDIT=absent")
			workstations = append(workstations, w)
		}
		var running []*exec.Cmd
		for _, w := range workstations {
			running = append(running, w.Start("lanes-index", "sync"))
		}
		wrote := 0
		for _, cmd := range running {
			r := e.Wait(cmd)
			wrote += strings.Count(r.Stdout, "upserted")
			if r.Exit != 0 || strings.ReplaceAll(r.Stderr, "lanes-index: "+store.Waiting+"\n", "") != "" {
				t.Errorf("%+v", r)
			}
		}
		expectEqual(t, "syncs that wrote", 1, wrote)
		expectEqual(t, "version rows", "1", e.Store.Text("SELECT count(*) FROM schema_version"))
		workstations[0].Expect(0, "nothing differs", "reconcile")
		e.Expect(0, "read: index", "lanes", "--index")
	})
}

func TestRoundTripsDoNotGrowWithChangedLogs(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	e.Env = append(e.Env, "LANES_EDIT=absent")
	proxy := throughProxy(t, e)
	tripsFor := func(logs int, change func(lane string)) int {
		for n := range logs {
			change(fmt.Sprint("lane-", n))
		}
		e.Land()
		proxy.Reset(nil)
		e.Expect(0, "upserted", "sync")
		trips, _ := proxy.Seen()
		return trips
	}
	grow := func(lane string) { e.Log(lane, "CLAIMED", "acme/widget#99") }
	edit := func(lane string) {
		e.Write("lanes/log/"+lane+".md", strings.Replace(e.Read("lanes/log/"+lane+".md"), "#", "#1", 1))
	}
	tripsFor(100, grow)
	// A sync of a single log takes a separate fast path, so the comparison starts at two logs.
	expectEqual(t, "round trips for 100 logs that grew", tripsFor(2, grow), tripsFor(100, grow))
	expectEqual(t, "round trips for 100 logs that were edited", tripsFor(2, edit), tripsFor(100, edit))
}

func TestRoundTripsOfAReadDoNotGrowWithLanes(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.Postgres)
	e.Env = append(e.Env, "LANES_EDIT=absent")
	proxy := throughProxy(t, e)
	tripsWith := func(lanes int) map[string]int {
		for n := range lanes {
			lane := fmt.Sprint("many-", n)
			e.Log(lane, "STARTED", "lane:"+lane+" → home acme/widget")
			e.Log(lane, "CLAIMED", "acme/widget#3")
			e.Log(lane, "NOTED", "lane:"+lane+" — a note")
		}
		e.Land()
		e.Expect(0, "upserted", "sync")
		trips := map[string]int{}
		for _, read := range append([]string{"history --repo widget", "show acme/widget", "timeline --repo widget"}, oneExamplePerRead...) {
			proxy.Reset(nil)
			e.Run(strings.Fields(read + " --index")...)
			trips[read], _ = proxy.Seen()
		}
		return trips
	}
	withFewLanes := tripsWith(2)
	for read, trips := range tripsWith(100) {
		// With few lanes a query may have nothing to look up, and is then skipped.
		if trips > withFewLanes[read]+2 {
			t.Errorf("%s: %d round trips for 2 lanes, and %d for 100", read, withFewLanes[read], trips)
		}
	}
}
