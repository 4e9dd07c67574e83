package reads

import (
	"context"
	"maps"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// This file loads the story of each pull request, which is all that the lines say of it, and the record of when the
// repositories were frozen.

// pullsNumbered returns what LANES.md says of the pull requests with the given numbers, in any repository.
func (v *View) pullsNumbered(ctx context.Context, numbers []string) (finding.Pulls, error) {
	return v.pullsNumberedReusing(ctx, numbers, nil, rules.Window{})
}

// pullsNumberedReusing is like pullsNumbered, for a caller that has already loaded the landings that landed in a
// window. It reuses those landings instead of loading them again.
func (v *View) pullsNumberedReusing(ctx context.Context, numbers []string, landed []record.Landing, window rules.Window) (finding.Pulls, error) {
	if len(numbers) == 0 {
		return finding.Pulls{}, nil
	}
	open, err := v.OpenOnMains(ctx)
	if err != nil {
		return finding.Pulls{}, err
	}
	numbers = lists.Distinct(numbers, rules.CanonicalNumber)
	closed, err := v.Rows.ClosedNumbered(ctx, numbers, window)
	isWanted := lists.Set(numbers)
	for _, l := range open.Landings {
		if isWanted[rules.CanonicalNumber(l.Row.PR)] {
			closed.Landings = append(closed.Landings, l.Row)
		}
	}
	pulls := finding.NewPulls(v.Registers, closed, record.Set{Landings: landed})
	if err != nil || !pulls.HasRepoWithoutOwner() {
		return pulls, err
	}
	names, err := v.fullRepoNames(ctx)
	pulls.AddRepoOwners(names)
	return pulls, err
}

// fullRepoNames returns a lookup from a bare repository name, such as kiln, to its full name, such as acme/kiln. It is
// built from the repositories of all events.
func (v *View) fullRepoNames(ctx context.Context) (finding.FullNames, error) {
	return v.cache.fullRepoNames.get(func() (finding.FullNames, error) {
		known, err := v.Rows.KnownRepos(ctx)
		return finding.NewFullRepoNames(known), err
	})
}

// pullsLandedIn returns the pull requests that landed in a window, and the ones that landed with no usable stamp.
func (v *View) pullsLandedIn(ctx context.Context, window rules.Window) ([]*finding.Pull, error) {
	if v.cache.landedWindow != window {
		v.cache.landedWindow, v.cache.landedPulls = window, cached[[]*finding.Pull]{}
	}
	return v.cache.landedPulls.get(func() ([]*finding.Pull, error) {
		rows, err := v.Rows.Landed(ctx, window)
		if err != nil {
			return nil, err
		}
		numbers := pullNumbersOf(rows)
		dated := slices.DeleteFunc(rows.Landings, func(row record.Landing) bool { return row.ClosedEpoch == nil })
		pulls, err := v.pullsNumberedReusing(ctx, numbers, dated, window)
		return pulls.LandedIn(window), err
	})
}

// pullNumbersOf returns the pull request number of each landing and each stray LANDED line in rows.
func pullNumbersOf(rows record.Set) []string {
	return append(lists.Map(rows.Landings, func(row record.Landing) string { return row.PR }),
		lists.Map(rows.StrayLandings, func(row record.StrayLanding) string { return row.PR })...)
}

// addOutcomesFromLogs reads the lanes' logs for the outcome of each pull request that has no LANDED in LANES.md.
func (v *View) addOutcomesFromLogs(ctx context.Context, pulls []*finding.Pull) error {
	pulls = lists.Where(pulls, func(p *finding.Pull) bool { return p.Merge == nil && p.Key() != "" })
	if len(pulls) == 0 {
		return nil
	}
	events, err := v.Rows.EventsOn(ctx, lists.Map(pulls, func(p *finding.Pull) string { return p.Key() }), rules.AllTime.Since, finding.OutcomeVerbs)
	byKey := lists.GroupBy(events, func(event record.Event) string { return *event.ObjectKey })
	for _, p := range pulls {
		p.ReadLogs(v.Registers, byKey[p.Key()], v.Clock())
	}
	return err
}

// LandingPartsOf returns, for each pull request that a lane has landed or tried to land, what the lane did and how that
// turned out. laneRows must hold the lane's rows of the tables landings and stray_landings.
func (v *View) LandingPartsOf(ctx context.Context, lane ident.Lane, laneRows record.Set) ([]finding.LandingPart, error) {
	pulls, err := v.pullsNumbered(ctx, pullNumbersOf(laneRows))
	involving := pulls.Involving(lane)
	if err == nil {
		err = v.addOutcomesFromLogs(ctx, involving)
	}
	return finding.LandingPartsOf(lane, involving), err
}

// markOutcomes sets the Outcome of the given open landings and holds, if their pull requests have landed or are closed.
// It looks at each landing only once in a view, and skips withdrawn landings.
func (v *View) markOutcomes(ctx context.Context, landings []*finding.Landing, holds ...*finding.Hold) error {
	landings = lists.Where(landings, func(l *finding.Landing) bool { return !l.IsWithdrawn() && !v.cache.outcomeChecked[l] })
	numbers := lists.Map(landings, func(l *finding.Landing) string { return l.Row.PR })
	pulls, err := v.pullsNumbered(ctx, append(numbers, lists.Map(holds, func(h *finding.Hold) string { return h.Parsed.Number })...))
	if err != nil {
		return err
	}
	stories, setOutcomes := pulls.StoriesOf(landings, holds)
	if err := v.addOutcomesFromLogs(ctx, stories); err != nil {
		return err
	}
	setOutcomes()
	if v.cache.outcomeChecked == nil {
		v.cache.outcomeChecked = map[*finding.Landing]bool{}
	}
	maps.Copy(v.cache.outcomeChecked, lists.Set(landings))
	return nil
}

// markOutcomesOfMatchingLandings calls markOutcomes on the open landings that pass a filter.
func (v *View) markOutcomesOfMatchingLandings(ctx context.Context, wanted listFilter) error {
	open, err := v.OpenOnMains(ctx)
	if err != nil {
		return err
	}
	return v.markOutcomes(ctx, lists.Where(open.Landings, func(l *finding.Landing) bool { return wanted.passesLandingOrFreeze(l.PresentLane, l.Mains) }))
}

// Freezes returns the freezes on repo that may overlap a window, whether open or ended. An empty repo means any
// repository. The result may hold other freezes too.
func (v *View) Freezes(ctx context.Context, repo string, window rules.Window) (*finding.FreezeAccount, error) {
	if cache := &v.cache; !cache.freezes.isLoaded || !matchesFilter(cache.freezesRepo, repo) || window.Intersect(cache.freezesWindow) != window {
		cache.freezes, cache.freezesRepo, cache.freezesWindow = cached[*finding.FreezeAccount]{}, repo, window
	}
	return v.cache.freezes.get(func() (*finding.FreezeAccount, error) {
		rows, err := v.Rows.Freezes(ctx, window, v.Registers.NamesMatchingRepo(repo))
		return finding.NewFreezeAccount(v.Registers, rows, v.Now), err
	})
}

// Breaches returns the pull requests that landed inside another lane's freeze during a window, and perhaps others.
func (v *View) Breaches(ctx context.Context, window rules.Window) (finding.FreezeBreaches, error) {
	sameFileBreaches, err := v.Rows.Breaches(ctx, window.Since)
	if err != nil {
		return nil, err
	}
	sameFileBreaches = lists.Where(sameFileBreaches, func(row record.FreezeBreach) bool { return window.Holds(*row.Epoch) })
	if len(v.Registers) == 1 {
		// With one register, there is no other LANES.md whose freezes must be compared with these landings.
		pulls, err := v.pullsNumbered(ctx, lists.Map(sameFileBreaches, func(row record.FreezeBreach) string { return row.PR }))
		return finding.NewFreezeBreaches(v.Registers, pulls.LandedIn(window), sameFileBreaches, nil), err
	}
	account, err := v.Freezes(ctx, "", window)
	if err != nil || len(account.Freezes)+len(sameFileBreaches) == 0 {
		return nil, err
	}
	landed, err := v.pullsLandedIn(ctx, window)
	return finding.NewFreezeBreaches(v.Registers, landed, sameFileBreaches, account), err
}

// MainHistory returns what happened on a repository's main branch during a window: the freezes, the landings, and the
// merges inside another lane's freeze. The result may cover other repositories too.
func (v *View) MainHistory(ctx context.Context, repo string, window rules.Window) (h finding.MainHistory, err error) {
	h.Window, h.Now = window, v.Now
	h.Freezes, err = v.Freezes(ctx, repo, window)
	if err == nil {
		h.Landed, err = v.pullsLandedIn(ctx, window)
	}
	if err == nil {
		h.Breaches, err = v.Breaches(ctx, window)
	}
	if err == nil {
		h.Open, err = v.OpenOnMains(ctx)
	}
	if err == nil {
		err = v.markOutcomesOfMatchingLandings(ctx, listFilter{repo: repo})
	}
	return h, err
}

// pullWithLane pairs a pull request with the lane whose time in work, review and landing is to be measured.
type pullWithLane struct {
	*finding.Pull
	lane ident.Lane
}

// loadPullStartTimes loads when the work on each pull request was claimed, and when the pull request was opened. Those
// times start its work and review phases.
func (v *View) loadPullStartTimes(ctx context.Context, pulls []pullWithLane) (*finding.StartTimesOfPulls, error) {
	keys := lists.Distinct(pulls, func(p pullWithLane) string { return p.Key() })
	links, err := v.Rows.OpeningLinks(ctx, keys)
	if err != nil {
		return nil, err
	}
	starts, err := v.Rows.Starts(ctx, lists.WithoutRepeats(append(keys, lists.Map(links, func(link loader.OpeningLink) string { return link.ObjectKey })...)))
	beginnings := finding.NewStartTimesOfPulls(v.Registers, links, starts)
	var claimedAgain []string
	for _, p := range pulls {
		claimedAgain = append(claimedAgain, beginnings.EndsNeeded(p.lane, p.Key())...)
	}
	if err != nil || len(claimedAgain) == 0 {
		return beginnings, err
	}
	histories, err := v.Rows.EventsOn(ctx, lists.WithoutRepeats(claimedAgain), rules.AllTime.Since, finding.StintVerbs)
	beginnings.AddEnds(histories)
	return beginnings, err
}

// phasesOf returns how long each pull request spent in work, review and landing, in the same order as pulls.
func (v *View) phasesOf(ctx context.Context, pulls []pullWithLane) ([]finding.Phases, error) {
	if len(pulls) == 0 {
		return nil, nil
	}
	beginnings, err := v.loadPullStartTimes(ctx, pulls)
	if err != nil {
		return nil, err
	}
	phases := lists.Map(pulls, func(p pullWithLane) finding.Phases { return p.Phases(p.lane, beginnings.Of(p.lane, p.Key()), v.Now) })
	repo, waitWindow, anyWaited := finding.FreezesNeededBy(phases)
	if !anyWaited {
		return phases, nil
	}
	account, err := v.Freezes(ctx, repo, waitWindow)
	account.AddFrozen(phases)
	return phases, err
}

// fillPhasesAndOutcome sets the card's Phases and Outcome, if the object is a pull request. An object counts as a pull
// request if it has a landing, a LANDED or an OPENED.
func (c *Card) fillPhasesAndOutcome(ctx context.Context, v *View, object rules.Object) error {
	if object.Number == "" {
		return nil
	}
	pulls, err := v.pullsNumbered(ctx, []string{object.Number})
	if err != nil {
		return err
	}
	pull := pullWithLane{Pull: pulls.Of(object)}
	if pull.lane = pull.Lane(); pull.lane.Name == "" {
		opened, err := v.Rows.Events(ctx, loader.EventFilter{ObjectKey: object.Key, Verbs: []string{register.Opened}, Window: rules.AllTime, Limit: 1})
		if err != nil || len(opened) == 0 {
			return err
		}
		pull.lane = v.Registers.Of(opened[0].Source).Lane(*opened[0].Lane)
	}
	if err := v.addOutcomesFromLogs(ctx, []*finding.Pull{pull.Pull}); err != nil {
		return err
	}
	phases, err := v.phasesOf(ctx, []pullWithLane{pull})
	if err == nil {
		c.Phases, c.Outcome = &phases[0], pull.Outcome
	}
	return err
}
