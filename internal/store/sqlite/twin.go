package sqlite

import (
	"context"
	"errors"
	"reflect"

	"lanes-index/db"
	"lanes-index/internal/store/driver"
)

// Both implements driver.Conn. The second read goes to a twin connection and, if that fails in any way, to this one afterwards.
func (c *Conn) Both(ctx context.Context, first, second func(db.Queries) error) error {
	var journal string
	sources, err := c.ListSources(ctx)
	if err == nil {
		err = c.QueryRowContext(ctx, "PRAGMA journal_mode").Scan(&journal)
	}
	if err != nil {
		return err
	}
	twin := make(chan error, 1)
	go func() {
		if journal != "wal" { // a writer that waits for us would keep the twin waiting
			twin <- errNoTwin
			return
		}
		twin <- onTwin(ctx, c.path, sources, second)
	}()
	err = first(c)
	if failed := <-twin != nil; failed && err == nil {
		return second(c)
	}
	return err
}

var errNoTwin = errors.New("no other connection has this snapshot")

// onTwin reads only if it finds the same provenance, with which every row moves.
func onTwin(ctx context.Context, path string, sources []db.ListSourcesRow, read func(db.Queries) error) error {
	twin, err := Open(ctx, path, driver.AsReader)
	if err != nil {
		return err
	}
	defer twin.Close()
	if err := twin.Begin(ctx, driver.Snapshot); err != nil {
		return err
	}
	if own, err := twin.ListSources(ctx); err != nil || !reflect.DeepEqual(own, sources) {
		return errNoTwin
	}
	return read(twin)
}
