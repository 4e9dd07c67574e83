package postgres

import (
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

// reservedWords are the Postgres keywords that need quotes as the name of a role, a database or a schema.
const reservedWords = " all analyse analyze and any array as asc asymmetric authorization binary both case cast check " +
	"collate collation column concurrently constraint create cross current_catalog current_date current_role " +
	"current_schema current_time current_timestamp current_user default deferrable desc distinct do else end except " +
	"false fetch for foreign freeze from full grant group having ilike in initially inner intersect into is isnull " +
	"join lateral leading left like limit localtime localtimestamp natural not notnull null offset on only or order " +
	"outer overlaps placing primary references returning right select session_user similar some symmetric " +
	"system_user table tablesample then to trailing true union unique user using variadic verbose when where window with "

// quoteIfNeeded returns a name as an SQL identifier. It adds quotes only if it has to, since people read and paste
// these statements.
func quoteIfNeeded(name string) string {
	const firstCharacters = "abcdefghijklmnopqrstuvwxyz_"
	if name != "" && strings.Trim(name, firstCharacters+"0123456789") == "" && strings.Contains(firstCharacters, name[:1]) &&
		!strings.Contains(reservedWords, " "+name+" ") {
		return name
	}
	return pgx.Identifier{name}.Sanitize()
}

func grantUsageSQL(schema, role string) string {
	return fmt.Sprintf("GRANT USAGE ON SCHEMA %s TO %s;", quoteIfNeeded(schema), quoteIfNeeded(role))
}

func grantCreateSQL(schema, role string) string {
	return fmt.Sprintf("GRANT USAGE, CREATE ON SCHEMA %s TO %s;", quoteIfNeeded(schema), quoteIfNeeded(role))
}

func grantOnTablesSQL(privileges, schema, role string) string {
	return fmt.Sprintf("GRANT %s ON ALL TABLES IN SCHEMA %s TO %s;", privileges, quoteIfNeeded(schema), quoteIfNeeded(role))
}

// grantOnFutureObjectsSQL returns the statement that lets the reader select from whatever the writer creates later.
// objectKind is TABLES or SEQUENCES.
func grantOnFutureObjectsSQL(objectKind, schema, writer, reader string) string {
	return fmt.Sprintf("ALTER DEFAULT PRIVILEGES FOR ROLE %s IN SCHEMA %s GRANT SELECT ON %s TO %s;",
		quoteIfNeeded(writer), quoteIfNeeded(schema), objectKind, quoteIfNeeded(reader))
}
