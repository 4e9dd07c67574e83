package store

import (
	"context"
	"errors"
	"sync"

	"lanes-index/db"
	"lanes-index/internal/record"
	"lanes-index/internal/store/driver"
)

// scanPages calls visit with a source's rows in the given tables, a page at a time, so that memory stays bounded. A
// missing table, which only a dry run can meet, is taken to be empty.
func (s *Store) scanPages(ctx context.Context, source string, tables []record.Table, visit func(page record.Set)) error {
	for _, table := range tables {
		fromID, more := "", s.migrator.Has(string(table))
		for more {
			// Load one row more than a page: the extra row shows whether another page follows, and where it starts.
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

// Rows loads all of a source's rows in the given tables.
func (s *Store) Rows(ctx context.Context, source string, tables ...record.Table) (record.Set, error) {
	var all record.Set
	err := s.scanPages(ctx, source, tables, all.Append)
	return all, err
}

// VerifiedDigests recomputes the digest of every row of a source from the row's columns. add is the method of
// record.Digests that hashes a page of rows, such as AddRows.
func (s *Store) VerifiedDigests(ctx context.Context, source string, add func(record.Digests, record.Set)) (record.Digests, error) {
	digests, pages := record.Digests{}, make(chan record.Set, 2)
	// One page is hashed while the next page is read.
	var hashing sync.WaitGroup
	hashing.Go(func() {
		for page := range pages {
			add(digests, page)
		}
	})
	err := s.scanPages(ctx, source, record.TablesOf(source), func(page record.Set) { pages <- page })
	close(pages)
	hashing.Wait()
	if !errors.Is(err, driver.ErrBadValue) {
		return digests, err
	}
	// The scan cannot get past a row with a bad value, so give every row an empty digest, which makes it differ.
	rows, err := s.conn.RecordIDs(ctx, source)
	for _, row := range rows {
		digests.Add(record.Table(row.TableName), row.RecordID, "")
	}
	return digests, s.explain(err)
}
