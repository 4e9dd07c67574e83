// Package driver is the contract between the store and an engine. Logic is written
// once, above it; only what really differs between the engines lies below.
package driver

import (
	"context"
	"errors"
	"time"

	"lanes-index/db"
)

// Access is what a process may do to the store.
type Access int

// The kinds of access.
const (
	// AsReader uses the reader's login, and creates nothing.
	AsReader Access = iota
	// AsWriter creates a missing SQLite file.
	AsWriter
	// AsDryRun looks through the writer's eyes and changes nothing; a missing store is empty.
	AsDryRun
)

// The usual deadlines.
const (
	LockDeadline      = 10 * time.Second
	StatementDeadline = 30 * time.Second
)

// Transaction is a kind of transaction.
type Transaction int

// The kinds of transaction.
const (
	Snapshot  Transaction = iota // read-only, blind to what commits meanwhile, and wholly before or after any migration
	Exclusive                    // it keeps out every other writer, or fails with a *Busy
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

	Batching() Batching
	// Together runs tasks that only read, one at a time and inside a snapshot. A remote engine
	// interleaves them so that they share round trips; they must not call Together themselves.
	Together(ctx context.Context, tasks []func())
	// Both runs two long reads of one snapshot, at once if the engine would otherwise leave a core idle.
	Both(ctx context.Context, first, second func(db.Queries) error) error
	// AfterWrite does the housekeeping that a committed write calls for. It is best effort.
	AfterWrite(ctx context.Context, heavilyWritten []string)
	// Select runs a statement that a user typed, and lets it do nothing but read.
	Select(ctx context.Context, statement string, into *Result) error
	// Explain gives an engine's error its kind, its cause and the next step.
	Explain(err error) error
}

// Transactor starts and ends transactions.
type Transactor interface {
	Begin(ctx context.Context, kind Transaction) error
	// BeginWrite keeps out migrations and other writes of the source. Where the engine allows, other sources are written meanwhile.
	BeginWrite(ctx context.Context, source string) error
	Commit(ctx context.Context) error
	Rollback()
	// Close ends the connection, and with it any open transaction.
	Close()
}

// The errors that the layers above act on.
var (
	// ErrCorrupt is wrapped by the error of a SQLite file that is damaged or is no database.
	ErrCorrupt = errors.New("is corrupt")
	// ErrPrivilege is matched by the refusal of a role that lacks one.
	ErrPrivilege = errors.New("an administrator must run")
	// ErrBadValue is wrapped when a column holds a value of another type, which only SQLite allows.
	ErrBadValue = errors.New("a row could not be read")
)
