-- The queries that take a list, as JSON, which each engine unpacks in its own way.

-- name: LogLinesOfLanes :many
SELECT * FROM log_lines
WHERE source = sqlc.arg(source) AND lane IN (SELECT value FROM json_each(CAST(sqlc.arg(lanes_json) AS text)))
    AND (CAST(sqlc.arg(narrative_only) AS bigint) = 0 OR unreadable = 1 OR verb IN ('NOTED', 'RULED'));

-- name: LogLinesOnObjects :many
SELECT * FROM log_lines
WHERE source = sqlc.arg(source) AND object IN (SELECT value FROM json_each(CAST(sqlc.arg(objects_json) AS text)));

-- name: LogLinesByID :many
SELECT * FROM log_lines
WHERE source = sqlc.arg(source) AND record_id IN (SELECT value FROM json_each(CAST(sqlc.arg(ids_json) AS text)));

-- name: PointersOfLanes :many
SELECT * FROM transcript_pointers
WHERE source = sqlc.arg(source) AND lane IN (SELECT value FROM json_each(CAST(sqlc.arg(lanes_json) AS text)));

-- name: DigestsOfLanes :many
SELECT 'log_lines' AS table_name, l.record_id, l.digest FROM log_lines AS l
WHERE l.source = sqlc.arg(source) AND l.lane IN (SELECT value FROM json_each(CAST(sqlc.arg(lanes_json) AS text)))
UNION ALL
SELECT 'transcript_pointers', t.record_id, t.digest FROM transcript_pointers AS t
WHERE t.source = sqlc.arg(source) AND t.kind = 'paused' AND t.lane IN (SELECT value FROM json_each(CAST(sqlc.arg(lanes_json) AS text)));

-- name: SpansOnObjects :many
SELECT * FROM hold_spans
WHERE source = sqlc.arg(source) AND object_key IN (SELECT value FROM json_each(CAST(sqlc.arg(keys_json) AS text)));

-- name: EventsPerDay :many
SELECT CAST(f.value AS bigint) AS day_start, (
    SELECT count(*) FROM events AS e
    WHERE e.source = sqlc.arg(source) AND e.sort_epoch >= f.value AND e.sort_epoch < f.value + 86400
) AS events
FROM json_each(CAST(sqlc.arg(days_json) AS text)) AS f;

-- name: LandingsNumbered :many
SELECT * FROM landings
WHERE source = sqlc.arg(source) AND ltrim(pr, '0') IN (SELECT value FROM json_each(CAST(sqlc.arg(numbers_json) AS text)));
