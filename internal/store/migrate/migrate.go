package store

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"lanes-index/internal/record"
	"lanes-index/migrations"
)

// Step is one goose file, run in one direction.
type Step struct {
	File    string
	Down    bool
	version int64
	schema  int64
}

// Migration is what brings a store to a schema.
type Migration struct {
	From, To int64    // From is 0 for a store with no schema
	Missing  []string // what schema From should have had
	Steps    []Step
	Warnings []string
}

func (s *Store) migrationFiles() []Step {
	names, _ := fs.Glob(migrations.Files, s.dialect+"/*.sql") // the pattern is valid
	steps := make([]Step, len(names))
	for i, name := range names {
		steps[i].File = path.Base(name)
		if _, err := fmt.Sscanf(steps[i].File, "%d_schema%d_", &steps[i].version, &steps[i].schema); err != nil {
			panic("migration " + name + " is not named NNNNN_schemaS_what.sql")
		}
	}
	return steps
}

// Plan says what Migrate would do, or why it would refuse. It changes nothing.
func (s *Store) Plan(to int64) (Migration, error) {
	m := Migration{From: max(s.catalog.version, 0), To: to}
	if m.From > 0 || s.catalog.has("provenance") {
		m.Missing = s.catalog.lacks(append(tablesOf(m.From), indexesOf(m.From)...))
	}
	// The Python indexer's stores never had goose's table.
	tracked := s.catalog.has(gooseTable)
	if m.From > 1 && !tracked {
		m.Missing = append(m.Missing, gooseTable)
	}
	if m.From == to && len(m.Missing) == 0 {
		return m, nil
	}
	replay := len(m.Missing) > 0 || !tracked
	files := s.migrationFiles()
	for _, step := range files {
		if step.schema <= max(m.From, to) && (replay || step.schema > m.From) {
			m.Steps = append(m.Steps, step)
		}
	}
	for _, step := range slices.Backward(files) {
		if to < step.schema && step.schema <= m.From {
			step.Down = true
			m.Steps = append(m.Steps, step)
		}
	}
	return m, s.engine.mayMigrate()
}

// Prepare migrates a store that is absent, damaged or older, and sends a current one nothing.
func (s *Store) Prepare(ctx context.Context) (Migration, error) {
	if m, err := s.Plan(record.Schema); err != nil || len(m.Steps) == 0 {
		return m, err
	}
	return s.Migrate(ctx, record.Schema)
}

// Migrate brings the store to a schema and lets the reader read it, all in one transaction.
func (s *Store) Migrate(ctx context.Context, to int64) (Migration, error) {
	if err := s.engine.beforeMigrating(ctx); err != nil {
		return Migration{}, s.explain(err)
	}
	m, err := s.migrateInTransaction(ctx, to)
	if err != nil {
		s.engine.rollback()
		return Migration{}, s.explain(s.engine.explainFailedMigration(ctx, err))
	}
	return m, nil
}

func (s *Store) migrateInTransaction(ctx context.Context, to int64) (Migration, error) {
	if err := s.engine.begin(ctx, exclusive); err != nil {
		return Migration{}, err
	}
	// Another process may have migrated while we waited for our turn.
	if err := s.inspect(ctx); err != nil {
		return Migration{}, err
	}
	m, err := s.Plan(to)
	if err == nil && len(m.Steps) > 0 {
		err = s.applySteps(ctx, m)
	}
	if err != nil {
		return m, err
	}
	if m.Warnings, err = s.engine.grantReader(ctx); err != nil {
		return m, err
	}
	return m, s.engine.commit(ctx)
}

func (s *Store) applySteps(ctx context.Context, m Migration) error {
	before := s.catalog
	if err := s.runGoose(ctx, m.Steps); err != nil {
		return err
	}
	if err := s.inspect(ctx); err != nil || !s.catalog.has("derivations") {
		return err
	}
	// No source may go on believing that it is current. Its provenance stays, so it cannot fall back.
	sources, err := s.q.provenance(ctx)
	for _, source := range sources {
		tables := record.TablesOf(source.Source)
		if err != nil || len(tables) == 0 {
			continue
		}
		var rowsLost int64
		for _, table := range tables {
			isNew := m.From > 0 && !slices.Contains(tablesOf(m.From), string(table))
			if !before.has(string(table)) && !isNew {
				rowsLost = 1
			}
		}
		err = s.q.InvalidateDerivation(ctx, source.Source, rowsLost)
	}
	return err
}
