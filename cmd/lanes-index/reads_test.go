package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/command"
	"lanes-index/internal/config"
	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
	"lanes-index/internal/testbed"
)

// oneExamplePerRead holds one example command line for each command in command.Reads, and allReadExamples holds all
// their examples.
var oneExamplePerRead, allReadExamples = exampleCommands(1), exampleCommands(math.MaxInt)

func exampleCommands(perRead int) (calls []string) {
	for _, read := range command.Reads {
		for _, arguments := range lists.First(read.Examples, perRead) {
			calls = append(calls, strings.TrimSpace(read.Name+" "+arguments))
		}
	}
	return calls
}

func decodeJSON[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

// withoutReadLine returns r without the "read:" line at the start of its stderr. It fails unless there is exactly one
// such line, which must match pattern.
func withoutReadLine(t *testing.T, r testbed.Result, pattern string) testbed.Result {
	t.Helper()
	line, rest, _ := strings.Cut(r.Stderr, "\n")
	if !regexp.MustCompile(pattern).MatchString(line) || strings.Contains(rest, "read: ") {
		t.Fatalf("want one line like %s, got:\n%s", pattern, r.Stderr)
	}
	r.Stderr = rest
	return r
}

func TestIndexAndSourcesAgree(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		object, lane := addAwkwardLines(e)
		e.Expect(0, "upserted", "sync")
		e.Expect(0, "upserted", "sync", "--source", "inventory")
		questions := []string{
			"lanes", "lanes --repo acme/gizmo", "lanes --ws Heron", "lanes --repo none", "history widget-1", "history Widget-2 --every-verb",
			"history gismo-3", "history rowless-1", "history nobody", "history " + lane, "history --repo widget",
			"history --all --every-verb --since 2026-10-02", "who acme/widget#2", "who acme/widget#6", "who acme/widget#404", "who " + object,
			"holds --stale", "holds --lane gizmo-3", "holds --repo widget", "landings --repo acme/till",
			"worktrees widget-1", "worktrees gizmo-3", "worktrees nobody", "search LANDING --lane gizmo-3", "search \uFFFD",
			"who Acme/Widget#03", "who acme/till#5", "who 4", "lanes --state paused", "holds --lane widgte-1",
			"timeline --lane gizmo-3", "timeline --repo widget --verb landing,landed --limit 3", "timeline --object acme/widget#3",
			"timeline --since 2026-10-02T10:00Z --until 2026-10-03", "timeline --verb CLAMED", "attention --kind freeze", "attention --lane widget-0",
			"incidents --lane widget-1", "incidents --worktrees", "timeline --object acme/widget#1 --linked", "timeline --repo widget", "show acme/widget#7",
			"show acme/mill", "show acme/widget#3", "show 11111111", "show nothing",
			"report --since 2026-09-01 --by lane --json", "report --since 2026-09-28 --until 2026-10-06 --by repo",
		}
		questions = slices.Concat(questions, allReadExamples, lists.Map(oneExamplePerRead, func(read string) string { return read + " --json" }))
		for _, read := range questions {
			args := strings.Fields(read)
			indexed := withoutReadLine(t, e.Run(append(args, "--index")...), `^read: index \(`+e.Store.Kind+`\) at `)
			expectSameAnswer(t, fmt.Sprintf("%.60s", read), e.Run(args...), indexed)
			if answered := indexed.Exit == 8 || indexed.Stdout != ""; !answered {
				t.Errorf("%.60s failed alike both ways: %+v", read, indexed)
			}
		}
	})
}

// postgresSettings returns a configuration for a Postgres server at address.
func postgresSettings(address string) string {
	return fmt.Sprintf("url=postgres://writer@%s/db?sslmode=disable\nreader_url=postgres://reader@%[1]s/db?sslmode=disable\n", address)
}

func TestARefusedConnectionIsToldOnce(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	// The local port of a client connection refuses connections: nothing listens there, and nothing else can take it.
	client, err := new(net.Dialer).DialContext(t.Context(), "tcp", serverThatHangsUp(t))
	testbed.Must(t, err)
	defer client.Close()
	e.Configure(strings.ReplaceAll(postgresSettings(client.LocalAddr().String()), "disable", "prefer"))
	stderr := e.Expect(0, "index unreachable", "lanes", "--index").Stderr
	expectEqual(t, stderr, 1, strings.Count(stderr, "connection refused"))
}

func TestReadsWithoutTheFlagLeaveTheIndexAlone(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	server := testbed.NewProxy(t, serverThatHangsUp(t))
	var want []testbed.Result
	for _, settings := range []string{"", postgresSettings(server.Address), "colour=blue"} {
		e.Configure(settings)
		before := describeFilesUnder(t, e.Home)
		var got []testbed.Result
		for _, read := range oneExamplePerRead {
			got = append(got, e.Run(strings.Fields(read)...))
		}
		if want == nil {
			want = got
		}
		for i, read := range oneExamplePerRead {
			expectSameAnswer(t, read+" with "+settings, want[i], got[i])
		}
		expectEqual(t, "files", before, describeFilesUnder(t, e.Home))
	}
	expectEqual(t, "connections", 0, server.Connections.Load())
	e.Configure(postgresSettings(server.Address))
	e.Expect(0, "index unreachable", "lanes", "--index")
	expectEqual(t, "connections with --index", 1, server.Connections.Load())
}

