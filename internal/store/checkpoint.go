package store

import (
	"cmp"
	"context"

	"lanes-index/internal/fault"
	"lanes-index/internal/record"
)

// Checkpoint is the state of one source in the store. A write succeeds only if the source is still at the Checkpoint
// that the writer read.
type Checkpoint struct {
	// Indexed means that the source has a provenance. If it is false, the other fields are zero.
	Indexed    bool
	Commit     string
	Generation int64
	// Current means that this binary's rules derived the rows at Commit, and that no table has been repaired since.
	Current     bool
	ResumeState string
	// Origin, Register, IndexedUTC and Ancestors mean the same as in Provenance.
	Origin, Register, IndexedUTC string
	Ancestors                    CommitSet
	UnknownOwners                int64
	revision, schemaVersion      int64
}

// Checkpoint returns a source's checkpoint, which is zero if the source has no provenance. It fails for a source that a
// newer binary derived.
func (s *Store) Checkpoint(ctx context.Context, source string) (Checkpoint, error) {
	defer s.reportIfSlow()()
	if !s.migrator.HasAllTablesAndViews() {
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
		revision: record.Value(row.Revision), schemaVersion: row.SchemaVersion, IndexedUTC: row.IndexedUTC, Ancestors: CommitSet(record.Value(row.Ancestors)),
	}, refuseNewerDerivation(source, derivation)
}

// CheckpointAndCommits returns the results of both Checkpoint and IndexedCommits, in one round trip.
func (s *Store) CheckpointAndCommits(ctx context.Context, source string) (from Checkpoint, commits map[string]string, _ error) {
	var checkpointErr, commitsErr error
	s.conn.Together(ctx, []func(){
		func() { from, checkpointErr = s.Checkpoint(ctx, source) },
		func() { commits, commitsErr = s.IndexedCommits(ctx) },
	})
	return from, commits, cmp.Or(checkpointErr, commitsErr)
}

// isCurrent reports whether this binary's rules derived a source's rows at the commit in its provenance. The two
// commits can differ, because a program such as the Python indexer changes the provenance without updating the table
// derivations.
func isCurrent(commit, derivedCommit string, derivation int64) bool {
	return derivation == record.Derivation && derivedCommit == commit
}

// refuseNewerDerivation fails if a newer release, with newer rules, derived the source's rows. Without this, an old and
// a new release that share a store would each keep redoing the other's work.
func refuseNewerDerivation(source string, derivation int64) error {
	if derivation <= record.Derivation {
		return nil
	}
	return fault.UnknownSchema.Errorf("unknown-schema: %s was derived by a newer lanes-index (rules %d, and these are %d), "+
		"so it was left alone; upgrade lanes-index", source, derivation, record.Derivation)
}

// unmigratedCheckpoint returns as much of a source's checkpoint as the table provenance holds, for a store that lacks
// some of this binary's tables. A dry run needs this, since it may not migrate the store first.
func (s *Store) unmigratedCheckpoint(ctx context.Context, source string) (Checkpoint, error) {
	if !s.migrator.Has("provenance") {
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

// IndexedCommits maps every source to the commit in its provenance.
func (s *Store) IndexedCommits(ctx context.Context) (map[string]string, error) {
	commits := map[string]string{}
	if !s.migrator.Has("provenance") {
		return commits, nil
	}
	rows, err := s.conn.ListProvenance(ctx)
	for _, row := range rows {
		commits[row.Source] = record.Value(row.CommitSHA)
	}
	return commits, s.explain(err)
}
