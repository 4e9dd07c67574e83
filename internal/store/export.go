package store

import (
	"context"

	"lanes-index/db"
	"lanes-index/internal/record"
)

// The rows of the export's own queries.
type (
	// EventLine is a log line with its fields joined by US. Raw is set only if it is unreadable, or may have a CR or a BOM.
	EventLine = db.ExportEventsRow
	// RawLine is a line of LANES.md.
	RawLine = db.ExportRegisterLinesRow
)

// EachLog visits the logs in the order given, with their lines in the export's form.
// It loads about a page of lines at a time, since fresh memory costs more than a query.
func (r Records) EachLog(ctx context.Context, logs []record.SourceFile, visit func(path string, lines []EventLine)) error {
	for len(logs) > 0 {
		var lanes []string
		for lines := 0; lines < r.store.batching.Read && len(lanes) < len(logs); {
			log := logs[len(lanes)]
			lanes, lines = append(lanes, record.Value(log.Lane)), lines+int(record.Value(log.LineCount))
		}
		lines, err := r.conn.ExportEvents(ctx, r.source, db.List(lanes))
		if err != nil {
			return r.explain(err)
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

// OriginalRegisterLines loads the register lines of the four kinds that the toolkit reads.
func (r Records) OriginalRegisterLines(ctx context.Context) ([]RawLine, error) {
	lines, err := r.conn.ExportRegisterLines(ctx, r.source)
	return lines, r.explain(err)
}
