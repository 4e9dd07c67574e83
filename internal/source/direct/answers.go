package direct

import (
	"context"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
	"lanes-index/internal/source/derive"
)

// The methods of this file are described by reads.Answers.

// LaneStates describes every lane.
func (r *Rows) LaneStates(context.Context) ([]record.LaneState, error) {
	_, lanesFile, err := r.summarize()
	if err != nil {
		return nil, err
	}
	lanes, _ := r.roster.LaneRecords(r.tree.Logs)
	return derive.LaneStates(r.directory.All(), rules.Names{Lanes: r.directory, Repos: r.repos}, lanes, r.tree.Logs, lanesFile.progress), nil
}

// EndedLanes lists those that are ended, retired or archived.
func (r *Rows) EndedLanes(ctx context.Context) ([]string, error) {
	states, err := r.LaneStates(ctx)
	var ended []string
	for _, state := range states {
		if state.Closed != 0 {
			ended = append(ended, state.Lane)
		}
	}
	return ended, err
}

// Held has every object that any lane has open.
func (r *Rows) Held(context.Context, string) (rules.Holdings, error) {
	logs, _, err := r.summarize()
	if err != nil {
		return rules.Holdings{}, err
	}
	return logs.held, nil
}

// OnObject has every line and span on one object, under any spelling.
func (r *Rows) OnObject(_ context.Context, key string) (rules.Holdings, error) {
	// A question about an object goes on to ask for the summary, so the same pass makes that.
	r.logs, r.watched = nil, key
	logs, _, err := r.summarize()
	if err != nil {
		return rules.Holdings{}, err
	}
	return logs.watched, nil
}

// Unsettled has the landings that are open or unpaired, the open freezes and the queue.
func (r *Rows) Unsettled(context.Context) (record.Set, error) {
	summary, err := r.summarizeRegister()
	if err != nil {
		return record.Set{}, err
	}
	return summary.unsettled, nil
}

// During has every landing, stray LANDED and freeze.
func (r *Rows) During(context.Context, rules.Window) (record.Set, error) {
	var all record.Set
	_, err := r.deriveRegister(rules.Want{}, all.Append)
	return all, err
}

func (r *Rows) eachEvent(lane string, visit func(*record.Event)) error {
	return r.deriveAll(rules.Want{Events: true}, lane, func(rows record.Set) {
		for i := range rows.Events {
			visit(&rows.Events[i])
		}
	})
}

// Events has the latest events that pass a filter, oldest first.
func (r *Rows) Events(_ context.Context, filter rules.EventFilter) ([]record.Event, error) {
	var events []record.Event
	err := r.eachEvent(filter.Lane, func(event *record.Event) {
		if !filter.Pass(event) {
			return
		}
		events = append(events, *event)
		if filter.Limit > 0 && len(events)/2 > filter.Limit {
			events = filter.Latest(events)
			filter.Since = events[0].SortEpoch // nothing older can be among the latest now
		}
	})
	return filter.Latest(events), err
}

// CountClaims counts the CLAIMED and TAKEOVER lines in a window.
func (r *Rows) CountClaims(_ context.Context, window rules.Window) ([]rules.ClaimCount, error) {
	type group struct{ lane, repo, verb string }
	var counts []rules.ClaimCount
	position := map[group]int{}
	err := r.deriveLogs(rules.Want{Events: true}, everyLane, func(rows record.Set) {
		for _, event := range rows.Events {
			if !window.Holds(event.SortEpoch) || event.Verb != register.Claimed && event.Verb != register.Takeover {
				continue
			}
			key := group{record.Value(event.Lane), record.Value(event.Repo), event.Verb}
			if _, known := position[key]; !known {
				position[key] = len(counts)
				counts = append(counts, rules.ClaimCount{Lane: event.Lane, Repo: event.Repo, Verb: event.Verb})
			}
			count := &counts[position[key]]
			count.Total++
			count.Dated += record.Flag(event.Epoch != nil)
		}
	}, nothingMore)
	return counts, err
}

// Sessions has the sessions whose ids start with a prefix.
func (r *Rows) Sessions(_ context.Context, prefix string) ([]record.LaneSession, error) {
	var sessions []record.LaneSession
	err := r.deriveAll(rules.Want{Sessions: true}, "", func(rows record.Set) {
		sessions = append(sessions, slices.DeleteFunc(rows.LaneSessions, func(row record.LaneSession) bool { return !strings.HasPrefix(row.Session, prefix) })...)
	})
	return sessions, err
}

func (r *Rows) valuesOf(column func(*record.Event) string) ([]string, error) {
	seen := map[string]bool{}
	err := r.eachEvent("", func(event *record.Event) {
		if value := column(event); value != "" && !seen[value] {
			seen[strings.Clone(value)] = true
		}
	})
	return slices.Collect(maps.Keys(seen)), err
}

// KnownRepos lists the repositories of the events.
func (r *Rows) KnownRepos(context.Context) ([]string, error) {
	return r.valuesOf(func(event *record.Event) string { return record.Value(event.Repo) })
}

// KnownVerbs lists their verbs.
func (r *Rows) KnownVerbs(context.Context) ([]string, error) {
	return r.valuesOf(func(event *record.Event) string { return event.Verb })
}

// ObjectsNumbered lists the keys of the issues and pull requests that have a number.
func (r *Rows) ObjectsNumbered(_ context.Context, number string) ([]string, error) {
	return r.valuesOf(func(event *record.Event) string {
		if key := record.Value(event.ObjectKey); strings.HasSuffix(key, "#"+number) {
			return key
		}
		return ""
	})
}

// HasEventIn looks first at what a question about holds has loaded already.
func (r *Rows) HasEventIn(ctx context.Context, repo string) (bool, error) {
	if r.logs != nil && r.logs.repos[repo] {
		return true, nil
	}
	events, err := r.Events(ctx, rules.EventFilter{Repo: repo, Window: rules.AllTime, Limit: 1})
	return len(events) > 0, err
}

// HeldAmong has every object that any lane has open.
func (r *Rows) HeldAmong(ctx context.Context, _, _ []string) (rules.Holdings, error) {
	return r.Held(ctx, "")
}

// SpansOf has a lane's spans, open and past.
func (r *Rows) SpansOf(_ context.Context, lane rules.LaneLogs) ([]record.HoldSpan, error) {
	var all record.Set
	ofLane := func(group []*source.File) bool { return r.directory.Present(group[0].Lane) == lane.Name }
	err := r.deriveLogs(rules.Want{Spans: true}, ofLane, all.Append, nothingMore)
	return all.HoldSpans, err
}
