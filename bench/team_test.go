package bench

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/testbed"
)

var registerCount = flag.Int("registers", 20, "how many registers the team has")

// syncsAtOnce limits how many first syncs run together. If a hundred shared two cores, their SQL statements would time
// out.
const syncsAtOnce = 20

// BenchmarkTeam times reads of one register in Postgres. It then adds a team's registers, with first syncs that run
// side by side, and times reads of them all.
func BenchmarkTeam(b *testing.B) {
	program, first := buildProgram(b), newEstate(b, config.Postgres)
	measure(b, first, program, "sync")
	who := "who " + testbed.GeneratedObject + " --index"
	var reads []string
	for _, read := range []string{who, "incidents --index", "holds --index", "brief --index", "report --index"} {
		reads = append(reads, read+" --source all", read)
	}
	timeReads(b, first, program, 1, reads...)
	var team []*testbed.Estate
	for n := range *registerCount {
		e := first.Teammate(fmt.Sprintf("person-%d/wip", n))
		e.Generate(*scale, *seed+uint64(n)+1, generatedRegisterEndTime)
		e.Land()
		team = append(team, e)
	}
	var syncs sync.WaitGroup
	running := make(chan struct{}, syncsAtOnce)
	for _, e := range team {
		syncs.Go(func() {
			running <- struct{}{}
			defer func() { <-running }()
			measure(b, e, program, "sync")
		})
	}
	b.Run("who-during-first-syncs", func(b *testing.B) {
		reportMedianTime(b, first, func() measurement { return measure(b, first, program, strings.Fields(who)...) })
	})
	syncs.Wait()
	// Forget one register, so that the store has exactly as many as -registers asks for, counting the first.
	measure(b, team[0], program, "forget", "register:person-0/wip")
	timeReads(b, first, program, *registerCount, reads...)
	for _, view := range []string{"current_holds", "freeze_history", "pull_requests"} {
		b.Run(view, func(b *testing.B) {
			query := "SELECT count(whole) FROM " + view + " AS whole"
			reportMedianTime(b, first, func() measurement { return measure(b, first, program, "sql", query) })
		})
	}
	for _, schema := range []string{"5", "3"} {
		b.Run("migrate-from-"+schema, func(b *testing.B) {
			var rollbacks []time.Duration
			reportMedianTime(b, first, func() measurement {
				rollbacks = append(rollbacks, measure(b, first, program, "migrate", "--to", schema).elapsed)
				return measure(b, first, program, "migrate")
			})
			b.ReportMetric(1000*slices.Max(rollbacks).Seconds(), "rollback-ms")
		})
	}
}
