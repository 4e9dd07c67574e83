package storetest

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"lanes-index/db"
	"lanes-index/internal/config"
	"lanes-index/internal/helper"
	"lanes-index/internal/record"
	"lanes-index/internal/store/driver"
	"lanes-index/internal/store/postgres"
	"lanes-index/internal/store/sqlite"
	"lanes-index/internal/sync"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/workspace"
)

func connectAsWriter(t *testing.T, e *testbed.Estate) driver.Conn {
	t.Helper()
	cfg := e.Config()
	conn, err := sqlite.Open(t.Context(), cfg.SQLite, driver.AsWriter)
	if cfg.Store == config.Postgres {
		conn.Close()
		conn, err = postgres.Open(t.Context(), cfg, driver.AsWriter)
	}
	testbed.Must(t, err)
	t.Cleanup(conn.Close)
	return conn
}

func TestStatementOutsideATransactionIsSentAtOnce(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		migrateTo(t, e, record.Schema)
		e.Store.Exec("INSERT INTO provenance VALUES ('a', NULL, NULL, 'then', 1)")
		testbed.Must(t, connectAsWriter(t, e).DeleteProvenance(t.Context(), "a"))
		if rows := e.Store.Text("SELECT count(*) FROM provenance"); rows != "0" {
			t.Errorf("the statement reported success, and left %s row", rows)
		}
	})
}

// everyKindOfRow is a story that gives each table a row. It also gives each query a row to find, when the query is
// called with this file's sample arguments.
const everyKindOfRow = `
	LANES.md: | ` + "`a` | `" + story.Session + "`" + ` | Osprey | - | - | - | LIVE |
	aliases.tsv: old\ta
	repos.tsv: short\to/r
	08:00 a CLAIMED o/r#1
	08:01 a PAUSED → transcript t
	08:02 a NOTED
	08:02 a OPENED o/s#2 ← o/r#1
	08:02 a HANDOFF-REQUESTED
	08:02 c TAKEOVER o/r#1
	08:02 c NOTED O/R#1
	08:02 c [HOLD] o/r main
	log/a.md: junk
	08:03 b ENDED
	08:04 a [LANDING] PR #1 into o/r main
	08:05 a [LANDED] PR #1
	08:05 a [LANDED] PR #9
	08:06 a [LANDING] PR #2 into o/r main
	08:07 a [HOLD] o/r main
	08:08 b [QUEUED-HOLD] o/r main
	08:08 b [HOLD] o/s master
	41T00:00 b [LANDING] PR #9 into o/r main
	41T00:00 b [LANDED] PR #9
	LANES.md: LANDING - lane a, PR #3
	LANES.md: prose`

// sampleArgumentJSON returns the value, as JSON, to pass for a query's parameter. It fails the test for an unknown
// parameter.
func sampleArgumentJSON(t *testing.T, query, parameter string, ids []string) string {
	t.Helper()
	text := strconv.Quote
	list := func(values ...string) string { return text(db.List(values)) }
	switch parameter {
	case "source":
		if strings.HasSuffix(query, "Worktrees") {
			return text("inventory:Osprey")
		} else if query == "InsertProvenance" || query == "AddCheck" {
			return text("register:new")
		}
		return text(testbed.Source)
	case "recordID":
		if query == "SourceFileByID" {
			return text("lanes/log/a.md")
		}
		return text("a")
	case "lane":
		return text("a")
	case "repo":
		return text("o/r")
	case "objectKey":
		return text("o/r#1")
	case "prefix":
		return text(story.Session[:8])
	case "repos":
		return text("|o/r|")
	case "verbs":
		return text("|CLAIMED|LANDED|")
	case "firstPattern", "secondPattern", "thirdPattern":
		return text("%a%")
	case "fromID":
		return text("")
	case "commitSHA", "oldSHA", "indexedUTC", "memo", "origin", "ancestors", "workstation", "programVersion", "register", "checkedUTC", "dueUTC", "error":
		return text("same")
	case "lanesJSON":
		return list("a")
	case "objectsJSON", "keysJSON":
		return list("o/r#1", "o/s#2")
	case "filesJSON":
		return list("lanes/LANES.md", "lanes/log/a.md")
	case "numbersJSON":
		return list("9")
	case "reposJSON":
		return list("o/r")
	case "idsJSON":
		return list(ids...)
	case "daysJSON":
		return text(db.List([]int64{story.Now.Unix() - 12*3600}))
	case "seconds":
		return "86400"
	case "since", "oldGeneration":
		return "0"
	case "firstLine", "narrativeOnly", "generation", "oldRevision", "mirror", "fewest":
		return "1"
	case "until", "most", "pageSize", "lastLine":
		return "2000000000"
	case "version", "schemaVersion", "writtenSchema":
		return fmt.Sprint(record.Schema)
	}
	t.Fatalf("give argument a value for %s, a parameter of %s", parameter, query)
	return ""
}

// parameterNames maps each query to the names of its parameters, without the context. It reads them from the generated
// source, since reflection does not know them.
func parameterNames(t *testing.T) map[string][]string {
	t.Helper()
	text, err := os.ReadFile(testbed.ProjectPath("db/queries.gen.go"))
	testbed.Must(t, err)
	names := map[string][]string{}
	for _, method := range regexp.MustCompile(`(?m)^\t(\w+)\(ctx context.Context(.*?)\)`).FindAllStringSubmatch(string(text), -1) {
		for _, declared := range strings.Split(method[2], ", ")[1:] {
			names[method[1]] = append(names[method[1]], strings.Fields(declared)[0])
		}
	}
	return names
}

