package driver

import (
	"context"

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
	// Hazard says how a table can lose rows with no error, as the end of a sentence about it. It is usually empty.
	Hazard string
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

// Addition is something that was put on a table, and that can refuse, change or lose its rows.
type Addition struct {
	Table, Problem string
	// Undo is the statement that removes it. It is empty if the table must be built again.
	Undo string
	// LosesRows is true if rows may have been changed or lost already, with no error.
	LosesRows bool
}

// AttachmentKind says what an Attachment is.
type AttachmentKind string

// The kinds of attachment that a caller tells apart.
const (
	Privilege   AttachmentKind = "privilege"
	ReadingView AttachmentKind = "view"
)

// Attachment is something that a relation must get back if it is dropped and made again, such as its owner or a grant.
type Attachment struct {
	Relation string
	Kind     AttachmentKind
	// Part is the column of a privilege that covers only one, or the name of a reading view that is in the store's own schema.
	Part string
	// TakeOff runs before the relation is dropped, and may be empty. PutBack runs once the relation has been made again.
	TakeOff, PutBack string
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
	// Additions lists what has been put on any table, apart from indexes. The wanted objects say what belongs there.
	Additions(ctx context.Context, wanted []catalog.Object) ([]Addition, error)
	// Attachments is empty for an engine that has no roles, and lets a table be dropped from under a view.
	Attachments(ctx context.Context) ([]Attachment, error)
	// IdentifyRoles finds out which role the other login is. It must run before anything that names the roles.
	IdentifyRoles(ctx context.Context) error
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

// ScriptWriter writes SQL for a person to run. Its statements have no final semicolon, and name no schema.
type ScriptWriter interface {
	// SetAside frees the name of a relation, and keeps the relation under a new name if the engine can.
	SetAside(found catalog.Object, newName string) []string
	// Fix makes one transaction of statements that create some relations, or none.
	Fix(statements, created []string) string
	// Script makes a whole migration of some statements, which alter the locked relations and leave the store with the built ones.
	Script(statements, locked, built []string) string
}

// CheckSaysHow is the next step after an error that an altered table can cause.
const CheckSaysHow = "if a table was altered by hand, `lanes-index migrate --check` says how to mend it"

// InTheWay refuses a migration that would drop or break something of a user's.
func InTheWay(theirs string) error {
	return fault.Refused.Errorf("this migration would drop or break what is not the index's: %s. Nothing was changed; drop that yourself, then run it again", theirs)
}
