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

var registers = flag.Int("registers", 20, "how many registers the team has")

// syncsAtOnce is limited because a hundred first syncs that share two cores run into the time limit of a statement.
const syncsAtOnce = 20

// BenchmarkTeam reads one register in Postgres, adds a team's with first syncs that run side by side, and reads them all.
func BenchmarkTeam(b *testing.B) {
	program, first := build(b), newEstate(b, config.Postgres)
	measure(b, first, program, "sync")
	who := "who " + testbed.GeneratedObject + " --index"
	var reads []string
	for _, read := range []string{who, "incidents --index", "holds --index", "brief --index", "report --index"} {
		reads = append(reads, read+" --source all", read)
	}
	timeReads(b, first, program, 1, reads...)
	var team []*testbed.Estate
	for n := range *registers {
		e := first.Teammate(fmt.Sprintf("person-%d/wip", n))
		e.Generate(*scale, *seed+uint64(n)+1, generatedEnd)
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
		timeRounds(b, first, func() sample { return measure(b, first, program, strings.Fields(who)...) })
	})
	syncs.Wait()
	measure(b, team[0], program, "forget", "register:person-0/wip") // which leaves the team's number
	timeReads(b, first, program, *registers, reads...)
	for _, view := range []string{"current_holds", "freeze_history", "pull_requests"} {
		b.Run(view, func(b *testing.B) {
			query := "SELECT count(whole) FROM " + view + " AS whole"
			timeRounds(b, first, func() sample { return measure(b, first, program, "sql", query) })
		})
	}
	for _, schema := range []string{"5", "3"} {
		b.Run("migrate-from-"+schema, func(b *testing.B) {
			var back []time.Duration
			timeRounds(b, first, func() sample {
				back = append(back, measure(b, first, program, "migrate", "--to", schema).elapsed)
				return measure(b, first, program, "migrate")
			})
			b.ReportMetric(1000*slices.Max(back).Seconds(), "rollback-ms")
		})
	}
}
