-- Schema 6: what it takes to tell one story of a pull request, to keep one account of a repository's freezes,
-- and to tell a quiet register from one that its host cannot reach.
-- `migrate` then fills the new columns, by deriving each register again from its stored lines.

-- +goose Up
ALTER TABLE landings ADD COLUMN closed_ordinal bigint;
ALTER TABLE stray_landings ADD COLUMN recorded_late bigint NOT NULL DEFAULT 0;
ALTER TABLE stray_landings ADD COLUMN presumed text;
ALTER TABLE freezes ADD COLUMN presumed_later text;
ALTER TABLE events ADD COLUMN presumed text;

CREATE TABLE source_checks (
    source      text NOT NULL PRIMARY KEY,
    checked_utc text,
    due_utc     text,
    error       text
);

CREATE INDEX landings_by_number ON landings (source, substr(ltrim(pr, '0'), 1, 200), state, closed_epoch);
CREATE INDEX hold_spans_by_end ON hold_spans (source, closed_epoch);
CREATE INDEX events_milestones ON events (source, sort_epoch) WHERE verb IN ('TAKEOVER', 'RULED', 'STARTED', 'ENDED', 'RETIRED');
CREATE INDEX events_presumed ON events (source, sort_epoch) WHERE presumed IS NOT NULL;

CREATE OR REPLACE VIEW pull_requests AS
WITH opened AS (
    SELECT l.source, l.lane, l.repo, l.pr, l.object_key, l.state, l.attempts, l.timed_epoch,
        CASE WHEN l.recorded_late = 0 THEN l.closed_epoch END AS landed_epoch,
        coalesce(o.lane, l.lane) AS opener, o.epoch AS opened_epoch
    FROM landings AS l
    LEFT JOIN events AS o ON o.source = l.source AND o.record_id = (
        SELECT candidate.record_id FROM (
            SELECT e.record_id, e.epoch, e.lane <> l.lane AS by_another FROM events AS e
            WHERE e.source = l.source AND e.object_key = l.object_key AND e.verb = 'OPENED' AND e.epoch IS NOT NULL
        ) AS candidate
        ORDER BY candidate.by_another, candidate.epoch, candidate.record_id LIMIT 1)
    WHERE l.state IN ('open', 'landed')
),
claimed AS (
    -- Of the opener's claims, the first one of the stint that lasted until latest. A stint with no end lasted until the OPENED.
    SELECT o.source, o.lane, o.repo, o.pr, o.object_key, o.state, o.attempts, o.opened_epoch, o.timed_epoch, o.landed_epoch,
        (SELECT claim.epoch FROM (
            SELECT c.epoch, (
                SELECT min(x.epoch) FROM events AS x
                WHERE x.source = c.source AND x.object_key = c.object_key AND x.file <> 'lanes/LANES.md'
                    AND x.epoch < coalesce(o.opened_epoch, x.epoch + 1)
                    AND CASE WHEN x.file = c.file THEN x.ordinal > c.ordinal ELSE x.epoch > c.epoch END
                    AND (x.verb IN ('CLOSED', 'LANDED') OR CASE WHEN x.lane = c.lane THEN x.verb IN ('RELEASED', 'CLAIM-LOST') ELSE x.verb = 'TAKEOVER' END)
            ) AS ended_epoch
            FROM (
                -- The first test of the verb is that of the index on links.
                SELECT k.object_key FROM links AS k
                WHERE k.source = o.source AND k.subject_key = o.object_key AND k.lane = o.opener AND k.verb IN ('OPENED', 'CLOSED') AND k.verb = 'OPENED'
                UNION SELECT o.object_key
            ) AS work CROSS JOIN events AS c
            WHERE c.source = o.source AND c.object_key = work.object_key AND c.lane = o.opener
                AND c.verb IN ('CLAIMED', 'TAKEOVER') AND c.epoch <= coalesce(o.opened_epoch, c.epoch)
        ) AS claim
        ORDER BY claim.ended_epoch DESC NULLS FIRST, claim.epoch LIMIT 1) AS claimed_epoch
    FROM opened AS o
)
-- A dump renames an alias that repeats an outer one, and the check would then take the restored view for another.
SELECT source, lane, repo, pr, object_key, state, attempts,
    to_timestamp(claimed_epoch) AS claimed_at,
    to_timestamp(opened_epoch) AS opened_at,
    to_timestamp(timed_epoch) AS landing_at,
    to_timestamp(landed_epoch) AS landed_at
FROM claimed;

