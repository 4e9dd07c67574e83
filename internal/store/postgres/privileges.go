package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"lanes-index/db/pgdb"
	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/record"
)

// reservedWords are the Postgres keywords that need quotes as the name of a role, a database or a schema.
const reservedWords = " all analyse analyze and any array as asc asymmetric authorization binary both case cast check " +
	"collate collation column concurrently constraint create cross current_catalog current_date current_role " +
	"current_schema current_time current_timestamp current_user default deferrable desc distinct do else end except " +
	"false fetch for foreign freeze from full grant group having ilike in initially inner intersect into is isnull " +
	"join lateral leading left like limit localtime localtimestamp natural not notnull null offset on only or order " +
	"outer overlaps placing primary references returning right select session_user similar some symmetric " +
	"system_user table tablesample then to trailing true union unique user using variadic verbose when where window with "

// ident quotes a name only if it has to, since people read and paste these statements.
func ident(name string) string {
	const first = "abcdefghijklmnopqrstuvwxyz_"
	if name != "" && strings.Trim(name, first+"0123456789") == "" && strings.Contains(first, name[:1]) &&
		!strings.Contains(reservedWords, " "+name+" ") {
		return name
	}
	return pgx.Identifier{name}.Sanitize()
}

func grantUsage(schema, role string) string {
	return fmt.Sprintf("GRANT USAGE ON SCHEMA %s TO %s;", ident(schema), ident(role))
}

func grantCreate(schema, role string) string {
	return fmt.Sprintf("GRANT USAGE, CREATE ON SCHEMA %s TO %s;", ident(schema), ident(role))
}

func grantOnTables(privileges, schema, role string) string {
	return fmt.Sprintf("GRANT %s ON ALL TABLES IN SCHEMA %s TO %s;", privileges, ident(schema), ident(role))
}

func grantLaterTables(schema, writer, reader string) string {
	return fmt.Sprintf("ALTER DEFAULT PRIVILEGES FOR ROLE %s IN SCHEMA %s GRANT SELECT ON TABLES TO %s;",
		ident(writer), ident(schema), ident(reader))
}

const writerPrivileges = "SELECT, INSERT, UPDATE, DELETE"

// rowGrant is what gives this role the tables.
func (s *postgresStore) rowGrant() string {
	role := s.conn.Config().User
	if len(s.catalog) > 0 {
		role = s.catalog[0].RoleName // a pooler may log in as another
	}
	if s.access == asReader {
		return grantOnTables("SELECT", s.schema, role)
	}
	return grantOnTables(writerPrivileges, s.schema, role)
}

func (s *postgresStore) refuse(lacks, fix string) error {
	return fault.Refused.Errorf("role %s in database %s %s; an administrator must run: %s",
		s.catalog[0].RoleName, s.catalog[0].DatabaseName, lacks, fix)
}

func (s *postgresStore) relations(ctx context.Context) (names []string, err error) {
	rows, err := s.q.Catalog(ctx, s.schema)
	if err != nil {
		return nil, err
	}
	if s.catalog = rows; len(rows) == 0 {
		return nil, errors.New("its catalog gave no answer")
	}
	if me := rows[0]; me.SchemaExists && !me.MayUseSchema {
		if s.access == asReader {
			return nil, s.refuse("lacks USAGE on schema "+s.schema, grantUsage(s.schema, me.RoleName)+" "+s.rowGrant())
		}
		return nil, s.refuse("lacks USAGE and CREATE on schema "+s.schema, grantCreate(s.schema, me.RoleName))
	}
	return convert(rows, func(row pgdb.CatalogRow) string { return row.Relation }), nil
}

func (s *postgresStore) mayRead(tables []string) error {
	for _, row := range s.catalog {
		if !row.MaySelect && slices.Contains(tables, row.Relation) {
			return s.refuse("lacks SELECT on "+s.schema+"."+row.Relation, s.rowGrant())
		}
	}
	return nil
}

