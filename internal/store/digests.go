package store

import (
	"context"

	"lanes-index/db"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
)

// AddDigests loads the digests of a register's rows within a scope, and adds them to into. The scope must not be
// Everything. The number of queries does not grow with the scope.
func (s *Store) AddDigests(ctx context.Context, source string, scope record.Scope, into record.Digests) error {
	if err := s.addLineDigests(ctx, source, scope, into); err != nil {
		return s.explain(err)
	}
	if len(scope.Files) == 0 {
		return nil
	}
	rows, err := db.OfFiles(ctx, s.conn, source, lists.Map(scope.Files, record.FileKey))
	into.AddRows(rows)
	return s.explain(err)
}

// addLineDigests loads the digests of the stored lines, notes and transcript pointers that a scope covers, and adds
// them to into. It trusts the stored digest column, and so does not read the rows' text.
func (s *Store) addLineDigests(ctx context.Context, source string, scope record.Scope, into record.Digests) error {
	if len(scope.LogLanes) > 0 {
		rows, err := s.conn.DigestsOfLanes(ctx, source, db.List(scope.LogLanes))
		if err != nil {
			return err
		}
		for _, row := range rows {
			into.Add(record.Table(row.TableName), row.RecordID, row.Digest)
		}
	}
	if scope.Register {
		rows, err := s.conn.DigestsOfRegister(ctx, source)
		if err != nil {
			return err
		}
		for _, row := range rows {
			into.Add(record.Table(row.TableName), row.RecordID, row.Digest)
		}
	}
	if !scope.Cells {
		return nil
	}
	rows, err := s.conn.DigestsOfCells(ctx, source)
	for _, row := range rows {
		into.Add(record.TranscriptPointers, row.RecordID, row.Digest)
	}
	return err
}
