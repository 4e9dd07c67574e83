-- name: StoreTime :one
SELECT CAST(strftime('%s', 'now') AS bigint) AS epoch;
