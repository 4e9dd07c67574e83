-- Schema 2: every line of LANES.md, holds that follow takeover chains, and what
-- an incremental sync needs. Goose runs the Up once, and nothing replays it.

-- +goose Up
CREATE TABLE IF NOT EXISTS register_notes (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    ordinal        INTEGER,
    raw            TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- The indexer's own bookkeeping, written with the provenance; see docs/schema.md.
CREATE TABLE IF NOT EXISTS derivations (
    source     TEXT NOT NULL PRIMARY KEY,
    commit_sha TEXT NOT NULL,
    version    INTEGER NOT NULL,
    revision   INTEGER NOT NULL,
    rows_lost  INTEGER NOT NULL,
    memo       TEXT NOT NULL
);

-- SQLite puts no limit on the length of a key, so these take whole columns.
DROP INDEX IF EXISTS log_lines_by_object;
CREATE INDEX log_lines_by_object ON log_lines (source, object, lane COLLATE NOCASE, file, ordinal);
CREATE INDEX IF NOT EXISTS log_lines_by_lane ON log_lines (source, lane);
CREATE INDEX IF NOT EXISTS transcript_pointers_by_lane ON transcript_pointers (source, lane);
CREATE INDEX IF NOT EXISTS register_lines_by_ordinal ON register_lines (source, ordinal);
CREATE INDEX IF NOT EXISTS register_notes_by_ordinal ON register_notes (source, ordinal);

DROP VIEW IF EXISTS holds;
CREATE VIEW holds AS
WITH open_lines AS (
    SELECT l.source, l.lane, l.object, l.verb, l.utc, l.session, l.file, l.ordinal,
        lower(l.lane) AS taker,
        CASE WHEN l.verb = 'TAKEOVER' AND l.ref = '←' AND substr(l.payload, 1, 5) = 'lane:'
            THEN lower(substr(l.payload, 6)) END AS named,
        sum(l.verb = 'TAKEOVER') OVER (PARTITION BY l.source, l.object) AS takeovers
    FROM log_lines AS l
    WHERE l.unreadable = 0 AND substr(l.object, 1, 5) <> 'lane:'
        AND l.verb IN ('CLAIMED', 'TAKEOVER', 'OPENED', 'LANDING', 'WITHDRAWN')
        -- One seek in log_lines_by_object, however many lines the object has.
        AND l.rowid = (
            SELECT last.rowid FROM log_lines AS last
            WHERE last.source = l.source AND last.object = l.object AND last.lane = l.lane COLLATE NOCASE
            ORDER BY last.file DESC, last.ordinal DESC
            LIMIT 1
        )
),
namings AS (
    -- Two lanes that name each other share a partition, and neither is displaced.
    SELECT source, object, named,
        count(*) OVER (PARTITION BY source, object, min(taker, named), max(taker, named)) AS directions
    FROM open_lines
    WHERE named <> taker
)
SELECT source, lane, object, verb, utc, session, file, ordinal
FROM open_lines
WHERE takeovers = 0
    -- One joined key, because SQLite scans the whole list for a row-valued NOT IN.
    OR (verb = 'TAKEOVER' AND source || char(10) || object || char(10) || taker NOT IN (
        SELECT source || char(10) || object || char(10) || named FROM namings WHERE directions = 1
    ))
ORDER BY source, file, ordinal;

DELETE FROM schema_version;
INSERT INTO schema_version (version, applied_utc) VALUES (2, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'));

-- +goose Down
DELETE FROM register_lines
WHERE source LIKE 'register:%' AND kind NOT IN ('LANDING', 'LANDED', 'HOLD', 'HOLD RELEASED');

DROP TABLE IF EXISTS derivations;
DROP TABLE IF EXISTS register_notes;

DROP INDEX IF EXISTS register_lines_by_ordinal;
DROP INDEX IF EXISTS transcript_pointers_by_lane;
DROP INDEX IF EXISTS log_lines_by_lane;
DROP INDEX IF EXISTS log_lines_by_object;
CREATE INDEX log_lines_by_object ON log_lines (source, object);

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

UPDATE provenance SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE source_files SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE lanes SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE log_lines SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE register_lines SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE lane_aliases SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE transcript_pointers SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE worktrees SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE schema_version SET version = 1, applied_utc = strftime('%Y-%m-%dT%H:%M:%SZ', 'now');
