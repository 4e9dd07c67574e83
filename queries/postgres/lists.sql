-- These queries take a list as JSON, which each engine unpacks in its own way.
-- Each substr() repeats the expression of an index.
-- Behind a subquery, a source that the statistics lack is planned as an average one and not as empty.

-- name: LogLinesOfLanes :many
-- This returns only the raw text, since parsing a line again is quicker than fetching its other columns.
SELECT CAST(lane AS text) AS lane, CAST(file AS text) AS file, CAST(ordinal AS bigint) AS ordinal, CAST(raw AS text) AS raw FROM log_lines
WHERE source = (SELECT CAST(sqlc.arg(source) AS text)) AND lane = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(lanes_json) AS text) AS json))))
    AND substr(lane, 1, 200) = ANY(ARRAY(SELECT substr(json_array_elements_text(CAST(CAST(sqlc.arg(lanes_json) AS text) AS json)), 1, 200)))
    AND (CAST(sqlc.arg(narrative_only) AS bigint) = 0 OR unreadable = 1 OR verb IN ('NOTED', 'RULED'));

-- name: LastLinesOnObjects :many
-- This returns the last line of each log on each of the objects.
SELECT DISTINCT ON (object, file) * FROM log_lines
WHERE source = (SELECT CAST(sqlc.arg(source) AS text)) AND object = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(objects_json) AS text) AS json))))
    AND substr(object, 1, 200) = ANY(ARRAY(SELECT substr(json_array_elements_text(CAST(CAST(sqlc.arg(objects_json) AS text) AS json)), 1, 200)))
ORDER BY object, file, ordinal DESC;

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

-- name: OpenSpansOnObjects :many
-- The closed spans in which an object was OPENED come too, since they show that a claim is not stale.
SELECT a.* FROM hold_spans AS a
WHERE a.source = (SELECT CAST(sqlc.arg(source) AS text)) AND a.object_key = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(keys_json) AS text) AS json)))) AND a.closed = 0
UNION ALL
SELECT b.* FROM hold_spans AS b
WHERE b.source = (SELECT CAST(sqlc.arg(source) AS text)) AND b.object_key = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(keys_json) AS text) AS json)))) AND b.closed = 1 AND b.has_opened = 1;

-- name: OpenObjectsInRepos :many
SELECT DISTINCT object_key FROM hold_spans
WHERE source = sqlc.arg(source) AND closed = 0 AND repo = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(repos_json) AS text) AS json))));

-- name: TakeoversOfObjects :many
SELECT * FROM log_lines
WHERE source = (SELECT CAST(sqlc.arg(source) AS text)) AND verb = 'TAKEOVER' AND object = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(objects_json) AS text) AS json))))
    AND substr(object, 1, 200) = ANY(ARRAY(SELECT substr(json_array_elements_text(CAST(CAST(sqlc.arg(objects_json) AS text) AS json)), 1, 200)));

-- name: JoiningLinks :many
SELECT a.* FROM links AS a
WHERE a.source = (SELECT CAST(sqlc.arg(source) AS text)) AND a.verb IN ('OPENED', 'CLOSED') AND a.subject_key = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(keys_json) AS text) AS json))))
UNION ALL
SELECT b.* FROM links AS b
WHERE b.source = (SELECT CAST(sqlc.arg(source) AS text)) AND b.verb IN ('OPENED', 'CLOSED') AND b.object_key = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(keys_json) AS text) AS json))));

-- name: OpeningLinks :many
-- The first test of the verb repeats the condition of the partial index, so that the planner uses it.
SELECT lane, subject_key, object_key FROM links
WHERE source = (SELECT CAST(sqlc.arg(source) AS text)) AND verb IN ('OPENED', 'CLOSED') AND verb = 'OPENED' AND subject_key = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(keys_json) AS text) AS json))));

-- name: StartsOnObjects :many
SELECT lane, object_key, verb, epoch FROM events
WHERE source = (SELECT CAST(sqlc.arg(source) AS text)) AND object_key = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(keys_json) AS text) AS json))))
    AND verb IN ('CLAIMED', 'TAKEOVER', 'OPENED') AND epoch IS NOT NULL;

-- name: EventsLinkingToObjects :many
SELECT e.* FROM events AS e
WHERE e.source = (SELECT CAST(sqlc.arg(source) AS text)) AND e.record_id = ANY(ARRAY(
    SELECT l.event_id FROM links AS l WHERE l.source = (SELECT CAST(sqlc.arg(source) AS text)) AND l.object_key = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(keys_json) AS text) AS json))))
));

-- name: EventsOnObjects :many
-- The parameter verbs is empty for any verb, or is a list written as |A|B|.
SELECT * FROM events
WHERE source = (SELECT CAST(sqlc.arg(source) AS text)) AND object_key = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(keys_json) AS text) AS json)))) AND sort_epoch >= sqlc.arg(since)
    AND (CAST(sqlc.arg(verbs) AS text) = '' OR replace(CAST(sqlc.arg(verbs) AS text), '|' || verb || '|', '') <> CAST(sqlc.arg(verbs) AS text));

-- name: EventsPerDay :many
SELECT CAST(f.value AS bigint) AS day_start, (
    SELECT count(*) FROM events AS e
    WHERE e.source = sqlc.arg(source) AND e.sort_epoch >= CAST(f.value AS bigint) AND e.sort_epoch < CAST(f.value AS bigint) + CAST(sqlc.arg(seconds) AS bigint)
) AS events
FROM json_array_elements_text(CAST(CAST(sqlc.arg(days_json) AS text) AS json)) AS f(value);

-- name: ClosedLandingsNumbered :many
-- This leaves out the landings that landed between the two times, which the caller has already.
SELECT * FROM landings
WHERE source = (SELECT CAST(sqlc.arg(source) AS text)) AND ltrim(pr, '0') = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(numbers_json) AS text) AS json))))
    AND substr(ltrim(pr, '0'), 1, 200) = ANY(ARRAY(SELECT substr(json_array_elements_text(CAST(CAST(sqlc.arg(numbers_json) AS text) AS json)), 1, 200)))
    AND (state = 'expired' OR state = 'landed' AND (closed_epoch IS NULL OR closed_epoch < CAST(sqlc.arg(since) AS bigint) OR closed_epoch >= CAST(sqlc.arg(until) AS bigint)));

-- name: StrayLandingsNumbered :many
SELECT * FROM stray_landings
WHERE source = sqlc.arg(source) AND ltrim(pr, '0') = ANY(ARRAY(SELECT json_array_elements_text(CAST(CAST(sqlc.arg(numbers_json) AS text) AS json))));
