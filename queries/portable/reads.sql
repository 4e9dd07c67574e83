-- Narrowed loads for the reads. They only leave out rows that cannot matter:
-- the rules of order and filtering live in internal/query.

-- name: LaneNames :many
SELECT 'row' AS origin, r.lane FROM lanes AS r WHERE r.source = sqlc.arg(source) AND r.row_file IS NOT NULL
UNION ALL
SELECT 'log', f.lane FROM source_files AS f WHERE f.source = sqlc.arg(source) AND f.kind = 'log';

-- name: LogLinesOfLane :many
SELECT * FROM log_lines
WHERE source = sqlc.arg(source) AND lane = CAST(sqlc.arg(lane) AS text)
    AND substr(lane, 1, 200) = substr(CAST(sqlc.arg(lane) AS text), 1, 200);

-- name: LogLinesOnObject :many
SELECT * FROM log_lines
WHERE source = sqlc.arg(source) AND object = CAST(sqlc.arg(object) AS text)
    AND substr(object, 1, 200) = substr(CAST(sqlc.arg(object) AS text), 1, 200);

-- name: LogLinesOnHeldObjects :many
SELECT l.* FROM log_lines AS l
WHERE l.source = sqlc.arg(source) AND l.object IN (SELECT h.object FROM holds AS h);

-- name: LogLinesWithVerb :many
SELECT * FROM log_lines WHERE source = sqlc.arg(source) AND verb = CAST(sqlc.arg(verb) AS text);

-- name: UnreadableLogLines :many
SELECT * FROM log_lines WHERE source = sqlc.arg(source) AND unreadable = 1;

-- name: LastStateLines :many
SELECT l.* FROM log_lines AS l
WHERE l.source = sqlc.arg(source) AND l.record_id IN (
    SELECT (
        SELECT s.record_id FROM log_lines AS s
        WHERE s.source = f.source AND s.lane = f.lane AND substr(s.lane, 1, 200) = substr(f.lane, 1, 200)
            AND s.file = f.record_id
            AND s.verb IN ('STARTED', 'PAUSED', 'RESUMED', 'ENDED', 'RETIRED')
            AND substr(s.payload, 1, 5) <> 'fork '
        ORDER BY s.ordinal DESC LIMIT 1
    )
    FROM source_files AS f WHERE f.source = sqlc.arg(source) AND f.kind = 'log'
);

-- name: Entries :many
SELECT kind, lane, repo, pr, utc, ordinal FROM register_lines WHERE source = sqlc.arg(source);

-- name: TextLines :many
SELECT l.file, l.ordinal, l.raw FROM log_lines AS l WHERE l.source = sqlc.arg(source)
UNION ALL
SELECT r.row_file, r.row_ordinal, r.row_text FROM lanes AS r
WHERE r.source = sqlc.arg(source) AND r.row_file IS NOT NULL
UNION ALL
SELECT 'lanes/LANES.md', e.ordinal, e.raw FROM register_lines AS e WHERE e.source = sqlc.arg(source)
UNION ALL
SELECT 'lanes/LANES.md', n.ordinal, n.raw FROM register_notes AS n WHERE n.source = sqlc.arg(source);

-- name: PointersOfLane :many
SELECT * FROM transcript_pointers
WHERE source = sqlc.arg(source) AND lane = CAST(sqlc.arg(lane) AS text)
    AND substr(lane, 1, 200) = substr(CAST(sqlc.arg(lane) AS text), 1, 200);

-- name: LinesPerDay :many
SELECT CAST(substr(utc, 1, 10) AS text) AS label, count(*) AS count FROM log_lines
WHERE source = sqlc.arg(source) AND unreadable = 0
GROUP BY 1;

-- name: ExportRegisterLines :many
SELECT ordinal, raw FROM register_lines
WHERE source = sqlc.arg(source) AND kind IN ('LANDING', 'LANDED', 'HOLD', 'HOLD RELEASED');
