package store

import (
	"context"
	"errors"
	"sync"

	"lanes-index/db"
	"lanes-index/internal/record"
	"lanes-index/internal/store/driver"
)

// scan visits a source's rows in some tables, a page at a time, so that memory stays bounded.
// A table that is not there has none, which only a dry run can meet.
func (s *Store) scan(ctx context.Context, source string, tables []record.Table, visit func(page record.Set)) error {
	for _, table := range tables {
		fromID, more := "", s.schema.Has(string(table))
		for more {
			// One row more than a page says whether another follows, and where it starts.
			page, err := db.Page(ctx, s.conn, table, source, fromID, int64(s.batching.Read)+1)
			if err != nil {
				return s.explain(err)
			}
			fromID, more = page.Cut(table, s.batching.Read)
			visit(page)
		}
	}
	return nil
}

// Rows loads all of a source's rows in some tables.
func (s *Store) Rows(ctx context.Context, source string, tables ...record.Table) (record.Set, error) {
	var all record.Set
	err := s.scan(ctx, source, tables, all.Append)
	return all, err
}

// VerifiedDigests recomputes the digest of every row of a source from its columns, with one of the methods that add rows.
func (s *Store) VerifiedDigests(ctx context.Context, source string, add func(record.Digests, record.Set)) (record.Digests, error) {
	digests, pages := record.Digests{}, make(chan record.Set, 2)
	var hashing sync.WaitGroup // of one page, while the next is read
	hashing.Go(func() {
		for page := range pages {
			add(digests, page)
		}
	})
	err := s.scan(ctx, source, record.TablesOf(source), func(page record.Set) { pages <- page })
	close(pages)
	hashing.Wait()
	if !errors.Is(err, driver.ErrBadValue) {
		return digests, err
	}
	// The scan cannot pass that row, so every row is taken to differ.
	rows, err := s.conn.RecordIDs(ctx, source)
	for _, row := range rows {
		digests.Add(record.Table(row.TableName), row.RecordID, "")
	}
	return digests, s.explain(err)
}
