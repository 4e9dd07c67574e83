package incident

import (
	"fmt"
	"strings"
	"time"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

const usualWait = 300 * time.Second

// waitOf reads a request's wait, which is in seconds unless it has a unit.
func waitOf(request rules.Act) time.Duration {
	text, _, _ := strings.Cut(register.Field(request.Payload, "wait"), " ")
	if register.IsDigits(text) {
		text += "s"
	}
	wait, err := time.ParseDuration(text)
	if err != nil {
		return usualWait
	}
	return wait
}

// isAnswered looks for a state line after a request. In another of the lane's logs, only the stamps can tell.
func (f *finder) isAnswered(request rules.Act) bool {
	state := f.state(f.Directory.Present(request.Lane))
	switch {
	case state.StateFile == nil:
		return false
	case *state.StateFile == request.File:
		return record.Value(state.StateOrdinal) > request.Ordinal
	}
	return !rules.SameName(request.Lane, state.Lane) || register.PadStamp(record.Value(state.StateUTC)) >= register.PadStamp(request.UTC)
}

// ofRequests tells a log's overdue requests together, since one state line answers them all.
func (f *finder) ofRequests() (found []Incident) {
	overdue := lists.Where(f.Requests, func(request rules.Act) bool { return !f.isAnswered(request) && f.isOld(request.UTC, waitOf(request)) })
	for file, requests := range lists.GroupBy(overdue, func(request rules.Act) string { return request.File }) {
		first := requests[0]
		lane := f.Directory.Present(first.Lane)
		i := f.newIncident(HandoffUnanswered, file)
		i.Lanes = []string{lane}
		i.in(record.Value(f.state(lane).Home))
		for _, request := range requests {
			i.atLine(file, request.Ordinal)
		}
		i.since(first.UTC, waitOf(first))
		i.Summary = fmt.Sprintf("%s has not answered a request to hand off %s", f.name(lane), f.forHowLong(first.UTC))
		i.Cause = quoted(first.FreeText)
		i.offer("if its session is gone", forceHandoff(first.Lane, "no answer to the handoff request"), f.afterPausing(lane))
		found = append(found, i)
	}
	return found
}

// afterPausing ends what would be a new incident once a lane is paused: its freezes and, if it had ended, its holds.
func (f *finder) afterPausing(lane string) (steps calls) {
	for _, freeze := range f.freezesOf[lane] {
		if !f.isLong(freeze) {
			steps = append(steps, f.thaw(freeze)...)
		}
	}
	if !f.hasEnded(lane) {
		return steps
	}
	var held []*Hold
	for i := range f.Holds {
		if hold := &f.Holds[i]; hold.PresentLane == lane && f.isStaleClaim(hold) && len(lists.Where(f.onObject[hold.Parsed.Key], (*Hold).Counts)) == 1 {
			held = append(held, hold)
		}
	}
	return append(steps, f.giveUp("its lane has ended", held...)...)
}

// HasLeft reports whether a lane has ended, or has been paused for so long that its trees are at risk.
func (l Limits) HasLeft(state record.LaneState, now time.Time) bool {
	paused, known := register.StampTime(record.Value(state.StateUTC))
	return state.Closed != 0 || strings.HasPrefix(state.State, register.Paused) && known && now.Sub(paused) > l.Silence
}

func (f *finder) ofTrees() (found []Incident) {
	for lane, trees := range lists.GroupBy(f.Unsaved, func(tree Tree) string { return f.Directory.Present(tree.Lane) }) {
		state := f.state(lane)
		if !f.HasLeft(*state, f.Now) {
			continue
		}
		i := f.newIncident(UnsavedWork, lane)
		i.Lanes = []string{lane}
		i.in(record.Value(state.Home))
		i.since(record.Value(state.StateUTC), time.Duration(1-state.Closed)*f.Silence)
		if state.StateFile != nil {
			i.atLine(*state.StateFile, record.Value(state.StateOrdinal))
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
		i.Summary = fmt.Sprintf("%s %s, and left %s", f.name(lane), f.howItStopped(lane), enumerate(work))
		i.Cause = sentences("in "+enumerate(places), quoted(record.Value(state.Reason)))
		found = append(found, i)
	}
	return found
}
