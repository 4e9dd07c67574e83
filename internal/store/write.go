package store

import (
	"cmp"
	"context"
	"errors"

	"lanes-index/internal/record"
)

// State is where a source stands in the store: the value that a write compares and swaps.
type State struct {
	Indexed    bool // the source has a provenance
	Commit     string
	Generation int64
	// Current means that this binary's rules derived the rows at Commit, and no repair came since.
	Current       bool
	Memo          string
	UnknownOwners int64
	revision      int64
}

// State reads a source's state.
func (s *Store) State(ctx context.Context, source string) (State, error) {
	if len(s.catalog.lacks(tablesOf(record.Schema))) > 0 {
		return s.unmigratedState(ctx, source)
	}
	rows, err := s.q.sourceState(ctx, source)
	if err != nil || len(rows) == 0 {
		return State{}, s.explain(err)
	}
	row := rows[0]
	commit := record.Value(row.CommitSHA)
	return State{
		Indexed: true, Commit: commit, Generation: record.Value(row.Generation),
		Current: isCurrent(commit, record.Value(row.DerivedSHA), record.Value(row.Version)),
		Memo:    record.Value(row.Memo), UnknownOwners: row.UnknownOwners, revision: record.Value(row.Revision),
	}, nil
}

func isCurrent(commit, derivedCommit string, derivation int64) bool {
	return derivation == record.Derivation && derivedCommit == commit
}

// unmigratedState serves a dry run, which may not bring the store up to date first.
func (s *Store) unmigratedState(ctx context.Context, source string) (State, error) {
	if !s.catalog.has("provenance") {
		return State{}, nil
	}
	rows, err := s.q.provenance(ctx)
	for _, row := range rows {
		if row.Source == source {
			return State{Indexed: true, Commit: record.Value(row.CommitSHA), Generation: record.Value(row.Generation)}, nil
		}
	}
	return State{}, s.explain(err)
}

// ErrMoved means that another process changed the source after its State was read.
var ErrMoved = errors.New("the index moved")

// Advance is where a write takes a source.
type Advance struct {
	record.Stamp
	Generation *int64 // inventories only
	Memo       string
}

// Write is an open transaction whose provenance has been swapped. Closing the store
// before Commit undoes it.
type Write struct {
	store   *Store
	tables  []setTable
	next    Advance
	pending record.Set
}

// Begin opens a transaction and swaps the provenance first, so that a writer
// which has lost the race sends no rows. Then the error is ErrMoved.
func (s *Store) Begin(ctx context.Context, from State, next Advance) (*Write, error) {
	if err := s.engine.begin(ctx, exclusive); err != nil {
		return nil, s.explain(err)
	}
	var swapped int64
	var err error
	if from.Indexed {
		swapped, err = s.q.swapProvenance(ctx, swapParams{
			Source: next.Source, CommitSHA: &next.Commit, Generation: next.Generation, IndexedUTC: next.UTC,
			SchemaVersion: record.Schema, OldSHA: from.Commit, OldGeneration: from.Generation, OldRevision: from.revision,
		})
	} else {
		swapped, err = s.q.insertProvenance(ctx, provenanceRow{next.Source, &next.Commit, next.Generation, next.UTC, record.Schema})
	}
	if err != nil || swapped == 0 {
		s.engine.rollback()
		return nil, cmp.Or(s.explain(err), ErrMoved)
	}
	return &Write{store: s, tables: s.q.tables(), next: next}, nil
}

// Put upserts rows.
func (w *Write) Put(ctx context.Context, rows record.Set) error {
	if w.pending.Append(rows); w.pending.Len() < w.store.q.batchSize {
		return nil
	}
	return w.store.explain(w.flush(ctx))
}

func (w *Write) flush(ctx context.Context) error {
	for _, table := range w.tables {
		if err := table.put(ctx, w.next.Source, &w.pending); err != nil {
			return err
		}
	}
	w.pending = record.Set{}
	return nil
}

// Commit removes the rows that are gone, and makes the whole write visible.
func (w *Write) Commit(ctx context.Context, gone map[record.Table][]string) error {
	err := w.flush(ctx)
	for _, table := range w.tables {
		if ids := gone[table.name]; err == nil && len(ids) > 0 {
			err = table.remove(ctx, w.next.Source, ids)
		}
	}
	if err == nil {
		err = w.store.q.PutDerivation(ctx, w.next.Source, w.next.Commit, record.Derivation, w.next.Memo)
	}
	if err == nil {
		err = w.store.engine.commit(ctx)
	}
	return w.store.explain(err)
}
