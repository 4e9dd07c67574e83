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

// Request is a HANDOFF-REQUESTED line.
type Request struct {
	rules.Act
	PresentLane ident.Lane
}

// Requester is the session that asked, and its host.
func (r Request) Requester() string {
	return rules.JoinPresent(" on ", "session "+r.Session, cmp.Or(register.RequestingHost(r.Payload), r.Workstation))
}

// Wait is in seconds unless it has a unit.
func (r Request) Wait() time.Duration {
	const usual = 300 * time.Second
	text, _, _ := strings.Cut(register.Field(r.Payload, "wait"), " ")
	if register.IsDigits(text) {
		text += "s"
	}
	wait, err := time.ParseDuration(text)
	if err != nil {
		return usual
	}
	return wait
}

// isAnswered looks for a state line after a request. In another of the lane's logs, only the stamps can tell.
func (f *Facts) isAnswered(request Request) bool {
	state := f.States.Of(request.PresentLane)
	switch {
	case state.StateFile == nil:
		return false
	case *state.StateFile == request.File:
		return record.Value(state.StateOrdinal) > request.Ordinal
	}
	return !rules.SameName(request.Lane, state.Lane) || register.PadStamp(record.Value(state.StateUTC)) >= register.PadStamp(request.UTC)
}

// UnansweredRequests has those whose wait has passed.
func (f *Facts) UnansweredRequests() []Request {
	return lists.Where(f.Requests, func(request Request) bool {
		return !f.isAnswered(request) && f.AgeOf(request.UTC, request.Wait()) != Young
	})
}
