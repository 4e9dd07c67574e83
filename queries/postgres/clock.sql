-- name: StoreTime :one
SELECT CAST(floor(extract(epoch FROM clock_timestamp())) AS bigint) AS epoch;
