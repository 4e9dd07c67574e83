package postgres

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/config"
	"lanes-index/internal/fault"
)

// Roles names the writer's role and the reader's role. If a name is empty, the user name in that role's configured URL
// is used.
type Roles struct{ Writer, Reader string }

// ProvisioningSQL returns the SQL that an administrator runs once to create the roles and the schema. It connects to
// nothing.
func ProvisioningSQL(cfg config.Config, named Roles) (string, error) {
	for _, login := range []config.Login{cfg.Reader, cfg.Writer} {
		if _, err := parseLogin(login); login.URL != "" && err != nil {
			return "", err
		}
	}
	writer := cmp.Or(named.Writer, likelyRole(cfg.Writer), "lanes_index_writer")
	reader := cmp.Or(named.Reader, likelyRole(cfg.Reader), "lanes_index_reader")
	if reader == writer {
		return "", fault.Refused.Errorf("url= and reader_url= both name role %s; give the reader a role of its own", reader)
	}
	schema := cfg.Schema
	return strings.Join([]string{
		"-- Run once with `psql -v ON_ERROR_STOP=1`, connected to the database that will hold the index,",
		"-- as a superuser or as that database's owner with CREATEROLE. Then give each role a password.",
		"", "-- The WRITER, for migrate, sync and reconcile, and the SELECT-only READER.",
		createRoleSQL(writer), createRoleSQL(reader),
		doBlock(executeFormatSQL("GRANT CONNECT ON DATABASE %I TO %I, %I", "current_database()", catalog.Literal(writer), catalog.Literal(reader))),
		"", "-- Only a superuser or a member of the writer may give it a schema. If you may not become a member, the schema stays yours.",
		doBlockIfAllowed(fmt.Sprintf("IF NOT pg_has_role(%s, 'USAGE') THEN\n    %s\nEND IF;", catalog.Literal(writer), executeFormatSQL("GRANT %I TO %I", catalog.Literal(writer), "current_user")),
			fmt.Sprintf("CREATE SCHEMA IF NOT EXISTS %s AUTHORIZATION %s;", quoteIfNeeded(schema), quoteIfNeeded(writer))),
		fmt.Sprintf("CREATE SCHEMA IF NOT EXISTS %s;", quoteIfNeeded(schema)),
		"", "-- The writer may create in this schema, and nowhere else. The reader may read and dump what is there now, and what the",
		"-- writer creates later. Where you may not grant that, the writer may, and `lanes-index migrate` does it.",
		doBlockIfAllowed(grantCreateSQL(schema, writer), grantUsageSQL(schema, reader)),
		doBlockIfAllowed(grantOnTablesSQL("SELECT", schema, reader), fmt.Sprintf("GRANT SELECT ON ALL SEQUENCES IN SCHEMA %s TO %s;", quoteIfNeeded(schema), quoteIfNeeded(reader)),
			grantOnFutureObjectsSQL("TABLES", schema, writer, reader), grantOnFutureObjectsSQL("SEQUENCES", schema, writer, reader)),
		"", "-- Either role finds the tables in psql without naming the schema. lanes-index itself does not need this.",
		doBlockIfAllowed(setSearchPathSQL(writer, schema)), doBlockIfAllowed(setSearchPathSQL(reader, schema)), "",
	}, "\n"), nil
}

// likelyRole guesses a login's role without connecting. It returns the user name without the project suffix that
// Supabase's pooler wants, which is a dot and twenty letters.
func likelyRole(login config.Login) string {
	return regexp.MustCompile(`\.[a-z]{20}$`).ReplaceAllString(userOf(login), "")
}

// setSearchPathSQL returns PL/pgSQL that sets a role's search_path, only in the database that the script is run in.
func setSearchPathSQL(role, schema string) string {
	return executeFormatSQL("ALTER ROLE %I IN DATABASE %I SET search_path = %I", catalog.Literal(role), "current_database()", catalog.Literal(schema))
}

// createRoleSQL returns SQL that creates a role unless it exists. It uses a DO block, since Postgres has no CREATE ROLE
// IF NOT EXISTS.
func createRoleSQL(role string) string {
	return doBlock(fmt.Sprintf("IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = %s) THEN\n    CREATE ROLE %s LOGIN;\nEND IF;", catalog.Literal(role), quoteIfNeeded(role)))
}

// executeFormatSQL returns PL/pgSQL that runs a statement with names put in for its %I placeholders. Each name is given
// as an SQL expression.
func executeFormatSQL(statement string, names ...string) string {
	return "EXECUTE format(" + catalog.Literal(statement) + ", " + strings.Join(names, ", ") + ");"
}

// doBlockIfAllowed returns a DO block that runs the statements together, or skips them with a notice if the
// administrator lacks a privilege. Since Postgres 16, CREATEROLE gives no power over a role that somebody else created.
func doBlockIfAllowed(statements ...string) string {
	return doBlock(append(statements, "EXCEPTION WHEN insufficient_privilege THEN RAISE NOTICE 'skipped a step that the index can do without: %', SQLERRM;")...)
}

// doBlock wraps PL/pgSQL statements in a DO block. It picks a dollar-quote tag that does not occur in the statements.
func doBlock(statements ...string) string {
	body, tag := "    "+strings.ReplaceAll(strings.Join(statements, "\n"), "\n", "\n    "), "$$"
	for strings.Contains(body, tag) {
		tag = "$x" + tag[1:]
	}
	return "DO " + tag + " BEGIN\n" + body + "\nEND " + tag + ";"
}
