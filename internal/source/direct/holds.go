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

// openLine is a position, and what a question may select it by.
type openLine struct {
	rules.Position
	object rules.Object
}

func (r *Rows) positions(holdings rules.Holdings) []rules.Position {
	record.From(r.source, holdings.Lines)
	return holdings.Positions()
}

// heldWhere has every open line on each object of which one passes.
func (r *Rows) heldWhere(pass func(*openLine) bool) (positions []rules.Position, _ error) {
	logs, _, err := r.summarize()
	if err != nil {
		return nil, err
	}
	if logs.open == nil {
		logs.open = lists.Map(r.positions(logs.held), func(p rules.Position) openLine { return openLine{p, rules.ParseObject(p.Object, r.repos)} })
	}
	isWanted := map[string]bool{}
	for i := range logs.open {
		if line := &logs.open[i]; pass(line) {
			isWanted[line.object.Key] = true
		}
	}
	for i := range logs.open {
		if line := &logs.open[i]; isWanted[line.object.Key] {
			positions = append(positions, line.Position)
		}
	}
	return positions, nil
}

// Held has the open lines on what some lanes have open.
func (r *Rows) Held(_ context.Context, lanes ident.Choice) ([]rules.Position, error) {
	name, possible := lanes.In(r.source)
	return r.heldWhere(func(line *openLine) bool { return possible && (name == "" || r.directory.Present(line.Lane) == name) })
}

// HeldAmong has the open lines on some objects, and in some repositories.
func (r *Rows) HeldAmong(_ context.Context, keys, repos []string) ([]rules.Position, error) {
	hasKey, inRepo := lists.Set(keys), lists.Set(repos)
	return r.heldWhere(func(line *openLine) bool { return hasKey[line.object.Key] || inRepo[line.object.Repo] })
}

// OnObject has each lane's last line on one object, under any spelling.
func (r *Rows) OnObject(_ context.Context, key string) ([]rules.Position, error) {
	// A question about an object goes on to ask for the summary, so the same pass makes that.
	r.logs, r.watched = nil, key
	logs, _, err := r.summarize()
	if err != nil {
		return nil, err
	}
	return r.positions(logs.watched), nil
}

// SpansOf has a lane's spans, open and past.
func (r *Rows) SpansOf(_ context.Context, _ string, lane rules.LaneLogs) ([]record.HoldSpan, error) {
	var all record.Set
	ofLane := func(group []*source.File) bool { return r.directory.Present(group[0].Lane) == lane.Name }
	err := r.deriveLogs(wanted{WantedRows: rules.WantedRows{Spans: true}}, ofLane, all.Append, nothingMore)
	return record.From(r.source, all.HoldSpans), err
}

// HeldIn has the objects that were held in a window. The pass that finds them makes the summary too, and leaves the logs loaded for the lines that are wanted next.
func (r *Rows) HeldIn(_ context.Context, window rules.Window, fewestLanes int64) (held []loader.HeldObject, _ error) {
	byKey, firstLanes := map[string]int{}, []string{}
	r.logs, r.keepsLogs = nil, true
	r.onEachSpan = func(span *record.HoldSpan) {
		if span.ClosedEpoch != nil && *span.ClosedEpoch < window.Since || span.OpenedEpoch != nil && *span.OpenedEpoch >= window.Until {
			return
		}
		at, known := byKey[span.ObjectKey]
		if !known {
			at, byKey[span.ObjectKey] = len(held), len(held)
			held, firstLanes = append(held, loader.HeldObject{Key: span.ObjectKey, Lanes: 1}), append(firstLanes, span.Lane)
		}
		if held[at].Latest = max(held[at].Latest, record.Value(span.LastEpoch)); span.Lane != firstLanes[at] {
			held[at].Lanes = 2
		}
	}
	_, _, err := r.summarize()
	r.onEachSpan = nil
	return lists.Where(held, func(object loader.HeldObject) bool { return object.Lanes >= fewestLanes }), err
}

// Takeovers has the TAKEOVER lines on some objects.
func (r *Rows) Takeovers(_ context.Context, objects []string) ([]record.LogLine, error) {
	logs, _, err := r.summarize()
	if err != nil {
		return nil, err
	}
	isWanted := lists.Set(objects)
	return record.From(r.source, lists.Where(logs.takeovers, func(line record.LogLine) bool { return isWanted[*line.Object] })), nil
}
