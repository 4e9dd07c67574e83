-- Schema 1, as the Python indexer leaves it. Every statement can be replayed:
-- that is how its stores are adopted. A dropped table is restored from db/catalog.

-- +goose Up
CREATE TABLE IF NOT EXISTS provenance (
    source         TEXT NOT NULL PRIMARY KEY,
    commit_sha     TEXT,
    generation     INTEGER,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL
);

CREATE TABLE IF NOT EXISTS source_files (
    source           TEXT NOT NULL,
    record_id        TEXT NOT NULL,
    kind             TEXT,
    lane             TEXT,
    ls_order         INTEGER,
    blob_sha         TEXT,
    line_count       INTEGER,
    unreadable_count INTEGER,
    digest           TEXT NOT NULL,
    provenance       TEXT,
    indexed_utc      TEXT NOT NULL,
    schema_version   INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS lanes (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    lane           TEXT,
    aliases        TEXT,
    home           TEXT,
    workstation    TEXT,
    started_utc    TEXT,
    handoff_path   TEXT,
    state_phrase   TEXT,
    objects_cell   TEXT,
    session_ids    TEXT,
    last_session   TEXT,
    archived       INTEGER,
    owner          TEXT,
    row_file       TEXT,
    row_ordinal    INTEGER,
    row_text       TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS log_lines (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    lane           TEXT,
    file           TEXT,
    ordinal        INTEGER,
    verb           TEXT,
    session        TEXT,
    workstation    TEXT,
    utc            TEXT,
    object         TEXT,
    ref            TEXT,
    payload        TEXT,
    payload_fields TEXT,
    free_text      TEXT,
    written_lane   TEXT,
    unreadable     INTEGER,
    unreadable_why TEXT,
    raw            TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS register_lines (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    kind           TEXT,
    lane           TEXT,
    repo           TEXT,
    pr             TEXT,
    tip            TEXT,
    utc            TEXT,
    session        TEXT,
    ordinal        INTEGER,
    raw            TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS lane_aliases (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    old_name       TEXT,
    new_name       TEXT,
    utc            TEXT,
    ordinal        INTEGER,
    raw            TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS transcript_pointers (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    lane           TEXT,
    kind           TEXT,
    transcript_id  TEXT,
    agent          TEXT,
    position       INTEGER,
    workstation    TEXT,
    estate         TEXT,
    profile_family TEXT,
    resolved_store TEXT,
    project_key    TEXT,
    parent_uuid    TEXT,
    size_bytes     INTEGER,
    sha256         TEXT,
    sealed_utc     TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS worktrees (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    workstation    TEXT,
    lane           TEXT,
    owner          TEXT,
    path           TEXT,
    branch         TEXT,
    base           TEXT,
    lifecycle      TEXT,
    generation     INTEGER,
    operation      TEXT,
    writer_live    INTEGER,
    last_seen_utc  TEXT,
    last_commit    TEXT,
    dirty_count    INTEGER,
    unpushed_count INTEGER,
    pr_number      INTEGER,
    pr_state       TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS swap_states (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    lane           TEXT,
    parent_uuid    TEXT,
    generation     INTEGER,
    state          TEXT,
    observed_utc   TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS job_summaries (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    lane           TEXT,
    job_id         TEXT,
    result_summary TEXT,
    observed_utc   TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE INDEX IF NOT EXISTS log_lines_by_object ON log_lines (source, object);

DROP VIEW IF EXISTS holds;
CREATE VIEW holds AS
WITH last_lines AS (
    SELECT * FROM (
        SELECT source, lane, object, verb, utc, session, file, ordinal,
            row_number() OVER (
                PARTITION BY source, object, lower(lane) ORDER BY file DESC, ordinal DESC
            ) AS from_end
        FROM log_lines
        WHERE unreadable = 0 AND substr(object, 1, 5) <> 'lane:'
    ) AS numbered
    WHERE from_end = 1
)
SELECT l.source, l.lane, l.object, l.verb, l.utc, l.session, l.file, l.ordinal
FROM last_lines AS l
WHERE l.verb IN ('CLAIMED', 'TAKEOVER', 'OPENED', 'LANDING', 'WITHDRAWN')
    AND NOT EXISTS (
        SELECT 1 FROM last_lines AS t
        WHERE t.source = l.source AND t.object = l.object
            AND t.verb = 'TAKEOVER' AND lower(t.lane) <> lower(l.lane)
    );

CREATE TABLE IF NOT EXISTS schema_version (
    version     INTEGER NOT NULL,
    applied_utc TEXT NOT NULL
);

INSERT INTO schema_version (version, applied_utc)
SELECT 1, strftime('%Y-%m-%dT%H:%M:%SZ', 'now')
WHERE NOT EXISTS (SELECT 1 FROM schema_version);

-- +goose Down
DROP TABLE IF EXISTS schema_version;
DROP VIEW IF EXISTS holds;
DROP TABLE IF EXISTS job_summaries;
DROP TABLE IF EXISTS swap_states;
DROP TABLE IF EXISTS worktrees;
DROP TABLE IF EXISTS transcript_pointers;
DROP TABLE IF EXISTS lane_aliases;
DROP TABLE IF EXISTS register_lines;
DROP TABLE IF EXISTS log_lines;
DROP TABLE IF EXISTS lanes;
DROP TABLE IF EXISTS source_files;
DROP TABLE IF EXISTS provenance;
