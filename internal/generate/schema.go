package main

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"

	"lanes-index/db/catalog"
	"lanes-index/internal/lists"
	"lanes-index/internal/testbed"
)

// generateFromSchema runs the migrations on scratch databases. From the result it writes the definitions in db/catalog,
// docs/schema.md, and the queries for each table that holds a source's rows.
func generateFromSchema(ctx context.Context) error {
	url, stop, err := testbed.StartPostgres()
	if err != nil {
		return err
	}
	defer stop()
	postgres, err := scratchDatabase{goose.DialectPostgres, "pgx", url, "postgres", catalog.DescribePostgres}.history(ctx)
	if err != nil {
		return err
	}
	sqlite, err := scratchDatabase{goose.DialectSQLite3, "sqlite", ":memory:", "sqlite", catalog.DescribeSQLite}.history(ctx)
	if err != nil {
		return err
	}
	tables := recordTables(sqlite)
	return errors.Join(
		render("db/catalog/objects.gen.go", "catalog.go.tmpl", map[string]catalog.Dialect{"SQLite": sqlite, "Postgres": postgres}),
		documentSchema(postgres),
		render("queries/portable/tables.gen.sql", "portable.sql.tmpl", tables),
		render("queries/sqlite/tables.gen.sql", "sqlite.sql.tmpl", tables.Ours),
		render("queries/postgres/tables.gen.sql", "postgres.sql.tmpl", tables.Ours),
	)
}

// scratchDatabase is a scratch database of one dialect, with the folder of its migrations and the query that describes
// its objects.
type scratchDatabase struct {
	dialect             goose.Dialect
	driver, dsn, folder string
	describeQuery       string
}

// history applies the migrations one at a time. It returns every definition that a table, an index or a view has had,
// with the migrations that made it and ended it.
func (e scratchDatabase) history(ctx context.Context) (catalog.Dialect, error) {
	var history catalog.Dialect
	db, err := sql.Open(e.driver, e.dsn)
	if err != nil {
		return history, err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // Each connection to :memory: would open a separate database.
	folder := "migrations/" + e.folder
	provider, err := goose.NewProvider(e.dialect, db, os.DirFS(folder))
	if err != nil {
		return history, err
	}
	views := &viewTexts{definitions: map[string]string{}}
	for _, file := range provider.ListSources() {
		if _, err := provider.UpTo(ctx, file.Version); err != nil {
			return history, fmt.Errorf("%s: %w", folder, err)
		}
		if err := views.addFromMigration(folder + "/" + file.Path); err != nil {
			return history, err
		}
		objects, err := e.currentObjects(ctx, db, views)
		if err != nil {
			return history, err
		}
		migration := catalog.Migration{Version: file.Version}
		if slices.ContainsFunc(objects, func(o catalog.Object) bool { return o.Name == "schema_version" }) {
			if err := db.QueryRowContext(ctx, "SELECT max(version) FROM schema_version").Scan(&migration.Schema); err != nil {
				return history, err
			}
		}
		history.Migrations = append(history.Migrations, migration)
		history.Objects = mergeObjects(history.Objects, objects, file.Version)
	}
	order := []catalog.Kind{catalog.Table, catalog.Index, catalog.View}
	slices.SortStableFunc(history.Objects, func(a, b catalog.Object) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind)),
			cmp.Compare(slices.Index(views.names, a.Name), slices.Index(views.names, b.Name)), cmp.Compare(a.Name, b.Name))
	})
	return history, nil
}

var createViewPattern = regexp.MustCompile(`(?ms)^CREATE (?:OR REPLACE )?VIEW (\w+) AS\s(.*?);$`)

// viewTexts holds the views' definitions as the migrations spell them, since each Postgres release prints a view in its
// own way.
type viewTexts struct {
	names       []string // names is in order of creation, so each view comes after the views that it reads.
	definitions map[string]string
}

// addFromMigration records the views that the Up part of a migration file creates.
func (v *viewTexts) addFromMigration(path string) error {
	text, err := os.ReadFile(path)
	up, _, _ := strings.Cut(string(text), "-- +goose Down")
	for _, match := range createViewPattern.FindAllStringSubmatch(up, -1) {
		v.names, v.definitions[match[1]] = append(v.names, match[1]), "CREATE VIEW "+match[1]+" AS\n"+match[2]
	}
	return err
}

// currentObjects returns the tables, indexes and views that the database has now, apart from goose's.
func (e scratchDatabase) currentObjects(ctx context.Context, db *sql.DB, views *viewTexts) ([]catalog.Object, error) {
	rows, err := catalog.Texts(db.QueryContext(ctx, e.describeQuery)) //nolint:rowserrcheck // catalog.Texts checks rows.Err.
	objects := lists.Where(catalog.Described(rows), func(o catalog.Object) bool { return !strings.HasPrefix(o.Name, "goose_db_version") })
	for _, object := range objects {
		object.Create[0] = cmp.Or(object.Create[0], views.definitions[object.Name], createTableSQL(object))
	}
	return objects, err
}

func createTableSQL(table catalog.Object) string {
	parts := lists.Map(table.Columns, catalog.Column.Definition)
	if len(table.Key) > 0 {
		parts = append(parts, "PRIMARY KEY ("+strings.Join(table.Key, ", ")+")")
	}
	return "CREATE TABLE " + table.Name + " (" + strings.Join(parts, ", ") + ")"
}

// mergeObjects adds the objects that exist after the migration with the given version to the known definitions. It sets
// Until to that version on each definition that the migration changed or dropped, and Since on each that it made.
func mergeObjects(known, current []catalog.Object, version int64) []catalog.Object {
	for i, old := range known {
		if old.Until != 0 {
			continue
		}
		at := slices.IndexFunc(current, func(o catalog.Object) bool { return slices.Equal(o.Statements(), old.Statements()) })
		if at < 0 {
			known[i].Until = version
		} else {
			current = slices.Delete(current, at, at+1)
		}
	}
	for _, object := range current {
		object.Since = version
		known = append(known, object)
	}
	return known
}

// tableLists holds the tables whose rows have a source and a record id. All has every one of them, and Ours leaves out
// those that another program fills.
type tableLists struct{ Ours, All []catalog.Object }

// ledgerTables are the tables that lanes-index creates and another program fills.
var ledgerTables = []string{"swap_states", "job_summaries"}

func recordTables(dialect catalog.Dialect) tableLists {
	var tables tableLists
	for _, object := range dialect.Objects {
		if object.Until != 0 || !object.Has("record_id") {
			continue
		}
		tables.All = append(tables.All, object)
		if !slices.Contains(ledgerTables, object.Name) {
			tables.Ours = append(tables.Ours, object)
		}
	}
	return tables
}

// derivedTablesKeyedByName lists the derived tables in which a row's record id is the name of a lane or an alias,
// rather than the place of a line in a file.
var derivedTablesKeyedByName = []string{"lane_states", "repo_aliases"}

// isKeyedByLine reports whether each row of a table is derived from one line of a file, and so has a record id that
// starts with a record.LineID. A sync replaces such rows a file at a time.
func isKeyedByLine(table catalog.Object) bool {
	return !table.Has("digest") && !slices.Contains(derivedTablesKeyedByName, table.Name)
}
