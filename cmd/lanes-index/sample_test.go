package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

// expectEqual ends the test with a diff unless got equals want. The message starts with what.
func expectEqual[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%.4000s", what, diff)
	}
}

var agePattern, paddingPattern = regexp.MustCompile(`\b(\d+d \d+h|\d+h \d+m|\d+m|\d+ (min|h|days))\b|<1m`), regexp.MustCompile(` +`)

// expectSameAnswer compares what two runs printed. If an age such as "3h 12m" has changed between the runs, it ignores
// the ages, and the padding that depends on their width.
func expectSameAnswer(t *testing.T, what string, want, got testbed.Result) {
	t.Helper()
	if !slices.Equal(agePattern.FindAllString(want.Stdout+want.Stderr, -1), agePattern.FindAllString(got.Stdout+got.Stderr, -1)) {
		for _, text := range []*string{&want.Stdout, &want.Stderr, &got.Stdout, &got.Stderr} {
			*text = paddingPattern.ReplaceAllString(agePattern.ReplaceAllString(*text, "AGE"), " ")
		}
	}
	expectEqual(t, what, want, got)
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	testbed.Must(t, err)
	return string(text)
}

// normalizeIfJSON returns a column's value in a standard form if it is JSON, so that spacing does not count. Other text
// is returned as it is.
func normalizeIfJSON(text string) string {
	var object map[string]string
	var list []string
	if json.Unmarshal([]byte(text), &object) == nil || json.Unmarshal([]byte(text), &list) == nil {
		return fmt.Sprintf("%q %q", object, list)
	}
	return text
}

func TestSampleGivesThePythonIndexersTables(t *testing.T) {
	t.Parallel()
	var expected map[string]map[string]map[string]json.RawMessage // The keys are table, record id and column.
	testbed.Must(t, json.Unmarshal([]byte(readFile(t, testbed.ProjectPath("testdata/sample/expected/tables.json"))), &expected))
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "upserted", "sync")
		e.Expect(0, "upserted", "sync", "--source", "inventory")
		for table, records := range expected {
			query := "SELECT * FROM " + table
			if table == "register_lines" {
				query += " WHERE kind IN ('LANDING', 'LANDED', 'HOLD', 'HOLD RELEASED')"
			}
			rows := e.Store.Query(query)
			expectEqual(t, "rows of "+table, len(records), len(rows.Values))
			for _, row := range rows.Values {
				want, got := map[string]string{}, map[string]string{}
				for column, raw := range records[*row[1]] {
					text := string(raw)
					_ = json.Unmarshal(raw, &text) // A value that is not a string stays as it is written.
					want[column], got[column] = normalizeIfJSON(text), normalizeIfJSON("null")
					if value := row[slices.Index(rows.Columns, column)]; value != nil {
						got[column] = normalizeIfJSON(*value)
					}
				}
				expectEqual(t, "columns of "+table, len(rows.Columns[2:len(rows.Columns)-4]), len(want))
				expectEqual(t, table+" "+*row[1], want, got)
			}
		}
	})
}

func TestCRLFAndBOMGiveCleanResults(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	const parsed = "SELECT lane, aliases, home, state_phrase, session_ids, last_session FROM lanes UNION ALL " +
		"SELECT lane, object, verb, utc, file, ordinal FROM holds UNION ALL SELECT kind, lane, repo, pr, tip, utc FROM register_lines"
	e.Expect(0, "upserted", "sync")
	clean := e.Store.Text(parsed)
	for _, path := range []string{"LANES.md", "aliases.tsv", "log/widget-0.md", "log/widget-1.md", "log/gadget-3.md"} {
		e.Write("lanes/"+path, "\ufeff"+strings.ReplaceAll(e.Read("lanes/"+path), "\n", "\r\n"))
	}
	e.Land()
	e.Expect(0, "upserted", "sync")
	expectEqual(t, "parsed columns", slices.Sorted(strings.SplitSeq(clean, "\n")), slices.Sorted(strings.SplitSeq(e.Store.Text(parsed), "\n")))

	// The export must give the toolkit the same bytes as the files would, including the CR.
	e.Expect(0, "", "export", "--out", e.Root)
	if events := readFile(t, filepath.Join(e.Root, "events")); !strings.Contains(events, "\x1facme/widget#1\r\x1f") {
		t.Errorf("the export lost the CR:\n%q", events)
	}
}

