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

// spelling is an object as one register's lines write it, which is what a takeover displaces.
type spelling struct {
	in     *ident.Register
	object string
}

// laneAndKey is a lane's part in an object, under any name and spelling.
type laneAndKey struct {
	lane ident.Lane
	key  string
}

func spellingOf(h *finding.Hold) spelling { return spelling{h.Register, h.Object} }

func counting(holds []*finding.Hold) []*finding.Hold {
	return lists.Where(holds, (*finding.Hold).Counts)
}

func lanesOf(holds []*finding.Hold) []ident.Lane {
	return lists.Distinct(holds, (*finding.Hold).Holder)
}

func (g *grouper) arrangeHolds() {
	g.listed = lists.GroupBy(g.Holds, spellingOf)
	g.Holds = lists.Where(g.Holds, func(h *finding.Hold) bool { return !h.LetGo && !h.OnMereWord() }) // a lost line tells of the second
	g.numbered = lists.GroupBy(g.Holds, func(h *finding.Hold) laneAndNumber {
		return laneAndNumber{h.PresentLane, rules.CanonicalNumber(h.Parsed.Number)}
	})
	g.onTarget = map[target]targeted{}
	for each, holds := range lists.GroupBy(g.Holds, targetOf) {
		g.onTarget[each] = newTargeted(holds)
	}
	g.ownOnObject = lists.GroupBy(g.Holds, func(h *finding.Hold) laneAndKey { return laneAndKey{h.PresentLane, h.Key()} })
	g.onObject = lists.GroupBy(g.Holds, (*finding.Hold).Key)
	g.keptDown = lists.GroupBy(lists.Where(g.Holds, func(h *finding.Hold) bool { return !h.Holds && !h.IsLeftover() }), spellingOf)
	g.silent = map[ident.Lane]finding.Silence{}
	for _, silence := range g.SilentHolders() {
		if !silence.Excused {
			g.silent[silence.Lane] = silence
		}
	}
}

// ofHolds puts each hold in the first incident that fits it. A leftover is in no other.
func (g *grouper) ofHolds() []Incident {
	found := lists.Map(g.Leftovers(), g.leftover)
	told := map[*finding.Hold]bool{}
	take := func(holds ...*finding.Hold) []*finding.Hold {
		untold := lists.Where(counting(holds), func(h *finding.Hold) bool { return !told[h] })
		for _, hold := range untold {
			told[hold] = true
		}
		return untold
	}
	for _, holds := range g.Collisions() {
		if contenders := finding.Contenders(holds); contenders != nil {
			found = append(found, g.collision(take(contenders...)))
		}
	}
	for lane, holds := range g.EndedHolders() {
		if holds = take(holds...); len(holds) > 0 {
			found = append(found, g.endedHolder(lane, holds))
		}
	}
	found = append(found, lists.Map(take(g.StaleClaims()...), g.staleClaim)...)
	for _, silence := range g.silent {
		if holds := take(silence.Holds...); len(holds) > 0 {
			found = append(found, g.silentHolder(silence, holds))
		}
	}
	return found
}

func (i *Incident) about(holds ...*finding.Hold) {
	i.Lanes = lanesOf(holds)
	i.Objects = lists.Distinct(holds, func(h *finding.Hold) string { return h.Parsed.Name })
	for _, hold := range holds {
		i.in(hold.Repo())
		i.at(hold.Line())
		i.Subjects = append(i.Subjects, Subject{hold.Register.Source, register.Claimed, hold.PresentLane.Name, hold.Key()})
	}
}

func (i *Incident) listObjects() string {
	return Enumerate(lists.Map(lists.First(i.Objects, few), short), len(i.Objects))
}

func (g *grouper) collision(holders []*finding.Hold) Incident {
	// Among several registers its id names none, so that it stays as their lanes come and go.
	in := holders[0].Register
	if in.IsAmongOthers() || in.AmongUnread {
		in = ident.All
	}
	i := newIncident(Collision, in, holders[0].Key())
	i.about(holders...)
	i.Objects = i.Objects[:1]
	second := holders[slices.IndexFunc(holders, func(h *finding.Hold) bool { return h.PresentLane != i.Lanes[0] })]
	i.since(second.UTC, 0)
	i.Summary = fmt.Sprintf("%s is held at once by %s", i.listObjects(), names(i.Lanes))
	if !slices.ContainsFunc(holders, func(h *finding.Hold) bool { return h.Holds }) {
		i.Summary = fmt.Sprintf("%s took %s from each other in a cycle, so the toolkit shows no holder", names(i.Lanes), i.listObjects())
	}
	i.Cause = sentences(lists.Map(lists.First(holders, few), g.whatItWrote)...)
	able := lists.Where(i.Lanes, func(lane ident.Lane) bool { return !g.States.HasEnded(lane) })
	for _, keeper := range lists.First(able, few) {
		i.offer("if "+keeper.String()+" keeps it", g.leaveTo(keeper, holders))
	}
	if len(able) == 0 {
		i.offer("if nobody keeps it", g.giveUp("its lane has ended", holders...))
	}
	return i
}

