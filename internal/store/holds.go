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

// Held finds the objects on which one of the chosen lanes has an open line. It loads all the open lines on those
// objects, whichever lane wrote them.
func (r Records) Held(ctx context.Context, lanes ident.ChosenLanes) ([]rules.Position, error) {
	lane, canMatch := lanes.In(r.source)
	if !canMatch {
		return nil, nil
	}
	spans, err := r.conn.SpansOfHeldObjects(ctx, r.source, lane)
	if err != nil {
		return nil, r.explain(err)
	}
	return r.positionsOf(ctx, spans)
}

// HeldAmong loads the open lines on the objects with the given keys, and on all objects in the given repositories.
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

// positionsOf loads the last line of each open span, and returns each such line with the verdict on whether it holds
// its object.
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

// OnObject loads each lane's last line on the object with a key, however the line spells the object.
func (r Records) OnObject(ctx context.Context, key string) ([]rules.Position, error) {
	if key == "" {
		return nil, nil
	}
	var holdings rules.Holdings
	spellings, err := r.conn.OtherSpellingsOfObject(ctx, r.source, key)
	if err == nil {
		holdings.Lines, err = r.conn.LastLinesOnObjects(ctx, r.source, db.List(append(spellings, key)))
	}
	if err == nil && len(holdings.Lines) > 0 {
		holdings.Spans, err = r.conn.OpenSpansOnObjects(ctx, r.source, db.List([]string{key}))
	}
	return holdings.Positions(), r.explain(err)
}

// OpenSpansOn loads the open spans on the objects with the given keys. It also loads the closed spans on those objects
// that have an OPENED line, since a claim that has led to a pull request is not stale.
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

// HeldIn loads the objects that at least fewestLanes lanes may have held during a window. fewestLanes is 1 or 2.
func (r Records) HeldIn(ctx context.Context, window rules.Window, fewestLanes int64) ([]loader.HeldObject, error) {
	rows, err := r.conn.ObjectsHeldBetween(ctx, fewestLanes, r.source, window.Since, window.Until)
	return lists.Map(rows, func(row db.ObjectsHeldBetweenRow) loader.HeldObject {
		return loader.HeldObject{Key: row.ObjectKey, Lanes: row.Lanes, Latest: row.Latest}
	}), r.explain(err)
}

// Takeovers loads the TAKEOVER lines on the given objects, in exactly those spellings.
func (r Records) Takeovers(ctx context.Context, objects []string) ([]record.LogLine, error) {
	lines, err := r.conn.TakeoversOfObjects(ctx, r.source, db.List(objects))
	return lines, r.explain(err)
}
