package store

import (
	"cmp"
	"context"

	"lanes-index/internal/fault"
	"lanes-index/internal/record"
)

// Checkpoint is where a source stands in the store: the value that a write compares and swaps.
type Checkpoint struct {
	Indexed    bool // the source has a provenance
	Commit     string
	Generation int64
	// Current means that this binary's rules derived the rows at Commit, and no repair came since.
	Current     bool
	ResumeState string
	// These are as in Provenance.
	Origin, Register, IndexedUTC string
	Ancestors                    Commits
	UnknownOwners                int64
	revision, schema             int64
}

// Checkpoint reads a source's. It refuses a source that a newer binary derived.
func (s *Store) Checkpoint(ctx context.Context, source string) (Checkpoint, error) {
	defer s.watchWait()()
	if !s.schema.Complete() {
		return s.unmigratedCheckpoint(ctx, source)
	}
	rows, err := s.conn.GetCheckpoint(ctx, source)
	if err != nil || len(rows) == 0 {
		return Checkpoint{}, s.explain(err)
	}
	row := rows[0]
	commit, derivation := record.Value(row.CommitSHA), record.Value(row.Derivation)
	return Checkpoint{
		Indexed: true, Commit: commit, Generation: record.Value(row.Generation),
		Current:     isCurrent(commit, record.Value(row.DerivedSHA), derivation),
		ResumeState: record.Value(row.Memo), Origin: record.Value(row.Origin), UnknownOwners: row.UnknownOwners, Register: record.Value(row.Register),
		revision: record.Value(row.Revision), schema: row.SchemaVersion, IndexedUTC: row.IndexedUTC, Ancestors: Commits(record.Value(row.Ancestors)),
	}, refuseNewer(source, derivation)
}

// CheckpointAmong is Checkpoint and Commits, in one round trip.
func (s *Store) CheckpointAmong(ctx context.Context, source string) (from Checkpoint, commits map[string]string, _ error) {
	var ownErr, othersErr error
	s.conn.Together(ctx, []func(){
		func() { from, ownErr = s.Checkpoint(ctx, source) },
		func() { commits, othersErr = s.Commits(ctx) },
	})
	return from, commits, cmp.Or(ownErr, othersErr)
}

// isCurrent compares the commits too, because a writer that knows nothing of derivations may have moved the provenance.
func isCurrent(commit, derivedCommit string, derivation int64) bool {
	return derivation == record.Derivation && derivedCommit == commit
}

// refuseNewer keeps two releases from deriving one source again in turn, for ever.
func refuseNewer(source string, derivation int64) error {
	if derivation <= record.Derivation {
		return nil
	}
	return fault.UnknownSchema.Errorf("unknown-schema: %s was derived by a newer lanes-index (rules %d, and these are %d), "+
		"so it was left alone; upgrade lanes-index", source, derivation, record.Derivation)
}

// unmigratedCheckpoint serves a dry run, which may not bring the store up to date first.
func (s *Store) unmigratedCheckpoint(ctx context.Context, source string) (Checkpoint, error) {
	if !s.schema.Has("provenance") {
		return Checkpoint{}, nil
	}
	rows, err := s.conn.ListProvenance(ctx)
	for _, row := range rows {
		if row.Source == source {
			return Checkpoint{Indexed: true, Commit: record.Value(row.CommitSHA), Generation: record.Value(row.Generation), IndexedUTC: row.IndexedUTC}, nil
		}
	}
	return Checkpoint{}, s.explain(err)
}

// Commits maps every source to the commit in its provenance.
func (s *Store) Commits(ctx context.Context) (map[string]string, error) {
	commits := map[string]string{}
	if !s.schema.Has("provenance") {
		return commits, nil
	}
	rows, err := s.conn.ListProvenance(ctx)
	for _, row := range rows {
		commits[row.Source] = record.Value(row.CommitSHA)
	}
	return commits, s.explain(err)
}
