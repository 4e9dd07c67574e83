package bench

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"lanes-index/internal/testbed"
)

const launchArgument = "launch"

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == launchArgument {
		os.Exit(launchAndMeasure(os.Args[2], os.Args[3:]))
	}
	os.Exit(testbed.Suite{M: m}.Run())
}

// launchAndMeasure runs a program and prints its time and peak memory. It runs in a fresh process, because Linux counts
// the memory of a program's parent towards that peak.
func launchAndMeasure(program string, args []string) int {
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Stderr = os.Stderr
	start := time.Now()
	const nothingFound = 8
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != nothingFound {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	elapsed, peak := time.Since(start), int64(0)
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		if peak = usage.Maxrss; runtime.GOOS != "darwin" {
			peak *= 1024
		}
	}
	fmt.Println(elapsed.Nanoseconds(), peak)
	return 0
}

// measurement is the time and peak memory of one run of a command or a request. The memory is 0 if it was not measured.
type measurement struct {
	elapsed   time.Duration
	peakBytes int64
}

// measure runs a program once in the estate, and returns its time and peak memory.
func measure(b *testing.B, e *testbed.Estate, program string, args ...string) (s measurement) {
	b.Helper()
	self, err := os.Executable()
	testbed.Must(b, err)
	r := e.Wait(e.Start(self, append([]string{launchArgument, program}, args...)...))
	// A read of the index that fell back to the sources would time the wrong thing.
	if _, err := fmt.Sscan(r.Stdout, &s.elapsed, &s.peakBytes); err != nil || strings.Contains(r.Stderr, "read: sources") {
		b.Fatalf("%s %v: %s", program, args, r.Stderr)
	}
	return s
}

// reportMedianTime runs round repeatedly and reports its median time, in milliseconds and in units of R. One R is the
// time that git takes to read the register's files, measured between the rounds so that a busy machine slows both
// alike.
func reportMedianTime(b *testing.B, e *testbed.Estate, round func() measurement) {
	b.Helper()
	var times, units []time.Duration
	var peak int64
	for b.Loop() {
		s := round()
		times, peak = append(times, s.elapsed), max(peak, s.peakBytes)
		units = append(units, measure(b, e, "git", "-C", e.Workspace, "archive", "origin/main", "lanes").elapsed)
	}
	median := func(all []time.Duration) float64 { return slices.Sorted(slices.Values(all))[len(all)/2].Seconds() }
	b.ReportMetric(0, "ns/op") // Hide the usual figure, which would include the preparation.
	b.ReportMetric(1000*median(times), "ms")
	b.ReportMetric(median(times)/median(units), "R")
	if peak > 0 {
		b.ReportMetric(float64(peak)/1e6, "peak-MB")
	}
}
