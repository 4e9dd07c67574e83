// Package postgres keeps the index in one schema of a shared server. Nothing of a
// connection outlives a transaction, so it works through a pooler.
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

// Conn is one connection, as one role, to one schema.
type Conn struct {
	pgdb.Adapter
	*pipeline
	access         driver.Access
	server         string // host and port, for messages
	reader, writer config.Login
	// otherRole is the role of the login that this connection does not use, or is empty if that is not known.
	otherRole string
	catalog   []pgdb.CatalogRow // never empty once Relations has run
}

// Open logs in as the role that the access calls for.
func Open(ctx context.Context, cfg config.Config, access driver.Access) (driver.Conn, error) {
	login := cfg.Writer
	if access == driver.AsReader {
		login = cfg.Reader
	}
	conn, server, err := connect(ctx, login)
	if err != nil {
		return nil, err
	}
	c := &Conn{pipeline: newPipeline(conn, cfg.Schema), access: access, server: server, reader: cfg.Reader, writer: cfg.Writer}
	c.Adapter = pgdb.Adapter{Queries: pgdb.New(c.pipeline)}
	return c, nil
}

// Batching implements driver.Conn.
func (*Conn) Batching() driver.Batching { return driver.Batching{Read: 25_000, Write: 40_000} }

// BeforeMigrating implements driver.Migrator.
func (*Conn) BeforeMigrating(context.Context) error { return nil }

// CheckIntegrity implements driver.Inspector. The server looks after its own files.
func (*Conn) CheckIntegrity(context.Context) error { return nil }

// AfterWrite implements driver.Conn. Without fresh statistics the planner takes a new source for empty.
func (c *Conn) AfterWrite(ctx context.Context, heavilyWritten []string) {
	if len(heavilyWritten) > 0 {
		// For a table that this role does not own, the server only warns.
		_ = c.Execute(ctx, "ANALYZE (SKIP_LOCKED) "+strings.Join(heavilyWritten, ", "))
	}
}

// Relations implements driver.Inspector.
func (c *Conn) Relations(ctx context.Context) ([]driver.Relation, error) {
	rows, err := c.Catalog(ctx, c.schema)
	if c.gateIsMissing(err) {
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
	c.catalog = rows
	var relations []driver.Relation
	for _, row := range rows {
		if row.Relation != "" {
			relations = append(relations, driver.Relation{Name: row.Relation, Kind: catalog.Kind(row.Kind), Hazard: row.Hazard})
		}
	}
	return relations, c.checkUsage()
}

// Describe implements driver.Inspector.
func (c *Conn) Describe(ctx context.Context) ([]catalog.Object, error) {
	rows, err := c.Texts(ctx, catalog.DescribePostgres)
	return catalog.Described(rows), err
}

// Texts implements driver.Inspector.
func (c *Conn) Texts(ctx context.Context, query string) ([][]string, error) {
	rows, err := c.Query(ctx, query)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) ([]string, error) {
		return lists.Map(row.RawValues(), func(text []byte) string { return string(text) }), nil // the pipeline asks for text
	})
}

// BrokenViews implements driver.Inspector.
func (*Conn) BrokenViews(context.Context, []string) []string { return nil }

// Dependents implements driver.Inspector.
func (c *Conn) Dependents(ctx context.Context) ([]driver.Dependent, error) {
	rows, err := c.Queries.Dependents(ctx, c.schema)
	return lists.Map(rows, func(row pgdb.DependentsRow) driver.Dependent {
		return driver.Dependent{Description: row.Description, View: row.ViewName, Relation: row.Relation, Column: row.ColumnName}
	}), err
}

// Additions implements driver.Inspector. No migration adds anything of the kind.
func (c *Conn) Additions(ctx context.Context, _ []catalog.Object) ([]driver.Addition, error) {
	rows, err := c.Queries.Additions(ctx, c.schema)
	return lists.Map(rows, func(row pgdb.AdditionsRow) driver.Addition {
		return driver.Addition{Table: row.TableName, Problem: row.Problem, Undo: row.Undo, LosesRows: row.LosesRows}
	}), err
}

// Attachments implements driver.Inspector.
func (c *Conn) Attachments(ctx context.Context) ([]driver.Attachment, error) {
	rows, err := c.Queries.Attachments(ctx, c.schema)
	return lists.Map(rows, func(row pgdb.AttachmentsRow) driver.Attachment {
		return driver.Attachment{Relation: row.Relation, Kind: driver.AttachmentKind(row.Kind), Part: row.Part, TakeOff: row.TakeOff, PutBack: row.PutBack}
	}), err
}

// ViewIsIntact implements driver.Inspector. The server rewrites a view's text, each release in
// its own way, so the plans of the view and of its definition are compared. That needs no DDL.
func (c *Conn) ViewIsIntact(ctx context.Context, view catalog.Object) (bool, error) {
	_, definition, _ := strings.Cut(view.Create[0], " AS\n")
	var wanted []string
	found, err := c.plan(ctx, view.Name)
	if err == nil {
		wanted, err = c.plan(ctx, "("+definition+") AS "+view.Name)
	}
	switch state := sqlState(err); {
	case state == insufficientPrivilege: // it cannot be told, and the privilege is a difference of its own
		return true, nil
	case strings.HasPrefix(state, "42"): // the definition does not fit the tables, so the view has another
		return false, nil
	}
	return slices.Equal(found, wanted), err
}

// plan leaves a transaction usable even if it fails.
func (c *Conn) plan(ctx context.Context, relation string) ([]string, error) {
	if c.inTx {
		c.queued.Queue("SAVEPOINT planning")
		defer c.Execute(ctx, "ROLLBACK TO planning") //nolint:errcheck // the next statement would fail too
	}
	rows, err := c.Texts(ctx, "EXPLAIN (VERBOSE, COSTS OFF) SELECT * FROM "+relation)
	return slices.DeleteFunc(slices.Concat(rows...), func(line string) bool { return strings.HasPrefix(line, "Query Identifier") }), err
}
