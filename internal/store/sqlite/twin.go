package sqlite

import (
	"context"
	"errors"
	"reflect"

	"lanes-index/db"
	"lanes-index/internal/store/driver"
)

// ReadInParallel runs the first read on this connection and, at the same time, the second read on a new connection to
// the same file. If the new connection fails in any way, the second read runs on this connection afterwards.
func (c *Conn) ReadInParallel(ctx context.Context, first, second func(db.Queries) error) error {
	var journal string
	sources, err := c.ListSources(ctx)
	if err == nil {
		err = c.QueryRowContext(ctx, "PRAGMA journal_mode").Scan(&journal)
	}
	if err != nil {
		return err
	}
	twinResult := make(chan error, 1)
	go func() {
		// Without WAL, a writer may be waiting for this connection to finish, and would block a second connection.
		if journal != "wal" {
			twinResult <- errSnapshotNotShared
			return
		}
		twinResult <- readOnSecondConnection(ctx, c.path, sources, second)
	}()
	err = first(c)
	if failed := <-twinResult != nil; failed && err == nil {
		return second(c)
	}
	return err
}

var errSnapshotNotShared = errors.New("no other connection has this snapshot")

// readOnSecondConnection calls read on a new connection, but only if that connection sees the same rows as the
// caller's.
// sources holds the provenances that the caller's connection sees. Comparing those is enough, since every change of a
// row changes its source's provenance.
func readOnSecondConnection(ctx context.Context, path string, sources []db.ListSourcesRow, read func(db.Queries) error) error {
	twin, err := Open(ctx, path, driver.AsReader)
	if err != nil {
		return err
	}
	defer twin.Close()
	if err := twin.Begin(ctx, driver.Snapshot); err != nil {
		return err
	}
	if twinSources, err := twin.ListSources(ctx); err != nil || !reflect.DeepEqual(twinSources, sources) {
		return errSnapshotNotShared
	}
	return read(twin)
}
