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

// pendingWrite holds everything that one write needs, so that the write never waits for git or the toolkit.
type pendingWrite struct {
	from store.Checkpoint
	next store.NextProvenance
	// resumeState returns the state to store. It may be called only after derived has been read to its end.
	resumeState func() string
	derived     iter.Seq[record.Set]
	// storedDigests holds the hashes of the stored rows that the derived rows replace.
	storedDigests record.Digests
}

// apply writes the rows that differ in one transaction. It opens no transaction in a dry run, or if nothing has
// changed.
func (j *job) apply(ctx context.Context, c pendingWrite) error {
	j.startStep("writing")
	c.next.Source, c.next.UTC = j.Source, register.Stamp(time.Now())
	diff := record.NewDiff(c.storedDigests, c.next.WriteStamp)
	// Parsing, hashing and writing each have a goroutine.
	changed := prefetch(func(yield func(record.Set) bool) {
		for rows := range prefetch(c.derived) {
			if !yield(diff.Changed(rows)) {
				return
			}
		}
	})

	var write *store.Write
	beginOnce := func() (err error) {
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
		if err := beginOnce(); err != nil {
			return err
		}
		written += rows.Len()
		j.Progress.Step(fmt.Sprintf("writing row %d", written))
		if err := write.Put(ctx, rows); err != nil {
			return err
		}
	}
	gone, counts := diff.Finish()
	j.passOutcome.Counts = counts
	resumeState := c.resumeState()
	metadataChanged := cmp.Or(c.next.Origin, c.from.Origin) != c.from.Origin || cmp.Or(c.next.Register, c.from.Register) != c.from.Register ||
		c.next.Ancestors != c.from.Ancestors
	checkpointChanged := !c.from.Current || c.from.Commit != c.next.Commit || c.from.ResumeState != resumeState || metadataChanged
	if j.DryRun || write == nil && len(gone) == 0 && !checkpointChanged {
		return j.confirmNoOtherWrite(ctx, c.from)
	}
	if err := beginOnce(); err != nil {
		return err
	}
	j.passOutcome.Wrote = true
	return write.Commit(ctx, gone, resumeState)
}

// confirmNoOtherWrite returns store.ErrSourceChanged if another writer has changed the source since the checkpoint from
// was read. A write makes this test itself, so this is for a pass that writes nothing. That pass read the stored rows
// in several queries, which agree only if nobody wrote in between.
func (j *job) confirmNoOtherWrite(ctx context.Context, from store.Checkpoint) error {
	now, err := j.store.Checkpoint(ctx, j.Source)
	if err == nil && now != from {
		return store.ErrSourceChanged
	}
	return err
}

// prefetch runs an iterator on another goroutine, a few items ahead of the reader.
func prefetch[T any](items iter.Seq[T]) iter.Seq[T] {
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
