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

// Conn is one connection to a SQLite file. It implements driver.Conn.
type Conn struct {
	sqlitedb.Adapter
	session
	pool   *sql.DB
	path   string
	access driver.Access
	// fileInfo identifies the file that was opened. It is nil in a dry run on a missing file, which uses an empty
	// database in memory instead.
	fileInfo os.FileInfo
	inTx     bool
	// statementAbandoned means that a statement which could not be interrupted is still running on the session.
	statementAbandoned bool
}

// Open connects to the file at path.
func Open(ctx context.Context, path string, access driver.Access) (driver.Conn, error) {
	c := &Conn{path: path, access: access}
	c.Adapter = sqlitedb.Adapter{Queries: sqlitedb.New(&c.session)}
	err := c.statOrCreateFile(ctx)
	if err != nil {
		return nil, err
	}
	err = c.connect(ctx)
	if access == driver.AsWriter && c.isWALUnsupported(err) {
		err = c.leaveWAL(ctx)
	}
	if err != nil {
		return nil, c.Explain(err)
	}
	return c, nil
}

// connect opens the file and reads its schema, so that a bad mount or a bad file fails here.
func (c *Conn) connect(ctx context.Context, pragmas ...string) error {
	pragmas = append(pragmas, fmt.Sprintf("busy_timeout(%d)", deadline.Or(driver.LockDeadline).Milliseconds()), "temp_store(memory)")
	if c.access != driver.AsWriter {
		// Use query_only rather than mode=ro: only a connection that may write removes the WAL's files as it closes.
		pragmas = append(pragmas, "query_only(1)")
	}
	options := url.Values{"mode": {"rw"}, "_pragma": pragmas}
	if c.fileInfo == nil {
		options.Set("mode", "memory")
	}
	// Build the address with url.URL, or a ?, # or % in the path would open another file.
	connector, err := engine.NewConnector((&url.URL{Scheme: "file", Path: c.path, RawQuery: options.Encode()}).String())
	if err != nil {
		return err
	}
	c.pool = sql.OpenDB(connector)
	conn, err := c.pool.Conn(ctx)
	if err == nil {
		c.session = session{conn, map[string]*sql.Stmt{}}
		// This pragma makes SQLite read the schema. It limits the page cache to 2 MB, since a larger cache costs more
		// time to fill than it saves.
		err = c.Execute(ctx, "PRAGMA cache_size = -2000")
	}
	if err != nil {
		c.Close()
	}
	return err
}

// Batching returns small batches, since a local file has no round trips to save and small batches save memory.
func (*Conn) Batching() driver.Batching { return driver.Batching{Read: 1000, Write: 1} }

// Execute runs a statement at once, without keeping it prepared.
func (c *Conn) Execute(ctx context.Context, statement string, args ...any) error {
	_, err := c.Conn.ExecContext(ctx, statement, args...)
	return err
}

// Begin starts a transaction. An Exclusive transaction takes the file's write lock at once.
func (c *Conn) Begin(ctx context.Context, kind driver.Transaction) error {
	statement := "BEGIN"
	if kind == driver.Exclusive {
		statement = "BEGIN IMMEDIATE"
	}
	err := c.Execute(ctx, statement)
	c.inTx = err == nil
	return err
}

// Commit commits the open transaction, and then fails if the file has been deleted or replaced.
func (c *Conn) Commit(ctx context.Context) error {
	if err := c.Execute(ctx, "COMMIT"); err != nil {
		return err
	}
	c.inTx = false
	return c.checkFileStillThere()
}

// Rollback undoes the open transaction, if there is one.
func (c *Conn) Rollback() {
	if c.inTx {
		c.inTx = false
		_ = c.Execute(context.Background(), "ROLLBACK") // After some errors SQLite has rolled back already.
	}
}

// Close rolls back any open transaction and closes the file. It does nothing if Select has given up on a statement that
// is still running.
func (c *Conn) Close() {
	if c.statementAbandoned {
		return
	}
	for _, statement := range c.prepared {
		_ = statement.Close()
	}
	if c.Conn != nil {
		c.Rollback()
		_ = c.Conn.Close()
	}
	// Closing checkpoints the WAL. That may fail harmlessly, since whatever was committed is safe in the WAL.
	_ = c.pool.Close()
	c.session = session{}
}

// session is the connection through which sqlc's generated code runs its queries: sqlc's DBTX interface.
type session struct {
	*sql.Conn
	prepared map[string]*sql.Stmt
}

// ExecContext runs a statement and keeps it prepared, so that a write prepares it once rather than once for each row.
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
	// Dereference the pointers here, since database/sql would do so by slower reflection.
	for i, arg := range args {
		switch column := arg.(type) {
		case *string:
			args[i] = valueOrNil(column)
		case *int64:
			args[i] = valueOrNil(column)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Leave out ctx, since the driver would start a goroutine for each statement to watch a cancellable context.
	return statement.ExecContext(context.Background(), args...)
}

// QueryContext runs one of the program's own queries. Once started, the query cannot be cancelled, since the driver
// would otherwise watch the context anew for every row.
func (s *session) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.Conn.QueryContext(context.WithoutCancel(ctx), query, args...)
}

func valueOrNil[T any](column *T) any {
	if column == nil {
		return nil
	}
	return *column
}

// BeginWrite starts an Exclusive transaction whatever the source, since a SQLite file has one writer at a time.
func (c *Conn) BeginWrite(ctx context.Context, _ string) error { return c.Begin(ctx, driver.Exclusive) }

// Together runs the tasks one after another, since a local file has no round trips to share.
func (*Conn) Together(_ context.Context, tasks []func()) {
	for _, task := range tasks {
		task()
	}
}
