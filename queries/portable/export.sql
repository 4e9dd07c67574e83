-- The export reads every log line, so it takes as few columns as it can.

-- name: ExportEvents :many
-- raw comes along only where the shell would parse it differently: a CR or a BOM.
SELECT file, ordinal, unreadable_why,
    CAST(coalesce(
        utc || CAST(sqlc.arg(us) AS text) || lane || sqlc.arg(us) || verb || sqlc.arg(us) || session
        || sqlc.arg(us) || workstation || sqlc.arg(us) || object || sqlc.arg(us) || ref
        || sqlc.arg(us) || payload || sqlc.arg(us) || free_text, '') AS text) AS fields,
    CAST(CASE WHEN ordinal = 1 OR rtrim(raw, CAST(sqlc.arg(cr) AS text)) <> raw THEN raw ELSE '' END AS text) AS raw
FROM log_lines WHERE source = sqlc.arg(source);

-- name: ExportRegisterLines :many
SELECT ordinal, raw FROM register_lines
WHERE source = sqlc.arg(source) AND kind IN ('LANDING', 'LANDED', 'HOLD', 'HOLD RELEASED');
