-- These two queries serve a search, and take about equally long. Each engine has its own way to ignore the case of
-- ASCII letters, and of no others.
-- The casts make sqlc scan into plain values, which is much quicker than scanning into pointers.

-- name: OtherLinesLike :many
SELECT CAST(l.file AS text) AS file, CAST(l.ordinal AS bigint) AS ordinal, CAST(l.raw AS text) AS raw FROM log_lines AS l WHERE l.source = sqlc.arg(source)
    AND l.raw LIKE CAST(sqlc.arg(first_pattern) AS text)
    AND l.raw LIKE CAST(sqlc.arg(second_pattern) AS text)
    AND l.raw LIKE CAST(sqlc.arg(third_pattern) AS text)
UNION ALL
SELECT r.row_file, r.row_ordinal, r.row_text FROM lanes AS r WHERE r.source = sqlc.arg(source) AND r.row_file IS NOT NULL
    AND r.row_text LIKE CAST(sqlc.arg(first_pattern) AS text)
    AND r.row_text LIKE CAST(sqlc.arg(second_pattern) AS text)
    AND r.row_text LIKE CAST(sqlc.arg(third_pattern) AS text)
UNION ALL
SELECT 'lanes/LANES.md', n.ordinal, n.raw FROM register_notes AS n WHERE n.source = sqlc.arg(source)
    AND n.raw LIKE CAST(sqlc.arg(first_pattern) AS text)
    AND n.raw LIKE CAST(sqlc.arg(second_pattern) AS text)
    AND n.raw LIKE CAST(sqlc.arg(third_pattern) AS text);

-- name: RegisterLinesLike :many
SELECT CAST(e.ordinal AS bigint) AS ordinal, CAST(e.raw AS text) AS raw FROM register_lines AS e WHERE e.source = sqlc.arg(source)
    AND e.raw LIKE CAST(sqlc.arg(first_pattern) AS text)
    AND e.raw LIKE CAST(sqlc.arg(second_pattern) AS text)
    AND e.raw LIKE CAST(sqlc.arg(third_pattern) AS text);
