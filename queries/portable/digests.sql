-- The stored digests of one part of a source: what a sync compares with.
-- Each substr() repeats the expression of a Postgres index.

-- name: LogDigests :many
SELECT 'log_lines' AS table_name, l.record_id, l.digest FROM log_lines AS l WHERE l.source = sqlc.arg(source)
UNION ALL
SELECT 'transcript_pointers', t.record_id, t.digest FROM transcript_pointers AS t
WHERE t.source = sqlc.arg(source) AND coalesce(t.kind, '') <> 'session-cell';

-- name: LogDigestsOfLane :many
SELECT 'log_lines' AS table_name, l.record_id, l.digest FROM log_lines AS l
WHERE l.source = sqlc.arg(source) AND l.lane = CAST(sqlc.arg(lane) AS text)
    AND substr(l.lane, 1, 200) = substr(CAST(sqlc.arg(lane) AS text), 1, 200)
UNION ALL
SELECT 'transcript_pointers', t.record_id, t.digest FROM transcript_pointers AS t
WHERE t.source = sqlc.arg(source) AND t.lane = CAST(sqlc.arg(lane) AS text)
    AND substr(t.lane, 1, 200) = substr(CAST(sqlc.arg(lane) AS text), 1, 200)
    AND t.kind = 'paused';

-- name: CellPointerDigests :many
SELECT 'transcript_pointers' AS table_name, record_id, digest FROM transcript_pointers
WHERE source = sqlc.arg(source) AND kind = 'session-cell';

-- name: RegisterDigests :many
SELECT 'register_lines' AS table_name, l.record_id, l.digest FROM register_lines AS l
WHERE l.source = sqlc.arg(source)
    AND l.ordinal >= CAST(sqlc.arg(first_line) AS bigint) AND l.ordinal <= CAST(sqlc.arg(last_line) AS bigint)
UNION ALL
SELECT 'register_notes', n.record_id, n.digest FROM register_notes AS n
WHERE n.source = sqlc.arg(source)
    AND n.ordinal >= CAST(sqlc.arg(first_line) AS bigint) AND n.ordinal <= CAST(sqlc.arg(last_line) AS bigint);
