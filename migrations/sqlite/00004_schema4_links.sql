-- Schema 4: what incidents, briefs and reports need in order to cost only their answers.
-- The next sync of each register fills the new tables and columns.

-- +goose Up
-- One row for each object among a readable log line's payload.
CREATE TABLE links (
    source      TEXT NOT NULL,
    record_id   TEXT NOT NULL,
    lane        TEXT NOT NULL,
    verb        TEXT NOT NULL,
    subject     TEXT NOT NULL,
    object      TEXT NOT NULL,
    repo        TEXT NOT NULL,
    file        TEXT NOT NULL,
    ordinal     INTEGER NOT NULL,
    epoch       INTEGER,
    subject_key TEXT NOT NULL,
    object_key  TEXT NOT NULL,
    other_repo  INTEGER NOT NULL,
    event_id    TEXT NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- One row for each LANDED that lies inside another lane's freeze of its repository.
CREATE TABLE freeze_breaches (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    lane           TEXT NOT NULL,
    repo           TEXT NOT NULL,
    pr             TEXT NOT NULL,
    utc            TEXT,
    epoch          INTEGER,
    ordinal        INTEGER NOT NULL,
    frozen_by      TEXT NOT NULL,
    freeze_ordinal INTEGER NOT NULL,
    reason         TEXT,
    PRIMARY KEY (source, record_id)
);

-- One row for each line that does not count, names something, and has not been made good.
CREATE TABLE lost_lines (
    source    TEXT NOT NULL,
    record_id TEXT NOT NULL,
    file      TEXT NOT NULL,
    ordinal   INTEGER NOT NULL,
    lane      TEXT NOT NULL,
    subject   TEXT NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- One row for each LANDED that closed no landing.
CREATE TABLE stray_landings (
    source    TEXT NOT NULL,
    record_id TEXT NOT NULL,
    lane      TEXT NOT NULL,
    repo      TEXT,
    pr        TEXT NOT NULL,
    epoch     INTEGER,
    ordinal   INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);

ALTER TABLE landings ADD COLUMN timed_epoch INTEGER;
ALTER TABLE landings ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE landings ADD COLUMN reason TEXT;
ALTER TABLE freezes ADD COLUMN reason TEXT;
ALTER TABLE lane_states ADD COLUMN state_file TEXT;
ALTER TABLE lane_states ADD COLUMN state_ordinal INTEGER;
ALTER TABLE lane_states ADD COLUMN reason TEXT;

CREATE INDEX links_by_object ON links (source, object_key);
CREATE INDEX links_by_subject ON links (source, subject_key) WHERE verb IN ('OPENED', 'CLOSED');
CREATE INDEX links_into_other_repos ON links (source, repo) WHERE other_repo = 1;
CREATE INDEX log_lines_takeovers ON log_lines (source, object) WHERE verb = 'TAKEOVER';
CREATE INDEX log_lines_requests ON log_lines (source, verb) WHERE verb = 'HANDOFF-REQUESTED';

-- With these, an object that has a long past costs what is asked of it.
CREATE INDEX events_spelled_otherwise ON events (source, object_key, object) WHERE object <> object_key;
DROP INDEX events_by_object;
CREATE INDEX events_by_object ON events (source, object_key, sort_epoch) WHERE object_key IS NOT NULL;
DROP INDEX hold_spans_by_object;
CREATE INDEX hold_spans_by_object ON hold_spans (source, object_key, closed, has_opened);

DELETE FROM schema_version;
INSERT INTO schema_version (version, applied_utc) VALUES (4, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'));

-- +goose Down
DROP INDEX hold_spans_by_object;
CREATE INDEX hold_spans_by_object ON hold_spans (source, object_key);
DROP INDEX events_by_object;
CREATE INDEX events_by_object ON events (source, object_key) WHERE object_key IS NOT NULL;
DROP INDEX events_spelled_otherwise;
DROP INDEX log_lines_requests;
DROP INDEX log_lines_takeovers;

ALTER TABLE lane_states DROP COLUMN reason;
ALTER TABLE lane_states DROP COLUMN state_ordinal;
ALTER TABLE lane_states DROP COLUMN state_file;
ALTER TABLE freezes DROP COLUMN reason;
ALTER TABLE landings DROP COLUMN reason;
DELETE FROM landings WHERE state = 'expired';
ALTER TABLE landings DROP COLUMN withdrawn;
ALTER TABLE landings DROP COLUMN timed_epoch;
DROP TABLE stray_landings;
DROP TABLE lost_lines;
DROP TABLE freeze_breaches;
DROP TABLE links;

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
