-- These two queries serve a search, and take about equally long. Each engine has its own way to ignore the case of
-- ASCII letters, and of no others.
-- Each _ of a pattern becomes %, since in a database whose encoding is SQL_ASCII it would stand for one byte.
-- The casts make sqlc scan into plain values, which is much quicker than scanning into pointers.

-- name: OtherLinesLike :many
SELECT CAST(l.file AS text) AS file, CAST(l.ordinal AS bigint) AS ordinal, CAST(l.raw AS text) AS raw FROM log_lines AS l WHERE l.source = sqlc.arg(source)
    AND lower(l.raw COLLATE "C") LIKE replace(CAST(sqlc.arg(first_pattern) AS text), '_', '%')
    AND lower(l.raw COLLATE "C") LIKE replace(CAST(sqlc.arg(second_pattern) AS text), '_', '%')
    AND lower(l.raw COLLATE "C") LIKE replace(CAST(sqlc.arg(third_pattern) AS text), '_', '%')
UNION ALL
SELECT r.row_file, r.row_ordinal, r.row_text FROM lanes AS r WHERE r.source = sqlc.arg(source) AND r.row_file IS NOT NULL
    AND lower(r.row_text COLLATE "C") LIKE replace(CAST(sqlc.arg(first_pattern) AS text), '_', '%')
    AND lower(r.row_text COLLATE "C") LIKE replace(CAST(sqlc.arg(second_pattern) AS text), '_', '%')
    AND lower(r.row_text COLLATE "C") LIKE replace(CAST(sqlc.arg(third_pattern) AS text), '_', '%')
UNION ALL
SELECT 'lanes/LANES.md', n.ordinal, n.raw FROM register_notes AS n WHERE n.source = sqlc.arg(source)
    AND lower(n.raw COLLATE "C") LIKE replace(CAST(sqlc.arg(first_pattern) AS text), '_', '%')
    AND lower(n.raw COLLATE "C") LIKE replace(CAST(sqlc.arg(second_pattern) AS text), '_', '%')
    AND lower(n.raw COLLATE "C") LIKE replace(CAST(sqlc.arg(third_pattern) AS text), '_', '%');

-- name: RegisterLinesLike :many
SELECT CAST(e.ordinal AS bigint) AS ordinal, CAST(e.raw AS text) AS raw FROM register_lines AS e WHERE e.source = sqlc.arg(source)
    AND lower(e.raw COLLATE "C") LIKE replace(CAST(sqlc.arg(first_pattern) AS text), '_', '%')
    AND lower(e.raw COLLATE "C") LIKE replace(CAST(sqlc.arg(second_pattern) AS text), '_', '%')
    AND lower(e.raw COLLATE "C") LIKE replace(CAST(sqlc.arg(third_pattern) AS text), '_', '%');
