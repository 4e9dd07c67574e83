-- These queries load the stored digests of one part of a source, with which a sync compares its new rows.

-- name: DigestsOfCells :many
SELECT record_id, digest FROM transcript_pointers WHERE source = sqlc.arg(source) AND kind = 'session-cell';

-- name: DigestsOfRegister :many
SELECT 'register_lines' AS table_name, l.record_id, l.digest FROM register_lines AS l WHERE l.source = sqlc.arg(source)
UNION ALL
SELECT 'register_notes', n.record_id, n.digest FROM register_notes AS n WHERE n.source = sqlc.arg(source);
