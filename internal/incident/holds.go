package incident

import (
	"cmp"
	"fmt"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// spelledObject is an object exactly as one register's lines write it. A takeover displaces only the lines with the
// same spelling.
type spelledObject struct {
	register *ident.Register
	object   string
}

// laneAndObject is a map key made of a lane, under its present name, and the key that all spellings of an object share.
type laneAndObject struct {
	lane ident.Lane
	key  string
}

func spellingOf(h *finding.Hold) spelledObject { return spelledObject{h.Register, h.Object} }

// realHolds returns the holds whose lanes really have their objects, so not those that were taken over. See
// rules.Position.ReallyHolds.
func realHolds(holds []*finding.Hold) []*finding.Hold {
	return lists.Where(holds, (*finding.Hold).ReallyHolds)
}

func lanesOf(holds []*finding.Hold) []ident.Lane {
	return lists.Distinct(holds, (*finding.Hold).Holder)
}

// indexHolds fills the grouper's indexes of holds and of silent lanes. It also drops from g.Holds the holds that were
// let go, and the holds on a mere word.
func (g *grouper) indexHolds() {
	g.listedBySpelling = lists.GroupBy(g.Holds, spellingOf)
	// A hold on a mere word is dropped here because it is reported as a lost line.
	g.Holds = lists.Where(g.Holds, func(h *finding.Hold) bool { return !h.LetGo && !h.OnMereWord() })
	g.holdsByLaneAndNumber = lists.GroupBy(g.Holds, func(h *finding.Hold) laneAndNumber {
		return laneAndNumber{h.PresentLane, rules.CanonicalNumber(h.Parsed.Number)}
	})
	g.holdsByTarget = map[toolkitCallTarget]holdsEndedTogether{}
	for each, holds := range lists.GroupBy(g.Holds, toolkitCallTargetOf) {
		g.holdsByTarget[each] = newHoldsEndedTogether(holds)
	}
	g.holdsByLaneAndObject = lists.GroupBy(g.Holds, func(h *finding.Hold) laneAndObject { return laneAndObject{h.PresentLane, h.Key()} })
	g.holdsByObject = lists.GroupBy(g.Holds, (*finding.Hold).Key)
	g.displacedBySpelling = lists.GroupBy(lists.Where(g.Holds, func(h *finding.Hold) bool { return !h.Holds && !h.IsLeftover() }), spellingOf)
	g.silentLanes = map[ident.Lane]finding.Silence{}
	for _, silence := range g.SilentHolders() {
		if !silence.Excused {
			g.silentLanes[silence.Lane] = silence
		}
	}
}

// holdIncidents returns the incidents about holds. A hold goes into only one: a collision if it is in one, or else an
// incident of an ended holder, a stale claim or a silent holder, in that order. A leftover has its own incident.
func (g *grouper) holdIncidents() []Incident {
	found := lists.Map(g.Leftovers(), g.leftoverIncident)
	hasIncident := map[*finding.Hold]bool{}
	takeUnreported := func(holds ...*finding.Hold) []*finding.Hold {
		unreported := lists.Where(realHolds(holds), func(h *finding.Hold) bool { return !hasIncident[h] })
		for _, hold := range unreported {
			hasIncident[hold] = true
		}
		return unreported
	}
	for _, holds := range g.Collisions() {
		if contenders := finding.Contenders(holds); contenders != nil {
			found = append(found, g.collisionIncident(takeUnreported(contenders...)))
		}
	}
	for lane, holds := range g.EndedHolders() {
		if holds = takeUnreported(holds...); len(holds) > 0 {
			found = append(found, g.endedHolderIncident(lane, holds))
		}
	}
	found = append(found, lists.Map(takeUnreported(g.StaleClaims()...), g.staleClaimIncident)...)
	for _, silence := range g.silentLanes {
		if holds := takeUnreported(silence.Holds...); len(holds) > 0 {
			found = append(found, g.silentHolderIncident(silence, holds))
		}
	}
	return found
}

// setHolds fills in the incident's lanes, objects, repositories, lines and subjects from some holds.
func (i *Incident) setHolds(holds ...*finding.Hold) {
	i.Lanes = lanesOf(holds)
	i.Objects = lists.Distinct(holds, func(h *finding.Hold) string { return h.Parsed.Name })
	for _, hold := range holds {
		i.addRepo(hold.Repo())
		i.addLines(hold.Line())
		i.Subjects = append(i.Subjects, Subject{hold.Register.Source, register.Claimed, hold.PresentLane.Name, hold.Key()})
	}
}

// objectsInWords names the incident's first few objects for a sentence, and counts the rest.
func (i *Incident) objectsInWords() string {
	return Enumerate(lists.Map(lists.First(i.Objects, maxListed), clipName), len(i.Objects))
}

func (g *grouper) collisionIncident(holders []*finding.Hold) Incident {
	// When several registers are read, the id includes none of them, so that it stays the same as their lanes join and
	// leave the collision.
	idRegister := holders[0].Register
	if idRegister.IsAmongOthers() || idRegister.StandsInForMemberView {
		idRegister = ident.All
	}
	i := newIncident(Collision, idRegister, holders[0].Key())
	i.setHolds(holders...)
	i.Objects = i.Objects[:1]
	firstRival := holders[slices.IndexFunc(holders, func(h *finding.Hold) bool { return h.PresentLane != i.Lanes[0] })]
	i.setSince(firstRival.UTC, 0)
	i.Summary = fmt.Sprintf("%s is held at once by %s", i.objectsInWords(), enumerateLanes(i.Lanes))
	if !slices.ContainsFunc(holders, func(h *finding.Hold) bool { return h.Holds }) {
		i.Summary = fmt.Sprintf("%s took %s from each other in a cycle, so the toolkit shows no holder", enumerateLanes(i.Lanes), i.objectsInWords())
	}
	i.Cause = joinSentences(lists.Map(lists.First(holders, maxListed), g.describeHoldLine)...)
	notEnded := lists.Where(i.Lanes, func(lane ident.Lane) bool { return !g.States.HasEnded(lane) })
	for _, keeper := range lists.First(notEnded, maxListed) {
		i.offerRemedy("if "+keeper.String()+" keeps it", g.leaveObjectTo(keeper, holders))
	}
	if len(notEnded) == 0 {
		i.offerRemedy("if nobody keeps it", g.releaseWithDisplaced("its lane has ended", holders...))
	}
	return i
}

// leaveObjectTo returns the steps by which every holder but the keeper releases an object. A keeper in a takeover cycle
// also claims the object again, since its own line was taken over.
func (g *grouper) leaveObjectTo(keeper ident.Lane, holders []*finding.Hold) (all steps) {
	others := lists.Where(holders, func(h *finding.Hold) bool { return h.PresentLane != keeper })
	for _, reg := range lists.Distinct(others, func(h *finding.Hold) *ident.Register { return h.Register }) {
		all = append(all, g.releaseWithDisplaced("kept by "+keeper.SeenFrom(reg), lists.Where(others, func(h *finding.Hold) bool { return h.Register == reg })...)...)
	}
	keeperHolds := lists.Where(holders, func(h *finding.Hold) bool { return h.PresentLane == keeper })
	if !slices.ContainsFunc(keeperHolds, func(h *finding.Hold) bool { return h.TakenOver == nil }) {
		all = append(all, g.renewClaim(keeperHolds[0], others)...)
	}
	return all
}

func (g *grouper) describeHoldLine(hold *finding.Hold) string {
	return rules.JoinNonEmpty(": ", hold.PresentLane.String()+" wrote "+hold.Verb+g.agoSuffix(hold.UTC), Quoted(hold.FreeText))
}

func (g *grouper) leftoverIncident(hold *finding.Hold) Incident {
	takeover := hold.TakenOver
	taker := g.Directories.Present(hold.Register, takeover.Lane)
	i := newIncident(Leftover, hold.Register, g.originalLogName(hold.Register, hold.Lane), hold.Object)
	i.setHolds(hold)
	i.addLines(hold.Register.Line(takeover.File, takeover.Ordinal))
	i.setSince(takeover.UTC, 0)
	i.Summary = fmt.Sprintf("%s took over %s%s, and %s has not released it", taker, i.objectsInWords(), g.agoSuffix(takeover.UTC), hold.PresentLane)
	i.Cause = Quoted(takeover.FreeText)
	why := "taken over by " + taker.Name
	switch kept := g.holdsEndedWith(hold).counting; {
	case len(kept) > 0:
		i.Advice = fmt.Sprintf("Leave it until %s lets go of %s, since the toolkit can release only the two together.", hold.PresentLane, clipName(kept[0].Object))
	// Release only this line, and not the many others that are displaced, which a later takeover keeps displaced.
	// Otherwise the remedy of every leftover would repeat all their releases.
	case len(g.displacedBySpelling[spellingOf(hold)]) > maxListed && !hold.Holds:
		i.offerRemedy("to tidy up", g.releaseEach(why, []*finding.Hold{hold}))
	default:
		i.offerRemedy("to tidy up", g.releaseWithDisplaced(why, hold))
	}
	return i
}

func (g *grouper) endedHolderIncident(lane ident.Lane, holds []*finding.Hold) Incident {
	i := newIncident(EndedHolder, lane.Register, g.originalLaneName(lane))
	i.setHolds(holds...)
	state := g.States.Of(lane)
	i.setSince(cmp.Or(record.Value(state.StateUTC), holds[0].UTC), 0)
	i.Summary = fmt.Sprintf("%s %s, and still holds %s", lane, g.howItStopped(lane), i.objectsInWords())
	i.Cause = Quoted(record.Value(state.Reason))
	i.offerRemedy("to let others take it up", g.releaseWithDisplaced("its lane has ended", holds...))
	return i
}

func (g *grouper) staleClaimIncident(hold *finding.Hold) Incident {
	i := newIncident(StaleClaim, hold.Register, g.originalLogName(hold.Register, hold.Lane), hold.Object)
	i.setHolds(hold)
	i.setSince(hold.UTC, g.StaleClaim)
	i.Summary = fmt.Sprintf("%s has been claimed by %s with no pull request %s", i.objectsInWords(), hold.PresentLane, g.forHowLong(hold.UTC))
	i.Cause = joinSentences(Quoted(hold.FreeText), g.describeStop(hold.PresentLane))
	i.offerRemedy("if the work was dropped", g.releaseWithDisplaced("stale claim", hold))
	i.offerRemedy("if it goes on", g.renewClaim(hold, nil))
	return i
}

func (g *grouper) silentHolderIncident(silence finding.Silence, holds []*finding.Hold) Incident {
	lane := silence.Lane
	i := newIncident(SilentHolder, lane.Register, g.originalLaneName(lane))
	i.setHolds(holds...)
	i.setSince(silence.LastUTC, g.SilenceLimit(lane))
	i.Summary = fmt.Sprintf("%s holds %s, and has written nothing %s", lane, i.objectsInWords(), g.forHowLong(silence.LastUTC))
	i.Cause = g.describeStop(lane)
	i.offerRemedy("if the work was dropped", g.releaseWithDisplaced("its lane has gone silent", holds...))
	i.offerRemedy("if it goes on", g.noteCall(lane, StillAtWork))
	return i
}
