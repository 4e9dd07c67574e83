package bench

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/register"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// These benchmarks time unusual shapes of register, on which a command must not slow down with the length of the
// history. Each shape is timed at two sizes.

// syncedEstateWith returns an estate whose sample register has been changed by write, and then synced.
func syncedEstateWith(b *testing.B, program string, write func(e *testbed.Estate)) *testbed.Estate {
	b.Helper()
	e := testbed.New(b, config.SQLite)
	// The toolkit is turned off, or the sync would ask it about each of thousands of lanes.
	e.Env = append(e.Env, "LANES_EDIT=absent")
	write(e)
	e.Land()
	measure(b, e, program, "sync")
	return e
}

func timeReads(b *testing.B, e *testbed.Estate, program string, size int, reads ...string) {
	b.Helper()
	for _, read := range reads {
		args := strings.Fields(read)
		name := args[0]
		if slices.Contains(args, "--index") {
			name += "-index"
		}
		if slices.Contains(args, "--source") {
			name += "-all"
		}
		b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
			reportMedianTime(b, e, func() measurement { return measure(b, e, program, args...) })
		})
	}
}

// BenchmarkOneObject times a register in which one lane claims and releases the same object many times.
func BenchmarkOneObject(b *testing.B) {
	program := buildProgram(b)
	for _, size := range []int{20, 20_000} {
		e := syncedEstateWith(b, program, func(e *testbed.Estate) {
			pair := testbed.LogLine("busy", "CLAIMED", "acme/hot#1") + "\n" + testbed.LogLine("busy", "RELEASED", "acme/hot#1") + "\n"
			e.Write("lanes/log/busy.md", strings.Repeat(pair, size))
		})
		b.Run(fmt.Sprint("one-more-line/", size), func(b *testing.B) {
			reportMedianTime(b, e, func() measurement {
				e.Log("busy", "CLAIMED", "acme/hot#1")
				e.Land()
				return measure(b, e, program, "sync")
			})
		})
		timeReads(b, e, program, size, "who acme/hot#1 --index")
		site := serveDashboard(b, e, program)
		b.Run(fmt.Sprint("page/", size), func(b *testing.B) {
			reportMedianTime(b, e, func() measurement { return timeRequest(b, site+"objects/acme%2Fhot%231") })
		})
	}
}

// BenchmarkOneRepository times a register with thousands of open landings on one repository, and as many open freezes.
func BenchmarkOneRepository(b *testing.B) {
	program := buildProgram(b)
	for _, size := range []int{2000, 8000} {
		e := syncedEstateWith(b, program, func(e *testbed.Estate) {
			var lines strings.Builder
			for n := range size {
				fmt.Fprintf(&lines, "HOLD — lane cold-%d, session s@w, 2026-10-05T08:00Z: acme/hot main\n", n)
				fmt.Fprintf(&lines, "LANDING — lane keen-%d, session s@w, 2026-10-05T09:00Z, PR #%[1]d into acme/hot main\n", n)
			}
			e.Write("lanes/LANES.md", lines.String())
		})
		timeReads(b, e, program, size, "attention", "attention --index", "incidents", "incidents --index")
	}
}

// BenchmarkTakeovers times a register in which thousands of lanes take over one object, each from the lane before.
func BenchmarkTakeovers(b *testing.B) {
	program := buildProgram(b)
	for _, size := range []int{1000, 4000} {
		e := syncedEstateWith(b, program, func(e *testbed.Estate) {
			for n := range size {
				lane := fmt.Sprint("taker-", n)
				e.Write("lanes/log/"+lane+".md", fmt.Sprintf("TAKEOVER — lane %s, session s@w, %s, acme/hot#1 ← lane:taker-%d\n",
					lane, register.Stamp(generatedRegisterEndTime.Add(time.Duration(n-size)*time.Minute)), n-1))
			}
		})
		timeReads(b, e, program, size, "who acme/hot#1 --index", "holds --index", "lanes --index", "attention --index", "incidents --index")
	}
}

