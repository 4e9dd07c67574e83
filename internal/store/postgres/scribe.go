package postgres

import (
	"fmt"
	"slices"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/lists"
	"lanes-index/internal/store/driver"
)

// Mend implements driver.Scribe.
func (*Conn) Mend(drift driver.Drift) []string {
	found, exists := drift.Found.Column(drift.Column)
	wanted, belongs := drift.Wanted.Column(drift.Column)
	switch {
	case drift.Column == "":
		return mendKey(drift.Found, drift.Wanted)
	case !belongs:
		return []string{"ALTER TABLE " + drift.Wanted.Name + " DROP COLUMN " + ident(drift.Column)}
	case !exists:
		return addColumn(drift.Wanted, wanted)
	}
	alter := "ALTER TABLE " + drift.Wanted.Name + " ALTER COLUMN " + wanted.Name + " "
	var statements []string
	if found.Default != "" && (found.Default != wanted.Default || found.Type != wanted.Type) {
		statements, found.Default = append(statements, alter+"DROP DEFAULT"), ""
	}
	if found.Type != wanted.Type {
		plain, _, _ := strings.Cut(wanted.Type, " COLLATE ")
		statements = append(statements, driver.AroundViews(drift.Views, fmt.Sprintf("%sTYPE %s USING %s::text::%s", alter, wanted.Type, wanted.Name, plain))...)
	}
	if found.Default != wanted.Default {
		statements = append(statements, alter+"SET DEFAULT "+wanted.Default)
	}
	if found.NotNull != wanted.NotNull && wanted.NotNull {
		fill := fmt.Sprintf("UPDATE %s SET %s = %s WHERE %[2]s IS NULL", drift.Wanted.Name, wanted.Name, driver.Filler(wanted))
		statements = append(statements, fill, alter+"SET NOT NULL")
	} else if found.NotNull != wanted.NotNull {
		statements = append(statements, alter+"DROP NOT NULL")
	}
	return statements
}

func addColumn(table catalog.Object, column catalog.Column) []string {
	alter, filled := "ALTER TABLE "+table.Name, column
	if column.NotNull {
		filled.Default = driver.Filler(column)
	}
	statements := []string{alter + " ADD COLUMN " + filled.Definition()}
	if filled != column {
		statements = append(statements, alter+" ALTER COLUMN "+column.Name+" DROP DEFAULT")
	}
	return append(statements, table.CommentOn(column)...)
}

// mendKey keeps one of the rows that have come to share a key.
func mendKey(found, wanted catalog.Object) (statements []string) {
	if len(found.Key) > 0 {
		drop := fmt.Sprintf("    EXECUTE (SELECT format('ALTER TABLE %s DROP CONSTRAINT %%I', conname) FROM pg_constraint WHERE conrelid = '%[1]s'::regclass AND contype = 'p');", found.Name)
		statements = append(statements, strings.TrimSuffix(block(drop), ";"))
	}
	if key := strings.Join(wanted.Key, ", "); key != "" {
		statements = append(statements,
			fmt.Sprintf("DELETE FROM %s WHERE ctid IN (SELECT ctid FROM (SELECT ctid, row_number() OVER (PARTITION BY %s) AS copy FROM %[1]s) AS copies WHERE copy > 1)", wanted.Name, key),
			"ALTER TABLE "+wanted.Name+" ADD PRIMARY KEY ("+key+")")
	}
	return statements
}

// Fix implements driver.Scribe. Whoever runs it, what it creates goes to the owner of the rest.
func (c *Conn) Fix(statements, created []string) string {
	all := append([]string{"BEGIN", "SET LOCAL search_path = " + ident(c.schema)}, statements...)
	if owner := c.owner(); owner != "" {
		all = append(all, lists.Map(created, func(relation string) string { return "ALTER TABLE " + relation + " OWNER TO " + ident(owner) })...)
	}
	writer, _ := c.roles()
	return strings.Join(slices.Concat(all, c.grants(created, writer == c.owner()), []string{"COMMIT"}), ";\n") + ";"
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

// Script implements driver.Scribe. It builds as the writer if that could have done so itself, so that the owners come out the same.
func (c *Conn) Script(statements, locked, built []string) string {
	writer, reader := c.roles()
	exists := c.catalog[0].SchemaExists
	asWriter := !exists || c.CheckMayMigrate(locked) == nil
	all := []string{"BEGIN", "SET LOCAL search_path = " + ident(c.schema), "SET LOCAL lock_timeout = " + milliseconds(lockBudget), c.lockOn("")}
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
