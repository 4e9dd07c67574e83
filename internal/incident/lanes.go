package incident

import (
	"fmt"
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
		i := newIncident(HandoffUnanswered, log.Register, log.File)
		i.Lanes = []ident.Lane{lane}
		i.in(record.Value(g.States.Of(lane).Home))
		for _, request := range requests {
			i.at(log.Register.Line(log.File, request.Ordinal))
		}
		i.since(first.UTC, first.Wait())
		i.Summary = fmt.Sprintf("%s has not answered a request to hand off %s", lane, g.forHowLong(first.UTC))
		i.Cause = quoted(first.FreeText)
		i.offer("if its session is gone", forceHandoff(log.Register.Lane(first.Lane), "no answer to the handoff request"), asAftercare(g.afterPausing(lane)))
		found = append(found, i)
	}
	return found
}

// afterPausing ends what would be a new incident once a lane is paused: its freezes and, if it had ended, its holds.
func (g *grouper) afterPausing(lane ident.Lane) (steps calls) {
	for _, freeze := range g.freezesOf[lane] {
		if !g.long[freeze] {
			steps = append(steps, g.thaw(freeze)...)
		}
	}
	if !g.States.HasEnded(lane) {
		return steps
	}
	held := lists.Where(g.StaleClaims(), func(h *finding.Hold) bool { return h.PresentLane == lane && len(counting(g.onObject[h.Key()])) == 1 })
	return append(steps, g.giveUp("its lane has ended", held...)...)
}

func (g *grouper) ofTrees() (found []Incident) {
	for lane, trees := range g.UnsavedWork() {
		state := g.States.Of(lane)
		i := newIncident(UnsavedWork, lane.Register, lane.Name)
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
		i.Cause = sentences("in "+enumerate(places), quoted(record.Value(state.Reason)))
		found = append(found, i)
	}
	return found
}
