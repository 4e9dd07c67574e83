package store

import (
	"context"

	"lanes-index/db"
	"lanes-index/internal/record"
)

// AddDigests adds the digests of a register's rows within a scope that is not everything.
// The queries that it takes do not grow in number with the scope.
func (s *Store) AddDigests(ctx context.Context, source string, scope record.Scope, into record.Digests) error {
	if err := s.addLineDigests(ctx, source, scope, into); err != nil {
		return s.explain(err)
	}
	rows, err := s.answersOfFiles(ctx, source, scope.Files)
	if err != nil {
		return s.explain(err)
	}
	into.AddRows(rows)
	if !scope.Register {
		return nil
	}
	return s.scan(ctx, source, []record.Table{record.Landings, record.Freezes, record.QueuedFreezes}, into.AddRows)
}

// addLineDigests trusts the digest column, and so does not read the lines.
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

func (s *Store) answersOfFiles(ctx context.Context, source string, paths []string) (rows record.Set, err error) {
	if len(paths) == 0 {
		return rows, nil
	}
	files := db.List(db.Convert(paths, record.Key))
	rows.Events, err = s.conn.EventsOfFiles(ctx, files, source)
	if err == nil {
		rows.HoldSpans, err = s.conn.SpansOfFiles(ctx, files, source)
	}
	if err == nil {
		rows.LaneSessions, err = s.conn.SessionsOfFiles(ctx, files, source)
	}
	if err == nil {
		rows.RegisterProblems, err = s.conn.ProblemsOfFiles(ctx, files, source)
	}
	return rows, err
}
