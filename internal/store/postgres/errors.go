package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/store/driver"
)

// These are the SQLSTATE codes that this package treats specially, most of them with advice of their own.
const (
	insufficientPrivilege      = "42501"
	undefinedTable             = "42P01"
	undefinedColumn            = "42703"
	invalidSchemaName          = "3F000"
	invalidCatalogName         = "3D000"
	invalidPassword            = "28P01"
	invalidAuthorization       = "28000"
	readOnlyTransaction        = "25006"
	lockNotAvailable           = "55P03"
	queryCanceled              = "57014"
	diskFull                   = "53100"
	programLimitExceeded       = "54000"
	untranslatableCharacter    = "22P05"
	protocolViolation          = "08P01"
	dependentObjectsStillExist = "2BP01"
	wrongObjectType            = "42809"
	deadlockDetected           = "40P01"
)

// sqlState returns the SQLSTATE code of a server's error, or the empty string for any other error.
func sqlState(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

// serverMessage returns the server's message with its SQLSTATE. It leaves out the detail, which can quote rows.
func serverMessage(e *pgconn.PgError) string {
	return fmt.Sprintf("%s (SQLSTATE %s)", e.Message, e.Code)
}

// Explain turns an error of Postgres into an error that has a fault.Kind, and names the cause and the next step.
func (c *Conn) Explain(err error) error {
	e, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return connectionError(c.server, err)
	}
	kind, advice := fault.Unreachable, "see the server's log, then try again"
	// These SQLSTATE classes mean a bad value, a violated constraint, a mistyped statement and a trigger's own error.
	// An altered table can cause any of them.
	if slices.Contains([]string{"22", "23", "42", "P0"}, e.Code[:min(2, len(e.Code))]) {
		advice = driver.AlteredTableAdvice
	}
	switch e.Code {
	case insufficientPrivilege:
		kind, advice = fault.Refused, "an administrator must run: "+c.grantForThisRoleSQL()
	case undefinedTable, invalidSchemaName:
		kind, advice = fault.Wiped, "run `lanes-index sync` to rebuild it"
	case undefinedColumn:
		kind, advice = fault.Wiped, "a table was altered, and `lanes-index migrate --check` says how to mend it"
	case readOnlyTransaction:
		kind, advice = fault.Refused, "url= must name a primary server and a role that may write"
	case lockNotAvailable:
		advice = "the index is locked by another session; find it in pg_stat_activity, or try again"
	case queryCanceled:
		advice = "try again, or raise LANES_INDEX_TIMEOUT"
	case diskFull:
		advice = "the server's disk is full; free some space and try again"
	case programLimitExceeded:
		advice = "if that index is your own, drop it, or make it on a prefix such as substr(raw, 1, 200)"
	case untranslatableCharacter:
		advice = "the index needs a database whose encoding is UTF8"
	}
	return kind.Errorf("Postgres at %s: %s; %s", c.server, serverMessage(e), advice)
}

// connectionError returns the error for a server that could not be reached, or that stopped answering.
func connectionError(server string, err error) error {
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

// oneLine returns an error's text on one line. pgx tries to connect both with and without TLS, so its error may list
// the same failure twice. The repeat is dropped.
func oneLine(err error) string {
	attempts := slices.Compact(strings.Split(err.Error(), "\n"))
	return strings.Join(strings.Fields(strings.Join(attempts, " ")), " ")
}

// ExplainFailedMigration returns a *driver.LockTimeoutError if a migration timed out on a lock or met a deadlock. It
// returns a refusal if a user's object depends on what the migration drops, or if a stored value is too long for an SQL
// index. It returns any other error unchanged.
func (c *Conn) ExplainFailedMigration(ctx context.Context, err error) error {
	e, answered := errors.AsType[*pgconn.PgError](err)
	switch {
	case !answered:
	case e.Code == lockNotAvailable, e.Code == deadlockDetected:
		return &driver.LockTimeoutError{}
	case e.Code == dependentObjectsStillExist:
		// This error's detail is safe to show: it names objects, and quotes no row.
		return driver.UserObjectsInTheWayError(strings.ReplaceAll(e.Detail, "\n", "; "))
	case e.Code == programLimitExceeded:
		if line, lookupErr := c.LargestObject(ctx); lookupErr == nil {
			return fault.Refused.Errorf("the object at %s:%d is too long for schema 1's index, so nothing was changed; "+
				"shorten that line and sync, or stay on this schema", record.Value(line.File), record.Value(line.Ordinal))
		}
	}
	return err
}
