-- Schema 5: views for those who query the store, who wrote each source, and what a remedy must know.
-- `migrate` then fills the new columns, by deriving each register again from its stored lines.

-- +goose Up
ALTER TABLE lane_states ADD COLUMN row_session text;
ALTER TABLE lane_states ADD COLUMN own_session text;
ALTER TABLE lane_states ADD COLUMN forced_by text;
ALTER TABLE hold_spans ADD COLUMN last_epoch bigint;
ALTER TABLE landings ADD COLUMN recorded_late bigint NOT NULL DEFAULT 0;
ALTER TABLE landings ADD COLUMN object_key text;
ALTER TABLE landings ADD COLUMN presumed text;
ALTER TABLE freezes ADD COLUMN presumed text;
ALTER TABLE freezes ADD COLUMN renewed_utc text;
ALTER TABLE freeze_breaches ADD COLUMN presumed bigint NOT NULL DEFAULT 0;
ALTER TABLE derivations ADD COLUMN mirror bigint NOT NULL DEFAULT 0;
ALTER TABLE derivations ADD COLUMN origin text;
ALTER TABLE derivations ADD COLUMN workstation text;
ALTER TABLE derivations ADD COLUMN program_version text;
ALTER TABLE derivations ADD COLUMN register text;
ALTER TABLE derivations ADD COLUMN ancestors text;

CREATE VIEW current_holds AS
SELECT h.source, coalesce(p.lane, h.lane) AS lane, h.object, p.object_key, p.repo, h.verb,
    to_timestamp(p.last_epoch) AS since_at,
    to_timestamp(p.opened_epoch) AS first_at,
    h.file, h.ordinal
FROM holds AS h
LEFT JOIN hold_spans AS p ON p.source = h.source AND p.last_file = h.file AND p.last_ordinal = h.ordinal AND p.closed = 0;

CREATE VIEW freeze_history AS
SELECT source, lane, repo, state, reason,
    to_timestamp(opened_epoch) AS opened_at,
    to_timestamp(closed_epoch) AS closed_at,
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
    to_timestamp(least(c.own_claim, c.linked_claim)) AS claimed_at,
    to_timestamp(c.opened_epoch) AS opened_at,
    to_timestamp(c.timed_epoch) AS landing_at,
    to_timestamp(c.landed_epoch) AS landed_at
FROM claimed AS c;

