package main

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"lanes-index/db/catalog"
)

// sqlc gives each dialect its own copy of every row type. This file reads the code that sqlc wrote for SQLite, and
// declares each type and query once. Both dialects are then adapted to those declarations, so a query that one dialect
// lacks or types differently fails to compile.

type field struct{ Name, Type string }

type structType struct {
	Name   string
	Fields []field
}

// table describes one of the SQL tables that hold a source's rows, and its Go row type, for the templates.
type table struct {
	Name, Plural string
	Row          structType
	// Texts and Numbers hold Go expressions for the text and integer columns that a row's digest covers.
	Texts, Numbers []string
	// Stamped means that the table has the columns digest, provenance, indexed_utc and schema_version. StampsCommit
	// means that each write sets the column provenance to the commit that it indexes.
	Stamped, StampsCommit bool
	// ByLine means that the table has a query for the rows that came from given files.
	ByLine bool
}

// query describes a query method that sqlc generated.
type query struct {
	Name    string
	Params  []field
	Returns string // Returns is the result type as sqlc spells it. It is empty if the query returns only an error.
	// Row is the struct that the query returns, if any. Shared is the name of the same struct as both dialects share
	// it, such as record.Lane.
	Row, Shared string
	Many        bool // Many means that the query returns a slice of Row.
}

// templateData is what the templates of Go code are filled from.
type templateData struct {
	Schema  int64
	Tables  []table
	Rows    []structType // Rows holds the result types of the queries that do not return a record type.
	Queries []query
	Package string
}

// generateFromSQLC writes the row types, the shared query interface and each dialect's adapter.
func generateFromSQLC() error {
	structs, methods, err := parseSQLCPackage("db/sqlitedb")
	if err != nil {
		return err
	}
	migrations := catalog.SQLite.Migrations
	data := templateData{Schema: migrations[len(migrations)-1].Schema}
	sharedNames := map[string]string{}
	for _, object := range recordTables(catalog.SQLite).Ours {
		plural := camelCase(object.Name)
		row := structs[strings.TrimPrefix(methods["Page"+plural].Returns, "[]")]
		data.Tables = append(data.Tables, newTable(object, row))
		sharedNames[row.Name] = "record." + row.Name
		delete(methods, "Put"+plural) // Each dialect writes rows in its own way.
	}
	for _, name := range slices.Sorted(maps.Keys(methods)) {
		q := methods[name]
		row, returnsRows := structs[strings.TrimPrefix(q.Returns, "[]")]
		if returnsRows {
			if sharedNames[row.Name] == "" {
				sharedNames[row.Name] = "db." + row.Name
				data.Rows = append(data.Rows, row)
			}
			q.Row, q.Shared, q.Many = row.Name, sharedNames[row.Name], q.Returns != row.Name
		}
		data.Queries = append(data.Queries, q)
	}
	sqlite, postgres := data, data
	sqlite.Package, postgres.Package = "sqlitedb", "pgdb"
	return errors.Join(
		render("internal/record/rows.gen.go", "rows.go.tmpl", data),
		render("db/queries.gen.go", "queries.go.tmpl", data),
		render("db/sqlitedb/adapter.gen.go", "adapter.go.tmpl", sqlite),
		render("db/pgdb/adapter.gen.go", "adapter.go.tmpl", postgres),
		writeInputChecksums(),
	)
}

// Local returns the name of the query's row type as it is written inside package db.
func (q query) Local() string { return strings.TrimPrefix(q.Shared, "db.") }

func newTable(object catalog.Object, row structType) table {
	name := object.Name
	t := table{Name: name, Plural: camelCase(name), Row: row, ByLine: isKeyedByLine(object)}
	t.Stamped = slices.Contains(row.Fields, field{"Digest", "string"})
	// In the table worktrees, the column provenance holds the last field of the toolkit's inventory line, rather than a
	// commit. So a write does not set it, and the row's digest covers it.
	t.StampsCommit = t.Stamped && name != "worktrees"
	envelope := []string{"Source", "RecordID", "Digest", "IndexedUTC", "SchemaVersion"}
	for _, f := range row.Fields {
		if slices.Contains(envelope, f.Name) || f.Name == "Provenance" && t.StampsCommit {
			continue
		}
		pointer := "r." + f.Name
		if !strings.HasPrefix(f.Type, "*") {
			pointer = "&" + pointer
		}
		if strings.HasSuffix(f.Type, "string") {
			t.Texts = append(t.Texts, pointer)
		} else {
			t.Numbers = append(t.Numbers, pointer)
		}
	}
	return t
}

// parseSQLCPackage returns the structs and the query methods that sqlc generated in dir, each by name.
func parseSQLCPackage(dir string) (map[string]structType, map[string]query, error) {
	structs, methods := map[string]structType{}, map[string]query{}
	paths, _ := filepath.Glob(dir + "/*.sql.go") // Glob fails only on an invalid pattern.
	for _, path := range append(paths, dir+"/models.go") {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			return nil, nil, err
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.TypeSpec:
				if declared, ok := node.Type.(*ast.StructType); ok {
					structs[node.Name.Name] = structType{node.Name.Name, fieldsOf(declared.Fields)}
				}
			case *ast.FuncDecl:
				// The first parameter, the context, is left out.
				q := query{Name: node.Name.Name, Params: fieldsOf(node.Type.Params)[1:]}
				if results := node.Type.Results.List; len(results) == 2 {
					q.Returns = types.ExprString(results[0].Type)
				}
				methods[q.Name] = q
			}
		}
	}
	return structs, methods, nil
}

func fieldsOf(list *ast.FieldList) []field {
	var fields []field
	for _, declared := range list.List {
		for _, name := range declared.Names {
			fields = append(fields, field{name.Name, types.ExprString(declared.Type)})
		}
	}
	return fields
}
