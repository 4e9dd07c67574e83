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

// pipeline is the DBTX of the sqlc code. Inside a transaction it holds back each statement
// whose result nobody needs, and sends it with the next one whose result somebody does: BEGIN
// travels with the first query, and a small write with its COMMIT, which reports any failure.
// Outside a transaction nothing is sure to follow, so nothing is held back.
type pipeline struct {
	conn   *pgx.Conn
	schema string
	queued *pgx.Batch
	inTx   bool
	// gated is set while a snapshot's first statement has yet to be answered, and migrating while a migration's transaction is open.
	gated, migrating bool
	// statementLimit is enforced by the server; we give up a little after it should have.
	statementLimit time.Duration
	// turns is set while Together runs.
	turns *turns
}

func newPipeline(conn *pgx.Conn, schema string) *pipeline {
	return &pipeline{conn: conn, schema: schema, queued: &pgx.Batch{}, statementLimit: deadline.Or(driver.StatementDeadline)}
}

func milliseconds(d time.Duration) string { return strconv.FormatInt(max(d.Milliseconds(), 1), 10) }

// lockLimit is below the statement's, so that a wait for a lock is reported as one.
func (p *pipeline) lockLimit() time.Duration {
	if p.migrating {
		return lockBudget
	}
	return min(deadline.Or(driver.LockDeadline), p.statementLimit*9/10)
}

func (p *pipeline) configure(ctx context.Context) error {
	return pgdb.New(heldBack{p}).Configure(ctx, p.schema, milliseconds(p.statementLimit), milliseconds(p.lockLimit()))
}

// Begin implements driver.Transactor.
func (p *pipeline) Begin(ctx context.Context, kind driver.Transaction) error {
	if kind == driver.Snapshot {
		return p.beginSnapshot(ctx, p.gate()...)
	}
	// Read committed, so that the statement after the lock sees what its last holder wrote.
	p.inTx, p.migrating = true, true
	p.queued.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	return p.lockInTurn(ctx, []string{""})
}

func (p *pipeline) beginSnapshot(ctx context.Context, first ...string) error {
	p.inTx, p.gated = true, len(first) > 0
	for _, statement := range append([]string{"BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"}, first...) {
		p.queued.Queue(statement)
	}
	return p.configure(ctx)
}

// BeginWrite implements driver.Transactor.
func (p *pipeline) BeginWrite(ctx context.Context, source string) error {
	p.inTx = true
	p.queued.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	queries := pgdb.New(p)
	return errors.Join(p.configure(ctx), queries.ShareSchema(ctx, p.schema), queries.LockSource(ctx, p.schema, source))
}

// Commit implements driver.Transactor.
func (p *pipeline) Commit(ctx context.Context) error {
	err := p.Execute(ctx, "COMMIT")
	p.inTx, p.migrating = err != nil, false
	return err
}

// Rollback implements driver.Transactor.
func (p *pipeline) Rollback() {
	if p.inTx {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		p.queued = &pgx.Batch{}
		_ = p.Execute(ctx, "ROLLBACK") // a broken connection rolls back by itself
		p.inTx, p.migrating = false, false
	}
}

// Close implements driver.Transactor.
func (p *pipeline) Close() {
	// A pooler drops a server connection whose client leaves in mid-transaction.
	p.Rollback()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = p.conn.Close(ctx)
}

func (p *pipeline) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, p.statementLimit+2*time.Second)
}

// send sends a statement. Its result is the next to read, and finish must be called after it.
func (p *pipeline) send(ctx context.Context, sql string, args []any) (results pgx.BatchResults, finish func() error) {
	if p.turns != nil {
		return p.turns.await(statement{sql, args}), func() error { return nil } // Together ends the round trip
	}
	return p.roundTrip(ctx, []statement{{sql, args}})
}

type statement struct {
	sql  string
	args []any
}

