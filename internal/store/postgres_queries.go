package store

import (
	"context"

	db "lanes-index/db/pgdb"
	"lanes-index/internal/record"
)

func postgresQueries(q *db.Queries) queries {
	logLine := func(r db.LogLine) record.LogLine { return record.LogLine(r) }
	pointer := func(r db.TranscriptPointer) record.TranscriptPointer { return record.TranscriptPointer(r) }
	return queries{
		scalarQueries: q, pageSize: 25_000, batchSize: 100_000,

		files: postgresTable(q.PageSourceFiles, q.CopySourceFiles, q.DeleteSourceFiles,
			func(r db.SourceFile) record.SourceFile { return record.SourceFile(r) },
			func(r record.SourceFile) db.CopySourceFilesParams { return db.CopySourceFilesParams(r) }),
		lanes: postgresTable(q.PageLanes, q.CopyLanes, q.DeleteLanes,
			func(r db.Lane) record.Lane { return record.Lane(r) },
			func(r record.Lane) db.CopyLanesParams { return db.CopyLanesParams(r) }),
		logLines: postgresTable(q.PageLogLines, q.CopyLogLines, q.DeleteLogLines,
			logLine,
			func(r record.LogLine) db.CopyLogLinesParams { return db.CopyLogLinesParams(r) }),
		registerLines: postgresTable(q.PageRegisterLines, q.CopyRegisterLines, q.DeleteRegisterLines,
			func(r db.RegisterLine) record.RegisterLine { return record.RegisterLine(r) },
			func(r record.RegisterLine) db.CopyRegisterLinesParams { return db.CopyRegisterLinesParams(r) }),
		notes: postgresTable(q.PageRegisterNotes, q.CopyRegisterNotes, q.DeleteRegisterNotes,
			func(r db.RegisterNote) record.RegisterNote { return record.RegisterNote(r) },
			func(r record.RegisterNote) db.CopyRegisterNotesParams { return db.CopyRegisterNotesParams(r) }),
		aliases: postgresTable(q.PageLaneAliases, q.CopyLaneAliases, q.DeleteLaneAliases,
			func(r db.LaneAlias) record.LaneAlias { return record.LaneAlias(r) },
			func(r record.LaneAlias) db.CopyLaneAliasesParams { return db.CopyLaneAliasesParams(r) }),
		pointers: postgresTable(q.PageTranscriptPointers, q.CopyTranscriptPointers, q.DeleteTranscriptPointers,
			pointer,
			func(r record.TranscriptPointer) db.CopyTranscriptPointersParams {
				return db.CopyTranscriptPointersParams(r)
			}),
		worktrees: postgresTable(q.PageWorktrees, q.CopyWorktrees, q.DeleteWorktrees,
			func(r db.Worktree) record.Worktree { return record.Worktree(r) },
			func(r record.Worktree) db.CopyWorktreesParams { return db.CopyWorktreesParams(r) }),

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

// postgresTable upserts by deleting the ids and copying the rows in. That takes a fixed
// number of round trips and, unlike a staging table, no privilege beyond the rows.
func postgresTable[R any, P record.Row[R], Row, Params any](
	page pageQuery[Row], copyIn func(context.Context, []Params) (int64, error), remove removeQuery,
	fromRow func(Row) R, toParams func(R) Params,
) table[R] {
	return table[R]{
		page:   paged(page, fromRow),
		remove: remove,
		put: func(ctx context.Context, source string, rows []R) error {
			ids := make([]string, len(rows))
			for i := range rows {
				ids[i] = record.IDOf[R, P](&rows[i])
			}
			if err := remove(ctx, source, ids); err != nil {
				return err
			}
			_, err := copyIn(ctx, convert(rows, toParams))
			return err
		},
	}
}
