-- Schema 3: what the lines mean. Each row is a function of the indexed commit and the
-- repository aliases, so these tables record neither when it was written nor a digest.
-- The record id of a row that comes from one line is that line's file and padded ordinal.

-- +goose Up
-- One row for each alias. Both names are in lower case.
CREATE TABLE repo_aliases (
    source        TEXT NOT NULL,
    record_id     TEXT NOT NULL,
    alias         TEXT NOT NULL,
    repo          TEXT NOT NULL,
    origin        TEXT NOT NULL,
    repo_spelling TEXT NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- One row for each lane.
CREATE TABLE lane_states (
    source        TEXT NOT NULL,
    record_id     TEXT NOT NULL,
    lane          TEXT NOT NULL,
    state         TEXT NOT NULL,
    state_utc     TEXT,
    last_utc      TEXT,
    last_epoch    INTEGER,
    home          TEXT,
    workstation   TEXT,
    closed        INTEGER NOT NULL,
    archived      INTEGER NOT NULL,
    home_spelling TEXT,
    PRIMARY KEY (source, record_id)
);

-- One row for each stint of a lane on an object.
CREATE TABLE hold_spans (
    source       TEXT NOT NULL,
    record_id    TEXT NOT NULL,
    lane         TEXT NOT NULL,
    object       TEXT NOT NULL,
    repo         TEXT,
    first_verb   TEXT NOT NULL,
    last_verb    TEXT NOT NULL,
    opened_utc   TEXT NOT NULL,
    closed_utc   TEXT,
    opened_epoch INTEGER,
    closed_epoch INTEGER,
    closed       INTEGER NOT NULL,
    object_key   TEXT NOT NULL,
    last_file    TEXT NOT NULL,
    last_ordinal INTEGER NOT NULL,
    last_line_id TEXT NOT NULL,
    has_opened   INTEGER NOT NULL,
    mentioned    INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- One row for each landing, and each unpaired LANDED.
CREATE TABLE landings (
    source        TEXT NOT NULL,
    record_id     TEXT NOT NULL,
    lane          TEXT NOT NULL,
    repo          TEXT,
    pr            TEXT NOT NULL,
    state         TEXT NOT NULL,
    attempts      INTEGER NOT NULL,
    tip           TEXT,
    opened_utc    TEXT,
    closed_utc    TEXT,
    opened_epoch  INTEGER,
    closed_epoch  INTEGER,
    written_lane  TEXT NOT NULL,
    repo_spelling TEXT,
    attempt_utc   TEXT,
    ordinal       INTEGER NOT NULL,
    note          TEXT,
    PRIMARY KEY (source, record_id)
);

-- One row for each freeze.
CREATE TABLE freezes (
    source            TEXT NOT NULL,
    record_id         TEXT NOT NULL,
    lane              TEXT NOT NULL,
    repo              TEXT,
    state             TEXT NOT NULL,
    opened_utc        TEXT,
    closed_utc        TEXT,
    opened_epoch      INTEGER,
    closed_epoch      INTEGER,
    written_lane      TEXT NOT NULL,
    repo_spelling     TEXT,
    ordinal           INTEGER NOT NULL,
    last_hold_ordinal INTEGER NOT NULL,
    note              TEXT,
    PRIMARY KEY (source, record_id)
);

-- One row for each lane that is queued on a repository now.
CREATE TABLE queued_freezes (
    source    TEXT NOT NULL,
    record_id TEXT NOT NULL,
    lane      TEXT NOT NULL,
    repo      TEXT NOT NULL,
    utc       TEXT,
    ordinal   INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- One row for each readable log line, and each register line.
CREATE TABLE events (
    source     TEXT NOT NULL,
    record_id  TEXT NOT NULL,
    utc        TEXT,
    epoch      INTEGER,
    lane       TEXT,
    verb       TEXT NOT NULL,
    object     TEXT,
    repo       TEXT,
    text       TEXT NOT NULL,
    file       TEXT NOT NULL,
    ordinal    INTEGER NOT NULL,
    sort_epoch INTEGER NOT NULL,
    object_key TEXT,
    PRIMARY KEY (source, record_id)
);

-- One row each time that a lane's lines in a file turn to another session.
CREATE TABLE lane_sessions (
    source    TEXT NOT NULL,
    record_id TEXT NOT NULL,
    lane      TEXT NOT NULL,
    session   TEXT NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- What is wrong with a line or a file, besides being unreadable.
CREATE TABLE register_problems (
    source    TEXT NOT NULL,
    record_id TEXT NOT NULL,
    file      TEXT NOT NULL,
    ordinal   INTEGER NOT NULL,
    kind      TEXT NOT NULL,
    problem   TEXT NOT NULL,
    raw       TEXT NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE INDEX hold_spans_by_object ON hold_spans (source, object_key);
CREATE INDEX hold_spans_open ON hold_spans (source, lane, object_key) WHERE closed = 0;
CREATE INDEX landings_by_state ON landings (source, state, closed_epoch);
CREATE INDEX landings_by_lane ON landings (source, lane);
CREATE INDEX freezes_by_state ON freezes (source, state, closed_epoch);
CREATE INDEX freezes_by_lane ON freezes (source, lane);
CREATE INDEX events_by_time ON events (source, sort_epoch, verb);
CREATE INDEX events_by_lane ON events (source, lane, sort_epoch);
CREATE INDEX events_by_repo ON events (source, repo, sort_epoch);
CREATE INDEX events_by_object ON events (source, object_key) WHERE object_key IS NOT NULL;
CREATE INDEX log_lines_unreadable ON log_lines (source, unreadable) WHERE unreadable = 1;

DELETE FROM schema_version;
INSERT INTO schema_version (version, applied_utc) VALUES (3, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'));

-- +goose Down
DROP INDEX log_lines_unreadable;
DROP TABLE register_problems;
DROP TABLE lane_sessions;
DROP TABLE events;
DROP TABLE queued_freezes;
DROP TABLE freezes;
DROP TABLE landings;
DROP TABLE hold_spans;
DROP TABLE lane_states;
DROP TABLE repo_aliases;

-- Schema 2's rules derive every source again.
UPDATE derivations SET version = 0, memo = '';
UPDATE provenance SET schema_version = 2 WHERE schema_version = 3 AND source NOT LIKE 'ledger:%';
UPDATE source_files SET schema_version = 2 WHERE schema_version = 3 AND source NOT LIKE 'ledger:%';
UPDATE lanes SET schema_version = 2 WHERE schema_version = 3 AND source NOT LIKE 'ledger:%';
UPDATE log_lines SET schema_version = 2 WHERE schema_version = 3 AND source NOT LIKE 'ledger:%';
UPDATE register_lines SET schema_version = 2 WHERE schema_version = 3 AND source NOT LIKE 'ledger:%';
UPDATE register_notes SET schema_version = 2 WHERE schema_version = 3 AND source NOT LIKE 'ledger:%';
UPDATE lane_aliases SET schema_version = 2 WHERE schema_version = 3 AND source NOT LIKE 'ledger:%';
UPDATE transcript_pointers SET schema_version = 2 WHERE schema_version = 3 AND source NOT LIKE 'ledger:%';
UPDATE worktrees SET schema_version = 2 WHERE schema_version = 3 AND source NOT LIKE 'ledger:%';
UPDATE schema_version SET version = 2, applied_utc = strftime('%Y-%m-%dT%H:%M:%SZ', 'now');
