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
	"lanes-index/internal/testbed"
)

// Each query gives a relation's name, kind, table, columns and statements. The statements are separated by NEL.
const (
	sqliteObjects = `
SELECT name, type, iif(type = 'index', tbl_name, ''),
    coalesce((SELECT group_concat(name) FROM pragma_table_info(m.name)), ''), sql
FROM sqlite_master AS m
WHERE type <> 'trigger' AND name NOT LIKE 'sqlite_%' AND tbl_name <> 'goose_db_version'`

	postgresObjects = `
SELECT c.relname, 'table', '', string_agg(a.attname, ',' ORDER BY a.attnum),
    format('CREATE TABLE %I (%s%s)%s', c.relname,
        string_agg(concat_ws(' ', quote_ident(a.attname), format_type(a.atttypid, a.atttypmod),
            (SELECT 'COLLATE ' || quote_ident(collname) FROM pg_collation WHERE oid = a.attcollation AND collname <> 'default'),
            (SELECT 'DEFAULT ' || pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = c.oid AND adnum = a.attnum),
            CASE WHEN a.attnotnull THEN 'NOT NULL' END), ', ' ORDER BY a.attnum),
        (SELECT string_agg(', ' || pg_get_constraintdef(oid), '' ORDER BY conname) FROM pg_constraint WHERE conrelid = c.oid AND contype <> 'n'),
        CASE WHEN c.relreplident = 'f' THEN format(U&'\0085ALTER TABLE %I REPLICA IDENTITY FULL', c.relname) END)
FROM pg_class AS c JOIN pg_attribute AS a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
WHERE c.relnamespace = 'public'::regnamespace AND c.relkind = 'r' AND c.relname <> 'goose_db_version'
GROUP BY c.oid, c.relname, c.relreplident
UNION ALL
SELECT indexname, 'index', tablename, '', replace(indexdef, ' ON public.', ' ON ') FROM pg_indexes
WHERE schemaname = 'public' AND indexname NOT IN (SELECT conname FROM pg_constraint)
UNION ALL
SELECT table_name, 'view', '', string_agg(column_name, ',' ORDER BY ordinal_position), '' FROM information_schema.columns
WHERE table_schema = 'public' AND table_name IN (SELECT viewname FROM pg_views)
GROUP BY table_name`
)

func generateFromSchema(ctx context.Context) error {
	url, stop, err := testbed.StartPostgres()
	if err != nil {
		return err
	}
	defer stop()
	postgres, err := engine{goose.DialectPostgres, "pgx", url, "postgres", postgresObjects}.history(ctx)
	if err != nil {
		return err
	}
	sqlite, err := engine{goose.DialectSQLite3, "sqlite", ":memory:", "sqlite", sqliteObjects}.history(ctx)
	if err != nil {
		return err
	}
	tables := recordTables(sqlite)
	return errors.Join(
		render("db/catalog/objects.gen.go", "catalog.go.tmpl", map[string]catalog.Dialect{"SQLite": sqlite, "Postgres": postgres}),
		render("queries/portable/tables.gen.sql", "portable.sql.tmpl", tables),
		render("queries/sqlite/tables.gen.sql", "sqlite.sql.tmpl", tables.Ours),
		render("queries/postgres/tables.gen.sql", "postgres.sql.tmpl", tables.Ours),
	)
}

type engine struct {
	dialect             goose.Dialect
	driver, dsn, folder string
	listObjects         string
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
	views := map[string]string{}
	for _, file := range provider.ListSources() {
		if _, err := provider.UpTo(ctx, file.Version); err != nil {
			return history, fmt.Errorf("%s: %w", folder, err)
		}
		if err := noteViews(folder+"/"+file.Path, views); err != nil {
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
		return cmp.Or(cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind)), cmp.Compare(a.Name, b.Name))
	})
	return history, nil
}

var createView = regexp.MustCompile(`(?ms)^CREATE (?:OR REPLACE )?VIEW (\w+) AS\s(.*?);$`)

// noteViews takes views as a migration spells them, since each Postgres release prints them in its own way.
func noteViews(path string, views map[string]string) error {
	text, err := os.ReadFile(path)
	up, _, _ := strings.Cut(string(text), "-- +goose Down")
	for _, match := range createView.FindAllStringSubmatch(up, -1) {
		views[match[1]] = "CREATE VIEW " + match[1] + " AS\n" + match[2]
	}
	return err
}

func (e engine) objects(ctx context.Context, db *sql.DB, views map[string]string) ([]catalog.Object, error) {
	rows, err := db.QueryContext(ctx, e.listObjects)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var objects []catalog.Object
	for rows.Next() {
		var object catalog.Object
		var columns, statements string
		if err := rows.Scan(&object.Name, &object.Kind, &object.Table, &columns, &statements); err != nil {
			return nil, err
		}
		if columns != "" {
			object.Columns = strings.Split(columns, ",")
		}
		object.Create = strings.Split(cmp.Or(statements, views[object.Name]), "\u0085")
		objects = append(objects, object)
	}
	return objects, rows.Err()
}

// merge ends the definitions that a version changed or dropped, and starts those that it made.
func merge(known, now []catalog.Object, version int64) []catalog.Object {
	for i, old := range known {
		if old.Until != 0 {
			continue
		}
		at := slices.IndexFunc(now, func(o catalog.Object) bool { return slices.Equal(o.Create, old.Create) })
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
		if object.Until != 0 || !slices.Contains(object.Columns, "record_id") {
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
	return !slices.Contains(table.Columns, "digest") && !slices.Contains(answersByName, table.Name)
}
