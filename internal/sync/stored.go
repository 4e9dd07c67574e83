package sync

import (
	"context"
	"errors"

	"lanes-index/internal/record"
	"lanes-index/internal/source/delta"
	"lanes-index/internal/store"
)

// DeriveStored derives one register's rows again under this binary's rules, from the lines that the store has. It
// writes as a sync does, so it blocks no reader, but it leaves the provenance unchanged. It does nothing if a sync has
// already brought the rows up to date.
func DeriveStored(ctx context.Context, s *store.Store, source string, options Options) error {
	j := &job{Request: Request{Source: source}, Options: options, store: s, endStep: func() {}}
	defer func() { j.endStep() }()
	return j.runWithRetries(&Outcome{}, func() error {
		from, err := s.Checkpoint(ctx, source)
		if err != nil || from.Current || !from.Indexed {
			return err
		}
		j.startStep("reading the index")
		changed, err := delta.FromStore(ctx, s.Records(source), from.ResumeState)
		// The stored lines can look incomplete because another sync wrote while they were being read. In that case
		// confirmNoOtherWrite adds the error that has this sync start again.
		if errors.Is(err, delta.ErrIncomplete) {
			err = errors.Join(j.confirmNoOtherWrite(ctx, from), err)
		}
		if err != nil {
			return err
		}
		stored, err := s.RecomputeDigests(ctx, source, record.Digests.AddRowsOfAnySchema)
		if err != nil {
			return err
		}
		next := store.NextProvenance{WriteStamp: record.WriteStamp{Commit: from.Commit}, Mirror: changed.IsMirror(), Ancestors: from.Ancestors, InPlace: true}
		return j.apply(ctx, pendingWrite{from: from, next: next, derived: changed.RowBatches(), resumeState: changed.ResumeState, storedDigests: stored})
	})
}
