-- The query behind search. Each engine has its own way to ignore the case of ASCII letters, and of no others.

-- name: TextLines :many
SELECT l.file, l.ordinal, l.raw FROM log_lines AS l WHERE l.source = sqlc.arg(source)
    AND l.raw LIKE CAST(sqlc.arg(first_pattern) AS text)
    AND l.raw LIKE CAST(sqlc.arg(second_pattern) AS text)
    AND l.raw LIKE CAST(sqlc.arg(third_pattern) AS text)
UNION ALL
SELECT r.row_file, r.row_ordinal, r.row_text FROM lanes AS r WHERE r.source = sqlc.arg(source) AND r.row_file IS NOT NULL
    AND r.row_text LIKE CAST(sqlc.arg(first_pattern) AS text)
    AND r.row_text LIKE CAST(sqlc.arg(second_pattern) AS text)
    AND r.row_text LIKE CAST(sqlc.arg(third_pattern) AS text)
UNION ALL
SELECT 'lanes/LANES.md', e.ordinal, e.raw FROM register_lines AS e WHERE e.source = sqlc.arg(source)
    AND e.raw LIKE CAST(sqlc.arg(first_pattern) AS text)
    AND e.raw LIKE CAST(sqlc.arg(second_pattern) AS text)
    AND e.raw LIKE CAST(sqlc.arg(third_pattern) AS text)
UNION ALL
SELECT 'lanes/LANES.md', n.ordinal, n.raw FROM register_notes AS n WHERE n.source = sqlc.arg(source)
    AND n.raw LIKE CAST(sqlc.arg(first_pattern) AS text)
    AND n.raw LIKE CAST(sqlc.arg(second_pattern) AS text)
    AND n.raw LIKE CAST(sqlc.arg(third_pattern) AS text);
