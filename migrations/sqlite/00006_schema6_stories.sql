-- Schema 6: what it takes to tell one story of a pull request, to keep one account of a repository's freezes,
-- and to tell a quiet register from one that its host cannot reach.
-- `migrate` then fills the new columns, by deriving each register again from its stored lines.

-- +goose Up
ALTER TABLE landings ADD COLUMN closed_ordinal INTEGER;
ALTER TABLE stray_landings ADD COLUMN recorded_late INTEGER NOT NULL DEFAULT 0;
ALTER TABLE stray_landings ADD COLUMN presumed TEXT;
ALTER TABLE freezes ADD COLUMN presumed_later TEXT;
ALTER TABLE events ADD COLUMN presumed TEXT;

CREATE TABLE source_checks (
    source      TEXT NOT NULL PRIMARY KEY,
    checked_utc TEXT,
    due_utc     TEXT,
    error       TEXT
);

CREATE INDEX landings_by_number ON landings (source, ltrim(pr, '0'), state, closed_epoch);
-- A report reads these two alone, and never their tables.
CREATE INDEX hold_spans_by_end ON hold_spans (source, closed_epoch, opened_epoch, last_epoch, object_key, lane);
CREATE INDEX events_claims ON events (source, sort_epoch, lane, repo, verb, epoch) WHERE verb IN ('CLAIMED', 'TAKEOVER');

-- For an IN of over two values, SQLite would build a temporary table each time that a row is written.
CREATE INDEX events_milestones ON events (source, sort_epoch)
    WHERE verb = 'TAKEOVER' OR verb = 'RULED' OR verb = 'STARTED' OR verb = 'ENDED' OR verb = 'RETIRED';
CREATE INDEX events_presumed ON events (source, sort_epoch) WHERE presumed IS NOT NULL;

DROP VIEW pull_requests;
CREATE VIEW pull_requests AS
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
SELECT c.source, c.lane, c.repo, c.pr, c.object_key, c.state, c.attempts,
    strftime('%Y-%m-%dT%H:%M:%SZ', c.claimed_epoch, 'unixepoch') AS claimed_at,
    strftime('%Y-%m-%dT%H:%M:%SZ', c.opened_epoch, 'unixepoch') AS opened_at,
    strftime('%Y-%m-%dT%H:%M:%SZ', c.timed_epoch, 'unixepoch') AS landing_at,
    strftime('%Y-%m-%dT%H:%M:%SZ', c.landed_epoch, 'unixepoch') AS landed_at
FROM claimed AS c;

DELETE FROM schema_version;
INSERT INTO schema_version (version, applied_utc) VALUES (6, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'));

-- +goose Down
DROP VIEW pull_requests;
CREATE VIEW pull_requests AS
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
    strftime('%Y-%m-%dT%H:%M:%SZ', coalesce(min(c.own_claim, c.linked_claim), c.own_claim, c.linked_claim), 'unixepoch') AS claimed_at,
    strftime('%Y-%m-%dT%H:%M:%SZ', c.opened_epoch, 'unixepoch') AS opened_at,
    strftime('%Y-%m-%dT%H:%M:%SZ', c.timed_epoch, 'unixepoch') AS landing_at,
    strftime('%Y-%m-%dT%H:%M:%SZ', c.landed_epoch, 'unixepoch') AS landed_at
FROM claimed AS c;

DROP TABLE source_checks;
DROP INDEX events_claims;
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
UPDATE schema_version SET version = 5, applied_utc = strftime('%Y-%m-%dT%H:%M:%SZ', 'now');
