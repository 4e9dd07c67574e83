-- SQLite writes a row at a time through prepared statements. Parameters are
-- bare, because numbered ones bind a fifth slower.

-- name: PutSourceFile :exec
INSERT OR REPLACE INTO source_files (
    source, record_id, kind, lane, ls_order, blob_sha, line_count, unreadable_count, digest,
    provenance, indexed_utc, schema_version
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteSourceFile :exec
DELETE FROM source_files WHERE source = ? AND record_id = ?;

-- name: PutLane :exec
INSERT OR REPLACE INTO lanes (
    source, record_id, lane, aliases, home, workstation, started_utc, handoff_path,
    state_phrase, objects_cell, session_ids, last_session, archived, owner, row_file,
    row_ordinal, row_text, digest, provenance, indexed_utc, schema_version
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteLane :exec
DELETE FROM lanes WHERE source = ? AND record_id = ?;

-- name: PutLogLine :exec
INSERT OR REPLACE INTO log_lines (
    source, record_id, lane, file, ordinal, verb, session, workstation, utc, object, ref,
    payload, payload_fields, free_text, written_lane, unreadable, unreadable_why, raw, digest,
    provenance, indexed_utc, schema_version
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteLogLine :exec
DELETE FROM log_lines WHERE source = ? AND record_id = ?;

-- name: PutRegisterLine :exec
INSERT OR REPLACE INTO register_lines (
    source, record_id, kind, lane, repo, pr, tip, utc, session, ordinal, raw, digest,
    provenance, indexed_utc, schema_version
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteRegisterLine :exec
DELETE FROM register_lines WHERE source = ? AND record_id = ?;

-- name: PutLaneAlias :exec
INSERT OR REPLACE INTO lane_aliases (
    source, record_id, old_name, new_name, utc, ordinal, raw, digest, provenance, indexed_utc,
    schema_version
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteLaneAlias :exec
DELETE FROM lane_aliases WHERE source = ? AND record_id = ?;

-- name: PutTranscriptPointer :exec
INSERT OR REPLACE INTO transcript_pointers (
    source, record_id, lane, kind, transcript_id, agent, position, workstation, estate,
    profile_family, resolved_store, project_key, parent_uuid, size_bytes, sha256, sealed_utc,
    digest, provenance, indexed_utc, schema_version
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteTranscriptPointer :exec
DELETE FROM transcript_pointers WHERE source = ? AND record_id = ?;

-- name: PutWorktree :exec
INSERT OR REPLACE INTO worktrees (
    source, record_id, workstation, lane, owner, path, branch, base, lifecycle, generation,
    operation, writer_live, last_seen_utc, last_commit, dirty_count, unpushed_count, pr_number,
    pr_state, digest, provenance, indexed_utc, schema_version
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteWorktree :exec
DELETE FROM worktrees WHERE source = ? AND record_id = ?;

-- name: PutRegisterNote :exec
INSERT OR REPLACE INTO register_notes (
    source, record_id, ordinal, raw, digest, provenance, indexed_utc, schema_version
) VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteRegisterNote :exec
DELETE FROM register_notes WHERE source = ? AND record_id = ?;
