-- name: ListChecks :many
SELECT source, checked_utc, due_utc, error FROM source_checks;

-- name: AddCheck :exec
INSERT INTO source_checks (source) VALUES (sqlc.arg(source)) ON CONFLICT (source) DO NOTHING;

-- name: PutGoodCheck :exec
INSERT INTO source_checks (source, checked_utc, due_utc) VALUES (sqlc.arg(source), sqlc.arg(checked_utc), sqlc.arg(due_utc))
ON CONFLICT (source) DO UPDATE SET checked_utc = excluded.checked_utc, due_utc = excluded.due_utc, error = NULL;

-- name: PutFailedCheck :exec
INSERT INTO source_checks (source, error) VALUES (sqlc.arg(source), sqlc.arg(error))
ON CONFLICT (source) DO UPDATE SET error = excluded.error;

-- name: DeleteCheck :exec
DELETE FROM source_checks WHERE source = sqlc.arg(source);

-- name: ExpireCheck :exec
UPDATE source_checks SET due_utc = NULL WHERE source = sqlc.arg(source);
