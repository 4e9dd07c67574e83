package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/store/driver"
)

// CheckRoles checks that the reader's role can select from the relations named in read and cannot write to them, and
// that the writer's role can write to the tables named in written. It returns a difference for each wrong privilege. A
// note says that no REVOKE can keep the reader from writing, as when it is a superuser.
func (c *Conn) CheckRoles(ctx context.Context, read, written []string) (differences []driver.Difference, notes []string, err error) {
	writer, reader := c.roleNames()
	if reader != "" && reader != writer && writer != "" && reader == c.tableOwner() {
		// The configuration may have the two logins swapped. Revoking the supposed reader's privileges would then lock
		// the real writer out.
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
			Fix: fmt.Sprintf("GRANT %s ON %s.%s TO %s;", writerPrivileges, quoteIfNeeded(c.schema), table, quoteIfNeeded(writer)),
		})
	}
	return differences, notes, err
}

// checkReader returns a difference wherever the reader cannot read the given relations, or can write to them.
func (c *Conn) checkReader(ctx context.Context, relations []string) (differences []driver.Difference, notes []string, err error) {
	writer, reader := c.roleNames()
	if reader == "" || !c.catalogRows[0].SchemaExists {
		return nil, nil, nil
	}
	rows, err := c.ReaderRights(ctx, c.schema, reader)
	switch {
	case err != nil || len(rows) == 0:
		// No rows means that the reader's role does not exist, which GrantReader reports.
		return nil, nil, err
	case rows[0].IsSuperuser:
		return nil, []string{"the reader " + reader + " is a superuser, so it can write; give it a role of its own"}, nil
	case reader == writer || writer == "" && reader == c.tableOwner():
		return nil, []string{"the reader " + reader + " is the writer, so it can write; give it a role of its own"}, nil
	}
	add := func(object, problem string, fixes ...string) {
		differences = append(differences, driver.Difference{Object: object, Problem: "the reader " + reader + " " + problem, Fix: strings.Join(fixes, " ")})
	}
	if !rows[0].HasUsage {
		add(c.schema, "cannot read the schema, since it lacks USAGE", grantUsageSQL(c.schema, reader))
	}
	var memberships []string
	for _, row := range rows {
		if !slices.Contains(relations, row.Relation) {
			continue
		}
		table := quoteIfNeeded(c.schema) + "." + row.Relation
		if !row.MaySelect {
			add(row.Relation, "cannot read it, since it lacks SELECT", fmt.Sprintf("GRANT SELECT ON %s TO %s;", table, quoteIfNeeded(reader)))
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
				add(row.Relation, "can write to it, and perhaps to more, as a member of "+role, fmt.Sprintf("REVOKE %s FROM %s;", role, quoteIfNeeded(reader)),
					grantUsageSQL(c.schema, reader), c.grantSelectSQL(relations, reader)+";")
			}
		}
	}
	return differences, nil, nil
}

// grantSelectSQL returns the statement that grants a role SELECT on each of the given relations that exists.
func (c *Conn) grantSelectSQL(relations []string, role string) string {
	var tables []string
	for _, row := range c.catalogRows {
		if slices.Contains(relations, row.Relation) {
			tables = append(tables, quoteIfNeeded(c.schema)+"."+row.Relation)
		}
	}
	return "GRANT SELECT ON " + strings.Join(slices.Sorted(slices.Values(tables)), ", ") + " TO " + quoteIfNeeded(role)
}

// GrantReader lets the reader's role select from the given relations, and returns warnings for what it could not grant.
// It asks the catalog first, so that it sends only the grants that are both needed and allowed.
func (c *Conn) GrantReader(ctx context.Context, relations []string) ([]string, error) {
	if c.readerLogin.URL == "" {
		return nil, nil
	}
	if _, err := parseLogin(c.readerLogin); err != nil {
		return []string{"the reader was granted nothing: " + err.Error()}, nil //nolint:nilerr // The migration is sound.
	}
	writer, reader := c.roleNames()
	usageGrant, tablesGrant := grantUsageSQL(c.schema, reader), grantOnTablesSQL("SELECT", c.schema, reader)
	rows, err := c.ReaderAccess(ctx, reader, c.schema)
	if err != nil || reader == writer {
		return nil, err
	}
	if len(rows) == 0 {
		return []string{fmt.Sprintf("the reader's role %s does not exist; an administrator must run: CREATE ROLE %s LOGIN; %s %s",
			reader, quoteIfNeeded(reader), usageGrant, tablesGrant)}, nil
	}
	access := rows[0]
	var allowed, denied []string
	if !access.HasUsage && access.MayGrantUsage {
		allowed = append(allowed, usageGrant)
	} else if !access.HasUsage {
		denied = append(denied, usageGrant)
	}
	for _, table := range access.Unreadable {
		// The prefix matches goose's table and its sequence. pg_dump needs to read both.
		forDumps := strings.HasPrefix(table, driver.GooseTable)
		switch {
		case !slices.Contains(relations, table) && !forDumps:
			// This table is somebody else's, so access to it is not ours to grant.
		case slices.Contains(access.Grantable, table):
			allowed = append(allowed, fmt.Sprintf("GRANT SELECT ON %s.%s TO %s;", quoteIfNeeded(c.schema), table, quoteIfNeeded(reader)))
		case !forDumps && !slices.Contains(denied, tablesGrant):
			denied = append(denied, tablesGrant)
		}
	}
	if !access.HasDefault && access.MayCreateTables {
		allowed = append(allowed, grantOnFutureObjectsSQL("TABLES", c.schema, writer, reader))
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