COMMENT ON TABLE source_checks IS 'A row for each register that a host follows, even one that it has never fetched. The times are by the store''s clock';
COMMENT ON COLUMN source_checks.source IS 'The register';
COMMENT ON COLUMN source_checks.checked_utc IS 'When the store was last found level with its remote, or null if it never was';
COMMENT ON COLUMN source_checks.due_utc IS 'By when the next such check is due. After that, or if this is null, the register is out of touch';
COMMENT ON COLUMN source_checks.error IS 'Why the last try failed, or null if it did not';
COMMENT ON COLUMN landings.closed_ordinal IS 'The line that closed it';
COMMENT ON COLUMN stray_landings.recorded_late IS '1 if it was recorded late, so that epoch is not when it merged';
COMMENT ON COLUMN stray_landings.presumed IS 'The indexer''s own: what else a person would read as its repository, before any alias';
COMMENT ON COLUMN freezes.presumed_later IS 'The indexer''s own: each name in presumed that a repeated HOLD added, with @ and the Unix time of that line';
COMMENT ON COLUMN events.presumed IS 'The indexer''s own: for a landing or freeze line that may be about another repository than repo, what a person would read in it';
COMMENT ON COLUMN pull_requests.claimed_at IS 'The CLAIMED or TAKEOVER that began its opener''s latest stint before the OPENED, on it or on what that line links it to';

DELETE FROM schema_version;
INSERT INTO schema_version (version, applied_utc) VALUES (6, to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'));

-- +goose Down
CREATE OR REPLACE VIEW pull_requests AS
WITH opened AS (
    SELECT l.source, l.lane, l.repo, l.pr, l.object_key, l.state, l.attempts, l.timed_epoch,
        CASE WHEN l.recorded_late = 0 THEN l.closed_epoch END AS landed_epoch,
        (SELECT coalesce(min(CASE WHEN e.lane = l.lane THEN e.epoch END), min(e.epoch)) FROM events AS e
            WHERE e.source = l.source AND e.object_key = l.object_key AND e.verb = 'OPENED') AS opened_epoch
    FROM landings AS l
    WHERE l.state IN ('open', 'landed')
),
claimed AS (
    SELECT o.source, o.lane, o.repo, o.pr, o.object_key, o.state, o.attempts, o.opened_epoch, o.timed_epoch, o.landed_epoch,
        (SELECT min(e.epoch) FROM events AS e
            WHERE e.source = o.source AND e.object_key = o.object_key AND e.lane = o.lane
                AND e.verb IN ('CLAIMED', 'TAKEOVER') AND e.epoch <= coalesce(o.opened_epoch, e.epoch)) AS own_claim,
        -- The first test of the verb is that of the index on links.
        (SELECT min(e.epoch) FROM links AS k CROSS JOIN events AS e
            WHERE k.source = o.source AND k.subject_key = o.object_key AND k.lane = o.lane AND k.verb IN ('OPENED', 'CLOSED') AND k.verb = 'OPENED'
                AND e.source = k.source AND e.object_key = k.object_key AND e.lane = k.lane
                AND e.verb IN ('CLAIMED', 'TAKEOVER') AND e.epoch <= coalesce(o.opened_epoch, e.epoch)) AS linked_claim
    FROM opened AS o
)
SELECT c.source, c.lane, c.repo, c.pr, c.object_key, c.state, c.attempts,
    to_timestamp(least(c.own_claim, c.linked_claim)) AS claimed_at,
    to_timestamp(c.opened_epoch) AS opened_at,
    to_timestamp(c.timed_epoch) AS landing_at,
    to_timestamp(c.landed_epoch) AS landed_at
FROM claimed AS c;
COMMENT ON COLUMN pull_requests.claimed_at IS 'The lane''s first CLAIMED or TAKEOVER of it, or of what its OPENED links it to, that is not after that OPENED';

DROP TABLE source_checks;
DROP INDEX hold_spans_by_end;
DROP INDEX events_milestones;
DROP INDEX events_presumed;
DROP INDEX landings_by_number;
ALTER TABLE events DROP COLUMN presumed;
ALTER TABLE freezes DROP COLUMN presumed_later;
ALTER TABLE stray_landings DROP COLUMN presumed;
ALTER TABLE stray_landings DROP COLUMN recorded_late;
ALTER TABLE landings DROP COLUMN closed_ordinal;

-- Schema 5's rules derive every source again.
UPDATE derivations SET version = 0;
-- Its sync also writes each line's row again, which would here keep readers waiting for as long.
UPDATE provenance SET schema_version = 5 WHERE schema_version = 6 AND source NOT LIKE 'ledger:%';
UPDATE schema_version SET version = 5, applied_utc = to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"');
