-- Postgres writes in bulk: an upsert is a delete of the ids, then a COPY.

-- name: CopySourceFiles :copyfrom
INSERT INTO source_files (
    source, record_id, kind, lane, ls_order, blob_sha, line_count, unreadable_count, digest,
    provenance, indexed_utc, schema_version
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12);

-- name: DeleteSourceFiles :exec
DELETE FROM source_files WHERE source = @source AND record_id = ANY(@ids::text[]);

-- name: CopyLanes :copyfrom
INSERT INTO lanes (
    source, record_id, lane, aliases, home, workstation, started_utc, handoff_path,
    state_phrase, objects_cell, session_ids, last_session, archived, owner, row_file,
    row_ordinal, row_text, digest, provenance, indexed_utc, schema_version
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21);

-- name: DeleteLanes :exec
DELETE FROM lanes WHERE source = @source AND record_id = ANY(@ids::text[]);

-- name: CopyLogLines :copyfrom
INSERT INTO log_lines (
    source, record_id, lane, file, ordinal, verb, session, workstation, utc, object, ref,
    payload, payload_fields, free_text, written_lane, unreadable, unreadable_why, raw, digest,
    provenance, indexed_utc, schema_version
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22);

-- name: DeleteLogLines :exec
DELETE FROM log_lines WHERE source = @source AND record_id = ANY(@ids::text[]);

-- name: CopyRegisterLines :copyfrom
INSERT INTO register_lines (
    source, record_id, kind, lane, repo, pr, tip, utc, session, ordinal, raw, digest,
    provenance, indexed_utc, schema_version
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15);

-- name: DeleteRegisterLines :exec
DELETE FROM register_lines WHERE source = @source AND record_id = ANY(@ids::text[]);

-- name: CopyLaneAliases :copyfrom
INSERT INTO lane_aliases (
    source, record_id, old_name, new_name, utc, ordinal, raw, digest, provenance, indexed_utc,
    schema_version
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11);

-- name: DeleteLaneAliases :exec
DELETE FROM lane_aliases WHERE source = @source AND record_id = ANY(@ids::text[]);

-- name: CopyTranscriptPointers :copyfrom
INSERT INTO transcript_pointers (
    source, record_id, lane, kind, transcript_id, agent, position, workstation, estate,
    profile_family, resolved_store, project_key, parent_uuid, size_bytes, sha256, sealed_utc,
    digest, provenance, indexed_utc, schema_version
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20);

-- name: DeleteTranscriptPointers :exec
DELETE FROM transcript_pointers WHERE source = @source AND record_id = ANY(@ids::text[]);

-- name: CopyWorktrees :copyfrom
INSERT INTO worktrees (
    source, record_id, workstation, lane, owner, path, branch, base, lifecycle, generation,
    operation, writer_live, last_seen_utc, last_commit, dirty_count, unpushed_count, pr_number,
    pr_state, digest, provenance, indexed_utc, schema_version
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22);

-- name: DeleteWorktrees :exec
DELETE FROM worktrees WHERE source = @source AND record_id = ANY(@ids::text[]);

-- name: CopyRegisterNotes :copyfrom
INSERT INTO register_notes (
    source, record_id, ordinal, raw, digest, provenance, indexed_utc, schema_version
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8);

-- name: DeleteRegisterNotes :exec
DELETE FROM register_notes WHERE source = @source AND record_id = ANY(@ids::text[]);
