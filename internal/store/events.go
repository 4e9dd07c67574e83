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

// Events loads the latest events that pass a filter, oldest first. It picks the query whose SQL index narrows the
// events most.
func (r Records) Events(ctx context.Context, f loader.EventFilter) (events []record.Event, err error) {
	lane, canMatch := f.Lanes.In(r.source)
	verbs, limit := barDelimited(f.Verbs), int64(f.Limit)
	if limit == 0 {
		limit = math.MaxInt64
	}
	switch {
	case !canMatch:
	case f.Presumed:
		events, err = r.conn.PresumedEvents(ctx, r.source, f.Since, f.Until)
		events = slices.DeleteFunc(events, func(event record.Event) bool { return !f.Pass(&event) })
	case f.ObjectKey != "":
		events, err = r.conn.LatestEventsOnObject(ctx, r.source, f.ObjectKey, lane, f.Repo, f.Since, f.Until, verbs, limit)
	case lane != "":
		events, err = r.conn.LatestEventsOfLane(ctx, r.source, lane, f.Repo, f.Since, f.Until, verbs, limit)
	case f.Repo != "":
		events, err = r.conn.LatestEventsInRepo(ctx, r.source, f.Repo, f.Since, f.Until, verbs, limit)
	case slices.Equal(f.Verbs, register.MilestoneVerbs):
		events, err = r.conn.Milestones(ctx, r.source, f.Since, f.Until)
	default:
		events, err = r.conn.LatestEvents(ctx, r.source, f.Since, f.Until, verbs, limit)
	}
	return f.Latest(events), r.explain(err)
}

// barDelimited joins values as |a|b|, a form in which both dialects can look for a value with the same SQL. With no
// values it returns the empty string, which the queries take to match any value.
func barDelimited(values []string) string {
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

// KnownRepos returns the distinct repositories that the register's events are in.
func (r Records) KnownRepos(ctx context.Context) ([]string, error) {
	repos, err := r.conn.ReposOfEvents(ctx, r.source)
	return repos, r.explain(err)
}

// KnownVerbs returns the distinct verbs of the register's events.
func (r Records) KnownVerbs(ctx context.Context) ([]string, error) {
	verbs, err := r.conn.VerbsOfEvents(ctx, r.source)
	return verbs, r.explain(err)
}

// EventsPerDay maps the start of a day to the number of events in that day. The days begin at the Unix times in starts,
// and each lasts the given number of seconds.
func (r Records) EventsPerDay(ctx context.Context, starts []int64, seconds int64) (map[int64]int64, error) {
	rows, err := r.conn.EventsPerDay(ctx, r.source, seconds, db.List(starts))
	counts := map[int64]int64{}
	for _, row := range rows {
		counts[row.DayStart] = row.Events
	}
	return counts, r.explain(err)
}

// JoiningLinks loads the links that OPENED and CLOSED lines make from or to the objects with the given keys. A link
// joins a line's object to an object in its payload, as `OPENED acme/kiln#21 ← acme/kiln#20` does.
func (r Records) JoiningLinks(ctx context.Context, keys []string) ([]record.Link, error) {
	links, err := r.conn.JoiningLinks(ctx, r.source, db.List(keys))
	// A link between two of the given objects is found from both ends, so the repeat is dropped.
	return lists.UniqueBy(links, func(link record.Link) string { return link.RecordID }), r.explain(err)
}

// EventsLinkingTo loads the events whose payloads name an object with one of the given keys.
func (r Records) EventsLinkingTo(ctx context.Context, keys []string) ([]record.Event, error) {
	events, err := r.conn.EventsLinkingToObjects(ctx, r.source, db.List(keys))
	return events, r.explain(err)
}

// EventsLinkingInto loads the events outside a repository whose payloads name an object of that repository.
func (r Records) EventsLinkingInto(ctx context.Context, repo string) ([]record.Event, error) {
	events, err := r.conn.EventsLinkingIntoRepo(ctx, r.source, repo)
	return events, r.explain(err)
}

// EventsOn loads the events on the objects with the given keys, from the Unix time since onwards. An empty list of
// verbs matches any verb.
func (r Records) EventsOn(ctx context.Context, keys []string, since int64, verbs []string) ([]record.Event, error) {
	events, err := r.conn.EventsOnObjects(ctx, r.source, db.List(keys), since, barDelimited(verbs))
	return events, r.explain(err)
}

// OpeningLinks loads the OPENED lines on the objects with the given keys, as one row for each object that a line's
// payload names, such as the issue that a pull request is for.
func (r Records) OpeningLinks(ctx context.Context, keys []string) ([]loader.OpeningLink, error) {
	rows, err := r.conn.OpeningLinks(ctx, r.source, db.List(keys))
	return lists.Map(rows, func(row db.OpeningLinksRow) loader.OpeningLink {
		return loader.OpeningLink{Source: r.source, Lane: row.Lane, SubjectKey: row.SubjectKey, ObjectKey: row.ObjectKey}
	}), r.explain(err)
}

// Starts loads the dated CLAIMED, TAKEOVER and OPENED lines on the objects with the given keys.
func (r Records) Starts(ctx context.Context, keys []string) ([]loader.StartLine, error) {
	rows, err := r.conn.StartsOnObjects(ctx, r.source, db.List(keys))
	return lists.Map(rows, func(row db.StartsOnObjectsRow) loader.StartLine {
		return loader.StartLine{Source: r.source, Lane: record.Value(row.Lane), ObjectKey: *row.ObjectKey, Verb: row.Verb, Epoch: *row.Epoch}
	}), r.explain(err)
}

// HasEventIn reports whether the register has any event in a repository.
func (r Records) HasEventIn(ctx context.Context, repo string) (bool, error) {
	events, err := r.Events(ctx, loader.EventFilter{Repo: repo, Window: rules.AllTime, Limit: 1})
	return len(events) > 0, err
}
