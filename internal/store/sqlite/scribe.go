package sqlite

import (
	"slices"
	"strings"

	"lanes-index/db/catalog"
)

// SetAside implements driver.ScriptWriter. SQLite renames nothing but a table, and not even that while any view is broken, so a table is copied.
func (*Conn) SetAside(found catalog.Object, newName string) []string {
	drop := "DROP " + strings.ToUpper(string(found.Kind)) + " " + found.Name
	if found.Kind == catalog.Table {
		return []string{"CREATE TABLE " + newName + " AS SELECT * FROM " + found.Name, drop}
	}
	return []string{drop}
}

// Fix implements driver.ScriptWriter. After an error, sqlite3 goes on with the next line that follows a final semicolon, and so would
// reach the COMMIT. With each semicolon at the start of a line, it takes the whole fix as one piece, and stops at an error.
func (*Conn) Fix(statements, _ []string) string {
	if len(statements) > 1 {
		statements = slices.Concat([]string{"BEGIN IMMEDIATE"}, statements, []string{"COMMIT"})
	}
	return strings.Join(statements, "\n; ") + ";"
}

// Script implements driver.ScriptWriter.
func (*Conn) Script(statements, _, _ []string) string {
	const head = "-- Run it with `sqlite3 FILE <script`, which the first line stops at any error.\n.bail on\n.timeout 10000\n"
	return head + strings.Join(slices.Concat([]string{chooseLayout, "BEGIN IMMEDIATE"}, statements, []string{"COMMIT"}), ";\n") + ";\n"
}
