package reads

import (
	"context"
	"maps"
	"slices"
	"time"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// This file loads the facts from which package finding detects conditions.

// factsForFindings loads enough facts for the findings that `attention` prints, about the given holds and about
// everything in LANES.md.
func (v *View) factsForFindings(ctx context.Context, holds []*finding.Hold) (facts finding.Facts, err error) {
	facts = finding.Facts{Clock: v.Clock(), Holds: holds}
	facts.OpenOnMains, err = v.OpenOnMains(ctx)
	if err == nil {
		var flaws finding.Flaws
		flaws, err = v.flaws(ctx)
		facts.Unreadable = flaws.Unreadable(false)
	}
	if err == nil && slices.ContainsFunc(holds, func(h *finding.Hold) bool { return h.Holds }) {
		facts.States, err = v.States(ctx)
	}
	if err == nil && len(facts.Unreadable) > 0 {
		facts.Directories, err = v.Directories(ctx)
	}
	return facts, err
}

// Facts loads what is needed to detect the incidents that name or block the given lanes, or all incidents if lanes is
// nil. It includes the merges inside a freeze from breachesSince onwards. It looks for unsaved work only if trees is
// not nil.
func (v *View) Facts(ctx context.Context, lanes ident.ChosenLanes, breachesSince time.Time, trees *Trees) (finding.Facts, error) {
	// Load the holds first. When the view reads the register's files and not the index, this load reads LANES.md and
	// the logs in parallel.
	holds, err := v.openHolds(ctx, lanes)
	if err != nil {
		return finding.Facts{}, err
	}
	facts, err := v.factsForFindings(ctx, holds)
	if err == nil {
		facts.Directories, err = v.Directories(ctx)
	}
	if err == nil {
		facts.States, err = v.States(ctx)
	}
	if err == nil {
		facts.Breaches, err = v.Breaches(ctx, rules.Window{Since: breachesSince.Unix(), Until: rules.AllTime.Until})
	}
	if err != nil {
		return facts, err
	}
	lost, err := v.lostLines(ctx)
	if err == nil && lanes != nil {
		facts.Holds, err = v.holdsForIncidentsOf(ctx, lanes, facts, lost)
	}
	if err == nil {
		err = v.markOutcomes(ctx, facts.Landings, facts.HoldsOnBlockedPulls()...)
	}
	if err != nil {
		return facts, err
	}
	facts.StillLost = map[ident.Line]record.LostLine{}
	for _, row := range lost {
		facts.StillLost[v.locateLostLine(row)] = row
	}
	facts.Unsaved = v.unsavedTrees(trees, facts)
	return facts, v.addLeftoversAndRequests(ctx, &facts)
}

// holdsForIncidentsOf returns the given lanes' holds, and the other holds that their incidents depend on. One sort is
// the holds in a repository where the lanes have work and a landing or freeze is open, which show who is blocked. The
// other is the holds on the objects of the lanes' lost lines, which decide the remedies for those lines.
func (v *View) holdsForIncidentsOf(ctx context.Context, lanes ident.ChosenLanes, facts finding.Facts, lost []record.LostLine) ([]*finding.Hold, error) {
	if facts.HasLineWithPresumedRepo() {
		// The repository of some landing or freeze is only presumed, and working out which it is needs all the holds.
		return v.openHolds(ctx, nil)
	}
	// Both maps are keyed by repository: whether the lanes have work there, and whether a landing or freeze blocks it.
	hasWork, isBlocked := map[string]bool{}, map[string]bool{}
	var keys []string
	for _, hold := range facts.Holds {
		if lanes.Has(hold.PresentLane) {
			hasWork[hold.Repo()], keys = true, append(keys, hold.Key())
		}
	}
	addLine := func(line finding.MainLine, blocks bool) {
		hasWork[line.Repo], isBlocked[line.Repo] = hasWork[line.Repo] || lanes.Has(line.PresentLane), isBlocked[line.Repo] || blocks
	}
	for _, landing := range slices.Concat(facts.Landings, facts.Unpaired) {
		addLine(landing.MainLine, true)
	}
	for _, freeze := range facts.Freezes {
		addLine(freeze.MainLine, true)
	}
	for _, queued := range facts.Queue {
		addLine(queued, false)
	}
	repos := lists.Where(slices.Collect(maps.Keys(isBlocked)), func(repo string) bool { return isBlocked[repo] && hasWork[repo] })
	lostOfLanes := lists.Where(lost, func(row record.LostLine) bool { return lanes.Has(v.Registers.Of(row.Source).Lane(row.Lane)) })
	if len(repos)+len(lostOfLanes) == 0 {
		return facts.Holds, nil
	}
	if slices.ContainsFunc(facts.Unreadable, func(line finding.Unreadable) bool { return line.MereWord }) {
		// Some lane holds a mere word, as in "CLAIMED for #41". The stored row does not say which object was meant, so
		// load every hold.
		return v.openHolds(ctx, nil)
	}
	return v.openHoldsOn(ctx, append(keys, lists.Distinct(lostOfLanes, func(row record.LostLine) string { return row.Subject })...), repos)
}

// markLeftovers marks the holds that another lane took over. It also sets LetGo on a hold that stays open only because
// it was written under a former lane name or a repository alias, while its closing line has the present names.
func (v *View) markLeftovers(ctx context.Context, holds []*finding.Hold) error {
	holds = lists.Where(holds, (*finding.Hold).IsOpen)
	if len(holds) == 0 {
		return nil
	}
	takeovers, err := v.Rows.Takeovers(ctx, lists.Distinct(holds, func(h *finding.Hold) string { return h.Object }))
	if err != nil {
		return err
	}
	directories, err := v.Directories(ctx)
	if err != nil {
		return err
	}
	finding.MarkLeftovers(holds, rules.LogEvents(takeovers), directories, v.Clock())
	outOfReach := lists.Where(holds, (*finding.Hold).ToolkitCannotClose)
	if len(outOfReach) == 0 {
		return nil
	}
	closings, err := v.Rows.EventsOn(ctx, lists.Distinct(outOfReach, (*finding.Hold).Key), rules.AllTime.Since, register.ClosingVerbs)
	finding.MarkLetGo(outOfReach, closings, v.Clock())
	return err
}

// addLeftoversAndRequests marks the leftovers among the facts' holds, and adds the handoff requests to the facts.
func (v *View) addLeftoversAndRequests(ctx context.Context, facts *finding.Facts) error {
	if err := v.markLeftovers(ctx, facts.Holds); err != nil {
		return err
	}
	requests, err := v.Rows.HandoffRequests(ctx)
	facts.Requests = lists.Map(rules.LogEvents(requests), func(line rules.LogEvent) finding.HandoffRequest {
		return finding.HandoffRequest{LogEvent: line, PresentLane: facts.Directories.Present(v.Registers.Of(line.Source), line.Lane)}
	})
	return err
}

// troublesOf returns what is wrong with an object, such as a conflict, given each lane's last line on it. The caller
// must have passed those lines to markLeftovers.
func (v *View) troublesOf(ctx context.Context, object rules.Object, lines []*finding.Hold) (_ finding.Troubles, err error) {
	facts := finding.Facts{Clock: v.Clock(), Holds: lines}
	facts.OpenOnMains, err = v.OpenOnMains(ctx)
	if err == nil {
		err = v.markOutcomes(ctx, facts.LandingsOf(object))
	}
	if err == nil && slices.ContainsFunc(lines, func(h *finding.Hold) bool { return h.Holds }) {
		facts.States, err = v.States(ctx)
	}
	return facts.TroublesOf(object), err
}
