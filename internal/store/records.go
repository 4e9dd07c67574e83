package store

import (
	"context"
	"encoding/json"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Records loads parts of one source from a snapshot, in no particular order.
// It is the index's side of query.Records, where most of its methods are described.
type Records struct {
	store  *Store
	Source Source
}

func load[R any](ctx context.Context, r *Records, query bySource[R]) ([]R, error) {
	rows, err := query(ctx, r.Source.Name)
	return rows, r.store.explain(err)
}

func loadBy[R any](ctx context.Context, r *Records, query byKey[R], key string) ([]R, error) {
	rows, err := query(ctx, r.Source.Name, register.Sanitize(key))
	return rows, r.store.explain(err)
}

// Tables loads whole tables.
func (r *Records) Tables(ctx context.Context, tables ...record.Table) (record.Set, error) {
	return r.store.Rows(ctx, r.Source.Name, tables...)
}

// LaneNames loads the name of every row and log.
func (r *Records) LaneNames(ctx context.Context) ([]record.LaneName, error) {
	return load(ctx, r, r.store.q.laneNames)
}

// LinesOfLane loads the lines of the logs with exactly this lane.
func (r *Records) LinesOfLane(ctx context.Context, lane string) ([]record.LogLine, error) {
	return loadBy(ctx, r, r.store.q.linesOfLane, lane)
}

// LinesOnObject loads the log lines on one object.
func (r *Records) LinesOnObject(ctx context.Context, object string) ([]record.LogLine, error) {
	return loadBy(ctx, r, r.store.q.linesOnObject, object)
}

// LinesWithVerb loads the log lines with one verb.
func (r *Records) LinesWithVerb(ctx context.Context, verb string) ([]record.LogLine, error) {
	return loadBy(ctx, r, r.store.q.linesWithVerb, verb)
}

// LinesOnHeldObjects loads the log lines on the objects in the holds view.
func (r *Records) LinesOnHeldObjects(ctx context.Context) ([]record.LogLine, error) {
	return load(ctx, r, r.store.q.heldLines)
}

// UnreadableLines loads the unreadable log lines.
func (r *Records) UnreadableLines(ctx context.Context) ([]record.LogLine, error) {
	return load(ctx, r, r.store.q.unreadableLines)
}

// LastStateLines loads each log's last state line.
func (r *Records) LastStateLines(ctx context.Context) ([]record.LogLine, error) {
	return load(ctx, r, r.store.q.lastStateLines)
}

// Entries loads the register lines, without their text.
func (r *Records) Entries(ctx context.Context) ([]record.Entry, error) {
	return load(ctx, r, r.store.q.entries)
}

// TextLines loads every kept line of the logs, the register and the archive.
func (r *Records) TextLines(ctx context.Context) ([]record.TextLine, error) {
	return load(ctx, r, r.store.q.textLines)
}

// PointersOfLane loads the transcript pointers with exactly this lane.
func (r *Records) PointersOfLane(ctx context.Context, lane string) ([]record.TranscriptPointer, error) {
	return loadBy(ctx, r, r.store.q.pointersOfLane, lane)
}

// LinesPerDay counts the readable log lines by the date in their stamps.
func (r *Records) LinesPerDay(ctx context.Context) ([]Count, error) {
	return load(ctx, r, r.store.q.linesPerDay)
}

// RowsPerTable counts the rows in every record table.
func (r *Records) RowsPerTable(ctx context.Context) ([]Count, error) {
	return load(ctx, r, r.store.q.rowsPerTable)
}

// EachLog visits the logs in the order given, with their lines in the export's form.
// It loads about a page of lines at a time, since fresh memory costs more than a query.
func (r *Records) EachLog(ctx context.Context, logs []record.SourceFile, visit func(path string, lines []EventLine)) error {
	for len(logs) > 0 {
		var lanes []string
		for lines := 0; lines < r.store.q.pageSize && len(lanes) < len(logs); {
			log := logs[len(lanes)]
			lanes, lines = append(lanes, record.Value(log.Lane)), lines+int(record.Value(log.LineCount))
		}
		lanesJSON, _ := json.Marshal(lanes) // strings cannot fail
		lines, err := loadBy(ctx, r, r.store.q.exportEvents, string(lanesJSON))
		if err != nil {
			return err
		}
		byFile := map[string][]EventLine{}
		for _, line := range lines {
			byFile[line.File] = append(byFile[line.File], line)
		}
		for _, log := range logs[:len(lanes)] {
			visit(log.Path(), byFile[log.Path()])
		}
		logs = logs[len(lanes):]
	}
	return nil
}

// OriginalRegisterLines loads the register lines of the four kinds that the shell reads.
func (r *Records) OriginalRegisterLines(ctx context.Context) ([]RawLine, error) {
	return load(ctx, r, r.store.q.exportRegister)
}
