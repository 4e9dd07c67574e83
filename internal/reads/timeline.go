package reads

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// TimelineItem is an event as the reads print it: a readable log line, or a landing or freeze line of LANES.md.
type TimelineItem struct {
	From
	UTC     *string `json:"utc"`
	Lane    *string `json:"lane"`
	Verb    string  `json:"verb"`
	Object  *string `json:"object"`
	Repo    *string `json:"repo"`
	Text    string  `json:"text"`
	File    string  `json:"file"`
	Ordinal int64   `json:"ordinal"`
	// Commit is the tip at which a feed found it.
	Commit string `json:"commit,omitempty"`

	// SortEpoch is its time or, if its stamp is unusable and Dated is false, that of the line before it.
	SortEpoch int64 `json:"-"`
	Dated     bool  `json:"-"`
	objectKey string
}

func timelineItems(rows []record.Event) []TimelineItem {
	events := make([]TimelineItem, len(rows))
	for i, row := range rows {
		events[i] = TimelineItem{
			UTC: row.UTC, Lane: row.Lane, Verb: row.Verb, Object: row.Object, Repo: row.Repo, Text: row.Text, File: row.File, Ordinal: row.Ordinal,
			SortEpoch: row.SortEpoch, Dated: row.Epoch != nil, objectKey: record.Value(row.ObjectKey),
		}
	}
	return events
}

// Gist is the text for a person. A state line's folder, profile and window would push its reason off the screen.
func (e TimelineItem) Gist() string {
	if !register.IsStateVerb(e.Verb) {
		return e.Text
	}
	payload, reason, _ := strings.Cut(e.Text, " — ")
	fields := slices.DeleteFunc(strings.Split(payload, "; "), func(field string) bool {
		name, _, _ := strings.Cut(field, " ")
		return name == "dir" || name == "profile" || name == "window"
	})
	return rules.JoinPresent(" — ", strings.Join(fields, "; "), reason)
}

// Once drops the second telling of each landing that stands in both its lane's log and LANES.md.
// It is for people: programs get both lines.
func Once(events []TimelineItem) []TimelineItem {
	const sameActSeconds = 10 * 60
	type act struct{ source, lane, verb, object string }
	untold := map[act]int{} // the position of a line that has no twin yet
	var kept []TimelineItem
	for _, event := range events {
		if event.objectKey == "" || event.Verb != register.Landing && event.Verb != register.Landed {
			kept = append(kept, event)
			continue
		}
		key := act{event.Source, record.Value(event.Lane), event.Verb, event.objectKey}
		at, waits := untold[key]
		if !waits || (kept[at].File == register.RegisterPath) == (event.File == register.RegisterPath) || event.SortEpoch-kept[at].SortEpoch > sameActSeconds {
			untold[key] = len(kept)
			kept = append(kept, event)
			continue
		}
		delete(untold, key)
		if len(event.Text) > len(kept[at].Text) {
			kept[at].Text = event.Text
		}
	}
	return kept
}

// events has the latest that pass a filter, oldest first. An object's history keeps each file's order, since its last line decides who holds.
func (v *View) events(ctx context.Context, filter rules.EventFilter) ([]record.Event, error) {
	if filter.ObjectKey == "" {
		return v.rows.Events(ctx, filter)
	}
	// A late line with an early stamp lies before the latest, so some more are loaded than are kept.
	const margin = 200
	limit := filter.Limit
	if limit > 0 {
		filter.Limit += margin
	}
	events, err := v.rows.Events(ctx, filter)
	rules.InFileOrder(events)
	if limit > 0 && len(events) > limit {
		events = events[len(events)-limit:]
	}
	return events, err
}

// eventsWithLinks adds the lines that pass only by their payloads or, if they are not wanted, may count them.
func (v *View) eventsWithLinks(ctx context.Context, filter rules.EventFilter, wanted, count bool) (events []record.Event, leftOut int, err error) {
	events, err = v.events(ctx, filter)
	if err != nil || !wanted && !count {
		return events, 0, err
	}
	linking, err := v.linking(ctx, filter)
	if !wanted || len(linking) == 0 {
		return events, len(linking), err
	}
	events = filter.Latest(append(events, linking...))
	if filter.ObjectKey != "" {
		rules.InFileOrder(events)
	}
	return events, 0, err
}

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

// Ask is a Question.
func (q Timeline) Ask(ctx context.Context, v *View) (Answer[TimelineItem], error) {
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
	answer := q.answer(events)
	if leftOut > 0 {
		answer.Notes = append(answer.Notes, fmt.Sprintf("%d more line(s) name it in their payloads, as rulings and pull requests do; --linked adds them", leftOut))
	}
	return answer, q.checkNames(ctx, v, filter, len(events)+leftOut == 0)
}

// among is Ask for the events of a feed. It cuts none, or the cursor would pass them.
func (q Timeline) among(ctx context.Context, v *View, events []record.Event, checkNames bool) (Answer[TimelineItem], error) {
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
	events = filter.Latest(lists.Where(events, func(event record.Event) bool { return filter.Pass(&event) || linking[event.RecordID] }))
	rules.InFileOrder(events)
	answer := Answer[TimelineItem]{Items: timelineItems(events), Nothing: "no event has landed since then"}
	if checkNames && len(events) == 0 {
		filter.Verbs = lists.Where(filter.Verbs, func(verb string) bool { return !isToolkitVerb(verb) }) // a usual one may be yet to come
		err = q.checkNames(ctx, v, filter, true)
	}
	return answer, err
}

// filter asks for one event more than the limit, to tell whether that cut any.
func (q Timeline) filter(ctx context.Context, v *View) (filter rules.EventFilter, err error) {
	const mostLimit = 1 << 30
	limit := record.Value(q.Limit)
	if limit < 0 {
		return filter, fault.BadInput.Errorf("--limit %d is negative; give a number of events, or 0 for all", limit)
	}
	if limit > 0 {
		filter.Limit = min(limit, mostLimit) + 1
	}
	filter.Window, err = v.window(q.Since, q.Until)
	if err != nil {
		return filter, err
	}
	filter.Repo, filter.ObjectKey = v.repoName(q.Repo), v.typedObject(q.Object).Key
	for _, typed := range q.Verbs {
		filter.Verbs = append(filter.Verbs, spellVerb(register.Sanitize(typed)))
	}
	filter.Lane, err = v.laneName(ctx, q.Lane)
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

func (q Timeline) answer(events []record.Event) Answer[TimelineItem] {
	answer := Answer[TimelineItem]{Items: timelineItems(events), Nothing: "no event matches", merge: q.merge}
	if limit := record.Value(q.Limit); limit > 0 && len(events) > limit {
		answer.Items, answer.Cut = answer.Items[1:], true
		answer.Notes = []string{q.cutNote()}
	}
	return answer
}

func (q Timeline) cutNote() string {
	return fmt.Sprintf("these are the latest %d events, and earlier ones were cut; --limit or --since shows more", record.Value(q.Limit))
}

// checkNames fails for a name that the register has never seen. A mistyped verb is caught even beside a good one.
func (q Timeline) checkNames(ctx context.Context, v *View, filter rules.EventFilter, foundNothing bool) error {
	doubtful := lists.Where(filter.Verbs, func(verb string) bool { return foundNothing || !isToolkitVerb(verb) })
	if len(doubtful) > 0 {
		known, err := v.rows.KnownVerbs(ctx)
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
	if q.Object != "" && !v.typedObject(q.Object).WellFormed() {
		return v.noObject(ctx, q.Object)
	}
	return v.checkRepo(ctx, q.Repo)
}
