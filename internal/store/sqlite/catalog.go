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

// Texts runs a query that returns no NULL, and returns its rows as strings.
func (c *Conn) Texts(ctx context.Context, query string) ([][]string, error) {
	return catalog.Texts(c.QueryContext(ctx, query)) //nolint:rowserrcheck // catalog.Texts checks rows.Err.
}

// Relations returns the tables, indexes and views in the file. It sets a table's Hazard if a trigger on that table can
// silently drop a row, which a trigger can do only by RAISE(IGNORE) or by writing to its own table.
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

// Additions returns the triggers and the constraints that users have added to the tables in wanted, which holds them as
// the migrations build them. It searches the text of each table's definition, since SQLite keeps constraints nowhere
// else.
func (c *Conn) Additions(ctx context.Context, wanted []catalog.Object) (additions []driver.TableAddition, err error) {
	rows, err := c.Texts(ctx, "SELECT type, name, lower(tbl_name), sql FROM sqlite_master WHERE type IN ('table', 'trigger') ORDER BY name")
	for _, row := range rows {
		kind, name, table, definition := row[0], row[1], row[2], row[3]
		ours, isOurs := catalog.Find(wanted, table)
		switch {
		case !isOurs:
		case kind == "trigger":
			additions = append(additions, driver.TableAddition{
				Table: table, Problem: "the trigger " + name + " can refuse, change or lose rows", Undo: "DROP TRIGGER " + catalog.Identifier(name), LosesRows: true,
			})
		default:
			added := lists.Where(constraintsIn(definition), func(word string) bool { return !slices.Contains(constraintsIn(ours.Create[0]), word) })
			if len(added) > 0 {
				additions = append(additions, driver.TableAddition{Table: table, Problem: "its definition has " + strings.Join(added, " and ") + ", which can refuse, change or lose rows"})
			}
		}
	}
	return additions, err
}

// constraintsIn returns the keywords in a table's definition that restrict the table's rows, other than NOT NULL and
// PRIMARY KEY.
func constraintsIn(definition string) []string {
	keywords := regexp.MustCompile(`\b(CHECK|UNIQUE|REFERENCES|COLLATE|ON CONFLICT)\b`)
	return lists.WithoutRepeats(keywords.FindAllString(strings.ToUpper(catalog.Skeleton(definition)), -1))
}

// Attachments returns nil, since SQLite has no owners or grants, and keeps a view whose table is dropped.
func (*Conn) Attachments(context.Context) ([]driver.Attachment, error) { return nil, nil }

// IdentifyRoles does nothing, since SQLite has no roles.
func (*Conn) IdentifyRoles(context.Context) error { return nil }

// Describe returns the full definition of every relation, in a form that can be compared with what db/catalog lists.
func (c *Conn) Describe(ctx context.Context) ([]catalog.Object, error) {
	rows, err := c.Texts(ctx, catalog.DescribeSQLite)
	return catalog.Described(rows), err
}

// BrokenViews returns the given views that cannot be read. SQLite lets a table be dropped from under a view.
func (c *Conn) BrokenViews(ctx context.Context, views []string) []string {
	return lists.Where(views, func(view string) bool {
		_, err := c.Texts(ctx, "SELECT * FROM "+catalog.Identifier(view)+" LIMIT 0")
		return err != nil
	})
}

// ViewIsIntact reports whether an SQL view still has the text that the migrations gave it. SQLite keeps that text as it
// was typed.
func (c *Conn) ViewIsIntact(ctx context.Context, view catalog.Object) (bool, error) {
	var definition string
	err := c.QueryRowContext(ctx, "SELECT sql FROM sqlite_master WHERE lower(name) = ?", view.Name).Scan(&definition)
	return definition == view.Create[0], err
}

// CheckIntegrity runs SQLite's integrity check, and returns an error that wraps driver.ErrCorrupt if it finds damage.
func (c *Conn) CheckIntegrity(ctx context.Context) error {
	var verdict string
	err := c.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict)
	if err != nil || verdict == "ok" {
		return err
	}
	return c.corruptError(errors.New(quote.Excerpt(verdict)))
}

// CheckReadable always succeeds, since SQLite has no roles.
func (*Conn) CheckReadable([]string) error { return nil }

// CheckMayMigrate always succeeds, since SQLite has no roles.
func (*Conn) CheckMayMigrate([]string) error { return nil }

// GrantReader does nothing, since SQLite has no roles.
func (*Conn) GrantReader(context.Context, []string) ([]string, error) { return nil, nil }

// Dependents returns nil, since SQLite keeps no record of what depends on a relation.
func (*Conn) Dependents(context.Context) ([]driver.Dependent, error) { return nil, nil }

// CheckRoles finds nothing, since SQLite has no roles.
func (*Conn) CheckRoles(context.Context, []string, []string) ([]driver.Difference, []string, error) {
	return nil, nil, nil
}

// Lock does nothing, since SQLite's readers go on seeing the old contents until a migration commits.
func (*Conn) Lock(context.Context, []string) error { return nil }

// Blockers returns nil, since SQLite cannot say who holds a lock.
func (*Conn) Blockers(context.Context, *driver.LockTimeoutError) ([]driver.Blocker, error) {
	return nil, nil
}

// ExplainFailedMigration turns an error about a user's view, trigger or index into a refusal that names it. It goes
// by the error's text, since SQLite has no result code for a column that is in use and so cannot be dropped.
func (*Conn) ExplainFailedMigration(_ context.Context, err error) error {
	if match := regexp.MustCompile(`error in ((?:view|trigger|index) .*?)(?: after drop column)?: `).FindStringSubmatch(err.Error()); match != nil {
		return driver.UserObjectsInTheWayError(match[1])
	}
	return err
}
