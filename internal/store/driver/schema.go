package driver

import (
	"context"
	"slices"

	"lanes-index/db/catalog"
	"lanes-index/internal/fault"
)

// The two tables that hold only versions.
const (
	GooseTable   = "goose_db_version"
	VersionTable = "schema_version"
)

// Relation is something that a store holds under a name.
type Relation struct {
	Name string
	Kind catalog.Kind
}

// Difference is one way in which a store is not what the migrations build. Its JSON fields are a contract.
type Difference struct {
	Object  string `json:"object"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}

// Dependent is something other than an index that rests on a relation, or on one column of it.
type Dependent struct {
	// Description is for a person. View is its name if it is a view of the store's own schema.
	Description, View string
	Relation, Column  string
}

// Inspector asks the engine's own catalog, which sqlc does not know.
type Inspector interface {
	Relations(ctx context.Context) ([]Relation, error)
	// Describe has every relation as the generated catalog would. It costs far more than Relations.
	Describe(ctx context.Context) ([]catalog.Object, error)
	// Texts runs a query that has no NULL.
	Texts(ctx context.Context, query string) ([][]string, error)
	// ViewIsIntact reports whether a view still has the definition that it was given.
	ViewIsIntact(ctx context.Context, view catalog.Object) (bool, error)
	// BrokenViews finds those among some views that cannot be read. An engine that lets none break has none.
	BrokenViews(ctx context.Context, views []string) []string
	// Dependents is empty for an engine that keeps no record of them.
	Dependents(ctx context.Context) ([]Dependent, error)
	// CheckReadable refuses unless this role sees every row of these relations, as last listed.
	CheckReadable(relations []string) error
	// CheckRoles finds where the reader cannot read some relations or can write to them, and where the writer cannot write those
	// that a sync does. A note says why the reader cannot be kept from writing.
	CheckRoles(ctx context.Context, read, written []string) (differences []Difference, notes []string, err error)
	// CheckIntegrity finds damage that no query has touched.
	CheckIntegrity(ctx context.Context) error
}

// Migrator is what changing the schema needs of an engine.
type Migrator interface {
	// CheckMayMigrate refuses if this role may not create relations, or alter these.
	CheckMayMigrate(relations []string) error
	// BeforeMigrating runs outside the migration's transaction.
	BeforeMigrating(ctx context.Context) error
	// Lock keeps readers from these relations, in turn. It soon gives up, with a *Busy.
	Lock(ctx context.Context, relations []string) error
	// Blockers lists the sessions that hold what a migration found busy.
	Blockers(ctx context.Context, busy *Busy) ([]Blocker, error)
	// Execute runs a statement at once.
	Execute(ctx context.Context, statement string, args ...any) error
	// ExplainFailedMigration runs after the rollback, and may look at the store again.
	ExplainFailedMigration(ctx context.Context, err error) error
	// GrantReader lets the reader select from these relations. Its warnings name what it could not grant.
	GrantReader(ctx context.Context, relations []string) (warnings []string, err error)
}

// Busy is the error of a migration that did not get a lock in time.
type Busy struct {
	// Relation is empty if it was not a relation's, or is not known.
	Relation string
}

func (b *Busy) Error() string { return "the store is busy" }

// Blocker is a session that holds a lock.
type Blocker struct {
	// Transaction tells one that stays from one that comes and goes.
	Transaction string
	// Who is for a person.
	Who string
}

// Scribe writes SQL for a person to run. Its statements have no final semicolon, and name no schema.
type Scribe interface {
	// Mend makes one part of a table as it should be.
	Mend(drift Drift) []string
	// Fix makes one transaction of statements that create some relations, or none.
	Fix(statements, created []string) string
	// Script makes a whole migration of some statements, which alter the locked relations and leave the store with the built ones.
	Script(statements, locked, built []string) string
}

// Drift is a part of a table that is not as it should be.
type Drift struct {
	Found, Wanted catalog.Object
	// Column is empty if it is the key.
	Column string
	// Indexes are those that the table has now, and Views those of ours that read the column, each after those that it reads.
	Indexes, Views []catalog.Object
}

// Filler stands in a column that may not be NULL, until a sync writes the row again.
func Filler(column catalog.Column) string {
	if column.Default != "" {
		return column.Default
	}
	return "'0'" // which is text and a number
}

// InTheWay refuses a migration that would drop or break something of a user's.
func InTheWay(theirs string) error {
	return fault.Refused.Errorf("this migration would drop or break what is not the index's: %s. Nothing was changed; drop that yourself, then run it again", theirs)
}

// AroundViews drops some views, each of which comes after those that it reads, and builds them again after some statements.
func AroundViews(views []catalog.Object, statements ...string) []string {
	for _, view := range views {
		statements = slices.Concat([]string{"DROP VIEW " + view.Name}, statements, view.Statements())
	}
	return statements
}
