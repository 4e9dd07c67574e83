package store

import (
	"context"
	"slices"

	"lanes-index/internal/record"
)

// table is one record table in one dialect.
type table[R any] struct {
	page   pageQuery[R]
	put    func(ctx context.Context, source string, rows []R) error
	remove removeQuery
}

type (
	pageQuery[R any] = func(ctx context.Context, source, fromID string, size int64) ([]R, error)
	removeQuery      = func(ctx context.Context, source string, ids []string) error
)

func paged[Row, R any](query pageQuery[Row], to func(Row) R) pageQuery[R] {
	return func(ctx context.Context, source, fromID string, size int64) ([]R, error) {
		rows, err := query(ctx, source, fromID, size)
		return convert(rows, to), err
	}
}

// setTable joins a table to its slice of a record.Set, so that callers can loop over tables.
type setTable struct {
	name   record.Table
	scan   func(ctx context.Context, source string, visit func(page record.Set)) error
	put    func(ctx context.Context, source string, set *record.Set) error
	remove removeQuery
}

func (q *queries) tables() []setTable {
	return []setTable{
		inSet(q, record.SourceFiles, q.files, func(s *record.Set) *[]record.SourceFile { return &s.Files }),
		inSet(q, record.Lanes, q.lanes, func(s *record.Set) *[]record.Lane { return &s.Lanes }),
		inSet(q, record.LogLines, q.logLines, func(s *record.Set) *[]record.LogLine { return &s.LogLines }),
		inSet(q, record.RegisterLines, q.registerLines, func(s *record.Set) *[]record.RegisterLine { return &s.RegisterLines }),
		inSet(q, record.RegisterNotes, q.notes, func(s *record.Set) *[]record.RegisterNote { return &s.Notes }),
		inSet(q, record.LaneAliases, q.aliases, func(s *record.Set) *[]record.LaneAlias { return &s.Aliases }),
		inSet(q, record.TranscriptPointers, q.pointers, func(s *record.Set) *[]record.TranscriptPointer { return &s.Pointers }),
		inSet(q, record.Worktrees, q.worktrees, func(s *record.Set) *[]record.Worktree { return &s.Worktrees }),
	}
}

func inSet[R any, P record.Row[R]](q *queries, name record.Table, t table[R], slot func(*record.Set) *[]R) setTable {
	return setTable{
		name: name, remove: t.remove,
		put: func(ctx context.Context, source string, set *record.Set) error {
			if rows := *slot(set); len(rows) > 0 {
				return t.put(ctx, source, rows)
			}
			return nil
		},
		scan: func(ctx context.Context, source string, visit func(record.Set)) error {
			for fromID, more := "", true; more; {
				// One row more than a page says whether another follows, and where it starts.
				rows, err := t.page(ctx, source, fromID, int64(q.pageSize)+1)
				if err != nil {
					return err
				}
				if more = len(rows) > q.pageSize; more {
					fromID, rows = record.IDOf[R, P](&rows[q.pageSize]), rows[:q.pageSize]
				}
				var page record.Set
				*slot(&page) = rows
				visit(page)
			}
			return nil
		},
	}
}

// scan visits the source's rows in some tables. A table that is not there has none,
// which only a dry run can meet.
func (s *Store) scan(ctx context.Context, source string, names []record.Table, visit func(page record.Set)) error {
	for _, table := range s.q.tables() {
		if slices.Contains(names, table.name) && s.catalog.has(string(table.name)) {
			if err := table.scan(ctx, source, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

// Rows loads all of a source's rows in some tables.
func (s *Store) Rows(ctx context.Context, source string, names ...record.Table) (record.Set, error) {
	var all record.Set
	err := s.scan(ctx, source, names, all.Append)
	return all, s.explain(err)
}
