package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io/fs"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"

	"lanes-index/internal/config"
	"lanes-index/migrations"
)

// runGoose runs the steps inside the open transaction and records them in goose's table.
//
// Plan chooses the steps, not goose, which would take a store with a dropped table for
// current, and would create its own table before the Postgres schema that must hold it.
func (s *Store) runGoose(ctx context.Context, steps []Step) error {
	dialect := goose.DialectSQLite3
	if s.dialect == config.Postgres {
		dialect = goose.DialectPostgres
	}
	db := sql.OpenDB(lentConnection{s.engine})
	defer db.Close()
	files, err := fs.Sub(migrations.Files, s.dialect)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files,
		goose.WithDisableVersioning(true), goose.WithIsolateDDL(true), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	for _, step := range steps {
		if _, err := provider.ApplyVersion(ctx, step.version, !step.Down); err != nil {
			if partial, ok := errors.AsType[*goose.PartialError](err); ok {
				return partial.Err
			}
			return err
		}
	}
	versions, err := database.NewStore(dialect, gooseTable)
	if err != nil {
		return err
	}
	if !s.catalog.has(gooseTable) {
		if err := versions.CreateVersionTable(ctx, db); err != nil {
			return err
		}
		steps = append([]Step{{version: 0}}, steps...) // goose expects its table to start at 0
	}
	return eachUntilError(steps, func(step Step) error {
		if err := versions.Delete(ctx, db, step.version); err != nil || step.Down {
			return err
		}
		return versions.Insert(ctx, db, database.InsertRequest{Version: step.version})
	})
}

// lentConnection shows our connection to goose as a database/sql driver, so that
// every file, the version row and the grants commit together or not at all.
type lentConnection struct{ engine backend }

var errOnlyExec = errors.New("a migration can only execute statements")

func (c lentConnection) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (c lentConnection) Driver() driver.Driver                        { return c }
func (c lentConnection) Open(string) (driver.Conn, error)             { return c, nil }
func (lentConnection) Prepare(string) (driver.Stmt, error)            { return nil, errOnlyExec }
func (lentConnection) Begin() (driver.Tx, error)                      { return nil, errOnlyExec }
func (lentConnection) Close() error                                   { return nil }

func (c lentConnection) ExecContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Result, error) {
	values := convert(args, func(arg driver.NamedValue) any { return arg.Value })
	return driver.ResultNoRows, c.engine.execDDL(ctx, statement, values...)
}
