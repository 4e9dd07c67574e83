package migrate

import (
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"io/fs"
	"slices"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"

	"lanes-index/internal/config"
	"lanes-index/internal/lists"
	"lanes-index/internal/store/driver"
	"lanes-index/migrations"
)

// runGoose has goose take the store to the plan's schema, inside the open transaction.
func (m *Migrator) runGoose(ctx context.Context, plan Plan, execute executor) error {
	dialect := goose.DialectSQLite3
	if m.cfg.Store == config.Postgres {
		dialect = goose.DialectPostgres
	}
	lent := sql.OpenDB(lentConnection{execute})
	defer lent.Close()
	stock, err := database.NewStore(dialect, driver.GooseTable)
	if err != nil {
		return err
	}
	versions := &versionStore{Store: stock, exists: m.Has(driver.GooseTable), applied: append([]int64{0}, m.recorded...)}
	for _, version := range plan.unrecorded {
		if err := versions.Insert(ctx, lent, database.InsertRequest{Version: version}); err != nil {
			return err
		}
	}
	files, err := fs.Sub(migrations.Files, m.cfg.Store)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectCustom, lent, files,
		goose.WithStore(versions), goose.WithIsolateDDL(true), goose.WithAllowOutofOrder(true), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	_, err = provider.UpTo(ctx, m.lastOf(plan.To))
	if err == nil {
		_, err = provider.DownTo(ctx, m.lastOf(plan.To))
	}
	if partial, ok := errors.AsType[*goose.PartialError](err); ok {
		return partial.Err
	}
	return err
}

// versionStore is goose's table, as Inspect read it under the lock. The table is created with its
// first row, because goose would create it before the migration that creates the schema to hold it.
type versionStore struct {
	database.Store
	exists  bool
	applied []int64
}

func (s *versionStore) Insert(ctx context.Context, conn database.DBTxConn, row database.InsertRequest) error {
	if !s.exists {
		s.exists = true
		if err := s.CreateVersionTable(ctx, conn); err != nil {
			return err
		}
		// The goose command expects its table to start at 0.
		if err := s.Store.Insert(ctx, conn, database.InsertRequest{}); err != nil {
			return err
		}
	}
	s.applied = append(s.applied, row.Version)
	return s.Store.Insert(ctx, conn, row)
}

func (s *versionStore) GetMigration(_ context.Context, _ database.DBTxConn, version int64) (*database.GetMigrationResult, error) {
	if !slices.Contains(s.applied, version) {
		return nil, database.ErrVersionNotFound
	}
	return &database.GetMigrationResult{IsApplied: true}, nil
}

func (s *versionStore) GetLatestVersion(context.Context, database.DBTxConn) (int64, error) {
	return slices.Max(s.applied), nil
}

func (s *versionStore) ListMigrations(context.Context, database.DBTxConn) ([]*database.ListMigrationsResult, error) {
	latestFirst := slices.Sorted(slices.Values(s.applied))
	slices.Reverse(latestFirst)
	return lists.Map(latestFirst, func(version int64) *database.ListMigrationsResult {
		return &database.ListMigrationsResult{Version: version, IsApplied: true}
	}), nil
}

// lentConnection shows our connection to goose as a database/sql driver, so that
// every file, the version rows and the grants commit together or not at all.
type lentConnection struct{ execute executor }

var errOnlyExec = errors.New("a migration can only execute statements")

func (c lentConnection) Connect(context.Context) (sqldriver.Conn, error) { return c, nil }
func (c lentConnection) Driver() sqldriver.Driver                        { return c }
func (c lentConnection) Open(string) (sqldriver.Conn, error)             { return c, nil }
func (lentConnection) Prepare(string) (sqldriver.Stmt, error)            { return nil, errOnlyExec }
func (lentConnection) Begin() (sqldriver.Tx, error)                      { return nil, errOnlyExec }
func (lentConnection) Close() error                                      { return nil }

func (c lentConnection) ExecContext(ctx context.Context, statement string, args []sqldriver.NamedValue) (sqldriver.Result, error) {
	values := lists.Map(args, func(arg sqldriver.NamedValue) any { return arg.Value })
	return sqldriver.ResultNoRows, c.execute(ctx, statement, values...)
}
