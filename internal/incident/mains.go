package incident

import (
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// This file works out the toolkit calls that end landings, and that end or renew freezes.

// writtenLanding is the key by which the toolkit pairs a LANDED with a LANDING: the lane and the number as written, and
// the folded repository.
type writtenLanding struct {
	lane     ident.Lane
	pr, repo string
}

func writtenLandingOf(l *finding.Landing) writtenLanding {
	return writtenLanding{l.Line.Register.Lane(l.Row.WrittenLane), l.Row.PR, register.Fold(record.Value(l.Row.RepoSpelling))}
}

func (w writtenLanding) withoutRepo() writtenLanding { return writtenLanding{lane: w.lane, pr: w.pr} }

// toolkitListsLanding reports whether the toolkit lists a landing as open. It is false for a landing that was made up
// from a lost line.
func (g *grouper) toolkitListsLanding(l *finding.Landing) bool {
	return g.landingAsWritten[writtenLandingOf(l)] == l
}

// candidateHolds describes the open log lines of a landing's lane that may be on the landing's pull request.
type candidateHolds struct {
	// holds lists those lines if they are all on one pull request. Of lines that no toolkit call can tell apart, it
	// keeps only one.
	holds []*finding.Hold
	// ambiguousPulls names the pull requests if several fit, as can happen when a LANDING gives no owner or no
	// repository. It is otherwise empty.
	ambiguousPulls string
}

// candidateHoldsFor returns the open log lines of a landing's lane that may be on its pull request.
func (g *grouper) candidateHoldsFor(l *finding.Landing) candidateHolds {
	pull := laneAndObject{l.PresentLane, l.Line.Register.Object(record.Value(l.Row.RepoSpelling) + "#" + l.Row.PR).Key}
	found, known := g.candidateCache[pull]
	if known {
		return found
	}
	holds := g.holdsByLaneAndObject[pull]
	if !rules.HasOwner(l.Repo) {
		holds = lists.Where(g.holdsByLaneAndNumber[laneAndNumberOf(l)], func(h *finding.Hold) bool {
			return h.Key() == pull.key || h.IsPullRequest() && (l.Repo == "" || strings.HasSuffix(h.Repo(), "/"+l.Repo))
		})
	}
	if len(lists.Distinct(holds, (*finding.Hold).Key)) > 1 {
		found.ambiguousPulls = enumerate(lists.Distinct(holds, func(h *finding.Hold) string { return clipName(h.Parsed.Name) }))
	} else {
		found.holds = lists.UniqueBy(holds, func(h *finding.Hold) string { return fmt.Sprint(h.InFormerLog(), h.Object) })
	}
	g.candidateCache[pull] = found
	return found
}

// landingClosedByLogCall returns the lane, number and repository of the landing that `lanes-edit.sh log LANDED object`
// would close, if the given lane ran it. It returns the zero value if the toolkit refuses that call.
func (g *grouper) landingClosedByLogCall(lane ident.Lane, object string) writtenLanding {
	laneRegister := lane.Register
	if !g.canActAsLane(lane) || !toolkitAcceptsObject(laneRegister, object) {
		return writtenLanding{}
	}
	repo, number, _ := strings.Cut(laneRegister.OwnAliases.ResolveInObject(object), "#")
	return writtenLanding{lane, number, laneRegister.OwnAliases.Key(repo)}
}

// landedWriter returns a function that makes the toolkit call for a lane's LANDED on one pull request. That call writes
// to both the log and LANES.md. Use the function once for each spelling of the object. The landings in closed count as
// already closed.
//
// If the lane has an open landing of that number, and the call would close none, its line in LANES.md would be a lost
// line. The function then releases the object instead.
func (g *grouper) landedWriter(pull laneAndNumber, closed ...*finding.Landing) func(object string) steps {
	closed = lists.Where(closed, g.toolkitListsLanding)
	return func(object string) steps {
		if paired := g.landingAsWritten[g.landingClosedByLogCall(pull.lane, object)]; paired != nil && !slices.Contains(closed, paired) {
			closed = append(closed, paired)
		} else if len(closed) < len(g.landingsByNumber[pull]) {
			return g.releaseCall(pull.lane, object, "it merged")
		}
		return g.logCall(pull.lane, register.Landed, object, "→", register.RecordedLate)
	}
}

// stepsToRecordMerge returns the steps that close a landing in LANES.md, and end the hold on its pull request in the
// lane's log.
func (g *grouper) stepsToRecordMerge(l *finding.Landing) (all steps) {
	closesLanding := func(object string) bool {
		return g.landingClosedByLogCall(l.PresentLane, object) == writtenLandingOf(l)
	}
	candidates, writeLanded := g.candidateHoldsFor(l), g.landedWriter(laneAndNumberOf(l))
	if !slices.ContainsFunc(candidates.holds, func(h *finding.Hold) bool { return closesLanding(h.Object) }) {
		all = g.writeAboutLanding(register.Landed, l)
		if pullObject := record.Value(l.Row.RepoSpelling) + "#" + l.Row.PR; closesLanding(pullObject) {
			all = writeLanded(pullObject)
		}
		writeLanded = g.landedWriter(laneAndNumberOf(l), l)
	}
	if candidates.ambiguousPulls != "" {
		all = append(all, effectStep(l.Line.Register, "The lane goes on holding %s, since its LANDING does not say which it was. Release that one.", candidates.ambiguousPulls)...)
	}
	return slices.Concat(all, g.endHolds(candidates.holds, func(h *finding.Hold) steps { return writeLanded(h.Object) }), g.releaseDisplaced(candidates.holds))
}

// withdrawLanding returns the steps that withdraw a landing in LANES.md. They also write WITHDRAWN to the lane's log,
// but only if the lane already holds the pull request, by a line other than a TAKEOVER. Otherwise that WITHDRAWN would
// change who holds it.
func (g *grouper) withdrawLanding(l *finding.Landing) steps {
	all := g.writeAboutLanding(register.LandingWithdrawn, l)
	for _, h := range g.candidateHoldsFor(l).holds {
		if h.Holds && h.TakenOver == nil && h.Verb != register.Takeover && !h.ToolkitCannotClose() && g.canActAsLane(h.PresentLane) && toolkitAcceptsObject(h.Register, h.Object) {
			all = append(all, g.logCall(h.PresentLane, register.Withdrawn, h.Object, withRemedyMark("the landing is withdrawn"))...)
		}
	}
	if g.toolkitListsLanding(l) {
		all = append(all, effectStep(l.Line.Register, "The toolkit goes on listing the landing, since only a LANDED closes one for it.")...)
	}
	return all
}

// writeAboutLanding returns the step that appends a line about a landing, spelled as its LANDING was. A line with no
// repository applies to the latest landing of its lane and number, so the step is a refusal if that is another landing.
func (g *grouper) writeAboutLanding(kind string, l *finding.Landing) steps {
	laneRegister := l.Line.Register
	if l.Repo == "" && g.toolkitListsLanding(l) {
		if latest := g.latestAsWritten[writtenLandingOf(l).withoutRepo()]; latest != l && (kind == register.Landed || !latest.IsWithdrawn()) {
			return refusalStep(laneRegister, "Its LANDING names no repository, so a %s for it would be taken for that of %s. Settle that landing first.", kind, pullInWords(latest))
		}
	}
	return g.appendLandingLineCall(kind, laneRegister.Lane(l.Row.WrittenLane), l.Row.PR, record.Value(l.Row.RepoSpelling))
}

// releaseFreezes returns the steps that append a HOLD RELEASED line for each freeze.
func (g *grouper) releaseFreezes(freezes ...*finding.Freeze) (all steps) {
	for _, freeze := range freezes {
		all = append(all, g.writeAboutFreeze(register.HoldReleased, freeze)...)
	}
	return all
}

// renewFreeze returns the steps that append a HOLD (refresh) line for a freeze.
func (g *grouper) renewFreeze(freeze *finding.Freeze) steps {
	return append(g.writeAboutFreeze(register.HoldRefresh, freeze),
		effectStep(freeze.Line.Register, "The freeze stays, and is an incident again in %s.", DurationInWords(g.Freeze))...)
}

// writeAboutFreeze returns the steps that append a line about a freeze, spelled as its HOLD was.
func (g *grouper) writeAboutFreeze(kind string, freeze *finding.Freeze) (all steps) {
	writer := freeze.Line.Register.Lane(freeze.Row.WrittenLane)
	isLater := func(other *finding.Freeze) bool { return other.Row.LastHoldOrdinal > freeze.Row.LastHoldOrdinal }
	if freeze.Repo == "" && slices.ContainsFunc(g.freezesByLane[freeze.PresentLane], isLater) {
		all = append(g.appendLineCall(register.Hold, writer, withRemedyMark(": the open one, repeated for the next line")),
			effectStep(writer.Register, "It first repeats the open HOLD, since a line that names no repository is about the lane's latest freeze.")...)
	}
	return append(all, g.appendFreezeLineCall(kind, writer, record.Value(freeze.Row.RepoSpelling))...)
}
