package store

import (
	"context"

	db "lanes-index/db/sqlitedb"
	"lanes-index/internal/record"
)

func sqliteQueries(q *db.Queries) queries {
	logLine := func(r db.LogLine) record.LogLine { return record.LogLine(r) }
	pointer := func(r db.TranscriptPointer) record.TranscriptPointer { return record.TranscriptPointer(r) }
	return queries{
		scalarQueries: q, pageSize: 1000, batchSize: 1,

		files: sqliteTable(q.PageSourceFiles, q.PutSourceFile, q.DeleteSourceFile,
			func(r db.SourceFile) record.SourceFile { return record.SourceFile(r) },
			func(r record.SourceFile) db.PutSourceFileParams { return db.PutSourceFileParams(r) }),
		lanes: sqliteTable(q.PageLanes, q.PutLane, q.DeleteLane,
			func(r db.Lane) record.Lane { return record.Lane(r) },
			func(r record.Lane) db.PutLaneParams { return db.PutLaneParams(r) }),
		logLines: sqliteTable(q.PageLogLines, q.PutLogLine, q.DeleteLogLine,
			logLine,
			func(r record.LogLine) db.PutLogLineParams { return db.PutLogLineParams(r) }),
		registerLines: sqliteTable(q.PageRegisterLines, q.PutRegisterLine, q.DeleteRegisterLine,
			func(r db.RegisterLine) record.RegisterLine { return record.RegisterLine(r) },
			func(r record.RegisterLine) db.PutRegisterLineParams { return db.PutRegisterLineParams(r) }),
		notes: sqliteTable(q.PageRegisterNotes, q.PutRegisterNote, q.DeleteRegisterNote,
			func(r db.RegisterNote) record.RegisterNote { return record.RegisterNote(r) },
			func(r record.RegisterNote) db.PutRegisterNoteParams { return db.PutRegisterNoteParams(r) }),
		aliases: sqliteTable(q.PageLaneAliases, q.PutLaneAlias, q.DeleteLaneAlias,
			func(r db.LaneAlias) record.LaneAlias { return record.LaneAlias(r) },
			func(r record.LaneAlias) db.PutLaneAliasParams { return db.PutLaneAliasParams(r) }),
		pointers: sqliteTable(q.PageTranscriptPointers, q.PutTranscriptPointer, q.DeleteTranscriptPointer,
			pointer,
			func(r record.TranscriptPointer) db.PutTranscriptPointerParams {
				return db.PutTranscriptPointerParams(r)
			}),
		worktrees: sqliteTable(q.PageWorktrees, q.PutWorktree, q.DeleteWorktree,
			func(r db.Worktree) record.Worktree { return record.Worktree(r) },
			func(r record.Worktree) db.PutWorktreeParams { return db.PutWorktreeParams(r) }),

		provenance:  listing(q.ListProvenance, func(r db.Provenance) provenanceRow { return provenanceRow(r) }),
		derivations: listing(q.ListDerivations, func(r db.ListDerivationsRow) derivationRow { return derivationRow(r) }),
		sourceState: sourced(q.SourceState, func(r db.SourceStateRow) stateRow { return stateRow(r) }),
		insertProvenance: func(ctx context.Context, p provenanceRow) (int64, error) {
			return q.InsertProvenance(ctx, db.InsertProvenanceParams(p))
		},
		swapProvenance: func(ctx context.Context, p swapParams) (int64, error) {
			return q.SwapProvenance(ctx, db.SwapProvenanceParams(p))
		},

		logDigests:      sourced(q.LogDigests, func(r db.LogDigestsRow) digestRow { return digestRow(r) }),
		cellDigests:     sourced(q.CellPointerDigests, func(r db.CellPointerDigestsRow) digestRow { return digestRow(r) }),
		recordIDs:       sourced(q.RegisterRecordIDs, func(r db.RegisterRecordIDsRow) digestRow { return digestRow(r) }),
		laneLogDigests:  keyed(q.LogDigestsOfLane, func(r db.LogDigestsOfLaneRow) digestRow { return digestRow(r) }),
		registerDigests: ranged(q.RegisterDigests, func(r db.RegisterDigestsRow) digestRow { return digestRow(r) }),

		laneNames:       sourced(q.LaneNames, func(r db.LaneNamesRow) record.LaneName { return record.LaneName(r) }),
		linesOfLane:     keyed(q.LogLinesOfLane, logLine),
		linesOnObject:   keyed(q.LogLinesOnObject, logLine),
		linesWithVerb:   keyed(q.LogLinesWithVerb, logLine),
		heldLines:       sourced(q.LogLinesOnHeldObjects, logLine),
		unreadableLines: sourced(q.UnreadableLogLines, logLine),
		lastStateLines:  sourced(q.LastStateLines, logLine),
		entries:         sourced(q.Entries, func(r db.EntriesRow) record.Entry { return record.Entry(r) }),
		textLines:       sourced(q.TextLines, func(r db.TextLinesRow) record.TextLine { return record.TextLine(r) }),
		pointersOfLane:  keyed(q.PointersOfLane, pointer),
		linesPerDay:     sourced(q.LinesPerDay, func(r db.LinesPerDayRow) Count { return Count(r) }),
		rowsPerTable:    sourced(q.RowsPerTable, func(r db.RowsPerTableRow) Count { return Count(r) }),
		exportEvents:    keyed(q.ExportEvents, func(r db.ExportEventsRow) EventLine { return EventLine(r) }),
		exportRegister:  sourced(q.ExportRegisterLines, func(r db.ExportRegisterLinesRow) RawLine { return RawLine(r) }),
	}
}

// sqliteTable writes a row at a time, which is as fast as this driver gets.
func sqliteTable[R, Row, Params any](
	page pageQuery[Row], put func(context.Context, Params) error, remove func(ctx context.Context, source, id string) error,
	fromRow func(Row) R, toParams func(R) Params,
) table[R] {
	return table[R]{
		page: paged(page, fromRow),
		put: func(ctx context.Context, _ string, rows []R) error {
			return eachUntilError(rows, func(row R) error { return put(ctx, toParams(row)) })
		},
		remove: func(ctx context.Context, source string, ids []string) error {
			return eachUntilError(ids, func(id string) error { return remove(ctx, source, id) })
		},
	}
}

func eachUntilError[T any](items []T, do func(T) error) error {
	for _, item := range items {
		if err := do(item); err != nil {
			return err
		}
	}
	return nil
}
