package sync

import (
	"context"
	"errors"

	"lanes-index/internal/record"
	"lanes-index/internal/source/delta"
	"lanes-index/internal/store"
)

// DeriveStored brings one register's answers up to this binary's rules from the lines that the store has. It is a write like a
// sync's, so it stops no reader, but it leaves the provenance as it is. It has nothing to do if a sync has got there first.
func DeriveStored(ctx context.Context, s *store.Store, source string, options Options) error {
	j := &job{Request: Request{Source: source}, Options: options, store: s, endStep: func() {}}
	defer func() { j.endStep() }()
	return j.retrying(&Outcome{}, func() error {
		from, err := s.Checkpoint(ctx, source)
		if err != nil || from.Current || !from.Indexed {
			return err
		}
		j.step("reading the index")
		changed, err := delta.FromStore(ctx, s.Records(source), from.ResumeState)
		if errors.Is(err, delta.ErrIncomplete) { // as it may seem while a sync is writing
			err = errors.Join(j.confirmUnmoved(ctx, from), err)
		}
		if err != nil {
			return err
		}
		stored, err := s.VerifiedDigests(ctx, source, record.Digests.AddRowsOfAnySchema)
		if err != nil {
			return err
		}
		next := store.Advance{Stamp: record.Stamp{Commit: from.Commit}, Mirror: changed.IsMirror(), Ancestors: from.Ancestors, InPlace: true}
		return j.apply(ctx, change{from: from, next: next, derived: changed.Sets(), resumeState: changed.ResumeState, stored: stored})
	})
}
