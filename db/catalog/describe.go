package catalog

import (
	"regexp"
	"slices"
	"strings"
)

// These queries describe the relations of a store. Each returns only text, with a row for each column of each relation,
// or a single row for a relation without columns. The generator runs them on what the migrations build, and a check
// runs them on a live store, so that the two are described alike.
const (
	// DescribeSQLite leaves out the columns of views and virtual tables, since listing the columns of a broken view or
	// virtual table is an error. It names a type as SQLite understands it, so that BIGINT is INTEGER.
	DescribeSQLite = `
SELECT lower(m.name), m.type, iif(m.type = 'index', lower(m.tbl_name), ''), m.sql, '', '',
    coalesce(c.name, ''), CASE WHEN c.type LIKE '%INT%' THEN 'INTEGER' WHEN c.type LIKE '%CHAR%' THEN 'TEXT' ELSE coalesce(upper(c.type), '') END || iif(c.hidden, ' GENERATED', ''),
    coalesce(c.dflt_value, ''), '', iif(c."notnull", 'yes', ''),
    coalesce((SELECT group_concat(k.name ORDER BY k.pk) FROM pragma_table_info(iif(c.name IS NULL, NULL, m.name)) AS k WHERE k.pk > 0), '')
FROM sqlite_master AS m
LEFT JOIN pragma_table_xinfo(iif(m.type = 'table' AND m.rootpage > 0, m.name, NULL)) AS c
WHERE m.type <> 'trigger' AND m.name NOT LIKE 'sqlite_%'
ORDER BY m.name, c.cid`

	// DescribePostgres returns no definition for a table, nor for a view, which each release of Postgres prints in its
	// own way. It leaves out the index of a constraint, which comes and goes with the constraint.
	DescribePostgres = `
SELECT c.relname::text,
    CASE c.relkind WHEN 'i' THEN 'index' WHEN 'I' THEN 'index' WHEN 'v' THEN 'view' WHEN 'm' THEN 'materialized view' WHEN 'f' THEN 'foreign table'
        WHEN 'S' THEN 'sequence' WHEN 'c' THEN 'type' ELSE 'table' END,
    coalesce(t.relname::text, ''),
    coalesce(regexp_replace(pg_get_indexdef(i.indexrelid), ' ON .*? USING ', ' ON ' || t.relname || ' USING '), '') || CASE WHEN NOT i.indisvalid THEN ' INVALID' ELSE '' END,
    coalesce(obj_description(c.oid, 'pg_class'), ''), CASE c.relreplident WHEN 'f' THEN 'yes' ELSE '' END,
    coalesce(a.attname::text, ''),
    concat_ws(' COLLATE ', format_type(a.atttypid, a.atttypmod), (SELECT quote_ident(collname) FROM pg_collation WHERE oid = a.attcollation AND collname <> 'default'))
        || CASE WHEN a.attgenerated <> '' OR a.attidentity <> '' THEN ' GENERATED' ELSE '' END,
    coalesce((SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = c.oid AND adnum = a.attnum), ''),
    coalesce(col_description(c.oid, a.attnum), ''), CASE WHEN a.attnotnull THEN 'yes' ELSE '' END,
    coalesce((SELECT string_agg(k.attname, ',' ORDER BY array_position(p.conkey, k.attnum))
        FROM pg_constraint AS p JOIN pg_attribute AS k ON k.attrelid = p.conrelid AND k.attnum = ANY (p.conkey)
        WHERE p.conrelid = c.oid AND p.contype = 'p'), '')
FROM pg_class AS c
JOIN pg_namespace AS n ON n.oid = c.relnamespace AND n.nspname = coalesce(current_setting('lanes_index.schema', true), 'public')
LEFT JOIN pg_index AS i ON i.indexrelid = c.oid
LEFT JOIN pg_class AS t ON t.oid = i.indrelid
LEFT JOIN pg_attribute AS a ON a.attrelid = c.oid AND i.indexrelid IS NULL AND a.attnum > 0 AND NOT a.attisdropped
WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = c.oid AND contype IN ('p', 'u', 'x'))
ORDER BY c.relname, a.attnum`
)

// Described turns the rows of DescribeSQLite or DescribePostgres into objects. An object's Create starts with its
// definition, which is empty if the engine gave none. For a table with a full replica identity, the statement that sets
// the identity follows.
func Described(rows [][]string) (objects []Object) {
	for _, row := range rows {
		name, kind, table, definition, comment, hasFullReplicaIdentity := row[0], Kind(row[1]), row[2], row[3], row[4], row[5] != ""
		column, key := Column{Name: row[6], Type: row[7], Default: row[8], Comment: row[9], NotNull: row[10] != ""}, row[11]
		if len(objects) == 0 || objects[len(objects)-1].Name != name {
			object := Object{Name: name, Kind: kind, Table: table, Comment: comment, Create: []string{definition}}
			object.Key = slices.Collect(strings.FieldsFuncSeq(key, func(r rune) bool { return r == ',' }))
			if hasFullReplicaIdentity {
				object.Create = append(object.Create, "ALTER TABLE "+name+" REPLICA IDENTITY FULL")
			}
			objects = append(objects, object)
		}
		if last := &objects[len(objects)-1]; column.Name != "" {
			last.Columns = append(last.Columns, column)
		}
	}
	return objects
}

// Statements returns the SQL that creates the object and sets the comments on it and on its columns.
func (o Object) Statements() []string {
	statements := slices.Clone(o.Create)
	if o.Comment != "" {
		statements = append(statements, "COMMENT ON "+strings.ToUpper(string(o.Kind))+" "+o.Name+" IS "+Literal(o.Comment))
	}
	for _, column := range o.Columns {
		statements = append(statements, o.CommentOn(column)...)
	}
	return statements
}

// CommentOn returns the statement that sets a column's comment, or nil if the column has no comment.
func (o Object) CommentOn(column Column) []string {
	if column.Comment == "" {
		return nil
	}
	return []string{"COMMENT ON COLUMN " + o.Name + "." + column.Name + " IS " + Literal(column.Comment)}
}

// Literal quotes text as an SQL string, for either engine.
func Literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Identifier quotes a name as an SQL identifier, for either engine.
func Identifier(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Skeleton returns a statement with its comments removed, its strings emptied and its white space collapsed, so that a
// search for a keyword finds only real keywords.
func Skeleton(statement string) string {
	textOrComment := regexp.MustCompile(`(?s)'[^']*'|--[^\n]*|/\*.*?\*/`)
	return strings.Join(strings.Fields(textOrComment.ReplaceAllStringFunc(statement, func(found string) string {
		if found[0] == '\'' {
			return "''"
		}
		return " "
	})), " ")
}
