package reads

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Timeline asks for the events that match all its fields. An empty field matches every event.
type Timeline struct {
	Since, Until       string
	Lane, Repo, Object string
	Verbs              []string
	// Linked makes Object and Repo also select the lines that name a matching object in their payloads.
	Linked bool
	// Limit is how many of the latest events to keep, and 0 keeps them all. Nil means 50, or all if Since is set.
	Limit *int
}

const defaultEventLimit = 50

// Ask returns the matching events, oldest first. It first tries the lane, repository and object exactly as typed, since
// a log line can have any text as its object. If that finds nothing, it tries again without the punctuation or link
// around them, so that "(acme/kiln#7)." finds acme/kiln#7.
func (q Timeline) Ask(ctx context.Context, v *View) (Answer[TimelineItem], error) {
	answer, err := q.askLiterally(ctx, v)
	unwrapped := q
	unwrapped.Lane, unwrapped.Repo, unwrapped.Object = cmp.Or(ExtractPastedName(q.Lane), q.Lane), cmp.Or(ExtractPastedName(q.Repo), q.Repo), cmp.Or(ExtractPastedName(q.Object), q.Object)
	if len(answer.Items) > 0 || err != nil && !IsQuestionError(err) || unwrapped.Lane == q.Lane && unwrapped.Repo == q.Repo && unwrapped.Object == q.Object {
		return answer, err
	}
	return unwrapped.askLiterally(ctx, v)
}

// askLiterally answers the question with the lane, repository and object exactly as q has them.
func (q Timeline) askLiterally(ctx context.Context, v *View) (Answer[TimelineItem], error) {
	if q.Limit == nil && q.Since == "" {
		q.Limit = new(defaultEventLimit)
	}
	filter, err := q.eventFilter(ctx, v)
	if err != nil {
		return Answer[TimelineItem]{}, err
	}
	events, leftOut, err := v.eventsWithLinks(ctx, filter, q.Linked, true)
	if err != nil {
		return Answer[TimelineItem]{}, err
	}
	answer := q.limitedAnswer(v, events)
	answer.Notes = append(answer.Notes, countNote(LinkedEventsLeftOut, leftOut)...)
	return answer, q.checkNames(ctx, v, filter, len(events)+leftOut == 0)
}

// FilterFeed applies the question to the events that a feed has found. It ignores Limit, since the feed goes on from
// the latest commit, and would never show an event that was cut. If checkNames is set and no event matches, it fails
// for an unknown name.
func (q Timeline) FilterFeed(ctx context.Context, v *View, events []record.Event, checkNames bool) (Answer[TimelineItem], error) {
	filter, err := q.eventFilter(ctx, v)
	if err != nil {
		return Answer[TimelineItem]{}, err
	}
	filter.Limit = 0
	linking := map[string]bool{}
	if q.Linked && len(events) > 0 {
		found, err := v.eventsMatchingByPayload(ctx, filter)
		if err != nil {
			return Answer[TimelineItem]{}, err
		}
		for _, event := range found {
			linking[event.RecordID] = true
		}
	}
	events = filter.Latest(lists.Where(events, func(event record.Event) bool {
		return filter.Pass(&event) || v.passesByPresumption(filter, &event) || linking[event.RecordID]
	}))
	finding.RestoreFileOrder(events)
	answer := Answer[TimelineItem]{Items: v.timelineItems(events), EmptyMessage: "no event has landed since then"}
	if checkNames && len(events) == 0 {
		// Do not reject a valid verb just because no line has used it yet, since the feed may be waiting for the first.
		filter.Verbs = lists.Where(filter.Verbs, func(verb string) bool { return !isToolkitVerb(verb) })
		err = q.checkNames(ctx, v, filter, true)
	}
	return answer, err
}

// eventFilter turns the question into a filter for the loader. The filter asks for one event more than the limit, so
// that the caller can tell whether the limit cut any events.
func (q Timeline) eventFilter(ctx context.Context, v *View) (eventFilter loader.EventFilter, err error) {
	const maxLimit = 1 << 30
	limit := record.Value(q.Limit)
	if limit < 0 {
		return eventFilter, fault.BadInput.Errorf("--limit %d is negative; give a number of events, or 0 for all", limit)
	}
	if limit > 0 {
		eventFilter.Limit = min(limit, maxLimit) + 1
	}
	eventFilter.Window, err = v.Window(v.Now, q.Since, q.Until)
	if err != nil {
		return eventFilter, err
	}
	object, err := v.parseTypedObject(q.Object)
	if err != nil {
		return eventFilter, err
	}
	for _, typed := range q.Verbs {
		eventFilter.Verbs = append(eventFilter.Verbs, canonicalVerb(register.Sanitize(typed)))
	}
	wanted, err := v.filter(ctx, q.Lane, q.Repo)
	eventFilter.Lanes, eventFilter.Repo, eventFilter.ObjectKey = wanted.lanes, wanted.repo, object.Key
	return eventFilter, err
}

// toolkitVerbs returns the verbs of log lines, and the kinds of landing and freeze lines.
func toolkitVerbs() []string { return slices.Concat(register.Verbs, register.Kinds) }

func isToolkitVerb(verb string) bool { return slices.Contains(toolkitVerbs(), verb) }

// canonicalVerb returns the toolkit's spelling of a verb that was typed in any case. It returns any other text
// unchanged.
func canonicalVerb(typed string) string {
	for _, verb := range toolkitVerbs() {
		if strings.EqualFold(verb, typed) {
			return verb
		}
	}
	return typed
}

// limitedAnswer builds the answer from the loaded events. If they include the one event beyond the limit, it drops that
// event and marks the answer as cut.
func (q Timeline) limitedAnswer(v *View, events []record.Event) Answer[TimelineItem] {
	answer := Answer[TimelineItem]{Items: v.timelineItems(events), EmptyMessage: "no event matches"}
	if limit := record.Value(q.Limit); limit > 0 && len(events) > limit {
		answer.Items, answer.Cut = answer.Items[1:], true
		answer.Notes = countNote(EventsWereCut, limit)
	}
	return answer
}

// checkNames fails for a verb, object or repository that the register has never seen. A mistyped verb fails even if
// events were found, but the other names are checked only if foundNothing is set.
func (q Timeline) checkNames(ctx context.Context, v *View, filter loader.EventFilter, foundNothing bool) error {
	verbsToCheck := lists.Where(filter.Verbs, func(verb string) bool { return foundNothing || !isToolkitVerb(verb) })
	if len(verbsToCheck) > 0 {
		known, err := v.Rows.KnownVerbs(ctx)
		if err != nil {
			return err
		}
		for _, verb := range verbsToCheck {
			if slices.Contains(known, verb) {
				continue
			}
			if isToolkitVerb(verb) {
				return fault.NotFound.Errorf("no event matches: the register has never seen the verb %s", verb)
			}
			return unknownNameError("verb", verb, append(known, toolkitVerbs()...), "the register has never seen it")
		}
	}
	if !foundNothing {
		return nil
	}
	if object, _ := v.parseTypedObject(q.Object); q.Object != "" && !object.WellFormed() {
		return v.notAnObjectError(ctx, q.Object)
	}
	return v.checkRepoIsKnown(ctx, q.Repo)
}
