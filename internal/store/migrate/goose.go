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
	gooseDB := sql.OpenDB(gooseConnection{execute})
	defer gooseDB.Close()
	defaultStore, err := database.NewStore(dialect, driver.GooseTable)
	if err != nil {
		return err
	}
	versions := &gooseVersionStore{Store: defaultStore, tableExists: m.Has(driver.GooseTable), applied: append([]int64{0}, m.recordedVersions...)}
	for _, version := range plan.unrecordedVersions {
		if err := versions.Insert(ctx, gooseDB, database.InsertRequest{Version: version}); err != nil {
			return err
		}
	}
	files, err := fs.Sub(migrations.Files, m.cfg.Store)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectCustom, gooseDB, files,
		goose.WithStore(versions), goose.WithIsolateDDL(true), goose.WithAllowOutofOrder(true), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	_, err = provider.UpTo(ctx, m.lastVersionOf(plan.To))
	if err == nil {
		_, err = provider.DownTo(ctx, m.lastVersionOf(plan.To))
	}
	if partial, ok := errors.AsType[*goose.PartialError](err); ok {
		return partial.Err
	}
	return err
}

// gooseVersionStore answers goose's questions about its version table from what Inspect read under the migration's
// lock. It puts off creating that table until the first row is inserted. Goose would create the table at once, before
// the first migration has created the Postgres schema that must hold it.
type gooseVersionStore struct {
	database.Store
	tableExists bool
	applied     []int64
}

func (s *gooseVersionStore) Insert(ctx context.Context, conn database.DBTxConn, row database.InsertRequest) error {
	if !s.tableExists {
		s.tableExists = true
		if err := s.CreateVersionTable(ctx, conn); err != nil {
			return err
		}
		// The goose command-line tool expects its table to start with a row for version 0.
		if err := s.Store.Insert(ctx, conn, database.InsertRequest{}); err != nil {
			return err
		}
	}
	s.applied = append(s.applied, row.Version)
	return s.Store.Insert(ctx, conn, row)
}

func (s *gooseVersionStore) GetMigration(_ context.Context, _ database.DBTxConn, version int64) (*database.GetMigrationResult, error) {
	if !slices.Contains(s.applied, version) {
		return nil, database.ErrVersionNotFound
	}
	return &database.GetMigrationResult{IsApplied: true}, nil
}

func (s *gooseVersionStore) GetLatestVersion(context.Context, database.DBTxConn) (int64, error) {
	return slices.Max(s.applied), nil
}

func (s *gooseVersionStore) ListMigrations(context.Context, database.DBTxConn) ([]*database.ListMigrationsResult, error) {
	latestFirst := slices.Sorted(slices.Values(s.applied))
	slices.Reverse(latestFirst)
	return lists.Map(latestFirst, func(version int64) *database.ListMigrationsResult {
		return &database.ListMigrationsResult{Version: version, IsApplied: true}
	}), nil
}

// gooseConnection presents our open connection to goose as a database/sql driver, so that every migration file, the
// version rows and the grants commit together or not at all.
type gooseConnection struct{ execute executor }

var errOnlyExec = errors.New("a migration can only execute statements")

func (c gooseConnection) Connect(context.Context) (sqldriver.Conn, error) { return c, nil }
func (c gooseConnection) Driver() sqldriver.Driver                        { return c }
func (c gooseConnection) Open(string) (sqldriver.Conn, error)             { return c, nil }
func (gooseConnection) Prepare(string) (sqldriver.Stmt, error)            { return nil, errOnlyExec }
func (gooseConnection) Begin() (sqldriver.Tx, error)                      { return nil, errOnlyExec }
func (gooseConnection) Close() error                                      { return nil }

func (c gooseConnection) ExecContext(ctx context.Context, statement string, args []sqldriver.NamedValue) (sqldriver.Result, error) {
	values := lists.Map(args, func(arg sqldriver.NamedValue) any { return arg.Value })
	return sqldriver.ResultNoRows, c.execute(ctx, statement, values...)
}
