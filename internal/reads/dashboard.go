package reads

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// The questions of this file are the dashboard's alone, so only the index answers them.

// Owners maps each lane to its owner, which the sources cannot give without a helper call per lane.
func (ix *Indexed) Owners(ctx context.Context) (map[string]string, error) {
	return ix.records.Owners(ctx)
}

// Career is a lane's past. Each list has the latest first.
type Career struct {
	Row      record.Lane // its first record; empty if it has none
	OldNames []string
	Spans    []record.HoldSpan
	Landings []record.Landing
	Freezes  []record.Freeze
	// Pointers has the row's sessions and then the log's. A session that paused many times is listed once.
	Pointers []record.TranscriptPointer
}

// Career takes a lane's present name.
func (ix *Indexed) Career(ctx context.Context, name string) (Career, error) {
	directory, err := ix.Directory(ctx)
	if err != nil {
		return Career{}, err
	}
	lane, found := directory.Find(name)
	if !found {
		lane = rules.Identity{Name: name} // it has written in LANES.md only
	}
	rows, err := ix.records.Career(ctx, lane)
	career := Career{OldNames: directory.OldNames()[name], Spans: rows.HoldSpans, Landings: rows.Landings, Freezes: rows.Freezes}
	if len(rows.Lanes) > 0 {
		career.Row = rows.Lanes[0]
	}
	slices.SortFunc(career.Spans, func(a, b record.HoldSpan) int { return cmp.Compare(b.RecordID, a.RecordID) })
	slices.SortFunc(career.Landings, func(a, b record.Landing) int { return cmp.Compare(b.RecordID, a.RecordID) })
	slices.SortFunc(career.Freezes, func(a, b record.Freeze) int { return cmp.Compare(b.RecordID, a.RecordID) })
	slices.SortFunc(rows.TranscriptPointers, func(a, b record.TranscriptPointer) int {
		return cmp.Or(cmp.Compare(record.Value(b.Kind), record.Value(a.Kind)), cmp.Compare(record.Value(b.Position), record.Value(a.Position)))
	})
	career.Pointers = slices.CompactFunc(rows.TranscriptPointers, func(a, b record.TranscriptPointer) bool {
		return record.Value(a.Kind) == record.Value(b.Kind) && record.Value(a.TranscriptID) == record.Value(b.TranscriptID)
	})
	return career, err
}

// DayCount is the events of one day.
type DayCount struct {
	Date   string
	Events int64
}

// Activity counts the events of some days, oldest first. They end at the last day that has any, so that
// a quiet register still has a picture. A stamp from the future does not move that.
func (ix *Indexed) Activity(ctx context.Context, days int) ([]DayCount, error) {
	latest, err := ix.records.Events(ctx, rules.EventFilter{Window: rules.Window{Since: 1, Until: ix.Now.Unix() + 1}, Limit: 1})
	if err != nil || len(latest) == 0 {
		return nil, err
	}
	last := latest[0].SortEpoch - latest[0].SortEpoch%day
	starts := make([]int64, days)
	for i := range starts {
		starts[i] = last - int64(days-1-i)*day
	}
	counts, err := ix.records.EventsPerDay(ctx, starts)
	activity := make([]DayCount, days)
	for i, start := range starts {
		activity[i] = DayCount{time.Unix(start, 0).UTC().Format(time.DateOnly), counts[start]}
	}
	return activity, err
}

// Around has one line of a file among the kept lines that are near it, in order.
func (ix *Indexed) Around(ctx context.Context, path string, ordinal, reach int64) ([]register.Line, error) {
	lines, err := ix.records.LinesBetween(ctx, register.Sanitize(path), ordinal-reach, ordinal+reach)
	if err == nil && !slices.ContainsFunc(lines, func(line register.Line) bool { return line.Ordinal == ordinal }) {
		err = fault.NotFound.Errorf("the index has no line %d of %s; archiving a row moves the lines after it, so search for its text", ordinal, path)
	}
	slices.SortFunc(lines, func(a, b register.Line) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	return lines, err
}
