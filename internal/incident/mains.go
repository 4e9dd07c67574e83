package incident

import (
	"slices"
	"strings"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// This file works out the calls that end landings, and end or renew freezes.

// candidatesFor has the open lines of a landing's lane that may be on its pull request. A LANDING with no owner or no repository fits several.
func (g *grouper) candidatesFor(l *finding.Landing) []*finding.Hold {
	key := l.Line.Register.Object(record.Value(l.Row.RepoSpelling) + "#" + l.Row.PR).Key
	return lists.Where(g.numbered[pullOf(l)], func(h *finding.Hold) bool {
		return h.Key() == key || isPullRequest(h) && (l.Repo == "" || strings.HasSuffix(h.Repo(), "/"+l.Repo))
	})
}

// heldFor is candidatesFor if those are all on one pull request, and otherwise empty.
func (g *grouper) heldFor(l *finding.Landing) []*finding.Hold {
	held := g.candidatesFor(l)
	if len(lists.Distinct(held, (*finding.Hold).Key)) > 1 {
		return nil
	}
	return held
}

func isPullRequest(h *finding.Hold) bool {
	return h.Verb != register.Claimed && h.Verb != register.Takeover && h.Parsed.Number != ""
}

// closedByLog reports whether `log LANDED` on an object writes the line that pairs with a landing.
func closedByLog(l *finding.Landing, object string) bool {
	own := l.Line.Register
	repo, number, _ := strings.Cut(own.Own.SpellOut(object), "#")
	return l.Row.WrittenLane == l.PresentLane.Name && number == l.Row.PR && own.Own.Key(repo) == register.Fold(record.Value(l.Row.RepoSpelling)) &&
		isCallable(l.PresentLane) && isCallableObject(own, object)
}

// landedWriter writes a lane's LANDED in both files, on one spelling after another, given its open landings of that number.
// While one is open that the line for LANES.md would miss, that would be a lost line, and so the log gets a release instead.
func (g *grouper) landedWriter(lane ident.Lane, open []*finding.Landing) func(object string) steps {
	return func(object string) steps {
		left := lists.Where(open, func(l *finding.Landing) bool { return !closedByLog(l, object) })
		if len(open) > 0 && len(left) == len(open) {
			return g.release(lane, object, "it merged")
		}
		open = left
		return g.log(lane, register.Landed, object, "→", register.RecordedLate)
	}
}

// recordMerge closes a landing in LANES.md, and its pull request in the lane's log.
func (g *grouper) recordMerge(l *finding.Landing) (all steps) {
	held, open, plain := g.heldFor(l), g.landingsOf[pullOf(l)], record.Value(l.Row.RepoSpelling)+"#"+l.Row.PR
	if !slices.ContainsFunc(held, func(h *finding.Hold) bool { return closedByLog(l, h.Object) }) {
		all = g.onLanding(register.Landed, l)
		if closedByLog(l, plain) {
			all = g.landedWriter(l.PresentLane, open)(plain)
		}
		open = lists.Where(open, func(other *finding.Landing) bool { return other != l })
	}
	if unsure := g.candidatesFor(l); len(unsure) > len(held) {
		objects := lists.Distinct(unsure, func(h *finding.Hold) string { return short(h.Parsed.Name) })
		all = append(all, effect(l.Line.Register, "The lane goes on holding %s, since its LANDING does not say which it was. Release that one.", enumerate(objects))...)
	}
	write := g.landedWriter(l.PresentLane, open)
	return slices.Concat(all, g.end(held, func(h *finding.Hold) steps { return write(h.Object) }), g.releaseKeptDown(held))
}

// withdraw writes to the log only over a line that holds and keeps none down, where a WITHDRAWN changes nobody's standing.
func (g *grouper) withdraw(l *finding.Landing) steps {
	all := g.onLanding(register.LandingWithdrawn, l)
	for _, h := range g.heldFor(l) {
		if h.Holds && h.TakenOver == nil && h.Verb != register.Takeover && !h.OutOfReach() && isCallable(h.PresentLane) && isCallableObject(h.Register, h.Object) {
			all = append(all, g.log(h.PresentLane, register.Withdrawn, h.Object, signed("the landing is withdrawn"))...)
		}
	}
	if slices.Contains(g.landingsOf[pullOf(l)], l) {
		all = append(all, effect(l.Line.Register, "The toolkit goes on listing the landing, since only a LANDED closes one for it.")...)
	}
	return all
}

// onLanding writes a line about a landing, spelled as its LANDING was. One with no repository goes to the latest of its lane and number.
func (g *grouper) onLanding(kind string, l *finding.Landing) steps {
	own := l.Line.Register
	alike := lists.Where(g.landingsOf[pullOf(l)], func(other *finding.Landing) bool {
		return other.Row.WrittenLane == l.Row.WrittenLane && other.Row.PR == l.Row.PR
	})
	if l.Repo == "" && slices.Contains(alike, l) {
		if latest := alike[len(alike)-1]; latest != l && (kind == register.Landed || !latest.IsWithdrawn()) {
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
		effect(freeze.Line.Register, "The freeze stays, and is an incident again in %s.", Lasting(g.Freeze))...)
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
