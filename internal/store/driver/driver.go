// Package driver is the contract between the store and a database engine. Logic is written once, on top of this
// contract; only what really differs between the engines is in their own packages.
package driver

import (
	"context"
	"errors"
	"time"

	"lanes-index/db"
)

// Access is what a process may do to the store.
type Access int

// These are the kinds of access to a store.
const (
	// AsReader uses the reader's login, and creates nothing.
	AsReader Access = iota
	// AsWriter uses the writer's login, and creates the SQLite file if it is missing.
	AsWriter
	// AsDryRun uses the writer's login, but changes nothing. It treats a missing store as an empty store.
	AsDryRun
)

// These are the default limits on a wait for a lock and on one statement.
const (
	LockDeadline      = 10 * time.Second
	StatementDeadline = 30 * time.Second
)

// Transaction says which kind of transaction Begin starts.
type Transaction int

// These are the kinds of transaction.
const (
	// Snapshot is read-only, and does not see what others commit meanwhile. It sees all of a migration's changes or
	// none.
	Snapshot Transaction = iota
	// Exclusive keeps out every other writer. If it cannot get its lock in time it fails, on Postgres with a
	// *LockTimeoutError.
	Exclusive
)

// Batching is how many rows to read and to write at a time. A remote server wants
// few round trips; a local file wants little memory.
type Batching struct{ Read, Write int }

// Conn is one connection to a store. It is not safe for concurrent use.
type Conn interface {
	db.Queries
	Transactor
	Inspector
	Migrator
	ScriptWriter

	// Batching returns the batch sizes that suit the engine.
	Batching() Batching
	// Together runs read-only tasks, one at a time and inside a snapshot. A remote engine interleaves the tasks so that
	// they share round trips. A task must not call Together itself.
	Together(ctx context.Context, tasks []func())
	// ReadInParallel runs two long reads that see the same state of the store. On SQLite it runs them at once if it
	// can, and on Postgres one after the other.
	ReadInParallel(ctx context.Context, first, second func(db.Queries) error) error
	// AfterWrite does the housekeeping that a committed write calls for, and ignores failures. heavilyWritten names the
	// tables that may have gained many rows.
	AfterWrite(ctx context.Context, heavilyWritten []string)
	// Select runs a statement that a user typed, and refuses it if it would do anything but read.
	Select(ctx context.Context, statement string, into *Result) error
	// Explain turns an engine's error into an error that has a fault.Kind, and names the cause and the next step.
	Explain(err error) error
}

// Transactor starts and ends transactions.
type Transactor interface {
	Begin(ctx context.Context, kind Transaction) error
	// BeginWrite starts a transaction that keeps out migrations and other writes of the same source. Where the engine
	// allows, other sources can be written meanwhile.
	BeginWrite(ctx context.Context, source string) error
	Commit(ctx context.Context) error
	Rollback()
	// Close ends the connection, and with it any open transaction.
	Close()
}

// Callers of a driver test for these errors with errors.Is.
var (
	// ErrCorrupt is wrapped by the error of a SQLite file that is damaged or is no database.
	ErrCorrupt = errors.New("is corrupt")
	// ErrPrivilege is wrapped by the error that says that a role lacks a privilege.
	ErrPrivilege = errors.New("an administrator must run")
	// ErrBadValue is wrapped by the error of reading a value of the wrong type for its column. Only SQLite lets a
	// column hold such a value.
	ErrBadValue = errors.New("a row could not be read")
)
