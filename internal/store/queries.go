package store

import (
	"context"

	"lanes-index/internal/record"
)

// queries is the sqlc code of one dialect, seen through types that both share.
// sqlite_queries.go and postgres_queries.go fill it, and hold no logic.
type queries struct {
	scalarQueries

	files         table[record.SourceFile]
	lanes         table[record.Lane]
	logLines      table[record.LogLine]
	registerLines table[record.RegisterLine]
	notes         table[record.RegisterNote]
	aliases       table[record.LaneAlias]
	pointers      table[record.TranscriptPointer]
	worktrees     table[record.Worktree]
	// pageSize rows are read, and batchSize written, at a time. A remote server wants
	// few round trips; a local file wants little memory.
	pageSize, batchSize int

	provenance       func(context.Context) ([]provenanceRow, error)
	derivations      func(context.Context) ([]derivationRow, error)
	sourceState      bySource[stateRow]
	insertProvenance func(context.Context, provenanceRow) (int64, error)
	swapProvenance   func(context.Context, swapParams) (int64, error)

	logDigests, cellDigests, recordIDs bySource[digestRow]
	laneLogDigests                     byKey[digestRow]
	registerDigests                    func(ctx context.Context, source string, lines record.LineRange) ([]digestRow, error)

	laneNames                                  bySource[record.LaneName]
	linesOfLane, linesOnObject, linesWithVerb  byKey[record.LogLine]
	heldLines, unreadableLines, lastStateLines bySource[record.LogLine]
	entries                                    bySource[record.Entry]
	textLines                                  bySource[record.TextLine]
	pointersOfLane                             byKey[record.TranscriptPointer]
	linesPerDay, rowsPerTable                  bySource[Count]
	exportEvents                               byKey[EventLine]
	exportRegister                             bySource[RawLine]
}

// scalarQueries need no conversion: both generated packages have them as they are.
type scalarQueries interface {
	SchemaVersion(ctx context.Context) (int64, error)
	PutDerivation(ctx context.Context, source, commitSHA string, version int64, memo string) error
	InvalidateDerivation(ctx context.Context, source string, rowsLost int64) error
}

type (
	bySource[R any] = func(ctx context.Context, source string) ([]R, error)
	byKey[R any]    = func(ctx context.Context, source, key string) ([]R, error)
)

type provenanceRow struct {
	Source        string
	CommitSHA     *string
	Generation    *int64
	IndexedUTC    string
	SchemaVersion int64
}

type derivationRow struct {
	Source, CommitSHA string
	Version, RowsLost int64
}

type stateRow struct {
	CommitSHA     *string
	Generation    *int64
	DerivedSHA    *string
	Version       *int64
	Revision      *int64
	Memo          *string
	UnknownOwners int64
}

type swapParams struct {
	CommitSHA                  *string
	Generation                 *int64
	IndexedUTC                 string
	SchemaVersion              int64
	Source, OldSHA             string
	OldGeneration, OldRevision int64
}

type digestRow struct{ TableName, RecordID, Digest string }

// Count is a number of rows with a label, such as a day or a table.
type Count struct {
	Label string
	Count int64
}

// EventLine is a log line as the export needs it.
type EventLine struct {
	File    string
	Ordinal int64
	Fields  string // from the stamp to the ordinal, separated by US
	Raw     string // only if the line is unreadable, or may have a CR or a BOM
}

// RawLine is a line of LANES.md.
type RawLine struct {
	Ordinal *int64
	Raw     *string
}

func convert[From, To any](rows []From, to func(From) To) []To {
	converted := make([]To, len(rows))
	for i := range rows {
		converted[i] = to(rows[i])
	}
	return converted
}

func listing[Row, R any](query func(context.Context) ([]Row, error), to func(Row) R) func(context.Context) ([]R, error) {
	return func(ctx context.Context) ([]R, error) {
		rows, err := query(ctx)
		return convert(rows, to), err
	}
}

func sourced[Row, R any](query bySource[Row], to func(Row) R) bySource[R] {
	return func(ctx context.Context, source string) ([]R, error) {
		rows, err := query(ctx, source)
		return convert(rows, to), err
	}
}

func keyed[Row, R any](query byKey[Row], to func(Row) R) byKey[R] {
	return func(ctx context.Context, source, key string) ([]R, error) {
		rows, err := query(ctx, source, key)
		return convert(rows, to), err
	}
}

func ranged[Row any](
	query func(ctx context.Context, source string, first, last int64) ([]Row, error), to func(Row) digestRow,
) func(context.Context, string, record.LineRange) ([]digestRow, error) {
	return func(ctx context.Context, source string, lines record.LineRange) ([]digestRow, error) {
		rows, err := query(ctx, source, lines.First, lines.Last)
		return convert(rows, to), err
	}
}
