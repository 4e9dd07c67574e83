// Package sqlite keeps the index in one file, through a driver that needs no cgo.
package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"

	engine "modernc.org/sqlite"

	"lanes-index/db/sqlitedb"
	"lanes-index/internal/deadline"
	"lanes-index/internal/store/driver"
)

// Conn is one connection to a file.
type Conn struct {
	sqlitedb.Adapter
	session
	pool   *sql.DB
	path   string
	access driver.Access
	file   os.FileInfo // nil for the empty stand-in of a dry run
	inTx   bool
	// abandoned is set while a statement that could not be interrupted still has the session.
	abandoned bool
}

// Open connects to the file at path.
func Open(ctx context.Context, path string, access driver.Access) (driver.Conn, error) {
	c := &Conn{path: path, access: access}
	c.Adapter = sqlitedb.Adapter{Queries: sqlitedb.New(&c.session)}
	err := c.findFile(ctx)
	if err != nil {
		return nil, err
	}
	err = c.connect(ctx)
	if access == driver.AsWriter && c.walFailed(err) {
		err = c.leaveWAL(ctx)
	}
	if err != nil {
		return nil, c.Explain(err)
	}
	return c, nil
}

// connect opens the file and reads its schema, which is when a bad mount or file shows.
func (c *Conn) connect(ctx context.Context, pragmas ...string) error {
	pragmas = append(pragmas, fmt.Sprintf("busy_timeout(%d)", deadline.Or(driver.LockDeadline).Milliseconds()), "temp_store(memory)")
	if c.access != driver.AsWriter {
		// Not mode=ro: only a connection that may write removes the WAL's files as it closes.
		pragmas = append(pragmas, "query_only(1)")
	}
	options := url.Values{"mode": {"rw"}, "_pragma": pragmas}
	if c.file == nil {
		options.Set("mode", "memory")
	}
	// Through url.URL, or a ?, # or % in the path would open another file.
	connector, err := engine.NewConnector((&url.URL{Scheme: "file", Path: c.path, RawQuery: options.Encode()}).String())
	if err != nil {
		return err
	}
	c.pool = sql.OpenDB(connector)
	conn, err := c.pool.Conn(ctx)
	if err == nil {
		c.session = session{conn, map[string]*sql.Stmt{}}
		// This pragma reads the schema. A cache above these 2 MB costs more to fill than it saves.
		err = c.Execute(ctx, "PRAGMA cache_size = -2000")
	}
	if err != nil {
		c.Close()
	}
	return err
}

// Batching implements driver.Conn.
func (*Conn) Batching() driver.Batching { return driver.Batching{Read: 1000, Write: 1} }

// Execute implements driver.Migrator.
func (c *Conn) Execute(ctx context.Context, statement string, args ...any) error {
	_, err := c.Conn.ExecContext(ctx, statement, args...)
	return err
}

// Begin implements driver.Transactor.
func (c *Conn) Begin(ctx context.Context, kind driver.Transaction) error {
	statement := "BEGIN"
	if kind == driver.Exclusive {
		statement = "BEGIN IMMEDIATE"
	}
	err := c.Execute(ctx, statement)
	c.inTx = err == nil
	return err
}

// Commit implements driver.Transactor.
func (c *Conn) Commit(ctx context.Context) error {
	if err := c.Execute(ctx, "COMMIT"); err != nil {
		return err
	}
	c.inTx = false
	return c.vanished()
}

// Rollback implements driver.Transactor.
func (c *Conn) Rollback() {
	if c.inTx {
		c.inTx = false
		_ = c.Execute(context.Background(), "ROLLBACK") // some errors have rolled back already
	}
}

// Close implements driver.Transactor.
func (c *Conn) Close() {
	if c.abandoned {
		return
	}
	for _, statement := range c.prepared {
		_ = statement.Close()
	}
	if c.Conn != nil {
		c.Rollback()
		_ = c.Conn.Close()
	}
	_ = c.pool.Close() // what was committed is in the WAL, whatever becomes of the checkpoint
	c.session = session{}
}

// session is the DBTX of the sqlc code.
type session struct {
	*sql.Conn
	prepared map[string]*sql.Stmt
}

// ExecContext prepares each statement of a write once, rather than once for each row.
func (s *session) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, ok := s.prepared[query]
	if !ok {
		var err error
		statement, err = s.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		s.prepared[query] = statement
	}
	// database/sql would take these pointers apart by reflection.
	for i, arg := range args {
		switch column := arg.(type) {
		case *string:
			args[i] = nullable(column)
		case *int64:
			args[i] = nullable(column)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// The driver watches a cancellable context with a goroutine per statement.
	return statement.ExecContext(context.Background(), args...)
}

// QueryContext lets one of our own queries finish, since the driver would watch the context anew for every row.
func (s *session) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.Conn.QueryContext(context.WithoutCancel(ctx), query, args...)
}

func nullable[T any](column *T) any {
	if column == nil {
		return nil
	}
	return *column
}

// BeginWrite implements driver.Transactor. A file has one writer at a time.
func (c *Conn) BeginWrite(ctx context.Context, _ string) error { return c.Begin(ctx, driver.Exclusive) }

// Together implements driver.Conn. There are no round trips to share.
func (*Conn) Together(_ context.Context, tasks []func()) {
	for _, task := range tasks {
		task()
	}
}
