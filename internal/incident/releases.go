package incident

import (
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/register"
)

// This file works out the calls that end or renew holds.

// target is what one call of the toolkit is about. It ends each of the lane's holds that it would spell so.
type target struct {
	lane   ident.Lane
	object string
}

func targetOf(h *finding.Hold) target { return target{h.PresentLane, h.SpelledOut()} }

// endedWith has the open lines that end when one does, itself among them.
func (g *grouper) endedWith(hold *finding.Hold) []*finding.Hold { return g.onTarget[targetOf(hold)] }

// end writes one closing line for each target, and says which holds the toolkit will go on listing.
func (g *grouper) end(holds []*finding.Hold, closing func(*finding.Hold) steps) (all steps) {
	for _, hold := range lists.Unique(holds, targetOf) {
		all = append(all, closing(hold)...)
		for _, ended := range g.endedWith(hold) {
			switch {
			case ended.InFormerLog():
				all = append(all, effect(ended.Register, "The toolkit goes on listing %s under the old name %s, to whose log it no longer writes.", short(ended.Object), short(ended.Lane))...)
			case ended.OutOfReach():
				all = append(all, effect(ended.Register, "The toolkit goes on listing %s, since it can write only %s.", short(ended.Object), short(ended.SpelledOut()))...)
			}
		}
	}
	return all
}

func (g *grouper) releaseEach(why string, holds []*finding.Hold) steps {
	return g.end(holds, func(h *finding.Hold) steps { return g.release(h.PresentLane, h.Object, why) })
}

// giveUp releases holds, with what they keep down.
func (g *grouper) giveUp(why string, holds ...*finding.Hold) steps {
	return append(g.releaseEach(why, holds), g.releaseKeptDown(holds)...)
}

// releaseKeptDown releases the lines that the takeovers among some ending holds have displaced, which would come back as holds.
// One whose lane has the object anyway is left, since the release would end that hold too.
func (g *grouper) releaseKeptDown(ending []*finding.Hold) (all steps) {
	done := lists.Set(lists.Map(ending, targetOf))
	for _, hold := range lists.Unique(ending, targetOf) {
		for _, takeover := range lists.Where(g.endedWith(hold), func(h *finding.Hold) bool { return h.Verb == register.Takeover && !h.OutOfReach() }) {
			for _, down := range g.keptDown[spellingOf(takeover)] {
				if done[targetOf(down)] || len(counting(g.endedWith(down))) > 0 {
					continue
				}
				done[targetOf(down)] = true
				all = slices.Concat(all, g.releaseEach("displaced by "+takeover.PresentLane.Name, []*finding.Hold{down}),
					effect(down.Register, "It releases %s for %s too, whose displaced line would otherwise count again.", short(down.Object), short(down.PresentLane.Name)))
			}
		}
	}
	return all
}

// rivals has the other lanes' open lines that would have the toolkit refuse a claim, those that were let go among them.
// The lane's own former log counts as another lane's, as it does in the rules of holding.
func (g *grouper) rivals(of target) []*finding.Hold {
	return lists.Where(g.listed[spelling{of.lane.Register, of.object}], func(h *finding.Hold) bool { return h.PresentLane != of.lane || h.InFormerLog() })
}

// claimAlone claims an object that no other lane really has. What they have left on it goes first, unless it is among those released already.
func (g *grouper) claimAlone(lane ident.Lane, object string, released []*finding.Hold) steps {
	spelled := lane.Register.Own.SpellOut(object)
	rivals, gone := g.rivals(target{lane, spelled}), lists.Set(released)
	if at := slices.IndexFunc(rivals, (*finding.Hold).OutOfReach); at >= 0 {
		return refusal(lane.Register, "The toolkit refuses a claim of %s while %s has it open, and cannot close that line. Release it there by hand, then commit and push it.",
			short(spelled), rivals[at].Line())
	}
	left := lists.Where(rivals, func(h *finding.Hold) bool { return !gone[h] })
	return append(g.releaseEach("kept by "+lane.Name, left), g.claim(lane, object)...)
}

// renew claims a hold's object again. One that is out of reach is let go first, since the claim will be another line than its own.
func (g *grouper) renew(hold *finding.Hold, released []*finding.Hold) (all steps) {
	if outOfReach := lists.Where(g.endedWith(hold), (*finding.Hold).OutOfReach); len(outOfReach) > 0 {
		all = g.releaseEach("to be claimed again", outOfReach)
	}
	return append(all, g.claimAlone(hold.PresentLane, hold.Object, released)...)
}
