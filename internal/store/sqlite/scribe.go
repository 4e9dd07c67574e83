package sqlite

import (
	"slices"
	"strings"

	"lanes-index/db/catalog"
)

// SetAside implements driver.Scribe. SQLite can rename only a table.
func (*Conn) SetAside(found catalog.Object, newName string) string {
	if found.Kind == catalog.Table {
		return "ALTER TABLE " + found.Name + " RENAME TO " + newName
	}
	return "DROP " + strings.ToUpper(string(found.Kind)) + " " + found.Name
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
