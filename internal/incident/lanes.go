package incident

import (
	"fmt"
	"slices"
	"time"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
)

// ofRequests tells a log's overdue requests together, since one state line answers them all.
func (g *grouper) ofRequests() (found []Incident) {
	byLog := lists.GroupBy(g.UnansweredRequests(), func(request finding.Request) ident.Line { return request.PresentLane.Register.Line(request.File, 0) })
	for log, requests := range byLog {
		first := requests[0]
		lane := first.PresentLane
		i := newIncident(HandoffUnanswered, log.Register, g.firstPath(log.Register, log.File))
		i.Lanes = []ident.Lane{lane}
		i.in(record.Value(g.States.Of(lane).Home))
		for _, request := range requests {
			i.at(log.Register.Line(log.File, request.Ordinal))
		}
		i.since(first.UTC, first.Wait())
		i.Summary = fmt.Sprintf("%s has not answered a request to hand off %s; %s asked", lane, g.forHowLong(first.UTC), short(first.Requester()))
		i.Cause = Quoted(first.FreeText)
		when, calls := "if its session is gone", g.forceHandoff(lane, "no answer to the handoff request")
		young := lists.Where(g.freezesOf[lane], func(freeze *finding.Freeze) bool { return !g.long[freeze] })
		if len(young) > 0 {
			when += ", and its freeze of " + enumerate(lists.Map(young, frozen)) + " is over"
			calls = slices.Concat(calls, g.thaw(young...),
				effect(lane.Register, "It releases the freeze too, since that of a paused lane is an incident. To keep the freeze, leave out append-line."))
		}
		i.offer(when, calls)
		found = append(found, i)
	}
	return found
}

func (g *grouper) ofTrees() (found []Incident) {
	for lane, trees := range g.UnsavedWork() {
		state := g.States.Of(lane)
		i := newIncident(UnsavedWork, lane.Register, g.firstName(lane))
		i.Lanes = []ident.Lane{lane}
		i.in(record.Value(state.Home))
		i.since(record.Value(state.StateUTC), time.Duration(1-state.Closed)*g.Silence)
		if state.StateFile != nil {
			i.at(lane.Register.Line(*state.StateFile, record.Value(state.StateOrdinal)))
		}
		var dirty, unpushed int64
		var places []string
		for _, tree := range trees {
			dirty, unpushed = dirty+tree.Dirty, unpushed+tree.Unpushed
			places = append(places, tree.Workstation+":"+tree.Path)
		}
		var work []string
		if dirty > 0 {
			work = append(work, count(dirty, "changed file"))
		}
		if unpushed > 0 {
			work = append(work, count(unpushed, "unpushed commit"))
		}
		i.Summary = fmt.Sprintf("%s %s, and left %s", lane, g.howItStopped(lane), enumerate(work))
		i.Cause = sentences("in "+enumerate(places), Quoted(record.Value(state.Reason)))
		i.Advice = "Commit and push that work on its workstation, or discard it there."
		found = append(found, i)
	}
	return found
}
