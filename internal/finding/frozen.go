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

// FreezeAccount works out when each repository was frozen, and by which lanes. A freeze counts for every repository
// that its line names or is presumed to be about. A FreezeAccount is not safe for concurrent use.
type FreezeAccount struct {
	// Freezes holds both open and ended freezes, in the order of their lines.
	Freezes []*Freeze
	// byMains indexes Freezes by repository. It is nil until it is first needed.
	byMains *ByMains[*Freeze]
	now     int64
	// cachedTimes holds the frozen times of the repository that was last asked about. Caching every repository could
	// take memory in proportion to the square of the number of freezes.
	cachedTimes *frozenTimes
}

// NewFreezeAccount builds the account from the rows that loader.Rows.Freezes returns. An open freeze lasts until now.
func NewFreezeAccount(registers ident.Registers, rows []record.Freeze, now time.Time) *FreezeAccount {
	return &FreezeAccount{Freezes: NewFreezes(registers, rows), now: now.Unix()}
}

// freezesOnMains returns the freezes that may be on one of the given mains, in the order of their lines.
func (a *FreezeAccount) freezesOnMains(mains rules.Mains) []*Freeze {
	if a.byMains == nil {
		a.byMains = &ByMains[*Freeze]{}
		for _, freeze := range a.Freezes {
			a.byMains.Add(freeze.Mains, freeze.PresentLane, freeze)
		}
	}
	return a.byMains.On(mains).All()
}

// On returns the freezes that may be on a repository, in the order of their lines. If repo is empty, it returns every
// freeze.
func (a *FreezeAccount) On(repo string) []*Freeze {
	if repo == "" {
		return a.Freezes
	}
	return a.freezesOnMains(rules.Mains{Named: repo})
}

// PeriodOf returns the period for which a freeze was on repo, or on any repository if repo is empty. dated is false if
// the start or the end has no usable stamp.
func (a *FreezeAccount) PeriodOf(freeze *Freeze, repo string) (_ rules.Window, dated bool) {
	began, ended := freeze.Row.OpenedEpoch, freeze.Row.ClosedEpoch
	if repo != "" {
		began = rules.FrozenSince(freeze.Row, repo, freeze.Line.Register.SharedAliases)
	}
	if freeze.Row.State == record.Open {
		ended = &a.now
	}
	return rules.Window{Since: record.Value(began), Until: record.Value(ended)}, began != nil && ended != nil
}

// Seconds returns for how many seconds of a window the given freezes kept repo frozen, counting overlaps once. An empty
// repo stands for any repository.
func (a *FreezeAccount) Seconds(freezes []*Freeze, repo string, window rules.Window) int64 {
	return a.frozenTimesOf(freezes, repo).byAnyLane.secondsIn(window)
}

// SecondsFrozen returns how many seconds of a window a repository was frozen by any lane.
func (a *FreezeAccount) SecondsFrozen(repo string, window rules.Window) int64 {
	return a.frozenTimesOn(repo).byAnyLane.secondsIn(window)
}

// SecondsFrozenByOthers returns how many seconds of a window a repository was frozen by a lane other than the given
// lane.
func (a *FreezeAccount) SecondsFrozenByOthers(lane ident.Lane, repo string, window rules.Window) int64 {
	times := a.frozenTimesOn(repo)
	return times.byAnyLane.secondsIn(window) - times.byOneLaneAlone[lane].secondsIn(window)
}

// PeriodsFrozenByOthers returns, in order, the parts of a window in which a repository was frozen by a lane other than
// the given lane.
func (a *FreezeAccount) PeriodsFrozenByOthers(lane ident.Lane, repo string, window rules.Window) []rules.Window {
	others := lists.Where(a.On(repo), func(freeze *Freeze) bool { return freeze.PresentLane != lane })
	inside := lists.Map(a.frozenTimesOf(others, repo).byAnyLane.windows, window.Intersect)
	return lists.Where(inside, func(w rules.Window) bool { return w.Since < w.Until })
}

// frozenTimesOn returns when a repository was frozen, and caches the answer until another repository is asked about.
func (a *FreezeAccount) frozenTimesOn(repo string) *frozenTimes {
	if a.cachedTimes == nil || a.cachedTimes.repo != repo {
		a.cachedTimes = a.frozenTimesOf(a.On(repo), repo)
	}
	return a.cachedTimes
}

// frozenTimes says when one repository was frozen: by any lane, and by each lane while no other lane had it frozen.
type frozenTimes struct {
	repo           string
	byAnyLane      disjointWindows
	byOneLaneAlone map[ident.Lane]disjointWindows
}

// frozenTimesOf works out when the given freezes were on a repository, by going through their starts and ends in time
// order. It skips the freezes that lack a usable stamp.
func (a *FreezeAccount) frozenTimesOf(freezes []*Freeze, repo string) *frozenTimes {
	type edge struct {
		epoch  int64
		lane   ident.Lane
		change int
	}
	edges := make([]edge, 0, 2*len(freezes))
	for _, freeze := range freezes {
		if window, dated := a.PeriodOf(freeze, repo); dated && window.Since < window.Until {
			edges = append(edges, edge{window.Since, freeze.PresentLane, +1}, edge{window.Until, freeze.PresentLane, -1})
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Or(cmp.Compare(a.epoch, b.epoch), cmp.Compare(b.change, a.change)) })
	times, openByLane := &frozenTimes{repo: repo, byOneLaneAlone: map[ident.Lane]disjointWindows{}}, map[ident.Lane]int{}
	for i, e := range edges {
		if len(openByLane) > 0 && edges[i-1].epoch < e.epoch {
			sinceLastEdge := rules.Window{Since: edges[i-1].epoch, Until: e.epoch}
			times.byAnyLane = times.byAnyLane.withWindow(sinceLastEdge)
			if len(openByLane) == 1 {
				for lane := range openByLane {
					times.byOneLaneAlone[lane] = times.byOneLaneAlone[lane].withWindow(sinceLastEdge)
				}
			}
		}
		openByLane[e.lane] += e.change
		if openByLane[e.lane] == 0 {
			delete(openByLane, e.lane)
		}
	}
	return times
}

// disjointWindows is a list of time windows that do not overlap, in order. runningTotals[i] is the total length of the
// windows up to and including windows[i], so that the seconds inside any period can be added up quickly.
type disjointWindows struct {
	windows       []rules.Window
	runningTotals []int64
}

// withWindow returns the stretches with one more window, which must not start before the last window ends.
func (s disjointWindows) withWindow(window rules.Window) disjointWindows {
	last, seconds := len(s.windows)-1, window.Until-window.Since
	switch {
	case last < 0:
		return disjointWindows{[]rules.Window{window}, []int64{seconds}}
	case s.windows[last].Until == window.Since:
		s.windows[last].Until, s.runningTotals[last] = window.Until, s.runningTotals[last]+seconds
		return s
	}
	return disjointWindows{append(s.windows, window), append(s.runningTotals, s.runningTotals[last]+seconds)}
}

func (s disjointWindows) secondsBefore(epoch int64) int64 {
	begunCount := sort.Search(len(s.windows), func(i int) bool { return s.windows[i].Since >= epoch })
	if begunCount == 0 {
		return 0
	}
	last := s.windows[begunCount-1]
	return s.runningTotals[begunCount-1] - (last.Until - min(last.Until, epoch))
}

func (s disjointWindows) secondsIn(window rules.Window) int64 {
	return max(s.secondsBefore(window.Until)-s.secondsBefore(window.Since), 0)
}
