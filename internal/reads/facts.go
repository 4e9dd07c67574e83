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

// This file loads what package finding works on.

// factsAbout has enough for the findings that attention prints, about these holds and about everything in LANES.md.
func (v *View) factsAbout(ctx context.Context, holds []*finding.Hold) (facts finding.Facts, err error) {
	facts = finding.Facts{Clock: v.Clock(), Holds: holds}
	facts.Unsettled, err = v.Unsettled(ctx)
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

// Facts has enough for the incidents that name or block some lanes, or for all.
func (v *View) Facts(ctx context.Context, lanes ident.Choice, breachesSince time.Time, trees *Trees) (finding.Facts, error) {
	// The holds come first, since from the sources that pass reads LANES.md beside the logs.
	holds, err := v.openHolds(ctx, lanes)
	if err != nil {
		return finding.Facts{}, err
	}
	facts, err := v.factsAbout(ctx, holds)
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
		facts.Holds, err = v.holdsAround(ctx, lanes, facts, lost)
	}
	if err == nil {
		err = v.markOutcomes(ctx, facts.Landings, facts.WaitingPulls()...)
	}
	if err != nil {
		return facts, err
	}
	facts.StillLost = map[ident.Line]record.LostLine{}
	for _, row := range lost {
		facts.StillLost[v.lineOf(row)] = row
	}
	facts.Unsaved = v.unsaved(trees, facts)
	return facts, v.addLines(ctx, &facts)
}

// holdsAround widens some lanes' holds to those that decide whom their incidents block, and how their lost lines can be mended.
func (v *View) holdsAround(ctx context.Context, lanes ident.Choice, facts finding.Facts, lost []record.LostLine) ([]*finding.Hold, error) {
	if facts.HasLineWithPresumedRepo() { // only every hold can tell which repositories it meets
		return v.openHolds(ctx, nil)
	}
	present, busy := map[string]bool{}, map[string]bool{} // by repository
	var keys []string
	for _, hold := range facts.Holds {
		if lanes.Has(hold.PresentLane) {
			present[hold.Repo()], keys = true, append(keys, hold.Key())
		}
	}
	note := func(line finding.MainLine, blocks bool) {
		present[line.Repo], busy[line.Repo] = present[line.Repo] || lanes.Has(line.PresentLane), busy[line.Repo] || blocks
	}
	for _, landing := range slices.Concat(facts.Landings, facts.Unpaired) {
		note(landing.MainLine, true)
	}
	for _, freeze := range facts.Freezes {
		note(freeze.MainLine, true)
	}
	for _, queued := range facts.Queue {
		note(queued, false)
	}
	repos := lists.Where(slices.Collect(maps.Keys(busy)), func(repo string) bool { return busy[repo] && present[repo] })
	own := lists.Where(lost, func(row record.LostLine) bool { return lanes.Has(v.Registers.Of(row.Source).Lane(row.Lane)) })
	if len(repos)+len(own) == 0 {
		return facts.Holds, nil
	}
	if slices.ContainsFunc(facts.Unreadable, func(line finding.Unreadable) bool { return line.MereWord }) { // its row does not say what it meant
		return v.openHolds(ctx, nil)
	}
	return v.holdsAmong(ctx, append(keys, lists.Distinct(own, func(row record.LostLine) string { return row.Subject })...), repos)
}

// mark finds the leftovers among some holds, and those that were let go.
func (v *View) mark(ctx context.Context, holds []*finding.Hold) error {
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
	finding.MarkLeftovers(holds, rules.Acts(takeovers), directories, v.Clock())
	outOfReach := lists.Where(holds, (*finding.Hold).ToolkitCannotClose)
	if len(outOfReach) == 0 {
		return nil
	}
	closings, err := v.Rows.EventsOn(ctx, lists.Distinct(outOfReach, (*finding.Hold).Key), rules.AllTime.Since, register.ClosingVerbs)
	finding.MarkLetGo(outOfReach, closings, v.Clock())
	return err
}

func (v *View) addLines(ctx context.Context, facts *finding.Facts) error {
	if err := v.mark(ctx, facts.Holds); err != nil {
		return err
	}
	requests, err := v.Rows.HandoffRequests(ctx)
	facts.Requests = lists.Map(rules.Acts(requests), func(line rules.Act) finding.Request {
		return finding.Request{Act: line, PresentLane: facts.Directories.Present(v.Registers.Of(line.Source), line.Lane)}
	})
	return err
}

// troublesOf takes an object's lines, whose leftovers have been marked.
func (v *View) troublesOf(ctx context.Context, object rules.Object, lines []*finding.Hold) (_ finding.Troubles, err error) {
	facts := finding.Facts{Clock: v.Clock(), Holds: lines}
	facts.Unsettled, err = v.Unsettled(ctx)
	if err == nil {
		err = v.markOutcomes(ctx, facts.LandingsOf(object))
	}
	if err == nil && slices.ContainsFunc(lines, func(h *finding.Hold) bool { return h.Holds }) {
		facts.States, err = v.States(ctx)
	}
	return facts.TroublesOf(object), err
}
