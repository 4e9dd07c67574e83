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
		os.Exit(launch(os.Args[2], os.Args[3:]))
	}
	os.Exit(testbed.Suite{M: m}.Run())
}

// launch runs a program and prints its time and peak memory. It is a fresh process,
// because Linux counts the memory of a program's parent towards that peak.
func launch(program string, args []string) int {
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

type sample struct {
	elapsed   time.Duration
	peakBytes int64
}

func measure(b *testing.B, e *testbed.Estate, program string, args ...string) (s sample) {
	b.Helper()
	self, err := os.Executable()
	testbed.Must(b, err)
	r := e.Wait(e.Start(self, append([]string{launchArgument, program}, args...)...))
	// A read that fell back would time the sources.
	if _, err := fmt.Sscan(r.Stdout, &s.elapsed, &s.peakBytes); err != nil || strings.Contains(r.Stderr, "read: sources") {
		b.Fatalf("%s %v: %s", program, args, r.Stderr)
	}
	return s
}

// timeRounds reports the median round, also in units of R: one read of the sources,
// taken between the rounds so that a busy machine slows both alike.
func timeRounds(b *testing.B, e *testbed.Estate, round func() sample) {
	b.Helper()
	var times, units []time.Duration
	var peak int64
	for b.Loop() {
		s := round()
		times, peak = append(times, s.elapsed), max(peak, s.peakBytes)
		units = append(units, measure(b, e, "git", "-C", e.Workspace, "archive", "origin/main", "lanes").elapsed)
	}
	median := func(all []time.Duration) float64 { return slices.Sorted(slices.Values(all))[len(all)/2].Seconds() }
	b.ReportMetric(0, "ns/op") // it would include the preparation
	b.ReportMetric(1000*median(times), "ms")
	b.ReportMetric(median(times)/median(units), "R")
	if peak > 0 {
		b.ReportMetric(float64(peak)/1e6, "peak-MB")
	}
}