-- The one description of every table, view and column: `go generate` writes docs/schema.md from these COMMENTs, and fails
-- on a column that has none. A column of '' is the relation itself, and a relation of '*' is each that does not describe that column.
-- It is one statement, since the store is locked for each round trip. The ledger's tables may have another owner, who alone may comment.
-- +goose StatementBegin
DO $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
    WITH described (relation, column_name, meaning) AS (VALUES
        ('*', 'source', 'The register, inventory or ledger that the row is of, such as register:acme/wip'),
        ('*', 'record_id', 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself'),
        ('*', 'digest', 'A hash of the row''s own columns'),
        ('*', 'provenance', 'The commit at which the row was last written. In worktrees it is the inventory line''s own last field'),
        ('*', 'indexed_utc', 'When the row was last written'),
        ('*', 'schema_version', 'The schema under which the row was last written'),

        ('current_holds', '', 'Each row of holds, with present names and real times. It covers every register'),
        ('current_holds', 'lane', 'The lane''s present name'),
        ('current_holds', 'object', 'The object, as the line writes it'),
        ('current_holds', 'object_key', 'The same for every spelling of the object'),
        ('current_holds', 'repo', 'The repository, in lower case and through its alias'),
        ('current_holds', 'verb', 'That of the lane''s last line on the object'),
        ('current_holds', 'since_at', 'The time of that line'),
        ('current_holds', 'first_at', 'The time of the line that began the lane''s stint on the object'),
        ('current_holds', 'file', 'The path of the line''s file'),
        ('current_holds', 'ordinal', 'The line''s number in its file, from 1'),

        ('freeze_history', '', 'Each freeze, open or over, with real times. It covers every register'),
        ('freeze_history', 'lane', 'The lane''s present name'),
        ('freeze_history', 'repo', 'The repository, in lower case and through its alias'),
        ('freeze_history', 'state', 'open, released, withdrawn or expired'),
        ('freeze_history', 'reason', 'The words of its HOLD'),
        ('freeze_history', 'opened_at', 'The time of its HOLD'),
        ('freeze_history', 'closed_at', 'The time of the line that ended it'),
        ('freeze_history', 'seconds', 'How long it lasted, never below 0; NULL while it is open'),

        ('pull_requests', '', 'Each landing that is open or landed, with the times of its pull request''s way there, by its own register''s lines'),
        ('pull_requests', 'lane', 'The lane''s present name'),
        ('pull_requests', 'repo', 'The repository, in lower case and through its alias'),
        ('pull_requests', 'pr', 'The pull request''s number, as the LANDING writes it'),
        ('pull_requests', 'object_key', 'The same for every spelling of the object'),
        ('pull_requests', 'state', 'open or landed'),
        ('pull_requests', 'attempts', 'How many LANDING lines it has'),
        ('pull_requests', 'claimed_at', 'The lane''s first CLAIMED or TAKEOVER of it, or of what its OPENED links it to, that is not after that OPENED'),
        ('pull_requests', 'opened_at', 'The lane''s first OPENED of it, or else any lane''s'),
        ('pull_requests', 'landing_at', 'Its first attempt since any withdrawal'),
        ('pull_requests', 'landed_at', 'Its LANDED; NULL if that was recorded late'),

        ('holds', '', 'The log line behind each thing that is held now, by the toolkit''s rules, in file order'),
        ('holds', 'lane', 'The lane of the log, which may be an old name'),
        ('holds', 'object', 'The object, as the line writes it'),
        ('holds', 'verb', 'CLAIMED, TAKEOVER, OPENED, LANDING or WITHDRAWN'),
        ('holds', 'utc', 'The line''s stamp'),
        ('holds', 'session', 'The line''s session'),
        ('holds', 'file', 'The path of the line''s file'),
        ('holds', 'ordinal', 'The line''s number in its file, from 1'),

        ('lane_states', '', 'Each lane'),
        ('lane_states', 'lane', 'The lane''s present name'),
        ('lane_states', 'state', 'Its last state verb, else its row''s word with (row), else NO LOG'),
        ('lane_states', 'state_utc', 'The stamp of that state'),
        ('lane_states', 'last_utc', 'The greatest usable stamp among its own lines, in a log or in LANES.md'),
        ('lane_states', 'last_epoch', 'last_utc in Unix seconds, or NULL if it is not in the calendar'),
        ('lane_states', 'home', 'Its home, in lower case and through its alias'),
        ('lane_states', 'workstation', 'That of its row, else of its last state line'),
        ('lane_states', 'closed', '1 if it has ended, or is retired or archived'),
        ('lane_states', 'archived', '1 if its row is in the archive'),
        ('lane_states', 'home_spelling', 'The indexer''s own: home, in its usual case'),
        ('lane_states', 'state_file', 'The log that has its last state line'),
        ('lane_states', 'state_ordinal', 'That line''s number'),
        ('lane_states', 'reason', 'That line''s own words, cut at 160 bytes'),
        ('lane_states', 'row_session', 'The last id in its row, unless that is archived'),
        ('lane_states', 'own_session', 'The session of its own last line'),
        ('lane_states', 'forced_by', 'Who forced its pause, if it is paused by force'),

        ('hold_spans', '', 'Each stint of a lane on an object, until its own next line there that is not open. A displaced lane''s stays open: holds says who holds'),
        ('hold_spans', 'lane', 'The lane''s present name'),
        ('hold_spans', 'object', 'The object, as the lines write it'),
        ('hold_spans', 'repo', 'The repository, in lower case and through its alias'),
        ('hold_spans', 'first_verb', 'That of its first line'),
        ('hold_spans', 'last_verb', 'That of its last line'),
        ('hold_spans', 'opened_utc', 'The stamp of its first line'),
        ('hold_spans', 'closed_utc', 'The stamp of the line that ended it'),
        ('hold_spans', 'opened_epoch', 'opened_utc in Unix seconds, or NULL if it is not in the calendar'),
        ('hold_spans', 'closed_epoch', 'closed_utc in Unix seconds, or NULL if it is not in the calendar'),
        ('hold_spans', 'closed', '1 once it has ended'),
        ('hold_spans', 'object_key', 'The same for every spelling of the object'),
        ('hold_spans', 'last_file', 'The log that has its last line'),
        ('hold_spans', 'last_ordinal', 'That line''s number'),
        ('hold_spans', 'last_line_id', 'The indexer''s own: that line''s id in log_lines'),
        ('hold_spans', 'has_opened', '1 if the lane wrote OPENED on the object'),
        ('hold_spans', 'mentioned', '1 if a later OPENED in its log names the object'),
        ('hold_spans', 'last_epoch', 'Its last line''s stamp in Unix seconds, or NULL if it is not in the calendar'),

        ('landings', '', 'Each landing from its first attempt, and each unpaired LANDED'),
        ('landings', 'lane', 'The lane''s present name'),
        ('landings', 'repo', 'The repository, in lower case and through its alias'),
        ('landings', 'pr', 'The pull request''s number, as it is written'),
        ('landings', 'state', 'open, landed, unpaired or, on a mirror, expired'),
        ('landings', 'attempts', 'How many LANDING lines it has'),
        ('landings', 'tip', 'The commit that its LANDED names'),
        ('landings', 'opened_utc', 'The stamp of its first attempt'),
        ('landings', 'closed_utc', 'The stamp of the line that closed it'),
        ('landings', 'opened_epoch', 'opened_utc in Unix seconds, or NULL if it is not in the calendar'),
        ('landings', 'closed_epoch', 'closed_utc in Unix seconds, or NULL if it is not in the calendar'),
        ('landings', 'written_lane', 'The indexer''s own: the lane as the line writes it'),
        ('landings', 'repo_spelling', 'The indexer''s own: repo, in its usual case'),
        ('landings', 'attempt_utc', 'The indexer''s own: the stamp of its last attempt'),
        ('landings', 'ordinal', 'The indexer''s own: the line of its last attempt'),
        ('landings', 'note', 'The indexer''s own: what landings prints beside it'),
        ('landings', 'timed_epoch', 'Its first attempt since any withdrawal in Unix seconds, or NULL if it is not in the calendar'),
        ('landings', 'withdrawn', '1 if it was withdrawn after its last attempt'),
        ('landings', 'reason', 'The words of its last attempt, cut at 160 bytes'),
        ('landings', 'recorded_late', '1 if its LANDED was recorded late, so that closed_utc is not when it merged'),
        ('landings', 'object_key', 'The same for every spelling of the pull request; NULL with no repository'),
        ('landings', 'presumed', 'The indexer''s own: what else a person would read as its repository, before any alias'),

        ('freezes', '', 'Each freeze'),
        ('freezes', 'lane', 'The lane''s present name'),
        ('freezes', 'repo', 'The repository, in lower case and through its alias'),
        ('freezes', 'state', 'open, released, withdrawn or expired'),
        ('freezes', 'opened_utc', 'The stamp of its HOLD'),
        ('freezes', 'closed_utc', 'The stamp of the line that ended it'),
        ('freezes', 'opened_epoch', 'opened_utc in Unix seconds, or NULL if it is not in the calendar'),
        ('freezes', 'closed_epoch', 'closed_utc in Unix seconds, or NULL if it is not in the calendar'),
        ('freezes', 'written_lane', 'The indexer''s own: the lane as the line writes it'),
        ('freezes', 'repo_spelling', 'The indexer''s own: repo, in its usual case'),
        ('freezes', 'ordinal', 'The indexer''s own: the line of its first HOLD'),
        ('freezes', 'last_hold_ordinal', 'The indexer''s own: the line of its last HOLD'),
        ('freezes', 'note', 'The indexer''s own: what landings prints beside it'),
        ('freezes', 'reason', 'The words of its HOLD, cut at 160 bytes'),
        ('freezes', 'presumed', 'The indexer''s own: what else a person would read as its repositories, before any alias'),
        ('freezes', 'renewed_utc', 'The stamp of its last HOLD (refresh) that has one in the calendar'),

        ('queued_freezes', '', 'Each lane that is queued on a repository now'),
        ('queued_freezes', 'lane', 'The lane''s present name'),
        ('queued_freezes', 'repo', 'The repository, in lower case and through its alias'),
        ('queued_freezes', 'utc', 'The stamp of its QUEUED-HOLD'),
        ('queued_freezes', 'ordinal', 'The line''s number in LANES.md'),

        ('events', '', 'Each readable log line, and each landing or freeze line'),
        ('events', 'utc', 'The line''s stamp'),
        ('events', 'epoch', 'utc in Unix seconds, or NULL if it is not in the calendar'),
        ('events', 'lane', 'The lane''s present name'),
        ('events', 'verb', 'The line''s verb or kind'),
        ('events', 'object', 'The object as it is written; for a landing, repo#pr'),
        ('events', 'repo', 'The object''s repository, in lower case and through its alias; for a line about the lane, its home'),
        ('events', 'text', 'What the line says after its object'),
        ('events', 'file', 'The path of the line''s file'),
        ('events', 'ordinal', 'The line''s number in its file, from 1'),
        ('events', 'sort_epoch', 'The indexer''s own: epoch, or else that of the line before it'),
        ('events', 'object_key', 'The same for every spelling of the object'),

        ('links', '', 'Each object among a readable log line''s payload'),
        ('links', 'lane', 'The lane''s present name'),
        ('links', 'verb', 'The line''s verb'),
        ('links', 'subject', 'The line''s own object, as it is written'),
        ('links', 'object', 'The object in the payload, in lower case'),
        ('links', 'repo', 'That object''s repository'),
        ('links', 'file', 'The path of the line''s file'),
        ('links', 'ordinal', 'The line''s number in its file, from 1'),
        ('links', 'epoch', 'The line''s stamp in Unix seconds, or NULL if it is not in the calendar'),
        ('links', 'subject_key', 'The object_key of subject'),
        ('links', 'object_key', 'The same for every spelling of the object'),
        ('links', 'other_repo', 'The indexer''s own: 1 if repo is not that of the line''s event'),
        ('links', 'event_id', 'The indexer''s own: the line''s id in events'),

        ('freeze_breaches', '', 'Each LANDED inside another lane''s freeze in its own register, unless it was recorded late'),
        ('freeze_breaches', 'lane', 'The lane''s present name'),
        ('freeze_breaches', 'repo', 'The repository, in lower case and through its alias'),
        ('freeze_breaches', 'pr', 'The pull request''s number'),
        ('freeze_breaches', 'utc', 'The line''s stamp'),
        ('freeze_breaches', 'epoch', 'utc in Unix seconds, or NULL if it is not in the calendar'),
        ('freeze_breaches', 'ordinal', 'The line''s number in LANES.md'),
        ('freeze_breaches', 'frozen_by', 'The lane of the oldest such freeze'),
        ('freeze_breaches', 'freeze_ordinal', 'The line of that freeze''s HOLD'),
        ('freeze_breaches', 'reason', 'That HOLD''s words'),
        ('freeze_breaches', 'presumed', '1 if the two lines are only presumed to mean one repository'),

        ('stray_landings', '', 'Each LANDED that closed no landing'),
        ('stray_landings', 'lane', 'The lane''s present name'),
        ('stray_landings', 'repo', 'The repository, in lower case and through its alias'),
        ('stray_landings', 'pr', 'The pull request''s number'),
        ('stray_landings', 'epoch', 'The line''s stamp in Unix seconds, or NULL if it is not in the calendar'),
        ('stray_landings', 'ordinal', 'The line''s number in LANES.md'),

        ('lost_lines', '', 'Each line that does not count, names something, and has not been made good'),
        ('lost_lines', 'file', 'The path of the line''s file'),
        ('lost_lines', 'ordinal', 'The line''s number in its file, from 1'),
        ('lost_lines', 'lane', 'The lane''s present name, or empty if the line names none'),
        ('lost_lines', 'subject', 'What a later line must be about in order to make it good'),

        ('lane_sessions', '', 'Each turn of a lane''s own lines to another session'),
        ('lane_sessions', 'lane', 'The lane''s present name'),
        ('lane_sessions', 'session', 'The session''s id, in lower case'),

        ('register_problems', '', 'Each flaw of a line or a file, besides being unreadable'),
        ('register_problems', 'file', 'The path of the line''s file'),
        ('register_problems', 'ordinal', 'The line''s number in its file, from 1'),
        ('register_problems', 'kind', 'As check names it, such as near-miss or crlf'),
        ('register_problems', 'problem', 'What is wrong, and what to do'),
        ('register_problems', 'raw', 'The line; empty for a flaw of the whole file'),

        ('repo_aliases', '', 'Each repository alias'),
        ('repo_aliases', 'alias', 'The alias, in lower case'),
        ('repo_aliases', 'repo', 'What it stands for, in lower case'),
        ('repo_aliases', 'origin', 'register or toolkit: whose repos.tsv has it'),
        ('repo_aliases', 'repo_spelling', 'The indexer''s own: repo, as it is written'),

        ('source_files', '', 'Each file of a register. Its record_id is its path'),
        ('source_files', 'kind', 'register, archive, aliases or log'),
        ('source_files', 'lane', 'A log''s lane'),
        ('source_files', 'ls_order', 'A log''s place in git''s order, from 0'),
        ('source_files', 'blob_sha', 'The file''s blob'),
        ('source_files', 'line_count', 'Its line feeds, plus one'),
        ('source_files', 'unreadable_count', 'How many of a log''s lines are unreadable'),

        ('lanes', '', 'Each row, archived row, and log with no row. Its record_id is the name; a repeat adds ~register:ordinal or ~archive:ordinal'),
        ('lanes', 'lane', 'The name'),
        ('lanes', 'aliases', 'A JSON list of its old names'),
        ('lanes', 'home', 'The last home that a STARTED or RESUMED names, as it is written'),
        ('lanes', 'workstation', 'The row''s third cell'),
        ('lanes', 'started_utc', 'The row''s fourth cell'),
        ('lanes', 'handoff_path', 'The row''s sixth cell'),
        ('lanes', 'state_phrase', 'The row''s last cell; NULL if the row does not split into seven'),
        ('lanes', 'objects_cell', 'The row''s fifth cell'),
        ('lanes', 'session_ids', 'A JSON list of the ids in the row''s second cell'),
        ('lanes', 'last_session', 'The last of those, else the session of its last PAUSED or RESUMED'),
        ('lanes', 'archived', '1 if the row is in the archive'),
        ('lanes', 'owner', 'managed and its owner, legacy, or unknown'),
        ('lanes', 'row_file', 'The row''s file'),
        ('lanes', 'row_ordinal', 'The row''s line'),
        ('lanes', 'row_text', 'The row as it is, with any CR or BOM'),

        ('log_lines', '', 'Each log line that is not blank or a comment. Its record_id is lane:ordinal, or file:ordinal if that is taken. An absent part of a readable line is empty; an unreadable one has NULL for all its parts'),
        ('log_lines', 'lane', 'The lane of the log, which may be an old name'),
        ('log_lines', 'file', 'The path of the line''s file'),
        ('log_lines', 'ordinal', 'The line''s number in its file, from 1'),
        ('log_lines', 'verb', 'The verb'),
        ('log_lines', 'session', 'The session''s id'),
        ('log_lines', 'workstation', 'What follows the @'),
        ('log_lines', 'utc', 'The stamp'),
        ('log_lines', 'object', 'The object, as it is written'),
        ('log_lines', 'ref', 'The arrow before the payload'),
        ('log_lines', 'payload', 'What follows the arrow'),
        ('log_lines', 'payload_fields', 'The payload''s fields, as a JSON object'),
        ('log_lines', 'free_text', 'What follows the second dash'),
        ('log_lines', 'written_lane', 'The lane that the line itself names'),
        ('log_lines', 'unreadable', '1 if the line fails the grammar'),
        ('log_lines', 'unreadable_why', 'The toolkit''s reason for that'),
        ('log_lines', 'raw', 'The line as it is, with any CR or BOM'),

        ('register_lines', '', 'Each landing or freeze line of LANES.md. Its record_id is its ordinal, and no alias is applied'),
        ('register_lines', 'kind', 'LANDING, LANDED, HOLD, HOLD RELEASED, LANDING WITHDRAWN, LANDING EXPIRED, HOLD (refresh), HOLD (run id), HOLD WITHDRAWN, HOLD EXPIRED or QUEUED-HOLD'),
        ('register_lines', 'lane', 'The lane, as it is written'),
        ('register_lines', 'repo', 'The repository, as it is written'),
        ('register_lines', 'pr', 'The pull request''s number'),
        ('register_lines', 'tip', 'The commit that the line names'),
        ('register_lines', 'utc', 'The stamp'),
        ('register_lines', 'session', 'The session''s id'),
        ('register_lines', 'ordinal', 'The line''s number in LANES.md'),
        ('register_lines', 'raw', 'The line as it is, with any CR or BOM'),

        ('register_notes', '', 'Each other line of LANES.md that is not blank or a row. Its record_id is its ordinal'),
        ('register_notes', 'ordinal', 'The line''s number in LANES.md'),
        ('register_notes', 'raw', 'The line as it is, with any CR or BOM'),

        ('lane_aliases', '', 'Each line of aliases.tsv that is not blank. Its record_id is its ordinal'),
        ('lane_aliases', 'old_name', 'The lane''s old name'),
        ('lane_aliases', 'new_name', 'Its new one'),
        ('lane_aliases', 'utc', 'When it was renamed'),
        ('lane_aliases', 'ordinal', 'The line''s number in its file, from 1'),
        ('lane_aliases', 'raw', 'The line as it is, with any CR or BOM'),

        ('transcript_pointers', '', 'Each session in a row, and each PAUSED with a transcript. Its record_id is the id in lanes with :cell:position, or lane:log:ordinal'),
        ('transcript_pointers', 'lane', 'The lane'),
        ('transcript_pointers', 'kind', 'session-cell or paused'),
        ('transcript_pointers', 'transcript_id', 'The session, or the transcript that the line names'),
        ('transcript_pointers', 'agent', 'The agent that the line names'),
        ('transcript_pointers', 'position', 'Its place in the cell, from 1, or the line''s number'),
        ('transcript_pointers', 'workstation', 'The ledger''s: where the transcript is'),
        ('transcript_pointers', 'estate', 'The ledger''s: its estate'),
        ('transcript_pointers', 'profile_family', 'The ledger''s: its family of profiles'),
        ('transcript_pointers', 'resolved_store', 'The ledger''s: the store that has it'),
        ('transcript_pointers', 'project_key', 'The ledger''s: its project'),
        ('transcript_pointers', 'parent_uuid', 'The ledger''s: its parent session'),
        ('transcript_pointers', 'size_bytes', 'The ledger''s: its size'),
        ('transcript_pointers', 'sha256', 'The ledger''s: its checksum'),
        ('transcript_pointers', 'sealed_utc', 'The ledger''s: when it was sealed'),

        ('worktrees', '', 'Each tree of a workstation, with the record_id lane:path. A lane that could not be read has one row with an empty path, whose record_id ends in 0x1F and unread'),
        ('worktrees', 'workstation', 'Where it is'),
        ('worktrees', 'lane', 'Its lane'),
        ('worktrees', 'owner', 'The lane''s owner'),
        ('worktrees', 'path', 'Its folder'),
        ('worktrees', 'branch', 'Its branch; for an unread lane, the cause'),
        ('worktrees', 'base', 'The branch that it started from'),
        ('worktrees', 'lifecycle', 'The lane''s state, as the toolkit lists it'),
        ('worktrees', 'generation', 'The lane''s generation, which only grows'),
        ('worktrees', 'operation', 'What the toolkit is doing to it'),
        ('worktrees', 'writer_live', '1 if its writer is running'),
        ('worktrees', 'last_seen_utc', 'When it was last seen'),
        ('worktrees', 'last_commit', 'Its last commit'),
        ('worktrees', 'dirty_count', 'How many of its files are changed'),
        ('worktrees', 'unpushed_count', 'How many of its commits are not pushed'),
        ('worktrees', 'pr_number', 'Its branch''s pull request'),
        ('worktrees', 'pr_state', 'That pull request''s state'),

        ('swap_states', '', 'The ledger''s: each swap of a lane''s session. lanes-index never writes it'),
        ('swap_states', 'lane', 'The lane'),
        ('swap_states', 'parent_uuid', 'The parent session'),
        ('swap_states', 'generation', 'The lane''s generation'),
        ('swap_states', 'state', 'The state of the swap'),
        ('swap_states', 'observed_utc', 'When that was seen'),

        ('job_summaries', '', 'The ledger''s: each job of a lane. lanes-index never writes it'),
        ('job_summaries', 'lane', 'The lane'),
        ('job_summaries', 'job_id', 'The job'),
        ('job_summaries', 'result_summary', 'Its result'),
        ('job_summaries', 'observed_utc', 'When that was seen'),

        ('provenance', '', 'Where each source stands'),
        ('provenance', 'commit_sha', 'A register''s commit, or a fingerprint of an inventory''s rows'),
        ('provenance', 'generation', 'How often an inventory or a ledger has been written'),
        ('provenance', 'indexed_utc', 'When the source was last synced with a change'),
        ('provenance', 'schema_version', 'The schema at that time'),

        ('derivations', '', 'The indexer''s bookkeeping for each source. Rely only on workstation, program_version and register'),
        ('derivations', 'commit_sha', 'The indexer''s own: the commit whose rows were derived'),
        ('derivations', 'version', 'The indexer''s own: that of the rules. Below the program''s, the source is derived again; above it, left alone'),
        ('derivations', 'revision', 'The indexer''s own: a count of writes and repairs, for those that leave the commit alone'),
        ('derivations', 'rows_lost', 'The indexer''s own: 1 while a restored table or column awaits its rows'),
        ('derivations', 'memo', 'The indexer''s own: what the next sync needs in order to derive only new lines'),
        ('derivations', 'mirror', 'The indexer''s own: 1 if the commit has lanes/STORE'),
        ('derivations', 'origin', 'The indexer''s own: the origin, without credentials, of the checkout that was last read in full'),
        ('derivations', 'workstation', 'The workstation that last synced the source with a change'),
        ('derivations', 'program_version', 'The version of lanes-index that it ran'),
        ('derivations', 'register', 'The register that an inventory belongs to'),
        ('derivations', 'ancestors', 'The indexer''s own: the commits in its history at which other registers stood when it was last synced'),

        ('schema_version', '', 'One row, with the store''s schema'),
        ('schema_version', 'version', 'The schema'),
        ('schema_version', 'applied_utc', 'When the store reached it')
    )
    SELECT CASE WHEN part.column_name = ''
        THEN format('COMMENT ON %s %I IS %L', CASE c.relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END, c.relname, part.meaning)
        ELSE format('COMMENT ON COLUMN %I.%I IS %L', c.relname, part.column_name, part.meaning) END
    FROM described AS whole
    JOIN pg_catalog.pg_class AS c ON c.oid = to_regclass(whole.relation) AND pg_has_role(c.relowner, 'USAGE')
    JOIN described AS part ON part.relation IN (whole.relation, '*')
    WHERE whole.column_name = ''
        AND (part.column_name = '' OR EXISTS (SELECT 1 FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attname = part.column_name))
    ORDER BY part.relation <> '*'
    LOOP
        EXECUTE statement;
    END LOOP;
END
$$;
-- +goose StatementEnd

DELETE FROM schema_version;
INSERT INTO schema_version (version, applied_utc) VALUES (5, to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'));

-- +goose Down
-- The COMMENTs on what remains are left, since they hold for schema 4 too.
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
UPDATE schema_version SET version = 4, applied_utc = to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"');
