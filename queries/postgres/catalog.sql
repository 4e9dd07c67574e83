-- name: Catalog :many
-- This returns a row for each relation of the schema, or a single nameless row if the schema has none.
-- A missing table and a missing privilege raise the same error through
-- search_path, so only the catalog can tell them apart.
SELECT current_user::text AS role_name,
    current_database()::text AS database_name,
    has_database_privilege(current_database(), 'CREATE')::bool AS may_create_schema,
    (n.oid IS NOT NULL)::bool AS schema_exists,
    coalesce(has_schema_privilege(n.oid, 'USAGE'), false)::bool AS may_use_schema,
    coalesce(has_schema_privilege(n.oid, 'CREATE'), false)::bool AS may_create_tables,
    coalesce(c.relname, '')::text AS relation,
    (c.relkind IN ('i', 'I', 'c') OR has_table_privilege(c.oid, 'SELECT') IS NOT false)::bool AS may_select,
    coalesce(pg_has_role(c.relowner, 'USAGE'), false)::bool AS owns,
    coalesce(pg_get_userbyid(c.relowner), '')::text AS owner,
    (CASE c.relkind WHEN 'i' THEN 'index' WHEN 'I' THEN 'index' WHEN 'v' THEN 'view' WHEN 'm' THEN 'materialized view' WHEN 'f' THEN 'foreign table'
        WHEN 'S' THEN 'sequence' WHEN 'c' THEN 'type' ELSE 'table' END)::text AS kind,
    coalesce(c.relrowsecurity AND row_security_active(c.oid), false)::bool AS hides_rows,
    (CASE WHEN c.relkind <> 'r' THEN ''
        WHEN c.relpersistence = 'u' THEN 'is unlogged, so a crash empties it'
        WHEN c.relhasrules AND EXISTS (SELECT FROM pg_catalog.pg_rewrite AS r WHERE r.ev_class = c.oid AND r.ev_enabled <> 'D' AND r.is_instead)
            THEN 'has a rule that can drop rows'
        -- The two lowest bits of tgtype mean FOR EACH ROW and BEFORE.
        WHEN c.relhastriggers AND EXISTS (SELECT FROM pg_catalog.pg_trigger AS t WHERE t.tgrelid = c.oid AND t.tgenabled <> 'D' AND t.tgtype & 3 = 3)
            THEN 'has a trigger that can drop or change rows'
        ELSE '' END)::text AS hazard
FROM (SELECT 1) AS always
LEFT JOIN pg_catalog.pg_namespace AS n ON n.nspname = @schema_name::text
LEFT JOIN pg_catalog.pg_class AS c ON c.relnamespace = n.oid;

-- name: ReaderAccess :many
-- This returns no row if the role does not exist.
SELECT has_schema_privilege(r.oid, n.oid, 'USAGE')::bool AS has_usage,
    has_schema_privilege(n.oid, 'USAGE WITH GRANT OPTION')::bool AS may_grant_usage,
    has_schema_privilege(n.oid, 'CREATE')::bool AS may_create_tables,
    ARRAY(
        SELECT c.relname::text FROM pg_catalog.pg_class AS c
        WHERE c.relnamespace = n.oid AND c.relkind IN ('r', 'p', 'v', 'S')
            AND NOT has_table_privilege(r.oid, c.oid, 'SELECT')
    )::text[] AS unreadable,
    ARRAY(
        SELECT c.relname::text FROM pg_catalog.pg_class AS c
        WHERE c.relnamespace = n.oid AND c.relkind IN ('r', 'p', 'v', 'S')
            AND has_table_privilege(c.oid, 'SELECT WITH GRANT OPTION')
    )::text[] AS grantable,
    EXISTS (
        SELECT 1 FROM pg_catalog.pg_default_acl AS d
        WHERE d.defaclnamespace = n.oid AND d.defaclobjtype = 'r'
            AND pg_get_userbyid(d.defaclrole) = current_user
            AND d.defaclacl @> makeaclitem(r.oid, d.defaclrole, 'SELECT', false)
    )::bool AS has_default
