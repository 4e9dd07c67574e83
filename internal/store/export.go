package store

import (
	"context"

	"lanes-index/db"
	"lanes-index/internal/record"
)

// These types are the rows of the queries that only the export uses.
type (
	// EventLine is a log line whose fields are joined by the ASCII unit separator. Raw is set only if the line is
	// unreadable, or may have a carriage return or a byte order mark.
	EventLine = db.ExportEventsRow
	// RawLine is a line of LANES.md.
	RawLine = db.ExportRegisterLinesRow
)

// EachLog calls visit for each log, in the order given, with the log's lines as EventLines. It loads only a few logs at
// a time, since allocating memory for all of them costs more than the extra queries.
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

// LandingAndFreezeLines loads the lines of LANES.md that the toolkit reads: LANDING, LANDED, HOLD and HOLD RELEASED.
func (r Records) LandingAndFreezeLines(ctx context.Context) ([]RawLine, error) {
	lines, err := r.conn.ExportRegisterLines(ctx, r.source)
	return lines, r.explain(err)
}
