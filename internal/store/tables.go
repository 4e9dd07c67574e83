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
// missing table is taken to be empty. Only a dry run can meet one, since it does not migrate the store first.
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

// RecomputeDigests hashes every stored row of a source afresh, instead of trusting the row's digest column. add is the
// method of record.Digests that hashes a page of rows, such as AddRows.
func (s *Store) RecomputeDigests(ctx context.Context, source string, add func(record.Digests, record.Set)) (record.Digests, error) {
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
	// The scan cannot get past a value of the wrong type for its column. So give every row an empty digest, which
	// matches no row that is derived from the source's files.
	rows, err := s.conn.RecordIDs(ctx, source)
	for _, row := range rows {
		digests.Add(record.Table(row.TableName), row.RecordID, "")
	}
	return digests, s.explain(err)
}
