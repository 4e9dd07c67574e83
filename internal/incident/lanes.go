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

// handoffIncidents returns one incident for each log that has overdue handoff requests. A log's requests go together,
// since one change of the lane's state, such as a PAUSED line, answers them all.
func (g *grouper) handoffIncidents() (found []Incident) {
	byLog := lists.GroupBy(g.UnansweredRequests(), func(request finding.HandoffRequest) ident.Line {
		return request.PresentLane.Register.Line(request.File, 0)
	})
	for log, requests := range byLog {
		first := requests[0]
		lane := first.PresentLane
		i := newIncident(HandoffUnanswered, log.Register, g.originalPath(log.Register, log.File))
		i.Lanes = []ident.Lane{lane}
		i.addRepo(record.Value(g.States.Of(lane).Home))
		for _, request := range requests {
			i.addLines(log.Register.Line(log.File, request.Ordinal))
		}
		i.setSince(first.UTC, first.Wait())
		i.Summary = fmt.Sprintf("%s has not answered a request to hand off %s; %s asked", lane, g.forHowLong(first.UTC), clipName(first.Requester()))
		i.Cause = Quoted(first.FreeText)
		when, calls := "if its session is gone", g.forceHandoff(lane, "no answer to the handoff request")
		youngFreezes := lists.Where(g.freezesByLane[lane], func(freeze *finding.Freeze) bool { return !g.isLongFreeze[freeze] })
		if len(youngFreezes) > 0 {
			when += ", and its freeze of " + enumerate(lists.Map(youngFreezes, frozenRepoInWords)) + " is over"
			calls = slices.Concat(calls, g.releaseFreezes(youngFreezes...),
				effectStep(lane.Register, "It releases the freeze too, since that of a paused lane is an incident. To keep the freeze, leave out append-line."))
		}
		i.offerRemedy(when, calls)
		found = append(found, i)
	}
	return found
}

func (g *grouper) unsavedWorkIncidents() (found []Incident) {
	for lane, trees := range g.UnsavedWork() {
		state := g.States.Of(lane)
		i := newIncident(UnsavedWork, lane.Register, g.originalLaneName(lane))
		i.Lanes = []ident.Lane{lane}
		i.addRepo(record.Value(state.Home))
		i.setSince(record.Value(state.StateUTC), time.Duration(1-state.Closed)*g.Silence)
		if state.StateFile != nil {
			i.addLines(lane.Register.Line(*state.StateFile, record.Value(state.StateOrdinal)))
		}
		var dirty, unpushed int64
		var places []string
		for _, tree := range trees {
			dirty, unpushed = dirty+tree.Dirty, unpushed+tree.Unpushed
			places = append(places, tree.Workstation+":"+tree.Path)
		}
		var work []string
		if dirty > 0 {
			work = append(work, countWithNoun(dirty, "changed file"))
		}
		if unpushed > 0 {
			work = append(work, countWithNoun(unpushed, "unpushed commit"))
		}
		i.Summary = fmt.Sprintf("%s %s, and left %s", lane, g.howItStopped(lane), enumerate(work))
		i.Cause = joinSentences("in "+enumerate(places), Quoted(record.Value(state.Reason)))
		i.Advice = "Commit and push that work on its workstation, or discard it there."
		found = append(found, i)
	}
	return found
}
