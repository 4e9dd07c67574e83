package finding

import (
	"cmp"
	"strings"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// HandoffRequest is a HANDOFF-REQUESTED line, with which another session asks for a lane.
type HandoffRequest struct {
	rules.LogEvent
	PresentLane ident.Lane
}

// Requester describes the session that asked for the handoff and its host, as in "session ID on HOST".
func (r HandoffRequest) Requester() string {
	return rules.JoinNonEmpty(" on ", "session "+r.Session, cmp.Or(register.RequestingHost(r.Payload), r.Workstation))
}

// Wait returns how long the requester will wait for an answer. A number without a unit means seconds, and a missing or
// malformed wait means five minutes.
func (r HandoffRequest) Wait() time.Duration {
	const defaultWait = 300 * time.Second
	text, _, _ := strings.Cut(register.PayloadField(r.Payload, "wait"), " ")
	if register.IsDigits(text) {
		text += "s"
	}
	wait, err := time.ParseDuration(text)
	if err != nil {
		return defaultWait
	}
	return wait
}

// isAnswered reports whether the lane has written a line that changes its state, such as PAUSED, after the request. If
// that line is in another of the lane's logs, only the stamps can tell which came first.
func (f *Facts) isAnswered(request HandoffRequest) bool {
	state := f.States.Of(request.PresentLane)
	switch {
	case state.StateFile == nil:
		return false
	case *state.StateFile == request.File:
		return record.Value(state.StateOrdinal) > request.Ordinal
	}
	return !rules.SameName(request.Lane, state.Lane) || register.PadStamp(record.Value(state.StateUTC)) >= register.PadStamp(request.UTC)
}

// UnansweredRequests returns the handoff requests that are still unanswered after the time that the requester said it
// would wait. An unanswered request whose stamp cannot be believed is always included.
func (f *Facts) UnansweredRequests() []HandoffRequest {
	return lists.Where(f.Requests, func(request HandoffRequest) bool {
		return !f.isAnswered(request) && f.AgeOf(request.UTC, request.Wait()) != Young
	})
}