func (s *postgresStore) mayMigrate() error {
	me := s.catalog[0]
	role, schema := ident(me.RoleName), ident(s.schema)
	switch {
	case !me.SchemaExists && !me.MayCreateSchema:
		return s.refuse("lacks CREATE on the database, and schema "+s.schema+" does not exist",
			fmt.Sprintf("CREATE SCHEMA %s AUTHORIZATION %s; or else: GRANT CREATE ON DATABASE %s TO %s;",
				schema, role, ident(me.DatabaseName), role))
	case me.SchemaExists && !me.MayCreateTables:
		return s.refuse("lacks CREATE on schema "+s.schema+", and a migration is due",
			fmt.Sprintf("GRANT CREATE ON SCHEMA %s TO %s;", schema, role))
	}
	altered := append(tablesOf(record.Schema), gooseTable)
	var fixes []string
	for _, row := range s.catalog {
		ledgers := row.Relation == "swap_states" || row.Relation == "job_summaries"
		if !row.Owns && !ledgers && slices.Contains(altered, row.Relation) {
			fixes = append(fixes, fmt.Sprintf("ALTER TABLE %s.%s OWNER TO %s;", schema, row.Relation, role))
		}
	}
	if slices.Sort(fixes); len(fixes) > 0 {
		return s.refuse("does not own the tables of schema "+s.schema+", and a migration is due", strings.Join(fixes, " "))
	}
	return nil
}

// grantReader asks the catalog first, so that it sends only what is both needed and allowed.
func (s *postgresStore) grantReader(ctx context.Context) ([]string, error) {
	if s.reader.URL == "" {
		return nil, nil
	}
	login, err := parseURL(s.reader)
	if err != nil {
		return []string{"the reader was granted nothing: " + err.Error()}, nil //nolint:nilerr // the migration itself is sound
	}
	reader, writer := login.User, s.catalog[0].RoleName
	usage, tables := grantUsage(s.schema, reader), grantOnTables("SELECT", s.schema, reader)
	rows, err := s.q.ReaderAccess(ctx, reader, s.schema)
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
		switch {
		case !slices.Contains(tablesOf(record.Schema), table): // somebody else's, so not ours to give
		case slices.Contains(access.Grantable, table):
			allowed = append(allowed, fmt.Sprintf("GRANT SELECT ON %s.%s TO %s;", ident(s.schema), table, ident(reader)))
		case !slices.Contains(denied, tables):
			denied = append(denied, tables)
		}
	}
	if !access.HasDefault && access.MayCreateTables {
		allowed = append(allowed, grantLaterTables(s.schema, writer, reader))
	}
	if err := eachUntilError(allowed, func(grant string) error { return s.execDDL(ctx, grant) }); err != nil || len(denied) == 0 {
		return nil, err
	}
	return []string{fmt.Sprintf("role %s cannot read the index yet, and %s may not grant it; an administrator must run: %s",
		reader, writer, strings.Join(denied, " "))}, nil
}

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
		settings, err := parseURL(role.login)
		if err != nil {
			return "", err
		}
		*role.name, database = settings.User, cmp.Or(settings.Database, settings.User)
	}
	if reader == writer {
		return "", fault.Refused.Errorf("url= and reader_url= both name role %s; give the reader a role of its own", reader)
	}
	lines := []string{
		"-- Run once, as an administrator, connected to the database that will hold the index.",
		"-- Then give each role a password with psql's \\password, and put it in its passfile.",
		"", "-- The WRITER, for migrate, sync and reconcile, and the SELECT-only READER.",
		createRole(writer), createRole(reader),
	}
	if database != "" {
		lines = append(lines, fmt.Sprintf("GRANT CONNECT ON DATABASE %s TO %s, %s;", ident(database), ident(writer), ident(reader)))
	}
	return strings.Join(append(lines,
		"", "-- The writer may create in this schema, and nowhere else.",
		fmt.Sprintf("CREATE SCHEMA IF NOT EXISTS %s AUTHORIZATION %s;", ident(cfg.Schema), ident(writer)),
		grantCreate(cfg.Schema, writer),
		"", "-- The reader may read what is there now, and what the writer creates later.",
		grantUsage(cfg.Schema, reader), grantOnTables("SELECT", cfg.Schema, reader), grantLaterTables(cfg.Schema, writer, reader), "",
	), "\n"), nil
}

// createRole can be run again, since Postgres has no CREATE ROLE IF NOT EXISTS.
func createRole(role string) string {
	tag := "$$"
	for strings.Contains(role, tag) {
		tag = "$x" + tag[1:]
	}
	return fmt.Sprintf("DO %s BEGIN\n    CREATE ROLE %s LOGIN;\nEXCEPTION WHEN duplicate_object THEN NULL;\nEND %s;", tag, ident(role), tag)
}
