package store

import (
	"context"
	"encoding/json"

	"lanes-index/db"
	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Records loads parts of one source from a snapshot, in no particular order.
// It is the index's side of query.Records, where most of its methods are described.
type Records struct {
	store  *Store
	conn   db.Queries
	source string
}

// Records returns a source's rows.
func (s *Store) Records(source string) Records { return Records{s, s.conn, source} }

func (r Records) explain(err error) error { return r.store.explain(err) }

func load[R any](ctx context.Context, r Records, query func(context.Context, string) ([]R, error)) ([]R, error) {
	rows, err := query(ctx, r.source)
	return rows, r.store.explain(err)
}

func loadBy[R any](ctx context.Context, r Records, query func(context.Context, string, string) ([]R, error), key string) ([]R, error) {
	rows, err := query(ctx, r.source, register.Sanitize(key))
	return rows, r.store.explain(err)
}

// Tables loads whole tables.
func (r Records) Tables(ctx context.Context, tables ...record.Table) (record.Set, error) {
	return r.store.Rows(ctx, r.source, tables...)
}

// LaneNames loads the name of every row and log.
func (r Records) LaneNames(ctx context.Context) ([]record.LaneName, error) {
	rows, err := load(ctx, r, r.store.conn.LaneNames)
	return db.Convert(rows, func(row db.LaneNamesRow) record.LaneName { return record.LaneName(row) }), err
}

// LinesOfLane loads the lines of the logs with exactly this lane.
func (r Records) LinesOfLane(ctx context.Context, lane string) ([]record.LogLine, error) {
	return loadBy(ctx, r, r.store.conn.LogLinesOfLane, lane)
}

// LinesOnObject loads the log lines on one object.
func (r Records) LinesOnObject(ctx context.Context, object string) ([]record.LogLine, error) {
	return loadBy(ctx, r, r.store.conn.LogLinesOnObject, object)
}

// LinesWithVerb loads the log lines with one verb.
func (r Records) LinesWithVerb(ctx context.Context, verb string) ([]record.LogLine, error) {
	return loadBy(ctx, r, r.store.conn.LogLinesWithVerb, verb)
}

// LinesOnHeldObjects loads the log lines on the objects in the holds view.
func (r Records) LinesOnHeldObjects(ctx context.Context) ([]record.LogLine, error) {
	return load(ctx, r, r.store.conn.LogLinesOnHeldObjects)
}

// UnreadableLines loads the unreadable log lines.
func (r Records) UnreadableLines(ctx context.Context) ([]record.LogLine, error) {
	return load(ctx, r, r.store.conn.UnreadableLogLines)
}

// LastStateLines loads each log's last state line.
func (r Records) LastStateLines(ctx context.Context) ([]record.LogLine, error) {
	return load(ctx, r, r.store.conn.LastStateLines)
}

// Entries loads the register lines, without their text.
func (r Records) Entries(ctx context.Context) ([]record.Entry, error) {
	rows, err := load(ctx, r, r.store.conn.Entries)
	return db.Convert(rows, func(row db.EntriesRow) record.Entry { return record.Entry(row) }), err
}

// TextLines loads every kept line of the logs, the register and the archive.
func (r Records) TextLines(ctx context.Context) ([]record.TextLine, error) {
	rows, err := load(ctx, r, r.store.conn.TextLines)
	return db.Convert(rows, func(row db.TextLinesRow) record.TextLine { return record.TextLine(row) }), err
}

// PointersOfLane loads the transcript pointers with exactly this lane.
func (r Records) PointersOfLane(ctx context.Context, lane string) ([]record.TranscriptPointer, error) {
	return loadBy(ctx, r, r.store.conn.PointersOfLane, lane)
}

// LinesPerDay counts the readable log lines by the date in their stamps.
func (r Records) LinesPerDay(ctx context.Context) ([]Count, error) {
	return load(ctx, r, r.store.conn.LinesPerDay)
}

// RowsPerTable counts the rows in every record table.
func (r Records) RowsPerTable(ctx context.Context) ([]db.RowsPerTableRow, error) {
	return load(ctx, r, r.store.conn.RowsPerTable)
}

// EachLog visits the logs in the order given, with their lines in the export's form.
// It loads about a page of lines at a time, since fresh memory costs more than a query.
func (r Records) EachLog(ctx context.Context, logs []record.SourceFile, visit func(path string, lines []EventLine)) error {
	for len(logs) > 0 {
		var lanes []string
		for lines := 0; lines < r.store.batching.Read && len(lanes) < len(logs); {
			log := logs[len(lanes)]
			lanes, lines = append(lanes, record.Value(log.Lane)), lines+int(record.Value(log.LineCount))
		}
		lanesJSON, _ := json.Marshal(lanes) // strings cannot fail
		lines, err := loadBy(ctx, r, r.store.conn.ExportEvents, string(lanesJSON))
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
func (r Records) OriginalRegisterLines(ctx context.Context) ([]RawLine, error) {
	return load(ctx, r, r.store.conn.ExportRegisterLines)
}

// The rows of the queries that yield no record.
type (
	Count     = db.LinesPerDayRow
	EventLine = db.ExportEventsRow
	RawLine   = db.ExportRegisterLinesRow
)

// Inventories returns the inventory sources whose rows are whole, and all their rows.
func (s *Snapshot) Inventories(ctx context.Context) ([]Provenance, []record.Worktree, error) {
	var sources []Provenance
	var trees []record.Worktree
	for _, source := range s.Sources {
		if !source.IsInventory() || source.RowsLost {
			continue
		}
		rows, err := s.store.Rows(ctx, source.Source, record.Worktrees)
		if err != nil {
			return nil, nil, err
		}
		sources, trees = append(sources, source), append(trees, rows.Worktrees...)
	}
	return sources, trees, nil
}

// NoInventory is the failure of a reader that needs an inventory and finds none.
func NoInventory() error {
	return fault.Wiped.Errorf("the index holds no inventory; run `lanes-index sync --source inventory`")
}

// Indexed is a source's rows, with their provenance.
type Indexed struct {
	Records
	Source Provenance
}

// Whole returns a source's rows, even if an upgrade has left them to be derived again.
func (s *Snapshot) Whole(source string) (*Indexed, error) {
	found, err := s.Find(source)
	if err == nil {
		err = found.CheckWhole()
	}
	if err != nil {
		return nil, err
	}
	return &Indexed{s.Records(source), found}, nil
}

// CurrentRecords returns a register's rows if they are what this binary would derive.
func (s *Snapshot) CurrentRecords(source string) (*Indexed, error) {
	indexed, err := s.Whole(source)
	if err == nil {
		err = indexed.Source.CheckCurrent()
	}
	if err != nil {
		return nil, err
	}
	return indexed, nil
}
