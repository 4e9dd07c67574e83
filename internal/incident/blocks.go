package incident

import (
	"cmp"
	"encoding/json"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// waiter is a lane that waits on a repository's main, and for what.
type waiter struct{ lane, name, why string }

// waitList is shared by all the incidents of one repository, so that a crowd there costs its size once.
type waitList struct {
	waiters []waiter
	listed  map[string]bool
}

func (l *waitList) add(w waiter) {
	if l.listed == nil {
		l.listed = map[string]bool{}
	}
	if !l.listed[w.lane] {
		l.listed[w.lane], l.waiters = true, append(l.waiters, w)
	}
}

// Blocks is the other lanes that wait on a freeze or a landing. In JSON it is a list of names.
type Blocks struct {
	list *waitList
	// except has the incident's own lanes.
	except []string
	length int
}

func (l *waitList) except(lanes []string) Blocks {
	if l == nil {
		return Blocks{}
	}
	return Blocks{l, lanes, len(l.waiters) - len(lists.Where(lanes, func(lane string) bool { return l.listed[lane] }))}
}

// Len counts the lanes.
func (b Blocks) Len() int { return b.length }

func (b Blocks) has(lane string) bool {
	return b.list != nil && b.list.listed[lane] && !slices.Contains(b.except, lane)
}

func (b Blocks) first(most int, text func(waiter) string) []string {
	texts := []string{}
	for i := 0; len(texts) < min(most, b.length); i++ {
		if w := b.list.waiters[i]; !slices.Contains(b.except, w.lane) {
			texts = append(texts, text(w))
		}
	}
	return texts
}

// String names a few, with what each waits for.
func (b Blocks) String() string {
	return Enumerate(b.first(few, func(w waiter) string { return w.name + " (" + w.why + ")" }), b.length)
}

// MarshalJSON lists them all.
func (b Blocks) MarshalJSON() ([]byte, error) {
	return json.Marshal(b.first(b.length, func(w waiter) string { return w.lane }))
}

// arrangeWaiting lists, for each repository, who is landing there, then who is queued, then who has a pull request open.
func (f *finder) arrangeWaiting() {
	f.waiting = map[string]*waitList{}
	add := func(repo, lane, why string) {
		if repo == "" || f.hasEnded(lane) {
			return
		}
		if f.waiting[repo] == nil {
			f.waiting[repo] = &waitList{}
		}
		f.waiting[repo].add(waiter{lane, f.name(lane), why})
	}
	for repo, landings := range f.landings {
		for _, l := range landings {
			add(repo, l.Lane, "landing #"+l.PR)
		}
	}
	byOrdinal := func(a, b record.QueuedFreeze) int { return cmp.Compare(a.Ordinal, b.Ordinal) }
	for _, queued := range slices.SortedFunc(slices.Values(f.Rows.QueuedFreezes), byOrdinal) {
		add(queued.Repo, queued.Lane, "queued")
	}
	for i := range f.Holds {
		hold := &f.Holds[i]
		if hold.Counts() && hold.Verb != register.Claimed && hold.Verb != register.Takeover && hold.Parsed.Number != "" {
			add(hold.Parsed.Repo, hold.PresentLane, "PR #"+hold.Parsed.Number)
		}
	}
}
