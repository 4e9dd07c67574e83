-- Schema 4: what incidents, briefs and reports need in order to cost only their answers.
-- The next sync of each register fills the new tables and columns.

-- +goose Up
-- One row for each object among a readable log line's payload.
CREATE TABLE links (
    source      text NOT NULL,
    record_id   text COLLATE "C" NOT NULL,
    lane        text NOT NULL,
    verb        text NOT NULL,
    subject     text NOT NULL,
    object      text NOT NULL,
    repo        text NOT NULL,
    file        text NOT NULL,
    ordinal     bigint NOT NULL,
    epoch       bigint,
    subject_key text NOT NULL,
    object_key  text NOT NULL,
    other_repo  bigint NOT NULL,
    event_id    text COLLATE "C" NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- One row for each LANDED that lies inside another lane's freeze of its repository.
CREATE TABLE freeze_breaches (
    source         text NOT NULL,
    record_id      text COLLATE "C" NOT NULL,
    lane           text NOT NULL,
    repo           text NOT NULL,
    pr             text NOT NULL,
    utc            text,
    epoch          bigint,
    ordinal        bigint NOT NULL,
    frozen_by      text NOT NULL,
    freeze_ordinal bigint NOT NULL,
    reason         text,
    PRIMARY KEY (source, record_id)
);

-- One row for each line that does not count, names something, and has not been made good.
CREATE TABLE lost_lines (
    source    text NOT NULL,
    record_id text COLLATE "C" NOT NULL,
    file      text NOT NULL,
    ordinal   bigint NOT NULL,
    lane      text NOT NULL,
    subject   text NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- One row for each LANDED that closed no landing.
CREATE TABLE stray_landings (
    source    text NOT NULL,
    record_id text COLLATE "C" NOT NULL,
    lane      text NOT NULL,
    repo      text,
    pr        text NOT NULL,
    epoch     bigint,
    ordinal   bigint NOT NULL,
    PRIMARY KEY (source, record_id)
);

ALTER TABLE landings ADD COLUMN timed_epoch bigint;
ALTER TABLE landings ADD COLUMN withdrawn bigint NOT NULL DEFAULT 0;
ALTER TABLE landings ADD COLUMN reason text;
ALTER TABLE freezes ADD COLUMN reason text;
ALTER TABLE lane_states ADD COLUMN state_file text;
ALTER TABLE lane_states ADD COLUMN state_ordinal bigint;
ALTER TABLE lane_states ADD COLUMN reason text;

CREATE INDEX links_by_object ON links (source, object_key);
CREATE INDEX links_by_subject ON links (source, subject_key) WHERE verb IN ('OPENED', 'CLOSED');
CREATE INDEX links_into_other_repos ON links (source, substr(repo, 1, 200)) WHERE other_repo = 1;
CREATE INDEX log_lines_takeovers ON log_lines (source, substr(object, 1, 200)) WHERE verb = 'TAKEOVER';
CREATE INDEX log_lines_requests ON log_lines (source, verb) WHERE verb = 'HANDOFF-REQUESTED';

-- With these, an object that has a long past costs what is asked of it.
CREATE INDEX events_spelled_otherwise ON events (source, object_key) WHERE object <> object_key;
DROP INDEX events_by_object;
CREATE INDEX events_by_object ON events (source, object_key, sort_epoch) WHERE object_key IS NOT NULL;
DROP INDEX hold_spans_by_object;
CREATE INDEX hold_spans_by_object ON hold_spans (source, object_key, closed, has_opened);

DELETE FROM schema_version;
INSERT INTO schema_version (version, applied_utc) VALUES (4, to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'));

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
UPDATE schema_version SET version = 3, applied_utc = to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"');
