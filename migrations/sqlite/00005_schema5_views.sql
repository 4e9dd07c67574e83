-- Schema 5: views for those who query the store, who wrote each source, and what a remedy must know.
-- `migrate` then fills the new columns, by deriving each register again from its stored lines.

-- +goose Up
ALTER TABLE lane_states ADD COLUMN row_session TEXT;
ALTER TABLE lane_states ADD COLUMN own_session TEXT;
ALTER TABLE lane_states ADD COLUMN forced_by TEXT;
ALTER TABLE hold_spans ADD COLUMN last_epoch INTEGER;
ALTER TABLE landings ADD COLUMN recorded_late INTEGER NOT NULL DEFAULT 0;
ALTER TABLE landings ADD COLUMN object_key TEXT;
ALTER TABLE landings ADD COLUMN presumed TEXT;
ALTER TABLE freezes ADD COLUMN presumed TEXT;
ALTER TABLE freezes ADD COLUMN renewed_utc TEXT;
ALTER TABLE freeze_breaches ADD COLUMN presumed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE derivations ADD COLUMN mirror INTEGER NOT NULL DEFAULT 0;
ALTER TABLE derivations ADD COLUMN origin TEXT;
ALTER TABLE derivations ADD COLUMN workstation TEXT;
ALTER TABLE derivations ADD COLUMN program_version TEXT;
ALTER TABLE derivations ADD COLUMN register TEXT;
ALTER TABLE derivations ADD COLUMN ancestors TEXT;

CREATE VIEW current_holds AS
SELECT h.source, coalesce(p.lane, h.lane) AS lane, h.object, p.object_key, p.repo, h.verb,
    strftime('%Y-%m-%dT%H:%M:%SZ', p.last_epoch, 'unixepoch') AS since_at,
    strftime('%Y-%m-%dT%H:%M:%SZ', p.opened_epoch, 'unixepoch') AS first_at,
    h.file, h.ordinal
FROM holds AS h
LEFT JOIN hold_spans AS p ON p.source = h.source AND p.last_file = h.file AND p.last_ordinal = h.ordinal AND p.closed = 0;

CREATE VIEW freeze_history AS
SELECT source, lane, repo, state, reason,
    strftime('%Y-%m-%dT%H:%M:%SZ', opened_epoch, 'unixepoch') AS opened_at,
    strftime('%Y-%m-%dT%H:%M:%SZ', closed_epoch, 'unixepoch') AS closed_at,
    CASE WHEN closed_epoch < opened_epoch THEN 0 ELSE closed_epoch - opened_epoch END AS seconds
FROM freezes;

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

DELETE FROM schema_version;
INSERT INTO schema_version (version, applied_utc) VALUES (5, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'));

-- +goose Down
DROP VIEW pull_requests;
DROP VIEW freeze_history;
DROP VIEW current_holds;
ALTER TABLE derivations DROP COLUMN ancestors;
ALTER TABLE derivations DROP COLUMN register;
ALTER TABLE derivations DROP COLUMN program_version;
ALTER TABLE derivations DROP COLUMN workstation;
ALTER TABLE derivations DROP COLUMN origin;
ALTER TABLE derivations DROP COLUMN mirror;
ALTER TABLE freeze_breaches DROP COLUMN presumed;
ALTER TABLE freezes DROP COLUMN renewed_utc;
ALTER TABLE freezes DROP COLUMN presumed;
ALTER TABLE landings DROP COLUMN presumed;
ALTER TABLE landings DROP COLUMN object_key;
ALTER TABLE landings DROP COLUMN recorded_late;
ALTER TABLE hold_spans DROP COLUMN last_epoch;
ALTER TABLE lane_states DROP COLUMN forced_by;
ALTER TABLE lane_states DROP COLUMN own_session;
ALTER TABLE lane_states DROP COLUMN row_session;

-- Schema 4's rules derive every source again. The memo stays, since it alone then says that a register is a mirror.
UPDATE derivations SET version = 0;
-- Its sync also writes each line's row again, which would here keep readers waiting for as long.
UPDATE provenance SET schema_version = 4 WHERE schema_version = 5 AND source NOT LIKE 'ledger:%';
UPDATE schema_version SET version = 4, applied_utc = strftime('%Y-%m-%dT%H:%M:%SZ', 'now');
