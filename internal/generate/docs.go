package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/lists"
)

const (
	schemaPage = "docs/schema.md"
	// generatedPartOpening starts the generated part of the schema page, which runs to the page's end.
	generatedPartOpening = "<!-- `go generate ./...` writes the rest of this page, from the COMMENTs in migrations/postgres. -->\n"
)

// documentSchema rewrites the generated part of the schema page.
func documentSchema(postgres catalog.Dialect) error {
	page, err := os.ReadFile(schemaPage)
	if err != nil {
		return err
	}
	introduction, _, _ := strings.Cut(string(page), generatedPartOpening)
	tables, err := describeRelations(postgres.At(math.MaxInt64))
	if err != nil {
		return err
	}
	return os.WriteFile(schemaPage, []byte(introduction+generatedPartOpening+tables), 0o644)
}

// schemaPageHeadings holds the headings of the schema page, in order.
var schemaPageHeadings = []string{"Views", "Answers: what the lines mean", "Records: the lines as they are", "Bookkeeping"}

// sectionOf returns the index in sections of the heading under which a table or view belongs.
func sectionOf(relation catalog.Object) int {
	return slices.Index([]bool{relation.Kind == catalog.View, relation.Has("record_id") && !relation.Has("digest"), relation.Has("digest"), true}, true)
}

// describeRelations returns Markdown that documents the tables and views. The error names each relation and column that
// has no COMMENT.
func describeRelations(objects []catalog.Object) (string, error) {
	relations := lists.Where(objects, func(o catalog.Object) bool { return o.Kind != catalog.Index })
	slices.SortStableFunc(relations, func(a, b catalog.Object) int { return cmp.Compare(sectionOf(a), sectionOf(b)) })
	common := commonColumns(relations)
	var page strings.Builder
	page.WriteString("\n## Columns that many have\n\nEach relation has `source`, each table of answers or records has `record_id`, and each of records has the rest.\n" + columnsAsMarkdown(common))
	var undescribed []error
	for i, relation := range relations {
		if i == 0 || sectionOf(relation) != sectionOf(relations[i-1]) {
			page.WriteString("\n## " + schemaPageHeadings[sectionOf(relation)] + "\n")
		}
		specificColumns := lists.Where(relation.Columns, func(c catalog.Column) bool { return !slices.ContainsFunc(common, sameColumnMatcher(c)) })
		fmt.Fprintf(&page, "\n### `%s`\n\n%s.\n%s", relation.Name, relation.Comment, columnsAsMarkdown(specificColumns))
		for _, column := range append(specificColumns, catalog.Column{Comment: relation.Comment}) {
			if column.Comment == "" {
				undescribed = append(undescribed, fmt.Errorf("%s has no COMMENT; describe it in migrations/postgres", strings.TrimSuffix(relation.Name+"."+column.Name, ".")))
			}
		}
	}
	return page.String(), errors.Join(undescribed...)
}

// sameColumnMatcher returns a function that reports whether a column has the same name and the same non-empty COMMENT
// as column a.
func sameColumnMatcher(a catalog.Column) func(catalog.Column) bool {
	return func(b catalog.Column) bool { return a.Name == b.Name && a.Comment == b.Comment && a.Comment != "" }
}

// commonColumns returns the columns that all the tables with a digest column share, with the same COMMENT in each.
func commonColumns(relations []catalog.Object) []catalog.Column {
	records := lists.Where(relations, func(o catalog.Object) bool { return o.Has("digest") })
	return lists.Where(records[0].Columns, func(column catalog.Column) bool {
		return !slices.ContainsFunc(records, func(o catalog.Object) bool { return !slices.ContainsFunc(o.Columns, sameColumnMatcher(column)) })
	})
}

func columnsAsMarkdown(columns []catalog.Column) string {
	var table strings.Builder
	table.WriteString("\n| column | type | meaning |\n|---|---|---|\n")
	for _, column := range columns {
		kind := "integer"
		if strings.HasPrefix(column.Type, "text") {
			kind = "text"
		} else if strings.HasPrefix(column.Type, "timestamp") {
			kind = "time"
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", column.Name, kind, column.Comment)
	}
	return table.String()
}
