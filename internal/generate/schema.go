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

func generateFromSchema(ctx context.Context) error {
	url, stop, err := testbed.StartPostgres()
	if err != nil {
		return err
	}
	defer stop()
	postgres, err := engine{goose.DialectPostgres, "pgx", url, "postgres", catalog.DescribePostgres}.history(ctx)
	if err != nil {
		return err
	}
	sqlite, err := engine{goose.DialectSQLite3, "sqlite", ":memory:", "sqlite", catalog.DescribeSQLite}.history(ctx)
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

type engine struct {
	dialect             goose.Dialect
	driver, dsn, folder string
	describe            string
}

// history applies the migrations one at a time, and notes what each leaves.
func (e engine) history(ctx context.Context) (catalog.Dialect, error) {
	var history catalog.Dialect
	db, err := sql.Open(e.driver, e.dsn)
	if err != nil {
		return history, err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // each connection to :memory: is another database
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
		if err := views.note(folder + "/" + file.Path); err != nil {
			return history, err
		}
		objects, err := e.objects(ctx, db, views)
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
		history.Objects = merge(history.Objects, objects, file.Version)
	}
	order := []catalog.Kind{catalog.Table, catalog.Index, catalog.View}
	slices.SortStableFunc(history.Objects, func(a, b catalog.Object) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind)),
			cmp.Compare(slices.Index(views.names, a.Name), slices.Index(views.names, b.Name)), cmp.Compare(a.Name, b.Name))
	})
	return history, nil
}

var createView = regexp.MustCompile(`(?ms)^CREATE (?:OR REPLACE )?VIEW (\w+) AS\s(.*?);$`)

// viewTexts has the views as the migrations spell them, since each Postgres release prints them in its own way.
type viewTexts struct {
	names       []string // as they were created, so each comes after those that it reads
	definitions map[string]string
}

func (v *viewTexts) note(path string) error {
	text, err := os.ReadFile(path)
	up, _, _ := strings.Cut(string(text), "-- +goose Down")
	for _, match := range createView.FindAllStringSubmatch(up, -1) {
		v.names, v.definitions[match[1]] = append(v.names, match[1]), "CREATE VIEW "+match[1]+" AS\n"+match[2]
	}
	return err
}

func (e engine) objects(ctx context.Context, db *sql.DB, views *viewTexts) ([]catalog.Object, error) {
	rows, err := catalog.Texts(db.QueryContext(ctx, e.describe)) //nolint:rowserrcheck // Texts checks it
	objects := lists.Where(catalog.Described(rows), func(o catalog.Object) bool { return !strings.HasPrefix(o.Name, "goose_db_version") })
	for _, object := range objects {
		object.Create[0] = cmp.Or(object.Create[0], views.definitions[object.Name], createTable(object))
	}
	return objects, err
}

func createTable(table catalog.Object) string {
	parts := lists.Map(table.Columns, catalog.Column.Definition)
	if len(table.Key) > 0 {
		parts = append(parts, "PRIMARY KEY ("+strings.Join(table.Key, ", ")+")")
	}
	return "CREATE TABLE " + table.Name + " (" + strings.Join(parts, ", ") + ")"
}

// merge ends the definitions that a version changed or dropped, and starts those that it made.
func merge(known, now []catalog.Object, version int64) []catalog.Object {
	for i, old := range known {
		if old.Until != 0 {
			continue
		}
		at := slices.IndexFunc(now, func(o catalog.Object) bool { return slices.Equal(o.Statements(), old.Statements()) })
		if at < 0 {
			known[i].Until = version
		} else {
			now = slices.Delete(now, at, at+1)
		}
	}
	for _, object := range now {
		object.Since = version
		known = append(known, object)
	}
	return known
}

// tableLists are the tables whose rows have a source and a record id.
type tableLists struct{ Ours, All []catalog.Object }

// ledgerTables are created by us, and filled by another writer.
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

// answersByName are the tables of answers whose record id is a name.
var answersByName = []string{"lane_states", "repo_aliases"}

// isByLine reports whether a table's record ids start with a record.LineID. A sync replaces such rows a file at a time.
func isByLine(table catalog.Object) bool {
	return !table.Has("digest") && !slices.Contains(answersByName, table.Name)
}
