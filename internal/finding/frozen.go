package finding

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// FreezeAccount is the one account of when the repositories were frozen, and by whom. A freeze is on every repository that
// its mains meet, as it is for an incident. It is not safe for concurrent use.
type FreezeAccount struct {
	// Freezes are open or over, in the order of their lines.
	Freezes []*Freeze
	// byMains is filled when it is first needed.
	byMains *ByMains[*Freeze]
	now     int64
	// latest is that of the repository that was last asked about. To keep them all could cost the square of the freezes.
	latest *frozenTimes
}

// NewFreezeAccount takes the rows of loader.Rows.Freezes. A freeze that is open lasts until now.
func NewFreezeAccount(registers ident.Registers, rows []record.Freeze, now time.Time) *FreezeAccount {
	return &FreezeAccount{Freezes: NewFreezes(registers, rows), now: now.Unix()}
}

func (a *FreezeAccount) meeting(mains rules.Mains) []*Freeze {
	if a.byMains == nil {
		a.byMains = &ByMains[*Freeze]{}
		for _, freeze := range a.Freezes {
			a.byMains.Add(freeze.Mains, freeze.PresentLane, freeze)
		}
	}
	return a.byMains.On(mains).All()
}

// On returns the freezes that may be on a repository, or all if that is empty, in the order of their lines.
func (a *FreezeAccount) On(repo string) []*Freeze {
	if repo == "" {
		return a.Freezes
	}
	return a.meeting(rules.Mains{Named: repo})
}

// TimeOf says when a freeze lay on a repository or, if that is empty, on any. It is not dated if it lacks a usable stamp at either end.
func (a *FreezeAccount) TimeOf(freeze *Freeze, repo string) (_ rules.Window, dated bool) {
	began, ended := freeze.Row.OpenedEpoch, freeze.Row.ClosedEpoch
	if repo != "" {
		began = rules.FrozenSince(freeze.Row, repo, freeze.Line.Register.Shared)
	}
	if freeze.Row.State == record.Open {
		ended = &a.now
	}
	return rules.Window{Since: record.Value(began), Until: record.Value(ended)}, began != nil && ended != nil
}

// Seconds is how much of a window at least one of some freezes lay on a repository or, if that is empty, on any.
func (a *FreezeAccount) Seconds(freezes []*Freeze, repo string, window rules.Window) int64 {
	return a.timesOf(freezes, repo).byAny.secondsIn(window)
}

// SecondsOn is how much of a window a repository was frozen by any lane.
func (a *FreezeAccount) SecondsOn(repo string, window rules.Window) int64 {
	return a.timesOn(repo).byAny.secondsIn(window)
}

// SecondsAgainst is how much of a window a repository was frozen by any other lane than one.
func (a *FreezeAccount) SecondsAgainst(lane ident.Lane, repo string, window rules.Window) int64 {
	times := a.timesOn(repo)
	return times.byAny.secondsIn(window) - times.byOneAlone[lane].secondsIn(window)
}

// TimesAgainst returns the stretches that SecondsAgainst adds up, in order.
func (a *FreezeAccount) TimesAgainst(lane ident.Lane, repo string, window rules.Window) []rules.Window {
	others := lists.Where(a.On(repo), func(freeze *Freeze) bool { return freeze.PresentLane != lane })
	inside := lists.Map(a.timesOf(others, repo).byAny.windows, window.Within)
	return lists.Where(inside, func(w rules.Window) bool { return w.Since < w.Until })
}

func (a *FreezeAccount) timesOn(repo string) *frozenTimes {
	if a.latest == nil || a.latest.repo != repo {
		a.latest = a.timesOf(a.On(repo), repo)
	}
	return a.latest
}

// frozenTimes says when one repository was frozen: by any lane, and by each lane while no other had it frozen.
type frozenTimes struct {
	repo       string
	byAny      stretches
	byOneAlone map[ident.Lane]stretches
}

func (a *FreezeAccount) timesOf(freezes []*Freeze, repo string) *frozenTimes {
	type edge struct {
		epoch  int64
		lane   ident.Lane
		change int
	}
	edges := make([]edge, 0, 2*len(freezes))
	for _, freeze := range freezes {
		if window, dated := a.TimeOf(freeze, repo); dated && window.Since < window.Until {
			edges = append(edges, edge{window.Since, freeze.PresentLane, +1}, edge{window.Until, freeze.PresentLane, -1})
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Or(cmp.Compare(a.epoch, b.epoch), cmp.Compare(b.change, a.change)) })
	times, open := &frozenTimes{repo: repo, byOneAlone: map[ident.Lane]stretches{}}, map[ident.Lane]int{}
	for i, e := range edges {
		if len(open) > 0 && edges[i-1].epoch < e.epoch {
			passed := rules.Window{Since: edges[i-1].epoch, Until: e.epoch}
			times.byAny = times.byAny.with(passed)
			if len(open) == 1 {
				for lane := range open {
					times.byOneAlone[lane] = times.byOneAlone[lane].with(passed)
				}
			}
		}
		open[e.lane] += e.change
		if open[e.lane] == 0 {
			delete(open, e.lane)
		}
	}
	return times
}

// stretches are windows that do not overlap, in order. With each goes the sum of those up to its end, so that any part of them adds up quickly.
type stretches struct {
	windows []rules.Window
	sums    []int64
}

// with adds a window that starts no earlier than the last one ends.
func (s stretches) with(window rules.Window) stretches {
	last, seconds := len(s.windows)-1, window.Until-window.Since
	switch {
	case last < 0:
		return stretches{[]rules.Window{window}, []int64{seconds}}
	case s.windows[last].Until == window.Since:
		s.windows[last].Until, s.sums[last] = window.Until, s.sums[last]+seconds
		return s
	}
	return stretches{append(s.windows, window), append(s.sums, s.sums[last]+seconds)}
}

func (s stretches) secondsBefore(epoch int64) int64 {
	begun := sort.Search(len(s.windows), func(i int) bool { return s.windows[i].Since >= epoch })
	if begun == 0 {
		return 0
	}
	last := s.windows[begun-1]
	return s.sums[begun-1] - (last.Until - min(last.Until, epoch))
}

func (s stretches) secondsIn(window rules.Window) int64 {
	return max(s.secondsBefore(window.Until)-s.secondsBefore(window.Since), 0)
}