// varyingFields matches the JSON fields whose values differ from one test store to the next: times of writing, commits
// and origin paths.
var varyingFields = regexp.MustCompile(`"(IndexedUTC|Provenance|CommitSHA|DerivedSHA)":"[^"s]*"|"Origin":"/[^"]*"`)

// rowsAsText returns a query's result as sorted lines of JSON, one for each row, without the varyingFields.
func rowsAsText(t *testing.T, result reflect.Value) (rows []string) {
	t.Helper()
	if result.Kind() != reflect.Slice {
		result = reflect.Append(reflect.Zero(reflect.SliceOf(result.Type())), result)
	}
	for i := range result.Len() {
		row, err := json.Marshal(result.Index(i).Interface())
		testbed.Must(t, err)
		rows = append(rows, varyingFields.ReplaceAllString(string(row), ""))
	}
	return slices.Sorted(slices.Values(rows))
}

// storeContent returns, as text, what a statement without a result may have changed: the record ids, the provenance and
// the checks.
func storeContent(t *testing.T, conn driver.Conn) []string {
	t.Helper()
	ctx := t.Context()
	register, registerErr := conn.RecordIDs(ctx, testbed.Source)
	inventory, inventoryErr := conn.RecordIDs(ctx, "inventory:Osprey")
	sources, sourcesErr := conn.ListSources(ctx)
	checks, checksErr := conn.ListChecks(ctx)
	testbed.Must(t, errors.Join(registerErr, inventoryErr, sourcesErr, checksErr))
	return slices.Concat(rowsAsText(t, reflect.ValueOf(append(register, inventory...))), rowsAsText(t, reflect.ValueOf(sources)), rowsAsText(t, reflect.ValueOf(checks)))
}

// filledStore syncs everyKindOfRow into a new store, and returns a connection to the store and the ids of all its rows.
func filledStore(t *testing.T, engine string) (conn driver.Conn, ids []string) {
	t.Helper()
	e := testbed.New(t, engine)
	e.Configure(e.Store.Settings())
	testbed.Must(t, os.RemoveAll(filepath.Join(e.Workspace, "lanes")))
	story.Land(e, everyKindOfRow, story.Now)
	for _, source := range []string{testbed.Source, "inventory:Osprey"} {
		_, err := sync.Run(t.Context(), sync.Request{
			Source: source, Config: config.Location{Path: e.ConfigPath()}, NoGitHub: true, Workspace: workspace.Workspace{Root: e.Workspace, Branch: "main", Source: testbed.Source},
			Helper: helper.Helper(testbed.ProjectPath("testdata/sample/lanes-edit.sh")),
		}, sync.Options{})
		testbed.Must(t, err)
	}
	e.Store.Exec("UPDATE provenance SET commit_sha = 'same' WHERE generation IS NULL; UPDATE derivations SET revision = 1")
	e.Store.Exec("INSERT INTO source_checks VALUES ('" + testbed.Source + "', 'then', 'soon', NULL)")
	for _, table := range record.Tables {
		ids = append(ids, e.Store.Query("SELECT record_id FROM "+string(table)).Lines()...)
	}
	return connectAsWriter(t, e), ids
}

// runEveryQuery runs each query on a filled store, and maps the query's name to the rows that it returned. For a
// statement that writes, the map has the store's content afterwards. It finds the queries by reflection, so that a new
// query cannot be left out.
func runEveryQuery(t *testing.T, engine string) map[string][]string {
	t.Helper()
	conn, ids := filledStore(t, engine)
	before, parameters, outcomes := storeContent(t, conn), parameterNames(t), map[string][]string{}
	for method := range reflect.TypeFor[db.Queries]().Methods() {
		// TestEveryTableGivesBackWhatWasPut covers Put.
		if method.Name == "Put" {
			continue
		}
		arguments := []reflect.Value{reflect.ValueOf(t.Context())}
		for i, name := range parameters[method.Name] {
			value := reflect.New(method.Type.In(i + 1))
			testbed.Must(t, json.Unmarshal([]byte(sampleArgumentJSON(t, method.Name, name, ids)), value.Interface()))
			arguments = append(arguments, value.Elem())
		}
		testbed.Must(t, conn.Begin(t.Context(), driver.Exclusive))
		results := reflect.ValueOf(conn).MethodByName(method.Name).Call(arguments)
		if failure := results[len(results)-1]; !failure.IsNil() {
			t.Fatalf("%s on %s: %v", method.Name, engine, failure)
		}
		// The store's time differs at each call, so only its distance from this process's clock can be compared.
		if method.Name == "StoreTime" {
			outcomes[method.Name] = []string{time.Since(time.Unix(results[0].Int(), 0)).Round(time.Hour).String()}
		} else if len(results) == 2 && !results[0].CanInt() {
			outcomes[method.Name] = rowsAsText(t, results[0])
		} else if after := storeContent(t, conn); !slices.Equal(before, after) {
			outcomes[method.Name] = after
		}
		conn.Rollback()
		if len(outcomes[method.Name]) == 0 {
			t.Errorf("%s on %s found or changed no row; add one to the story, or mend its arguments", method.Name, engine)
		}
	}
	return outcomes
}

func TestEveryQueryGivesTheSameRowsOnBothEngines(t *testing.T) {
	t.Parallel()
	if diff := cmp.Diff(runEveryQuery(t, config.SQLite), runEveryQuery(t, config.Postgres)); diff != "" {
		t.Errorf("(-sqlite +postgres):\n%s", diff)
	}
}
