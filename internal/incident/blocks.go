package incident

import (
	"encoding/json"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// Waiter is a lane that waits on a repository's main. Why says what it waits to do, as in "landing #7" or "queued".
type Waiter struct {
	Lane  ident.Lane
	Why   string
	mains rules.Mains
}

// Blocks is the set of other lanes that wait on a freeze or a landing. In JSON it is a list of names. It refers to a
// shared crowd of waiters and does not copy it, so the waiters are stored once, however many incidents block them.
type Blocks struct {
	waiters finding.Crowd[Waiter]
	mains   rules.Mains
	// except lists the incident's own lanes, which do not count as blocked.
	except    []ident.Lane
	laneCount int
	// seenFrom is the incident's register. In JSON, the lanes of other registers get a label.
	seenFrom *ident.Register
}

// blockedOn returns the lanes that wait on the given mains, leaving out the lanes in except.
func (g *grouper) blockedOn(mains rules.Mains, except []ident.Lane) Blocks {
	waiters := g.waiters.On(mains)
	return Blocks{waiters: waiters, mains: mains, except: except, laneCount: waiters.Lanes(except...)}
}

// Len returns the number of blocked lanes.
func (b Blocks) Len() int { return b.laneCount }

func (b Blocks) has(lane ident.Lane) bool {
	return b.waiters.Has(lane) && !slices.Contains(b.except, lane)
}

func (b Blocks) hasLaneOf(r *ident.Register) bool { return b.waiters.HasLaneOf(r, b.except...) }

// First returns the first blocked lanes, up to the given number. If a lane is only presumed to wait on the same
// repository, its Why says so.
func (b Blocks) First(most int) []Waiter {
	waiters := b.waiters.FirstOfEachLane(most, b.except...)
	for i, w := range waiters {
		if repo, certain := b.mains.CommonRepo(w.mains); !certain {
			waiters[i].Why += ", presuming " + clipName(repo)
		}
	}
	return waiters
}

// String names the first few blocked lanes with what each waits for, and counts the rest.
func (b Blocks) String() string {
	return Enumerate(lists.Map(b.First(maxListed), func(w Waiter) string { return w.Lane.String() + " (" + w.Why + ")" }), b.laneCount)
}

// MarshalJSON writes the names of the first rules.MaxLanesInJSONList blocked lanes.
func (b Blocks) MarshalJSON() ([]byte, error) {
	return json.Marshal(lists.Map(b.waiters.FirstOfEachLane(rules.MaxLanesInJSONList, b.except...), func(w Waiter) string { return w.Lane.InJSON(b.seenFrom) }))
}

// indexWaiters fills g.waiters with the lanes that are landing, then those that are queued, then those that have a pull
// request open. It skips ended lanes, and pull requests that have already landed or been closed.
func (g *grouper) indexWaiters() {
	add := func(on rules.Mains, lane ident.Lane, why string) {
		if !g.States.HasEnded(lane) {
			g.waiters.Add(on, lane, Waiter{lane, why, on})
		}
	}
	for _, l := range lists.Where(g.Landings, (*finding.Landing).IsUnderWay) {
		add(l.Mains, l.PresentLane, "landing #"+l.Row.PR)
	}
	for _, queued := range g.Queue {
		add(queued.Mains, queued.PresentLane, "queued")
	}
	for _, hold := range g.Holds {
		if hold.ReallyHolds() && hold.IsPullRequest() && hold.Outcome == nil {
			add(rules.Mains{Named: hold.Repo()}, hold.PresentLane, "PR #"+hold.Parsed.Number)
		}
	}
}

// Obstruction is an open freeze, or a landing under way, that other lanes are waiting for. It need not be old enough to
// be an incident.
type Obstruction struct {
	finding.MainLine
	// PR is the number of the landing's pull request. It is empty for a freeze.
	PR     string
	Blocks Blocks
}

// Obstructions returns the freezes and then the landings that block another lane, each in the order of their lines.
func Obstructions(facts finding.Facts) (found []Obstruction) {
	g := &grouper{Facts: &facts}
	g.indexWaiters()
	add := func(line finding.MainLine, pr string) {
		if blocks := g.blockedOn(line.Mains, []ident.Lane{line.PresentLane}); blocks.Len() > 0 {
			found = append(found, Obstruction{line, pr, blocks})
		}
	}
	for _, freeze := range g.Freezes {
		add(freeze.MainLine, "")
	}
	for _, l := range lists.Where(g.Landings, (*finding.Landing).IsUnderWay) {
		add(l.MainLine, l.Row.PR)
	}
	return found
}

// Involves reports whether the obstruction belongs to a lane, or blocks that lane.
func (o Obstruction) Involves(lane ident.Lane) bool {
	return o.PresentLane == lane || o.Blocks.has(lane)
}

// Concerns reports whether the obstruction is in a register, or blocks one of that register's lanes.
func (o Obstruction) Concerns(r *ident.Register) bool {
	return o.Line.Register == r || o.Blocks.hasLaneOf(r)
}

// FrozenBy is the set of other lanes that have frozen the repository of a landing. Like Blocks, it refers to a shared
// crowd and does not copy it.
type FrozenBy struct {
	freezes finding.Crowd[*finding.Freeze]
	except  ident.Lane
}

// Len returns the number of other lanes that have frozen the repository.
func (f FrozenBy) Len() int { return f.freezes.Lanes(f.except) }

// First returns the oldest freeze of each freezing lane, for up to the given number of lanes.
func (f FrozenBy) First(most int) []*finding.Freeze { return f.freezes.FirstOfEachLane(most, f.except) }
