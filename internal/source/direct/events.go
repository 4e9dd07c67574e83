package direct

import (
	"context"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// eachEvent visits every event that the lane wrote with one of the verbs, and may visit other events too. An empty lane
// means every lane, and an empty list of verbs means every verb.
func (r *Rows) eachEvent(lane string, verbs []string, visit func(*record.Event)) error {
	return r.findEvents(eventSearch{WantedRows: rules.WantedRows{Events: true, EventsBy: lane}, verbs: verbs}, func(rows record.Set) {
		for i := range rows.Events {
			visit(&rows.Events[i])
		}
	})
}

// Events returns the latest events that pass a filter, oldest first.
func (r *Rows) Events(_ context.Context, filter loader.EventFilter) ([]record.Event, error) {
	if filter.Presumed {
		s, err := r.summarizeRegister()
		if err != nil {
			return nil, err
		}
		return filter.Latest(summaryRowsWhere(s, func(rows *record.Set) []record.Event { return rows.Events }, filter.Pass)), nil
	}
	if filter.ObjectKey != "" {
		m, err := r.mentionsOf([]string{filter.ObjectKey})
		return filter.Latest(lists.Where(m.events, func(event record.Event) bool { return filter.Pass(&event) })), err
	}
	var events []record.Event
	lane, _ := filter.Lanes.In(r.source)
	err := r.eachEvent(lane, filter.Verbs, func(event *record.Event) {
		if !filter.Pass(event) {
			return
		}
		events = append(events, *event)
		if filter.Limit > 0 && len(events)/2 > filter.Limit {
			events = filter.Latest(events)
			filter.Since = events[0].SortEpoch // No older event can now be among the latest.
		}
	})
	return filter.Latest(events), err
}

// CountClaims counts the CLAIMED and TAKEOVER lines in a window, by lane, repository and verb.
func (r *Rows) CountClaims(_ context.Context, window rules.Window) ([]loader.ClaimCount, error) {
	type group struct{ lane, repo, verb string }
	var counts []loader.ClaimCount
	position := map[group]int{}
	verbs := []string{register.Claimed, register.Takeover}
	err := r.eachEvent("", verbs, func(event *record.Event) {
		if !window.Holds(event.SortEpoch) || !slices.Contains(verbs, event.Verb) {
			return
		}
		key := group{record.Value(event.Lane), record.Value(event.Repo), event.Verb}
		if _, known := position[key]; !known {
			position[key] = len(counts)
			counts = append(counts, loader.ClaimCount{Source: r.source, Lane: event.Lane, Repo: event.Repo, Verb: event.Verb})
		}
		count := &counts[position[key]]
		count.Total++
		count.Dated += record.Flag(event.Epoch != nil)
	})
	return counts, err
}

// distinctEventValues returns the distinct non-empty values of one column of the events, in no set order.
func (r *Rows) distinctEventValues(column func(*record.Event) string) ([]string, error) {
	seen := map[string]bool{}
	err := r.eachEvent("", nil, func(event *record.Event) {
		if value := column(event); value != "" && !seen[value] {
			seen[strings.Clone(value)] = true
		}
	})
	return slices.Collect(maps.Keys(seen)), err
}

// KnownRepos returns the repositories that occur in the events.
func (r *Rows) KnownRepos(context.Context) ([]string, error) {
	return r.distinctEventValues(func(event *record.Event) string { return record.Value(event.Repo) })
}

// KnownVerbs returns the verbs that occur in the events.
func (r *Rows) KnownVerbs(context.Context) ([]string, error) {
	return r.distinctEventValues(func(event *record.Event) string { return event.Verb })
}

// EventsOn returns the events on the objects with these keys, from the time since onwards. An empty list of verbs
// matches every verb.
func (r *Rows) EventsOn(_ context.Context, keys []string, since int64, verbs []string) ([]record.Event, error) {
	m, err := r.mentionsOf(keys)
	isWanted, filter := lists.Set(keys), loader.EventFilter{Window: rules.Window{Since: since, Until: rules.AllTime.Until}, Verbs: verbs}
	return lists.Where(m.events, func(event record.Event) bool {
		return event.ObjectKey != nil && isWanted[*event.ObjectKey] && filter.Pass(&event)
	}), err
}

// HasEventIn reports whether any event is in a repository. It first tries the summary of the logs, if that is already
// made, to save a pass over the files.
func (r *Rows) HasEventIn(ctx context.Context, repo string) (bool, error) {
	if r.logSummary != nil && r.logSummary.reposEverHeld[repo] {
		return true, nil
	}
	events, err := r.Events(ctx, loader.EventFilter{Repo: repo, Window: rules.AllTime, Limit: 1})
	return len(events) > 0, err
}

// Starts returns the dated CLAIMED, TAKEOVER and OPENED lines on the objects with these keys.
func (r *Rows) Starts(ctx context.Context, keys []string) ([]loader.StartLine, error) {
	events, err := r.EventsOn(ctx, keys, rules.AllTime.Since, []string{register.Claimed, register.Takeover, register.Opened})
	return lists.Map(lists.Where(events, func(event record.Event) bool { return event.Epoch != nil }), func(event record.Event) loader.StartLine {
		return loader.StartLine{Source: r.source, Lane: *event.Lane, ObjectKey: *event.ObjectKey, Verb: event.Verb, Epoch: *event.Epoch}
	}), err
}
