package sync

import (
	"context"
	"fmt"
	"iter"
	"time"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/store"
)

// change is everything that the write needs; nothing in it waits on git or the helper.
type change struct {
	from    store.State
	next    store.Advance
	derived iter.Seq[record.Set]
	stored  record.Digests // of the scope that derived covers
}

// apply writes the difference in one transaction, or opens none if there is no difference.
func (j *job) apply(ctx context.Context, c change) error {
	c.next.Source, c.next.UTC = j.Source, register.Stamp(time.Now())
	diff := record.NewDiff(c.stored, c.next.Stamp)
	changed, stop := inBackground(c.derived, diff.Changed)
	defer stop()

	var write *store.Write
	begin := func() (err error) {
		if write == nil {
			write, err = j.store.Begin(ctx, c.from, c.next)
		}
		return err
	}
	// An unfinished write ends with the connection, which Run closes.
	written := 0
	for rows := range changed {
		if rows.Len() == 0 || j.DryRun {
			continue
		}
		if err := begin(); err != nil {
			return err
		}
		written += rows.Len()
		j.Progress.Step(fmt.Sprintf("writing row %d", written))
		if err := write.Put(ctx, rows); err != nil {
			return err
		}
	}
	gone, counts := diff.Finish()
	j.outcome.Counts = counts
	advances := !c.from.Current || c.from.Commit != c.next.Commit || c.from.Memo != c.next.Memo
	if j.DryRun || write == nil && len(gone) == 0 && !advances {
		return j.confirmUnmoved(ctx, c.from)
	}
	if err := begin(); err != nil {
		return err
	}
	j.outcome.Wrote = true
	return write.Commit(ctx, gone)
}

// confirmUnmoved stands in for the swap when nothing is written: the rows were
// read in several queries, and make one image only if nobody wrote between them.
func (j *job) confirmUnmoved(ctx context.Context, from store.State) error {
	now, err := j.store.State(ctx, j.Source)
	if err == nil && now != from {
		return store.ErrMoved
	}
	return err
}

// inBackground maps items on another goroutine, a little ahead of the reader, so
// that parsing and hashing overlap with writing. The caller must call stop.
func inBackground[T any](items iter.Seq[T], transform func(T) T) (results <-chan T, stop func()) {
	out, done := make(chan T, 8), make(chan struct{})
	go func() {
		defer close(out)
		for item := range items {
			select {
			case out <- transform(item):
			case <-done:
				return
			}
		}
	}()
	return out, func() { close(done) }
}
