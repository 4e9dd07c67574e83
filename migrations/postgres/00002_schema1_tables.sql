-- Schema 1, as the Python indexer leaves it. Every statement can be replayed:
-- that is how its stores are adopted. A dropped table is restored from db/catalog.

-- +goose Up
CREATE TABLE IF NOT EXISTS provenance (
    source         text NOT NULL PRIMARY KEY,
    commit_sha     text,
    generation     bigint,
    indexed_utc    text NOT NULL,
    schema_version integer NOT NULL
);

CREATE TABLE IF NOT EXISTS source_files (
    source           text NOT NULL,
    record_id        text NOT NULL,
    kind             text,
    lane             text,
    ls_order         bigint,
    blob_sha         text,
    line_count       bigint,
    unreadable_count bigint,
    digest           text NOT NULL,
    provenance       text,
    indexed_utc      text NOT NULL,
    schema_version   integer NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS lanes (
    source         text NOT NULL,
    record_id      text NOT NULL,
    lane           text,
    aliases        text,
    home           text,
    workstation    text,
    started_utc    text,
    handoff_path   text,
    state_phrase   text,
    objects_cell   text,
    session_ids    text,
    last_session   text,
    archived       bigint,
    owner          text,
    row_file       text,
    row_ordinal    bigint,
    row_text       text,
    digest         text NOT NULL,
    provenance     text,
    indexed_utc    text NOT NULL,
    schema_version integer NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS log_lines (
    source         text NOT NULL,
    record_id      text NOT NULL,
    lane           text,
    file           text,
    ordinal        bigint,
    verb           text,
    session        text,
    workstation    text,
    utc            text,
    object         text,
    ref            text,
    payload        text,
    payload_fields text,
    free_text      text,
    written_lane   text,
    unreadable     bigint,
    unreadable_why text,
    raw            text,
    digest         text NOT NULL,
    provenance     text,
    indexed_utc    text NOT NULL,
    schema_version integer NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS register_lines (
    source         text NOT NULL,
    record_id      text NOT NULL,
    kind           text,
    lane           text,
    repo           text,
    pr             text,
    tip            text,
    utc            text,
    session        text,
    ordinal        bigint,
    raw            text,
    digest         text NOT NULL,
    provenance     text,
    indexed_utc    text NOT NULL,
    schema_version integer NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS lane_aliases (
    source         text NOT NULL,
    record_id      text NOT NULL,
    old_name       text,
    new_name       text,
    utc            text,
    ordinal        bigint,
    raw            text,
    digest         text NOT NULL,
    provenance     text,
    indexed_utc    text NOT NULL,
    schema_version integer NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS transcript_pointers (
    source         text NOT NULL,
    record_id      text NOT NULL,
    lane           text,
    kind           text,
    transcript_id  text,
    agent          text,
    position       bigint,
    workstation    text,
    estate         text,
    profile_family text,
    resolved_store text,
    project_key    text,
    parent_uuid    text,
    size_bytes     bigint,
    sha256         text,
    sealed_utc     text,
    digest         text NOT NULL,
    provenance     text,
    indexed_utc    text NOT NULL,
    schema_version integer NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS worktrees (
    source         text NOT NULL,
    record_id      text NOT NULL,
    workstation    text,
    lane           text,
    owner          text,
    path           text,
    branch         text,
    base           text,
    lifecycle      text,
    generation     bigint,
    operation      text,
    writer_live    bigint,
    last_seen_utc  text,
    last_commit    text,
    dirty_count    bigint,
    unpushed_count bigint,
    pr_number      bigint,
    pr_state       text,
    digest         text NOT NULL,
    provenance     text,
    indexed_utc    text NOT NULL,
    schema_version integer NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS swap_states (
    source         text NOT NULL,
    record_id      text NOT NULL,
    lane           text,
    parent_uuid    text,
    generation     bigint,
    state          text,
    observed_utc   text,
    digest         text NOT NULL,
    provenance     text,
    indexed_utc    text NOT NULL,
    schema_version integer NOT NULL,
    PRIMARY KEY (source, record_id)
);

CREATE TABLE IF NOT EXISTS job_summaries (
    source         text NOT NULL,
    record_id      text NOT NULL,
    lane           text,
    job_id         text,
    result_summary text,
    observed_utc   text,
    digest         text NOT NULL,
    provenance     text,
    indexed_utc    text NOT NULL,
    schema_version integer NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- +goose StatementBegin
DO $$
BEGIN
    CREATE INDEX IF NOT EXISTS log_lines_by_object ON log_lines (source, object);
EXCEPTION WHEN program_limit_exceeded THEN
    -- A replay over schema 2 rows; the next migration builds the index that fits them.
    NULL;
END
$$;
-- +goose StatementEnd

CREATE OR REPLACE VIEW holds AS
WITH last_lines AS (
    SELECT * FROM (
        SELECT source, lane, object, verb, utc, session, file, ordinal,
            row_number() OVER (
                PARTITION BY source, object, lower(lane) ORDER BY file COLLATE "C" DESC, ordinal DESC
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
    version     integer NOT NULL,
    applied_utc text NOT NULL
);

INSERT INTO schema_version (version, applied_utc)
SELECT 1, to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')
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
