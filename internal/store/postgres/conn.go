package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"lanes-index/db/pgdb"
	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/record"
)

// postgresStore is one connection, as one role, to one schema.
type postgresStore struct {
	*pipeline
	q       *pgdb.Queries
	access  Access
	server  string // host and port, for messages
	reader  config.Login
	catalog []pgdb.CatalogRow // never empty once relations has run
}

func openPostgres(ctx context.Context, cfg config.Config, access Access) (backend, queries, error) {
	login := cfg.Writer
	if access == asReader {
		login = cfg.Reader
	}
	conn, server, err := connect(ctx, login)
	if err != nil {
		return nil, queries{}, err
	}
	s := &postgresStore{pipeline: newPipeline(conn, cfg.Schema), access: access, server: server, reader: cfg.Reader}
	s.q = pgdb.New(s.pipeline)
	return s, postgresQueries(s.q), nil
}

func (s *postgresStore) beforeMigrating(context.Context) error { return nil }

// The SQLSTATEs that have a cause and a next step of their own.
const (
	insufficientPrivilege = "42501"
	undefinedTable        = "42P01"
	undefinedColumn       = "42703"
	invalidSchemaName     = "3F000"
	invalidCatalogName    = "3D000"
	invalidPassword       = "28P01"
	invalidAuthorization  = "28000"
	readOnlyTransaction   = "25006"
	lockNotAvailable      = "55P03"
	queryCanceled         = "57014"
	diskFull              = "53100"
	programLimitExceeded  = "54000"
	untranslatable        = "22P05"
	dependentObjects      = "2BP01"
)

func sqlState(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

// serverSaid gives the server's message with its SQLSTATE, and without the detail, which can quote rows.
func serverSaid(e *pgconn.PgError) string { return fmt.Sprintf("%s (SQLSTATE %s)", e.Message, e.Code) }

func (s *postgresStore) explain(err error) error {
	e, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return brokenConnection(s.server, err)
	}
	kind, next := fault.Unreachable, "see the server's log, then try again"
	switch e.Code {
	case insufficientPrivilege:
		kind, next = fault.Refused, "an administrator must run: "+s.rowGrant()
	case undefinedTable, invalidSchemaName:
		kind, next = fault.Wiped, "run `lanes-index sync` to rebuild it"
	case undefinedColumn:
		kind, next = fault.Wiped, "drop the table that was altered, then run `lanes-index reconcile`"
	case readOnlyTransaction:
		kind, next = fault.Refused, "url= must name a primary server and a role that may write"
	case lockNotAvailable:
		next = "the index is locked by another session; find it in pg_stat_activity, or try again"
	case queryCanceled:
		next = "try again, or raise LANES_INDEX_TIMEOUT"
	case diskFull:
		next = "the server's disk is full; free some space and try again"
	case untranslatable:
		next = "the index needs a database whose encoding is UTF8"
	case dependentObjects:
		next = "drop the views of your own that are built on it, then try again"
	}
	return kind.Errorf("Postgres at %s: %s; %s", s.server, serverSaid(e), next)
}

func brokenConnection(server string, err error) error {
	cause := oneLine(err)
	netErr, isNet := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded), isNet && netErr.Timeout():
		cause = "timed out with no answer"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		cause = "the connection was closed: " + cause
	}
	return fault.Unreachable.Errorf("Postgres at %s is unreachable: %s; check the server and the network, then try again", server, cause)
}

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }

func (s *postgresStore) explainFailedMigration(ctx context.Context, err error) error {
	if sqlState(err) != programLimitExceeded {
		return err
	}
	line, lookupErr := s.q.LargestObject(ctx)
	if lookupErr != nil {
		return err
	}
	return fault.Refused.Errorf("the object at %s:%d is too long for schema 1's index, so nothing was changed; "+
		"shorten that line and sync, or stay on this schema", record.Value(line.File), record.Value(line.Ordinal))
}
