-- These queries load parts of the tables of lines. Each substr() repeats the expression of a Postgres index.

-- name: LaneNames :many
-- This returns the lanes' names: first from the register's rows, then from the archive's, and then from the logs in
-- git's order.
SELECT r.lane, coalesce(r.archived, 0) AS part, r.row_ordinal AS place FROM lanes AS r
WHERE r.source = sqlc.arg(source) AND r.row_file IS NOT NULL
UNION ALL
SELECT f.lane, 2, f.ls_order FROM source_files AS f WHERE f.source = sqlc.arg(source) AND f.kind = 'log'
ORDER BY part, place;

-- name: LaneOwners :many
SELECT lane, owner FROM lanes WHERE source = sqlc.arg(source) ORDER BY archived DESC, row_ordinal DESC;

-- name: RowsOfLane :many
SELECT * FROM lanes WHERE source = sqlc.arg(source) AND lane = CAST(sqlc.arg(lane) AS text) ORDER BY archived, row_ordinal;

-- name: StateOfLane :many
SELECT * FROM lane_states WHERE source = sqlc.arg(source) AND record_id = sqlc.arg(record_id);

-- name: SourceFileByID :many
SELECT * FROM source_files WHERE source = sqlc.arg(source) AND record_id = sqlc.arg(record_id);

-- name: UnreadableLogLines :many
SELECT * FROM log_lines WHERE source = sqlc.arg(source) AND unreadable = 1;

-- name: LogsWithUnreadableLines :many
SELECT CAST(lane AS text) AS lane FROM source_files WHERE source = sqlc.arg(source) AND unreadable_count > 0;

-- name: TextLinesBetween :many
-- This returns the lines in that range of one lane's logs, and of every file that is no log. The caller keeps the lines
-- of the file that it wants.
SELECT l.file, l.ordinal, l.raw FROM log_lines AS l
WHERE l.source = sqlc.arg(source) AND l.lane = CAST(sqlc.arg(lane) AS text) AND substr(l.lane, 1, 200) = substr(CAST(sqlc.arg(lane) AS text), 1, 200)
    AND l.ordinal >= CAST(sqlc.arg(first_line) AS bigint) AND l.ordinal <= CAST(sqlc.arg(last_line) AS bigint)
UNION ALL
SELECT r.row_file, r.row_ordinal, r.row_text FROM lanes AS r
WHERE r.source = sqlc.arg(source) AND r.row_ordinal >= CAST(sqlc.arg(first_line) AS bigint) AND r.row_ordinal <= CAST(sqlc.arg(last_line) AS bigint)
UNION ALL
SELECT 'lanes/LANES.md', e.ordinal, e.raw FROM register_lines AS e
WHERE e.source = sqlc.arg(source) AND e.ordinal >= CAST(sqlc.arg(first_line) AS bigint) AND e.ordinal <= CAST(sqlc.arg(last_line) AS bigint)
UNION ALL
SELECT 'lanes/LANES.md', n.ordinal, n.raw FROM register_notes AS n
WHERE n.source = sqlc.arg(source) AND n.ordinal >= CAST(sqlc.arg(first_line) AS bigint) AND n.ordinal <= CAST(sqlc.arg(last_line) AS bigint);

-- name: ExportRegisterLines :many
SELECT ordinal, raw FROM register_lines
WHERE source = sqlc.arg(source) AND kind IN ('LANDING', 'LANDED', 'HOLD', 'HOLD RELEASED');

-- name: HandoffRequests :many
SELECT * FROM log_lines WHERE source = sqlc.arg(source) AND verb = 'HANDOFF-REQUESTED';
