-- The queries that take a list, as JSON, which each engine unpacks in its own way.
-- Each substr() repeats the expression of an index.
-- Behind a subquery, a source that the statistics lack is planned as an average one and not as empty.

-- name: LogLinesOfLanes :many
SELECT * FROM log_lines
WHERE source = (SELECT CAST(sqlc.arg(source) AS text)) AND lane = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(lanes_json) AS text) AS json))))
    AND substr(lane, 1, 200) = ANY(ARRAY(SELECT substr(json_array_elements_text(CAST(CAST(sqlc.arg(lanes_json) AS text) AS json)), 1, 200)))
    AND (CAST(sqlc.arg(narrative_only) AS bigint) = 0 OR unreadable = 1 OR verb IN ('NOTED', 'RULED'));

-- name: LogLinesOnObjects :many
SELECT * FROM log_lines
WHERE source = (SELECT CAST(sqlc.arg(source) AS text)) AND object = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(objects_json) AS text) AS json))))
    AND substr(object, 1, 200) = ANY(ARRAY(SELECT substr(json_array_elements_text(CAST(CAST(sqlc.arg(objects_json) AS text) AS json)), 1, 200)));

-- name: LogLinesByID :many
SELECT * FROM log_lines
WHERE source = (SELECT CAST(sqlc.arg(source) AS text)) AND record_id = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(ids_json) AS text) AS json))));

-- name: PointersOfLanes :many
SELECT * FROM transcript_pointers
WHERE source = (SELECT CAST(sqlc.arg(source) AS text)) AND lane = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(lanes_json) AS text) AS json))))
    AND substr(lane, 1, 200) = ANY(ARRAY(SELECT substr(json_array_elements_text(CAST(CAST(sqlc.arg(lanes_json) AS text) AS json)), 1, 200)));

-- name: DigestsOfLanes :many
SELECT 'log_lines' AS table_name, l.record_id, l.digest FROM log_lines AS l
WHERE l.source = (SELECT CAST(sqlc.arg(source) AS text)) AND l.lane = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(lanes_json) AS text) AS json))))
    AND substr(l.lane, 1, 200) = ANY(ARRAY(SELECT substr(json_array_elements_text(CAST(CAST(sqlc.arg(lanes_json) AS text) AS json)), 1, 200)))
UNION ALL
SELECT 'transcript_pointers', t.record_id, t.digest FROM transcript_pointers AS t
WHERE t.source = (SELECT CAST(sqlc.arg(source) AS text)) AND t.kind = 'paused' AND t.lane = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(lanes_json) AS text) AS json))))
    AND substr(t.lane, 1, 200) = ANY(ARRAY(SELECT substr(json_array_elements_text(CAST(CAST(sqlc.arg(lanes_json) AS text) AS json)), 1, 200)));

-- name: SpansOnObjects :many
SELECT * FROM hold_spans
WHERE source = (SELECT CAST(sqlc.arg(source) AS text)) AND object_key = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(keys_json) AS text) AS json))));

-- name: EventsPerDay :many
SELECT CAST(f.value AS bigint) AS day_start, (
    SELECT count(*) FROM events AS e
    WHERE e.source = sqlc.arg(source) AND e.sort_epoch >= CAST(f.value AS bigint) AND e.sort_epoch < CAST(f.value AS bigint) + 86400
) AS events
FROM json_array_elements_text(CAST(CAST(sqlc.arg(days_json) AS text) AS json)) AS f(value);

-- name: LandingsNumbered :many
SELECT * FROM landings
WHERE source = sqlc.arg(source) AND ltrim(pr, '0') = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(numbers_json) AS text) AS json))));
