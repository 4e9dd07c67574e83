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

// These are the values of PullOutcome.Word.
const (
	HasLanded = "landed"
	IsClosed  = "closed"
)

// PullOutcome says that a pull request has landed or was closed, and which line says so. Time after that counts towards
// neither its review nor its landing.
type PullOutcome struct {
	Word string
	Lane ident.Lane
	Line ident.Line
	// epoch is when the pull request landed or was closed. It is nil if the line does not tell.
	epoch *int64
}

// UTC returns when the pull request landed or was closed, or "" if the line does not tell.
func (o *PullOutcome) UTC() string { return record.Value(stampOf(o.epoch)) }

// String returns a phrase to follow the pull request's name, such as "landed by kiln-1".
func (o *PullOutcome) String() string { return o.Word + " by " + o.Lane.String() }

// MarshalJSON writes the outcome's word, lane, stamp and line. The JSON fields are a contract.
func (o *PullOutcome) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Word string     `json:"word"`
		Lane ident.Lane `json:"lane"`
		UTC  *string    `json:"utc"`
		ident.Line
	}{o.Word, o.Lane, stampOf(o.epoch), o.Line})
}

// takeUpVerbs lists the verbs with which a lane starts or resumes work on an object. WITHDRAWN is left out, since it
// only gives up a landing, although the lane still holds the object.
var takeUpVerbs = []string{register.Claimed, register.Takeover, register.Opened, register.Landing}

// OutcomeVerbs lists the verbs of the events that Pull.ReadLogs needs.
var OutcomeVerbs = append([]string{register.Landed, register.Closed}, takeUpVerbs...)

// ReadLogs sets the pull request's Outcome from the events on it, unless LANES.md already shows that it landed. The
// outcome is a LANDED or a CLOSED in a log, unless a CLAIMED, TAKEOVER, OPENED or LANDING came after that line.
func (p *Pull) ReadLogs(registers ident.Registers, events []record.Event, clock Clock) {
	if p.Merge != nil {
		return
	}
	p.Outcome = nil
	for _, event := range p.eventsInOrder(events, clock) {
		switch {
		case slices.Contains(takeUpVerbs, event.Verb):
			p.Outcome = nil
		case event.Verb == register.Landed && (p.Outcome == nil || p.Outcome.Word == IsClosed), event.Verb == register.Closed && p.Outcome == nil:
			reg := registers.Of(event.Source)
			p.Outcome = &PullOutcome{Word: register.Fold(event.Verb), Lane: reg.Lane(*event.Lane), Line: reg.Line(event.File, event.Ordinal)}
			if !register.IsRecordedLate(event.Text) && clock.Believes(record.Value(event.UTC)) {
				p.Outcome.epoch = event.Epoch
			}
		}
	}
}

// eventsInOrder returns the logs' events, and the last attempt of each landing, in the order in which they happened.
func (p *Pull) eventsInOrder(events []record.Event, clock Clock) []record.Event {
	events = lists.Where(events, func(event record.Event) bool { return event.File != register.RegisterPath })
	for _, l := range p.landings {
		attempt := record.Event{Source: l.landing.Source, File: register.RegisterPath, Ordinal: l.landing.Ordinal, Verb: register.Landing, UTC: l.landing.AttemptUTC}
		attempt.Epoch = register.Epoch(record.Value(attempt.UTC))
		attempt.SortEpoch = record.Value(attempt.Epoch)
		events = append(events, attempt)
	}
	for i, event := range events {
		// An event whose stamp cannot be believed sorts first, since no line of another file could otherwise come after
		// it.
		if event.Epoch != nil && !clock.Believes(*event.UTC) {
			events[i].SortEpoch = 0
		}
	}
	// When two lines have the same stamp, the line that ends the pull request sorts last.
	isEnding := func(event record.Event) int64 { return record.Flag(!slices.Contains(takeUpVerbs, event.Verb)) }
	slices.SortFunc(events, func(a, b record.Event) int {
		return cmp.Or(cmp.Compare(a.SortEpoch, b.SortEpoch), cmp.Compare(isEnding(a), isEnding(b)), cmp.Compare(a.File, b.File), cmp.Compare(a.Source, b.Source))
	})
	RestoreFileOrder(events)
	return events
}

// RestoreFileOrder reorders events that are sorted by time, so that the events of each file follow that file's order.
// Events only swap places with others of the same file. A clock that stepped back then cannot put a release before its
// claim.
func RestoreFileOrder(events []record.Event) {
	type file struct{ source, path string }
	fileOf := func(event record.Event) file { return file{event.Source, event.File} }
	byFile := lists.GroupBy(events, fileOf)
	for _, ofFile := range byFile {
		slices.SortFunc(ofFile, func(a, b record.Event) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	}
	for i, event := range events {
		ofFile := fileOf(event)
		events[i], byFile[ofFile] = byFile[ofFile][0], byFile[ofFile][1:]
	}
}

// StoriesOf returns the pull requests of some open landings and holds, without repeats. ps must have been loaded for
// all their pull request numbers. Call ReadLogs on each returned Pull, and then markOutcomes, which copies each Outcome
// to the landings and holds.
func (ps Pulls) StoriesOf(landings []*Landing, holds []*Hold) (stories []*Pull, markOutcomes func()) {
	byLanding, byKey := ps.ByLanding(), map[string]*Pull{}
	for _, l := range landings {
		stories = append(stories, byLanding[l.Line])
	}
	for _, h := range lists.UniqueBy(holds, (*Hold).Key) {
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
