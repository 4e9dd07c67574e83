package postgres

import (
	"fmt"
	"strings"

	"lanes-index/db/catalog"
	"lanes-index/internal/config"
	"lanes-index/internal/fault"
)

// Provisioning returns the SQL that an administrator runs once. It takes the names
// from the configuration where that has them, and connects to nothing.
func Provisioning(cfg config.Config) (string, error) {
	writer, reader := "lanes_index_writer", "lanes_index_reader"
	var database string
	for _, role := range []struct {
		login config.Login
		name  *string
	}{{cfg.Reader, &reader}, {cfg.Writer, &writer}} {
		if role.login.URL == "" {
			continue
		}
		settings, err := parseLogin(role.login)
		if err != nil {
			return "", err
		}
		*role.name, database = settings["user"], settings["dbname"]
	}
	if reader == writer {
		return "", fault.Refused.Errorf("url= and reader_url= both name role %s; give the reader a role of its own", reader)
	}
	lines := []string{
		"-- Run once with `psql -v ON_ERROR_STOP=1`, connected to the database that will hold the index,",
		"-- as a superuser or as that database's owner with CREATEROLE.",
		"-- Then give each role a password with psql's \\password, and put it in its passfile.",
		"", "-- The WRITER, for migrate, sync and reconcile, and the SELECT-only READER.",
		createRole(writer), createRole(reader),
		"", "-- Only a superuser or a member of the writer may give it a schema.",
		block(fmt.Sprintf("    IF NOT pg_has_role(%s, 'USAGE') THEN\n        GRANT %s TO CURRENT_USER;\n    END IF;", catalog.Literal(writer), ident(writer))),
	}
	if database != "" {
		lines = append(lines, fmt.Sprintf("GRANT CONNECT ON DATABASE %s TO %s, %s;", ident(database), ident(writer), ident(reader)))
	}
	return strings.Join(append(lines,
		"", "-- The writer may create in this schema, and nowhere else.",
		fmt.Sprintf("CREATE SCHEMA IF NOT EXISTS %s AUTHORIZATION %s;", ident(cfg.Schema), ident(writer)),
		grantCreate(cfg.Schema, writer),
		"", "-- The reader may read and dump what is there now, and what the writer creates later.",
		grantUsage(cfg.Schema, reader), grantOnTables("SELECT", cfg.Schema, reader),
		fmt.Sprintf("GRANT SELECT ON ALL SEQUENCES IN SCHEMA %s TO %s;", ident(cfg.Schema), ident(reader)),
		grantLater("TABLES", cfg.Schema, writer, reader), grantLater("SEQUENCES", cfg.Schema, writer, reader),
		"", "-- Either role finds the tables in psql without naming the schema.",
		setSearchPath(writer, cfg.Schema), setSearchPath(reader, cfg.Schema), "",
	), "\n"), nil
}

// setSearchPath holds for the database that the script is run in, and no other.
func setSearchPath(role, schema string) string {
	return block(fmt.Sprintf("    EXECUTE format('ALTER ROLE %%I IN DATABASE %%I SET search_path = %%I', %s, current_database(), %s);", catalog.Literal(role), catalog.Literal(schema)))
}

// createRole can be run again, since Postgres has no CREATE ROLE IF NOT EXISTS.
func createRole(role string) string {
	return block(fmt.Sprintf("    CREATE ROLE %s LOGIN;\nEXCEPTION WHEN duplicate_object THEN NULL;", ident(role)))
}

// block wraps PL/pgSQL in a DO, under a tag that no name inside it holds.
func block(body string) string {
	tag := "$$"
	for strings.Contains(body, tag) {
		tag = "$x" + tag[1:]
	}
	return "DO " + tag + " BEGIN\n" + body + "\nEND " + tag + ";"
}
