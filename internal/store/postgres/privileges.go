package postgres

import (
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/store/driver"
)

const writerPrivileges = "SELECT, INSERT, UPDATE, DELETE"

// grantForThisRoleSQL returns the GRANT that gives this connection's role the privileges that it needs on the tables.
func (c *Conn) grantForThisRoleSQL() string {
	role := c.conn.Config().User
	if len(c.catalogRows) > 0 {
		// Prefer the role that the server reports, since a pooler may log in as another role than the URL names.
		role = c.catalogRows[0].RoleName
	}
	if c.access == driver.AsReader {
		return grantOnTablesSQL("SELECT", c.schema, role)
	}
	return grantOnTablesSQL(writerPrivileges, c.schema, role)
}

// privilegeError returns the error that says what this role lacks, and which SQL an administrator must run.
func (c *Conn) privilegeError(lacks, fix string) error {
	return fault.Refused.Errorf("role %s in database %s %s; %w: %s",
		c.catalogRows[0].RoleName, c.catalogRows[0].DatabaseName, lacks, driver.ErrPrivilege, fix)
}

// checkSchemaUsage fails if the schema exists and this role lacks USAGE on it.
func (c *Conn) checkSchemaUsage() error {
	rights := c.catalogRows[0]
	switch {
	case !rights.SchemaExists || rights.MayUseSchema:
		return nil
	case c.access == driver.AsReader:
		return c.privilegeError("lacks USAGE on schema "+c.schema, grantUsageSQL(c.schema, rights.RoleName)+" "+c.grantForThisRoleSQL())
	}
	return c.privilegeError("lacks USAGE and CREATE on schema "+c.schema, grantCreateSQL(c.schema, rights.RoleName))
}

// CheckReadable fails if this role lacks SELECT on one of the relations, or if row-level security may hide rows of one.
func (c *Conn) CheckReadable(relations []string) error {
	for _, row := range c.catalogRows {
		switch {
		case !slices.Contains(relations, row.Relation):
		case !row.MaySelect:
			return c.privilegeError("lacks SELECT on "+c.schema+"."+row.Relation, c.grantForThisRoleSQL())
		case row.HidesRows:
			return c.privilegeError("may be shown only some rows of "+c.schema+"."+row.Relation+", which has row-level security",
				fmt.Sprintf("ALTER TABLE %s.%s DISABLE ROW LEVEL SECURITY;", quoteIfNeeded(c.schema), row.Relation))
		}
	}
	return nil
}

// CheckMayMigrate fails if this role may not create the schema or tables in it, or does not own the given relations.
func (c *Conn) CheckMayMigrate(relations []string) error {
	rights := c.catalogRows[0]
	role, schema := quoteIfNeeded(rights.RoleName), quoteIfNeeded(c.schema)
	switch {
	case !rights.SchemaExists && !rights.MayCreateSchema:
		return c.privilegeError("lacks CREATE on the database, and schema "+c.schema+" does not exist",
			fmt.Sprintf("CREATE SCHEMA %s AUTHORIZATION %s; or else: GRANT CREATE ON DATABASE %s TO %s;",
				schema, role, quoteIfNeeded(rights.DatabaseName), role))
	case rights.SchemaExists && !rights.MayCreateTables:
		return c.privilegeError("lacks CREATE on schema "+c.schema+", and a migration is due",
			fmt.Sprintf("GRANT CREATE ON SCHEMA %s TO %s;", schema, role))
	}
	var fixes []string
	for _, row := range c.catalogRows {
		if !row.Owns && slices.Contains(relations, row.Relation) {
			fixes = append(fixes, fmt.Sprintf("ALTER TABLE %s.%s OWNER TO %s;", schema, row.Relation, role))
		}
	}
	slices.Sort(fixes)
	if len(fixes) > 0 {
		return c.privilegeError("does not own the tables of schema "+c.schema+", and a migration is due", strings.Join(fixes, " "))
	}
	return nil
}
