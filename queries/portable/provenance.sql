-- Keep query files ASCII: sqlc miscounts offsets in SQLite queries otherwise.

-- name: ListProvenance :many
SELECT * FROM provenance;

-- name: ListSources :many
SELECT p.source, p.commit_sha, p.generation, p.indexed_utc, p.schema_version,
    d.commit_sha AS derived_sha, d.version AS derivation, d.rows_lost, d.revision, d.mirror, d.origin,
    d.workstation, d.program_version, d.register, d.ancestors
FROM provenance AS p
LEFT JOIN derivations AS d ON d.source = p.source;

-- name: GetCheckpoint :many
-- This returns everything that a sync needs to know about the source that it writes.
SELECT p.commit_sha, p.generation, p.indexed_utc, p.schema_version,
    d.commit_sha AS derived_sha, d.version AS derivation, d.revision, d.memo, d.origin, d.register, d.ancestors,
    (SELECT count(*) FROM lanes AS l WHERE l.source = p.source AND l.owner = 'unknown') AS unknown_owners
FROM provenance AS p
LEFT JOIN derivations AS d ON d.source = p.source
WHERE p.source = sqlc.arg(source);

-- name: InsertProvenance :execrows
INSERT INTO provenance (source, commit_sha, generation, indexed_utc, schema_version)
VALUES (sqlc.arg(source), sqlc.arg(commit_sha), sqlc.narg(generation), sqlc.arg(indexed_utc), sqlc.arg(schema_version))
ON CONFLICT (source) DO NOTHING;

-- name: SwapProvenance :execrows
-- The swap is an UPDATE and not an upsert, because sqlc drops a SQLite parameter in DO UPDATE ... WHERE. Comparing the
-- revision catches a write that left the commit alone, such as a repair or a reconcile.
UPDATE provenance
SET commit_sha = sqlc.arg(commit_sha), generation = sqlc.narg(generation),
    indexed_utc = sqlc.arg(indexed_utc), schema_version = sqlc.arg(written_schema)
WHERE provenance.source = sqlc.arg(source)
    AND coalesce(provenance.commit_sha, '') = CAST(sqlc.arg(old_sha) AS text)
    AND coalesce(provenance.generation, 0) = CAST(sqlc.arg(old_generation) AS bigint)
    AND coalesce((SELECT d.revision FROM derivations AS d WHERE d.source = provenance.source), 0)
        = CAST(sqlc.arg(old_revision) AS bigint)
    AND (SELECT max(v.version) FROM schema_version AS v) = CAST(sqlc.arg(schema_version) AS bigint);

-- name: PutDerivation :exec
-- A nullable parameter that the write does not know keeps its stored value, except for the ancestors.
INSERT INTO derivations (source, commit_sha, version, revision, rows_lost, memo, mirror, origin, workstation, program_version, register, ancestors)
VALUES (sqlc.arg(source), sqlc.arg(commit_sha), sqlc.arg(version), 1, 0, sqlc.arg(memo), sqlc.arg(mirror),
    sqlc.narg(origin), sqlc.narg(workstation), sqlc.narg(program_version), sqlc.narg(register), sqlc.narg(ancestors))
ON CONFLICT (source) DO UPDATE
SET commit_sha = excluded.commit_sha, version = excluded.version,
    revision = derivations.revision + 1, rows_lost = 0, memo = excluded.memo, mirror = excluded.mirror,
    origin = coalesce(excluded.origin, derivations.origin),
    workstation = coalesce(excluded.workstation, derivations.workstation),
    program_version = coalesce(excluded.program_version, derivations.program_version),
    register = coalesce(excluded.register, derivations.register),
    ancestors = excluded.ancestors;

-- name: DeleteProvenance :exec
DELETE FROM provenance WHERE source = sqlc.arg(source);

-- name: DeleteDerivation :exec
DELETE FROM derivations WHERE source = sqlc.arg(source);

-- name: GetDerivation :one
SELECT * FROM derivations WHERE source = sqlc.arg(source);
