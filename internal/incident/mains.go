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

// This file works out the calls that end landings, and end or renew freezes.

// writtenLanding is what the toolkit pairs a LANDED with a LANDING by.
type writtenLanding struct {
	lane     ident.Lane
	pr, repo string
}

func asWritten(l *finding.Landing) writtenLanding {
	return writtenLanding{l.Line.Register.Lane(l.Row.WrittenLane), l.Row.PR, register.Fold(record.Value(l.Row.RepoSpelling))}
}

func (w writtenLanding) inAnyRepo() writtenLanding { return writtenLanding{lane: w.lane, pr: w.pr} }

// isListed is false for the landing that a lost line speaks of, which the toolkit does not have.
func (g *grouper) isListed(l *finding.Landing) bool { return g.landingAs[asWritten(l)] == l }

// candidates are the open lines of a landing's lane that may be on its pull request.
type candidates struct {
	// held has them if they are all on one pull request. Of those that no call can tell apart, it has one.
	held []*finding.Hold
	// unsure names the pull requests if there are several, as there can be for a LANDING with no owner or no repository.
	unsure string
}

func (g *grouper) candidatesFor(l *finding.Landing) candidates {
	own := laneAndKey{l.PresentLane, l.Line.Register.Object(record.Value(l.Row.RepoSpelling) + "#" + l.Row.PR).Key}
	found, known := g.candidates[own]
	if known {
		return found
	}
	holds := g.ownOnObject[own]
	if !rules.HasOwner(l.Repo) {
		holds = lists.Where(g.numbered[pullOf(l)], func(h *finding.Hold) bool {
			return h.Key() == own.key || h.IsPullRequest() && (l.Repo == "" || strings.HasSuffix(h.Repo(), "/"+l.Repo))
		})
	}
	if len(lists.Distinct(holds, (*finding.Hold).Key)) > 1 {
		found.unsure = enumerate(lists.Distinct(holds, func(h *finding.Hold) string { return short(h.Parsed.Name) }))
	} else {
		found.held = lists.Unique(holds, func(h *finding.Hold) string { return fmt.Sprint(h.InFormerLog(), h.Object) })
	}
	g.candidates[own] = found
	return found
}

// pairedByLog is the landing that a lane's `log LANDED` on an object pairs with. It is the zero value if the toolkit refuses that call.
func (g *grouper) pairedByLog(lane ident.Lane, object string) writtenLanding {
	own := lane.Register
	if !g.isCallable(lane) || !isCallableObject(own, object) {
		return writtenLanding{}
	}
	repo, number, _ := strings.Cut(own.Own.SpellOut(object), "#")
	return writtenLanding{lane, number, own.Own.Key(repo)}
}

// landedWriter writes a lane's LANDED of one number in both files, on one spelling after another, given the landings that are closed already.
// While one is open that the line for LANES.md would miss, that would be a lost line, and so the log gets a release instead.
func (g *grouper) landedWriter(pull laneAndNumber, closed ...*finding.Landing) func(object string) steps {
	closed = lists.Where(closed, g.isListed)
	return func(object string) steps {
		if paired := g.landingAs[g.pairedByLog(pull.lane, object)]; paired != nil && !slices.Contains(closed, paired) {
			closed = append(closed, paired)
		} else if len(closed) < len(g.landingsOf[pull]) {
			return g.release(pull.lane, object, "it merged")
		}
		return g.log(pull.lane, register.Landed, object, "→", register.RecordedLate)
	}
}

// recordMerge closes a landing in LANES.md, and its pull request in the lane's log.
func (g *grouper) recordMerge(l *finding.Landing) (all steps) {
	closes := func(object string) bool { return g.pairedByLog(l.PresentLane, object) == asWritten(l) }
	own, write := g.candidatesFor(l), g.landedWriter(pullOf(l))
	if !slices.ContainsFunc(own.held, func(h *finding.Hold) bool { return closes(h.Object) }) {
		all = g.onLanding(register.Landed, l)
		if plain := record.Value(l.Row.RepoSpelling) + "#" + l.Row.PR; closes(plain) {
			all = write(plain)
		}
		write = g.landedWriter(pullOf(l), l)
	}
	if own.unsure != "" {
		all = append(all, effect(l.Line.Register, "The lane goes on holding %s, since its LANDING does not say which it was. Release that one.", own.unsure)...)
	}
	return slices.Concat(all, g.end(own.held, func(h *finding.Hold) steps { return write(h.Object) }), g.releaseKeptDown(own.held))
}

// withdraw writes to the log only over a line that holds and keeps none down, where a WITHDRAWN changes nobody's standing.
func (g *grouper) withdraw(l *finding.Landing) steps {
	all := g.onLanding(register.LandingWithdrawn, l)
	for _, h := range g.candidatesFor(l).held {
		if h.Holds && h.TakenOver == nil && h.Verb != register.Takeover && !h.ToolkitCannotClose() && g.isCallable(h.PresentLane) && isCallableObject(h.Register, h.Object) {
			all = append(all, g.log(h.PresentLane, register.Withdrawn, h.Object, signed("the landing is withdrawn"))...)
		}
	}
	if g.isListed(l) {
		all = append(all, effect(l.Line.Register, "The toolkit goes on listing the landing, since only a LANDED closes one for it.")...)
	}
	return all
}

// onLanding writes a line about a landing, spelled as its LANDING was. One with no repository goes to the latest of its lane and number.
func (g *grouper) onLanding(kind string, l *finding.Landing) steps {
	own := l.Line.Register
	if l.Repo == "" && g.isListed(l) {
		if latest := g.latestAs[asWritten(l).inAnyRepo()]; latest != l && (kind == register.Landed || !latest.IsWithdrawn()) {
			return refusal(own, "Its LANDING names no repository, so a %s for it would be taken for that of %s. Settle that landing first.", kind, subject(latest))
		}
	}
	return g.landingLine(kind, own.Lane(l.Row.WrittenLane), l.Row.PR, record.Value(l.Row.RepoSpelling))
}

// thaw ends some freezes.
func (g *grouper) thaw(freezes ...*finding.Freeze) (all steps) {
	for _, freeze := range freezes {
		all = append(all, g.onFreeze(register.HoldReleased, freeze)...)
	}
	return all
}

// refresh renews a freeze.
func (g *grouper) refresh(freeze *finding.Freeze) steps {
	return append(g.onFreeze(register.HoldRefresh, freeze),
		effect(freeze.Line.Register, "The freeze stays, and is an incident again in %s.", DurationInWords(g.Freeze))...)
}

// onFreeze writes a line about a freeze, spelled as its HOLD was.
func (g *grouper) onFreeze(kind string, freeze *finding.Freeze) (all steps) {
	writer := freeze.Line.Register.Lane(freeze.Row.WrittenLane)
	isLater := func(other *finding.Freeze) bool { return other.Row.LastHoldOrdinal > freeze.Row.LastHoldOrdinal }
	if freeze.Repo == "" && slices.ContainsFunc(g.freezesOf[freeze.PresentLane], isLater) {
		all = append(g.appendLine(register.Hold, writer, signed(": the open one, repeated for the next line")),
			effect(writer.Register, "It first repeats the open HOLD, since a line that names no repository is about the lane's latest freeze.")...)
	}
	return append(all, g.freezeLine(kind, writer, record.Value(freeze.Row.RepoSpelling))...)
}
