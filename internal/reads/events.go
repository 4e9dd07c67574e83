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
	// Commit is the register's latest commit at the time when a feed, such as `timeline --after`, found the event. It
	// is empty outside a feed.
	Commit string `json:"commit,omitempty"`

	// SortEpoch is the event's Unix time. If the event's stamp is unusable, Dated is false and SortEpoch is the time of
	// the line before it.
	SortEpoch int64 `json:"-"`
	Dated     bool  `json:"-"`
	objectKey string
}

// Line returns the register, file and line number of the event.
func (e TimelineItem) Line() ident.Line { return e.Register.Line(e.File, e.Ordinal) }

func (v *View) timelineItems(rows []record.Event) []TimelineItem {
	events := make([]TimelineItem, len(rows))
	for i, row := range rows {
		reg := v.Registers.Of(row.Source)
		events[i] = TimelineItem{
			Register: reg, UTC: row.UTC, Lane: reg.LaneOrNil(row.Lane), Verb: row.Verb, Object: row.Object, Repo: row.Repo, Text: row.Text, File: row.File, Ordinal: row.Ordinal,
			SortEpoch: row.SortEpoch, Dated: row.Epoch != nil, objectKey: record.Value(row.ObjectKey),
		}
	}
	return events
}

// Gist returns the event's text, shortened for display. From a state line, such as PAUSED, it drops the dir, profile
// and window fields, so that "dir /w; agent x — usage reset" becomes "agent x — usage reset".
func (e TimelineItem) Gist() string {
	if !register.IsStateVerb(e.Verb) {
		return e.Text
	}
	payload, reason, _ := strings.Cut(e.Text, " — ")
	fields := slices.DeleteFunc(strings.Split(payload, "; "), func(field string) bool {
		name, _, _ := strings.Cut(field, " ")
		return name == "dir" || name == "profile" || name == "window"
	})
	return rules.JoinNonEmpty(" — ", strings.Join(fields, "; "), reason)
}

// LandedInFreeze reports whether the event is the LANDED line of a pull request that landed inside a freeze. The
// argument identifies all such lines.
func (e TimelineItem) LandedInFreeze(marks finding.BreachingLines) bool {
	return e.Verb == register.Landed && marks.Has(e.Line(), record.Value(e.Lane), e.objectKey)
}

// EachLandingOnce removes the duplicates that arise when a LANDING or LANDED is written both in its lane's log and in
// LANES.md, within ten minutes. It keeps the first event of each pair, with the longer of the two texts. It is only for
// output that people read, and programs get both events.
func EachLandingOnce(events []TimelineItem) []TimelineItem {
	const sameActSeconds = 10 * 60
	type act struct {
		reg          *ident.Register
		lane         ident.Lane
		verb, object string
	}
	// unpaired remembers each LANDING or LANDED whose copy in the other file has not been seen yet. Its values are
	// indexes into kept.
	unpaired := map[act]int{}
	var kept []TimelineItem
	for _, event := range events {
		if event.objectKey == "" || event.Verb != register.Landing && event.Verb != register.Landed {
			kept = append(kept, event)
			continue
		}
		key := act{event.Register, record.Value(event.Lane), event.Verb, event.objectKey}
		firstCopy, isUnpaired := unpaired[key]
		if !isUnpaired || (kept[firstCopy].File == register.RegisterPath) == (event.File == register.RegisterPath) || event.SortEpoch-kept[firstCopy].SortEpoch > sameActSeconds {
			unpaired[key] = len(kept)
			kept = append(kept, event)
			continue
		}
		delete(unpaired, key)
		if len(event.Text) > len(kept[firstCopy].Text) {
			kept[firstCopy].Text = event.Text
		}
	}
	return kept
}

// latestEvents returns the latest events that pass a filter, oldest first. If the filter names an object, the events of
// each file stay in line order whatever their stamps, since a lane's last line in its file decides who holds the
// object.
func (v *View) latestEvents(ctx context.Context, filter loader.EventFilter) ([]record.Event, error) {
	if filter.ObjectKey == "" {
		return v.eventsWithPresumed(ctx, filter)
	}
	// The loader picks the latest events by stamp, so it could miss a line that is late in its file but has an early
	// stamp. Load some extra events, and apply the limit once they are in line order.
	const extraEvents = 200
	limit := filter.Limit
	if limit > 0 {
		filter.Limit += extraEvents
	}
	events, err := v.Rows.Events(ctx, filter)
	finding.RestoreFileOrder(events)
	if limit > 0 && len(events) > limit {
		events = events[len(events)-limit:]
	}
	return events, err
}

// eventsWithPresumed returns the latest events that pass a filter. If the filter names a repository, it includes the
// landing and freeze lines that are only presumed to be about that repository.
func (v *View) eventsWithPresumed(ctx context.Context, filter loader.EventFilter) ([]record.Event, error) {
	events, err := v.Rows.Events(ctx, filter)
	if err != nil || filter.Repo == "" {
		return events, err
	}
	if filter.Limit > 0 && len(events) == filter.Limit {
		// The limit is already reached, so no older event can be among the latest.
		filter.Since = events[0].SortEpoch
	}
	presumed, err := v.presumedEvents(ctx, filter)
	return filter.Latest(append(events, presumed...)), err
}

// presumedEvents returns the landing and freeze lines that are presumed to be about the filter's repository, although
// the toolkit does not read that repository in them. The lines must pass the rest of the filter, apart from its limit.
func (v *View) presumedEvents(ctx context.Context, filter loader.EventFilter) ([]record.Event, error) {
	events, err := v.Rows.Events(ctx, loader.EventFilter{Presumed: true, Window: filter.Window})
	return lists.Where(events, func(event record.Event) bool { return v.passesByPresumption(filter, &event) }), err
}

// passesByPresumption reports whether an event is presumed to be in the filter's repository, and passes the rest of the
// filter.
func (v *View) passesByPresumption(filter loader.EventFilter, event *record.Event) bool {
	repo := filter.Repo
	filter.Repo = ""
	return repo != "" && finding.IsPresumedIn(repo, event, v.Registers) && filter.Pass(event)
}

// eventsWithLinks returns the latest events that pass a filter. A linked event is one that names the filter's object or
// repository only in its payload, as "RULED → acme/kiln#21" does. If includeLinked is set, the linked events are
// returned too. Otherwise, if countLinked is set, leftOut says how many there are.
func (v *View) eventsWithLinks(ctx context.Context, filter loader.EventFilter, includeLinked, countLinked bool) (events []record.Event, leftOut int, err error) {
	events, err = v.latestEvents(ctx, filter)
	if err != nil || !includeLinked && !countLinked {
		return events, 0, err
	}
	linking, err := v.eventsMatchingByPayload(ctx, filter)
	if !includeLinked || len(linking) == 0 {
		return events, len(linking), err
	}
	events = filter.Latest(append(events, linking...))
	if filter.ObjectKey != "" {
		finding.RestoreFileOrder(events)
	}
	return events, 0, err
}
