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

// sqlc gives each dialect its own copy of every row type. This reads what it wrote
// for SQLite, and declares each type and query once. Both dialects are then adapted
// to those declarations, so a query that one lacks or types differently fails to compile.

type field struct{ Name, Type string }

type structType struct {
	Name   string
	Fields []field
}

// table is a record table and its row type.
type table struct {
	Name, Plural string
	Row          structType
	// Texts and Numbers are the expressions whose values a digest covers.
	Texts, Numbers []string
	// Stamped tables have digest, provenance, indexed_utc and schema_version.
	Stamped, StampsCommit bool
	// ByLine tables have a query for the rows that came from some files.
	ByLine bool
}

type query struct {
	Name    string
	Params  []field
	Returns string // as sqlc spells it; empty for only an error
	// Row is the struct that it returns, if any, and Shared its name outside the dialect.
	Row, Shared string
	Many        bool // Returns is a slice
}

type code struct {
	Schema  int64
	Tables  []table
	Rows    []structType // of the queries that return no record type
	Queries []query
	Package string
}

func generateFromSQLC() error {
	structs, methods, err := parsePackage("db/sqlitedb")
	if err != nil {
		return err
	}
	migrations := catalog.SQLite.Migrations
	c := code{Schema: migrations[len(migrations)-1].Schema}
	shared := map[string]string{}
	for _, object := range recordTables(catalog.SQLite).Ours {
		plural := camelCase(object.Name)
		row := structs[strings.TrimPrefix(methods["Page"+plural].Returns, "[]")]
		c.Tables = append(c.Tables, newTable(object, row))
		shared[row.Name] = "record." + row.Name
		delete(methods, "Put"+plural) // each dialect writes rows in its own way
	}
	for _, name := range slices.Sorted(maps.Keys(methods)) {
		q := methods[name]
		row, returnsRows := structs[strings.TrimPrefix(q.Returns, "[]")]
		if returnsRows {
			if shared[row.Name] == "" {
				shared[row.Name] = "db." + row.Name
				c.Rows = append(c.Rows, row)
			}
			q.Row, q.Shared, q.Many = row.Name, shared[row.Name], q.Returns != row.Name
		}
		c.Queries = append(c.Queries, q)
	}
	sqlite, postgres := c, c
	sqlite.Package, postgres.Package = "sqlitedb", "pgdb"
	return errors.Join(
		render("internal/record/rows.gen.go", "rows.go.tmpl", c),
		render("db/queries.gen.go", "queries.go.tmpl", c),
		render("db/sqlitedb/adapter.gen.go", "adapter.go.tmpl", sqlite),
		render("db/pgdb/adapter.gen.go", "adapter.go.tmpl", postgres),
		recordInputs(),
	)
}

// Local is Shared as package db spells it.
func (q query) Local() string { return strings.TrimPrefix(q.Shared, "db.") }

func newTable(object catalog.Object, row structType) table {
	name := object.Name
	t := table{Name: name, Plural: camelCase(name), Row: row, ByLine: isByLine(object)}
	t.Stamped = slices.Contains(row.Fields, field{"Digest", "string"})
	// A worktree's provenance is the last field of its inventory line, so it is content.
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

func parsePackage(dir string) (map[string]structType, map[string]query, error) {
	structs, methods := map[string]structType{}, map[string]query{}
	paths, _ := filepath.Glob(dir + "/*.sql.go") // the pattern is valid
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
				q := query{Name: node.Name.Name, Params: fieldsOf(node.Type.Params)[1:]} // less the context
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
