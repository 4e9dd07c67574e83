package sqlite

import (
	"slices"
	"strings"

	"lanes-index/internal/store/driver"
)

// Mend implements driver.Scribe. SQLite alters next to nothing in place, so the table is built again, which mends every part of it.
func (*Conn) Mend(drift driver.Drift) []string {
	table := drift.Wanted.Name
	var values []string
	for _, column := range drift.Wanted.Columns {
		value := "NULL"
		if drift.Found.Has(column.Name) {
			value = column.Name
		}
		if column.NotNull {
			value = "coalesce(" + value + ", " + driver.Filler(column) + ")"
		}
		values = append(values, value)
	}
	statements := []string{
		"CREATE TEMP TABLE kept_rows AS SELECT * FROM " + table, "DROP TABLE " + table, drift.Wanted.Create[0],
		"INSERT OR REPLACE INTO " + table + " SELECT " + strings.Join(values, ", ") + " FROM kept_rows", "DROP TABLE kept_rows",
	}
	for _, index := range drift.Indexes {
		statements = append(statements, index.Create[0])
	}
	return statements
}

// Fix implements driver.Scribe.
func (*Conn) Fix(statements, _ []string) string {
	if len(statements) > 1 {
		statements = slices.Concat([]string{"BEGIN IMMEDIATE"}, statements, []string{"COMMIT"})
	}
	return strings.Join(statements, ";\n") + ";"
}

// Script implements driver.Scribe.
func (*Conn) Script(statements, _, _ []string) string {
	const head = "-- Run it with `sqlite3 FILE <script`, which the first line stops at any error.\n.bail on\n.timeout 10000\n"
	return head + strings.Join(slices.Concat([]string{chooseLayout, "BEGIN IMMEDIATE"}, statements, []string{"COMMIT"}), ";\n") + ";\n"
}
