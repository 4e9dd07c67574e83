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

// targeted is the open lines that one call ends together. A lane with many old logs has as many, each with an incident
// of its own, so what those have in common is worked out once.
type targeted struct {
	// counting has the lines by which the lane really has the object, and takeovers those that can keep another down.
	counting, takeovers, outOfReach []*finding.Hold
}

func newTargeted(holds []*finding.Hold) targeted {
	return targeted{
		counting:   counting(holds),
		takeovers:  lists.Where(holds, func(h *finding.Hold) bool { return h.Verb == register.Takeover && !h.ToolkitCannotClose() }),
		outOfReach: lists.Where(holds, (*finding.Hold).ToolkitCannotClose),
	}
}

// endedWith has the open lines that end when one does, itself among them.
func (g *grouper) endedWith(hold *finding.Hold) targeted { return g.onTarget[targetOf(hold)] }

// end writes one closing line for each target, and says which holds the toolkit will go on listing.
func (g *grouper) end(holds []*finding.Hold, closing func(*finding.Hold) steps) (all steps) {
	for _, hold := range lists.Unique(holds, targetOf) {
		all = append(all, closing(hold)...)
		listed := g.endedWith(hold).outOfReach
		for _, ended := range lists.First(listed, few) {
			if ended.InFormerLog() {
				all = append(all, effect(ended.Register, "The toolkit goes on listing %s under the old name %s, to whose log it no longer writes.", short(ended.Object), short(ended.Lane))...)
			} else {
				all = append(all, effect(ended.Register, "The toolkit goes on listing %s, since it can write only %s.", short(ended.Object), short(ended.SpelledOut()))...)
			}
		}
		if more := int64(len(listed) - few); more > 0 {
			all = append(all, effect(hold.Register, "It goes on listing %s on %s in the same way.", count(more, "more line"), short(hold.SpelledOut()))...)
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
	var takeovers []*finding.Hold
	for _, hold := range lists.Unique(ending, targetOf) {
		takeovers = append(takeovers, g.endedWith(hold).takeovers...)
	}
	for _, takeover := range lists.Unique(takeovers, spellingOf) {
		for _, down := range g.keptDown[spellingOf(takeover)] {
			if done[targetOf(down)] || len(g.endedWith(down).counting) > 0 {
				continue
			}
			done[targetOf(down)] = true
			all = append(all, g.releaseEach("displaced by "+takeover.PresentLane.Name, []*finding.Hold{down})...)
			all = append(all, effect(down.Register, "It releases %s for %s too, whose displaced line would otherwise count again.", short(down.Object), short(down.PresentLane.Name))...)
		}
	}
	return all
}

// claimAlone claims an object that no other lane really has. The toolkit refuses that while another log has it open, so what
// other lanes have left on it goes first, unless it is among those released already. The lane's own former log counts as another's.
func (g *grouper) claimAlone(lane ident.Lane, object string, released []*finding.Hold) steps {
	spelled := lane.Register.Own.SpellOut(object)
	listed, gone := g.listed[spelling{lane.Register, spelled}], lists.Set(released)
	isRival := func(h *finding.Hold) bool { return h.PresentLane != lane || h.InFormerLog() }
	if at := slices.IndexFunc(listed, func(h *finding.Hold) bool { return isRival(h) && h.ToolkitCannotClose() }); at >= 0 {
		return refusal(lane.Register, "The toolkit refuses a claim of %s while %s has it open, and cannot close that line. Release it there by hand, then commit and push it.",
			short(spelled), listed[at].Line())
	}
	left := lists.Where(listed, func(h *finding.Hold) bool { return isRival(h) && !gone[h] })
	return append(g.releaseEach("kept by "+lane.Name, left), g.claim(lane, object)...)
}

// renew claims a hold's object again. One that is out of reach is let go first, since the claim will be another line than its own.
func (g *grouper) renew(hold *finding.Hold, released []*finding.Hold) steps {
	letGo := g.releaseEach("to be claimed again", lists.First(g.endedWith(hold).outOfReach, 1)) // One release ends them all.
	return append(letGo, g.claimAlone(hold.PresentLane, hold.Object, released)...)
}
