package finding

import (
	"cmp"
	"encoding/json"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// The words of an Outcome.
const (
	HasLanded = "landed"
	IsClosed  = "closed"
)

// Outcome is what has become of a pull request, and the line that says so. It stops the pull request's clocks.
type Outcome struct {
	Word string
	Lane ident.Lane
	Line ident.Line
	// epoch is nil if the line does not tell when that happened.
	epoch *int64
}

// UTC is when it happened, or is empty if the line does not tell.
func (o *Outcome) UTC() string { return record.Value(stampOf(o.epoch)) }

// String says it after the pull request's name, as in "landed by a".
func (o *Outcome) String() string { return o.Word + " by " + o.Lane.String() }

// MarshalJSON writes fields that are a contract.
func (o *Outcome) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Word string     `json:"word"`
		Lane ident.Lane `json:"lane"`
		UTC  *string    `json:"utc"`
		ident.Line
	}{o.Word, o.Lane, stampOf(o.epoch), o.Line})
}

// takingUp are the verbs with which a lane takes up an object. A WITHDRAWN holds it too, and only steps back.
var takingUp = []string{register.Claimed, register.Takeover, register.Opened, register.Landing}

// OutcomeVerbs are those of the events that ReadLogs needs.
var OutcomeVerbs = append([]string{register.Landed, register.Closed}, takingUp...)

// ReadLogs takes the events on the pull request. If LANES.md does not have it landed, its outcome is a LANDED or a CLOSED
// in a log, provided that nobody has taken it up since.
func (p *Pull) ReadLogs(registers ident.Registers, events []record.Event, clock Clock) {
	if p.Merge != nil {
		return
	}
	p.Outcome = nil
	for _, event := range p.inTurn(events, clock) {
		switch {
		case slices.Contains(takingUp, event.Verb):
			p.Outcome = nil
		case event.Verb == register.Landed && (p.Outcome == nil || p.Outcome.Word == IsClosed), event.Verb == register.Closed && p.Outcome == nil:
			own := registers.Of(event.Source)
			p.Outcome = &Outcome{Word: register.Fold(event.Verb), Lane: own.Lane(*event.Lane), Line: own.Line(event.File, event.Ordinal)}
			if !register.IsRecordedLate(event.Text) && clock.Believes(record.Value(event.UTC)) {
				p.Outcome.epoch = event.Epoch
			}
		}
	}
}

// inTurn puts the logs' events, and the last attempt of each landing, in the order in which they happened.
func (p *Pull) inTurn(events []record.Event, clock Clock) []record.Event {
	events = lists.Where(events, func(event record.Event) bool { return event.File != register.RegisterPath })
	for _, l := range p.landings {
		attempt := record.Event{Source: l.landing.Source, File: register.RegisterPath, Ordinal: l.landing.Ordinal, Verb: register.Landing, UTC: l.landing.AttemptUTC}
		attempt.Epoch = register.Epoch(record.Value(attempt.UTC))
		attempt.SortEpoch = record.Value(attempt.Epoch)
		events = append(events, attempt)
	}
	for i, event := range events {
		if event.Epoch != nil && !clock.Believes(*event.UTC) { // No line of another file could otherwise come after it.
			events[i].SortEpoch = 0
		}
	}
	// Of two lines with one stamp, the one that ends the pull request is the later.
	isEnding := func(event record.Event) int64 { return record.Flag(!slices.Contains(takingUp, event.Verb)) }
	slices.SortFunc(events, func(a, b record.Event) int {
		return cmp.Or(cmp.Compare(a.SortEpoch, b.SortEpoch), cmp.Compare(isEnding(a), isEnding(b)), cmp.Compare(a.File, b.File), cmp.Compare(a.Source, b.Source))
	})
	InFileOrder(events)
	return events
}

// InFileOrder takes events that are sorted by time, and has those of each file swap places until they are in its order.
// A clock that stepped back then cannot put a release before its claim.
func InFileOrder(events []record.Event) {
	type file struct{ source, path string }
	fileOf := func(event record.Event) file { return file{event.Source, event.File} }
	byFile := lists.GroupBy(events, fileOf)
	for _, own := range byFile {
		slices.SortFunc(own, func(a, b record.Event) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	}
	for i, event := range events {
		own := fileOf(event)
		events[i], byFile[own] = byFile[own][0], byFile[own][1:]
	}
}

// StoriesOf returns the stories of some open landings and holds, once each. The stories have every number that those have.
// When ReadLogs has been through them, markOutcomes tells each landing and hold what has become of its pull request.
func (ps Pulls) StoriesOf(landings []*Landing, holds []*Hold) (stories []*Pull, markOutcomes func()) {
	byLanding, byKey := ps.ByLanding(), map[string]*Pull{}
	for _, l := range landings {
		stories = append(stories, byLanding[l.Line])
	}
	for _, h := range lists.Unique(holds, (*Hold).Key) {
		byKey[h.Key()] = ps.Of(h.Parsed)
		stories = append(stories, byKey[h.Key()])
	}
	return lists.WithoutRepeats(stories), func() {
		for _, l := range landings {
			l.Outcome = byLanding[l.Line].Outcome
		}
		for _, h := range holds {
			h.Outcome = byKey[h.Key()].Outcome
		}
	}
}