FROM pg_catalog.pg_roles AS r, pg_catalog.pg_namespace AS n
WHERE r.rolname = @role_name::text AND n.nspname = @schema_name::text;

-- name: LargestObject :one
SELECT file, ordinal FROM log_lines WHERE object IS NOT NULL ORDER BY pg_column_size(object) DESC LIMIT 1;

-- name: Configure :exec
-- The settings are local to the transaction, so that a pooler can hand the connection on.
SELECT set_config('search_path', quote_ident(@schema_name::text), true),
    set_config('lanes_index.schema', @schema_name::text, true),
    set_config('statement_timeout', @statement_ms::text, true),
    set_config('idle_in_transaction_session_timeout', @statement_ms::text, true),
    set_config('lock_timeout', @lock_ms::text, true),
    set_config('row_security', 'off', true), -- an error, rather than fewer rows
    set_config('default_statistics_target', '10', true), -- a quick ANALYZE
    set_config('jit', 'off', true),
    -- A database or a role may have other values for these, which change what a statement means or how a value is
    -- printed.
    set_config('quote_all_identifiers', 'off', true), set_config('standard_conforming_strings', 'on', true),
    set_config('array_nulls', 'on', true), set_config('transform_null_equals', 'off', true),
    set_config('TimeZone', 'UTC', true), set_config('DateStyle', 'ISO, MDY', true), set_config('IntervalStyle', 'postgres', true),
    set_config('extra_float_digits', '1', true), set_config('bytea_output', 'hex', true);

-- name: Blockers :many
-- This returns the other sessions that hold a lock on one of the schema's relations, or the lock that each write takes
-- on the schema.
-- The server tells how long a transaction has run only to a role that may see its session.
SELECT coalesce(l.pid, 0)::bigint AS pid, l.virtualtransaction::text AS transaction_id, coalesce(c.relname, '')::text AS relation,
    coalesce(a.usename, '')::text AS role_name, coalesce(a.application_name, '')::text AS application,
    coalesce(extract(epoch FROM now() - a.xact_start), -1)::bigint AS seconds
FROM pg_catalog.pg_locks AS l
LEFT JOIN pg_catalog.pg_class AS c ON c.oid = l.relation
LEFT JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
LEFT JOIN pg_catalog.pg_stat_activity AS a ON a.pid = l.pid
WHERE l.granted AND l.pid IS DISTINCT FROM pg_backend_pid()
    AND l.database = (SELECT d.oid FROM pg_catalog.pg_database AS d WHERE d.datname = current_database())
    AND (n.nspname = @schema_name::text
        OR l.locktype = 'advisory' AND l.classid = hashtext('lanes-index')::oid AND l.objid = hashtext(@schema_name::text)::oid)
ORDER BY 1;

-- name: ReaderRights :many
-- This returns a row for each table and view of the schema, or a single nameless row if it has none. It returns no row
-- if the role does not exist.
SELECT r.rolsuper::bool AS is_superuser, has_schema_privilege(r.oid, n.oid, 'USAGE')::bool AS has_usage,
    coalesce(c.relname, '')::text AS relation, coalesce(has_table_privilege(r.oid, c.oid, 'SELECT'), true)::bool AS may_select,
    coalesce(c.relrowsecurity AND NOT r.rolbypassrls, false)::bool AS hides_rows,
    ARRAY(
        SELECT DISTINCT CASE WHEN granted.grantee = 0 THEN 'PUBLIC' ELSE quote_ident(r.rolname) END
        FROM (
            SELECT coalesce(c.relacl, acldefault('r', c.relowner)) AS acl
            UNION ALL SELECT a.attacl FROM pg_catalog.pg_attribute AS a WHERE a.attrelid = c.oid
        ) AS lists, aclexplode(lists.acl) AS granted
        WHERE granted.grantee IN (0, r.oid) AND granted.privilege_type IN ('INSERT', 'UPDATE', 'DELETE', 'TRUNCATE')
    )::text[] AS writing_grantees,
    ARRAY(
        SELECT quote_ident(pg_get_userbyid(m.roleid)) FROM pg_catalog.pg_auth_members AS m
        WHERE m.member = r.oid AND NOT has_table_privilege('public', c.oid, 'INSERT, UPDATE, DELETE, TRUNCATE')
            AND (has_table_privilege(m.roleid, c.oid, 'DELETE, TRUNCATE') OR has_any_column_privilege(m.roleid, c.oid, 'INSERT, UPDATE'))
    )::text[] AS writing_roles
