package postgres

import (
	"cmp"
	"context"
	"strings"

	"lanes-index/db/pgdb"
	"lanes-index/internal/config"
	"lanes-index/internal/store/driver"
)

// This file finds out which database roles the reader's and the writer's logins connect as. The user name in a login
// may not be the role: a connection pooler may take the user name ROLE.PROJECT, and connect as ROLE.

// userOf returns the user name with which a login connects, or the empty string if the login is absent or malformed.
func userOf(login config.Login) string {
	if login.URL == "" {
		return ""
	}
	settings, _ := parseLogin(login)
	return settings["user"]
}

// IdentifyRoles finds out the role of the other login: the reader's if this connection is the writer's, and the other
// way round. It first tries that login's user name as a role. If there is no such role, a writer connects with the
// reader's login and asks. A reader leaves the role unknown, since it must not use the writer's password.
func (c *Conn) IdentifyRoles(ctx context.Context) error {
	thisLogin, otherLogin := c.writerLogin, c.readerLogin
	if c.access == driver.AsReader {
		thisLogin, otherLogin = otherLogin, thisLogin
	}
	c.otherRole = userOf(otherLogin)
	if c.otherRole == "" {
		return nil
	}
	// If a pooler has turned this connection's user name, such as writer.abc, into the role writer, it also turns
	// reader.abc into reader.
	if suffix, wasCut := strings.CutPrefix(userOf(thisLogin), c.catalogRows[0].RoleName); wasCut {
		c.otherRole = strings.TrimSuffix(c.otherRole, suffix)
	}
	exists, err := c.RoleExists(ctx, c.otherRole)
	switch {
	case err != nil || exists:
	case c.access == driver.AsReader:
		c.otherRole = ""
	default:
		c.otherRole = cmp.Or(askForRole(ctx, otherLogin), c.otherRole)
	}
	return err
}

// askForRole logs in and returns the session's role. It returns the empty string if that fails, as it does for a role
// that has yet to be created.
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

// roleNames returns the writer's role and the reader's role. A name is empty if it is not known.
func (c *Conn) roleNames() (writer, reader string) {
	if c.access == driver.AsReader {
		return c.otherRole, c.catalogRows[0].RoleName
	}
	return c.catalogRows[0].RoleName, c.otherRole
}

// tableOwner returns the role that owns the index's tables. If they do not exist yet, it returns the writer's role.
func (c *Conn) tableOwner() string {
	for _, row := range c.catalogRows {
		if row.Relation == "provenance" {
			return row.Owner
		}
	}
	writer, _ := c.roleNames()
	return writer
}
