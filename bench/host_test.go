package bench

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

var pushCount = flag.Int("pushes", 1000, "how many pushes BenchmarkHost makes")

// processorTimeWithChildren returns the processor time of the process and of the children that it has waited for. Linux
// counts that time in hundredths of a second.
func (f *follower) processorTimeWithChildren() (sum time.Duration) {
	for field := 13; field <= 16; field++ {
		sum += time.Duration(f.numberInFile(f.procDir+"/stat", field)) * 10 * time.Millisecond
	}
	return sum
}

func (f *follower) residentMB() float64 {
	return float64(f.numberInFile(f.procDir+"/statm", 1)*int64(os.Getpagesize())) / 1e6
}

// BenchmarkHost measures a host that follows a team's registers on local remotes, and indexes them into SQLite.
func BenchmarkHost(b *testing.B) {
	program, machine, chat := buildProgram(b), testbed.New(b, config.SQLite), testbed.NewChat(b)
	var team []*testbed.Estate
	var list []string
	for n := range *registerCount {
		e := testbed.New(b, config.SQLite)
		e.Generate(*scale, *seed+uint64(n), generatedRegisterEndTime)
		e.Land()
		team, list = append(team, e), append(list, fmt.Sprintf("%s person-%d/wip", e.Origin, n))
	}
	folder := filepath.Dir(machine.ConfigPath())
	testbed.WriteFile(b, filepath.Join(folder, "lanes-index.registers"), strings.Join(list, "\n"))
	testbed.WriteFile(b, filepath.Join(folder, "lanes-index.webhook"), chat.URL)
	start := func(b *testing.B, every string) (stop func(), process *follower) {
		summaries := strings.Count(strings.Join(chat.Messages(), "\n"), "known to be open")
		cmd := machine.Start(program, "host", "--listen", "127.0.0.1:0", "--every", every)
		for strings.Count(strings.Join(chat.Messages(), "\n"), "known to be open") == summaries {
			time.Sleep(100 * time.Millisecond)
		}
		return func() {
			testbed.Must(b, cmd.Process.Signal(os.Interrupt))
			machine.Wait(cmd)
		}, &follower{b: b, procDir: fmt.Sprint("/proc/", cmd.Process.Pid)}
	}
	// push makes two lanes claim one object, and returns the words with which the chat will report that collision.
	count := 0
	push := func() string {
		count++
		e, object := team[count%len(team)], fmt.Sprint("bench/clash#", count)
		e.Log("clash-1", "CLAIMED", object)
		e.Log("clash-2", "CLAIMED", object)
		e.Land()
		return object + " is held"
	}
	waitForChat := func(piece string) time.Duration {
		pushed := time.Now()
		for !strings.Contains(strings.Join(chat.Messages(), "\n"), piece) {
			time.Sleep(20 * time.Millisecond)
		}
		return time.Since(pushed)
	}
	b.Run("pushes", func(b *testing.B) {
		stop, host := start(b, "2s")
		defer stop()
		waitForChat(push())
		b.ReportMetric(host.residentMB(), "MB-indexed")
		var slowest time.Duration
		for range 8 {
			slowest = max(slowest, waitForChat(push()))
		}
		b.ReportMetric(slowest.Seconds(), "s-to-chat")
		for n := range *pushCount {
			e := team[n%len(team)]
			e.Log("clash-1", "NOTED", "lane:clash-1")
			e.Land()
			if n == *pushCount/2 {
				b.ReportMetric(host.residentMB(), "MB-halfway")
			}
		}
		waitForChat(push())
		b.ReportMetric(host.residentMB(), "MB-at-end")
	})
	b.Run("idle", func(b *testing.B) {
		const watched = time.Minute
		stop, host := start(b, "30s")
		defer stop()
		time.Sleep(5 * time.Second)
		before := host.processorTimeWithChildren()
		time.Sleep(watched)
		b.ReportMetric(100*(host.processorTimeWithChildren()-before).Seconds()/watched.Seconds(), "%-of-a-core")
	})
	b.Run("quiet-round", func(b *testing.B) {
		measure(b, machine, program, "host", "--once")
		reportMedianTime(b, machine, func() measurement { return measure(b, machine, program, "host", "--once") })
	})
}
