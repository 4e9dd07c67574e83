package sqlite

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/lists"
	"lanes-index/internal/quote"
	"lanes-index/internal/store/driver"
)

// Texts implements driver.Inspector.
func (c *Conn) Texts(ctx context.Context, query string) ([][]string, error) {
	return catalog.Texts(c.QueryContext(ctx, query)) //nolint:rowserrcheck // Texts checks it
}

// Relations implements driver.Inspector.
func (c *Conn) Relations(ctx context.Context) ([]driver.Relation, error) {
	rows, err := c.Texts(ctx, "SELECT lower(name), type FROM sqlite_master WHERE type <> 'trigger' AND name NOT LIKE 'sqlite_%'")
	return lists.Map(rows, func(row []string) driver.Relation { return driver.Relation{Name: row[0], Kind: catalog.Kind(row[1])} }), err
}

// Describe implements driver.Inspector.
func (c *Conn) Describe(ctx context.Context) ([]catalog.Object, error) {
	rows, err := c.Texts(ctx, catalog.DescribeSQLite)
	return catalog.Described(rows), err
}

// BrokenViews implements driver.Inspector. SQLite lets a table be dropped from under a view.
func (c *Conn) BrokenViews(ctx context.Context, views []string) []string {
	return lists.Where(views, func(view string) bool {
		_, err := c.Texts(ctx, `SELECT * FROM "`+strings.ReplaceAll(view, `"`, `""`)+`" LIMIT 0`)
		return err != nil
	})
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

// Dependents implements driver.Inspector.
func (*Conn) Dependents(context.Context) ([]driver.Dependent, error) { return nil, nil }

// CheckRoles implements driver.Inspector.
func (*Conn) CheckRoles(context.Context, []string, []string) ([]driver.Difference, []string, error) {
	return nil, nil, nil
}

// Lock implements driver.Migrator. Readers go on reading the old image.
func (*Conn) Lock(context.Context, []string) error { return nil }

// Blockers implements driver.Migrator.
func (*Conn) Blockers(context.Context, *driver.Busy) ([]driver.Blocker, error) { return nil, nil }

// ExplainFailedMigration implements driver.Migrator. SQLite has no code for what keeps it from dropping a column, and only these words.
func (*Conn) ExplainFailedMigration(_ context.Context, err error) error {
	if theirs := regexp.MustCompile(`error in ((?:view|trigger|index) .*?)(?: after drop column)?: `).FindStringSubmatch(err.Error()); theirs != nil {
		return driver.InTheWay(theirs[1])
	}
	return err
}
