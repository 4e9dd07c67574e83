package postgres

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanes-index/db/catalog"
	"lanes-index/db/pgdb"
	"lanes-index/internal/lists"
	"lanes-index/internal/store/driver"
)

// readerLockStatements returns the statements that make a reader wait for a running migration to end. They must run
// before the transaction's first SELECT, which fixes its snapshot. A snapshot from before the migration would show the
// old schema number beside the new tables. The reader holds no other lock while it waits, so it cannot deadlock.
func (p *pipeline) readerLockStatements() []string {
	return []string{
		"SET LOCAL lock_timeout = " + milliseconds(p.lockTimeout()),
		"LOCK TABLE " + quoteIfNeeded(p.schema) + "." + driver.VersionTable + " IN ACCESS SHARE MODE",
	}
}

// readerLockFailed reports whether err, the error of a snapshot's first round trip, means that schema_version is
// missing or cannot be locked by this role. The caller can then start again without the lock, and learn from the
// catalog what the store lacks. Only the first call for a snapshot can return true.
func (p *pipeline) readerLockFailed(err error) bool {
	gated := p.readerLockPending
	p.readerLockPending = false
	return gated && slices.Contains([]string{undefinedTable, invalidSchemaName, insufficientPrivilege, wrongObjectType}, sqlState(err))
}

// lockBudget bounds the total time that a migration waits for locks, since readers queue behind the migration. Locking
// an SQL view may wait that long for each of the view's tables, so a LOCK statement is also cut short once lockBudget
// plus lockGrace has passed.
const (
	lockBudget = 400 * time.Millisecond
	lockGrace  = 100 * time.Millisecond
)

// lockStatement returns the statement that locks the relations exclusively. If the first name is empty, the statement
// instead takes the advisory lock that keeps out writers and other migrations.
func (p *pipeline) lockStatement(relations ...string) string {
	if relations[0] == "" {
		return fmt.Sprintf("SELECT pg_advisory_xact_lock(hashtext('lanes-index'), hashtext(%s))", catalog.Literal(p.schema))
	}
	return "LOCK TABLE " + strings.Join(relations, ", ") + " IN ACCESS EXCLUSIVE MODE"
}

// Lock locks autovacuum and then readers out of the given relations. It returns a *driver.LockTimeoutError if readers
// hold a relation for too long.
func (p *pipeline) Lock(ctx context.Context, relations []string) error {
	if len(relations) == 0 {
		return nil
	}
	for _, statement := range vacuumLockStatements(relations) {
		p.queued.Queue(statement)
	}
	return p.lockInTurn(ctx, relations)
}

// vacuumLockStatements returns the statements that take a lock which stops autovacuum, but which no reader waits for.
// Autovacuum gives way only to a session that has waited for deadlock_timeout, and the vacuum of a large table could
// otherwise keep a migration out for minutes.
func vacuumLockStatements(relations []string) []string {
	return []string{
		"SELECT set_config('lock_timeout', least(extract(epoch FROM current_setting('deadlock_timeout')::interval) * 1000 + 500, 5000)::int::text, true)",
		"LOCK TABLE " + strings.Join(relations, ", ") + " IN SHARE UPDATE EXCLUSIVE MODE",
	}
}

// lockInTurn locks the relations one after another within lockBudget, or returns a *driver.LockTimeoutError. The server
// itself works out the time that is left for each lock, so that all the locks take one round trip. The wait ends before
// the server would look for a deadlock, since the server might end a reader's transaction to resolve one.
func (p *pipeline) lockInTurn(ctx context.Context, relations []string) error {
	const now = "extract(epoch FROM clock_timestamp()) * 1000"
	setDeadline := fmt.Sprintf("SELECT set_config('lanes_index.locks_due', (%s + least(%d, extract(epoch FROM current_setting('deadlock_timeout')::interval) * 400))::text, true)",
		now, lockBudget.Milliseconds())
	setTimeouts := fmt.Sprintf("SELECT set_config('lock_timeout', rest::text, true), set_config('statement_timeout', (rest + %d)::text, true) "+
		"FROM CAST(greatest(current_setting('lanes_index.locks_due')::numeric - %s, 1) AS int) AS rest", lockGrace.Milliseconds(), now)
	if err := p.queueSettings(ctx); err != nil {
		return err
	}
	p.queued.Queue(setDeadline)
	var statements []statement
	for _, relation := range relations {
		statements = append(statements, statement{sql: setTimeouts}, statement{sql: p.lockStatement(relation)})
	}
	statements = append(statements, statement{sql: "SET LOCAL statement_timeout = " + milliseconds(p.statementTimeout)})
	results, finish := p.roundTrip(ctx, statements)
	for i := range statements {
		if _, err := results.Exec(); sqlState(err) == lockNotAvailable || sqlState(err) == queryCanceled {
			_ = finish() // finish returns the same error again.
			return &driver.LockTimeoutError{Relation: relations[min(i/2, len(relations)-1)]}
		}
	}
	return cmp.Or(finish(), p.queueSettings(ctx))
}

// Blockers returns the sessions that hold a lock on the relation which a migration could not lock. If it finds none, it
// returns every session with a lock in the schema. It does the same for an SQL view, since a lock on any of the view's
// tables blocks the view too.
func (c *Conn) Blockers(ctx context.Context, busy *driver.LockTimeoutError) ([]driver.Blocker, error) {
	rows, err := c.Queries.Blockers(ctx, c.schema)
	isView := slices.ContainsFunc(c.catalogRows, func(row pgdb.CatalogRow) bool {
		return row.Relation == busy.Relation && row.Kind == string(catalog.View)
	})
	if exact := lists.Where(rows, func(row pgdb.BlockersRow) bool { return row.Relation == busy.Relation }); len(exact) > 0 && !isView {
		rows = exact
	}
	return lists.Map(lists.UniqueBy(rows, func(row pgdb.BlockersRow) string { return row.TransactionID }), func(row pgdb.BlockersRow) driver.Blocker {
		who := fmt.Sprintf("pid %d (role %s, application_name %q", row.Pid, row.RoleName, row.Application)
		if row.RoleName == "" {
			who = fmt.Sprintf("pid %d (the server's own, such as a vacuum or a prepared transaction", row.Pid)
		}
		if row.Seconds >= 0 {
			who += fmt.Sprint(", for ", time.Duration(row.Seconds)*time.Second)
		}
		return driver.Blocker{Transaction: row.TransactionID, Who: who + ")"}
	}), err
}
