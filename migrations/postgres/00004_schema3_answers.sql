-- Schema 3: what the lines mean. Each row is a function of the indexed commit and the
-- repository aliases, so these tables record neither when it was written nor a digest.
-- The record id of a row that comes from one line is that line's file and padded ordinal.

-- +goose Up
-- One row for each alias. Both names are in lower case.
CREATE TABLE repo_aliases (
    source        text NOT NULL,
    record_id     text COLLATE "C" NOT NULL,
    alias         text NOT NULL,
    repo          text NOT NULL,
    origin        text NOT NULL,
    repo_spelling text NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- One row for each lane.
CREATE TABLE lane_states (
    source        text NOT NULL,
    record_id     text COLLATE "C" NOT NULL,
    lane          text NOT NULL,
    state         text NOT NULL,
    state_utc     text,
    last_utc      text,
    last_epoch    bigint,
    home          text,
    workstation   text,
    closed        bigint NOT NULL,
    archived      bigint NOT NULL,
    home_spelling text,
    PRIMARY KEY (source, record_id)
);

-- One row for each stint of a lane on an object.
CREATE TABLE hold_spans (
    source       text NOT NULL,
    record_id    text COLLATE "C" NOT NULL,
    lane         text NOT NULL,
    object       text NOT NULL,
    repo         text,
    first_verb   text NOT NULL,
    last_verb    text NOT NULL,
    opened_utc   text NOT NULL,
    closed_utc   text,
    opened_epoch bigint,
    closed_epoch bigint,
    closed       bigint NOT NULL,
    object_key   text NOT NULL,
    last_file    text NOT NULL,
    last_ordinal bigint NOT NULL,
    last_line_id text NOT NULL,
    has_opened   bigint NOT NULL,
    mentioned    bigint NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- One row for each landing, and each unpaired LANDED.
CREATE TABLE landings (
    source        text NOT NULL,
    record_id     text COLLATE "C" NOT NULL,
    lane          text NOT NULL,
    repo          text,
    pr            text NOT NULL,
    state         text NOT NULL,
    attempts      bigint NOT NULL,
    tip           text,
    opened_utc    text,
    closed_utc    text,
    opened_epoch  bigint,
    closed_epoch  bigint,
    written_lane  text NOT NULL,
    repo_spelling text,
    attempt_utc   text,
    ordinal       bigint NOT NULL,
    note          text,
    PRIMARY KEY (source, record_id)
);

-- One row for each freeze.
CREATE TABLE freezes (
    source            text NOT NULL,
    record_id         text COLLATE "C" NOT NULL,
    lane              text NOT NULL,
    repo              text,
    state             text NOT NULL,
    opened_utc        text,
    closed_utc        text,
    opened_epoch      bigint,
    closed_epoch      bigint,
    written_lane      text NOT NULL,
    repo_spelling     text,
    ordinal           bigint NOT NULL,
    last_hold_ordinal bigint NOT NULL,
    note              text,
    PRIMARY KEY (source, record_id)
);

-- One row for each lane that is queued on a repository now.
CREATE TABLE queued_freezes (
    source    text NOT NULL,
    record_id text COLLATE "C" NOT NULL,
    lane      text NOT NULL,
    repo      text NOT NULL,
    utc       text,
    ordinal   bigint NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- One row for each readable log line, and each register line.
CREATE TABLE events (
    source     text NOT NULL,
    record_id  text COLLATE "C" NOT NULL,
    utc        text,
    epoch      bigint,
    lane       text,
    verb       text NOT NULL,
    object     text,
    repo       text,
    text       text NOT NULL,
    file       text NOT NULL,
    ordinal    bigint NOT NULL,
    sort_epoch bigint NOT NULL,
    object_key text,
    PRIMARY KEY (source, record_id)
);

-- One row each time that a lane's lines in a file turn to another session.
CREATE TABLE lane_sessions (
    source    text NOT NULL,
    record_id text COLLATE "C" NOT NULL,
    lane      text NOT NULL,
    session   text NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- What is wrong with a line or a file, besides being unreadable.
CREATE TABLE register_problems (
    source    text NOT NULL,
    record_id text COLLATE "C" NOT NULL,
    file      text NOT NULL,
    ordinal   bigint NOT NULL,
    kind      text NOT NULL,
    problem   text NOT NULL,
    raw       text NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- A btree key holds about 2,700 bytes, and a name can be longer. object_key is bounded.
CREATE INDEX hold_spans_by_object ON hold_spans (source, object_key);
CREATE INDEX hold_spans_open ON hold_spans (source, substr(lane, 1, 200), object_key) WHERE closed = 0;
CREATE INDEX landings_by_state ON landings (source, state, closed_epoch);
CREATE INDEX landings_by_lane ON landings (source, substr(lane, 1, 200));
CREATE INDEX freezes_by_state ON freezes (source, state, closed_epoch);
CREATE INDEX freezes_by_lane ON freezes (source, substr(lane, 1, 200));
CREATE INDEX events_by_time ON events (source, sort_epoch);
CREATE INDEX events_by_lane ON events (source, substr(lane, 1, 200), sort_epoch);
CREATE INDEX events_by_repo ON events (source, substr(repo, 1, 200), sort_epoch);
CREATE INDEX events_by_object ON events (source, object_key) WHERE object_key IS NOT NULL;
CREATE INDEX log_lines_unreadable ON log_lines (source, unreadable) WHERE unreadable = 1;

-- A publication refuses to change a row that has no identity.
ALTER TABLE schema_version REPLICA IDENTITY FULL;
DELETE FROM schema_version;
INSERT INTO schema_version (version, applied_utc) VALUES (3, to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'));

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
UPDATE schema_version SET version = 2, applied_utc = to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"');
ALTER TABLE schema_version REPLICA IDENTITY DEFAULT;