// incompressibleName returns size random letters. Postgres cannot compress them, so a long name is too big for an entry
// of a B-tree index.
func incompressibleName(size int) string {
	random, name := rand.New(rand.NewPCG(1, uint64(size))), make([]byte, size)
	for i := range name {
		name[i] = byte('a' + random.IntN(26))
	}
	return string(name)
}

// addAwkwardLines pushes lines that are hard for Postgres: some have NUL bytes or invalid UTF-8, and some have names
// too long for a B-tree index. It returns the very long object and lane that it used.
func addAwkwardLines(e *testbed.Estate) (object, lane string) {
	object, lane = "acme/widget:"+incompressibleName(8000), incompressibleName(8001)
	e.Log("widget-1", "CLAIMED", object)
	e.Log("widget-1", "NOTED", "lane:widget-1 — nul \x00, invalid \xff\xfe, escape \x1b[2J, quote ' \\ %")
	e.Log("WIDGET-1", "TAKEOVER", "acme/widget#2 ← lane:Widget-2")
	e.Write("lanes/LANES.md", e.Read("lanes/LANES.md")+
		"| `"+lane+"` | 11111111-1111-4111-8111-111111111111 | w | t | o | h | LIVE |\n"+
		"| `long-1` | s | w | t | o | h | "+strings.Repeat("é", 100_000)+" |\n\x00\xff\nno final newline")
	e.Land()
	return object, lane
}

func TestAwkwardLinesDoNotBlockASync(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		e.Expect(0, "upserted", "sync")
		object, _ := addAwkwardLines(e)
		e.Expect(0, "upserted", "sync")
		e.Expect(0, "nothing differs", "reconcile")
		e.Expect(0, "HELD", "who", object, "--index")
		expectEqual(t, "the long row", "100000", e.Store.Text("SELECT length(state_phrase) FROM lanes WHERE lane = 'long-1'"))
		expectEqual(t, "the last notes", "\uFFFD\uFFFD\nno final newline", e.Store.Text("SELECT raw FROM register_notes WHERE ordinal > 33 ORDER BY ordinal"))

		if e.Store.Kind == config.Postgres {
			before := e.Store.Dump()
			e.Expect(2, "lanes/log/widget-1.md:14 is too long", "migrate", "--to", "1")
			expectEqual(t, "the store after a refused downgrade", before, e.Store.Dump())
		}
		// A sync that has to restore a dropped SQL table must cope with the awkward lines too.
		e.Store.Exec("DROP TABLE lane_aliases")
		e.Expect(0, "3 upserted", "sync")
	})
}

func TestOversizedFileIsRefusedByName(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Expect(0, "upserted", "sync")
	before := e.Store.Dump()
	e.Write("lanes/log/huge.md", "")
	testbed.Must(t, os.Truncate(filepath.Join(e.Workspace, "lanes/log/huge.md"), 256<<20+1))
	e.Git("-c", "core.compression=1", "add", "--all")
	e.Git("commit", "--quiet", "--message", "Huge")
	e.Git("update-ref", "refs/remotes/origin/main", "HEAD")
	e.Expect(1, "lanes/log/huge.md is over 256 MiB", "sync")
	expectEqual(t, "the store", before, e.Store.Dump())
}

// describeFilesUnder returns a listing of every file and folder under root with its mode, and each file's time and
// content.
func describeFilesUnder(t *testing.T, root string) string {
	t.Helper()
	var list bytes.Buffer
	testbed.Must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		if fmt.Fprintln(&list, path, info.Mode()); !info.IsDir() {
			fmt.Fprintf(&list, "%s %q\n", info.ModTime(), readFile(t, path))
		}
		return nil
	}))
	return list.String()
}

func TestNoCommandChangesTheWorkspace(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	// The line is left uncommitted, as in a checkout that a writer is using.
	e.Log("widget-1", "CLAIMED", "acme/widget#99")
	before := describeFilesUnder(t, e.Workspace) + describeFilesUnder(t, e.Origin)
	for _, command := range []string{
		"sync", "sync --source inventory", "reconcile --reset", "migrate", "status", "mode", "export --out .", "sql VALUES(1)",
	} {
		e.Expect(0, "", strings.Fields(command)...)
	}
	for _, read := range oneExamplePerRead {
		e.Run(strings.Fields(read)...)
		e.Run(strings.Fields(read + " --index")...)
	}
	expectEqual(t, "the workspace and its origin", before, describeFilesUnder(t, e.Workspace)+describeFilesUnder(t, e.Origin))
}
