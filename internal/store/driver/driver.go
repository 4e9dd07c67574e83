// Package driver is the contract between the store and an engine. Logic is written
// once, above it; only what really differs between the engines lies below.
package driver

import (
	"context"
	"errors"
	"time"

	"lanes-index/db"
	"lanes-index/db/catalog"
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
	Snapshot  Transaction = iota // read-only, and blind to what commits meanwhile
	Exclusive                    // it keeps out every other writer
)

// GooseTable is where goose records the migrations that were applied.
const GooseTable = "goose_db_version"

// Relation is something that a store holds under a name.
type Relation struct {
	Name string
	Kind catalog.Kind
}

// Batching is how many rows to read and to write at a time. A remote server wants
// few round trips; a local file wants little memory.
type Batching struct{ Read, Write int }

// Conn is one connection to a store. It is not safe for concurrent use.
type Conn interface {
	db.Queries
	Transactor
	Inspector
	Migrator

	Batching() Batching
	// Together runs tasks that only read, one at a time and inside a snapshot. A remote engine
	// interleaves them so that they share round trips; they must not call Together themselves.
	Together(ctx context.Context, tasks []func())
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

// Inspector asks the engine's own catalog, which sqlc does not know.
type Inspector interface {
	Relations(ctx context.Context) ([]Relation, error)
	// ColumnsByTable lists the columns of every table, in order. It may list those of views too.
	ColumnsByTable(ctx context.Context) (map[string][]string, error)
	// Numbers runs a query whose rows are a label and an integer, and groups them by label.
	Numbers(ctx context.Context, query string) (map[string][]int64, error)
	// ViewIsIntact reports whether a view still has the definition that it was given.
	ViewIsIntact(ctx context.Context, view catalog.Object) (bool, error)
	// CheckReadable refuses unless this role sees every row of these relations, as last listed.
	CheckReadable(relations []string) error
	// CheckIntegrity finds damage that no query has touched.
	CheckIntegrity(ctx context.Context) error
}

// Migrator is what changing the schema needs of an engine.
type Migrator interface {
	// CheckMayMigrate refuses if this role may not create relations, or alter these.
	CheckMayMigrate(relations []string) error
	// BeforeMigrating runs outside the migration's transaction.
	BeforeMigrating(ctx context.Context) error
	// Execute runs a statement at once.
	Execute(ctx context.Context, statement string, args ...any) error
	// ExplainFailedMigration runs after the rollback, and may look at the store again.
	ExplainFailedMigration(ctx context.Context, err error) error
	// GrantReader lets the reader select from these relations. Its warnings name what it could not grant.
	GrantReader(ctx context.Context, relations []string) (warnings []string, err error)
}

// The errors that the layers above act on.
var (
	// ErrCorrupt is wrapped by the error of a SQLite file that is damaged or is no database.
	ErrCorrupt = errors.New("is corrupt")
	// ErrBadValue is wrapped when a column holds a value of another type, which only SQLite allows.
	ErrBadValue = errors.New("a row could not be read")
)