func TestEveryFailureOfTheIndexFallsBack(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, kind string
		breakIndex func(*testing.T, *testbed.Estate)
	}{
		{"missing", "missing", func(t *testing.T, e *testbed.Estate) { testbed.Must(t, os.Remove(e.Store.Path)) }},
		{"wiped", "wiped", func(_ *testing.T, e *testbed.Estate) { e.Store.Wipe() }},
		{"corrupt", "unreachable", func(t *testing.T, e *testbed.Estate) { testbed.Must(t, os.Truncate(e.Store.Path, 20_000)) }},
		{"hangs up", "unreachable", func(t *testing.T, e *testbed.Estate) { e.Configure(postgresSettings(serverThatHangsUp(t))) }},
		{"silent", "unreachable", func(t *testing.T, e *testbed.Estate) {
			e.Configure(postgresSettings(testbed.Serve(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })))
		}},
		{"newer", "unknown-schema", func(_ *testing.T, e *testbed.Estate) { e.Store.Exec("UPDATE schema_version SET version = version + 1") }},
		{"refused", "refused", func(_ *testing.T, e *testbed.Estate) { e.Configure("colour=blue") }},
		{"off", "off", func(_ *testing.T, e *testbed.Estate) { e.Env = append(e.Env, "LANES_INDEX=off") }},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			e := testbed.New(t, config.SQLite)
			e.Expect(0, "upserted", "sync")
			e.Expect(0, "upserted", "sync", "--source", "inventory")
			test.breakIndex(t, e)
			var running []*exec.Cmd // The reads run together, since a silent server makes each of them wait.
			for _, read := range oneExamplePerRead {
				running = append(running, e.Start("lanes-index", strings.Fields(read+" --index")...))
			}
			for i, read := range oneExamplePerRead {
				got := withoutReadLine(t, e.Wait(running[i]), `^read: sources \(index `+test.kind+`: .+\)$`)
				expectSameAnswer(t, read, e.Run(strings.Fields(read)...), got)
			}
		})
	}
}

func TestHoldsViewEqualsTheGoAnswer(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		random := rand.New(rand.NewPCG(5, 5))
		pick := func(items ...string) string { return items[random.IntN(len(items))] }
		// Some of these lane names differ only in case. Others would sort or fold differently under a database's locale
		// than in Go.
		lanes := []string{"a", "A", "b", "B-1", "b_1", "é", "É"}
		logs := map[string]string{}
		for range 3000 {
			lane := pick(lanes...)
			object := pick("o/r#", "O/r#", "o/r#", "lane:") + fmt.Sprint(random.IntN(150))
			verb := pick("CLAIMED", "TAKEOVER", "TAKEOVER", "TAKEOVER", "OPENED", "LANDING", "WITHDRAWN", "RELEASED", "CLAIM-LOST", "NOTED", "no verb")
			logs[lane] += testbed.LogLine(lane, verb, object+pick("", " ← lane:", " ← lane:", " ← lane:", " → lane:")+pick(append(lanes, "")...)) + "\n"
		}
		for lane, text := range logs {
			e.Write("lanes/log/"+lane+".md", text)
		}
		e.Land()
		e.Expect(0, "upserted", "sync")

		held := decodeJSON[[]rules.LogEvent](t, e.Run("holds", "--json").Stdout)
		var want []string
		for _, hold := range held {
			want = append(want, fmt.Sprintf("%s|%d|%s", hold.File, 10000+hold.Ordinal, hold.Object))
		}
		slices.Sort(want)
		if len(want) < 300 {
			t.Fatalf("only %d holds, which proves little", len(want))
		}
		expectEqual(t, "holds, in file order", want, e.Store.Query("SELECT file, 10000 + ordinal, object FROM holds").Lines())
	})
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	t.Parallel()
	e := testbed.New(t, config.SQLite)
	e.Write("lanes/log/chatty.md", strings.Repeat(testbed.LogLine("chatty", "NOTED", "lane:chatty — more than a pipe holds")+"\n", 10_000))
	e.Land()
	r := e.Wait(e.Start("sh", "-c", "lanes-index history chatty | head -n 1"))
	expectEqual(t, "the result", testbed.Result{Stdout: "2026-10-05T08:00:00Z  NOTED  more than a pipe holds\n"}, r)
}

func TestSearchOfTheIndexFindsEverySpelling(t *testing.T) {
	t.Parallel()
	testbed.EachStore(t, func(t *testing.T, e *testbed.Estate) {
		lines := []string{
			"qq STRASSE", "qq Stra\u00dfe", "qq \u017ftrasse", "qq \u212ailn", "qq KILN", "qq caf\u00c9", "qq cafe\u0301", "qq cafe",
			"qq \ufb02aky", "qq \u0130zmir", "qq ПРИВЕТ", "qq \uf900", `qq 50%_\`, "qq 50 of",
		}
		e.Write("lanes/log/spelt.md", strings.Join(lines, "\n")+"\n")
		e.Land()
		e.Expect(0, "upserted", "sync")
		for words, want := range map[string][]int{
			"strasse": {1, 2, 3}, "stra\u00dfe": {1, 2, 3}, "stras": {1, 2, 3}, "kiln": {4, 5}, "caf\u00e9": {6, 7}, "CAFE\u0301": {6, 7}, "cafe": {8},
			"laky": {9}, "i\u0307zmir": {10}, "привет": {11}, "\u8c48": {12}, `0%_\`: {13}, "s t r a e": {1, 2, 3}, strings.Repeat("q", 60_000): nil,
		} {
			var expected strings.Builder
			for _, ordinal := range want {
				fmt.Fprintf(&expected, "lanes/log/spelt.md:%d: %s\n", ordinal, lines[ordinal-1])
			}
			args := append(strings.Fields("search --lane spelt qq "+words), "--index")
			expectEqual(t, fmt.Sprintf("%.20s", words), expected.String(), withoutReadLine(t, e.Run(args...), `^read: index `).Stdout)
		}
	})
}