// leaveTo has the other holders release an object. A keeper in a cycle claims it, since its own line was taken over.
func (g *grouper) leaveTo(keeper ident.Lane, holders []*finding.Hold) (all steps) {
	others := lists.Where(holders, func(h *finding.Hold) bool { return h.PresentLane != keeper })
	for _, in := range lists.Distinct(others, func(h *finding.Hold) *ident.Register { return h.Register }) {
		all = append(all, g.giveUp("kept by "+keeper.SeenFrom(in), lists.Where(others, func(h *finding.Hold) bool { return h.Register == in })...)...)
	}
	own := lists.Where(holders, func(h *finding.Hold) bool { return h.PresentLane == keeper })
	if !slices.ContainsFunc(own, func(h *finding.Hold) bool { return h.TakenOver == nil }) {
		all = append(all, g.renew(own[0], others)...)
	}
	return all
}

func (g *grouper) whatItWrote(hold *finding.Hold) string {
	return rules.JoinPresent(": ", hold.PresentLane.String()+" wrote "+hold.Verb+g.ago(hold.UTC), Quoted(hold.FreeText))
}

func (g *grouper) leftover(hold *finding.Hold) Incident {
	takeover := hold.TakenOver
	taker := g.Directories.Present(hold.Register, takeover.Lane)
	i := newIncident(Leftover, hold.Register, g.firstLogName(hold.Register, hold.Lane), hold.Object)
	i.about(hold)
	i.at(hold.Register.Line(takeover.File, takeover.Ordinal))
	i.since(takeover.UTC, 0)
	i.Summary = fmt.Sprintf("%s took over %s%s, and %s has not released it", taker, i.listObjects(), g.ago(takeover.UTC), hold.PresentLane)
	i.Cause = Quoted(takeover.FreeText)
	why := "taken over by " + taker.Name
	switch kept := g.endedWith(hold).counting; {
	case len(kept) > 0:
		i.Advice = fmt.Sprintf("Leave it until %s lets go of %s, since the toolkit can release only the two together.", hold.PresentLane, short(kept[0].Object))
	case len(g.keptDown[spellingOf(hold)]) > few && !hold.Holds: // a later takeover keeps them down too, and each would repeat them all
		i.offer("to tidy up", g.releaseEach(why, []*finding.Hold{hold}))
	default:
		i.offer("to tidy up", g.giveUp(why, hold))
	}
	return i
}

func (g *grouper) endedHolder(lane ident.Lane, holds []*finding.Hold) Incident {
	i := newIncident(EndedHolder, lane.Register, g.firstName(lane))
	i.about(holds...)
	state := g.States.Of(lane)
	i.since(cmp.Or(record.Value(state.StateUTC), holds[0].UTC), 0)
	i.Summary = fmt.Sprintf("%s %s, and still holds %s", lane, g.howItStopped(lane), i.listObjects())
	i.Cause = Quoted(record.Value(state.Reason))
	i.offer("to let others take it up", g.giveUp("its lane has ended", holds...))
	return i
}

func (g *grouper) staleClaim(hold *finding.Hold) Incident {
	i := newIncident(StaleClaim, hold.Register, g.firstLogName(hold.Register, hold.Lane), hold.Object)
	i.about(hold)
	i.since(hold.UTC, g.StaleClaim)
	i.Summary = fmt.Sprintf("%s has been claimed by %s with no pull request %s", i.listObjects(), hold.PresentLane, g.forHowLong(hold.UTC))
	i.Cause = sentences(Quoted(hold.FreeText), g.stopped(hold.PresentLane))
	i.offer("if the work was dropped", g.giveUp("stale claim", hold))
	i.offer("if it goes on", g.renew(hold, nil))
	return i
}

func (g *grouper) silentHolder(silence finding.Silence, holds []*finding.Hold) Incident {
	lane := silence.Lane
	i := newIncident(SilentHolder, lane.Register, g.firstName(lane))
	i.about(holds...)
	i.since(silence.LastUTC, g.SilenceLimit(lane))
	i.Summary = fmt.Sprintf("%s holds %s, and has written nothing %s", lane, i.listObjects(), g.forHowLong(silence.LastUTC))
	i.Cause = g.stopped(lane)
	i.offer("if the work was dropped", g.giveUp("its lane has gone silent", holds...))
	i.offer("if it goes on", g.note(lane, StillAtWork))
	return i
}
