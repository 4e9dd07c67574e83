package postgres

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"time"

	"lanes-index/internal/store/driver"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"lanes-index/db/pgdb"
	"lanes-index/internal/deadline"
)

// pipeline is the connection through which sqlc's generated code runs its queries: sqlc's DBTX interface. Inside a
// transaction it holds back each statement whose result nobody needs, and sends it with the next statement whose result
// is needed. So BEGIN travels with the first query, and a small write travels with its COMMIT, which reports any
// failure. Outside a transaction no statement is sure to follow, so nothing is held back.
type pipeline struct {
	conn   *pgx.Conn
	schema string
	queued *pgx.Batch
	inTx   bool
	// readerLockPending is true from when a snapshot queues its lock on schema_version until readerLockFailed has
	// looked at the outcome. migrating is true while a migration's transaction is open.
	readerLockPending, migrating bool
	// statementTimeout is enforced by the server. The client waits a little longer before it gives up by itself.
	statementTimeout time.Duration
	// scheduler is nil except while Together runs.
	scheduler *taskScheduler
}

func newPipeline(conn *pgx.Conn, schema string) *pipeline {
	return &pipeline{conn: conn, schema: schema, queued: &pgx.Batch{}, statementTimeout: deadline.Or(driver.StatementDeadline)}
}

// milliseconds formats a timeout for a Postgres setting. The result is at least 1, since 0 would turn the timeout off.
func milliseconds(d time.Duration) string { return strconv.FormatInt(max(d.Milliseconds(), 1), 10) }

// lockTimeout returns how long a statement may wait for a lock. That is less than the statement's timeout, so that a
// long wait for a lock is reported as a lock problem.
func (p *pipeline) lockTimeout() time.Duration {
	if p.migrating {
		return lockBudget
	}
	return min(deadline.Or(driver.LockDeadline), p.statementTimeout*9/10)
}

// queueSettings queues the statement that sets the schema and the timeouts for the current transaction.
func (p *pipeline) queueSettings(ctx context.Context) error {
	return pgdb.New(queueOnly{p}).Configure(ctx, p.schema, milliseconds(p.statementTimeout), milliseconds(p.lockTimeout()))
}

// Begin starts a transaction. The BEGIN of a Snapshot is only queued, and is sent with the first query. An Exclusive
// transaction at once takes the advisory lock that keeps out writers and other migrations.
func (p *pipeline) Begin(ctx context.Context, kind driver.Transaction) error {
	if kind == driver.Snapshot {
		return p.beginSnapshot(ctx, p.readerLockStatements()...)
	}
	// Use READ COMMITTED, so that the statement after the lock sees what the lock's last holder wrote.
	p.inTx, p.migrating = true, true
	p.queued.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	return p.lockInTurn(ctx, []string{""})
}

// beginSnapshot queues the start of a read-only transaction. The statements in first run before it takes its snapshot.
func (p *pipeline) beginSnapshot(ctx context.Context, first ...string) error {
	p.inTx, p.readerLockPending = true, len(first) > 0
	for _, statement := range append([]string{"BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"}, first...) {
		p.queued.Queue(statement)
	}
	return p.queueSettings(ctx)
}

// BeginWrite starts a transaction whose advisory locks keep out migrations and other writes of the same source.
func (p *pipeline) BeginWrite(ctx context.Context, source string) error {
	p.inTx = true
	p.queued.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	queries := pgdb.New(p)
	return errors.Join(p.queueSettings(ctx), queries.ShareSchema(ctx, p.schema), queries.LockSource(ctx, p.schema, source))
}

// Commit sends the queued statements with a COMMIT, and returns the first failure among them.
func (p *pipeline) Commit(ctx context.Context) error {
	err := p.Execute(ctx, "COMMIT")
	p.inTx, p.migrating = err != nil, false
	return err
}

// Rollback discards the queued statements and undoes the open transaction, if there is one.
func (p *pipeline) Rollback() {
	if p.inTx {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		p.queued = &pgx.Batch{}
		_ = p.Execute(ctx, "ROLLBACK") // If the connection is broken, the server rolls back by itself.
		p.inTx, p.migrating = false, false
	}
}

// Close rolls back any open transaction and ends the connection.
func (p *pipeline) Close() {
	// Roll back first, because a pooler drops a server connection whose client leaves in mid-transaction.
	p.Rollback()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = p.conn.Close(ctx)
}

func (p *pipeline) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, p.statementTimeout+2*time.Second)
}

// send sends a statement, after any that are queued. The statement's result is the next to read from results, and the
// caller must call finish after reading it.
func (p *pipeline) send(ctx context.Context, sql string, args []any) (results pgx.BatchResults, finish func() error) {
	if p.scheduler != nil {
		// finish has nothing to do here, because Together ends the shared round trip.
		return p.scheduler.await(statement{sql, args}), func() error { return nil }
	}
	return p.roundTrip(ctx, []statement{{sql, args}})
}

type statement struct {
	sql  string
	args []any
}

