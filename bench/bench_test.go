// Package bench times lanes-index as whole processes, on a generated register.
// docs/performance.md has the method and the figures.
package bench

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

var (
	scale        = flag.Int("scale", 1, "multiples of the production register")
	seed         = flag.Uint64("seed", 1, "the generator's seed")
	otherProgram = flag.String("other", "", "another lanes-index executable, timed beside ours")
)

// generatedRegisterEndTime is the time of a generated register's last line. It must be now, or reads of the last day or
// week would find nothing.
var generatedRegisterEndTime = time.Now().UTC().Truncate(time.Minute)

// newEstate returns an estate with a generated register, committed on top of a history as long as production's.
func newEstate(b *testing.B, store string) *testbed.Estate {
	b.Helper()
	e := testbed.New(b, store)
	var history strings.Builder
	for n := range 30_000 {
		fmt.Fprintf(&history, "commit refs/heads/history\ncommitter test <test@example.invalid> %d +0000\ndata 0\n", 1_700_000_000+n)
	}
	testbed.WriteFile(b, filepath.Join(e.Root, "history"), history.String())
	if r := e.Wait(e.Start("sh", "-c", "git -C wip fast-import --quiet <history")); r.Exit != 0 {
		b.Fatalf("%+v", r)
	}
	e.Git("merge", "--quiet", "--allow-unrelated-histories", "--message", "History", "history")
	e.Generate(*scale, *seed, generatedRegisterEndTime)
	e.Land()
	return e
}

func buildProgram(b *testing.B) string {
	b.Helper()
	path := filepath.Join(b.TempDir(), "lanes-index")
	cmd := exec.CommandContext(b.Context(), "go", "build", "-o", path, "lanes-index/cmd/lanes-index")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	testbed.Must(b, cmd.Run())
	return path
}

// timedCommand is one lanes-index command to time. Its prepare function is called before each run, and is not timed.
type timedCommand struct {
	name    string
	args    []string
	prepare func()
}

func syncAndExportCommands(b *testing.B, e *testbed.Estate) []timedCommand {
	b.Helper()
	pr := 0
	logLine := func(verb string) {
		pr++
		e.Log(testbed.GeneratedLane, verb, fmt.Sprint("acme/new#", pr))
	}
	return []timedCommand{
		{"first-sync", []string{"sync"}, func() {
			if e.Store.Kind == config.Postgres {
				e.Store.Wipe()
			}
			testbed.Must(b, os.RemoveAll(e.StatePath("")))
		}},
		{"nothing-new", []string{"sync"}, func() {}},
		{"one-log-line", []string{"sync"}, func() { logLine("CLAIMED"); e.Land() }},
		{"one-landing", []string{"sync"}, func() {
			logLine("LANDING")
			e.Write("lanes/LANES.md", e.Read("lanes/LANES.md")+fmt.Sprintf("LANDING — lane %s, PR #%d into acme/new main\n", testbed.GeneratedLane, pr))
			e.Land()
		}},
		{"reconcile", []string{"reconcile"}, func() {}},
		{"export", []string{"export", "--out", e.Root}, func() {}},
	}
}

// readCommands returns the reads to time. They are not timed for the Python indexer, which has no such commands.
func readCommands(e *testbed.Estate, program string) []timedCommand {
	const holds, digest, pulls = "SELECT * FROM holds", "brief --since 24h", "report --since 7d --by pr"
	var commands []timedCommand
	for _, read := range []string{
		"lanes", "holds", "landings", "who " + testbed.GeneratedObject, "history " + testbed.GeneratedLane, "search cache timeout",
		"timeline", "show " + testbed.GeneratedLane, "attention", "report --since 7d", pulls,
		"incidents", "brief " + testbed.GeneratedLane, digest,
	} {
		args := strings.Fields(read)
		name := cmp.Or(map[string]string{digest: "digest", pulls: "pulls"}[read], args[0])
		commands = append(commands, timedCommand{name + "-index", append(args, "--index"), func() {}})
		if e.Store.Kind == config.SQLite {
			commands = append(commands, timedCommand{name + "-sources", strings.Fields(read), func() {}})
		}
	}
	return append(commands, []timedCommand{
		{"mode", []string{"mode"}, func() {}},
		{"holds-view", []string{"sql", holds}, func() {}},
		{"holds-view-crowded", []string{"sql", holds}, func() {
			// Add one object with 20,000 lines, from 200 lanes that keep taking it from each other.
			for lane := range 200 {
				name := fmt.Sprint("crowd-", lane)
				e.Write("lanes/log/"+name+".md", strings.Repeat(testbed.LogLine(name, "TAKEOVER", fmt.Sprint("acme/hot#1 ← lane:crowd-", lane-1))+"\n", 100))
			}
			e.Land()
			e.Wait(e.Start(program, "sync"))
		}},
	}...)
}

