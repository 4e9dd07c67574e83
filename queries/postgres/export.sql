-- name: ExportEvents :many
-- The export reads every log line, so it takes few columns and no NULLs. The raw text comes along only if the line must
-- be parsed again, because it is unreadable or has a BOM or a CR.
SELECT CAST(coalesce(file, '') AS text) AS file, CAST(coalesce(ordinal, 0) AS bigint) AS ordinal,
    CAST(concat_ws(chr(31), utc, lane, verb, session, workstation, object, ref, payload, free_text, file, ordinal) AS text) AS fields,
    CAST(CASE WHEN unreadable = 1 OR ordinal = 1 OR right(raw, 1) = chr(13) THEN coalesce(raw, '') ELSE '' END AS text) AS raw
FROM log_lines WHERE source = sqlc.arg(source)
    AND lane IN (SELECT json_array_elements_text(CAST(CAST(sqlc.arg(lanes_json) AS text) AS json)));
