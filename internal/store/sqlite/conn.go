package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"lanes-index/db/sqlitedb"
	"lanes-index/internal/deadline"
	"lanes-index/internal/fault"
	"lanes-index/internal/quote"
	"lanes-index/internal/record"
)

// ErrCorrupt is wrapped by the error of a SQLite file that is damaged or is no database.
var ErrCorrupt = errors.New("is corrupt")

// sqliteStore is one connection to a file. It is also the DBTX of the sqlc code.
type sqliteStore struct {
	*sql.Conn
	db       *sql.DB
	path     string
	access   Access
	file     os.FileInfo // nil for the empty stand-in of a dry run
	prepared map[string]*sql.Stmt
	inTx     bool
}

func openSQLite(ctx context.Context, path string, access Access) (backend, queries, error) {
	s := &sqliteStore{path: path, access: access}
	err := s.findFile(ctx)
	if err == nil {
		err = s.connect(ctx)
	}
	if access == AsWriter && walFailed(err) {
		err = s.leaveWAL(ctx)
	}
	if err != nil && !fault.HasKind(err) {
		err = s.explain(err)
	}
	return s, sqliteQueries(sqlitedb.New(s)), err
}

// connect opens the file and reads its schema, which is when a bad mount or file shows.
func (s *sqliteStore) connect(ctx context.Context, pragmas ...string) error {
	pragmas = append(pragmas, fmt.Sprintf("busy_timeout(%d)", deadline.Or(lockDeadline).Milliseconds()), "temp_store(memory)")
	if s.access != AsWriter {
		// Not mode=ro: only a connection that may write removes the WAL's files as it closes.
		pragmas = append(pragmas, "query_only(1)")
	}
	options := url.Values{"mode": {"rw"}, "_pragma": pragmas}
	if s.file == nil {
		options.Set("mode", "memory")
	}
	// Through url.URL, or a ?, # or % in the path would open another file.
	connector, err := sqlite.NewConnector((&url.URL{Scheme: "file", Path: s.path, RawQuery: options.Encode()}).String())
	if err != nil {
		return err
	}
	s.db, s.prepared = sql.OpenDB(connector), map[string]*sql.Stmt{}
	if s.Conn, err = s.db.Conn(ctx); err == nil {
		// This pragma reads the schema. A cache above these 2 MB costs more to fill than it saves.
		err = s.execDDL(ctx, "PRAGMA cache_size = -2000")
	}
	if err != nil {
		s.close()
	}
	return err
}

// ExecContext prepares each statement of a write once, rather than once for each row.
func (s *sqliteStore) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, ok := s.prepared[query]
	if !ok {
		var err error
		if statement, err = s.PrepareContext(ctx, query); err != nil {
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

func nullable[T any](column *T) any {
	if column == nil {
		return nil
	}
	return *column
}

func (s *sqliteStore) execDDL(ctx context.Context, statement string, args ...any) error {
	_, err := s.Conn.ExecContext(ctx, statement, args...)
	return err
}

func (s *sqliteStore) begin(ctx context.Context, kind transaction) error {
	statement := "BEGIN"
	if kind == exclusive {
		statement = "BEGIN IMMEDIATE"
	}
	err := s.execDDL(ctx, statement)
	s.inTx = err == nil
	return err
}

func (s *sqliteStore) commit(ctx context.Context) error {
	if err := s.execDDL(ctx, "COMMIT"); err != nil {
		return err
	}
	s.inTx = false
	return s.vanished()
}

func (s *sqliteStore) rollback() {
	if s.inTx {
		s.inTx = false
		_ = s.execDDL(context.Background(), "ROLLBACK") // some errors have rolled back already
	}
}

func (s *sqliteStore) close() {
	for _, statement := range s.prepared {
		_ = statement.Close()
	}
	if s.Conn != nil {
		s.rollback()
		_ = s.Close()
	}
	_ = s.db.Close() // what was committed is in the WAL, whatever becomes of the checkpoint
	s.Conn, s.prepared = nil, nil
}

func (s *sqliteStore) relations(ctx context.Context) ([]string, error) {
	// sqlc does not know SQLite's catalog.
	var names string
	err := s.QueryRowContext(ctx, "SELECT coalesce(group_concat(name, char(31)), '') FROM sqlite_master").Scan(&names)
	return strings.Split(names, record.US), err
}

// A file has no roles.
func (*sqliteStore) mayRead([]string) error                        { return nil }
func (*sqliteStore) mayMigrate() error                             { return nil }
func (*sqliteStore) grantReader(context.Context) ([]string, error) { return nil, nil }

func (*sqliteStore) explainFailedMigration(_ context.Context, err error) error { return err }

func sqliteCode(err error) (primary, extended int) {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff, e.Code()
	}
	return 0, 0
}

func (s *sqliteStore) explain(err error) error {
	if gone := s.vanished(); gone != nil {
		return gone
	}
	switch code, _ := sqliteCode(err); code {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return s.corrupt(err)
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
		return fault.Unreachable.Errorf("the store %s is locked by another program: %w; end that program's transaction and try again", s.path, err)
	case sqlite3.SQLITE_FULL:
		return fault.Unreachable.Errorf("the disk that holds %s is full: %w; free some space and try again", s.path, err)
	case sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM:
		return fault.Unreachable.Errorf("the store %s cannot be read or written: %w; check its disk's free space, "+
			"and the permissions of the file and its folder", s.path, err)
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return fault.Unreachable.Errorf("the store %s did not answer in time: %w; it may be locked, so try again", s.path, err)
	}
	return fault.Unreachable.Errorf("the store %s failed: %w; if a table was altered by hand, drop it and run `lanes-index reconcile`", s.path, err)
}

func (s *sqliteStore) corrupt(cause error) error {
	return fault.Unreachable.Errorf("the store %s %w: %w; `lanes-index reconcile --reset` moves it aside and builds a new one",
		s.path, ErrCorrupt, cause)
}

// CheckIntegrity finds damage in parts of a SQLite file that no query has touched.
func (s *Store) CheckIntegrity(ctx context.Context) error {
	file, ok := s.engine.(*sqliteStore)
	if !ok {
		return nil
	}
	var verdict string
	if err := file.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict); err != nil || verdict == "ok" {
		return s.explain(err)
	}
	return file.corrupt(errors.New(quote.Excerpt(verdict)))
}
