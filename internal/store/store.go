// Package store keeps the index in SQLite or Postgres, and is the only package
// that sees a driver. Rows and provenance change in one transaction, and every
// error that leaves it has a fault.Kind and names its cause.
package store

import (
	"context"
	"slices"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/record"
)

// Access is what a process may do to the store.
type Access int

// The kinds of access.
const (
	asReader Access = iota // see Read
	// AsWriter creates a missing SQLite file.
	AsWriter
	// AsDryRun looks through the writer's eyes and changes nothing; a missing store is empty.
	AsDryRun
)

const (
	lockDeadline      = 10 * time.Second
	statementDeadline = 30 * time.Second
)

type transaction int

const (
	snapshot  transaction = iota // read-only, and one image throughout
	exclusive                    // one writer or migration at a time
)

// backend is what differs between the two engines.
type backend interface {
	begin(ctx context.Context, kind transaction) error
	commit(ctx context.Context) error
	rollback()
	close()
	// explain gives a driver's error its kind, its cause and the next step.
	explain(err error) error

	// relations lists the tables, views and indexes that exist.
	relations(ctx context.Context) ([]string, error)
	// mayRead refuses if the relations last listed include one that we cannot select from.
	mayRead(tables []string) error
	// mayMigrate refuses if the role lacks what DDL needs.
	mayMigrate() error
	beforeMigrating(ctx context.Context) error
	execDDL(ctx context.Context, statement string, args ...any) error
	// explainFailedMigration runs after the rollback, and may look at the store again.
	explainFailedMigration(ctx context.Context, err error) error
	// grantReader runs inside a transaction; its warnings name what it could not grant.
	grantReader(ctx context.Context) (warnings []string, err error)

	adHoc(ctx context.Context, statement string, result *Result) error
}

// Store is one connection to the index. It is not safe for concurrent use.
type Store struct {
	engine  backend
	q       queries
	dialect string
	catalog catalog
}

// Open connects and inspects the store. The caller must Close it.
func Open(ctx context.Context, cfg config.Config, access Access) (*Store, error) {
	s := &Store{dialect: cfg.Store}
	var err error
	if cfg.Store == config.Postgres {
		s.engine, s.q, err = openPostgres(ctx, cfg, access)
	} else {
		s.engine, s.q, err = openSQLite(ctx, cfg.SQLite, access)
	}
	if err != nil {
		return nil, err
	}
	if access == asReader {
		err = s.engine.begin(ctx, snapshot)
	}
	if err == nil {
		err = s.inspect(ctx)
	}
	if err != nil {
		s.Close()
		return nil, s.explain(err)
	}
	return s, nil
}

// Close ends the connection, and with it any open transaction.
func (s *Store) Close() { s.engine.close() }

func (s *Store) explain(err error) error {
	if err == nil || fault.HasKind(err) {
		return err
	}
	return s.engine.explain(err)
}

// catalog is what the store was found to hold.
type catalog struct {
	relations []string
	version   int64 // 0 without a version row
}

func (c catalog) has(relation string) bool { return slices.Contains(c.relations, relation) }

func (c catalog) lacks(wanted []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), c.has)
}

// inspect reads the catalog, and refuses a store that is newer than this binary.
func (s *Store) inspect(ctx context.Context) (err error) {
	s.catalog = catalog{}
	if s.catalog.relations, err = s.engine.relations(ctx); err != nil || !s.catalog.has(versionTable) {
		return err
	}
	if err := s.engine.mayRead([]string{versionTable}); err != nil {
		return err
	}
	if s.catalog.version, err = s.q.SchemaVersion(ctx); err == nil && s.catalog.version > record.Schema {
		return fault.UnknownSchema.Errorf("unknown-schema: the store has schema %d and this lanes-index knows schema %d, "+
			"so it was neither read nor written; upgrade lanes-index", s.catalog.version, record.Schema)
	}
	return err
}

const (
	versionTable = "schema_version"
	gooseTable   = "goose_db_version"
)

// tablesOf lists the tables and views of a schema. A test holds it, and indexesOf,
// to what the migrations create.
func tablesOf(schema int64) []string {
	tables := []string{
		versionTable, "provenance", "source_files", "lanes", "log_lines", "register_lines", "lane_aliases",
		"transcript_pointers", "worktrees", "swap_states", "job_summaries", "holds",
	}
	if schema >= 2 {
		tables = append(tables, "register_notes", "derivations")
	}
	return tables
}

func indexesOf(schema int64) []string {
	indexes := []string{"log_lines_by_object"}
	if schema >= 2 {
		indexes = append(indexes,
			"log_lines_by_lane", "transcript_pointers_by_lane", "register_lines_by_ordinal", "register_notes_by_ordinal")
	}
	return indexes
}
