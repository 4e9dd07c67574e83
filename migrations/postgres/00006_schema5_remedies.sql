-- Schema 5: what a remedy must know for the toolkit to accept it, and to reach the right register.
-- The next sync of each register fills the new columns.

-- +goose Up
ALTER TABLE lane_states ADD COLUMN row_session text;
ALTER TABLE lane_states ADD COLUMN own_session text;
ALTER TABLE lane_states ADD COLUMN forced_by text;
ALTER TABLE landings ADD COLUMN recorded_late bigint NOT NULL DEFAULT 0;
ALTER TABLE derivations ADD COLUMN mirror bigint NOT NULL DEFAULT 0;
ALTER TABLE derivations ADD COLUMN origin text;

DELETE FROM schema_version;
INSERT INTO schema_version (version, applied_utc) VALUES (5, to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'));

-- +goose Down
ALTER TABLE derivations DROP COLUMN origin;
ALTER TABLE derivations DROP COLUMN mirror;
ALTER TABLE landings DROP COLUMN recorded_late;
ALTER TABLE lane_states DROP COLUMN forced_by;
ALTER TABLE lane_states DROP COLUMN own_session;
ALTER TABLE lane_states DROP COLUMN row_session;

-- Schema 4's rules derive every source again.
UPDATE derivations SET version = 0, memo = '';
UPDATE provenance SET schema_version = 4 WHERE schema_version = 5 AND source NOT LIKE 'ledger:%';
UPDATE source_files SET schema_version = 4 WHERE schema_version = 5 AND source NOT LIKE 'ledger:%';
UPDATE lanes SET schema_version = 4 WHERE schema_version = 5 AND source NOT LIKE 'ledger:%';
UPDATE log_lines SET schema_version = 4 WHERE schema_version = 5 AND source NOT LIKE 'ledger:%';
UPDATE register_lines SET schema_version = 4 WHERE schema_version = 5 AND source NOT LIKE 'ledger:%';
UPDATE register_notes SET schema_version = 4 WHERE schema_version = 5 AND source NOT LIKE 'ledger:%';
UPDATE lane_aliases SET schema_version = 4 WHERE schema_version = 5 AND source NOT LIKE 'ledger:%';
UPDATE transcript_pointers SET schema_version = 4 WHERE schema_version = 5 AND source NOT LIKE 'ledger:%';
UPDATE worktrees SET schema_version = 4 WHERE schema_version = 5 AND source NOT LIKE 'ledger:%';
UPDATE schema_version SET version = 4, applied_utc = to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"');
