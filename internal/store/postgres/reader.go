package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/store/driver"
)

// CheckRoles implements driver.Inspector.
func (c *Conn) CheckRoles(ctx context.Context, read, written []string) (differences []driver.Difference, notes []string, err error) {
	writer, reader := c.roles()
	if reader != "" && reader != writer && writer != "" && reader == c.owner() {
		// Mending either role as it is named would lock the real writer out.
		return nil, []string{"the reader " + reader + " owns the tables, so it can write; swap url= and reader_url= if they are the wrong way round, or else give it a role of its own"}, nil
	}
	differences, notes, err = c.checkReader(ctx, read)
	if err != nil {
		return nil, nil, err
	}
	unwritable, err := c.Unwritable(ctx, writer, c.schema)
	for _, table := range lists.Where(unwritable, func(table string) bool { return slices.Contains(written, table) }) {
		differences = append(differences, driver.Difference{
			Object: table, Problem: "the writer " + writer + " cannot write to it",
			Fix: fmt.Sprintf("GRANT %s ON %s.%s TO %s;", writerPrivileges, ident(c.schema), table, ident(writer)),
		})
	}
	return differences, notes, err
}

func (c *Conn) checkReader(ctx context.Context, relations []string) (differences []driver.Difference, notes []string, err error) {
	writer, reader := c.roles()
	if reader == "" || !c.catalog[0].SchemaExists {
		return nil, nil, nil
	}
	rows, err := c.ReaderRights(ctx, c.schema, reader)
	switch {
	case err != nil || len(rows) == 0: // GrantReader tells of a role that does not exist
		return nil, nil, err
	case rows[0].IsSuperuser:
		return nil, []string{"the reader " + reader + " is a superuser, so it can write; give it a role of its own"}, nil
	case reader == writer || writer == "" && reader == c.owner():
		return nil, []string{"the reader " + reader + " is the writer, so it can write; give it a role of its own"}, nil
	}
	add := func(object, problem string, fixes ...string) {
		differences = append(differences, driver.Difference{Object: object, Problem: "the reader " + reader + " " + problem, Fix: strings.Join(fixes, " ")})
	}
	if !rows[0].HasUsage {
		add(c.schema, "cannot read the schema, since it lacks USAGE", grantUsage(c.schema, reader))
	}
	var memberships []string
	for _, row := range rows {
		if !slices.Contains(relations, row.Relation) {
			continue
		}
		table := ident(c.schema) + "." + row.Relation
		if !row.MaySelect {
			add(row.Relation, "cannot read it, since it lacks SELECT", fmt.Sprintf("GRANT SELECT ON %s TO %s;", table, ident(reader)))
		}
		if row.HidesRows {
			add(row.Relation, "cannot read all of it, since it has row-level security", fmt.Sprintf("ALTER TABLE %s DISABLE ROW LEVEL SECURITY;", table))
		}
		if len(row.WritingGrantees) > 0 {
			add(row.Relation, "can write to it", fmt.Sprintf("REVOKE INSERT, UPDATE, DELETE, TRUNCATE ON %s FROM %s;", table, strings.Join(row.WritingGrantees, ", ")))
		}
		for _, role := range row.WritingRoles {
			if !slices.Contains(memberships, role) {
				memberships = append(memberships, role)
				add(row.Relation, "can write to it, and perhaps to more, as a member of "+role, fmt.Sprintf("REVOKE %s FROM %s;", role, ident(reader)),
					grantUsage(c.schema, reader), c.grantSelect(relations, reader)+";")
			}
		}
	}
	return differences, nil, nil
}

// grantSelect covers those of some relations that exist.
func (c *Conn) grantSelect(relations []string, role string) string {
	var tables []string
	for _, row := range c.catalog {
		if slices.Contains(relations, row.Relation) {
			tables = append(tables, ident(c.schema)+"."+row.Relation)
		}
	}
	return "GRANT SELECT ON " + strings.Join(slices.Sorted(slices.Values(tables)), ", ") + " TO " + ident(role)
}

// GrantReader asks the catalog first, so that it sends only what is both needed and allowed.
func (c *Conn) GrantReader(ctx context.Context, relations []string) ([]string, error) {
	if c.reader.URL == "" {
		return nil, nil
	}
	if _, err := parseLogin(c.reader); err != nil {
		return []string{"the reader was granted nothing: " + err.Error()}, nil //nolint:nilerr // the migration itself is sound
	}
	writer, reader := c.roles()
	usage, tables := grantUsage(c.schema, reader), grantOnTables("SELECT", c.schema, reader)
	rows, err := c.ReaderAccess(ctx, reader, c.schema)
	if err != nil || reader == writer {
		return nil, err
	}
	if len(rows) == 0 {
		return []string{fmt.Sprintf("the reader's role %s does not exist; an administrator must run: CREATE ROLE %s LOGIN; %s %s",
			reader, ident(reader), usage, tables)}, nil
	}
	access := rows[0]
	var allowed, denied []string
	if !access.HasUsage && access.MayGrantUsage {
		allowed = append(allowed, usage)
	} else if !access.HasUsage {
		denied = append(denied, usage)
	}
	for _, table := range access.Unreadable {
		forDumps := strings.HasPrefix(table, driver.GooseTable) // and its sequence: pg_dump reads both
		switch {
		case !slices.Contains(relations, table) && !forDumps: // somebody else's, so not ours to give
		case slices.Contains(access.Grantable, table):
			allowed = append(allowed, fmt.Sprintf("GRANT SELECT ON %s.%s TO %s;", ident(c.schema), table, ident(reader)))
		case !forDumps && !slices.Contains(denied, tables):
			denied = append(denied, tables)
		}
	}
	if !access.HasDefault && access.MayCreateTables {
		allowed = append(allowed, grantLater("TABLES", c.schema, writer, reader))
	}
	for _, grant := range allowed {
		if err := c.Execute(ctx, grant); err != nil {
			return nil, err
		}
	}
	if len(denied) == 0 {
		return nil, nil
	}
	return []string{fmt.Sprintf("role %s cannot read the index yet, and %s may not grant it; an administrator must run: %s",
		reader, writer, strings.Join(denied, " "))}, nil
}
