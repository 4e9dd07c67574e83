// Package store keeps the index in SQLite or Postgres. Rows and provenance change in one transaction, and every error
// that leaves the package has a fault.Kind and names its cause.
package store

import (
	"context"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/store/driver"
	"lanes-index/internal/store/migrate"
	"lanes-index/internal/store/postgres"
	"lanes-index/internal/store/sqlite"
)

// Store is one connection to the index. It is not safe for concurrent use.
type Store struct {
	conn     driver.Conn
	migrator *migrate.Migrator
	batching driver.Batching
	options  Options
}

// Waiting is the message to show a person when Options.OnWait is called.
const Waiting = "waiting for the store, whose lock another session may hold"

// Options say how to open a store.
type Options struct {
	Access driver.Access
	// OnWait, if set, is called from another goroutine when the store is slow to answer, as it is while locked.
	OnWait func()
	// OnBlocked, if set, is called with a description of the database sessions that block a migration.
	OnBlocked func(who string)
	// Snapshot makes every query see the same state of the store. It is always on with driver.AsReader.
	Snapshot bool
	// ToCheck makes Open skip reading the store's tables and versions, so that Open succeeds even if the database role
	// may not read them. Only Store.Check may then be called.
	ToCheck bool
}

// Open connects to the configured store, and reads which tables and which schema version it has. The caller must Close
// the Store.
func Open(ctx context.Context, cfg config.Config, options Options) (*Store, error) {
	options.Snapshot = options.Snapshot || options.Access == driver.AsReader
	s := &Store{options: options}
	defer s.reportIfSlow()()
	var err error
	if cfg.Store == config.Postgres {
		s.conn, err = postgres.Open(ctx, cfg, options.Access)
	} else {
		s.conn, err = sqlite.Open(ctx, cfg.SQLite, options.Access)
	}
	if err != nil {
		return nil, err
	}
	s.migrator, s.batching = migrate.New(s.conn, cfg), s.conn.Batching()
	if options.Snapshot {
		err = s.conn.Begin(ctx, driver.Snapshot)
	}
	if err == nil && !options.ToCheck {
		err = s.migrator.Inspect(ctx)
	}
	if err != nil {
		s.Close()
		return nil, s.explain(err)
	}
	return s, nil
}

// CheckLogin fails if the store is Postgres and the login's URL is absent or malformed. It does not connect.
func CheckLogin(cfg config.Config, login config.Login) error {
	if cfg.Store != config.Postgres {
		return nil
	}
	return postgres.CheckLogin(login)
}

// Close ends the connection, and with it any open transaction.
func (s *Store) Close() { s.conn.Close() }

// explain gives an engine's error a fault.Kind, and advice on what to do next. If err is nil or already has a kind, it
// is returned unchanged.
func (s *Store) explain(err error) error {
	if err == nil || fault.HasKind(err) {
		return err
	}
	return s.conn.Explain(err)
}

// reportIfSlow calls Options.OnWait after a moment, unless the returned function has been called by then.
func (s *Store) reportIfSlow() (stop func()) {
	if s.options.OnWait == nil {
		return func() {}
	}
	timer := time.AfterFunc(800*time.Millisecond, s.options.OnWait)
	return func() { timer.Stop() }
}

// Plan returns what Migrate would do, or the error with which Migrate would refuse.
func (s *Store) Plan(ctx context.Context, goal migrate.Goal) (migrate.Plan, error) {
	plan, err := s.migrator.Plan(ctx, goal)
	return plan, s.explain(err)
}

// Migrate brings the store to the goal's schema, and grants the reader's role access to it.
func (s *Store) Migrate(ctx context.Context, goal migrate.Goal) (migrate.Plan, error) {
	stopTimer := s.reportIfSlow()
	defer stopTimer()
	plan, err := s.migrator.Apply(ctx, goal, migrate.Watcher{Locked: stopTimer, Blocked: s.options.OnBlocked})
	return plan, s.explain(err)
}

// Script returns the plan for a goal and the SQL that Migrate would send, without running that SQL.
func (s *Store) Script(ctx context.Context, goal migrate.Goal) (migrate.Plan, string, error) {
	plan, script, err := s.migrator.Script(ctx, goal)
	return plan, script, s.explain(err)
}

// Check compares the store with what the migrations build. It looks at one snapshot, so that a concurrent migration is
// not mistaken for drift.
func (s *Store) Check(ctx context.Context, schema int64) (migrate.Findings, error) {
	if !s.options.Snapshot {
		if err := s.conn.Begin(ctx, driver.Snapshot); err != nil {
			return migrate.Findings{}, s.explain(err)
		}
		defer s.conn.Rollback()
	}
	findings, err := s.migrator.Check(ctx, schema)
	return findings, s.explain(err)
}

// MigrateIfNeeded migrates a store that is absent or damaged, or a SQLite store with an older schema. It changes
// nothing in a store that is sound.
func (s *Store) MigrateIfNeeded(ctx context.Context, goal migrate.Goal) (migrate.Plan, error) {
	plan, err := s.Plan(ctx, goal)
	if err != nil || plan.Empty() {
		return plan, err
	}
	return s.Migrate(ctx, goal)
}

// CheckSchema fails unless the store has the schema version that this binary reads, with all its tables and SQL views.
func (s *Store) CheckSchema() error { return s.migrator.CheckReadable() }

// CheckIntegrity fails if the store is damaged, even in a part that no query has touched.
func (s *Store) CheckIntegrity(ctx context.Context) error {
	return s.explain(s.conn.CheckIntegrity(ctx))
}
