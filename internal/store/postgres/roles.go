package postgres

import (
	"cmp"
	"context"
	"strings"

	"lanes-index/db/pgdb"
	"lanes-index/internal/config"
	"lanes-index/internal/store/driver"
)

// This file finds out which roles the two logins are. A pooler may take a login such as ROLE.PROJECT, and connect as ROLE.

// userOf returns the name with which a login connects. It is empty for a login that is absent or malformed.
func userOf(login config.Login) string {
	if login.URL == "" {
		return ""
	}
	settings, _ := parseLogin(login)
	return settings["user"]
}

// IdentifyRoles implements driver.Inspector. Most logins are the name of a role, so a second login is the last resort.
// A reader never makes one, since it must not use the writer's credential.
func (c *Conn) IdentifyRoles(ctx context.Context) error {
	own, other := c.writer, c.reader
	if c.access == driver.AsReader {
		own, other = other, own
	}
	c.otherRole = userOf(other)
	if c.otherRole == "" {
		return nil
	}
	// If the pooler has cut a suffix from our own login, it cuts the same one from the other.
	if suffix, wasCut := strings.CutPrefix(userOf(own), c.catalog[0].RoleName); wasCut {
		c.otherRole = strings.TrimSuffix(c.otherRole, suffix)
	}
	exists, err := c.RoleExists(ctx, c.otherRole)
	switch {
	case err != nil || exists:
	case c.access == driver.AsReader:
		c.otherRole = ""
	default:
		c.otherRole = cmp.Or(askForRole(ctx, other), c.otherRole)
	}
	return err
}

// askForRole logs in and returns the session's role. It is empty if that fails, as it does for a role that has yet to be created.
func askForRole(ctx context.Context, login config.Login) string {
	conn, _, err := connect(ctx, login)
	if err != nil {
		return ""
	}
	session := newPipeline(conn, "public")
	defer session.Close()
	role, _ := pgdb.New(session).RoleOfSession(ctx)
	return role
}

// roles names the writer and the reader. Either is empty if it is not known.
func (c *Conn) roles() (writer, reader string) {
	if c.access == driver.AsReader {
		return c.otherRole, c.catalog[0].RoleName
	}
	return c.catalog[0].RoleName, c.otherRole
}

// owner is the role that owns the index's tables, or that should.
func (c *Conn) owner() string {
	for _, row := range c.catalog {
		if row.Relation == "provenance" {
			return row.Owner
		}
	}
	writer, _ := c.roles()
	return writer
}
