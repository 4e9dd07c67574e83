-- name: ExportEvents :many
-- The export reads every log line, so it takes as few columns as it can. raw comes
-- along only where the shell could parse it differently: with a BOM or a CR.
SELECT file, ordinal, unreadable_why,
    CAST(concat_ws(char(31), utc, lane, verb, session, workstation, object, ref, payload, free_text) AS text) AS fields,
    CAST(CASE WHEN ordinal = 1 OR substr(CAST(raw AS BLOB), -1) = x'0d' THEN coalesce(raw, '') ELSE '' END AS text) AS raw
FROM log_lines WHERE source = sqlc.arg(source);
