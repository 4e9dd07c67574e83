package postgres

import (
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/store/driver"
)

const writerPrivileges = "SELECT, INSERT, UPDATE, DELETE"

// rowGrant is what gives this role the tables.
func (c *Conn) rowGrant() string {
	role := c.conn.Config().User
	if len(c.catalog) > 0 {
		role = c.catalog[0].RoleName // a pooler may log in as another
	}
	if c.access == driver.AsReader {
		return grantOnTables("SELECT", c.schema, role)
	}
	return grantOnTables(writerPrivileges, c.schema, role)
}

func (c *Conn) refuse(lacks, fix string) error {
	return fault.Refused.Errorf("role %s in database %s %s; %w: %s",
		c.catalog[0].RoleName, c.catalog[0].DatabaseName, lacks, driver.ErrPrivilege, fix)
}

func (c *Conn) checkUsage() error {
	me := c.catalog[0]
	switch {
	case !me.SchemaExists || me.MayUseSchema:
		return nil
	case c.access == driver.AsReader:
		return c.refuse("lacks USAGE on schema "+c.schema, grantUsage(c.schema, me.RoleName)+" "+c.rowGrant())
	}
	return c.refuse("lacks USAGE and CREATE on schema "+c.schema, grantCreate(c.schema, me.RoleName))
}

// CheckReadable implements driver.Inspector.
func (c *Conn) CheckReadable(relations []string) error {
	for _, row := range c.catalog {
		switch {
		case !slices.Contains(relations, row.Relation):
		case !row.MaySelect:
			return c.refuse("lacks SELECT on "+c.schema+"."+row.Relation, c.rowGrant())
		case row.HidesRows:
			return c.refuse("may be shown only some rows of "+c.schema+"."+row.Relation+", which has row-level security",
				fmt.Sprintf("ALTER TABLE %s.%s DISABLE ROW LEVEL SECURITY;", ident(c.schema), row.Relation))
		}
	}
	return nil
}

// CheckMayMigrate implements driver.Migrator.
func (c *Conn) CheckMayMigrate(relations []string) error {
	me := c.catalog[0]
	role, schema := ident(me.RoleName), ident(c.schema)
	switch {
	case !me.SchemaExists && !me.MayCreateSchema:
		return c.refuse("lacks CREATE on the database, and schema "+c.schema+" does not exist",
			fmt.Sprintf("CREATE SCHEMA %s AUTHORIZATION %s; or else: GRANT CREATE ON DATABASE %s TO %s;",
				schema, role, ident(me.DatabaseName), role))
	case me.SchemaExists && !me.MayCreateTables:
		return c.refuse("lacks CREATE on schema "+c.schema+", and a migration is due",
			fmt.Sprintf("GRANT CREATE ON SCHEMA %s TO %s;", schema, role))
	}
	var fixes []string
	for _, row := range c.catalog {
		if !row.Owns && slices.Contains(relations, row.Relation) {
			fixes = append(fixes, fmt.Sprintf("ALTER TABLE %s.%s OWNER TO %s;", schema, row.Relation, role))
		}
	}
	slices.Sort(fixes)
	if len(fixes) > 0 {
		return c.refuse("does not own the tables of schema "+c.schema+", and a migration is due", strings.Join(fixes, " "))
	}
	return nil
}
