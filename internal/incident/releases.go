package incident

import (
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/register"
)

// This file works out the calls that end holds, and what those would leave behind.

func releaseEach(holds []*finding.Hold, why string) (steps calls) {
	for _, hold := range holds {
		steps = append(steps, release(hold.Writer(), hold.Object, why)...)
	}
	return steps
}

// clearObject releases some lines on a contested object. Those that do not count go too, or they might come to.
func clearObject(open []*finding.Hold, why func(in *ident.Register) string) (steps calls) {
	for _, hold := range open {
		step := release(hold.Writer(), hold.Object, why(hold.Register))
		if !hold.Counts() {
			step = asAftercare(step)
		}
		steps = append(steps, step...)
	}
	return steps
}

// giveUp releases holds. With a takeover go the lines that only it keeps down, or they would come back as holds.
func (g *grouper) giveUp(why string, holds ...*finding.Hold) calls {
	all, released := slices.Clone(holds), lists.Set(holds)
	for _, takeover := range lists.Where(holds, func(h *finding.Hold) bool { return h.Verb == register.Takeover }) {
		for _, other := range g.keptDown[spellingOf(takeover)] {
			if !released[other] {
				released[other], all = true, append(all, other)
			}
		}
	}
	steps := releaseEach(all, why)
	for _, key := range lists.Distinct(counting(all), (*finding.Hold).Key) {
		steps = append(steps, asAftercare(g.settleWinner(key, released))...)
	}
	return steps
}

// settleWinner looks after the one lane that some releases leave with an object that was contested.
func (g *grouper) settleWinner(key string, released map[*finding.Hold]bool) calls {
	stays := func(h *finding.Hold) bool { return !released[h] }
	holders := counting(g.onObject[key])
	left := lists.Where(holders, stays)
	switch {
	case len(left) == 0:
		return nil
	case slices.ContainsFunc(holders, func(h *finding.Hold) bool { return h.InCycle }): // a broken cycle would leave leftovers
		return releaseEach(lists.Where(g.onObject[key], stays), "its takeovers form a cycle")
	case len(lanesOf(left)) > 1 || len(lanesOf(holders)) == 1:
		return nil
	case g.States.HasEnded(left[0].PresentLane):
		return releaseEach(lists.Where(g.onObject[key], stays), "its lane has ended")
	}
	return g.renew(left)
}

// renew keeps a lane's holds from falling into the next kind of incident, once it has the object to itself.
func (g *grouper) renew(own []*finding.Hold) (steps calls) {
	for _, hold := range own {
		// A displaced claim may be stale too, which the rules do not work out until it holds.
		mayBeStale := hold.Verb == register.Claimed && (hold.Unpursued || !hold.Holds) && g.AgeOf(hold.UTC, g.StaleClaim) != finding.Young
		if mayBeStale || hold.TakenOver != nil {
			steps = append(steps, claim(hold.Writer(), hold.Object)...)
		}
	}
	if _, isSilent := g.silent[own[0].PresentLane]; len(steps) == 0 && isSilent {
		steps = g.signOfLife(own[0])
	}
	return asAftercare(steps)
}

// signOfLife writes a line of the hold's lane. A note changes nothing else, but only a lane with a plain name can sign one.
func (g *grouper) signOfLife(hold *finding.Hold) calls {
	if register.IsLaneName(hold.Lane) {
		return g.appendLine(register.Noted, hold.Writer(), ": still at work")
	}
	return claim(hold.Writer(), hold.Object)
}
