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

// This file loads the stories of pull requests, and the account of the freezes.

// pullsNumbered has the stories of the pull requests with some numbers, as far as LANES.md tells them.
func (v *View) pullsNumbered(ctx context.Context, numbers []string) (finding.Pulls, error) {
	return v.pullsAround(ctx, numbers, nil, rules.Window{})
}

// pullsAround is pullsNumbered for a caller that has loaded the landings that landed in a window.
func (v *View) pullsAround(ctx context.Context, numbers []string, landed []record.Landing, window rules.Window) (finding.Pulls, error) {
	if len(numbers) == 0 {
		return finding.Pulls{}, nil
	}
	open, err := v.Unsettled(ctx)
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
	if err != nil || !pulls.HasBareName() {
		return pulls, err
	}
	names, err := v.fullNames(ctx)
	pulls.AddOwners(names)
	return pulls, err
}

func (v *View) fullNames(ctx context.Context) (finding.FullNames, error) {
	return v.loaded.fullNames.get(func() (finding.FullNames, error) {
		known, err := v.Rows.KnownRepos(ctx)
		return finding.NewFullNames(known), err
	})
}

// landedIn has the pull requests that landed in a window, and those that lack the stamp to tell.
func (v *View) landedIn(ctx context.Context, window rules.Window) ([]*finding.Pull, error) {
	if v.loaded.landedIn != window {
		v.loaded.landedIn, v.loaded.landed = window, once[[]*finding.Pull]{}
	}
	return v.loaded.landed.get(func() ([]*finding.Pull, error) {
		rows, err := v.Rows.Landed(ctx, window)
		if err != nil {
			return nil, err
		}
		numbers := numbersOf(rows)
		dated := slices.DeleteFunc(rows.Landings, func(row record.Landing) bool { return row.ClosedEpoch == nil })
		pulls, err := v.pullsAround(ctx, numbers, dated, window)
		return pulls.LandedIn(window), err
	})
}

// numbersOf has the number of each of some landings and stray LANDED lines.
func numbersOf(rows record.Set) []string {
	return append(lists.Map(rows.Landings, func(row record.Landing) string { return row.PR }),
		lists.Map(rows.StrayLandings, func(row record.StrayLanding) string { return row.PR })...)
}

