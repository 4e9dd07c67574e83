package sqlite

import (
	"context"
	"errors"
	"regexp"
	"slices"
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

// Relations implements driver.Inspector. A trigger can drop a row only by RAISE(IGNORE), or by writing to its own table.
func (c *Conn) Relations(ctx context.Context) ([]driver.Relation, error) {
	rows, err := c.Texts(ctx, `
SELECT lower(name), type, iif(lower(name) IN (
    SELECT lower(tbl_name) FROM sqlite_master
    WHERE type = 'trigger' AND (sql LIKE '%RAISE%IGNORE%' OR lower(sql) GLOB '*begin*[^a-z0-9_]' || lower(tbl_name) || '[^a-z0-9_]*')
), 'has a trigger that can drop or change rows', '')
FROM sqlite_master WHERE type <> 'trigger' AND name NOT LIKE 'sqlite_%'`)
	return lists.Map(rows, func(row []string) driver.Relation {
		return driver.Relation{Name: row[0], Kind: catalog.Kind(row[1]), Hazard: row[2]}
	}), err
}

// Additions implements driver.Inspector. SQLite keeps a table's constraints only in the text of its definition.
func (c *Conn) Additions(ctx context.Context, wanted []catalog.Object) (additions []driver.Addition, err error) {
	rows, err := c.Texts(ctx, "SELECT type, name, lower(tbl_name), sql FROM sqlite_master WHERE type IN ('table', 'trigger') ORDER BY name")
	for _, row := range rows {
		kind, name, table, definition := row[0], row[1], row[2], row[3]
		ours, isOurs := catalog.Find(wanted, table)
		switch {
		case !isOurs:
		case kind == "trigger":
			additions = append(additions, driver.Addition{
				Table: table, Problem: "the trigger " + name + " can refuse, change or lose rows", Undo: "DROP TRIGGER " + catalog.Identifier(name), LosesRows: true,
			})
		default:
			added := lists.Where(constraintsIn(definition), func(word string) bool { return !slices.Contains(constraintsIn(ours.Create[0]), word) })
			if len(added) > 0 {
				additions = append(additions, driver.Addition{Table: table, Problem: "its definition has " + strings.Join(added, " and ") + ", which can refuse, change or lose rows"})
			}
		}
	}
	return additions, err
}

// constraintsIn lists the keywords of a table's definition that restrict its rows, other than NOT NULL and PRIMARY KEY.
func constraintsIn(definition string) []string {
	keywords := regexp.MustCompile(`\b(CHECK|UNIQUE|REFERENCES|COLLATE|ON CONFLICT)\b`)
	return lists.WithoutRepeats(keywords.FindAllString(strings.ToUpper(catalog.Skeleton(definition)), -1))
}

// Attachments implements driver.Inspector.
func (*Conn) Attachments(context.Context) ([]driver.Attachment, error) { return nil, nil }

// IdentifyRoles implements driver.Inspector.
func (*Conn) IdentifyRoles(context.Context) error { return nil }

// Describe implements driver.Inspector.
func (c *Conn) Describe(ctx context.Context) ([]catalog.Object, error) {
	rows, err := c.Texts(ctx, catalog.DescribeSQLite)
	return catalog.Described(rows), err
}

// BrokenViews implements driver.Inspector. SQLite lets a table be dropped from under a view.
func (c *Conn) BrokenViews(ctx context.Context, views []string) []string {
	return lists.Where(views, func(view string) bool {
		_, err := c.Texts(ctx, "SELECT * FROM "+catalog.Identifier(view)+" LIMIT 0")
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
