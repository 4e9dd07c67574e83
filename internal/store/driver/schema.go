package driver

import (
	"context"

	"lanes-index/db/catalog"
	"lanes-index/internal/fault"
)

// These two tables hold only versions: goose's record of the migrations applied, and the store's schema number.
const (
	GooseTable   = "goose_db_version"
	VersionTable = "schema_version"
)

// Relation is a table, an SQL index, an SQL view or anything else that a store holds under a name.
type Relation struct {
	Name string
	Kind catalog.Kind
	// Hazard says how a table can lose rows with no error, as in "has a trigger that can drop or change rows". It is
	// empty if there is no such risk.
	Hazard string
}

// Difference is one way in which a store is not what the migrations build. Users' scripts rely on its JSON fields.
type Difference struct {
	Object  string `json:"object"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}

// Dependent is a database object, such as an SQL view, that depends on a relation or on one of its columns. An SQL
// index does not count as one.
type Dependent struct {
	// Description names the dependent for a person. View is the dependent's name if it is a view in the store's own
	// schema, and is empty otherwise.
	Description, View string
	Relation, Column  string
}

// TableAddition is something that a user has put on a table, such as a trigger or a constraint, and that can refuse,
// change or lose the table's rows.
type TableAddition struct {
	Table, Problem string
	// Undo is the statement that removes the addition. It is empty if the table must be built again instead.
	Undo string
	// LosesRows is true if the addition may already have changed or lost rows, with no error.
	LosesRows bool
}

// AttachmentKind says what an Attachment is.
type AttachmentKind string

// These are the kinds of attachment that callers treat specially: a grant on the relation, and a view that reads it.
const (
	Privilege   AttachmentKind = "privilege"
	ReadingView AttachmentKind = "view"
)

// Attachment is something that a relation must get back if it is dropped and made again, such as its owner or a grant.
type Attachment struct {
	Relation string
	Kind     AttachmentKind
	// Part is a column's name if the attachment is a Privilege on that column alone. It is a view's name if the
	// attachment is a ReadingView in the store's own schema. It is empty otherwise.
	Part string
	// TakeOff is the SQL to run before the relation is dropped, and may be empty. PutBack is the SQL to run once the
	// relation has been made again.
	TakeOff, PutBack string
}

// Inspector finds out what a store holds from the engine's own catalog, which sqlc does not know.
type Inspector interface {
	// Relations returns the name, the kind and any hazard of each relation in the store.
	Relations(ctx context.Context) ([]Relation, error)
	// Describe returns the full definition of every relation, in a form that can be compared with what db/catalog
	// lists. It costs far more than Relations.
	Describe(ctx context.Context) ([]catalog.Object, error)
	// Texts runs a query and returns its rows as strings. The query must not return NULL.
	Texts(ctx context.Context, query string) ([][]string, error)
	// ViewIsIntact reports whether an SQL view in the store still has the definition that the migrations gave it.
	ViewIsIntact(ctx context.Context, view catalog.Object) (bool, error)
	// BrokenViews returns the given views that cannot be read. It returns nil on an engine that lets no view break.
	BrokenViews(ctx context.Context, views []string) []string
	// Dependents returns what depends on the store's relations, or nil on an engine that keeps no record of that.
	Dependents(ctx context.Context) ([]Dependent, error)
	// Additions returns the triggers, constraints and the like that users have put on tables, apart from SQL indexes.
	// wanted holds the relations as the migrations build them, and nothing that they define counts as an addition.
	Additions(ctx context.Context, wanted []catalog.Object) ([]TableAddition, error)
	// Attachments returns what each relation must get back if it is made again. It returns nil on an engine that has no
	// roles and lets a table be dropped from under a view.
	Attachments(ctx context.Context) ([]Attachment, error)
	// IdentifyRoles finds out the database role of the login, reader's or writer's, that this connection does not use.
	// Call it before any method whose SQL or messages name the two roles.
	IdentifyRoles(ctx context.Context) error
	// CheckReadable fails unless this connection's role can see every row of the given relations. It goes by what the
	// last call of Relations found.
	CheckReadable(relations []string) error
	// CheckRoles checks that the reader's role can select from the relations named in read and cannot write to them,
	// and that the writer's role can write to the tables named in written. It returns a difference for each wrong
	// privilege. A note says that no REVOKE can keep the reader from writing, as when it is a superuser.
	CheckRoles(ctx context.Context, read, written []string) (differences []Difference, notes []string, err error)
	// CheckIntegrity fails if the store is damaged, even in a part that no query has touched.
	CheckIntegrity(ctx context.Context) error
}

// Migrator is what an engine must provide so that its schema can be changed.
type Migrator interface {
	// CheckMayMigrate fails if this connection's role may not create relations, or may not alter the given relations.
	CheckMayMigrate(relations []string) error
	// BeforeMigrating does any preparation that must happen outside the migration's transaction.
	BeforeMigrating(ctx context.Context) error
	// Lock locks readers out of the given relations, one relation after another. If a relation is in use, Lock soon
	// gives up and returns a *LockTimeoutError.
	Lock(ctx context.Context, relations []string) error
	// Blockers returns the sessions that hold the lock which a migration failed to get.
	Blockers(ctx context.Context, busy *LockTimeoutError) ([]Blocker, error)
	// Execute runs a statement at once, without queueing it.
	Execute(ctx context.Context, statement string, args ...any) error
	// ExplainFailedMigration turns a migration's error into a *LockTimeoutError or a refusal where it can, and
	// otherwise returns the error unchanged. It runs after the rollback, so it may query the store again.
	ExplainFailedMigration(ctx context.Context, err error) error
	// GrantReader lets the reader's role select from the given relations. The warnings name what could not be granted.
	GrantReader(ctx context.Context, relations []string) (warnings []string, err error)
}

// LockTimeoutError is the error of a migration that did not get a lock in time.
type LockTimeoutError struct {
	// Relation names the relation that could not be locked. It is empty if the lock was not on a relation, or if the
	// relation is not known.
	Relation string
}

func (b *LockTimeoutError) Error() string { return "the store is busy" }

// Blocker is a database session that holds a lock which a migration needs.
type Blocker struct {
	// Transaction identifies the session's transaction, so that a blocker that stays can be told from blockers that
	// come and go.
	Transaction string
	// Who describes the session for a person.
	Who string
}

// ScriptWriter writes SQL for a person to run. The statements that its methods take have no final semicolon, and name
// no schema.
type ScriptWriter interface {
	// SetAside returns the statements that free a relation's name. They keep the relation under newName if the engine
	// can.
	SetAside(found catalog.Object, newName string) []string
	// Fix returns the text of one transaction that runs the statements, for mending a Difference. created names the
	// relations that the statements create, if any.
	Fix(statements, created []string) string
	// Script joins statements into the text of a whole migration. locked names the relations that the statements alter,
	// and built names the tables and views that the store has afterwards.
	Script(statements, locked, built []string) string
}

// AlteredTableAdvice is the advice that ends the message of an error which an altered table can cause.
const AlteredTableAdvice = "if a table was altered by hand, `lanes-index migrate --check` says how to mend it"

// UserObjectsInTheWayError returns the error that refuses a migration because it would drop or break something that a
// user built in the store. userObjects describes that thing, as in "view my_report".
func UserObjectsInTheWayError(userObjects string) error {
	return fault.Refused.Errorf("this migration would drop or break what is not the index's: %s. Nothing was changed; drop that yourself, then run it again", userObjects)
}
