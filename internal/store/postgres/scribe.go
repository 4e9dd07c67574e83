package postgres

import (
	"fmt"
	"slices"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/lists"
	"lanes-index/internal/store/driver"
)

// SetAside implements driver.ScriptWriter. ALTER TABLE renames every kind of relation but a type.
func (*Conn) SetAside(found catalog.Object, newName string) []string {
	if found.Kind == "type" {
		return []string{"ALTER TYPE " + found.Name + " RENAME TO " + newName}
	}
	return []string{"ALTER TABLE " + found.Name + " RENAME TO " + newName}
}

// Fix implements driver.ScriptWriter. Whoever runs it, what it creates goes to the owner of the rest.
func (c *Conn) Fix(statements, created []string) string {
	all := append(c.begin(), statements...)
	if owner := c.owner(); owner != "" {
		all = append(all, lists.Map(created, func(relation string) string { return "ALTER TABLE " + relation + " OWNER TO " + ident(owner) })...)
	}
	writer, _ := c.roles()
	return strings.Join(slices.Concat(all, c.grants(created, writer == c.owner()), []string{"COMMIT"}), ";\n") + ";"
}

// begin starts a transaction in which our SQL means the same, whatever the settings of the session that runs it.
func (c *Conn) begin() []string {
	return []string{"BEGIN", "SET LOCAL client_encoding = 'UTF8'", "SET LOCAL standard_conforming_strings = on", "SET LOCAL search_path = " + ident(c.schema)}
}

func (c *Conn) grants(relations []string, writerOwns bool) (statements []string) {
	writer, reader := c.roles()
	if len(relations) > 0 && writer != "" && !writerOwns {
		statements = append(statements, "GRANT "+writerPrivileges+" ON "+strings.Join(relations, ", ")+" TO "+ident(writer))
	}
	if len(relations) > 0 && reader != "" && reader != writer {
		statements = append(statements, "GRANT SELECT ON "+strings.Join(relations, ", ")+" TO "+ident(reader))
	}
	return statements
}

// Script implements driver.ScriptWriter. It builds as the writer if that could have done so itself, so that the owners come out the same.
func (c *Conn) Script(statements, locked, built []string) string {
	writer, reader := c.roles()
	exists := c.catalog[0].SchemaExists
	asWriter := !exists || c.CheckMayMigrate(locked) == nil
	all := append(c.begin(), "SET LOCAL lock_timeout = "+milliseconds(lockBudget), c.lockOn(""))
	if len(locked) > 0 {
		all = slices.Concat(all, keepOutVacuum(locked), []string{"SET LOCAL statement_timeout = " + milliseconds(lockBudget+lockGrace), c.lockOn(locked...)})
	}
	all = append(all, "SET LOCAL statement_timeout = DEFAULT", "SET LOCAL lock_timeout = "+milliseconds(lockBudget))
	if !exists {
		all = append(all, fmt.Sprintf("CREATE SCHEMA %s AUTHORIZATION %s", ident(c.schema), ident(writer)))
	}
	if asWriter {
		statements = slices.Concat([]string{"SET LOCAL ROLE " + ident(writer)}, statements, []string{"SET LOCAL ROLE NONE"})
	}
	all = slices.Concat(all, statements, c.grants(append(built, driver.GooseTable), asWriter))
	if reader != "" && reader != writer {
		all = append(all, "GRANT SELECT ON SEQUENCE "+driver.GooseTable+"_id_seq TO "+ident(reader), strings.TrimSuffix(grantUsage(c.schema, reader), ";"))
	}
	if reader != "" && reader != writer && asWriter {
		all = append(all, strings.TrimSuffix(grantLater("TABLES", c.schema, writer, reader), ";"))
	}
	const head = "-- Run it with `psql -v ON_ERROR_STOP=1`, as an administrator or as the writer. It is one transaction.\n" +
		"-- It gives up on its locks after half a second, rather than hold up readers; then run it again.\n"
	return head + strings.Join(append(all, "COMMIT"), ";\n") + ";\n"
}
