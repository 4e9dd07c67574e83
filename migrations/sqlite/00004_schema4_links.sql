-- Schema 4: what incidents, briefs and reports need in order to cost only their answers.
-- The next sync of each register fills the new tables and columns.

-- +goose Up
-- One row for each LANDED that closed no landing.
CREATE TABLE stray_landings (
    source    TEXT NOT NULL,
    record_id TEXT NOT NULL,
    lane      TEXT NOT NULL,
    repo      TEXT,
    pr        TEXT NOT NULL,
    epoch     INTEGER,
    PRIMARY KEY (source, record_id)
);

ALTER TABLE landings ADD COLUMN timed_epoch INTEGER;
ALTER TABLE landings ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;

DELETE FROM schema_version;
INSERT INTO schema_version (version, applied_utc) VALUES (4, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'));

-- +goose Down
DELETE FROM landings WHERE state = 'expired';
ALTER TABLE landings DROP COLUMN withdrawn;
ALTER TABLE landings DROP COLUMN timed_epoch;
DROP TABLE stray_landings;

-- Schema 3's rules derive every source again.
UPDATE derivations SET version = 0, memo = '';
UPDATE provenance SET schema_version = 3 WHERE schema_version = 4 AND source NOT LIKE 'ledger:%';
UPDATE source_files SET schema_version = 3 WHERE schema_version = 4 AND source NOT LIKE 'ledger:%';
UPDATE lanes SET schema_version = 3 WHERE schema_version = 4 AND source NOT LIKE 'ledger:%';
UPDATE log_lines SET schema_version = 3 WHERE schema_version = 4 AND source NOT LIKE 'ledger:%';
UPDATE register_lines SET schema_version = 3 WHERE schema_version = 4 AND source NOT LIKE 'ledger:%';
UPDATE register_notes SET schema_version = 3 WHERE schema_version = 4 AND source NOT LIKE 'ledger:%';
UPDATE lane_aliases SET schema_version = 3 WHERE schema_version = 4 AND source NOT LIKE 'ledger:%';
UPDATE transcript_pointers SET schema_version = 3 WHERE schema_version = 4 AND source NOT LIKE 'ledger:%';
UPDATE worktrees SET schema_version = 3 WHERE schema_version = 4 AND source NOT LIKE 'ledger:%';
UPDATE schema_version SET version = 3, applied_utc = strftime('%Y-%m-%dT%H:%M:%SZ', 'now');
