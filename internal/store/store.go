// Package store keeps the index in SQLite or Postgres. Rows and provenance change in one
// transaction, and every error that leaves it has a fault.Kind and names its cause.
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
	schema   *migrate.Migrator
	batching driver.Batching
	options  Options
}

// Waiting is what to tell a person from Options.OnWait.
const Waiting = "waiting for the store, whose lock another session may hold"

// Options say how to open a store.
type Options struct {
	Access driver.Access
	// OnWait, if set, is called from another goroutine when the store keeps us waiting, as a lock does.
	OnWait func()
	// OnBlocked, if set, is told who is in a migration's way.
	OnBlocked func(who string)
	// Snapshot has everything that is asked see one state of the store. A reader always does.
	Snapshot bool
	// ToCheck opens a store for Check alone, however little of it this role may read.
	ToCheck bool
}

// Open connects and inspects the store. The caller must Close it.
func Open(ctx context.Context, cfg config.Config, options Options) (*Store, error) {
	options.Snapshot = options.Snapshot || options.Access == driver.AsReader
	s := &Store{options: options}
	defer s.watchWait()()
	var err error
	if cfg.Store == config.Postgres {
		s.conn, err = postgres.Open(ctx, cfg, options.Access)
	} else {
		s.conn, err = sqlite.Open(ctx, cfg.SQLite, options.Access)
	}
	if err != nil {
		return nil, err
	}
	s.schema, s.batching = migrate.New(s.conn, cfg), s.conn.Batching()
	if options.Snapshot {
		err = s.conn.Begin(ctx, driver.Snapshot)
	}
	if err == nil && !options.ToCheck {
		err = s.schema.Inspect(ctx)
	}
	if err != nil {
		s.Close()
		return nil, s.explain(err)
	}
	return s, nil
}

// CheckLogin refuses a URL that is needed and is absent or malformed, without connecting.
func CheckLogin(cfg config.Config, login config.Login) error {
	if cfg.Store != config.Postgres {
		return nil
	}
	return postgres.CheckLogin(login)
}

// Close ends the connection, and with it any open transaction.
func (s *Store) Close() { s.conn.Close() }

func (s *Store) explain(err error) error {
	if err == nil || fault.HasKind(err) {
		return err
	}
	return s.conn.Explain(err)
}

// watchWait tells of a wait that has not ended within a moment.
func (s *Store) watchWait() (ended func()) {
	if s.options.OnWait == nil {
		return func() {}
	}
	timer := time.AfterFunc(800*time.Millisecond, s.options.OnWait)
	return func() { timer.Stop() }
}

// Plan says what Migrate would do, or why it would refuse.
func (s *Store) Plan(ctx context.Context, goal migrate.Goal) (migrate.Plan, error) {
	plan, err := s.schema.Plan(ctx, goal)
	return plan, s.explain(err)
}

// Migrate brings the store to a schema, and lets the reader read it.
func (s *Store) Migrate(ctx context.Context, goal migrate.Goal) (migrate.Plan, error) {
	locked := s.watchWait()
	defer locked()
	plan, err := s.schema.Apply(ctx, goal, migrate.Watcher{Locked: locked, Blocked: s.options.OnBlocked})
	return plan, s.explain(err)
}

// Script has the SQL that Migrate would send.
func (s *Store) Script(ctx context.Context, goal migrate.Goal) (migrate.Plan, string, error) {
	plan, script, err := s.schema.Script(ctx, goal)
	return plan, script, s.explain(err)
}

// Check compares the store with what the migrations build. It looks at one snapshot, so that a migration beside it is no drift.
func (s *Store) Check(ctx context.Context, schema int64) (migrate.Findings, error) {
	if !s.options.Snapshot {
		if err := s.conn.Begin(ctx, driver.Snapshot); err != nil {
			return migrate.Findings{}, s.explain(err)
		}
		defer s.conn.Rollback()
	}
	findings, err := s.schema.Check(ctx, schema)
	return findings, s.explain(err)
}

// Prepare migrates a store that is absent, damaged or, if it is SQLite, older, and sends a sound one nothing.
func (s *Store) Prepare(ctx context.Context, goal migrate.Goal) (migrate.Plan, error) {
	plan, err := s.Plan(ctx, goal)
	if err != nil || plan.Empty() {
		return plan, err
	}
	return s.Migrate(ctx, goal)
}

// CheckSchema fails unless the store has the whole of this binary's schema.
func (s *Store) CheckSchema() error { return s.schema.CheckReadable() }

// CheckIntegrity finds damage in parts of the store that no query has touched.
func (s *Store) CheckIntegrity(ctx context.Context) error {
	return s.explain(s.conn.CheckIntegrity(ctx))
}
