-- Schema 2: every line of LANES.md, holds that follow takeover chains, and what
-- an incremental sync needs. Goose runs the Up once, and nothing replays it.

-- +goose Up
CREATE TABLE IF NOT EXISTS register_notes (
    source         text NOT NULL,
    record_id      text NOT NULL,
    ordinal        bigint,
    raw            text,
    digest         text NOT NULL,
    provenance     text,
    indexed_utc    text NOT NULL,
    schema_version integer NOT NULL,
    PRIMARY KEY (source, record_id)
);

-- The indexer's own bookkeeping, written with the provenance; see docs/schema.md.
CREATE TABLE IF NOT EXISTS derivations (
    source     text NOT NULL PRIMARY KEY,
    commit_sha text NOT NULL,
    version    bigint NOT NULL,
    revision   bigint NOT NULL,
    rows_lost  bigint NOT NULL,
    memo       text NOT NULL
);

-- A btree key holds about 2,700 bytes, and a line of the register can be longer.
DROP INDEX IF EXISTS log_lines_by_object;
CREATE INDEX log_lines_by_object ON log_lines (source, substr(object, 1, 200));
CREATE INDEX IF NOT EXISTS log_lines_by_lane ON log_lines (source, substr(lane, 1, 200));
CREATE INDEX IF NOT EXISTS transcript_pointers_by_lane ON transcript_pointers (source, substr(lane, 1, 200));
CREATE INDEX IF NOT EXISTS register_lines_by_ordinal ON register_lines (source, ordinal);
CREATE INDEX IF NOT EXISTS register_notes_by_ordinal ON register_notes (source, ordinal);

CREATE OR REPLACE VIEW holds AS
WITH last_lines AS (
    -- The "C" collation gives byte order and ASCII-only case in any database locale.
    SELECT DISTINCT ON (source COLLATE "C", object COLLATE "C", lower(lane COLLATE "C"))
        source, lane, object, verb, utc, session, file, ordinal, ref, payload
    FROM log_lines
    WHERE unreadable = 0 AND substr(object, 1, 5) <> 'lane:'
    ORDER BY source COLLATE "C", object COLLATE "C", lower(lane COLLATE "C"), file COLLATE "C" DESC, ordinal DESC
),
open_lines AS (
    SELECT source, lane, object, verb, utc, session, file, ordinal,
        lower(lane COLLATE "C") AS taker,
        CASE WHEN verb = 'TAKEOVER' AND ref = '←' AND substr(payload, 1, 5) = 'lane:'
            THEN lower(substr(payload, 6) COLLATE "C") END AS named,
        count(*) FILTER (WHERE verb = 'TAKEOVER') OVER (PARTITION BY source, object) AS takeovers
    FROM last_lines
    WHERE verb IN ('CLAIMED', 'TAKEOVER', 'OPENED', 'LANDING', 'WITHDRAWN')
),
namings AS (
    -- Two lanes that name each other share a partition, and neither is displaced.
    SELECT source, object, named,
        count(*) OVER (PARTITION BY source, object, least(taker, named), greatest(taker, named)) AS directions
    FROM open_lines
    WHERE named <> taker
)
SELECT source, lane, object, verb, utc, session, file, ordinal
FROM open_lines
WHERE takeovers = 0
    -- NOT IN is hashed whatever the statistics say; a join could become a nested loop.
    OR (verb = 'TAKEOVER' AND (source, object, taker) NOT IN (
        SELECT source, object, named FROM namings WHERE directions = 1
    ))
ORDER BY source, file COLLATE "C", ordinal;

-- A publication refuses to change a row that has no identity.
ALTER TABLE schema_version REPLICA IDENTITY FULL;
DELETE FROM schema_version;
INSERT INTO schema_version (version, applied_utc) VALUES (2, to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'));
ALTER TABLE schema_version REPLICA IDENTITY DEFAULT;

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

UPDATE provenance SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE source_files SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE lanes SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE log_lines SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE register_lines SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE lane_aliases SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE transcript_pointers SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
UPDATE worktrees SET schema_version = 1 WHERE source NOT LIKE 'ledger:%';
ALTER TABLE schema_version REPLICA IDENTITY FULL;
UPDATE schema_version SET version = 1, applied_utc = to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"');
ALTER TABLE schema_version REPLICA IDENTITY DEFAULT;
