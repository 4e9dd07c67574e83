package bench

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/lists"
	"lanes-index/internal/testbed"
)

var changes = flag.Int("changes", 300, "how many changes a follower sees; production has about 300 lines a day")

// follower is a running incidents --follow.
type follower struct {
	b    *testing.B
	name string
	proc string // its folder in /proc
	said *bufio.Scanner
	// resident has its memory after each change, in bytes.
	resident []int64
}

func follow(b *testing.B, e *testbed.Estate, program, name string, args ...string) *follower {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), program, append([]string{"incidents", "--follow"}, args...)...)
	said, err := cmd.StdoutPipe()
	testbed.Must(b, err)
	cmd.Env, cmd.Stderr = e.Env, cmd.Stdout
	testbed.Must(b, cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() }) // killed with the context
	f := &follower{b: b, name: name, proc: fmt.Sprint("/proc/", cmd.Process.Pid), said: bufio.NewScanner(said)}
	f.await("following: ")
	return f
}

func (f *follower) await(piece string) {
	for f.said.Scan() {
		if strings.Contains(f.said.Text(), piece) {
			return
		}
	}
	f.b.Fatalf("%s ended before it said %q", f.name, piece)
}

// field is a number among the words of a file.
func (f *follower) field(path string, index int) int64 {
	text, err := os.ReadFile(path)
	testbed.Must(f.b, err)
	number, err := strconv.ParseInt(strings.Fields(string(text))[index], 10, 64)
	testbed.Must(f.b, err)
	return number
}

// processorTime is that of its threads, and of the git that it keeps running.
func (f *follower) processorTime() (sum time.Duration) {
	threads, _ := filepath.Glob(f.proc + "/task/*") // the pattern is valid
	for _, thread := range threads {
		sum += time.Duration(f.field(thread+"/schedstat", 0))
		children, _ := os.ReadFile(thread + "/children") // not every kernel has it
		for child := range strings.FieldsSeq(string(children)) {
			sum += time.Duration(f.field("/proc/"+child+"/schedstat", 0))
		}
	}
	return sum
}

// BenchmarkFollow measures followers while nothing is written, and then over a day's worth of changes. A round is five idle seconds.
func BenchmarkFollow(b *testing.B) {
	if _, err := os.Stat("/proc/self/schedstat"); err != nil {
		b.Skip("it needs Linux's /proc")
	}
	program, local, shared := build(b), newEstate(b, config.SQLite), newEstate(b, config.Postgres)
	write := func(verb string) {
		for _, e := range []*testbed.Estate{local, shared} {
			e.Log("newcomer", verb, "acme/followed#1")
			e.Land()
			measure(b, e, program, "sync")
		}
	}
	write("RELEASED")
	followers := []*follower{follow(b, local, program, "sources"), follow(b, local, program, "sqlite", "--index"), follow(b, shared, program, "postgres", "--index")}

	time.Sleep(2 * time.Second)
	before := lists.Map(followers, (*follower).processorTime)
	for b.Loop() {
		time.Sleep(5 * time.Second)
	}
	for i, f := range followers {
		b.ReportMetric(100*(f.processorTime()-before[i]).Seconds()/b.Elapsed().Seconds(), f.name+"-idle-%CPU")
	}

	for n := range *changes {
		write([]string{"CLAIMED", "RELEASED"}[n%2]) // its stamp is old, so the claim is stale
		for _, f := range followers {
			f.await("acme/followed#1")
			f.resident = append(f.resident, f.field(f.proc+"/statm", 1)*int64(os.Getpagesize()))
		}
	}
	for _, f := range followers {
		tenth := max(len(f.resident)/10, 1)
		b.ReportMetric(float64(slices.Max(f.resident[:tenth]))/1e6, f.name+"-first-MB")
		b.ReportMetric(float64(slices.Max(f.resident[len(f.resident)-tenth:]))/1e6, f.name+"-last-MB")
	}
	b.ReportMetric(0, "ns/op")
}