FROM pg_catalog.pg_roles AS r
JOIN pg_catalog.pg_namespace AS n ON n.nspname = @schema_name::text
LEFT JOIN pg_catalog.pg_class AS c ON c.relnamespace = n.oid AND c.relkind IN ('r', 'p', 'v')
WHERE r.rolname = @role_name::text
ORDER BY c.relname;

-- name: ShareSchema :exec
-- Every write shares this lock on the schema, and a migration takes it exclusively.
SELECT pg_advisory_xact_lock_shared(hashtext('lanes-index'), hashtext(@schema_name::text));

-- name: LockSource :exec
-- Writes of one source take turns, and writes of different sources do not wait for each other.
SELECT pg_advisory_xact_lock(hashtext('lanes-index source'), hashtext(@schema_name::text || ' ' || @source::text));

-- name: Unwritable :many
-- This returns the tables of the schema whose rows a role may not read, add, change or remove.
SELECT c.relname::text AS relation
FROM pg_catalog.pg_roles AS r, pg_catalog.pg_class AS c
JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
WHERE r.rolname = @role_name::text AND n.nspname = @schema_name::text AND c.relkind IN ('r', 'p')
    AND NOT (has_table_privilege(r.oid, c.oid, 'SELECT') AND has_table_privilege(r.oid, c.oid, 'INSERT')
        AND has_table_privilege(r.oid, c.oid, 'UPDATE') AND has_table_privilege(r.oid, c.oid, 'DELETE'))
ORDER BY 1;

-- name: Dependents :many
-- This returns the views, statistics, triggers and policies, in any schema, that depend on a relation or a column of
-- our schema.
SELECT DISTINCT (CASE WHEN v.oid IS NULL THEN pg_describe_object(d.classid, d.objid, 0)
        ELSE pg_describe_object('pg_catalog.pg_class'::regclass, v.oid, 0) END)::text AS description,
    coalesce(CASE WHEN v.relnamespace = n.oid THEN v.relname END, '')::text AS view_name,
    c.relname::text AS relation, coalesce(a.attname, '')::text AS column_name
FROM pg_catalog.pg_depend AS d
JOIN pg_catalog.pg_class AS c ON d.refclassid = 'pg_catalog.pg_class'::regclass AND c.oid = d.refobjid
JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
LEFT JOIN pg_catalog.pg_attribute AS a ON a.attrelid = c.oid AND a.attnum = d.refobjsubid
LEFT JOIN pg_catalog.pg_rewrite AS r ON d.classid = 'pg_catalog.pg_rewrite'::regclass AND r.oid = d.objid
LEFT JOIN pg_catalog.pg_class AS v ON v.oid = r.ev_class
WHERE n.nspname = @schema_name::text AND d.classid IN ('pg_catalog.pg_rewrite'::regclass, 'pg_catalog.pg_statistic_ext'::regclass,
    'pg_catalog.pg_trigger'::regclass, 'pg_catalog.pg_policy'::regclass)
ORDER BY 1;

