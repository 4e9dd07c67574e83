package store

import (
	"context"
	"slices"

	"lanes-index/db"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Held loads the open lines on what some lanes have open.
func (r Records) Held(ctx context.Context, lanes ident.Choice) ([]rules.Position, error) {
	lane, possible := lanes.In(r.source)
	if !possible {
		return nil, nil
	}
	spans, err := r.conn.SpansOfHeldObjects(ctx, r.source, lane)
	if err != nil {
		return nil, r.explain(err)
	}
	return r.positionsOf(ctx, spans)
}

// HeldAmong loads the open lines on some objects, and in some repositories.
func (r Records) HeldAmong(ctx context.Context, keys, repos []string) ([]rules.Position, error) {
	if len(repos) > 0 {
		inRepos, err := r.conn.OpenObjectsInRepos(ctx, r.source, db.List(repos))
		if err != nil {
			return nil, r.explain(err)
		}
		keys = append(inRepos, keys...)
	}
	spans, err := r.OpenSpansOn(ctx, keys)
	if err != nil {
		return nil, err
	}
	return r.positionsOf(ctx, spans)
}

func (r Records) positionsOf(ctx context.Context, spans []record.HoldSpan) ([]rules.Position, error) {
	var ids []string
	for _, span := range spans {
		if span.Closed == 0 {
			ids = append(ids, span.LastLineID)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	lines, err := r.conn.LogLinesByID(ctx, r.source, db.List(ids))
	return rules.Holdings{Lines: lines, Spans: spans}.Positions(), r.explain(err)
}

// OnObject loads each lane's last line on one object, under any spelling.
func (r Records) OnObject(ctx context.Context, key string) ([]rules.Position, error) {
	if key == "" {
		return nil, nil
	}
	var on rules.Holdings
	spellings, err := r.conn.OtherSpellingsOfObject(ctx, r.source, key)
	if err == nil {
		on.Lines, err = r.conn.LastLinesOnObjects(ctx, r.source, db.List(append(spellings, key)))
	}
	if err == nil && len(on.Lines) > 0 {
		on.Spans, err = r.conn.OpenSpansOnObjects(ctx, r.source, db.List([]string{key}))
	}
	return on.Positions(), r.explain(err)
}

// OpenSpansOn loads the open spans on the objects with these keys, and those in which one was OPENED.
func (r Records) OpenSpansOn(ctx context.Context, keys []string) ([]record.HoldSpan, error) {
	spans, err := r.conn.OpenSpansOnObjects(ctx, r.source, db.List(keys))
	return spans, r.explain(err)
}

// SpansOf loads a lane's spans, open and past.
func (r Records) SpansOf(ctx context.Context, _ string, lane rules.LaneLogs) ([]record.HoldSpan, error) {
	var files []string
	for _, log := range slices.Concat(lane.Logs, lane.FormerLogs) {
		files = append(files, lists.Map(register.PathsOfLog(log), record.FileKey)...)
	}
	spans, err := r.conn.HoldSpansOfFiles(ctx, db.List(files), r.source)
	return spans, r.explain(err)
}

// HeldIn loads the objects that were held in a window.
func (r Records) HeldIn(ctx context.Context, window rules.Window, fewestLanes int64) ([]loader.HeldObject, error) {
	rows, err := r.conn.ObjectsHeldBetween(ctx, fewestLanes, r.source, window.Since, window.Until)
	return lists.Map(rows, func(row db.ObjectsHeldBetweenRow) loader.HeldObject {
		return loader.HeldObject{Key: row.ObjectKey, Lanes: row.Lanes, Latest: row.Latest}
	}), r.explain(err)
}

// Takeovers loads the TAKEOVER lines on some objects.
func (r Records) Takeovers(ctx context.Context, objects []string) ([]record.LogLine, error) {
	lines, err := r.conn.TakeoversOfObjects(ctx, r.source, db.List(objects))
	return lines, r.explain(err)
}
