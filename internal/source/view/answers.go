package view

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
func (v *View) LaneStates(context.Context) ([]record.LaneState, error) {
	_, lanesFile, err := v.summarize()
	if err != nil {
		return nil, err
	}
	lanes, _ := v.roster.LaneRecords(v.tree.Logs)
	return derive.LaneStates(v.directory.All(), rules.Names{Lanes: v.directory, Repos: v.repos}, lanes, v.tree.Logs, lanesFile.progress), nil
}

// EndedLanes lists those that are ended, retired or archived.
func (v *View) EndedLanes(ctx context.Context) ([]string, error) {
	states, err := v.LaneStates(ctx)
	var ended []string
	for _, state := range states {
		if state.Closed != 0 {
			ended = append(ended, state.Lane)
		}
	}
	return ended, err
}

// Held has every object that any lane has open.
func (v *View) Held(context.Context, string) (rules.Holdings, error) {
	logs, _, err := v.summarize()
	if err != nil {
		return rules.Holdings{}, err
	}
	return logs.held, nil
}

// OnObject has every line and span on one object, under any spelling.
func (v *View) OnObject(_ context.Context, key string) (rules.Holdings, error) {
	// A question about an object goes on to ask for the summary, so the same pass makes that.
	v.logs, v.watched = nil, key
	logs, _, err := v.summarize()
	if err != nil {
		return rules.Holdings{}, err
	}
	return logs.watched, nil
}

// Unsettled has the landings that are open or unpaired, the open freezes and the queue.
func (v *View) Unsettled(context.Context) (record.Set, error) {
	summary, err := v.summarizeRegister()
	if err != nil {
		return record.Set{}, err
	}
	return summary.unsettled, nil
}

// During has every landing, stray LANDED and freeze.
func (v *View) During(context.Context, rules.Window) (record.Set, error) {
	var all record.Set
	_, err := v.deriveRegister(rules.Want{}, all.Append)
	return all, err
}

func (v *View) eachEvent(lane string, visit func(*record.Event)) error {
	return v.deriveAll(rules.Want{Events: true}, lane, func(rows record.Set) {
		for i := range rows.Events {
			visit(&rows.Events[i])
		}
	})
}

// Events has the latest events that pass a filter, oldest first.
func (v *View) Events(_ context.Context, filter rules.EventFilter) ([]record.Event, error) {
	var events []record.Event
	err := v.eachEvent(filter.Lane, func(event *record.Event) {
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
func (v *View) CountClaims(_ context.Context, window rules.Window) ([]rules.ClaimCount, error) {
	type group struct{ lane, repo, verb string }
	var counts []rules.ClaimCount
	position := map[group]int{}
	err := v.deriveLogs(rules.Want{Events: true}, everyLane, func(rows record.Set) {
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
func (v *View) Sessions(_ context.Context, prefix string) ([]record.LaneSession, error) {
	var sessions []record.LaneSession
	err := v.deriveAll(rules.Want{Sessions: true}, "", func(rows record.Set) {
		sessions = append(sessions, slices.DeleteFunc(rows.LaneSessions, func(row record.LaneSession) bool { return !strings.HasPrefix(row.Session, prefix) })...)
	})
	return sessions, err
}

func (v *View) valuesOf(column func(*record.Event) string) ([]string, error) {
	seen := map[string]bool{}
	err := v.eachEvent("", func(event *record.Event) {
		if value := column(event); value != "" && !seen[value] {
			seen[strings.Clone(value)] = true
		}
	})
	return slices.Collect(maps.Keys(seen)), err
}

// KnownRepos lists the repositories of the events.
func (v *View) KnownRepos(context.Context) ([]string, error) {
	return v.valuesOf(func(event *record.Event) string { return record.Value(event.Repo) })
}

// KnownVerbs lists their verbs.
func (v *View) KnownVerbs(context.Context) ([]string, error) {
	return v.valuesOf(func(event *record.Event) string { return event.Verb })
}

// ObjectsNumbered lists the keys of the issues and pull requests that have a number.
func (v *View) ObjectsNumbered(_ context.Context, number string) ([]string, error) {
	return v.valuesOf(func(event *record.Event) string {
		if key := record.Value(event.ObjectKey); strings.HasSuffix(key, "#"+number) {
			return key
		}
		return ""
	})
}

// HasEventIn looks first at what a question about holds has loaded already.
func (v *View) HasEventIn(ctx context.Context, repo string) (bool, error) {
	if v.logs != nil && v.logs.repos[repo] {
		return true, nil
	}
	events, err := v.Events(ctx, rules.EventFilter{Repo: repo, Window: rules.AllTime, Limit: 1})
	return len(events) > 0, err
}

// HeldAmong has every object that any lane has open.
func (v *View) HeldAmong(ctx context.Context, _, _ []string) (rules.Holdings, error) {
	return v.Held(ctx, "")
}

// SpansOf has a lane's spans, open and past.
func (v *View) SpansOf(_ context.Context, lane rules.Identity) ([]record.HoldSpan, error) {
	var all record.Set
	ofLane := func(group []*source.File) bool { return v.directory.Present(group[0].Lane) == lane.Name }
	err := v.deriveLogs(rules.Want{Spans: true}, ofLane, all.Append, nothingMore)
	return all.HoldSpans, err
}
