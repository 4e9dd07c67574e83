package sync

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/store"
)

// change is everything that the write needs; nothing in it waits on git or the toolkit.
type change struct {
	from        store.Checkpoint
	next        store.Advance
	resumeState func() string // once derived has ended
	derived     iter.Seq[record.Set]
	stored      record.Digests // of the scope that derived covers
}

// apply writes the difference in one transaction, or opens none if there is no difference.
func (j *job) apply(ctx context.Context, c change) error {
	j.step("writing")
	c.next.Source, c.next.UTC = j.Source, register.Stamp(time.Now())
	diff := record.NewDiff(c.stored, c.next.Stamp)
	// Parsing, hashing and writing each have a goroutine.
	changed := ahead(func(yield func(record.Set) bool) {
		for rows := range ahead(c.derived) {
			if !yield(diff.Changed(rows)) {
				return
			}
		}
	})

	var write *store.Write
	begin := func() (err error) {
		if write == nil {
			write, err = j.store.Begin(ctx, c.from, c.next)
		}
		return err
	}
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
	j.pass.Counts = counts
	resumeState := c.resumeState()
	learnt := cmp.Or(c.next.Origin, c.from.Origin) != c.from.Origin || cmp.Or(c.next.Register, c.from.Register) != c.from.Register ||
		c.next.Ancestors != c.from.Ancestors
	advances := !c.from.Current || c.from.Commit != c.next.Commit || c.from.ResumeState != resumeState || learnt
	if j.DryRun || write == nil && len(gone) == 0 && !advances {
		return j.confirmUnmoved(ctx, c.from)
	}
	if err := begin(); err != nil {
		return err
	}
	j.pass.Wrote = true
	return write.Commit(ctx, gone, resumeState)
}

// confirmUnmoved stands in for the swap when nothing is written: the rows were
// read in several queries, and belong together only if nobody wrote between them.
func (j *job) confirmUnmoved(ctx context.Context, from store.Checkpoint) error {
	now, err := j.store.Checkpoint(ctx, j.Source)
	if err == nil && now != from {
		return store.ErrMoved
	}
	return err
}

// ahead produces items on another goroutine, a little ahead of their reader.
func ahead[T any](items iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		ready, abandoned := make(chan T, 4), make(chan struct{})
		defer close(abandoned)
		var producing fault.Group
		producing.Go(func() {
			defer close(ready)
			for item := range items {
				select {
				case ready <- item:
				case <-abandoned:
					return
				}
			}
		})
		for item := range ready {
			if !yield(item) {
				return
			}
		}
		producing.Wait()
	}
}
