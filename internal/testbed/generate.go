package testbed

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/register"
)

// These constants give the size of the production register, which Generate multiplies by its scale.
const (
	productionLanes    = 74
	productionLogs     = 38
	productionLandings = 1056 // Each landing adds six lines to LANES.md, about 2.6 MB in all.
	tasksPerLog        = 45   // Each task adds seven lines to its log.
)

// Every generated register has this lane and this object.
const (
	GeneratedLane   = "billing-1"
	GeneratedObject = "acme/billing#1000"
)

var (
	products    = strings.Fields("billing search checkout catalog ledger mobile gateway reports onboarding pricing docs")
	fillerWords = strings.Fields("the a after before tests pass fail on main rebased onto reviewed approved migration index cache " +
		"timeout fixed waiting for CI deploy staging rollback config flag enabled query slow naïve 検証 handoff written")
)

// registerGenerator invents the files of a register from a seeded source of random numbers.
type registerGenerator struct {
	*rand.Rand
	end time.Time
	// merged holds the pull requests that the logs say have landed.
	merged []generatedPull
}

type generatedPull struct {
	lane     generatedLane
	number   int
	hoursAgo float64
}

type generatedLane struct{ name, repo, session, workstation string }

// Generate replaces the checkout's register with an invented one that has the shape of the production register and is
// scale times as large. Its two months of work stop at the time end.
func (e *Estate) Generate(scale int, seed uint64, end time.Time) {
	e.t.Helper()
	Must(e.t, os.RemoveAll(filepath.Join(e.Workspace, "lanes")))
	g := &registerGenerator{Rand: rand.New(rand.NewPCG(seed, 0)), end: end}
	lanes := make([]generatedLane, productionLanes*scale)
	for i := range lanes {
		product := products[i%len(products)]
		lanes[i] = generatedLane{
			fmt.Sprint(product, "-", i/len(products)+1), "acme/" + product,
			fmt.Sprintf("%08x-0000-4000-8000-%012x", g.Uint32(), i), []string{"Osprey", "Heron"}[g.IntN(2)],
		}
	}
	for i, lane := range lanes[:productionLogs*scale] {
		e.Write(register.LogDir+lane.name+".md", g.logText(lane, 1000+2*tasksPerLog*i))
	}
	e.Write(register.RegisterPath, g.registerText(lanes, productionLandings*scale))
}

// randomWords returns filler text of roughly the given number of words.
func (g *registerGenerator) randomWords(roughCount int) string {
	words := make([]string, roughCount/2+g.IntN(roughCount))
	for i := range words {
		words[i] = fillerWords[g.IntN(len(fillerWords))]
	}
	return strings.Join(words, " ")
}

func (g *registerGenerator) stampHoursAgo(hoursAgo float64) string {
	return register.Stamp(g.end.Add(-time.Duration(hoursAgo * float64(time.Hour))))
}

func (g *registerGenerator) registerText(lanes []generatedLane, landings int) string {
	var text strings.Builder
	text.WriteString("# LANES.md\n\n| lane | sessions | workstation | started | objects | handoff | state |\n|---|---|---|---|---|---|---|\n")
	for _, lane := range lanes {
		fmt.Fprintf(&text, "| `%s` | `%s` | %s / default / dev | %s | none | handoffs/%[1]s.md | %[5]s · %[4]s · %[6]s |\n",
			lane.name, lane.session, lane.workstation, g.stampHoursAgo(200+1200*g.Float64()), []string{"LIVE", "PAUSED", "ENDED"}[g.IntN(3)], g.randomWords(12))
	}
	slices.SortFunc(g.merged, func(a, b generatedPull) int { return cmp.Compare(b.hoursAgo, a.hoursAgo) })
	for n := range landings {
		lane, pr, left := lanes[g.IntN(len(lanes))], 1_000_000+n, landings-n
		hoursAgo := 1440 * float64(left) / float64(landings)
		// If a log has a pull request that landed at about this time, make this the landing of that pull request.
		for ; len(g.merged) > 0 && g.merged[0].hoursAgo >= hoursAgo; g.merged = g.merged[1:] {
			lane, pr = g.merged[0].lane, g.merged[0].number
		}
		signature := fmt.Sprintf("lane %s, session %s@%s, %s", lane.name, lane.session, lane.workstation, g.stampHoursAgo(hoursAgo))
		tip := fmt.Sprintf("%016x%016x%08x", g.Uint64(), g.Uint64(), g.Uint32())
		fmt.Fprintf(&text, "LANDING — %s, PR #%d into %s main — %s\n", signature, pr, lane.repo, g.randomWords(38))
		fmt.Fprintf(&text, "HOLD — %s: %s main %s %s\n", signature, lane.repo, tip, g.randomWords(50))
		fmt.Fprintf(&text, "PAUSED — %s, %s\nNote: %s\n", signature, g.randomWords(60), g.randomWords(76))
		if left > 2 { // The last two landings stay open.
			fmt.Fprintf(&text, "LANDED — %s, PR #%d → %.7s — %s\n", signature, pr, tip, g.randomWords(38))
		}
		if left > 1 {
			fmt.Fprintf(&text, "HOLD RELEASED — %s: %s main %s %s\n", signature, lane.repo, tip, g.randomWords(30))
		}
	}
	return text.String()
}

func (g *registerGenerator) logText(lane generatedLane, firstIssue int) string {
	var text strings.Builder
	span := 300 + 1100*g.Float64()
	hoursAgo, self := span, register.LanePrefix+lane.name
	line := func(verb, format string, args ...any) {
		hoursAgo = max(hoursAgo-2*g.Float64()*span/(7*tasksPerLog), 3*g.Float64()*min(hoursAgo, 1)/2)
		fmt.Fprintf(&text, "%s — lane %s, session %s@%s, %s, %s\n", verb, lane.name, lane.session, lane.workstation, g.stampHoursAgo(hoursAgo), fmt.Sprintf(format, args...))
	}
	line("STARTED", "%s → home %s; dir /work/%s; profile default", self, lane.repo, lane.name)
	for task := range tasksPerLog {
		issue, pr := fmt.Sprint(lane.repo, "#", firstIssue+2*task), fmt.Sprint(lane.repo, "#", firstIssue+2*task+1)
		line([]string{"RESUMED", "PAUSED"}[g.IntN(3)/2], "%s → dir /work/%s; agent claude; transcript %s", self, lane.name, lane.session)
		line("CLAIMED", "%s", issue)
		line("NOTED", "%s — %s", self, g.randomWords(28))
		if task == tasksPerLog-1 && g.IntN(3) == 0 {
			break // The last task stays claimed, with no pull request.
		}
		line("OPENED", "%s ← %s", pr, issue)
		if task >= tasksPerLog-g.IntN(4) {
			continue // The pull request stays in review.
		}
		line("LANDING", "%s", pr)
		g.merged = append(g.merged, generatedPull{lane, firstIssue + 2*task + 1, hoursAgo})
		line("LANDED", "%s → %07x", pr, g.IntN(1<<28))
		line("CLOSED", "%s → %s", issue, pr)
	}
	if g.IntN(15) == 0 {
		// This line has a hyphen for the dash, as a person might type it, so it does not count.
		fmt.Fprintf(&text, "NOTED - lane %s, %s\n", lane.name, g.randomWords(8))
	}
	return text.String()
}
