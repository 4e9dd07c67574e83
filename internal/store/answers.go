package store

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"lanes-index/db"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// LaneStates loads every lane's.
func (r Records) LaneStates(ctx context.Context) ([]record.LaneState, error) {
	rows, err := r.Tables(ctx, record.LaneStates)
	return rows.LaneStates, err
}

// EndedLanes lists those that are ended, retired or archived.
func (r Records) EndedLanes(ctx context.Context) ([]string, error) {
	lanes, err := r.conn.EndedLanes(ctx, r.source)
	return lanes, r.explain(err)
}

// Held loads the objects that one lane has open, or that any has if lane is empty.
func (r Records) Held(ctx context.Context, lane string) (rules.Holdings, error) {
	spans, err := r.conn.SpansOfHeldObjects(ctx, r.source, lane)
	if err != nil {
		return rules.Holdings{}, r.explain(err)
	}
	return r.withLastLines(ctx, spans)
}

// HeldAmong loads those of some objects, and of the objects in some repositories, that any lane has open.
func (r Records) HeldAmong(ctx context.Context, keys, repos []string) (rules.Holdings, error) {
	if len(repos) > 0 {
		inRepos, err := r.conn.OpenObjectsInRepos(ctx, r.source, db.List(repos))
		if err != nil {
			return rules.Holdings{}, r.explain(err)
		}
		keys = append(inRepos, keys...)
	}
	spans, err := r.OpenSpansOn(ctx, keys)
	if err != nil {
		return rules.Holdings{}, err
	}
	return r.withLastLines(ctx, spans)
}

func (r Records) withLastLines(ctx context.Context, spans []record.HoldSpan) (rules.Holdings, error) {
	var ids []string
	for _, span := range spans {
		if span.Closed == 0 {
			ids = append(ids, span.LastLineID)
		}
	}
	if len(ids) == 0 {
		return rules.Holdings{}, nil
	}
	lines, err := r.conn.LogLinesByID(ctx, r.source, db.List(ids))
	return rules.Holdings{Lines: lines, Spans: spans}, r.explain(err)
}

// OnObject loads each log's last line on one object, under any spelling.
func (r Records) OnObject(ctx context.Context, key string) (on rules.Holdings, err error) {
	if key == "" {
		return on, nil
	}
	spellings, err := r.conn.OtherSpellingsOfObject(ctx, r.source, key)
	if err == nil {
		on.Lines, err = r.conn.LastLinesOnObjects(ctx, r.source, db.List(append(spellings, key)))
	}
	if err == nil && len(on.Lines) > 0 {
		on.Spans, err = r.OpenSpansOn(ctx, []string{key})
	}
	return on, r.explain(err)
}

// OpenSpansOn loads the open spans on the objects with these keys, and those in which one was OPENED.
func (r Records) OpenSpansOn(ctx context.Context, keys []string) ([]record.HoldSpan, error) {
	spans, err := r.conn.OpenSpansOnObjects(ctx, r.source, db.List(keys))
	return spans, r.explain(err)
}

// Unsettled loads the landings that are open or unpaired, the open freezes and the queue.
func (r Records) Unsettled(ctx context.Context) (record.Set, error) {
	rows, err := r.Tables(ctx, record.QueuedFreezes)
	if err == nil {
		rows.Landings, err = r.conn.UnsettledLandings(ctx, r.source)
	}
	if err == nil {
		rows.Freezes, err = r.conn.OpenFreezes(ctx, r.source)
	}
	return rows, r.explain(err)
}

// During loads the landings, stray LANDED lines and freezes that may lie in a window, and the landings that share a stray's number.
func (r Records) During(ctx context.Context, window rules.Window) (rows record.Set, err error) {
	rows.Landings, err = r.conn.LandedBetween(ctx, r.source, window.Since, window.Until)
	if err == nil {
		rows.Freezes, err = r.conn.FreezesSince(ctx, r.source, window.Since)
	}
	if err == nil {
		rows.StrayLandings, err = r.conn.StrayLandingsBetween(ctx, r.source, window.Since, window.Until)
	}
	if err != nil || len(rows.StrayLandings) == 0 {
		return rows, r.explain(err)
	}
	numbers := lists.Map(rows.StrayLandings, func(row record.StrayLanding) string { return strings.TrimLeft(row.PR, "0") })
	numbered, err := r.conn.LandingsNumbered(ctx, r.source, db.List(numbers))
	rows.Landings = append(rows.Landings, numbered...)
	slices.SortFunc(rows.Landings, func(a, b record.Landing) int { return cmp.Compare(a.RecordID, b.RecordID) })
	rows.Landings = slices.CompactFunc(rows.Landings, func(a, b record.Landing) bool { return a.RecordID == b.RecordID })
	return rows, r.explain(err)
}

