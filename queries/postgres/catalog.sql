-- name: Catalog :many
-- One row per relation of the schema, or a single nameless row when it has none.
-- A missing table and a missing privilege raise the same error through
-- search_path, so only the catalog can tell them apart.
SELECT current_user::text AS role_name,
    current_database()::text AS database_name,
    has_database_privilege(current_database(), 'CREATE')::bool AS may_create_schema,
    (n.oid IS NOT NULL)::bool AS schema_exists,
    coalesce(has_schema_privilege(n.oid, 'USAGE'), false)::bool AS may_use_schema,
    coalesce(has_schema_privilege(n.oid, 'CREATE'), false)::bool AS may_create_tables,
    coalesce(c.relname, '')::text AS relation,
    (c.relkind = 'i' OR has_table_privilege(c.oid, 'SELECT') IS NOT false)::bool AS may_select,
    coalesce(pg_has_role(c.relowner, 'USAGE'), false)::bool AS owns,
    coalesce(pg_get_userbyid(c.relowner), '')::text AS owner,
    (CASE c.relkind WHEN 'i' THEN 'index' WHEN 'v' THEN 'view' ELSE 'table' END)::text AS kind,
    coalesce(c.relrowsecurity AND row_security_active(c.oid), false)::bool AS hides_rows
FROM (SELECT 1) AS always
LEFT JOIN pg_catalog.pg_namespace AS n ON n.nspname = @schema_name::text
LEFT JOIN pg_catalog.pg_class AS c ON c.relnamespace = n.oid AND c.relkind IN ('r', 'p', 'v', 'i');

-- name: ReaderAccess :many
-- No row: the role does not exist.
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
-- Local to the transaction, so that a pooler can hand the connection on.
SELECT set_config('search_path', quote_ident(@schema_name::text), true),
    set_config('lanes_index.schema', @schema_name::text, true),
    set_config('statement_timeout', @statement_ms::text, true),
    set_config('idle_in_transaction_session_timeout', @statement_ms::text, true),
    set_config('lock_timeout', @lock_ms::text, true),
    set_config('row_security', 'off', true), -- an error, rather than fewer rows
    set_config('default_statistics_target', '10', true), -- a quick ANALYZE
    set_config('jit', 'off', true);

-- name: Blockers :many
-- The other sessions that hold a lock on one of the schema's relations, or the lock that each write takes on the schema.
-- The server tells how long only to a role that may see that session.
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
-- One row for each table and view of the schema, or a single nameless one. No row: the role does not exist.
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
-- A migration takes this lock exclusively.
SELECT pg_advisory_xact_lock_shared(hashtext('lanes-index'), hashtext(@schema_name::text));

-- name: LockSource :exec
-- Writes of one source take turns, and those of different ones do not wait for each other.
SELECT pg_advisory_xact_lock(hashtext('lanes-index source'), hashtext(@schema_name::text || ' ' || @source::text));

-- name: Unwritable :many
-- The tables of the schema whose rows a role may not read, add, change or remove.
SELECT c.relname::text AS relation
FROM pg_catalog.pg_roles AS r, pg_catalog.pg_class AS c
JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
WHERE r.rolname = @role_name::text AND n.nspname = @schema_name::text AND c.relkind IN ('r', 'p')
    AND NOT (has_table_privilege(r.oid, c.oid, 'SELECT') AND has_table_privilege(r.oid, c.oid, 'INSERT')
        AND has_table_privilege(r.oid, c.oid, 'UPDATE') AND has_table_privilege(r.oid, c.oid, 'DELETE'))
ORDER BY 1;

-- name: Dependents :many
-- The views, statistics, triggers and policies, in any schema, that rest on a relation of this one or on its column.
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
