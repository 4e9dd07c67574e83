package sqlite

import (
	"context"
	"errors"

	"lanes-index/db/catalog"
	"lanes-index/internal/quote"
	"lanes-index/internal/store/driver"
)

// eachRow runs a query of two columns.
func eachRow[A, B any](ctx context.Context, c *Conn, query string, visit func(A, B)) error {
	rows, err := c.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var a A
		var b B
		if err := rows.Scan(&a, &b); err != nil {
			return err
		}
		visit(a, b)
	}
	return rows.Err()
}

// Relations implements driver.Inspector.
func (c *Conn) Relations(ctx context.Context) ([]driver.Relation, error) {
	var relations []driver.Relation
	const query = "SELECT lower(name), type FROM sqlite_master WHERE type <> 'trigger' AND name NOT LIKE 'sqlite_%'"
	err := eachRow(ctx, c, query, func(name string, kind catalog.Kind) {
		relations = append(relations, driver.Relation{Name: name, Kind: kind})
	})
	return relations, err
}

// ColumnsByTable implements driver.Inspector.
func (c *Conn) ColumnsByTable(ctx context.Context) (map[string][]string, error) {
	columns := map[string][]string{}
	const query = "SELECT lower(m.name), c.name FROM sqlite_master AS m, pragma_table_info(m.name) AS c WHERE m.type = 'table' AND m.rootpage > 0"
	err := eachRow(ctx, c, query, func(table, column string) { columns[table] = append(columns[table], column) })
	return columns, err
}

// Numbers implements driver.Inspector.
func (c *Conn) Numbers(ctx context.Context, query string) (map[string][]int64, error) {
	numbers := map[string][]int64{}
	err := eachRow(ctx, c, query, func(label string, number int64) { numbers[label] = append(numbers[label], number) })
	return numbers, err
}

// ViewIsIntact implements driver.Inspector. SQLite keeps a view as it was typed.
func (c *Conn) ViewIsIntact(ctx context.Context, view catalog.Object) (bool, error) {
	var definition string
	err := c.QueryRowContext(ctx, "SELECT sql FROM sqlite_master WHERE lower(name) = ?", view.Name).Scan(&definition)
	return definition == view.Create[0], err
}

// CheckIntegrity implements driver.Inspector.
func (c *Conn) CheckIntegrity(ctx context.Context) error {
	var verdict string
	err := c.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict)
	if err != nil || verdict == "ok" {
		return err
	}
	return c.corrupt(errors.New(quote.Excerpt(verdict)))
}

// CheckReadable implements driver.Inspector. A file has no roles.
func (*Conn) CheckReadable([]string) error { return nil }

// CheckMayMigrate implements driver.Migrator.
func (*Conn) CheckMayMigrate([]string) error { return nil }

// GrantReader implements driver.Migrator.
func (*Conn) GrantReader(context.Context, []string) ([]string, error) { return nil, nil }

// ExplainFailedMigration implements driver.Migrator.
func (*Conn) ExplainFailedMigration(_ context.Context, err error) error { return err }