func BenchmarkCommands(b *testing.B) {
	ours := buildProgram(b)
	run := func(name, store, program string) {
		b.Run(name, func(b *testing.B) {
			e := newEstate(b, store)
			commands := syncAndExportCommands(b, e)
			if measure(b, e, program, "sync"); program == ours {
				commands = append(commands, readCommands(e, program)...)
			}
			for _, c := range commands {
				b.Run(c.name, func(b *testing.B) {
					reportMedianTime(b, e, func() measurement {
						c.prepare()
						return measure(b, e, program, c.args...)
					})
				})
			}
		})
	}
	run(config.SQLite, config.SQLite, ours)
	if *otherProgram != "" {
		run("other", config.SQLite, *otherProgram)
	}
	run(config.Postgres, config.Postgres, ours)
}

// BenchmarkSlowHelper times a first sync when each call to the toolkit takes 300 ms, as a large shell script does.
func BenchmarkSlowHelper(b *testing.B) {
	program, e := buildProgram(b), newEstate(b, config.SQLite)
	e.SetToolkitPrelude("sleep 0.3")
	reportMedianTime(b, e, func() measurement {
		testbed.Must(b, os.RemoveAll(e.StatePath("")))
		return measure(b, e, program, "sync")
	})
}

// BenchmarkPages times each page of the dashboard just after a sync has written to the store.
func BenchmarkPages(b *testing.B) {
	program, e := buildProgram(b), newEstate(b, config.SQLite)
	site := serveDashboard(b, e, program)
	for _, page := range [][2]string{
		{"overview", ""}, {"lane", "lanes/" + testbed.GeneratedLane}, {"object", "objects/acme%2Fbilling%231000"},
		{"repo", "repos/acme/billing"}, {"timeline", "timeline"}, {"report", "report?since=7d"},
		{"digest", "digest"}, {"search", "search?q=cache+timeout"}, {"metrics", "metrics"},
	} {
		b.Run(page[0], func(b *testing.B) {
			reportMedianTime(b, e, func() measurement {
				e.Land()
				measure(b, e, program, "sync")
				return timeRequest(b, site+page[1])
			})
		})
	}
}

// serveDashboard runs the dashboard until the benchmark ends, and returns its URL.
func serveDashboard(b *testing.B, e *testbed.Estate, program string) string {
	b.Helper()
	server := exec.CommandContext(b.Context(), program, "serve", "--listen", "127.0.0.1:0")
	server.Env = e.Env
	stdout, err := server.StdoutPipe()
	testbed.Must(b, err)
	testbed.Must(b, server.Start())
	b.Cleanup(func() { _ = server.Wait() }) // The end of the benchmark's context kills the server.
	line, err := bufio.NewReader(stdout).ReadString('\n')
	testbed.Must(b, err)
	return strings.Fields(line)[2]
}

func timeRequest(b *testing.B, url string) measurement {
	b.Helper()
	request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, url, nil)
	testbed.Must(b, err)
	start := time.Now()
	response, err := http.DefaultClient.Do(request)
	testbed.Must(b, err)
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil || response.StatusCode != http.StatusOK {
		b.Errorf("%s: %s (%v)", url, response.Status, err)
	}
	return measurement{elapsed: time.Since(start)}
}
