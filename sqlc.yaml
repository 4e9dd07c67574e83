# Regenerate db/ with `go generate ./...`. `sqlc generate` alone writes each dialect's code, and leaves
# their shared interface stale. No query gets a struct of parameters, since each dialect would have its own.
version: "2"
sql:
  - engine: sqlite
    schema: migrations/sqlite
    queries: [queries/portable, queries/sqlite]
    gen:
      go:
        package: sqlitedb
        out: db/sqlitedb
        emit_pointers_for_null_types: true
        omit_unused_structs: true
        query_parameter_limit: 64
        initialisms: &initialisms [id, utc, sha, pr, uuid, sha256, json]
        rename: &rename
          session_ids: SessionIDs
  - engine: postgresql
    schema: migrations/postgres
    queries: [queries/portable, queries/postgres]
    gen:
      go:
        package: pgdb
        out: db/pgdb
        sql_package: pgx/v5
        emit_pointers_for_null_types: true
        omit_unused_structs: true
        query_parameter_limit: 64
        initialisms: *initialisms
        rename: *rename
        # SQLite has one integer type; matching it lets both dialects share structs.
        overrides:
          - {db_type: pg_catalog.int4, go_type: int64}
          - {db_type: integer, go_type: int64}
          - {db_type: pg_catalog.int4, nullable: true, go_type: {type: int64, pointer: true}}
