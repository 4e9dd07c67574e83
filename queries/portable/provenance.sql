-- Keep query files ASCII: sqlc miscounts offsets in SQLite queries otherwise.

-- name: DeleteSchemaVersion :exec
DELETE FROM schema_version;

-- name: InsertSchemaVersion :exec
INSERT INTO schema_version (version, applied_utc) VALUES (sqlc.arg(version), sqlc.arg(applied_utc));

-- name: ListProvenance :many
SELECT * FROM provenance;

-- name: ListSources :many
SELECT p.source, p.commit_sha, p.generation, p.indexed_utc, p.schema_version,
    d.commit_sha AS derived_sha, d.version AS derivation, d.rows_lost, d.revision, d.mirror, d.origin
FROM provenance AS p
LEFT JOIN derivations AS d ON d.source = p.source;

-- name: GetCheckpoint :many
-- Everything that a sync needs to decide what to do, in one round trip.
SELECT p.commit_sha, p.generation,
    d.commit_sha AS derived_sha, d.version AS derivation, d.revision, d.memo, d.origin,
    (SELECT count(*) FROM lanes AS l WHERE l.source = p.source AND l.owner = 'unknown') AS unknown_owners
FROM provenance AS p
LEFT JOIN derivations AS d ON d.source = p.source
WHERE p.source = sqlc.arg(source);

-- name: InsertProvenance :execrows
INSERT INTO provenance (source, commit_sha, generation, indexed_utc, schema_version)
VALUES (sqlc.arg(source), sqlc.arg(commit_sha), sqlc.narg(generation), sqlc.arg(indexed_utc), sqlc.arg(schema_version))
ON CONFLICT (source) DO NOTHING;

-- name: SwapProvenance :execrows
-- Its own UPDATE, because sqlc drops a SQLite parameter in DO UPDATE ... WHERE. The
-- revision catches what leaves the commit alone: a repair, or another reconcile.
UPDATE provenance
SET commit_sha = sqlc.arg(commit_sha), generation = sqlc.narg(generation),
    indexed_utc = sqlc.arg(indexed_utc), schema_version = sqlc.arg(schema_version)
WHERE provenance.source = sqlc.arg(source)
    AND coalesce(provenance.commit_sha, '') = CAST(sqlc.arg(old_sha) AS text)
    AND coalesce(provenance.generation, 0) = CAST(sqlc.arg(old_generation) AS bigint)
    AND coalesce((SELECT d.revision FROM derivations AS d WHERE d.source = provenance.source), 0)
        = CAST(sqlc.arg(old_revision) AS bigint)
    AND (SELECT max(v.version) FROM schema_version AS v) = sqlc.arg(schema_version);

-- name: PutDerivation :exec
INSERT INTO derivations (source, commit_sha, version, revision, rows_lost, memo, mirror, origin)
VALUES (sqlc.arg(source), sqlc.arg(commit_sha), sqlc.arg(version), 1, 0, sqlc.arg(memo), sqlc.arg(mirror), sqlc.narg(origin))
ON CONFLICT (source) DO UPDATE
SET commit_sha = excluded.commit_sha, version = excluded.version,
    revision = derivations.revision + 1, rows_lost = 0, memo = excluded.memo,
    mirror = excluded.mirror, origin = coalesce(excluded.origin, derivations.origin);

-- name: InvalidateDerivation :exec
-- The version stays, so that an older binary goes on leaving a newer one's rows alone.
INSERT INTO derivations (source, commit_sha, version, revision, rows_lost, memo)
VALUES (sqlc.arg(source), '', 0, 1, sqlc.arg(rows_lost), '')
ON CONFLICT (source) DO UPDATE
SET commit_sha = '', revision = derivations.revision + 1,
    rows_lost = CASE WHEN excluded.rows_lost = 1 THEN 1 ELSE derivations.rows_lost END;

-- name: DeleteProvenance :exec
DELETE FROM provenance WHERE source = sqlc.arg(source);

-- name: DeleteDerivation :exec
DELETE FROM derivations WHERE source = sqlc.arg(source);

-- name: GetDerivation :one
SELECT * FROM derivations WHERE source = sqlc.arg(source);
