-- These queries take a list as JSON, which each engine unpacks in its own way.

-- name: LogLinesOfLanes :many
-- This returns only the raw text, since parsing a line again is quicker than fetching its other columns.
SELECT CAST(lane AS text) AS lane, CAST(file AS text) AS file, CAST(ordinal AS bigint) AS ordinal, CAST(raw AS text) AS raw FROM log_lines
WHERE source = sqlc.arg(source) AND lane IN (SELECT value FROM json_each(CAST(sqlc.arg(lanes_json) AS text)))
    AND (CAST(sqlc.arg(narrative_only) AS bigint) = 0 OR unreadable = 1 OR verb IN ('NOTED', 'RULED'));

-- name: LastLinesOnObjects :many
-- This returns the last line of each log on each of the objects. The grouping reads nothing but the index, in its
-- order.
SELECT l.* FROM (
    SELECT o.object, o.lane, o.file, max(o.ordinal) AS ordinal FROM log_lines AS o
    WHERE o.source = sqlc.arg(source) AND o.object IN (SELECT value FROM json_each(CAST(sqlc.arg(objects_json) AS text)))
    GROUP BY o.object, o.lane COLLATE NOCASE, o.file
) AS latest CROSS JOIN log_lines AS l
WHERE l.source = sqlc.arg(source) AND l.object = latest.object AND l.lane = latest.lane COLLATE NOCASE
    AND l.file = latest.file AND l.ordinal = latest.ordinal;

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

-- name: OpenSpansOnObjects :many
-- The closed spans in which an object was OPENED come too, since they show that a claim is not stale.
SELECT a.* FROM hold_spans AS a
WHERE a.source = sqlc.arg(source) AND a.object_key IN (SELECT value FROM json_each(CAST(sqlc.arg(keys_json) AS text))) AND a.closed < 1
UNION ALL
SELECT b.* FROM hold_spans AS b
WHERE b.source = sqlc.arg(source) AND b.object_key IN (SELECT value FROM json_each(CAST(sqlc.arg(keys_json) AS text))) AND b.closed = 1 AND b.has_opened = 1;

-- name: OpenObjectsInRepos :many
SELECT DISTINCT object_key FROM hold_spans
WHERE source = sqlc.arg(source) AND closed = 0 AND repo IN (SELECT value FROM json_each(CAST(sqlc.arg(repos_json) AS text)));

-- name: TakeoversOfObjects :many
SELECT * FROM log_lines
WHERE source = sqlc.arg(source) AND verb = 'TAKEOVER' AND object IN (SELECT value FROM json_each(CAST(sqlc.arg(objects_json) AS text)));

-- name: JoiningLinks :many
SELECT a.* FROM links AS a
WHERE a.source = sqlc.arg(source) AND a.verb IN ('OPENED', 'CLOSED') AND a.subject_key IN (SELECT value FROM json_each(CAST(sqlc.arg(keys_json) AS text)))
UNION ALL
SELECT b.* FROM links AS b
WHERE b.source = sqlc.arg(source) AND b.verb IN ('OPENED', 'CLOSED') AND b.object_key IN (SELECT value FROM json_each(CAST(sqlc.arg(keys_json) AS text)));

-- name: OpeningLinks :many
-- The first test of the verb repeats the condition of the partial index, so that the planner uses it.
SELECT lane, subject_key, object_key FROM links
WHERE source = sqlc.arg(source) AND verb IN ('OPENED', 'CLOSED') AND verb = 'OPENED' AND subject_key IN (SELECT value FROM json_each(CAST(sqlc.arg(keys_json) AS text)));

-- name: StartsOnObjects :many
SELECT lane, object_key, verb, epoch FROM events
WHERE source = sqlc.arg(source) AND object_key IN (SELECT value FROM json_each(CAST(sqlc.arg(keys_json) AS text)))
    AND verb IN ('CLAIMED', 'TAKEOVER', 'OPENED') AND epoch IS NOT NULL;

-- name: EventsLinkingToObjects :many
SELECT e.* FROM events AS e
WHERE e.source = sqlc.arg(source) AND e.record_id IN (
    SELECT l.event_id FROM links AS l WHERE l.source = sqlc.arg(source) AND l.object_key IN (SELECT value FROM json_each(CAST(sqlc.arg(keys_json) AS text)))
);

-- name: EventsOnObjects :many
-- The parameter verbs is empty for any verb, or is a list written as |A|B|.
SELECT * FROM events
WHERE source = sqlc.arg(source) AND object_key IN (SELECT value FROM json_each(CAST(sqlc.arg(keys_json) AS text))) AND sort_epoch >= sqlc.arg(since)
    AND (CAST(sqlc.arg(verbs) AS text) = '' OR replace(CAST(sqlc.arg(verbs) AS text), '|' || verb || '|', '') <> CAST(sqlc.arg(verbs) AS text));

-- name: EventsPerDay :many
SELECT CAST(f.value AS bigint) AS day_start, (
    SELECT count(*) FROM events AS e
    WHERE e.source = sqlc.arg(source) AND e.sort_epoch >= f.value AND e.sort_epoch < f.value + CAST(sqlc.arg(seconds) AS bigint)
) AS events
FROM json_each(CAST(sqlc.arg(days_json) AS text)) AS f;

-- name: ClosedLandingsNumbered :many
-- This leaves out the landings that landed between the two times, which the caller has already.
SELECT * FROM landings
WHERE source = sqlc.arg(source) AND ltrim(pr, '0') IN (SELECT value FROM json_each(CAST(sqlc.arg(numbers_json) AS text)))
    AND (state = 'expired' OR state = 'landed' AND (closed_epoch IS NULL OR closed_epoch < CAST(sqlc.arg(since) AS bigint) OR closed_epoch >= CAST(sqlc.arg(until) AS bigint)));

-- name: StrayLandingsNumbered :many
SELECT * FROM stray_landings
WHERE source = sqlc.arg(source) AND ltrim(pr, '0') IN (SELECT value FROM json_each(CAST(sqlc.arg(numbers_json) AS text)));
