package store

import (
	"context"
	"math"
	"slices"
	"strings"

	"lanes-index/db"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Events loads the latest events that pass a filter, oldest first, through the index that narrows them most.
func (r Records) Events(ctx context.Context, f loader.EventFilter) (events []record.Event, err error) {
	lane, possible := f.Lanes.In(r.source)
	verbs, most := barList(f.Verbs), int64(f.Limit)
	if most == 0 {
		most = math.MaxInt64
	}
	switch {
	case !possible:
	case f.Presumed:
		events, err = r.conn.PresumedEvents(ctx, r.source, f.Since, f.Until)
		events = slices.DeleteFunc(events, func(event record.Event) bool { return !f.Pass(&event) })
	case f.ObjectKey != "":
		events, err = r.conn.LatestEventsOnObject(ctx, r.source, f.ObjectKey, lane, f.Repo, f.Since, f.Until, verbs, most)
	case lane != "":
		events, err = r.conn.LatestEventsOfLane(ctx, r.source, lane, f.Repo, f.Since, f.Until, verbs, most)
	case f.Repo != "":
		events, err = r.conn.LatestEventsInRepo(ctx, r.source, f.Repo, f.Since, f.Until, verbs, most)
	case slices.Equal(f.Verbs, register.MilestoneVerbs):
		events, err = r.conn.Milestones(ctx, r.source, f.Since, f.Until)
	default:
		events, err = r.conn.LatestEvents(ctx, r.source, f.Since, f.Until, verbs, most)
	}
	return f.Latest(events), r.explain(err)
}

// barList writes |a|b|, in which both dialects can look for a value alike. It is empty, which is any, if there are none.
func barList(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return "|" + strings.Join(values, "|") + "|"
}

// CountClaims counts the CLAIMED and TAKEOVER lines in a window.
func (r Records) CountClaims(ctx context.Context, window rules.Window) ([]loader.ClaimCount, error) {
	rows, err := r.conn.CountClaims(ctx, r.source, window.Since, window.Until)
	return lists.Map(rows, func(row db.CountClaimsRow) loader.ClaimCount {
		return loader.ClaimCount{Source: r.source, Lane: row.Lane, Repo: row.Repo, Verb: row.Verb, Dated: row.Dated, Total: row.Total}
	}), r.explain(err)
}

// KnownRepos lists the repositories of the events.
func (r Records) KnownRepos(ctx context.Context) ([]string, error) {
	repos, err := r.conn.ReposOfEvents(ctx, r.source)
	return repos, r.explain(err)
}

// KnownVerbs lists their verbs.
func (r Records) KnownVerbs(ctx context.Context) ([]string, error) {
	verbs, err := r.conn.VerbsOfEvents(ctx, r.source)
	return verbs, r.explain(err)
}

// EventsPerDay counts the events of the days that start at these times, and last so many seconds.
func (r Records) EventsPerDay(ctx context.Context, starts []int64, seconds int64) (map[int64]int64, error) {
	rows, err := r.conn.EventsPerDay(ctx, r.source, seconds, db.List(starts))
	counts := map[int64]int64{}
	for _, row := range rows {
		counts[row.DayStart] = row.Events
	}
	return counts, r.explain(err)
}

// JoiningLinks loads the links that join these objects to others.
func (r Records) JoiningLinks(ctx context.Context, keys []string) ([]record.Link, error) {
	links, err := r.conn.JoiningLinks(ctx, r.source, db.List(keys))
	// A link between two of them is found from both ends.
	return lists.Unique(links, func(link record.Link) string { return link.RecordID }), r.explain(err)
}

// EventsLinkingTo loads the events that have one of these objects in their payloads.
func (r Records) EventsLinkingTo(ctx context.Context, keys []string) ([]record.Event, error) {
	events, err := r.conn.EventsLinkingToObjects(ctx, r.source, db.List(keys))
	return events, r.explain(err)
}

// EventsLinkingInto loads the events elsewhere that have an object of a repository in their payloads.
func (r Records) EventsLinkingInto(ctx context.Context, repo string) ([]record.Event, error) {
	events, err := r.conn.EventsLinkingIntoRepo(ctx, r.source, repo)
	return events, r.explain(err)
}

// EventsOn loads the events on some objects.
func (r Records) EventsOn(ctx context.Context, keys []string, since int64, verbs []string) ([]record.Event, error) {
	events, err := r.conn.EventsOnObjects(ctx, r.source, db.List(keys), since, barList(verbs))
	return events, r.explain(err)
}

// OpeningLinks loads the links from the OPENED lines on some objects.
func (r Records) OpeningLinks(ctx context.Context, keys []string) ([]loader.OpeningLink, error) {
	rows, err := r.conn.OpeningLinks(ctx, r.source, db.List(keys))
	return lists.Map(rows, func(row db.OpeningLinksRow) loader.OpeningLink {
		return loader.OpeningLink{Source: r.source, Lane: row.Lane, SubjectKey: row.SubjectKey, ObjectKey: row.ObjectKey}
	}), r.explain(err)
}

// Starts loads the lines with which lanes took up some objects.
func (r Records) Starts(ctx context.Context, keys []string) ([]loader.Start, error) {
	rows, err := r.conn.StartsOnObjects(ctx, r.source, db.List(keys))
	return lists.Map(rows, func(row db.StartsOnObjectsRow) loader.Start {
		return loader.Start{Source: r.source, Lane: record.Value(row.Lane), ObjectKey: *row.ObjectKey, Verb: row.Verb, Epoch: *row.Epoch}
	}), r.explain(err)
}

// HasEventIn reports whether anything has happened in a repository.
func (r Records) HasEventIn(ctx context.Context, repo string) (bool, error) {
	events, err := r.Events(ctx, loader.EventFilter{Repo: repo, Window: rules.AllTime, Limit: 1})
	return len(events) > 0, err
}
