package postgres

import (
	"fmt"
	"slices"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/lists"
	"lanes-index/internal/store/driver"
)

// SetAside returns the statement that renames a relation to newName. ALTER TABLE renames every kind of relation but a
// type.
func (*Conn) SetAside(found catalog.Object, newName string) []string {
	if found.Kind == "type" {
		return []string{"ALTER TYPE " + found.Name + " RENAME TO " + newName}
	}
	return []string{"ALTER TABLE " + found.Name + " RENAME TO " + newName}
}

// Fix joins statements into one transaction. Whoever runs it, the created relations get the owner of the index's other
// tables, and the grants that the writer and the reader need.
func (c *Conn) Fix(statements, created []string) string {
	all := append(c.beginStatements(), statements...)
	if owner := c.tableOwner(); owner != "" {
		all = append(all, lists.Map(created, func(relation string) string { return "ALTER TABLE " + relation + " OWNER TO " + quoteIfNeeded(owner) })...)
	}
	writer, _ := c.roleNames()
	return strings.Join(slices.Concat(all, c.grantStatements(created, writer == c.tableOwner()), []string{"COMMIT"}), ";\n") + ";"
}

// beginStatements returns the statements that start a transaction in which our SQL means the same, whatever the
// settings of the session that runs it.
func (c *Conn) beginStatements() []string {
	return []string{"BEGIN", "SET LOCAL client_encoding = 'UTF8'", "SET LOCAL standard_conforming_strings = on", "SET LOCAL search_path = " + quoteIfNeeded(c.schema)}
}

// grantStatements returns the statements that let the reader read the relations, and let the writer write to them
// unless the writer owns them.
func (c *Conn) grantStatements(relations []string, writerOwns bool) (statements []string) {
	writer, reader := c.roleNames()
	if len(relations) > 0 && writer != "" && !writerOwns {
		statements = append(statements, "GRANT "+writerPrivileges+" ON "+strings.Join(relations, ", ")+" TO "+quoteIfNeeded(writer))
	}
	if len(relations) > 0 && reader != "" && reader != writer {
		statements = append(statements, "GRANT SELECT ON "+strings.Join(relations, ", ")+" TO "+quoteIfNeeded(reader))
	}
	return statements
}

// Script joins a migration's statements into one transaction for psql, with its locks and grants. If the writer's role
// may migrate the store, the script switches to that role, so that new tables get the same owner as they would from
// `lanes-index migrate`.
func (c *Conn) Script(statements, locked, built []string) string {
	writer, reader := c.roleNames()
	exists := c.catalogRows[0].SchemaExists
	asWriter := !exists || c.CheckMayMigrate(locked) == nil
	all := append(c.beginStatements(), "SET LOCAL lock_timeout = "+milliseconds(lockBudget), c.lockStatement(""))
	if len(locked) > 0 {
		all = slices.Concat(all, vacuumLockStatements(locked), []string{"SET LOCAL statement_timeout = " + milliseconds(lockBudget+lockGrace), c.lockStatement(locked...)})
	}
	all = append(all, "SET LOCAL statement_timeout = DEFAULT", "SET LOCAL lock_timeout = "+milliseconds(lockBudget))
	if !exists {
		all = append(all, fmt.Sprintf("CREATE SCHEMA %s AUTHORIZATION %s", quoteIfNeeded(c.schema), quoteIfNeeded(writer)))
	}
	if asWriter {
		statements = slices.Concat([]string{"SET LOCAL ROLE " + quoteIfNeeded(writer)}, statements, []string{"SET LOCAL ROLE NONE"})
	}
	all = slices.Concat(all, statements, c.grantStatements(append(built, driver.GooseTable), asWriter))
	if reader != "" && reader != writer {
		all = append(all, "GRANT SELECT ON SEQUENCE "+driver.GooseTable+"_id_seq TO "+quoteIfNeeded(reader), strings.TrimSuffix(grantUsageSQL(c.schema, reader), ";"))
	}
	if reader != "" && reader != writer && asWriter {
		all = append(all, strings.TrimSuffix(grantOnFutureObjectsSQL("TABLES", c.schema, writer, reader), ";"))
	}
	const head = "-- Run it with `psql -v ON_ERROR_STOP=1`, as an administrator or as the writer. It is one transaction.\n" +
		"-- It gives up on its locks after half a second, rather than hold up readers; then run it again.\n"
	return head + strings.Join(append(all, "COMMIT"), ";\n") + ";\n"
}
