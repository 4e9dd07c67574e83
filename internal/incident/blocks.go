package incident

import (
	"encoding/json"
	"slices"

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

// waitList is shared by all the incidents of one repository, so that a crowd there costs its size once.
type waitList struct {
	waiters []Waiter
	listed  map[ident.Lane]bool
}

func (l *waitList) add(w Waiter) {
	if l.listed == nil {
		l.listed = map[ident.Lane]bool{}
	}
	if !l.listed[w.Lane] {
		l.listed[w.Lane], l.waiters = true, append(l.waiters, w)
	}
}

// Blocks is the other lanes that wait on a freeze or a landing. In JSON it is a list of names.
type Blocks struct {
	list *waitList
	// except has the incident's own lanes.
	except   []ident.Lane
	length   int
	seenFrom *ident.Register
}

func (l *waitList) except(lanes []ident.Lane) Blocks {
	return Blocks{list: l, except: lanes, length: len(l.waiters) - len(lists.Where(lanes, func(lane ident.Lane) bool { return l.listed[lane] }))}
}

// Len counts the lanes.
func (b Blocks) Len() int { return b.length }

func (b Blocks) has(lane ident.Lane) bool {
	return b.list != nil && b.list.listed[lane] && !slices.Contains(b.except, lane)
}

// First has at most so many.
func (b Blocks) First(most int) []Waiter {
	waiters := make([]Waiter, 0, min(most, b.length))
	for i := 0; len(waiters) < cap(waiters); i++ {
		if w := b.list.waiters[i]; !slices.Contains(b.except, w.Lane) {
			waiters = append(waiters, w)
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
	return json.Marshal(append([]string{}, lists.Map(b.First(rules.MostPrinted), func(w Waiter) string { return w.Lane.SeenFrom(b.seenFrom) })...))
}

// arrangeWaiting lists who is landing, then who is queued, then who has a pull request open.
func (g *grouper) arrangeWaiting() {
	g.waitLists = map[rules.Mains]*waitList{}
	add := func(on rules.Mains, lane ident.Lane, why string) {
		if !g.States.HasEnded(lane) {
			g.waiters.Add(on, Waiter{lane, why, on})
		}
	}
	for _, l := range lists.Where(g.Landings, isWanted) {
		add(l.Mains, l.PresentLane, "landing #"+l.Row.PR)
	}
	for _, queued := range g.Queue {
		add(queued.Mains, queued.PresentLane, "queued")
	}
	for _, hold := range g.Holds {
		if hold.Counts() && isPullRequest(hold) {
			add(rules.Mains{Named: hold.Repo()}, hold.PresentLane, "PR #"+hold.Parsed.Number)
		}
	}
}

func (g *grouper) waitingOn(mains rules.Mains) *waitList {
	if g.waitLists[mains] == nil {
		list := &waitList{}
		for _, w := range g.waiters.On(mains) {
			if repo, certain := mains.Meet(w.on); !certain {
				w.Why += ", presuming " + short(repo)
			}
			list.add(w)
		}
		g.waitLists[mains] = list
	}
	return g.waitLists[mains]
}
