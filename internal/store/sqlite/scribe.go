package sqlite

import (
	"slices"
	"strings"

	"lanes-index/db/catalog"
)

// SetAside returns the statements that drop a relation, after copying it to newName if it is a table. Renaming will not
// do: SQLite cannot rename a view or an index, and refuses to rename a table while any view is broken.
func (*Conn) SetAside(found catalog.Object, newName string) []string {
	drop := "DROP " + strings.ToUpper(string(found.Kind)) + " " + found.Name
	if found.Kind == catalog.Table {
		return []string{"CREATE TABLE " + newName + " AS SELECT * FROM " + found.Name, drop}
	}
	return []string{drop}
}

// Fix joins statements into one transaction for the sqlite3 shell. It puts each semicolon but the last at the start of
// a line, so that the shell takes the whole text as one piece, and stops at an error. If each line ended with a
// semicolon, the shell would go on after an error, and reach the COMMIT.
func (*Conn) Fix(statements, _ []string) string {
	if len(statements) > 1 {
		statements = slices.Concat([]string{"BEGIN IMMEDIATE"}, statements, []string{"COMMIT"})
	}
	return strings.Join(statements, "\n; ") + ";"
}

// Script joins a migration's statements into one transaction for the sqlite3 shell, which stops at the first error.
func (*Conn) Script(statements, _, _ []string) string {
	const head = "-- Run it with `sqlite3 FILE <script`, which the first line stops at any error.\n.bail on\n.timeout 10000\n"
	return head + strings.Join(slices.Concat([]string{pageSizeAndWALPragmas, "BEGIN IMMEDIATE"}, statements, []string{"COMMIT"}), ";\n") + ";\n"
}
