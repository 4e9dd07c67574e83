-- These queries load parts of the tables of answers. Each substr() repeats the expression of a Postgres index.

-- name: SpansOfHeldObjects :many
-- This returns the open spans on every object that the lane holds, or that any lane holds if the lane is empty. It adds
-- the closed spans with an OPENED, which show that a claim is not stale.
-- The source is behind a subquery, or Postgres would take a source that its statistics lack for empty, and scan s.
SELECT s.* FROM hold_spans AS s
WHERE s.source = (SELECT CAST(sqlc.arg(source) AS text)) AND (s.closed + 0 = 0 OR s.has_opened = 1) AND s.object_key IN (
    SELECT o.object_key FROM hold_spans AS o
    WHERE o.source = sqlc.arg(source) AND o.closed = 0
        AND (CAST(sqlc.arg(lane) AS text) = '' OR o.lane = CAST(sqlc.arg(lane) AS text))
);

-- name: UnsettledLandings :many
SELECT * FROM landings WHERE source = sqlc.arg(source) AND state IN ('open', 'unpaired');

-- name: OpenFreezes :many
SELECT * FROM freezes WHERE source = sqlc.arg(source) AND state = 'open';

-- name: LandedBetween :many
SELECT a.* FROM landings AS a
WHERE a.source = sqlc.arg(source) AND a.state = 'landed'
    AND a.closed_epoch >= CAST(sqlc.arg(since) AS bigint) AND a.closed_epoch < CAST(sqlc.arg(until) AS bigint)
UNION ALL
SELECT b.* FROM landings AS b WHERE b.source = sqlc.arg(source) AND b.state = 'landed' AND b.closed_epoch IS NULL;

-- name: FreezesAround :many
-- The parameter repos is empty for any repository, or is a list written as |a|b|.
SELECT a.* FROM freezes AS a
WHERE a.source = sqlc.arg(source) AND a.state IN ('released', 'withdrawn', 'expired')
    AND a.closed_epoch >= CAST(sqlc.arg(since) AS bigint)
    AND (a.opened_epoch IS NULL OR a.opened_epoch < CAST(sqlc.arg(until) AS bigint))
    AND (CAST(sqlc.arg(repos) AS text) = '' OR a.presumed IS NOT NULL
        OR replace(CAST(sqlc.arg(repos) AS text), '|' || a.repo || '|', '') <> CAST(sqlc.arg(repos) AS text))
UNION ALL
SELECT b.* FROM freezes AS b
WHERE b.source = sqlc.arg(source) AND b.state IN ('open', 'released', 'withdrawn', 'expired') AND b.closed_epoch IS NULL
    AND (b.opened_epoch IS NULL OR b.opened_epoch < CAST(sqlc.arg(until) AS bigint))
    AND (CAST(sqlc.arg(repos) AS text) = '' OR b.presumed IS NOT NULL
        OR replace(CAST(sqlc.arg(repos) AS text), '|' || b.repo || '|', '') <> CAST(sqlc.arg(repos) AS text));

-- name: LandingsOfLane :many
SELECT * FROM landings
WHERE source = sqlc.arg(source) AND lane = CAST(sqlc.arg(lane) AS text) AND substr(lane, 1, 200) = substr(CAST(sqlc.arg(lane) AS text), 1, 200);

-- name: FreezesOfLane :many
SELECT * FROM freezes
WHERE source = sqlc.arg(source) AND lane = CAST(sqlc.arg(lane) AS text) AND substr(lane, 1, 200) = substr(CAST(sqlc.arg(lane) AS text), 1, 200);

-- name: SessionsStartingWith :many
SELECT * FROM lane_sessions
WHERE source = sqlc.arg(source) AND substr(session, 1, length(CAST(sqlc.arg(prefix) AS text))) = CAST(sqlc.arg(prefix) AS text);

-- name: EndedLanes :many
SELECT lane FROM lane_states WHERE source = sqlc.arg(source) AND closed = 1;

-- name: StrayLandingsBetween :many
SELECT * FROM stray_landings
WHERE source = sqlc.arg(source) AND (epoch IS NULL OR epoch >= CAST(sqlc.arg(since) AS bigint) AND epoch < CAST(sqlc.arg(until) AS bigint));

-- name: BreachesSince :many
SELECT * FROM freeze_breaches WHERE source = sqlc.arg(source) AND epoch >= CAST(sqlc.arg(since) AS bigint);

-- name: StrayLandingsOfLane :many
SELECT * FROM stray_landings WHERE source = sqlc.arg(source) AND lane = CAST(sqlc.arg(lane) AS text);

-- name: ObjectsHeldBetween :many
-- Comparing an object's least and greatest lane tells whether it has several, without sorting them. The query avoids
-- HAVING, in which sqlc drops a SQLite parameter.
WITH spans AS (
    SELECT a.object_key, a.lane, a.last_epoch FROM hold_spans AS a
    WHERE a.source = sqlc.arg(source) AND a.closed_epoch >= CAST(sqlc.arg(since) AS bigint) AND coalesce(a.opened_epoch, 0) < CAST(sqlc.arg(until) AS bigint)
    UNION ALL
    SELECT b.object_key, b.lane, b.last_epoch FROM hold_spans AS b
    WHERE b.source = sqlc.arg(source) AND b.closed_epoch IS NULL AND coalesce(b.opened_epoch, 0) < CAST(sqlc.arg(until) AS bigint)
),
held AS (
    SELECT object_key, CAST(CASE WHEN min(lane) = max(lane) THEN 1 ELSE 2 END AS bigint) AS lanes, CAST(coalesce(max(last_epoch), 0) AS bigint) AS latest
    FROM spans GROUP BY object_key
)
SELECT object_key, lanes, latest FROM held WHERE lanes >= CAST(sqlc.arg(fewest) AS bigint);
