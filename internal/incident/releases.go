package incident

import (
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/register"
)

// This file works out the toolkit calls that end or renew holds.

// toolkitCallTarget is the lane and the object that one toolkit call is about. The call ends each of the lane's holds
// whose object the toolkit would spell that way.
type toolkitCallTarget struct {
	lane   ident.Lane
	object string
}

func toolkitCallTargetOf(h *finding.Hold) toolkitCallTarget {
	return toolkitCallTarget{h.PresentLane, h.ObjectSpelledOut()}
}

// holdsEndedTogether groups the open lines that one toolkit call ends together: those of one lane on one object. A
// renamed lane may have such a line in each of its old logs, each with its own incident, so they are sorted out only
// once.
type holdsEndedTogether struct {
	// counting lists the lines by which the lane really has the object. takeovers lists the TAKEOVER lines that a call
	// can close. unclosable lists the lines that no call can close, which the toolkit will go on listing.
	counting, takeovers, unclosable []*finding.Hold
}

func newHoldsEndedTogether(holds []*finding.Hold) holdsEndedTogether {
	return holdsEndedTogether{
		counting:   realHolds(holds),
		takeovers:  lists.Where(holds, func(h *finding.Hold) bool { return h.Verb == register.Takeover && !h.ToolkitCannotClose() }),
		unclosable: lists.Where(holds, (*finding.Hold).ToolkitCannotClose),
	}
}

// holdsEndedWith returns the open lines that end when the given hold ends, including that hold.
func (g *grouper) holdsEndedWith(hold *finding.Hold) holdsEndedTogether {
	return g.holdsByTarget[toolkitCallTargetOf(hold)]
}

// endHolds returns the steps that end the holds, with one call of closing for each lane and object among them. The
// steps also say which holds the toolkit will go on listing, because it cannot close them.
func (g *grouper) endHolds(holds []*finding.Hold, closing func(*finding.Hold) steps) (all steps) {
	for _, hold := range lists.UniqueBy(holds, toolkitCallTargetOf) {
		all = append(all, closing(hold)...)
		listed := g.holdsEndedWith(hold).unclosable
		for _, ended := range lists.First(listed, maxListed) {
			if ended.InFormerLog() {
				all = append(all, effectStep(ended.Register, "The toolkit goes on listing %s under the old name %s, to whose log it no longer writes.", clipName(ended.Object), clipName(ended.Lane))...)
			} else {
				all = append(all, effectStep(ended.Register, "The toolkit goes on listing %s, since it can write only %s.", clipName(ended.Object), clipName(ended.ObjectSpelledOut()))...)
			}
		}
		if more := int64(len(listed) - maxListed); more > 0 {
			all = append(all, effectStep(hold.Register, "It goes on listing %s on %s in the same way.", countWithNoun(more, "more line"), clipName(hold.ObjectSpelledOut()))...)
		}
	}
	return all
}

// releaseEach returns the steps that release the holds, and leave alone any lines that those holds displace.
func (g *grouper) releaseEach(why string, holds []*finding.Hold) steps {
	return g.endHolds(holds, func(h *finding.Hold) steps { return g.releaseCall(h.PresentLane, h.Object, why) })
}

// releaseWithDisplaced returns the steps that release the holds, and also the lines that those holds displace.
func (g *grouper) releaseWithDisplaced(why string, holds ...*finding.Hold) steps {
	return append(g.releaseEach(why, holds), g.releaseDisplaced(holds)...)
}

// releaseDisplaced returns the steps that release the lines which a TAKEOVER among the ending holds displaces. Those
// lines would hold again once the TAKEOVER ends. It skips a line whose lane also holds the object by another line,
// since the release would end that hold too.
func (g *grouper) releaseDisplaced(ending []*finding.Hold) (all steps) {
	done := lists.Set(lists.Map(ending, toolkitCallTargetOf))
	var takeovers []*finding.Hold
	for _, hold := range lists.UniqueBy(ending, toolkitCallTargetOf) {
		takeovers = append(takeovers, g.holdsEndedWith(hold).takeovers...)
	}
	for _, takeover := range lists.UniqueBy(takeovers, spellingOf) {
		for _, displaced := range g.displacedBySpelling[spellingOf(takeover)] {
			if done[toolkitCallTargetOf(displaced)] || len(g.holdsEndedWith(displaced).counting) > 0 {
				continue
			}
			done[toolkitCallTargetOf(displaced)] = true
			all = append(all, g.releaseEach("displaced by "+takeover.PresentLane.Name, []*finding.Hold{displaced})...)
			all = append(all, effectStep(displaced.Register, "It releases %s for %s too, whose displaced line would otherwise count again.", clipName(displaced.Object), clipName(displaced.PresentLane.Name))...)
		}
	}
	return all
}

// claimAfterReleasingOthers returns the steps that claim an object which no other lane really has. The toolkit refuses
// a claim while another log has the object open, so the steps first release such lines, except those in released. A log
// under the lane's own old name counts as another log.
func (g *grouper) claimAfterReleasingOthers(lane ident.Lane, object string, released []*finding.Hold) steps {
	spelled := lane.Register.OwnAliases.ResolveInObject(object)
	listed, isReleased := g.listedBySpelling[spelledObject{lane.Register, spelled}], lists.Set(released)
	isRival := func(h *finding.Hold) bool { return h.PresentLane != lane || h.InFormerLog() }
	if at := slices.IndexFunc(listed, func(h *finding.Hold) bool { return isRival(h) && h.ToolkitCannotClose() }); at >= 0 {
		return refusalStep(lane.Register, "The toolkit refuses a claim of %s while %s has it open, and cannot close that line. Release it there by hand, then commit and push it.",
			clipName(spelled), listed[at].Line())
	}
	toRelease := lists.Where(listed, func(h *finding.Hold) bool { return isRival(h) && !isReleased[h] })
	return append(g.releaseEach("kept by "+lane.Name, toRelease), g.claimCall(lane, object)...)
}

// renewClaim returns the steps that claim a hold's object again. If the hold is in the log of a former lane name, or
// under an old spelling of the object, the new claim would not replace it. The steps then start with a release, after
// which lanes-index no longer counts the old hold, although the toolkit still lists it.
func (g *grouper) renewClaim(hold *finding.Hold, released []*finding.Hold) steps {
	// One release covers all the lane's unclosable lines on the object, so the first such line is enough.
	letGo := g.releaseEach("to be claimed again", lists.First(g.holdsEndedWith(hold).unclosable, 1))
	return append(letGo, g.claimAfterReleasingOthers(hold.PresentLane, hold.Object, released)...)
}
