-- Whole tables, a page at a time, so that a reconcile needs bounded memory.

-- name: PageSourceFiles :many
SELECT * FROM source_files
WHERE source = sqlc.arg(source) AND record_id >= sqlc.arg(from_id)
ORDER BY record_id LIMIT sqlc.arg(page_size);

-- name: PageLanes :many
SELECT * FROM lanes
WHERE source = sqlc.arg(source) AND record_id >= sqlc.arg(from_id)
ORDER BY record_id LIMIT sqlc.arg(page_size);

-- name: PageLogLines :many
SELECT * FROM log_lines
WHERE source = sqlc.arg(source) AND record_id >= sqlc.arg(from_id)
ORDER BY record_id LIMIT sqlc.arg(page_size);

-- name: PageRegisterLines :many
SELECT * FROM register_lines
WHERE source = sqlc.arg(source) AND record_id >= sqlc.arg(from_id)
ORDER BY record_id LIMIT sqlc.arg(page_size);

-- name: PageLaneAliases :many
SELECT * FROM lane_aliases
WHERE source = sqlc.arg(source) AND record_id >= sqlc.arg(from_id)
ORDER BY record_id LIMIT sqlc.arg(page_size);

-- name: PageTranscriptPointers :many
SELECT * FROM transcript_pointers
WHERE source = sqlc.arg(source) AND record_id >= sqlc.arg(from_id)
ORDER BY record_id LIMIT sqlc.arg(page_size);

-- name: PageWorktrees :many
SELECT * FROM worktrees
WHERE source = sqlc.arg(source) AND record_id >= sqlc.arg(from_id)
ORDER BY record_id LIMIT sqlc.arg(page_size);

-- name: PageRegisterNotes :many
SELECT * FROM register_notes
WHERE source = sqlc.arg(source) AND record_id >= sqlc.arg(from_id)
ORDER BY record_id LIMIT sqlc.arg(page_size);
