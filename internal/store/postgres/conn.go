// Package postgres keeps the index in one schema of a shared server. No setting, lock or prepared statement outlives a
// transaction, so the package works through a connection pooler.
package postgres

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"lanes-index/db/catalog"
	"lanes-index/db/pgdb"
	"lanes-index/internal/config"
	"lanes-index/internal/lists"
	"lanes-index/internal/store/driver"
)

// Conn is one connection, as one role, to one schema. It implements driver.Conn.
type Conn struct {
	pgdb.Adapter
	*pipeline
	access driver.Access
	// server is the host and the port, for messages.
	server                   string
	readerLogin, writerLogin config.Login
	// otherRole is the role of the login, reader or writer, that this connection does not use. It is empty if that role
	// is not known.
	otherRole string
	// catalogRows describes each relation and this role's privileges. Once Relations has run, it has at least one row.
	catalogRows []pgdb.CatalogRow
}

// Open connects with the reader's login for driver.AsReader, and with the writer's login otherwise.
func Open(ctx context.Context, cfg config.Config, access driver.Access) (driver.Conn, error) {
	login := cfg.Writer
	if access == driver.AsReader {
		login = cfg.Reader
	}
	conn, server, err := connect(ctx, login)
	if err != nil {
		return nil, err
	}
	c := &Conn{pipeline: newPipeline(conn, cfg.Schema), access: access, server: server, readerLogin: cfg.Reader, writerLogin: cfg.Writer}
	c.Adapter = pgdb.Adapter{Queries: pgdb.New(c.pipeline)}
	return c, nil
}

// Batching returns large batches, to save round trips to the server.
func (*Conn) Batching() driver.Batching { return driver.Batching{Read: 25_000, Write: 40_000} }

// BeforeMigrating does nothing, since Postgres needs no preparation outside the migration's transaction.
func (*Conn) BeforeMigrating(context.Context) error { return nil }

// CheckIntegrity always succeeds, since the server looks after its own files.
func (*Conn) CheckIntegrity(context.Context) error { return nil }

// AfterWrite runs ANALYZE on the heavily written tables. Without fresh statistics, the planner assumes that a new
// source has no rows.
func (c *Conn) AfterWrite(ctx context.Context, heavilyWritten []string) {
	if len(heavilyWritten) > 0 {
		// ANALYZE is safe to try on a table that this role does not own, since the server only warns.
		_ = c.Execute(ctx, "ANALYZE (SKIP_LOCKED) "+strings.Join(heavilyWritten, ", "))
	}
}

// Relations returns the relations in the schema, and remembers this role's privileges on them for the other methods. It
// fails if the role may not use the schema.
func (c *Conn) Relations(ctx context.Context) ([]driver.Relation, error) {
	rows, err := c.Catalog(ctx, c.schema)
	if c.readerLockFailed(err) {
		c.Rollback()
		if err = c.beginSnapshot(ctx); err == nil {
			rows, err = c.Catalog(ctx, c.schema)
		}
	}
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("its catalog gave no answer")
	}
	c.catalogRows = rows
	var relations []driver.Relation
	for _, row := range rows {
		if row.Relation != "" {
			relations = append(relations, driver.Relation{Name: row.Relation, Kind: catalog.Kind(row.Kind), Hazard: row.Hazard})
		}
	}
	return relations, c.checkSchemaUsage()
}

// Describe returns the full definition of every relation, in a form that can be compared with what db/catalog lists.
func (c *Conn) Describe(ctx context.Context) ([]catalog.Object, error) {
	rows, err := c.Texts(ctx, catalog.DescribePostgres)
	return catalog.Described(rows), err
}

// Texts runs a query that returns no NULL, and returns its rows as strings.
func (c *Conn) Texts(ctx context.Context, query string) ([][]string, error) {
	rows, err := c.Query(ctx, query)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) ([]string, error) {
		// The raw values are text, because the pipeline asks the server for text format.
		return lists.Map(row.RawValues(), func(text []byte) string { return string(text) }), nil
	})
}

// BrokenViews returns nil, since Postgres refuses any change that would break a view.
func (*Conn) BrokenViews(context.Context, []string) []string { return nil }

// Dependents returns what depends on the schema's relations, as the server has recorded it.
func (c *Conn) Dependents(ctx context.Context) ([]driver.Dependent, error) {
	rows, err := c.Queries.Dependents(ctx, c.schema)
	return lists.Map(rows, func(row pgdb.DependentsRow) driver.Dependent {
		return driver.Dependent{Description: row.Description, View: row.ViewName, Relation: row.Relation, Column: row.ColumnName}
	}), err
}

// Additions returns what users have put on the schema's tables that can refuse, change or lose rows, such as triggers.
// It need not compare them with what the migrations build, since no migration adds anything of the kind.
func (c *Conn) Additions(ctx context.Context, _ []catalog.Object) ([]driver.TableAddition, error) {
	rows, err := c.Queries.Additions(ctx, c.schema)
	return lists.Map(rows, func(row pgdb.AdditionsRow) driver.TableAddition {
		return driver.TableAddition{Table: row.TableName, Problem: row.Problem, Undo: row.Undo, LosesRows: row.LosesRows}
	}), err
}

// Attachments returns what each relation must get back if it is made again, such as its owner and its grants.
func (c *Conn) Attachments(ctx context.Context) ([]driver.Attachment, error) {
	rows, err := c.Queries.Attachments(ctx, c.schema)
	return lists.Map(rows, func(row pgdb.AttachmentsRow) driver.Attachment {
		return driver.Attachment{Relation: row.Relation, Kind: driver.AttachmentKind(row.Kind), Part: row.Part, TakeOff: row.TakeOff, PutBack: row.PutBack}
	}), err
}

// ViewIsIntact reports whether an SQL view still has the definition that the migrations gave it. The two texts cannot
// be compared, since each Postgres release rewrites a view's text in its own way. So it compares the query plans of the
// view and of that definition, which needs no DDL.
func (c *Conn) ViewIsIntact(ctx context.Context, view catalog.Object) (bool, error) {
	_, definition, _ := strings.Cut(view.Create[0], " AS\n")
	var wanted []string
	found, err := c.queryPlan(ctx, view.Name)
	if err == nil {
		wanted, err = c.queryPlan(ctx, "("+definition+") AS "+view.Name)
	}
	switch state := sqlState(err); {
	case state == insufficientPrivilege:
		// This role cannot plan the view, so assume that it is intact. The missing privilege is reported separately.
		return true, nil
	case strings.HasPrefix(state, "42"):
		// The definition from the migrations does not fit the tables, so the stored view must have another definition.
		return false, nil
	}
	return slices.Equal(found, wanted), err
}

// queryPlan returns the lines of the server's plan for selecting from a relation. It uses a savepoint, so that an open
// transaction stays usable even if the planning fails.
func (c *Conn) queryPlan(ctx context.Context, relation string) ([]string, error) {
	if c.inTx {
		c.queued.Queue("SAVEPOINT planning")
		defer c.Execute(ctx, "ROLLBACK TO planning") //nolint:errcheck // If this fails, the next statement fails too.
	}
	rows, err := c.Texts(ctx, "EXPLAIN (VERBOSE, COSTS OFF) SELECT * FROM "+relation)
	return slices.DeleteFunc(slices.Concat(rows...), func(line string) bool { return strings.HasPrefix(line, "Query Identifier") }), err
}
