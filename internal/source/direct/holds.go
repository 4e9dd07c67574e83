package direct

import (
	"context"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
)

// openLine is a lane's last line on an object, whose verb is one that holds. The object is parsed, so that a question
// can select by key or repository.
type openLine struct {
	rules.Position
	object rules.Object
}

// positions returns each lane's last line on each object in holdings, with the verdict on whether that line holds the
// object. It first sets the Source of the lines in holdings.
func (r *Rows) positions(holdings rules.Holdings) []rules.Position {
	record.WithSource(r.source, holdings.Lines)
	return holdings.Positions()
}

// openLinesOnObjectsWhere finds the objects that have an open line for which pass returns true, and returns every open
// line on those objects.
func (r *Rows) openLinesOnObjectsWhere(pass func(*openLine) bool) (positions []rules.Position, _ error) {
	logs, _, err := r.summarizeLogsAndLanesFile()
	if err != nil {
		return nil, err
	}
	if logs.openLines == nil {
		logs.openLines = lists.Map(r.positions(logs.held), func(p rules.Position) openLine { return openLine{p, rules.ParseObject(p.Object, r.repoAliases)} })
	}
	isWanted := map[string]bool{}
	for i := range logs.openLines {
		if line := &logs.openLines[i]; pass(line) {
			isWanted[line.object.Key] = true
		}
	}
	for i := range logs.openLines {
		if line := &logs.openLines[i]; isWanted[line.object.Key] {
			positions = append(positions, line.Position)
		}
	}
	return positions, nil
}

// Held returns every open line on each object that one of the chosen lanes has open.
func (r *Rows) Held(_ context.Context, lanes ident.ChosenLanes) ([]rules.Position, error) {
	name, possible := lanes.In(r.source)
	return r.openLinesOnObjectsWhere(func(line *openLine) bool { return possible && (name == "" || r.directory.Present(line.Lane) == name) })
}

// HeldAmong returns the open lines on the objects that have one of these keys or are in one of these repositories.
func (r *Rows) HeldAmong(_ context.Context, keys, repos []string) ([]rules.Position, error) {
	hasKey, inRepo := lists.Set(keys), lists.Set(repos)
	return r.openLinesOnObjectsWhere(func(line *openLine) bool { return hasKey[line.object.Key] || inRepo[line.object.Repo] })
}

// OnObject returns each lane's last line on the object with this key, under any spelling.
func (r *Rows) OnObject(_ context.Context, key string) ([]rules.Position, error) {
	// A question about an object also needs the summary of the logs, so one pass collects the object's lines and makes
	// the summary.
	r.logSummary, r.watchedKey = nil, key
	logs, _, err := r.summarizeLogsAndLanesFile()
	if err != nil {
		return nil, err
	}
	return r.positions(logs.watched), nil
}

// SpansOf returns a lane's spans, both open and closed.
func (r *Rows) SpansOf(_ context.Context, _ string, lane rules.LaneLogs) ([]record.HoldSpan, error) {
	var all record.Set
	ofLane := func(group []*source.File) bool { return r.directory.Present(group[0].Lane) == lane.Name }
	err := r.deriveLogs(deriveRequest{WantedRows: rules.WantedRows{Spans: true}}, ofLane, all.Append, doNothing)
	return record.WithSource(r.source, all.HoldSpans), err
}

// HeldIn returns the objects that at least fewestLanes lanes may have held in a window. It makes the summary of the
// logs while it reads them, and leaves them loaded because the caller asks for the objects' lines next.
func (r *Rows) HeldIn(_ context.Context, window rules.Window, fewestLanes int64) (held []loader.HeldObject, _ error) {
	indexByKey, firstLanes := map[string]int{}, []string{}
	r.logSummary, r.keepLogsLoaded = nil, true
	r.onEachSpan = func(span *record.HoldSpan) {
		if span.ClosedEpoch != nil && *span.ClosedEpoch < window.Since || span.OpenedEpoch != nil && *span.OpenedEpoch >= window.Until {
			return
		}
		at, known := indexByKey[span.ObjectKey]
		if !known {
			at, indexByKey[span.ObjectKey] = len(held), len(held)
			held, firstLanes = append(held, loader.HeldObject{Key: span.ObjectKey, Lanes: 1}), append(firstLanes, span.Lane)
		}
		if held[at].Latest = max(held[at].Latest, record.Value(span.LastEpoch)); span.Lane != firstLanes[at] {
			held[at].Lanes = 2
		}
	}
	_, _, err := r.summarizeLogsAndLanesFile()
	r.onEachSpan = nil
	return lists.Where(held, func(object loader.HeldObject) bool { return object.Lanes >= fewestLanes }), err
}

// Takeovers returns the TAKEOVER lines on the objects, which must be spelled as they are in the lines.
func (r *Rows) Takeovers(_ context.Context, objects []string) ([]record.LogLine, error) {
	logs, _, err := r.summarizeLogsAndLanesFile()
	if err != nil {
		return nil, err
	}
	isWanted := lists.Set(objects)
	return record.WithSource(r.source, lists.Where(logs.takeovers, func(line record.LogLine) bool { return isWanted[*line.Object] })), nil
}
