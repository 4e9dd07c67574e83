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

// gate has a reader wait out a migration before it takes its snapshot, which any SELECT would. With an older snapshot it
// would see the old version beside the new tables. It also holds nothing else while it waits, and so is in no deadlock.
func (p *pipeline) gate() []string {
	return []string{
		"SET LOCAL lock_timeout = " + milliseconds(p.lockLimit()),
		"LOCK TABLE " + ident(p.schema) + "." + driver.VersionTable + " IN ACCESS SHARE MODE",
	}
}

// gateIsMissing takes the error of a snapshot's first round trip. The catalog can then say what the store lacks.
func (p *pipeline) gateIsMissing(err error) bool {
	gated := p.gated
	p.gated = false
	return gated && slices.Contains([]string{undefinedTable, invalidSchemaName, insufficientPrivilege, wrongObjectType}, sqlState(err))
}

// lockBudget bounds all of a migration's waits for locks, since readers queue behind it. Locking a view waits
// for each of its tables too, which lockGrace more cuts short.
const (
	lockBudget = 400 * time.Millisecond
	lockGrace  = 100 * time.Millisecond
)

// lockOn takes the empty name for the lock that keeps out writers and other migrations.
func (p *pipeline) lockOn(relations ...string) string {
	if relations[0] == "" {
		return fmt.Sprintf("SELECT pg_advisory_xact_lock(hashtext('lanes-index'), hashtext(%s))", catalog.Literal(p.schema))
	}
	return "LOCK TABLE " + strings.Join(relations, ", ") + " IN ACCESS EXCLUSIVE MODE"
}

// Lock implements driver.Migrator.
func (p *pipeline) Lock(ctx context.Context, relations []string) error {
	if len(relations) == 0 {
		return nil
	}
	for _, statement := range keepOutVacuum(relations) {
		p.queued.Queue(statement)
	}
	return p.lockInTurn(ctx, relations)
}

// keepOutVacuum takes a lock that no reader waits for. Autovacuum gives way only to a session that has
// waited for deadlock_timeout, and a large table could otherwise keep a migration out for minutes.
func keepOutVacuum(relations []string) []string {
	return []string{
		"SELECT set_config('lock_timeout', least(extract(epoch FROM current_setting('deadlock_timeout')::interval) * 1000 + 500, 5000)::int::text, true)",
		"LOCK TABLE " + strings.Join(relations, ", ") + " IN SHARE UPDATE EXCLUSIVE MODE",
	}
}

// lockInTurn has the server keep the time, so that it takes one round trip. We let go before
// the server would look for a deadlock, which might otherwise choose a reader as its victim.
func (p *pipeline) lockInTurn(ctx context.Context, relations []string) error {
	const now = "extract(epoch FROM clock_timestamp()) * 1000"
	start := fmt.Sprintf("SELECT set_config('lanes_index.locks_due', (%s + least(%d, extract(epoch FROM current_setting('deadlock_timeout')::interval) * 400))::text, true)",
		now, lockBudget.Milliseconds())
	limit := fmt.Sprintf("SELECT set_config('lock_timeout', rest::text, true), set_config('statement_timeout', (rest + %d)::text, true) "+
		"FROM CAST(greatest(current_setting('lanes_index.locks_due')::numeric - %s, 1) AS int) AS rest", lockGrace.Milliseconds(), now)
	if err := p.configure(ctx); err != nil {
		return err
	}
	p.queued.Queue(start)
	var statements []statement
	for _, relation := range relations {
		statements = append(statements, statement{sql: limit}, statement{sql: p.lockOn(relation)})
	}
	statements = append(statements, statement{sql: "SET LOCAL statement_timeout = " + milliseconds(p.statementLimit)})
	results, finish := p.roundTrip(ctx, statements)
	for i := range statements {
		if _, err := results.Exec(); sqlState(err) == lockNotAvailable || sqlState(err) == queryCanceled {
			_ = finish() // it has the same error
			return &driver.Busy{Relation: relations[min(i/2, len(relations)-1)]}
		}
	}
	return cmp.Or(finish(), p.configure(ctx))
}

// Blockers implements driver.Migrator. A view is busy through its tables too.
func (c *Conn) Blockers(ctx context.Context, busy *driver.Busy) ([]driver.Blocker, error) {
	rows, err := c.Queries.Blockers(ctx, c.schema)
	isView := slices.ContainsFunc(c.catalog, func(row pgdb.CatalogRow) bool {
		return row.Relation == busy.Relation && row.Kind == string(catalog.View)
	})
	if exact := lists.Where(rows, func(row pgdb.BlockersRow) bool { return row.Relation == busy.Relation }); len(exact) > 0 && !isView {
		rows = exact
	}
	return lists.Map(lists.Unique(rows, func(row pgdb.BlockersRow) string { return row.TransactionID }), func(row pgdb.BlockersRow) driver.Blocker {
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
