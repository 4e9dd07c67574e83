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

// ErrSourceChanged means that another process changed the source after its Checkpoint was read.
var ErrSourceChanged = errors.New("the index moved")

// NextProvenance is the provenance that a write gives a source.
type NextProvenance struct {
	record.WriteStamp
	// Generation counts how often an inventory has been written. It is nil for a register.
	Generation *int64
	// Origin, Register and Writer mean the same as in Provenance. An empty value keeps the stored value.
	Origin, Register string
	Writer           Writer
	// Mirror and Ancestors mean the same as in Provenance, and replace the stored values even if they are empty.
	Mirror    bool
	Ancestors CommitSet
	// InPlace keeps the time and the schema number that the stored provenance has. It is for a write that derives rows
	// from stored lines, without reading the source's files.
	InPlace bool
}

// Write is an open transaction that has already given a source its new provenance, and now takes the source's rows.
// Closing the store before Commit undoes the whole write.
type Write struct {
	store      *Store
	advance    NextProvenance
	unsentRows record.Set
	rowsPut    int
}

// Begin opens a write that gives a source the provenance next. It returns ErrSourceChanged if another process has
// changed the source since the checkpoint from was read. The provenance is replaced first, so that such a write fails
// before it sends any rows.
func (s *Store) Begin(ctx context.Context, from Checkpoint, next NextProvenance) (*Write, error) {
	defer s.reportIfSlow()()
	if err := s.conn.BeginWrite(ctx, next.Source); err != nil {
		return nil, s.explain(err)
	}
	var swapped int64
	var err error
	if from.Indexed {
		utc, schema := next.UTC, int64(record.Schema)
		if next.InPlace {
			utc, schema = from.IndexedUTC, from.schemaVersion
		}
		swapped, err = s.conn.SwapProvenance(ctx, &next.Commit, next.Generation, utc, schema, next.Source, from.Commit, from.Generation, from.revision, record.Schema)
	} else {
		swapped, err = s.conn.InsertProvenance(ctx, next.Source, &next.Commit, next.Generation, next.UTC, record.Schema)
	}
	if err != nil || swapped == 0 {
		s.conn.Rollback()
		return nil, cmp.Or(s.explain(err), ErrSourceChanged)
	}
	return &Write{store: s, advance: next}, nil
}

// Put inserts or replaces rows. It holds them back until they fill a batch, or until Commit.
func (w *Write) Put(ctx context.Context, rows record.Set) error {
	w.rowsPut += rows.Len()
	w.unsentRows.Append(rows)
	if w.unsentRows.Len() < w.store.batching.Write {
		return nil
	}
	return w.store.explain(w.flush(ctx))
}

func (w *Write) flush(ctx context.Context) error {
	rows := w.unsentRows
	w.unsentRows = record.Set{}
	return w.store.conn.Put(ctx, w.advance.Source, &rows)
}

// Commit deletes the rows whose ids are in gone, stores the resume state for the next sync, and makes the whole write
// visible.
func (w *Write) Commit(ctx context.Context, gone map[record.Table][]string, resumeState string) error {
	if err := w.flushAndCommit(ctx, gone, resumeState); err != nil {
		return w.store.explain(err)
	}
	const heavyWriteRows = 2000
	var heavilyWritten []string
	if w.rowsPut > heavyWriteRows {
		heavilyWritten = lists.Map(record.TablesOf(w.advance.Source), func(table record.Table) string { return string(table) })
	}
	w.store.conn.AfterWrite(ctx, heavilyWritten)
	return nil
}

func (w *Write) flushAndCommit(ctx context.Context, gone map[record.Table][]string, resumeState string) error {
	const idsAtOnce = 20_000
	conn := w.store.conn
	if err := w.flush(ctx); err != nil {
		return err
	}
	for _, table := range record.Tables {
		for ids := range slices.Chunk(gone[table], idsAtOnce) {
			if err := db.Delete(ctx, conn, table, w.advance.Source, ids); err != nil {
				return err
			}
		}
	}
	next, null := w.advance, record.NullIfEmpty
	err := conn.PutDerivation(ctx, next.Source, next.Commit, record.Derivation, resumeState, record.Flag(next.Mirror),
		null(next.Origin), null(next.Writer.Workstation), null(next.Writer.Version), null(next.Register), null(string(next.Ancestors)))
	if err != nil {
		return err
	}
	return conn.Commit(ctx)
}

// Forget removes a source's rows, its provenance and its Check, in one transaction.
func (s *Store) Forget(ctx context.Context, source string) error {
	err := s.deleteSource(ctx, source)
	if err != nil {
		s.conn.Rollback()
	}
	return s.explain(err)
}

func (s *Store) deleteSource(ctx context.Context, source string) error {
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