// BenchmarkCrowds times registers in which many lines all bear on each other, such as 2,000 claims on one object. The
// cost must not grow with the square of their number.
func BenchmarkCrowds(b *testing.B) {
	program := buildProgram(b)
	for _, shape := range []struct {
		name, read string
		// lines returns part n of a story that has size parts.
		lines func(n, size int) string
	}{
		{"owners", "incidents --json", func(n, _ int) string {
			return fmt.Sprintf("-9h cold-%d [HOLD] o%[1]d/r main\n-1h keen-%[1]d [LANDING] PR #%[1]d into r main", n)
		}},
		{"old-logs", "incidents --json", func(n, _ int) string {
			return fmt.Sprintf("aliases.tsv: old-%d\\twidget-1\n-9h old-%[1]d CLAIMED o/r#1", n)
		}},
		{"reviews-in-freezes", "report --by pr", func(n, size int) string {
			return fmt.Sprintf("-99h a OPENED o/r#%d\n-%ds z [HOLD] o/r main\n-%ds z [HOLD RELEASED] o/r main\n-2s a [LANDING] PR #%[1]d into o/r main\n-1s a [LANDED] PR #%[1]d",
				n, 9*(size-n)+9, 9*(size-n)+5)
		}},
		{"ring", "incidents", func(n, size int) string {
			return fmt.Sprintf("-1h taker-%d TAKEOVER o/r#1 ← lane:taker-%d", n, (n+1)%size)
		}},
		{"claims", "report --by collision", func(n, size int) string { return fmt.Sprintf("-%ds keen-%d CLAIMED o/r#1", size-n+9, n) }},
		{"takeovers", "report --by collision", func(n, size int) string {
			return fmt.Sprintf("-%ds keen-%d TAKEOVER o/r#1 ← lane:widget-1", size-n+9, n)
		}},
		{"lost-lines", "incidents", func(n, _ int) string {
			return fmt.Sprintf("-1h a [LANDING] PR #1 into o/r%d main\nLANES.md: LANDED - lane a, PR #1 into o/r%[1]d main", n)
		}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			for _, size := range []int{500, 2000} {
				e := syncedEstateWith(b, program, func(e *testbed.Estate) {
					parts := make([]string, size)
					for n := range parts {
						parts[n] = shape.lines(n, size)
					}
					story.Land(e, strings.Join(parts, "\n"), time.Now())
				})
				timeReads(b, e, program, size, shape.read)
			}
		})
	}
}

// BenchmarkDifferingToolkits times a sync of one line, with each of two toolkits in turn. Their repository aliases
// differ only in an alias that no line uses.
func BenchmarkDifferingToolkits(b *testing.B) {
	program, e := buildProgram(b), newEstate(b, config.SQLite)
	aliases := filepath.Join(e.Root, "repos.tsv")
	e.Env = append(e.Env, "LANES_REPOS_TSV_SHIPPED="+aliases)
	measure(b, e, program, "sync")
	turn := 0
	reportMedianTime(b, e, func() measurement {
		turn++
		testbed.WriteFile(b, aliases, fmt.Sprintf("unused-%d\tacme/unused\n", turn%2))
		e.Log(testbed.GeneratedLane, "CLAIMED", fmt.Sprint("acme/new#", turn))
		e.Land()
		return measure(b, e, program, "sync")
	})
}

// BenchmarkSearchTabs times 20 searches at once, and fails if any of them gets no answer.
func BenchmarkSearchTabs(b *testing.B) {
	program, e := buildProgram(b), newEstate(b, config.SQLite)
	measure(b, e, program, "sync")
	site := serveDashboard(b, e, program)
	reportMedianTime(b, e, func() measurement {
		start := time.Now()
		var tabs sync.WaitGroup
		for range 20 {
			tabs.Go(func() { timeRequest(b, site+"search?q=cache+timeout") })
		}
		tabs.Wait()
		return measurement{elapsed: time.Since(start)}
	})
}
