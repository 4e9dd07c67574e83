package store

import (
	"context"
	"math"
	"sync"

	"lanes-index/internal/config"
	"lanes-index/internal/record"
)

// AddDigests adds the stored digests of the log lines, register lines, notes and
// pointers within scope. It takes one query for each lane and range there.
func (s *Store) AddDigests(ctx context.Context, source string, scope record.Scope, into record.Digests) error {
	var failed error
	add := func(rows []digestRow, err error) {
		addDigestRows(into, rows)
		failed = err
	}
	if scope.Everything {
		scope.LogLanes, scope.Register = nil, []record.LineRange{{First: 0, Last: math.MaxInt64}}
		add(s.q.logDigests(ctx, source))
	}
	for _, lane := range scope.LogLanes {
		if failed == nil {
			add(s.q.laneLogDigests(ctx, source, lane))
		}
	}
	for _, lines := range scope.Register {
		if failed == nil {
			add(s.q.registerDigests(ctx, source, lines))
		}
	}
	if failed == nil && scope.Lanes {
		add(s.q.cellDigests(ctx, source))
	}
	return s.explain(failed)
}

func addDigestRows(into record.Digests, rows []digestRow) {
	for _, row := range rows {
		into.Add(record.Table(row.TableName), row.RecordID, row.Digest)
	}
}

// VerifiedDigests recomputes the digest of every row of a register from its columns.
func (s *Store) VerifiedDigests(ctx context.Context, source string) (record.Digests, error) {
	digests, pages := record.Digests{}, make(chan record.Set, 2)
	var hashing sync.WaitGroup // of one page, while the next is read
	hashing.Go(func() {
		for page := range pages {
			digests.AddVerified(page)
		}
	})
	err := s.scan(ctx, source, record.TablesOf(source), func(page record.Set) { pages <- page })
	close(pages)
	hashing.Wait()
	if code, _ := sqliteCode(err); err != nil && code == 0 && s.dialect == config.SQLite {
		// SQLite stores a value of any type, and one that fits no struct ends the scan. Then every row is rewritten.
		var rows []digestRow
		rows, err = s.q.recordIDs(ctx, source)
		addDigestRows(digests, rows)
	}
	return digests, s.explain(err)
}