// HasEventIn reports whether anything has happened in a repository.
func (r Records) HasEventIn(ctx context.Context, repo string) (bool, error) {
	events, err := r.Events(ctx, rules.EventFilter{Repo: repo, Window: rules.AllTime, Limit: 1})
	return len(events) > 0, err
}

// Events loads the latest events that pass a filter, oldest first, through the index that narrows them most.
func (r Records) Events(ctx context.Context, f rules.EventFilter) (events []record.Event, err error) {
	verbs, most := verbList(f.Verbs), int64(f.Limit)
	if most == 0 {
		most = math.MaxInt64
	}
	switch {
	case f.ObjectKey != "":
		events, err = r.conn.LatestEventsOnObject(ctx, r.source, f.ObjectKey, f.Lane, f.Repo, f.Since, f.Until, verbs, most)
	case f.Lane != "":
		events, err = r.conn.LatestEventsOfLane(ctx, r.source, f.Lane, f.Repo, f.Since, f.Until, verbs, most)
	case f.Repo != "":
		events, err = r.conn.LatestEventsInRepo(ctx, r.source, f.Repo, f.Since, f.Until, verbs, most)
	default:
		events, err = r.conn.LatestEvents(ctx, r.source, f.Since, f.Until, verbs, most)
	}
	return f.Latest(events), r.explain(err)
}

func verbList(verbs []string) string {
	if len(verbs) == 0 {
		return ""
	}
	return "|" + strings.Join(verbs, "|") + "|"
}

// CountClaims counts the CLAIMED and TAKEOVER lines in a window.
func (r Records) CountClaims(ctx context.Context, window rules.Window) ([]rules.ClaimCount, error) {
	rows, err := r.conn.CountClaims(ctx, r.source, window.Since, window.Until)
	return lists.Map(rows, func(row db.CountClaimsRow) rules.ClaimCount { return rules.ClaimCount(row) }), r.explain(err)
}

// Sessions loads the sessions whose ids start with a prefix.
func (r Records) Sessions(ctx context.Context, prefix string) ([]record.LaneSession, error) {
	sessions, err := r.conn.SessionsStartingWith(ctx, r.source, prefix)
	return sessions, r.explain(err)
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

// ObjectsNumbered lists the keys of the issues and pull requests that have a number.
func (r Records) ObjectsNumbered(ctx context.Context, number string) ([]string, error) {
	keys, err := r.conn.ObjectsEndingIn(ctx, r.source, "#"+number)
	return keys, r.explain(err)
}

// Repos loads the repository aliases with which the answers were derived.
func (r Records) Repos(ctx context.Context) (register.Repos, error) {
	rows, err := r.Tables(ctx, record.RepoAliases)
	repos := register.Repos{}
	for _, row := range rows.RepoAliases {
		repos[row.Alias] = row.RepoSpelling
	}
	return repos, err
}

// SpansOf loads a lane's spans, open and past.
func (r Records) SpansOf(ctx context.Context, lane rules.LaneLogs) ([]record.HoldSpan, error) {
	var files []string
	for _, log := range slices.Concat(lane.Logs, lane.FormerLogs) {
		files = append(files, lists.Map(register.PathsOfLog(log), record.FileKey)...)
	}
	spans, err := r.conn.HoldSpansOfFiles(ctx, db.List(files), r.source)
	return spans, r.explain(err)
}

// RowsOf loads a lane's records in lanes, the register's first.
func (r Records) RowsOf(ctx context.Context, lane string) ([]record.Lane, error) {
	rows, err := r.conn.RowsOfLane(ctx, r.source, lane)
	return rows, r.explain(err)
}

// Career loads a lane's rows, and its spans, landings, freezes and transcript pointers, open and past.
func (r Records) Career(ctx context.Context, lane rules.LaneLogs) (rows record.Set, err error) {
	rows.HoldSpans, err = r.SpansOf(ctx, lane)
	if err == nil {
		rows.Lanes, err = r.conn.RowsOfLane(ctx, r.source, lane.Name)
	}
	if err == nil {
		rows.Landings, err = r.conn.LandingsOfLane(ctx, r.source, lane.Name)
	}
	if err == nil {
		rows.Freezes, err = r.conn.FreezesOfLane(ctx, r.source, lane.Name)
	}
	if err == nil {
		rows.TranscriptPointers, err = r.conn.PointersOfLanes(ctx, r.source, db.List(slices.Concat(lane.Logs, lane.FormerLogs, []string{lane.Name})))
	}
	return rows, r.explain(err)
}

// EventsPerDay counts the events of the days that start at these times.
func (r Records) EventsPerDay(ctx context.Context, starts []int64) (map[int64]int64, error) {
	rows, err := r.conn.EventsPerDay(ctx, r.source, db.List(starts))
	counts := map[int64]int64{}
	for _, row := range rows {
		counts[row.DayStart] = row.Events
	}
	return counts, r.explain(err)
}
