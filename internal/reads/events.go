package reads

import (
	"context"
	"slices"
	"strings"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// TimelineItem is an event as the reads print it: a readable log line, or a landing or freeze line of LANES.md.
type TimelineItem struct {
	Register *ident.Register `json:"source,omitzero"`
	UTC      *string         `json:"utc"`
	Lane     *ident.Lane     `json:"lane"`
	Verb     string          `json:"verb"`
	Object   *string         `json:"object"`
	Repo     *string         `json:"repo"`
	Text     string          `json:"text"`
	File     string          `json:"file"`
	Ordinal  int64           `json:"ordinal"`
	// Commit is the tip at which a feed found it.
	Commit string `json:"commit,omitempty"`

	// SortEpoch is its time or, if its stamp is unusable and Dated is false, that of the line before it.
	SortEpoch int64 `json:"-"`
	Dated     bool  `json:"-"`
	objectKey string
}

// Line is where it stands.
func (e TimelineItem) Line() ident.Line { return e.Register.Line(e.File, e.Ordinal) }

func (v *View) timelineItems(rows []record.Event) []TimelineItem {
	events := make([]TimelineItem, len(rows))
	for i, row := range rows {
		own := v.Registers.Of(row.Source)
		events[i] = TimelineItem{
			Register: own, UTC: row.UTC, Lane: own.LaneOrNil(row.Lane), Verb: row.Verb, Object: row.Object, Repo: row.Repo, Text: row.Text, File: row.File, Ordinal: row.Ordinal,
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

// LandedInFreeze reports whether it is a LANDED that has one of these marks.
func (e TimelineItem) LandedInFreeze(marks finding.BreachingLines) bool {
	return e.Verb == register.Landed && marks.Has(e.Line(), record.Value(e.Lane), e.objectKey)
}

// EachLandingOnce drops the second telling of each landing that stands in both its lane's log and LANES.md.
// It is for people: programs get both lines.
func EachLandingOnce(events []TimelineItem) []TimelineItem {
	const sameActSeconds = 10 * 60
	type act struct {
		in           *ident.Register
		lane         ident.Lane
		verb, object string
	}
	untold := map[act]int{} // the position of a line that has no twin yet
	var kept []TimelineItem
	for _, event := range events {
		if event.objectKey == "" || event.Verb != register.Landing && event.Verb != register.Landed {
			kept = append(kept, event)
			continue
		}
		key := act{event.Register, record.Value(event.Lane), event.Verb, event.objectKey}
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
func (v *View) events(ctx context.Context, filter loader.EventFilter) ([]record.Event, error) {
	if filter.ObjectKey == "" {
		return v.eventsWithPresumed(ctx, filter)
	}
	// A late line with an early stamp lies before the latest, so some more are loaded than are kept.
	const margin = 200
	limit := filter.Limit
	if limit > 0 {
		filter.Limit += margin
	}
	events, err := v.Rows.Events(ctx, filter)
	finding.InFileOrder(events)
	if limit > 0 && len(events) > limit {
		events = events[len(events)-limit:]
	}
	return events, err
}

// eventsWithPresumed adds to a repository's events the landing and freeze lines that are presumed to be about it.
func (v *View) eventsWithPresumed(ctx context.Context, filter loader.EventFilter) ([]record.Event, error) {
	events, err := v.Rows.Events(ctx, filter)
	if err != nil || filter.Repo == "" {
		return events, err
	}
	if filter.Limit > 0 && len(events) == filter.Limit {
		filter.Since = events[0].SortEpoch // No older one can be among the latest.
	}
	presumed, err := v.presumedEvents(ctx, filter)
	return filter.Latest(append(events, presumed...)), err
}

// presumedEvents has all the events that pass a filter only because they are presumed to be in its repository.
func (v *View) presumedEvents(ctx context.Context, filter loader.EventFilter) ([]record.Event, error) {
	events, err := v.Rows.Events(ctx, loader.EventFilter{Presumed: true, Window: filter.Window})
	return lists.Where(events, func(event record.Event) bool { return v.passesByPresumption(filter, &event) }), err
}

func (v *View) passesByPresumption(filter loader.EventFilter, event *record.Event) bool {
	repo := filter.Repo
	filter.Repo = ""
	return repo != "" && finding.IsPresumedIn(repo, event, v.Registers) && filter.Pass(event)
}

// eventsWithLinks adds the lines that pass only by their payloads or, if they are not wanted, may count them.
func (v *View) eventsWithLinks(ctx context.Context, filter loader.EventFilter, wanted, count bool) (events []record.Event, leftOut int, err error) {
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
		finding.InFileOrder(events)
	}
	return events, 0, err
}
