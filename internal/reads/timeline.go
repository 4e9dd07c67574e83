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

// Timeline asks for the events, oldest first.
type Timeline struct {
	Since, Until       string
	Lane, Repo, Object string
	Verbs              []string
	// Linked has Object and Repo also select the lines that have such an object in their payloads.
	Linked bool
	// Limit keeps the latest so many, or all if it is 0. If it is nil that is 50, unless Since is set.
	Limit *int
}

const usualLimit = 50

// Ask is a Question. A name counts as it was typed first, since a line can make any text an object.
// If that finds nothing, the names are taken out of whatever they were pasted with.
func (q Timeline) Ask(ctx context.Context, v *View) (Answer[TimelineItem], error) {
	answer, err := q.ask(ctx, v)
	bare := q
	bare.Lane, bare.Repo, bare.Object = cmp.Or(Unwrap(q.Lane), q.Lane), cmp.Or(Unwrap(q.Repo), q.Repo), cmp.Or(Unwrap(q.Object), q.Object)
	if len(answer.Items) > 0 || err != nil && !IsAnswer(err) || bare.Lane == q.Lane && bare.Repo == q.Repo && bare.Object == q.Object {
		return answer, err
	}
	return bare.ask(ctx, v)
}

func (q Timeline) ask(ctx context.Context, v *View) (Answer[TimelineItem], error) {
	if q.Limit == nil && q.Since == "" {
		q.Limit = new(usualLimit)
	}
	filter, err := q.filter(ctx, v)
	if err != nil {
		return Answer[TimelineItem]{}, err
	}
	events, leftOut, err := v.eventsWithLinks(ctx, filter, q.Linked, true)
	if err != nil {
		return Answer[TimelineItem]{}, err
	}
	answer := q.answer(v, events)
	answer.Notes = append(answer.Notes, counting(MoreAreLinked, leftOut)...)
	return answer, q.checkNames(ctx, v, filter, len(events)+leftOut == 0)
}

// FilterFeed is Ask for the events of a feed. It cuts none, or the cursor would pass them.
func (q Timeline) FilterFeed(ctx context.Context, v *View, events []record.Event, checkNames bool) (Answer[TimelineItem], error) {
	filter, err := q.filter(ctx, v)
	if err != nil {
		return Answer[TimelineItem]{}, err
	}
	filter.Limit = 0
	linking := map[string]bool{}
	if q.Linked && len(events) > 0 {
		found, err := v.linking(ctx, filter)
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
	finding.InFileOrder(events)
	answer := Answer[TimelineItem]{Items: v.timelineItems(events), Nothing: "no event has landed since then"}
	if checkNames && len(events) == 0 {
		filter.Verbs = lists.Where(filter.Verbs, func(verb string) bool { return !isToolkitVerb(verb) }) // a usual one may be yet to come
		err = q.checkNames(ctx, v, filter, true)
	}
	return answer, err
}

// filter asks for one event more than the limit, to tell whether that cut any.
func (q Timeline) filter(ctx context.Context, v *View) (filter loader.EventFilter, err error) {
	const mostLimit = 1 << 30
	limit := record.Value(q.Limit)
	if limit < 0 {
		return filter, fault.BadInput.Errorf("--limit %d is negative; give a number of events, or 0 for all", limit)
	}
	if limit > 0 {
		filter.Limit = min(limit, mostLimit) + 1
	}
	filter.Window, err = v.Window(v.Now, q.Since, q.Until)
	if err != nil {
		return filter, err
	}
	object, err := v.typedObject(q.Object)
	if err != nil {
		return filter, err
	}
	for _, typed := range q.Verbs {
		filter.Verbs = append(filter.Verbs, spellVerb(register.Sanitize(typed)))
	}
	wanted, err := v.filter(ctx, q.Lane, q.Repo)
	filter.Lanes, filter.Repo, filter.ObjectKey = wanted.lanes, wanted.repo, object.Key
	return filter, err
}

func toolkitVerbs() []string { return slices.Concat(register.Verbs, register.Kinds) }

func isToolkitVerb(verb string) bool { return slices.Contains(toolkitVerbs(), verb) }

// spellVerb lets the toolkit's verbs be typed in any case.
func spellVerb(typed string) string {
	for _, verb := range toolkitVerbs() {
		if strings.EqualFold(verb, typed) {
			return verb
		}
	}
	return typed
}

func (q Timeline) answer(v *View, events []record.Event) Answer[TimelineItem] {
	answer := Answer[TimelineItem]{Items: v.timelineItems(events), Nothing: "no event matches"}
	if limit := record.Value(q.Limit); limit > 0 && len(events) > limit {
		answer.Items, answer.Cut = answer.Items[1:], true
		answer.Notes = counting(EventsWereCut, limit)
	}
	return answer
}

// checkNames fails for a name that the register has never seen. A mistyped verb is caught even beside a good one.
func (q Timeline) checkNames(ctx context.Context, v *View, filter loader.EventFilter, foundNothing bool) error {
	doubtful := lists.Where(filter.Verbs, func(verb string) bool { return foundNothing || !isToolkitVerb(verb) })
	if len(doubtful) > 0 {
		known, err := v.Rows.KnownVerbs(ctx)
		if err != nil {
			return err
		}
		for _, verb := range doubtful {
			if slices.Contains(known, verb) {
				continue
			}
			if isToolkitVerb(verb) {
				return fault.NotFound.Errorf("no event matches: the register has never seen the verb %s", verb)
			}
			return unknown("verb", verb, append(known, toolkitVerbs()...), "the register has never seen it")
		}
	}
	if !foundNothing {
		return nil
	}
	if object, _ := v.typedObject(q.Object); q.Object != "" && !object.WellFormed() {
		return v.noObject(ctx, q.Object)
	}
	return v.checkRepo(ctx, q.Repo)
}
