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

var changeCount = flag.Int("changes", 300, "how many changes a follower sees; production has about 300 lines a day")

// follower is a running `lanes-index incidents --follow`, or a host, whose use of resources is measured.
type follower struct {
	b       *testing.B
	name    string
	procDir string // procDir is the process's folder in /proc.
	output  *bufio.Scanner
	// residentBytes holds the process's resident memory after each change.
	residentBytes []int64
}

func startFollower(b *testing.B, e *testbed.Estate, program, name string, args ...string) *follower {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), program, append([]string{"incidents", "--follow"}, args...)...)
	stdout, err := cmd.StdoutPipe()
	testbed.Must(b, err)
	cmd.Env, cmd.Stderr = e.Env, cmd.Stdout
	testbed.Must(b, cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() }) // The end of the benchmark's context kills the follower.
	f := &follower{b: b, name: name, procDir: fmt.Sprint("/proc/", cmd.Process.Pid), output: bufio.NewScanner(stdout)}
	f.waitForOutput("following: ")
	return f
}

func (f *follower) waitForOutput(piece string) {
	for f.output.Scan() {
		if strings.Contains(f.output.Text(), piece) {
			return
		}
	}
	f.b.Fatalf("%s ended before it said %q", f.name, piece)
}

// numberInFile returns the word at index in the file at path, as a number.
func (f *follower) numberInFile(path string, index int) int64 {
	text, err := os.ReadFile(path)
	testbed.Must(f.b, err)
	number, err := strconv.ParseInt(strings.Fields(string(text))[index], 10, 64)
	testbed.Must(f.b, err)
	return number
}

// processorTime returns the processor time used by the follower's threads, and by the git process that it keeps
// running.
func (f *follower) processorTime() (sum time.Duration) {
	threads, _ := filepath.Glob(f.procDir + "/task/*") // Glob fails only on an invalid pattern.
	for _, thread := range threads {
		sum += time.Duration(f.numberInFile(thread+"/schedstat", 0))
		children, _ := os.ReadFile(thread + "/children") // Not every kernel has this file.
		for child := range strings.FieldsSeq(string(children)) {
			sum += time.Duration(f.numberInFile("/proc/"+child+"/schedstat", 0))
		}
	}
	return sum
}

// BenchmarkFollow measures `incidents --follow`: its processor time while nothing is written, and then its memory over
// a day's worth of changes. Each iteration of the benchmark is five idle seconds.
func BenchmarkFollow(b *testing.B) {
	if _, err := os.Stat("/proc/self/schedstat"); err != nil {
		b.Skip("it needs Linux's /proc")
	}
	program, local, shared := buildProgram(b), newEstate(b, config.SQLite), newEstate(b, config.Postgres)
	write := func(verb string) {
		for _, e := range []*testbed.Estate{local, shared} {
			e.Log("newcomer", verb, "acme/followed#1")
			e.Land()
			measure(b, e, program, "sync")
		}
	}
	write("RELEASED")
	followers := []*follower{startFollower(b, local, program, "sources"), startFollower(b, local, program, "sqlite", "--index"), startFollower(b, shared, program, "postgres", "--index")}

	time.Sleep(2 * time.Second)
	before := lists.Map(followers, (*follower).processorTime)
	for b.Loop() {
		time.Sleep(5 * time.Second)
	}
	for i, f := range followers {
		b.ReportMetric(100*(f.processorTime()-before[i]).Seconds()/b.Elapsed().Seconds(), f.name+"-idle-%CPU")
	}

	for n := range *changeCount {
		// The line's stamp is old, so the claim is stale and opens an incident.
		write([]string{"CLAIMED", "RELEASED"}[n%2])
		for _, f := range followers {
			f.waitForOutput("acme/followed#1")
			f.residentBytes = append(f.residentBytes, f.numberInFile(f.procDir+"/statm", 1)*int64(os.Getpagesize()))
		}
	}
	for _, f := range followers {
		tenth := max(len(f.residentBytes)/10, 1)
		b.ReportMetric(float64(slices.Max(f.residentBytes[:tenth]))/1e6, f.name+"-first-MB")
		b.ReportMetric(float64(slices.Max(f.residentBytes[len(f.residentBytes)-tenth:]))/1e6, f.name+"-last-MB")
	}
	b.ReportMetric(0, "ns/op")
}
