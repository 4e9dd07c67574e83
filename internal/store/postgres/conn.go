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
	"lanes-index/internal/store/driver"
)

// Conn is one connection, as one role, to one schema.
type Conn struct {
	pgdb.Adapter
	*pipeline
	access  driver.Access
	server  string // host and port, for messages
	reader  config.Login
	catalog []pgdb.CatalogRow // never empty once Relations has run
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
	c := &Conn{pipeline: newPipeline(conn, cfg.Schema), access: access, server: server, reader: cfg.Reader}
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
			relations = append(relations, driver.Relation{Name: row.Relation, Kind: catalog.Kind(row.Kind)})
		}
	}
	return relations, c.checkUsage()
}

// ColumnsByTable implements driver.Inspector.
func (c *Conn) ColumnsByTable(ctx context.Context) (map[string][]string, error) {
	rows, err := c.Columns(ctx, c.schema)
	columns := map[string][]string{}
	for _, row := range rows {
		columns[row.Relation] = append(columns[row.Relation], row.ColumnName)
	}
	return columns, err
}

// Numbers implements driver.Inspector.
func (c *Conn) Numbers(ctx context.Context, query string) (map[string][]int64, error) {
	rows, err := c.Query(ctx, query)
	if err != nil {
		return nil, err
	}
	numbers := map[string][]int64{}
	var label string
	var number int64
	_, err = pgx.ForEachRow(rows, []any{&label, &number}, func() error {
		numbers[label] = append(numbers[label], number)
		return nil
	})
	return numbers, err
}

// ViewIsIntact implements driver.Inspector. The server rewrites a view's text, each release in
// its own way, so the plans of the view and of its definition are compared. That needs no DDL.
func (c *Conn) ViewIsIntact(ctx context.Context, view catalog.Object) (bool, error) {
	_, definition, _ := strings.Cut(view.Create[0], " AS\n")
	found, err := c.plan(ctx, view.Name)
	if err != nil {
		return false, err
	}
	wanted, err := c.plan(ctx, "("+definition+") AS "+view.Name)
	return slices.Equal(found, wanted), err
}

func (c *Conn) plan(ctx context.Context, relation string) ([]string, error) {
	rows, err := c.Query(ctx, "EXPLAIN (VERBOSE, COSTS OFF) SELECT * FROM "+relation)
	if err != nil {
		return nil, err
	}
	lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
	return slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "Query Identifier") }), err
}
