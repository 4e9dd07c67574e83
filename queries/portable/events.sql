-- These queries load events, each through the index that suits its filter. The parameter verbs is empty for any verb,
-- or is a list written as |A|B|.
-- Each substr() repeats the expression of a Postgres index.

-- name: LatestEvents :many
-- This query may scan every event, so a looser test of the verb, which costs half as much, comes before the exact one.
SELECT * FROM events
WHERE source = sqlc.arg(source)
    AND sort_epoch >= sqlc.arg(since) AND sort_epoch < sqlc.arg(until)
    AND (CAST(sqlc.arg(verbs) AS text) = '' OR replace(CAST(sqlc.arg(verbs) AS text), verb, '') <> CAST(sqlc.arg(verbs) AS text))
    AND (CAST(sqlc.arg(verbs) AS text) = '' OR replace(CAST(sqlc.arg(verbs) AS text), '|' || verb || '|', '') <> CAST(sqlc.arg(verbs) AS text))
ORDER BY sort_epoch DESC, record_id DESC LIMIT CAST(sqlc.arg(most) AS bigint);

-- name: Milestones :many
-- The verbs are the same as register.MilestoneVerbs, and they repeat the condition of an index.
SELECT * FROM events
WHERE source = sqlc.arg(source) AND sort_epoch >= sqlc.arg(since) AND sort_epoch < sqlc.arg(until)
    AND (verb = 'TAKEOVER' OR verb = 'RULED' OR verb = 'STARTED' OR verb = 'ENDED' OR verb = 'RETIRED');

-- name: LatestEventsInRepo :many
SELECT * FROM events
WHERE source = sqlc.arg(source)
    AND repo = CAST(sqlc.arg(repo) AS text) AND substr(repo, 1, 200) = substr(CAST(sqlc.arg(repo) AS text), 1, 200)
    AND sort_epoch >= sqlc.arg(since) AND sort_epoch < sqlc.arg(until)
    AND (CAST(sqlc.arg(verbs) AS text) = '' OR replace(CAST(sqlc.arg(verbs) AS text), '|' || verb || '|', '') <> CAST(sqlc.arg(verbs) AS text))
ORDER BY sort_epoch DESC, record_id DESC LIMIT CAST(sqlc.arg(most) AS bigint);

-- name: LatestEventsOfLane :many
SELECT * FROM events
WHERE source = sqlc.arg(source)
    AND lane = CAST(sqlc.arg(lane) AS text) AND substr(lane, 1, 200) = substr(CAST(sqlc.arg(lane) AS text), 1, 200)
    AND (CAST(sqlc.arg(repo) AS text) = '' OR repo = CAST(sqlc.arg(repo) AS text))
    AND sort_epoch >= sqlc.arg(since) AND sort_epoch < sqlc.arg(until)
    AND (CAST(sqlc.arg(verbs) AS text) = '' OR replace(CAST(sqlc.arg(verbs) AS text), '|' || verb || '|', '') <> CAST(sqlc.arg(verbs) AS text))
ORDER BY sort_epoch DESC, record_id DESC LIMIT CAST(sqlc.arg(most) AS bigint);

-- name: LatestEventsOnObject :many
SELECT * FROM events
WHERE source = sqlc.arg(source)
    AND object_key = CAST(sqlc.arg(object_key) AS text)
    AND (CAST(sqlc.arg(lane) AS text) = '' OR lane = CAST(sqlc.arg(lane) AS text))
    AND (CAST(sqlc.arg(repo) AS text) = '' OR repo = CAST(sqlc.arg(repo) AS text))
    AND sort_epoch >= sqlc.arg(since) AND sort_epoch < sqlc.arg(until)
    AND (CAST(sqlc.arg(verbs) AS text) = '' OR replace(CAST(sqlc.arg(verbs) AS text), '|' || verb || '|', '') <> CAST(sqlc.arg(verbs) AS text))
ORDER BY sort_epoch DESC, record_id DESC LIMIT CAST(sqlc.arg(most) AS bigint);

-- name: OtherSpellingsOfObject :many
SELECT DISTINCT CAST(object AS text) AS object FROM events
WHERE source = sqlc.arg(source) AND object_key = CAST(sqlc.arg(object_key) AS text) AND object <> object_key;

-- name: ReposOfEvents :many
SELECT DISTINCT CAST(repo AS text) AS repo FROM events WHERE source = sqlc.arg(source) AND repo IS NOT NULL;

-- name: VerbsOfEvents :many
SELECT DISTINCT verb FROM events WHERE source = sqlc.arg(source);

-- name: FilesActiveSince :many
SELECT DISTINCT file FROM events WHERE source = sqlc.arg(source) AND sort_epoch >= sqlc.arg(since);

-- name: CountClaims :many
SELECT lane, repo, verb, count(epoch) AS dated, count(*) AS total FROM events
WHERE source = sqlc.arg(source) AND sort_epoch >= sqlc.arg(since) AND sort_epoch < sqlc.arg(until)
    AND verb IN ('CLAIMED', 'TAKEOVER')
GROUP BY lane, repo, verb;

-- name: EventsLinkingIntoRepo :many
SELECT e.* FROM events AS e
WHERE e.source = sqlc.arg(source) AND e.record_id IN (
    SELECT l.event_id FROM links AS l
    WHERE l.source = sqlc.arg(source) AND l.other_repo = 1
        AND l.repo = CAST(sqlc.arg(repo) AS text) AND substr(l.repo, 1, 200) = substr(CAST(sqlc.arg(repo) AS text), 1, 200)
);

-- name: PresumedEvents :many
SELECT * FROM events
WHERE source = sqlc.arg(source) AND presumed IS NOT NULL AND sort_epoch >= sqlc.arg(since) AND sort_epoch < sqlc.arg(until);
