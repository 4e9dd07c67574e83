package store

import (
	"context"
	"math"

	"lanes-index/db"
	"lanes-index/internal/record"
)

// AddDigests adds the stored digests of the log lines, register lines, notes and
// pointers within scope. It takes one query for each lane and range there.
func (s *Store) AddDigests(ctx context.Context, source string, scope record.Scope, into record.Digests) error {
	var failed error
	add := func(rows []db.LogDigestsRow, err error) {
		for _, row := range rows {
			into.Add(record.Table(row.TableName), row.RecordID, row.Digest)
		}
		failed = err
	}
	if scope.Everything {
		scope.LogLanes, scope.Register = nil, []record.LineRange{{First: 0, Last: math.MaxInt64}}
		add(s.conn.LogDigests(ctx, source))
	}
	for _, lane := range scope.LogLanes {
		if failed == nil {
			add(asDigests(s.conn.LogDigestsOfLane(ctx, source, lane)))
		}
	}
	for _, lines := range scope.Register {
		if failed == nil {
			add(asDigests(s.conn.RegisterDigests(ctx, source, lines.First, lines.Last)))
		}
	}
	if failed == nil && scope.Lanes {
		add(asDigests(s.conn.CellPointerDigests(ctx, source)))
	}
	return s.explain(failed)
}

func asDigests[R ~struct{ TableName, RecordID, Digest string }](rows []R, err error) ([]db.LogDigestsRow, error) {
	return db.Convert(rows, func(row R) db.LogDigestsRow { return db.LogDigestsRow(row) }), err
}
