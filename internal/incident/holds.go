package incident

import (
	"cmp"
	"fmt"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

func laneOf(h *Hold) string { return h.PresentLane }

func (f *finder) arrangeHolds() {
	f.Holds = slices.Clone(f.Holds)
	slices.SortFunc(f.Holds, func(a, b Hold) int {
		return cmp.Or(cmp.Compare(register.PadStamp(a.UTC), register.PadStamp(b.UTC)), cmp.Compare(a.File, b.File), cmp.Compare(a.Ordinal, b.Ordinal))
	})
	takeovers := rules.PastTakeovers(f.Takeovers, f.Now)
	f.onObject, f.keptDown = map[string][]*Hold{}, map[string][]*Hold{}
	for i := range f.Holds {
		hold := &f.Holds[i]
		f.onObject[hold.Parsed.Key] = append(f.onObject[hold.Parsed.Key], hold)
		takeovers.Mark(&hold.Position)
		if !hold.Holds && !hold.IsLeftover() {
			f.keptDown[hold.Object] = append(f.keptDown[hold.Object], hold)
		}
	}
}

func (f *finder) isStaleClaim(h *Hold) bool { return h.Unpursued && f.isOld(h.UTC, f.StaleClaim) }

// ofHolds puts each hold in the first incident that fits it.
func (f *finder) ofHolds() (found []Incident) {
	contested := map[string]bool{}
	for key, open := range f.onObject {
		if holders := lists.Where(open, (*Hold).Counts); len(lists.Distinct(holders, laneOf)) > 1 {
			contested[key] = true
			found = append(found, f.collision(holders))
		}
	}
	ended, silent := map[string][]*Hold{}, map[string][]*Hold{}
	for i := range f.Holds {
		switch hold := &f.Holds[i]; {
		case hold.IsLeftover():
			found = append(found, f.leftover(hold))
		case !hold.Counts() || contested[hold.Parsed.Key]:
		case f.hasEnded(hold.PresentLane):
			ended[hold.PresentLane] = append(ended[hold.PresentLane], hold)
		case f.isStaleClaim(hold):
			found = append(found, f.staleClaim(hold))
		case f.isSilent(hold.PresentLane):
			silent[hold.PresentLane] = append(silent[hold.PresentLane], hold)
		}
	}
	for lane, holds := range ended {
		found = append(found, f.endedHolder(lane, holds))
	}
	for lane, holds := range silent {
		found = append(found, f.silentHolder(lane, holds))
	}
	return found
}

func (i *Incident) about(holds ...*Hold) {
	i.Lanes = lists.Distinct(holds, laneOf)
	i.Objects = lists.Distinct(holds, func(h *Hold) string { return h.Parsed.Name })
	for _, hold := range holds {
		i.in(hold.Parsed.Repo)
		i.atLine(hold.File, hold.Ordinal)
	}
}

func (i *Incident) listObjects() string {
	var first []string
	for _, object := range i.Objects[:min(len(i.Objects), few)] {
		first = append(first, short(object))
	}
	return Enumerate(first, len(i.Objects))
}

func (f *finder) collision(holders []*Hold) Incident {
	i := f.newIncident(Collision, holders[0].Parsed.Key)
	i.about(holders...)
	i.Objects = i.Objects[:1]
	second := holders[slices.IndexFunc(holders, func(h *Hold) bool { return h.PresentLane != i.Lanes[0] })]
	i.since(second.UTC, 0)
	i.Summary = fmt.Sprintf("%s is held at once by %s", i.listObjects(), f.names(i.Lanes))
	if !slices.ContainsFunc(holders, func(h *Hold) bool { return h.Holds }) {
		i.Summary = fmt.Sprintf("%s took %s from each other in a cycle, so the shell shows no holder", f.names(i.Lanes), i.listObjects())
	}
	i.Cause = sentences(f.tell(holders)...)
	open := f.onObject[holders[0].Parsed.Key]
	able := lists.Where(i.Lanes, func(lane string) bool { return !f.hasEnded(lane) })
	for _, keeper := range able[:min(len(able), few)] {
		others := lists.Where(open, func(h *Hold) bool { return h.PresentLane != keeper })
		own := lists.Where(open, func(h *Hold) bool { return h.PresentLane == keeper })
		i.offer("if "+f.name(keeper)+" keeps it", releaseEach(others, keeper+" keeps it"), f.renew(own))
	}
	if len(able) == 0 {
		i.offer("if nobody keeps it", releaseEach(open, "its lane has ended"))
	}
	return i
}

// tell says what the first few holders wrote, and when.
func (f *finder) tell(holders []*Hold) (told []string) {
	for _, hold := range holders[:min(len(holders), few)] {
		told = append(told, rules.JoinPresent(": ", f.name(hold.PresentLane)+" wrote "+hold.Verb+f.ago(hold.UTC), quoted(hold.FreeText)))
	}
	return told
}

// renew keeps a lane's holds from falling into the next kind of incident, once it has the object to itself.
func (f *finder) renew(own []*Hold) (steps calls) {
	for _, hold := range own {
		// A displaced claim may be stale too, which the rules do not work out until it holds.
		mayBeStale := hold.Verb == register.Claimed && (hold.Unpursued || !hold.Holds) && f.isOld(hold.UTC, f.StaleClaim)
		if mayBeStale || hold.TakenOver != nil {
			steps = append(steps, claim(hold.Lane, hold.Object)...)
		}
	}
	if len(steps) == 0 && f.isSilent(own[0].PresentLane) {
		return f.signOfLife(own[0])
	}
	return steps
}

// signOfLife writes a line of the hold's lane. A note changes nothing else, but only a lane with a plain name can sign one.
func (f *finder) signOfLife(hold *Hold) calls {
	if register.IsLaneName(hold.Lane) {
		return f.appendLine(register.Noted, hold.Lane, ": still at work")
	}
	return claim(hold.Lane, hold.Object)
}

func releaseEach(holds []*Hold, why string) (steps calls) {
	for _, hold := range holds {
		steps = append(steps, release(hold.Lane, hold.Object, why)...)
	}
	return steps
}

// giveUp releases holds. With a takeover go the lines that only it keeps down, or they would come back as holds.
func (f *finder) giveUp(why string, holds ...*Hold) calls {
	all, released := slices.Clone(holds), map[*Hold]bool{}
	for _, hold := range holds {
		released[hold] = true
	}
	for _, takeover := range lists.Where(holds, func(h *Hold) bool { return h.Verb == register.Takeover }) {
		for _, other := range f.keptDown[takeover.Object] {
			if !released[other] {
				released[other], all = true, append(all, other)
			}
		}
	}
	steps := releaseEach(all, why)
	for _, key := range lists.Distinct(lists.Where(all, (*Hold).Counts), func(h *Hold) string { return h.Parsed.Key }) {
		steps = append(steps, f.settleWinner(key, released)...)
	}
	return steps
}

// settleWinner looks after the one lane that some releases leave with an object that was contested.
func (f *finder) settleWinner(key string, released map[*Hold]bool) calls {
	stays := func(h *Hold) bool { return !released[h] }
	holders := lists.Where(f.onObject[key], (*Hold).Counts)
	left := lists.Where(holders, stays)
	switch {
	case len(left) == 0:
		return nil
	case slices.ContainsFunc(holders, func(h *Hold) bool { return h.InCycle }): // a broken cycle would leave leftovers
		return releaseEach(lists.Where(f.onObject[key], stays), "its takeovers form a cycle")
	case len(lists.Distinct(left, laneOf)) > 1 || len(lists.Distinct(holders, laneOf)) == 1:
		return nil
	case f.hasEnded(left[0].PresentLane):
		return releaseEach(lists.Where(f.onObject[key], stays), "its lane has ended")
	}
	return f.renew(left)
}

func (f *finder) leftover(hold *Hold) Incident {
	i := f.newIncident(Leftover, register.Fold(hold.Lane), hold.Object)
	i.about(hold)
	i.atLine(hold.TakenOver.File, hold.TakenOver.Ordinal)
	i.since(hold.TakenOver.UTC, 0)
	i.TakenBy = f.Directory.Present(hold.TakenOver.Lane)
	i.Summary = fmt.Sprintf("%s took over %s%s, and %s has not released it", f.name(i.TakenBy), i.listObjects(), f.ago(hold.TakenOver.UTC), f.name(hold.PresentLane))
	i.Cause = quoted(hold.TakenOver.FreeText)
	why := "taken over by " + i.TakenBy
	if len(f.keptDown[hold.Object]) > few && !hold.Holds { // a later takeover keeps them down too, and each would repeat them all
		i.offer("to tidy up", release(hold.Lane, hold.Object, why))
	} else {
		i.offer("to tidy up", f.giveUp(why, hold))
	}
	return i
}

func (f *finder) endedHolder(lane string, holds []*Hold) Incident {
	i := f.newIncident(EndedHolder, lane)
	i.about(holds...)
	state := f.state(lane)
	i.since(cmp.Or(record.Value(state.StateUTC), holds[0].UTC), 0)
	i.Summary = fmt.Sprintf("%s %s, and still holds %s", f.name(lane), f.howItStopped(lane), i.listObjects())
	i.Cause = quoted(record.Value(state.Reason))
	i.offer("to let others take it up", f.giveUp("its lane has ended", holds...))
	return i
}

func (f *finder) staleClaim(hold *Hold) Incident {
	i := f.newIncident(StaleClaim, register.Fold(hold.Lane), hold.Object)
	i.about(hold)
	i.since(hold.UTC, f.StaleClaim)
	i.Summary = fmt.Sprintf("%s has been claimed by %s with no pull request %s", i.listObjects(), f.name(hold.PresentLane), f.forHowLong(hold.UTC))
	i.Cause = sentences(quoted(hold.FreeText), f.stopped(hold.PresentLane))
	i.offer("if the work was dropped", f.giveUp("stale claim", hold))
	i.offer("if it goes on", claim(hold.Lane, hold.Object))
	return i
}

func (f *finder) silentHolder(lane string, holds []*Hold) Incident {
	i := f.newIncident(SilentHolder, lane)
	i.about(holds...)
	last := record.Value(f.state(lane).LastUTC)
	i.since(last, f.silenceLimit(lane))
	i.Summary = fmt.Sprintf("%s holds %s, and has written nothing %s", f.name(lane), i.listObjects(), f.forHowLong(last))
	i.Cause = f.stopped(lane)
	i.offer("if the work was dropped", f.giveUp("its lane has gone silent", holds...))
	i.offer("if it goes on", f.signOfLife(holds[0]))
	return i
}