// roundTrip sends the queued statements and the given statements in one batch, and skips the results of the queued
// statements. The caller must call finish after reading the other results.
func (p *pipeline) roundTrip(ctx context.Context, statements []statement) (results pgx.BatchResults, finish func() error) {
	if !p.inTx {
		// Outside a transaction the batch is a transaction of its own, and needs its own settings.
		_ = p.queueSettings(ctx) // Queueing cannot fail.
	}
	batch, queuedCount := p.queued, p.queued.Len()
	for _, each := range statements {
		batch.Queue(each.sql, each.args...)
	}
	p.queued = &pgx.Batch{}
	ctx, cancel := p.withDeadline(ctx)
	results = p.conn.SendBatch(ctx, batch)
	for range queuedCount {
		_, _ = results.Exec() // An error is kept, and the next read of results returns it.
	}
	return results, func() error {
		defer cancel()
		return results.Close()
	}
}

func (p *pipeline) execNow(ctx context.Context, sql string, args []any) (pgconn.CommandTag, error) {
	results, finish := p.send(ctx, sql, args)
	tag, err := results.Exec()
	return tag, cmp.Or(err, finish())
}

// Execute sends a statement at once, after any that are queued.
func (p *pipeline) Execute(ctx context.Context, sql string, args ...any) error {
	_, err := p.execNow(ctx, sql, args)
	return err
}

// queueOnly is a pipeline whose Exec always queues, even outside a transaction. It is for the statement that sets the
// schema and the timeouts, which must travel with the next statement.
type queueOnly struct{ *pipeline }

func (h queueOnly) Exec(_ context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	h.queued.Queue(sql, args...)
	return pgconn.CommandTag{}, nil
}

// Exec queues a statement if a transaction is open and nobody reads the statement's row count. sqlc shows the latter by
// ending the first line with :exec, as in "-- name: DeleteCheck :exec". Exec sends any other statement at once.
func (p *pipeline) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	header, _, _ := strings.Cut(sql, "\n")
	if p.inTx && strings.HasSuffix(header, " :exec") {
		return queueOnly{p}.Exec(ctx, sql, args...)
	}
	return p.execNow(ctx, sql, args)
}

// Query sends the queued statements and the query in one round trip, and returns the query's rows.
func (p *pipeline) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	results, finish := p.send(ctx, sql, args)
	rows, err := results.Query()
	if err != nil {
		return nil, cmp.Or(err, finish())
	}
	return &batchRows{rows, sync.OnceValue(finish)}, nil
}

// batchRows wraps a query's rows, and finishes the round trip when the rows are closed.
type batchRows struct {
	pgx.Rows
	finish func() error
}

func (r *batchRows) Close() { _ = r.Err() }

// Err closes the rows and finishes the round trip, since a later statement of the batch may yet fail.
func (r *batchRows) Err() error {
	r.Rows.Close()
	return cmp.Or(r.Rows.Err(), r.finish())
}

// QueryRow sends the queued statements and the query in one round trip, and returns the query's one row.
func (p *pipeline) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	results, finish := p.send(ctx, sql, args)
	return batchRow{results.QueryRow(), finish}
}

// batchRow wraps a query's one row, and finishes the round trip when the row is scanned.
type batchRow struct {
	pgx.Row
	finish func() error
}

func (r batchRow) Scan(dest ...any) error { return cmp.Or(r.Row.Scan(dest...), r.finish()) }

// copyThreshold is the number of rows above which COPY is used instead of INSERT. At about this size, COPY's speed
// makes up for the three round trips that it takes.
const copyThreshold = 200

// CopyFrom writes rows into a table, inside a transaction. It uses COPY for many rows, and queues INSERTs for a few.
func (p *pipeline) CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, source pgx.CopyFromSource) (int64, error) {
	if !p.inTx {
		return 0, errors.New("rows are written only inside a transaction")
	}
	var firstRows [][]any
	for len(firstRows) <= copyThreshold && source.Next() {
		values, err := source.Values()
		if err != nil {
			return 0, err
		}
		firstRows = append(firstRows, values)
	}
	if len(firstRows) <= copyThreshold {
		insert := insertStatement(table, columns)
		for _, values := range firstRows {
			p.queued.Queue(insert, values...)
		}
		return int64(len(firstRows)), source.Err()
	}
	// COPY cannot join a batch, so an empty SELECT sends the queued statements first.
	if err := p.Execute(ctx, "SELECT"); err != nil {
		return 0, err
	}
	ctx, cancel := p.withDeadline(ctx)
	defer cancel()
	return p.conn.CopyFrom(ctx, table, columns, pgx.CopyFromFunc(func() (values []any, err error) {
		if len(firstRows) > 0 {
			values, firstRows = firstRows[0], firstRows[1:]
			return values, nil
		}
		if !source.Next() {
			return nil, source.Err()
		}
		return source.Values()
	}))
}

// insertStatement returns an INSERT with a placeholder for each column. The names come from a sqlc query, never from
// the register's text, so the columns need no quoting.
func insertStatement(table pgx.Identifier, columns []string) string {
	parameters := make([]string, len(columns))
	for i := range columns {
		parameters[i] = "$" + strconv.Itoa(i+1)
	}
	return "INSERT INTO " + table.Sanitize() + " (" + strings.Join(columns, ", ") + ") VALUES (" + strings.Join(parameters, ", ") + ")"
}