// roundTrip sends the queued statements and these, and passes over the results of the former.
func (p *pipeline) roundTrip(ctx context.Context, statements []statement) (results pgx.BatchResults, finish func() error) {
	if !p.inTx {
		// The batch is then a transaction of its own, and needs its own settings.
		_ = p.configure(ctx) // only queues
	}
	batch, earlier := p.queued, p.queued.Len()
	for _, each := range statements {
		batch.Queue(each.sql, each.args...)
	}
	p.queued = &pgx.Batch{}
	ctx, cancel := p.withDeadline(ctx)
	results = p.conn.SendBatch(ctx, batch)
	for range earlier {
		_, _ = results.Exec() // an error sticks, and comes out of the next read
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

// Execute implements driver.Migrator.
func (p *pipeline) Execute(ctx context.Context, sql string, args ...any) error {
	_, err := p.execNow(ctx, sql, args)
	return err
}

// heldBack queues a statement even outside a transaction, for settings that must travel with the next.
type heldBack struct{ *pipeline }

func (h heldBack) Exec(_ context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	h.queued.Queue(sql, args...)
	return pgconn.CommandTag{}, nil
}

// Exec queues a statement of a transaction, unless sqlc's header on it says that its row count is read.
func (p *pipeline) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	header, _, _ := strings.Cut(sql, "\n")
	if p.inTx && strings.HasSuffix(header, " :exec") {
		return heldBack{p}.Exec(ctx, sql, args...)
	}
	return p.execNow(ctx, sql, args)
}

// Query sends what is queued, and the query.
func (p *pipeline) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	results, finish := p.send(ctx, sql, args)
	rows, err := results.Query()
	if err != nil {
		return nil, cmp.Or(err, finish())
	}
	return &batchRows{rows, sync.OnceValue(finish)}, nil
}

// batchRows ends the round trip when its rows end.
type batchRows struct {
	pgx.Rows
	finish func() error
}

func (r *batchRows) Close() { _ = r.Err() }

func (r *batchRows) Err() error {
	r.Rows.Close()
	return cmp.Or(r.Rows.Err(), r.finish())
}

// QueryRow sends what is queued, and the query.
func (p *pipeline) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	results, finish := p.send(ctx, sql, args)
	return batchRow{results.QueryRow(), finish}
}

type batchRow struct {
	pgx.Row
	finish func() error
}

func (r batchRow) Scan(dest ...any) error { return cmp.Or(r.Row.Scan(dest...), r.finish()) }

// fewRows is about where COPY's three round trips start to pay for themselves.
const fewRows = 200

// CopyFrom uses COPY for many rows, and queues INSERTs for a few.
func (p *pipeline) CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, source pgx.CopyFromSource) (int64, error) {
	if !p.inTx {
		return 0, errors.New("rows are written only inside a transaction")
	}
	var few [][]any
	for len(few) <= fewRows && source.Next() {
		values, err := source.Values()
		if err != nil {
			return 0, err
		}
		few = append(few, values)
	}
	if len(few) <= fewRows {
		insert := insertStatement(table, columns)
		for _, values := range few {
			p.queued.Queue(insert, values...)
		}
		return int64(len(few)), source.Err()
	}
	if err := p.Execute(ctx, "SELECT"); err != nil { // sends what is queued
		return 0, err
	}
	ctx, cancel := p.withDeadline(ctx)
	defer cancel()
	return p.conn.CopyFrom(ctx, table, columns, pgx.CopyFromFunc(func() (values []any, err error) {
		if len(few) > 0 {
			values, few = few[0], few[1:]
			return values, nil
		}
		if !source.Next() {
			return nil, source.Err()
		}
		return source.Values()
	}))
}

// insertStatement is built from the names in a sqlc query, never from the register's text.
func insertStatement(table pgx.Identifier, columns []string) string {
	parameters := make([]string, len(columns))
	for i := range columns {
		parameters[i] = "$" + strconv.Itoa(i+1)
	}
	return "INSERT INTO " + table.Sanitize() + " (" + strings.Join(columns, ", ") + ") VALUES (" + strings.Join(parameters, ", ") + ")"
}