// readLogs adds to some stories the outcomes that only the logs tell.
func (v *View) readLogs(ctx context.Context, pulls []*finding.Pull) error {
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

// PartsOf has a lane's part in each pull request that it has landed or tried to, given its own landings and stray LANDED lines.
func (v *View) PartsOf(ctx context.Context, lane ident.Lane, own record.Set) ([]finding.LandingPart, error) {
	pulls, err := v.pullsNumbered(ctx, numbersOf(own))
	involving := pulls.Involving(lane)
	if err == nil {
		err = v.readLogs(ctx, involving)
	}
	return finding.PartsOf(lane, involving), err
}

// markOutcomes finds what has become of the pull requests of some open landings, and of some holds.
// It looks at each landing once, and at none that was withdrawn.
func (v *View) markOutcomes(ctx context.Context, landings []*finding.Landing, holds ...*finding.Hold) error {
	landings = lists.Where(landings, func(l *finding.Landing) bool { return !l.IsWithdrawn() && !v.loaded.hasOutcome[l] })
	numbers := lists.Map(landings, func(l *finding.Landing) string { return l.Row.PR })
	pulls, err := v.pullsNumbered(ctx, append(numbers, lists.Map(holds, func(h *finding.Hold) string { return h.Parsed.Number })...))
	if err != nil {
		return err
	}
	stories, mark := pulls.StoriesOf(landings, holds)
	if err := v.readLogs(ctx, stories); err != nil {
		return err
	}
	mark()
	if v.loaded.hasOutcome == nil {
		v.loaded.hasOutcome = map[*finding.Landing]bool{}
	}
	maps.Copy(v.loaded.hasOutcome, lists.Set(landings))
	return nil
}

// markOutcomesOn is markOutcomes for the open landings that pass a filter.
func (v *View) markOutcomesOn(ctx context.Context, wanted filter) error {
	open, err := v.Unsettled(ctx)
	if err != nil {
		return err
	}
	return v.markOutcomes(ctx, lists.Where(open.Landings, func(l *finding.Landing) bool { return wanted.passesOn(l.PresentLane, l.Mains) }))
}

// Freezes has the account of at least the freezes that may have lain in a window on a repository or, if that is empty, on any.
func (v *View) Freezes(ctx context.Context, repo string, window rules.Window) (*finding.FreezeAccount, error) {
	if had := &v.loaded; !had.freezes.done || !matches(had.frozenRepo, repo) || window.Within(had.frozenIn) != window {
		had.freezes, had.frozenRepo, had.frozenIn = once[*finding.FreezeAccount]{}, repo, window
	}
	return v.loaded.freezes.get(func() (*finding.FreezeAccount, error) {
		rows, err := v.Rows.Freezes(ctx, window, v.Registers.NamesMeeting(repo))
		return finding.NewFreezeAccount(v.Registers, rows, v.Now), err
	})
}

// Breaches has at least the pull requests that landed in a window, and inside another lane's freeze.
func (v *View) Breaches(ctx context.Context, window rules.Window) (finding.Breaches, error) {
	withinFiles, err := v.Rows.Breaches(ctx, window.Since)
	if err != nil {
		return nil, err
	}
	withinFiles = lists.Where(withinFiles, func(row record.FreezeBreach) bool { return window.Holds(*row.Epoch) })
	if len(v.Registers) == 1 { // There is no other file to compare with.
		pulls, err := v.pullsNumbered(ctx, lists.Map(withinFiles, func(row record.FreezeBreach) string { return row.PR }))
		return finding.NewBreaches(v.Registers, pulls.LandedIn(window), withinFiles, nil), err
	}
	account, err := v.Freezes(ctx, "", window)
	if err != nil || len(account.Freezes)+len(withinFiles) == 0 {
		return nil, err
	}
	landed, err := v.landedIn(ctx, window)
	return finding.NewBreaches(v.Registers, landed, withinFiles, account), err
}

// MainHistory has what happened in a window on the main of a repository, and perhaps of others.
func (v *View) MainHistory(ctx context.Context, repo string, window rules.Window) (h finding.MainHistory, err error) {
	h.Window, h.Now = window, v.Now
	h.Freezes, err = v.Freezes(ctx, repo, window)
	if err == nil {
		h.Landed, err = v.landedIn(ctx, window)
	}
	if err == nil {
		h.Breaches, err = v.Breaches(ctx, window)
	}
	if err == nil {
		h.Open, err = v.Unsettled(ctx)
	}
	if err == nil {
		err = v.markOutcomesOn(ctx, filter{repo: repo})
	}
	return h, err
}

// toldPull is a pull request, and the lane that its story is told of.
type toldPull struct {
	*finding.Pull
	lane ident.Lane
}

// beginnings has enough for the phases of some pull requests.
func (v *View) beginnings(ctx context.Context, pulls []toldPull) (*finding.Beginnings, error) {
	keys := lists.Distinct(pulls, func(p toldPull) string { return p.Key() })
	links, err := v.Rows.OpeningLinks(ctx, keys)
	if err != nil {
		return nil, err
	}
	starts, err := v.Rows.Starts(ctx, lists.WithoutRepeats(append(keys, lists.Map(links, func(link loader.OpeningLink) string { return link.ObjectKey })...)))
	beginnings := finding.NewBeginnings(v.Registers, links, starts)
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

// phasesOf has those of each pull request, in the same order.
func (v *View) phasesOf(ctx context.Context, pulls []toldPull) ([]finding.Phases, error) {
	if len(pulls) == 0 {
		return nil, nil
	}
	beginnings, err := v.beginnings(ctx, pulls)
	if err != nil {
		return nil, err
	}
	phases := lists.Map(pulls, func(p toldPull) finding.Phases { return p.Phases(p.lane, beginnings.Of(p.lane, p.Key()), v.Now) })
	repo, waits, anyWaited := finding.FreezesNeededBy(phases)
	if !anyWaited {
		return phases, nil
	}
	account, err := v.Freezes(ctx, repo, waits)
	account.AddFrozen(phases)
	return phases, err
}

// fillStory adds the phases and the outcome of an object, if it is a pull request: one that has a landing, a LANDED or an OPENED.
func (c *Card) fillStory(ctx context.Context, v *View, object rules.Object) error {
	if object.Number == "" {
		return nil
	}
	pulls, err := v.pullsNumbered(ctx, []string{object.Number})
	if err != nil {
		return err
	}
	pull := toldPull{Pull: pulls.Of(object)}
	if pull.lane = pull.Lane(); pull.lane.Name == "" {
		opened, err := v.Rows.Events(ctx, loader.EventFilter{ObjectKey: object.Key, Verbs: []string{register.Opened}, Window: rules.AllTime, Limit: 1})
		if err != nil || len(opened) == 0 {
			return err
		}
		pull.lane = v.Registers.Of(opened[0].Source).Lane(*opened[0].Lane)
	}
	if err := v.readLogs(ctx, []*finding.Pull{pull.Pull}); err != nil {
		return err
	}
	phases, err := v.phasesOf(ctx, []toldPull{pull})
	if err == nil {
		c.Phases, c.Outcome = &phases[0], pull.Outcome
	}
	return err
}