-- name: Additions :many
-- This returns each addition to a table of the schema, other than an index, that can refuse, change or lose a row. An
-- empty undo means that no statement removes the addition.
WITH tables AS (
    SELECT c.oid, c.relname, c.relkind, c.relpersistence, c.relreplident, c.relrowsecurity AND c.relforcerowsecurity AS forces_security
    FROM pg_catalog.pg_class AS c JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
    WHERE n.nspname = @schema_name::text AND c.relkind IN ('r', 'p')
)
SELECT a.relname::text AS table_name, a.problem::text AS problem, a.undo::text AS undo, a.loses_rows::bool AS loses_rows FROM (
    SELECT t.relname, format('the constraint %I of %s can refuse rows: %s', k.conname, k.conrelid::regclass, pg_get_constraintdef(k.oid)) AS problem,
        format('ALTER TABLE %s DROP CONSTRAINT IF EXISTS %I', k.conrelid::regclass, k.conname) AS undo, k.contype = 'f' AND k.confdeltype IN ('c', 'n', 'd') AND k.conrelid = t.oid AS loses_rows
    FROM tables AS t JOIN pg_catalog.pg_constraint AS k ON t.oid IN (k.conrelid, k.confrelid) AND k.contype IN ('c', 'u', 'f', 'x') AND k.conislocal
    UNION ALL
    SELECT t.relname, 'its primary key is deferrable', '', false
    FROM tables AS t JOIN pg_catalog.pg_constraint AS k ON k.conrelid = t.oid AND k.contype = 'p' AND k.condeferrable
    UNION ALL
    SELECT t.relname, format('the trigger %I can refuse, change or lose rows', g.tgname), format('DROP TRIGGER %I ON %I', g.tgname, t.relname), true
    FROM tables AS t JOIN pg_catalog.pg_trigger AS g ON g.tgrelid = t.oid AND NOT g.tgisinternal AND g.tgenabled <> 'D'
    UNION ALL
    SELECT t.relname, format('the rule %I can refuse, change or lose rows', r.rulename), format('DROP RULE %I ON %I', r.rulename, t.relname), true
    FROM tables AS t JOIN pg_catalog.pg_rewrite AS r ON r.ev_class = t.oid AND r.ev_enabled <> 'D'
    UNION ALL
    SELECT t.relname, 'the table is unlogged, so a crash empties it', format('ALTER TABLE %I SET LOGGED', t.relname), true
    FROM tables AS t WHERE t.relpersistence = 'u'
    UNION ALL
    SELECT t.relname, 'row-level security is forced on its owner', format('ALTER TABLE %I NO FORCE ROW LEVEL SECURITY', t.relname), false
    FROM tables AS t WHERE t.forces_security
    UNION ALL
    SELECT t.relname, 'the table is partitioned, so it refuses a row that fits no partition', '', false FROM tables AS t WHERE t.relkind = 'p'
    UNION ALL
    SELECT t.relname, format('%s inherits from %s, so they share rows', i.inhrelid::regclass, i.inhparent::regclass),
        format(CASE WHEN child.relispartition THEN 'ALTER TABLE %2$s DETACH PARTITION %1$s' ELSE 'ALTER TABLE %1$s NO INHERIT %2$s' END, i.inhrelid::regclass, i.inhparent::regclass), true
    FROM tables AS t JOIN pg_catalog.pg_inherits AS i ON t.oid IN (i.inhrelid, i.inhparent) AND t.relkind = 'r'
    JOIN pg_catalog.pg_class AS child ON child.oid = i.inhrelid
    UNION ALL
    SELECT t.relname, 'it is published with no replica identity, so it refuses to change or delete rows', format('ALTER TABLE %I REPLICA IDENTITY FULL', t.relname), false
    FROM tables AS t WHERE t.relreplident = 'n'
        AND EXISTS (SELECT FROM pg_catalog.pg_publication_tables AS p WHERE p.schemaname = @schema_name::text AND p.tablename = t.relname)
) AS a
ORDER BY 1, 2;

