package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"lanes-index/db"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
)

// ErrMoved means that another process changed the source after its Checkpoint was read.
var ErrMoved = errors.New("the index moved")

// Advance is where a write takes a source.
type Advance struct {
	record.Stamp
	Generation *int64 // inventories only
	// These are as in Provenance. One that is empty keeps what is stored.
	Origin, Register string
	Writer           Writer
	// These two replace what is stored.
	Mirror    bool
	Ancestors Commits
	// InPlace leaves the provenance as it is, for a write that has read nothing of the source.
	InPlace bool
}

// Write is an open transaction whose provenance has been swapped. Closing the store
// before Commit undoes it.
type Write struct {
	store   *Store
	next    Advance
	pending record.Set
	written int
}

// Begin opens a transaction and swaps the provenance first, so that a writer
// which has lost the race sends no rows. Then the error is ErrMoved.
func (s *Store) Begin(ctx context.Context, from Checkpoint, next Advance) (*Write, error) {
	defer s.watchWait()()
	if err := s.conn.BeginWrite(ctx, next.Source); err != nil {
		return nil, s.explain(err)
	}
	var swapped int64
	var err error
	if from.Indexed {
		utc, schema := next.UTC, int64(record.Schema)
		if next.InPlace {
			utc, schema = from.IndexedUTC, from.schema
		}
		swapped, err = s.conn.SwapProvenance(ctx, &next.Commit, next.Generation, utc, schema, next.Source, from.Commit, from.Generation, from.revision, record.Schema)
	} else {
		swapped, err = s.conn.InsertProvenance(ctx, next.Source, &next.Commit, next.Generation, next.UTC, record.Schema)
	}
	if err != nil || swapped == 0 {
		s.conn.Rollback()
		return nil, cmp.Or(s.explain(err), ErrMoved)
	}
	return &Write{store: s, next: next}, nil
}

// Put upserts rows.
func (w *Write) Put(ctx context.Context, rows record.Set) error {
	w.written += rows.Len()
	w.pending.Append(rows)
	if w.pending.Len() < w.store.batching.Write {
		return nil
	}
	return w.store.explain(w.flush(ctx))
}

func (w *Write) flush(ctx context.Context) error {
	rows := w.pending
	w.pending = record.Set{}
	return w.store.conn.Put(ctx, w.next.Source, &rows)
}

// Commit removes the rows that are gone, keeps the resume state for the next sync, and makes the whole write visible.
func (w *Write) Commit(ctx context.Context, gone map[record.Table][]string, resumeState string) error {
	if err := w.finish(ctx, gone, resumeState); err != nil {
		return w.store.explain(err)
	}
	const many = 2000
	var heavilyWritten []string
	if w.written > many {
		heavilyWritten = lists.Map(record.TablesOf(w.next.Source), func(table record.Table) string { return string(table) })
	}
	w.store.conn.AfterWrite(ctx, heavilyWritten)
	return nil
}

func (w *Write) finish(ctx context.Context, gone map[record.Table][]string, resumeState string) error {
	const idsAtOnce = 20_000
	conn := w.store.conn
	if err := w.flush(ctx); err != nil {
		return err
	}
	for _, table := range record.Tables {
		for ids := range slices.Chunk(gone[table], idsAtOnce) {
			if err := db.Delete(ctx, conn, table, w.next.Source, ids); err != nil {
				return err
			}
		}
	}
	next, null := w.next, record.NullIfEmpty
	err := conn.PutDerivation(ctx, next.Source, next.Commit, record.Derivation, resumeState, record.Flag(next.Mirror),
		null(next.Origin), null(next.Writer.Workstation), null(next.Writer.Version), null(next.Register), null(string(next.Ancestors)))
	if err != nil {
		return err
	}
	return conn.Commit(ctx)
}

// Forget removes a source's rows, its provenance and its check, in one transaction.
func (s *Store) Forget(ctx context.Context, source string) error {
	err := s.forget(ctx, source)
	if err != nil {
		s.conn.Rollback()
	}
	return s.explain(err)
}

func (s *Store) forget(ctx context.Context, source string) error {
	if err := s.conn.BeginWrite(ctx, source); err != nil {
		return err
	}
	for _, table := range record.TablesOf(source) {
		if err := db.Clear(ctx, s.conn, table, source); err != nil {
			return err
		}
	}
	if err := s.conn.DeleteCheck(ctx, source); err != nil {
		return err
	}
	if err := s.conn.DeleteDerivation(ctx, source); err != nil {
		return err
	}
	if err := s.conn.DeleteProvenance(ctx, source); err != nil {
		return err
	}
	return s.conn.Commit(ctx)
}
