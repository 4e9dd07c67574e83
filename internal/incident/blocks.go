package incident

import (
	"encoding/json"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// Waiter is a lane that waits on a repository's main, and for what.
type Waiter struct {
	Lane ident.Lane
	Why  string
	on   rules.Mains
}

// Blocks is the other lanes that wait on a freeze or a landing. In JSON it is a list of names.
// It only refers to the crowd on its repositories, so that the crowd costs its size once, however many incidents block it.
type Blocks struct {
	waiters finding.Crowd[Waiter]
	on      rules.Mains
	// except has the incident's own lanes.
	except   []ident.Lane
	length   int
	seenFrom *ident.Register
}

func (g *grouper) blockedOn(mains rules.Mains, except []ident.Lane) Blocks {
	waiters := g.waiters.On(mains)
	return Blocks{waiters: waiters, on: mains, except: except, length: waiters.Lanes(except...)}
}

// Len counts the lanes.
func (b Blocks) Len() int { return b.length }

func (b Blocks) has(lane ident.Lane) bool {
	return b.waiters.Has(lane) && !slices.Contains(b.except, lane)
}

func (b Blocks) hasLaneOf(r *ident.Register) bool { return b.waiters.HasLaneOf(r, b.except...) }

// First has at most so many.
func (b Blocks) First(most int) []Waiter {
	waiters := b.waiters.FirstOfEachLane(most, b.except...)
	for i, w := range waiters {
		if repo, certain := b.on.Meet(w.on); !certain {
			waiters[i].Why += ", presuming " + short(repo)
		}
	}
	return waiters
}

// String names a few, with what each waits for.
func (b Blocks) String() string {
	return Enumerate(lists.Map(b.First(few), func(w Waiter) string { return w.Lane.String() + " (" + w.Why + ")" }), b.length)
}

// MarshalJSON has the first rules.MostPrinted.
func (b Blocks) MarshalJSON() ([]byte, error) {
	return json.Marshal(lists.Map(b.waiters.FirstOfEachLane(rules.MostPrinted, b.except...), func(w Waiter) string { return w.Lane.InJSON(b.seenFrom) }))
}

// arrangeWaiting lists who is landing, then who is queued, then who has a pull request open.
// Nobody waits to land a pull request that has an outcome.
func (g *grouper) arrangeWaiting() {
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
		if hold.Counts() && hold.IsPullRequest() && hold.Outcome == nil {
			add(rules.Mains{Named: hold.Repo()}, hold.PresentLane, "PR #"+hold.Parsed.Number)
		}
	}
}

// Obstruction is an open freeze or a landing under way for which other lanes wait, whether or not it is old enough to be an incident.
type Obstruction struct {
	finding.MainLine
	// PR is empty for a freeze.
	PR     string
	Blocks Blocks
}

// Obstructions has the freezes and then the landings, each in the order of their lines.
func Obstructions(facts finding.Facts) (found []Obstruction) {
	g := &grouper{Facts: &facts}
	g.arrangeWaiting()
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

// Involves reports whether it is a lane's own, or blocks that lane.
func (o Obstruction) Involves(lane ident.Lane) bool {
	return o.PresentLane == lane || o.Blocks.has(lane)
}

// Concerns reports whether it is a register's own, or blocks one of its lanes.
func (o Obstruction) Concerns(r *ident.Register) bool {
	return o.Line.Register == r || o.Blocks.hasLaneOf(r)
}

// FrozenBy is the other lanes that have frozen the repository of a landing. Like Blocks, it only refers to their crowd.
type FrozenBy struct {
	freezes finding.Crowd[*finding.Freeze]
	except  ident.Lane
}

// Len counts the lanes.
func (f FrozenBy) Len() int { return f.freezes.Lanes(f.except) }

// First has the oldest freeze of at most so many lanes.
func (f FrozenBy) First(most int) []*finding.Freeze { return f.freezes.FirstOfEachLane(most, f.except) }