-- name: Attachments :many
-- This returns what a table or a view of the schema would lose, or be held back by, if it were dropped and made again.
-- A view that reads such a relation is first pointed at nothing, so that the view keeps its own grants and the views on
-- top of it.
WITH relations AS (
    SELECT c.oid, c.relname, c.relowner, c.relacl, c.relnamespace
    FROM pg_catalog.pg_class AS c JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
    WHERE n.nspname = @schema_name::text AND c.relkind IN ('r', 'p', 'v')
)
SELECT a.relname::text AS relation, a.kind::text AS kind, a.part::text AS part, a.take_off::text AS take_off, a.put_back::text AS put_back FROM (
    SELECT t.relname, 'owner' AS kind, '' AS part, format('LOCK TABLE %I', t.relname) AS take_off,
        format('ALTER TABLE %I OWNER TO %I', t.relname, pg_get_userbyid(t.relowner)) AS put_back
    FROM relations AS t
    UNION ALL
    SELECT t.relname, 'privilege', lists.column_name, '',
        format('GRANT %s%s ON %I TO %s%s', granted.privilege_type, ' (' || quote_ident(nullif(lists.column_name, '')) || ')', t.relname,
            CASE WHEN granted.grantee = 0 THEN 'PUBLIC' ELSE quote_ident(pg_get_userbyid(granted.grantee)) END, CASE WHEN granted.is_grantable THEN ' WITH GRANT OPTION' END)
    FROM relations AS t, LATERAL (
        SELECT t.relacl AS acl, '' AS column_name
        UNION ALL SELECT col.attacl, col.attname::text FROM pg_catalog.pg_attribute AS col WHERE col.attrelid = t.oid AND NOT col.attisdropped
    ) AS lists, aclexplode(lists.acl) AS granted
    WHERE granted.grantee <> t.relowner
    UNION ALL
    SELECT t.relname, 'publication', '', '', format('ALTER PUBLICATION %I ADD TABLE %I', p.pubname, t.relname)
    FROM relations AS t JOIN pg_catalog.pg_publication_rel AS member ON member.prrelid = t.oid JOIN pg_catalog.pg_publication AS p ON p.oid = member.prpubid
    UNION ALL
    SELECT t.relname, 'view', CASE WHEN v.relnamespace = t.relnamespace THEN v.relname::text ELSE '' END,
        format('CREATE OR REPLACE VIEW %s AS SELECT %s', v.oid::regclass, (
            SELECT string_agg(format('NULL::%s%s AS %I', format_type(col.atttypid, col.atttypmod),
                (SELECT format(' COLLATE %s.%I', k.collnamespace::regnamespace, k.collname) FROM pg_catalog.pg_collation AS k WHERE k.oid = col.attcollation AND k.collname <> 'default'),
                col.attname), ', ' ORDER BY col.attnum)
            FROM pg_catalog.pg_attribute AS col WHERE col.attrelid = v.oid AND col.attnum > 0)),
        format('CREATE OR REPLACE VIEW %s%s AS %s', v.oid::regclass, ' WITH (' || array_to_string(v.reloptions, ', ') || ')', btrim(pg_get_viewdef(v.oid), ' ;'))
    FROM relations AS t JOIN pg_catalog.pg_class AS v ON v.relkind = 'v' AND v.oid <> t.oid AND v.oid IN (
        SELECT r.ev_class FROM pg_catalog.pg_depend AS d JOIN pg_catalog.pg_rewrite AS r ON r.oid = d.objid
        WHERE d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.refclassid = 'pg_catalog.pg_class'::regclass AND d.refobjid = t.oid)
) AS a
ORDER BY 1, 2, 5;

-- name: RoleOfSession :one
SELECT current_user::text AS role_name;

-- name: RoleExists :one
SELECT EXISTS (SELECT FROM pg_catalog.pg_roles WHERE rolname = @role_name::text)::bool AS found;
