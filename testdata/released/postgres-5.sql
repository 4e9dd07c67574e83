CREATE TABLE lanes_index.hold_spans (
    source text NOT NULL,
    record_id text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL,
    object text NOT NULL,
    repo text,
    first_verb text NOT NULL,
    last_verb text NOT NULL,
    opened_utc text NOT NULL,
    closed_utc text,
    opened_epoch bigint,
    closed_epoch bigint,
    closed bigint NOT NULL,
    object_key text NOT NULL,
    last_file text NOT NULL,
    last_ordinal bigint NOT NULL,
    last_line_id text NOT NULL,
    has_opened bigint NOT NULL,
    mentioned bigint NOT NULL,
    last_epoch bigint
);
COMMENT ON TABLE lanes_index.hold_spans IS 'Each stint of a lane on an object, until its own next line there that is not open. A displaced lane''s stays open: holds says who holds';
COMMENT ON COLUMN lanes_index.hold_spans.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.hold_spans.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.hold_spans.lane IS 'The lane''s present name';
COMMENT ON COLUMN lanes_index.hold_spans.object IS 'The object, as the lines write it';
COMMENT ON COLUMN lanes_index.hold_spans.repo IS 'The repository, in lower case and through its alias';
COMMENT ON COLUMN lanes_index.hold_spans.first_verb IS 'That of its first line';
COMMENT ON COLUMN lanes_index.hold_spans.last_verb IS 'That of its last line';
COMMENT ON COLUMN lanes_index.hold_spans.opened_utc IS 'The stamp of its first line';
COMMENT ON COLUMN lanes_index.hold_spans.closed_utc IS 'The stamp of the line that ended it';
COMMENT ON COLUMN lanes_index.hold_spans.opened_epoch IS 'opened_utc in Unix seconds, or NULL if it is not in the calendar';
COMMENT ON COLUMN lanes_index.hold_spans.closed_epoch IS 'closed_utc in Unix seconds, or NULL if it is not in the calendar';
COMMENT ON COLUMN lanes_index.hold_spans.closed IS '1 once it has ended';
COMMENT ON COLUMN lanes_index.hold_spans.object_key IS 'The same for every spelling of the object';
COMMENT ON COLUMN lanes_index.hold_spans.last_file IS 'The log that has its last line';
COMMENT ON COLUMN lanes_index.hold_spans.last_ordinal IS 'That line''s number';
COMMENT ON COLUMN lanes_index.hold_spans.last_line_id IS 'The indexer''s own: that line''s id in log_lines';
COMMENT ON COLUMN lanes_index.hold_spans.has_opened IS '1 if the lane wrote OPENED on the object';
COMMENT ON COLUMN lanes_index.hold_spans.mentioned IS '1 if a later OPENED in its log names the object';
COMMENT ON COLUMN lanes_index.hold_spans.last_epoch IS 'Its last line''s stamp in Unix seconds, or NULL if it is not in the calendar';
CREATE TABLE lanes_index.log_lines (
    source text NOT NULL,
    record_id text NOT NULL,
    lane text,
    file text,
    ordinal bigint,
    verb text,
    session text,
    workstation text,
    utc text,
    object text,
    ref text,
    payload text,
    payload_fields text,
    free_text text,
    written_lane text,
    unreadable bigint,
    unreadable_why text,
    raw text,
    digest text NOT NULL,
    provenance text,
    indexed_utc text NOT NULL,
    schema_version integer NOT NULL
);
COMMENT ON TABLE lanes_index.log_lines IS 'Each log line that is not blank or a comment. Its record_id is lane:ordinal, or file:ordinal if that is taken. An absent part of a readable line is empty; an unreadable one has NULL for all its parts';
COMMENT ON COLUMN lanes_index.log_lines.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.log_lines.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.log_lines.lane IS 'The lane of the log, which may be an old name';
COMMENT ON COLUMN lanes_index.log_lines.file IS 'The path of the line''s file';
COMMENT ON COLUMN lanes_index.log_lines.ordinal IS 'The line''s number in its file, from 1';
COMMENT ON COLUMN lanes_index.log_lines.verb IS 'The verb';
COMMENT ON COLUMN lanes_index.log_lines.session IS 'The session''s id';
COMMENT ON COLUMN lanes_index.log_lines.workstation IS 'What follows the @';
COMMENT ON COLUMN lanes_index.log_lines.utc IS 'The stamp';
COMMENT ON COLUMN lanes_index.log_lines.object IS 'The object, as it is written';
COMMENT ON COLUMN lanes_index.log_lines.ref IS 'The arrow before the payload';
COMMENT ON COLUMN lanes_index.log_lines.payload IS 'What follows the arrow';
COMMENT ON COLUMN lanes_index.log_lines.payload_fields IS 'The payload''s fields, as a JSON object';
COMMENT ON COLUMN lanes_index.log_lines.free_text IS 'What follows the second dash';
COMMENT ON COLUMN lanes_index.log_lines.written_lane IS 'The lane that the line itself names';
COMMENT ON COLUMN lanes_index.log_lines.unreadable IS '1 if the line fails the grammar';
COMMENT ON COLUMN lanes_index.log_lines.unreadable_why IS 'The toolkit''s reason for that';
COMMENT ON COLUMN lanes_index.log_lines.raw IS 'The line as it is, with any CR or BOM';
COMMENT ON COLUMN lanes_index.log_lines.digest IS 'A hash of the row''s own columns';
COMMENT ON COLUMN lanes_index.log_lines.provenance IS 'The commit at which the row was last written. In worktrees it is the inventory line''s own last field';
COMMENT ON COLUMN lanes_index.log_lines.indexed_utc IS 'When the row was last written';
COMMENT ON COLUMN lanes_index.log_lines.schema_version IS 'The schema under which the row was last written';
CREATE VIEW lanes_index.holds AS
 WITH last_lines AS (
         SELECT DISTINCT ON ((log_lines.source COLLATE "C"), (log_lines.object COLLATE "C"), (lower((log_lines.lane COLLATE "C")))) log_lines.source,
            log_lines.lane,
            log_lines.object,
            log_lines.verb,
            log_lines.utc,
            log_lines.session,
            log_lines.file,
            log_lines.ordinal,
            log_lines.ref,
            log_lines.payload
           FROM lanes_index.log_lines
          WHERE ((log_lines.unreadable = 0) AND (substr(log_lines.object, 1, 5) <> 'lane:'::text))
          ORDER BY (log_lines.source COLLATE "C"), (log_lines.object COLLATE "C"), (lower((log_lines.lane COLLATE "C"))), (log_lines.file COLLATE "C") DESC, log_lines.ordinal DESC
        ), open_lines AS (
         SELECT last_lines.source,
            last_lines.lane,
            last_lines.object,
            last_lines.verb,
            last_lines.utc,
            last_lines.session,
            last_lines.file,
            last_lines.ordinal,
            lower((last_lines.lane COLLATE "C")) AS taker,
                CASE
                    WHEN ((last_lines.verb = 'TAKEOVER'::text) AND (last_lines.ref = '←'::text) AND (substr(last_lines.payload, 1, 5) = 'lane:'::text)) THEN lower((substr(last_lines.payload, 6) COLLATE "C"))
                    ELSE NULL::text
                END AS named,
            count(*) FILTER (WHERE (last_lines.verb = 'TAKEOVER'::text)) OVER (PARTITION BY last_lines.source, last_lines.object) AS takeovers
           FROM last_lines
          WHERE (last_lines.verb = ANY (ARRAY['CLAIMED'::text, 'TAKEOVER'::text, 'OPENED'::text, 'LANDING'::text, 'WITHDRAWN'::text]))
        ), namings AS (
         SELECT open_lines_1.source,
            open_lines_1.object,
            open_lines_1.named,
            count(*) OVER (PARTITION BY open_lines_1.source, open_lines_1.object, LEAST(open_lines_1.taker, open_lines_1.named), GREATEST(open_lines_1.taker, open_lines_1.named)) AS directions
           FROM open_lines open_lines_1
          WHERE (open_lines_1.named <> open_lines_1.taker)
        )
 SELECT open_lines.source,
    open_lines.lane,
    open_lines.object,
    open_lines.verb,
    open_lines.utc,
    open_lines.session,
    open_lines.file,
    open_lines.ordinal
   FROM open_lines
  WHERE ((open_lines.takeovers = 0) OR ((open_lines.verb = 'TAKEOVER'::text) AND (NOT ((open_lines.source, open_lines.object, open_lines.taker) IN ( SELECT namings.source,
            namings.object,
            namings.named
           FROM namings
          WHERE (namings.directions = 1))))))
  ORDER BY open_lines.source, (open_lines.file COLLATE "C"), open_lines.ordinal;
COMMENT ON VIEW lanes_index.holds IS 'The log line behind each thing that is held now, by the toolkit''s rules, in file order';
COMMENT ON COLUMN lanes_index.holds.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.holds.lane IS 'The lane of the log, which may be an old name';
COMMENT ON COLUMN lanes_index.holds.object IS 'The object, as the line writes it';
COMMENT ON COLUMN lanes_index.holds.verb IS 'CLAIMED, TAKEOVER, OPENED, LANDING or WITHDRAWN';
COMMENT ON COLUMN lanes_index.holds.utc IS 'The line''s stamp';
COMMENT ON COLUMN lanes_index.holds.session IS 'The line''s session';
COMMENT ON COLUMN lanes_index.holds.file IS 'The path of the line''s file';
COMMENT ON COLUMN lanes_index.holds.ordinal IS 'The line''s number in its file, from 1';
CREATE VIEW lanes_index.current_holds AS
 SELECT h.source,
    COALESCE(p.lane, h.lane) AS lane,
    h.object,
    p.object_key,
    p.repo,
    h.verb,
    to_timestamp((p.last_epoch)::double precision) AS since_at,
    to_timestamp((p.opened_epoch)::double precision) AS first_at,
    h.file,
    h.ordinal
   FROM (lanes_index.holds h
     LEFT JOIN lanes_index.hold_spans p ON (((p.source = h.source) AND (p.last_file = h.file) AND (p.last_ordinal = h.ordinal) AND (p.closed = 0))));
COMMENT ON VIEW lanes_index.current_holds IS 'Each row of holds, with present names and real times. It covers every register';
COMMENT ON COLUMN lanes_index.current_holds.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.current_holds.lane IS 'The lane''s present name';
COMMENT ON COLUMN lanes_index.current_holds.object IS 'The object, as the line writes it';
COMMENT ON COLUMN lanes_index.current_holds.object_key IS 'The same for every spelling of the object';
COMMENT ON COLUMN lanes_index.current_holds.repo IS 'The repository, in lower case and through its alias';
COMMENT ON COLUMN lanes_index.current_holds.verb IS 'That of the lane''s last line on the object';
COMMENT ON COLUMN lanes_index.current_holds.since_at IS 'The time of that line';
COMMENT ON COLUMN lanes_index.current_holds.first_at IS 'The time of the line that began the lane''s stint on the object';
COMMENT ON COLUMN lanes_index.current_holds.file IS 'The path of the line''s file';
COMMENT ON COLUMN lanes_index.current_holds.ordinal IS 'The line''s number in its file, from 1';
CREATE TABLE lanes_index.derivations (
    source text NOT NULL,
    commit_sha text NOT NULL,
    version bigint NOT NULL,
    revision bigint NOT NULL,
    rows_lost bigint NOT NULL,
    memo text NOT NULL,
    mirror bigint DEFAULT 0 NOT NULL,
    origin text,
    workstation text,
    program_version text,
    register text,
    ancestors text
);
COMMENT ON TABLE lanes_index.derivations IS 'The indexer''s bookkeeping for each source. Rely only on workstation, program_version and register';
COMMENT ON COLUMN lanes_index.derivations.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.derivations.commit_sha IS 'The indexer''s own: the commit whose rows were derived';
COMMENT ON COLUMN lanes_index.derivations.version IS 'The indexer''s own: that of the rules. Below the program''s, the source is derived again; above it, left alone';
COMMENT ON COLUMN lanes_index.derivations.revision IS 'The indexer''s own: a count of writes and repairs, for those that leave the commit alone';
COMMENT ON COLUMN lanes_index.derivations.rows_lost IS 'The indexer''s own: 1 while a restored table or column awaits its rows';
COMMENT ON COLUMN lanes_index.derivations.memo IS 'The indexer''s own: what the next sync needs in order to derive only new lines';
COMMENT ON COLUMN lanes_index.derivations.mirror IS 'The indexer''s own: 1 if the commit has lanes/STORE';
COMMENT ON COLUMN lanes_index.derivations.origin IS 'The indexer''s own: the origin, without credentials, of the checkout that was last read in full';
COMMENT ON COLUMN lanes_index.derivations.workstation IS 'The workstation that last synced the source with a change';
COMMENT ON COLUMN lanes_index.derivations.program_version IS 'The version of lanes-index that it ran';
COMMENT ON COLUMN lanes_index.derivations.register IS 'The register that an inventory belongs to';
COMMENT ON COLUMN lanes_index.derivations.ancestors IS 'The indexer''s own: the commits in its history at which other registers stood when it was last synced';
CREATE TABLE lanes_index.events (
    source text NOT NULL,
    record_id text NOT NULL COLLATE pg_catalog."C",
    utc text,
    epoch bigint,
    lane text,
    verb text NOT NULL,
    object text,
    repo text,
    text text NOT NULL,
    file text NOT NULL,
    ordinal bigint NOT NULL,
    sort_epoch bigint NOT NULL,
    object_key text
);
COMMENT ON TABLE lanes_index.events IS 'Each readable log line, and each landing or freeze line';
COMMENT ON COLUMN lanes_index.events.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.events.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.events.utc IS 'The line''s stamp';
COMMENT ON COLUMN lanes_index.events.epoch IS 'utc in Unix seconds, or NULL if it is not in the calendar';
COMMENT ON COLUMN lanes_index.events.lane IS 'The lane''s present name';
COMMENT ON COLUMN lanes_index.events.verb IS 'The line''s verb or kind';
COMMENT ON COLUMN lanes_index.events.object IS 'The object as it is written; for a landing, repo#pr';
COMMENT ON COLUMN lanes_index.events.repo IS 'The object''s repository, in lower case and through its alias; for a line about the lane, its home';
COMMENT ON COLUMN lanes_index.events.text IS 'What the line says after its object';
COMMENT ON COLUMN lanes_index.events.file IS 'The path of the line''s file';
COMMENT ON COLUMN lanes_index.events.ordinal IS 'The line''s number in its file, from 1';
COMMENT ON COLUMN lanes_index.events.sort_epoch IS 'The indexer''s own: epoch, or else that of the line before it';
COMMENT ON COLUMN lanes_index.events.object_key IS 'The same for every spelling of the object';
CREATE TABLE lanes_index.freeze_breaches (
    source text NOT NULL,
    record_id text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL,
    repo text NOT NULL,
    pr text NOT NULL,
    utc text,
    epoch bigint,
    ordinal bigint NOT NULL,
    frozen_by text NOT NULL,
    freeze_ordinal bigint NOT NULL,
    reason text,
    presumed bigint DEFAULT 0 NOT NULL
);
COMMENT ON TABLE lanes_index.freeze_breaches IS 'Each LANDED inside another lane''s freeze in its own register, unless it was recorded late';
COMMENT ON COLUMN lanes_index.freeze_breaches.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.freeze_breaches.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.freeze_breaches.lane IS 'The lane''s present name';
COMMENT ON COLUMN lanes_index.freeze_breaches.repo IS 'The repository, in lower case and through its alias';
COMMENT ON COLUMN lanes_index.freeze_breaches.pr IS 'The pull request''s number';
COMMENT ON COLUMN lanes_index.freeze_breaches.utc IS 'The line''s stamp';
COMMENT ON COLUMN lanes_index.freeze_breaches.epoch IS 'utc in Unix seconds, or NULL if it is not in the calendar';
COMMENT ON COLUMN lanes_index.freeze_breaches.ordinal IS 'The line''s number in LANES.md';
COMMENT ON COLUMN lanes_index.freeze_breaches.frozen_by IS 'The lane of the oldest such freeze';
COMMENT ON COLUMN lanes_index.freeze_breaches.freeze_ordinal IS 'The line of that freeze''s HOLD';
COMMENT ON COLUMN lanes_index.freeze_breaches.reason IS 'That HOLD''s words';
COMMENT ON COLUMN lanes_index.freeze_breaches.presumed IS '1 if the two lines are only presumed to mean one repository';
CREATE TABLE lanes_index.freezes (
    source text NOT NULL,
    record_id text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL,
    repo text,
    state text NOT NULL,
    opened_utc text,
    closed_utc text,
    opened_epoch bigint,
    closed_epoch bigint,
    written_lane text NOT NULL,
    repo_spelling text,
    ordinal bigint NOT NULL,
    last_hold_ordinal bigint NOT NULL,
    note text,
    reason text,
    presumed text,
    renewed_utc text
);
COMMENT ON TABLE lanes_index.freezes IS 'Each freeze';
COMMENT ON COLUMN lanes_index.freezes.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.freezes.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.freezes.lane IS 'The lane''s present name';
COMMENT ON COLUMN lanes_index.freezes.repo IS 'The repository, in lower case and through its alias';
COMMENT ON COLUMN lanes_index.freezes.state IS 'open, released, withdrawn or expired';
COMMENT ON COLUMN lanes_index.freezes.opened_utc IS 'The stamp of its HOLD';
COMMENT ON COLUMN lanes_index.freezes.closed_utc IS 'The stamp of the line that ended it';
COMMENT ON COLUMN lanes_index.freezes.opened_epoch IS 'opened_utc in Unix seconds, or NULL if it is not in the calendar';
COMMENT ON COLUMN lanes_index.freezes.closed_epoch IS 'closed_utc in Unix seconds, or NULL if it is not in the calendar';
COMMENT ON COLUMN lanes_index.freezes.written_lane IS 'The indexer''s own: the lane as the line writes it';
COMMENT ON COLUMN lanes_index.freezes.repo_spelling IS 'The indexer''s own: repo, in its usual case';
COMMENT ON COLUMN lanes_index.freezes.ordinal IS 'The indexer''s own: the line of its first HOLD';
COMMENT ON COLUMN lanes_index.freezes.last_hold_ordinal IS 'The indexer''s own: the line of its last HOLD';
COMMENT ON COLUMN lanes_index.freezes.note IS 'The indexer''s own: what landings prints beside it';
COMMENT ON COLUMN lanes_index.freezes.reason IS 'The words of its HOLD, cut at 160 bytes';
COMMENT ON COLUMN lanes_index.freezes.presumed IS 'The indexer''s own: what else a person would read as its repositories, before any alias';
COMMENT ON COLUMN lanes_index.freezes.renewed_utc IS 'The stamp of its last HOLD (refresh) that has one in the calendar';
CREATE VIEW lanes_index.freeze_history AS
 SELECT freezes.source,
    freezes.lane,
    freezes.repo,
    freezes.state,
    freezes.reason,
    to_timestamp((freezes.opened_epoch)::double precision) AS opened_at,
    to_timestamp((freezes.closed_epoch)::double precision) AS closed_at,
        CASE
            WHEN (freezes.closed_epoch < freezes.opened_epoch) THEN (0)::bigint
            ELSE (freezes.closed_epoch - freezes.opened_epoch)
        END AS seconds
   FROM lanes_index.freezes;
COMMENT ON VIEW lanes_index.freeze_history IS 'Each freeze, open or over, with real times. It covers every register';
COMMENT ON COLUMN lanes_index.freeze_history.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.freeze_history.lane IS 'The lane''s present name';
COMMENT ON COLUMN lanes_index.freeze_history.repo IS 'The repository, in lower case and through its alias';
COMMENT ON COLUMN lanes_index.freeze_history.state IS 'open, released, withdrawn or expired';
COMMENT ON COLUMN lanes_index.freeze_history.reason IS 'The words of its HOLD';
COMMENT ON COLUMN lanes_index.freeze_history.opened_at IS 'The time of its HOLD';
COMMENT ON COLUMN lanes_index.freeze_history.closed_at IS 'The time of the line that ended it';
COMMENT ON COLUMN lanes_index.freeze_history.seconds IS 'How long it lasted, never below 0; NULL while it is open';
CREATE TABLE lanes_index.goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE lanes_index.goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME lanes_index.goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE lanes_index.job_summaries (
    source text NOT NULL,
    record_id text NOT NULL,
    lane text,
    job_id text,
    result_summary text,
    observed_utc text,
    digest text NOT NULL,
    provenance text,
    indexed_utc text NOT NULL,
    schema_version integer NOT NULL
);
COMMENT ON TABLE lanes_index.job_summaries IS 'The ledger''s: each job of a lane. lanes-index never writes it';
COMMENT ON COLUMN lanes_index.job_summaries.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.job_summaries.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.job_summaries.lane IS 'The lane';
COMMENT ON COLUMN lanes_index.job_summaries.job_id IS 'The job';
COMMENT ON COLUMN lanes_index.job_summaries.result_summary IS 'Its result';
COMMENT ON COLUMN lanes_index.job_summaries.observed_utc IS 'When that was seen';
COMMENT ON COLUMN lanes_index.job_summaries.digest IS 'A hash of the row''s own columns';
COMMENT ON COLUMN lanes_index.job_summaries.provenance IS 'The commit at which the row was last written. In worktrees it is the inventory line''s own last field';
COMMENT ON COLUMN lanes_index.job_summaries.indexed_utc IS 'When the row was last written';
COMMENT ON COLUMN lanes_index.job_summaries.schema_version IS 'The schema under which the row was last written';
CREATE TABLE lanes_index.landings (
    source text NOT NULL,
    record_id text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL,
    repo text,
    pr text NOT NULL,
    state text NOT NULL,
    attempts bigint NOT NULL,
    tip text,
    opened_utc text,
    closed_utc text,
    opened_epoch bigint,
    closed_epoch bigint,
    written_lane text NOT NULL,
    repo_spelling text,
    attempt_utc text,
    ordinal bigint NOT NULL,
    note text,
    timed_epoch bigint,
    withdrawn bigint DEFAULT 0 NOT NULL,
    reason text,
    recorded_late bigint DEFAULT 0 NOT NULL,
    object_key text,
    presumed text
);
COMMENT ON TABLE lanes_index.landings IS 'Each landing from its first attempt, and each unpaired LANDED';
COMMENT ON COLUMN lanes_index.landings.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.landings.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.landings.lane IS 'The lane''s present name';
COMMENT ON COLUMN lanes_index.landings.repo IS 'The repository, in lower case and through its alias';
COMMENT ON COLUMN lanes_index.landings.pr IS 'The pull request''s number, as it is written';
COMMENT ON COLUMN lanes_index.landings.state IS 'open, landed, unpaired or, on a mirror, expired';
COMMENT ON COLUMN lanes_index.landings.attempts IS 'How many LANDING lines it has';
COMMENT ON COLUMN lanes_index.landings.tip IS 'The commit that its LANDED names';
COMMENT ON COLUMN lanes_index.landings.opened_utc IS 'The stamp of its first attempt';
COMMENT ON COLUMN lanes_index.landings.closed_utc IS 'The stamp of the line that closed it';
COMMENT ON COLUMN lanes_index.landings.opened_epoch IS 'opened_utc in Unix seconds, or NULL if it is not in the calendar';
COMMENT ON COLUMN lanes_index.landings.closed_epoch IS 'closed_utc in Unix seconds, or NULL if it is not in the calendar';
COMMENT ON COLUMN lanes_index.landings.written_lane IS 'The indexer''s own: the lane as the line writes it';
COMMENT ON COLUMN lanes_index.landings.repo_spelling IS 'The indexer''s own: repo, in its usual case';
COMMENT ON COLUMN lanes_index.landings.attempt_utc IS 'The indexer''s own: the stamp of its last attempt';
COMMENT ON COLUMN lanes_index.landings.ordinal IS 'The indexer''s own: the line of its last attempt';
COMMENT ON COLUMN lanes_index.landings.note IS 'The indexer''s own: what landings prints beside it';
COMMENT ON COLUMN lanes_index.landings.timed_epoch IS 'Its first attempt since any withdrawal in Unix seconds, or NULL if it is not in the calendar';
COMMENT ON COLUMN lanes_index.landings.withdrawn IS '1 if it was withdrawn after its last attempt';
COMMENT ON COLUMN lanes_index.landings.reason IS 'The words of its last attempt, cut at 160 bytes';
COMMENT ON COLUMN lanes_index.landings.recorded_late IS '1 if its LANDED was recorded late, so that closed_utc is not when it merged';
COMMENT ON COLUMN lanes_index.landings.object_key IS 'The same for every spelling of the pull request; NULL with no repository';
COMMENT ON COLUMN lanes_index.landings.presumed IS 'The indexer''s own: what else a person would read as its repository, before any alias';
CREATE TABLE lanes_index.lane_aliases (
    source text NOT NULL,
    record_id text NOT NULL,
    old_name text,
    new_name text,
    utc text,
    ordinal bigint,
    raw text,
    digest text NOT NULL,
    provenance text,
    indexed_utc text NOT NULL,
    schema_version integer NOT NULL
);
COMMENT ON TABLE lanes_index.lane_aliases IS 'Each line of aliases.tsv that is not blank. Its record_id is its ordinal';
COMMENT ON COLUMN lanes_index.lane_aliases.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.lane_aliases.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.lane_aliases.old_name IS 'The lane''s old name';
COMMENT ON COLUMN lanes_index.lane_aliases.new_name IS 'Its new one';
COMMENT ON COLUMN lanes_index.lane_aliases.utc IS 'When it was renamed';
COMMENT ON COLUMN lanes_index.lane_aliases.ordinal IS 'The line''s number in its file, from 1';
COMMENT ON COLUMN lanes_index.lane_aliases.raw IS 'The line as it is, with any CR or BOM';
COMMENT ON COLUMN lanes_index.lane_aliases.digest IS 'A hash of the row''s own columns';
COMMENT ON COLUMN lanes_index.lane_aliases.provenance IS 'The commit at which the row was last written. In worktrees it is the inventory line''s own last field';
COMMENT ON COLUMN lanes_index.lane_aliases.indexed_utc IS 'When the row was last written';
COMMENT ON COLUMN lanes_index.lane_aliases.schema_version IS 'The schema under which the row was last written';
CREATE TABLE lanes_index.lane_sessions (
    source text NOT NULL,
    record_id text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL,
    session text NOT NULL
);
COMMENT ON TABLE lanes_index.lane_sessions IS 'Each turn of a lane''s own lines to another session';
COMMENT ON COLUMN lanes_index.lane_sessions.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.lane_sessions.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.lane_sessions.lane IS 'The lane''s present name';
COMMENT ON COLUMN lanes_index.lane_sessions.session IS 'The session''s id, in lower case';
CREATE TABLE lanes_index.lane_states (
    source text NOT NULL,
    record_id text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL,
    state text NOT NULL,
    state_utc text,
    last_utc text,
    last_epoch bigint,
    home text,
    workstation text,
    closed bigint NOT NULL,
    archived bigint NOT NULL,
    home_spelling text,
    state_file text,
    state_ordinal bigint,
    reason text,
    row_session text,
    own_session text,
    forced_by text
);
COMMENT ON TABLE lanes_index.lane_states IS 'Each lane';
COMMENT ON COLUMN lanes_index.lane_states.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.lane_states.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.lane_states.lane IS 'The lane''s present name';
COMMENT ON COLUMN lanes_index.lane_states.state IS 'Its last state verb, else its row''s word with (row), else NO LOG';
COMMENT ON COLUMN lanes_index.lane_states.state_utc IS 'The stamp of that state';
COMMENT ON COLUMN lanes_index.lane_states.last_utc IS 'The greatest usable stamp among its own lines, in a log or in LANES.md';
COMMENT ON COLUMN lanes_index.lane_states.last_epoch IS 'last_utc in Unix seconds, or NULL if it is not in the calendar';
COMMENT ON COLUMN lanes_index.lane_states.home IS 'Its home, in lower case and through its alias';
COMMENT ON COLUMN lanes_index.lane_states.workstation IS 'That of its row, else of its last state line';
COMMENT ON COLUMN lanes_index.lane_states.closed IS '1 if it has ended, or is retired or archived';
COMMENT ON COLUMN lanes_index.lane_states.archived IS '1 if its row is in the archive';
COMMENT ON COLUMN lanes_index.lane_states.home_spelling IS 'The indexer''s own: home, in its usual case';
COMMENT ON COLUMN lanes_index.lane_states.state_file IS 'The log that has its last state line';
COMMENT ON COLUMN lanes_index.lane_states.state_ordinal IS 'That line''s number';
COMMENT ON COLUMN lanes_index.lane_states.reason IS 'That line''s own words, cut at 160 bytes';
COMMENT ON COLUMN lanes_index.lane_states.row_session IS 'The last id in its row, unless that is archived';
COMMENT ON COLUMN lanes_index.lane_states.own_session IS 'The session of its own last line';
COMMENT ON COLUMN lanes_index.lane_states.forced_by IS 'Who forced its pause, if it is paused by force';
CREATE TABLE lanes_index.lanes (
    source text NOT NULL,
    record_id text NOT NULL,
    lane text,
    aliases text,
    home text,
    workstation text,
    started_utc text,
    handoff_path text,
    state_phrase text,
    objects_cell text,
    session_ids text,
    last_session text,
    archived bigint,
    owner text,
    row_file text,
    row_ordinal bigint,
    row_text text,
    digest text NOT NULL,
    provenance text,
    indexed_utc text NOT NULL,
    schema_version integer NOT NULL
);
COMMENT ON TABLE lanes_index.lanes IS 'Each row, archived row, and log with no row. Its record_id is the name; a repeat adds ~register:ordinal or ~archive:ordinal';
COMMENT ON COLUMN lanes_index.lanes.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.lanes.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.lanes.lane IS 'The name';
COMMENT ON COLUMN lanes_index.lanes.aliases IS 'A JSON list of its old names';
COMMENT ON COLUMN lanes_index.lanes.home IS 'The last home that a STARTED or RESUMED names, as it is written';
COMMENT ON COLUMN lanes_index.lanes.workstation IS 'The row''s third cell';
COMMENT ON COLUMN lanes_index.lanes.started_utc IS 'The row''s fourth cell';
COMMENT ON COLUMN lanes_index.lanes.handoff_path IS 'The row''s sixth cell';
COMMENT ON COLUMN lanes_index.lanes.state_phrase IS 'The row''s last cell; NULL if the row does not split into seven';
COMMENT ON COLUMN lanes_index.lanes.objects_cell IS 'The row''s fifth cell';
COMMENT ON COLUMN lanes_index.lanes.session_ids IS 'A JSON list of the ids in the row''s second cell';
COMMENT ON COLUMN lanes_index.lanes.last_session IS 'The last of those, else the session of its last PAUSED or RESUMED';
COMMENT ON COLUMN lanes_index.lanes.archived IS '1 if the row is in the archive';
COMMENT ON COLUMN lanes_index.lanes.owner IS 'managed and its owner, legacy, or unknown';
COMMENT ON COLUMN lanes_index.lanes.row_file IS 'The row''s file';
COMMENT ON COLUMN lanes_index.lanes.row_ordinal IS 'The row''s line';
COMMENT ON COLUMN lanes_index.lanes.row_text IS 'The row as it is, with any CR or BOM';
COMMENT ON COLUMN lanes_index.lanes.digest IS 'A hash of the row''s own columns';
COMMENT ON COLUMN lanes_index.lanes.provenance IS 'The commit at which the row was last written. In worktrees it is the inventory line''s own last field';
COMMENT ON COLUMN lanes_index.lanes.indexed_utc IS 'When the row was last written';
COMMENT ON COLUMN lanes_index.lanes.schema_version IS 'The schema under which the row was last written';
CREATE TABLE lanes_index.links (
    source text NOT NULL,
    record_id text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL,
    verb text NOT NULL,
    subject text NOT NULL,
    object text NOT NULL,
    repo text NOT NULL,
    file text NOT NULL,
    ordinal bigint NOT NULL,
    epoch bigint,
    subject_key text NOT NULL,
    object_key text NOT NULL,
    other_repo bigint NOT NULL,
    event_id text NOT NULL COLLATE pg_catalog."C"
);
COMMENT ON TABLE lanes_index.links IS 'Each object among a readable log line''s payload';
COMMENT ON COLUMN lanes_index.links.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.links.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.links.lane IS 'The lane''s present name';
COMMENT ON COLUMN lanes_index.links.verb IS 'The line''s verb';
COMMENT ON COLUMN lanes_index.links.subject IS 'The line''s own object, as it is written';
COMMENT ON COLUMN lanes_index.links.object IS 'The object in the payload, in lower case';
COMMENT ON COLUMN lanes_index.links.repo IS 'That object''s repository';
COMMENT ON COLUMN lanes_index.links.file IS 'The path of the line''s file';
COMMENT ON COLUMN lanes_index.links.ordinal IS 'The line''s number in its file, from 1';
COMMENT ON COLUMN lanes_index.links.epoch IS 'The line''s stamp in Unix seconds, or NULL if it is not in the calendar';
COMMENT ON COLUMN lanes_index.links.subject_key IS 'The object_key of subject';
COMMENT ON COLUMN lanes_index.links.object_key IS 'The same for every spelling of the object';
COMMENT ON COLUMN lanes_index.links.other_repo IS 'The indexer''s own: 1 if repo is not that of the line''s event';
COMMENT ON COLUMN lanes_index.links.event_id IS 'The indexer''s own: the line''s id in events';
CREATE TABLE lanes_index.lost_lines (
    source text NOT NULL,
    record_id text NOT NULL COLLATE pg_catalog."C",
    file text NOT NULL,
    ordinal bigint NOT NULL,
    lane text NOT NULL,
    subject text NOT NULL
);
COMMENT ON TABLE lanes_index.lost_lines IS 'Each line that does not count, names something, and has not been made good';
COMMENT ON COLUMN lanes_index.lost_lines.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.lost_lines.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.lost_lines.file IS 'The path of the line''s file';
COMMENT ON COLUMN lanes_index.lost_lines.ordinal IS 'The line''s number in its file, from 1';
COMMENT ON COLUMN lanes_index.lost_lines.lane IS 'The lane''s present name, or empty if the line names none';
COMMENT ON COLUMN lanes_index.lost_lines.subject IS 'What a later line must be about in order to make it good';
CREATE TABLE lanes_index.provenance (
    source text NOT NULL,
    commit_sha text,
    generation bigint,
    indexed_utc text NOT NULL,
    schema_version integer NOT NULL
);
COMMENT ON TABLE lanes_index.provenance IS 'Where each source stands';
COMMENT ON COLUMN lanes_index.provenance.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.provenance.commit_sha IS 'A register''s commit, or a fingerprint of an inventory''s rows';
COMMENT ON COLUMN lanes_index.provenance.generation IS 'How often an inventory or a ledger has been written';
COMMENT ON COLUMN lanes_index.provenance.indexed_utc IS 'When the source was last synced with a change';
COMMENT ON COLUMN lanes_index.provenance.schema_version IS 'The schema at that time';
CREATE VIEW lanes_index.pull_requests AS
 WITH opened AS (
         SELECT l.source,
            l.lane,
            l.repo,
            l.pr,
            l.object_key,
            l.state,
            l.attempts,
            l.timed_epoch,
                CASE
                    WHEN (l.recorded_late = 0) THEN l.closed_epoch
                    ELSE NULL::bigint
                END AS landed_epoch,
            ( SELECT COALESCE(min(
                        CASE
                            WHEN (e.lane = l.lane) THEN e.epoch
                            ELSE NULL::bigint
                        END), min(e.epoch)) AS "coalesce"
                   FROM lanes_index.events e
                  WHERE ((e.source = l.source) AND (e.object_key = l.object_key) AND (e.verb = 'OPENED'::text))) AS opened_epoch
           FROM lanes_index.landings l
          WHERE (l.state = ANY (ARRAY['open'::text, 'landed'::text]))
        ), claimed AS (
         SELECT o.source,
            o.lane,
            o.repo,
            o.pr,
            o.object_key,
            o.state,
            o.attempts,
            o.opened_epoch,
            o.timed_epoch,
            o.landed_epoch,
            ( SELECT min(e.epoch) AS min
                   FROM lanes_index.events e
                  WHERE ((e.source = o.source) AND (e.object_key = o.object_key) AND (e.lane = o.lane) AND (e.verb = ANY (ARRAY['CLAIMED'::text, 'TAKEOVER'::text])) AND (e.epoch <= COALESCE(o.opened_epoch, e.epoch)))) AS own_claim,
            ( SELECT min(e.epoch) AS min
                   FROM (lanes_index.links k
                     CROSS JOIN lanes_index.events e)
                  WHERE ((k.source = o.source) AND (k.subject_key = o.object_key) AND (k.lane = o.lane) AND (k.verb = ANY (ARRAY['OPENED'::text, 'CLOSED'::text])) AND (k.verb = 'OPENED'::text) AND (e.source = k.source) AND (e.object_key = k.object_key) AND (e.lane = k.lane) AND (e.verb = ANY (ARRAY['CLAIMED'::text, 'TAKEOVER'::text])) AND (e.epoch <= COALESCE(o.opened_epoch, e.epoch)))) AS linked_claim
           FROM opened o
        )
 SELECT c.source,
    c.lane,
    c.repo,
    c.pr,
    c.object_key,
    c.state,
    c.attempts,
    to_timestamp((LEAST(c.own_claim, c.linked_claim))::double precision) AS claimed_at,
    to_timestamp((c.opened_epoch)::double precision) AS opened_at,
    to_timestamp((c.timed_epoch)::double precision) AS landing_at,
    to_timestamp((c.landed_epoch)::double precision) AS landed_at
   FROM claimed c;
COMMENT ON VIEW lanes_index.pull_requests IS 'Each landing that is open or landed, with the times of its pull request''s way there, by its own register''s lines';
COMMENT ON COLUMN lanes_index.pull_requests.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.pull_requests.lane IS 'The lane''s present name';
COMMENT ON COLUMN lanes_index.pull_requests.repo IS 'The repository, in lower case and through its alias';
COMMENT ON COLUMN lanes_index.pull_requests.pr IS 'The pull request''s number, as the LANDING writes it';
COMMENT ON COLUMN lanes_index.pull_requests.object_key IS 'The same for every spelling of the object';
COMMENT ON COLUMN lanes_index.pull_requests.state IS 'open or landed';
COMMENT ON COLUMN lanes_index.pull_requests.attempts IS 'How many LANDING lines it has';
COMMENT ON COLUMN lanes_index.pull_requests.claimed_at IS 'The lane''s first CLAIMED or TAKEOVER of it, or of what its OPENED links it to, that is not after that OPENED';
COMMENT ON COLUMN lanes_index.pull_requests.opened_at IS 'The lane''s first OPENED of it, or else any lane''s';
COMMENT ON COLUMN lanes_index.pull_requests.landing_at IS 'Its first attempt since any withdrawal';
COMMENT ON COLUMN lanes_index.pull_requests.landed_at IS 'Its LANDED; NULL if that was recorded late';
CREATE TABLE lanes_index.queued_freezes (
    source text NOT NULL,
    record_id text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL,
    repo text NOT NULL,
    utc text,
    ordinal bigint NOT NULL
);
COMMENT ON TABLE lanes_index.queued_freezes IS 'Each lane that is queued on a repository now';
COMMENT ON COLUMN lanes_index.queued_freezes.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.queued_freezes.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.queued_freezes.lane IS 'The lane''s present name';
COMMENT ON COLUMN lanes_index.queued_freezes.repo IS 'The repository, in lower case and through its alias';
COMMENT ON COLUMN lanes_index.queued_freezes.utc IS 'The stamp of its QUEUED-HOLD';
COMMENT ON COLUMN lanes_index.queued_freezes.ordinal IS 'The line''s number in LANES.md';
CREATE TABLE lanes_index.register_lines (
    source text NOT NULL,
    record_id text NOT NULL,
    kind text,
    lane text,
    repo text,
    pr text,
    tip text,
    utc text,
    session text,
    ordinal bigint,
    raw text,
    digest text NOT NULL,
    provenance text,
    indexed_utc text NOT NULL,
    schema_version integer NOT NULL
);
COMMENT ON TABLE lanes_index.register_lines IS 'Each landing or freeze line of LANES.md. Its record_id is its ordinal, and no alias is applied';
COMMENT ON COLUMN lanes_index.register_lines.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.register_lines.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.register_lines.kind IS 'LANDING, LANDED, HOLD, HOLD RELEASED, LANDING WITHDRAWN, LANDING EXPIRED, HOLD (refresh), HOLD (run id), HOLD WITHDRAWN, HOLD EXPIRED or QUEUED-HOLD';
COMMENT ON COLUMN lanes_index.register_lines.lane IS 'The lane, as it is written';
COMMENT ON COLUMN lanes_index.register_lines.repo IS 'The repository, as it is written';
COMMENT ON COLUMN lanes_index.register_lines.pr IS 'The pull request''s number';
COMMENT ON COLUMN lanes_index.register_lines.tip IS 'The commit that the line names';
COMMENT ON COLUMN lanes_index.register_lines.utc IS 'The stamp';
COMMENT ON COLUMN lanes_index.register_lines.session IS 'The session''s id';
COMMENT ON COLUMN lanes_index.register_lines.ordinal IS 'The line''s number in LANES.md';
COMMENT ON COLUMN lanes_index.register_lines.raw IS 'The line as it is, with any CR or BOM';
COMMENT ON COLUMN lanes_index.register_lines.digest IS 'A hash of the row''s own columns';
COMMENT ON COLUMN lanes_index.register_lines.provenance IS 'The commit at which the row was last written. In worktrees it is the inventory line''s own last field';
COMMENT ON COLUMN lanes_index.register_lines.indexed_utc IS 'When the row was last written';
COMMENT ON COLUMN lanes_index.register_lines.schema_version IS 'The schema under which the row was last written';
CREATE TABLE lanes_index.register_notes (
    source text NOT NULL,
    record_id text NOT NULL,
    ordinal bigint,
    raw text,
    digest text NOT NULL,
    provenance text,
    indexed_utc text NOT NULL,
    schema_version integer NOT NULL
);
COMMENT ON TABLE lanes_index.register_notes IS 'Each other line of LANES.md that is not blank or a row. Its record_id is its ordinal';
COMMENT ON COLUMN lanes_index.register_notes.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.register_notes.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.register_notes.ordinal IS 'The line''s number in LANES.md';
COMMENT ON COLUMN lanes_index.register_notes.raw IS 'The line as it is, with any CR or BOM';
COMMENT ON COLUMN lanes_index.register_notes.digest IS 'A hash of the row''s own columns';
COMMENT ON COLUMN lanes_index.register_notes.provenance IS 'The commit at which the row was last written. In worktrees it is the inventory line''s own last field';
COMMENT ON COLUMN lanes_index.register_notes.indexed_utc IS 'When the row was last written';
COMMENT ON COLUMN lanes_index.register_notes.schema_version IS 'The schema under which the row was last written';
CREATE TABLE lanes_index.register_problems (
    source text NOT NULL,
    record_id text NOT NULL COLLATE pg_catalog."C",
    file text NOT NULL,
    ordinal bigint NOT NULL,
    kind text NOT NULL,
    problem text NOT NULL,
    raw text NOT NULL
);
COMMENT ON TABLE lanes_index.register_problems IS 'Each flaw of a line or a file, besides being unreadable';
COMMENT ON COLUMN lanes_index.register_problems.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.register_problems.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.register_problems.file IS 'The path of the line''s file';
COMMENT ON COLUMN lanes_index.register_problems.ordinal IS 'The line''s number in its file, from 1';
COMMENT ON COLUMN lanes_index.register_problems.kind IS 'As check names it, such as near-miss or crlf';
COMMENT ON COLUMN lanes_index.register_problems.problem IS 'What is wrong, and what to do';
COMMENT ON COLUMN lanes_index.register_problems.raw IS 'The line; empty for a flaw of the whole file';
CREATE TABLE lanes_index.repo_aliases (
    source text NOT NULL,
    record_id text NOT NULL COLLATE pg_catalog."C",
    alias text NOT NULL,
    repo text NOT NULL,
    origin text NOT NULL,
    repo_spelling text NOT NULL
);
COMMENT ON TABLE lanes_index.repo_aliases IS 'Each repository alias';
COMMENT ON COLUMN lanes_index.repo_aliases.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.repo_aliases.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.repo_aliases.alias IS 'The alias, in lower case';
COMMENT ON COLUMN lanes_index.repo_aliases.repo IS 'What it stands for, in lower case';
COMMENT ON COLUMN lanes_index.repo_aliases.origin IS 'register or toolkit: whose repos.tsv has it';
COMMENT ON COLUMN lanes_index.repo_aliases.repo_spelling IS 'The indexer''s own: repo, as it is written';
CREATE TABLE lanes_index.schema_version (
    version integer NOT NULL,
    applied_utc text NOT NULL
);
ALTER TABLE ONLY lanes_index.schema_version REPLICA IDENTITY FULL;
COMMENT ON TABLE lanes_index.schema_version IS 'One row, with the store''s schema';
COMMENT ON COLUMN lanes_index.schema_version.version IS 'The schema';
COMMENT ON COLUMN lanes_index.schema_version.applied_utc IS 'When the store reached it';
CREATE TABLE lanes_index.source_files (
    source text NOT NULL,
    record_id text NOT NULL,
    kind text,
    lane text,
    ls_order bigint,
    blob_sha text,
    line_count bigint,
    unreadable_count bigint,
    digest text NOT NULL,
    provenance text,
    indexed_utc text NOT NULL,
    schema_version integer NOT NULL
);
COMMENT ON TABLE lanes_index.source_files IS 'Each file of a register. Its record_id is its path';
COMMENT ON COLUMN lanes_index.source_files.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.source_files.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.source_files.kind IS 'register, archive, aliases or log';
COMMENT ON COLUMN lanes_index.source_files.lane IS 'A log''s lane';
COMMENT ON COLUMN lanes_index.source_files.ls_order IS 'A log''s place in git''s order, from 0';
COMMENT ON COLUMN lanes_index.source_files.blob_sha IS 'The file''s blob';
COMMENT ON COLUMN lanes_index.source_files.line_count IS 'Its line feeds, plus one';
COMMENT ON COLUMN lanes_index.source_files.unreadable_count IS 'How many of a log''s lines are unreadable';
COMMENT ON COLUMN lanes_index.source_files.digest IS 'A hash of the row''s own columns';
COMMENT ON COLUMN lanes_index.source_files.provenance IS 'The commit at which the row was last written. In worktrees it is the inventory line''s own last field';
COMMENT ON COLUMN lanes_index.source_files.indexed_utc IS 'When the row was last written';
COMMENT ON COLUMN lanes_index.source_files.schema_version IS 'The schema under which the row was last written';
CREATE TABLE lanes_index.stray_landings (
    source text NOT NULL,
    record_id text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL,
    repo text,
    pr text NOT NULL,
    epoch bigint,
    ordinal bigint NOT NULL
);
COMMENT ON TABLE lanes_index.stray_landings IS 'Each LANDED that closed no landing';
COMMENT ON COLUMN lanes_index.stray_landings.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.stray_landings.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.stray_landings.lane IS 'The lane''s present name';
COMMENT ON COLUMN lanes_index.stray_landings.repo IS 'The repository, in lower case and through its alias';
COMMENT ON COLUMN lanes_index.stray_landings.pr IS 'The pull request''s number';
COMMENT ON COLUMN lanes_index.stray_landings.epoch IS 'The line''s stamp in Unix seconds, or NULL if it is not in the calendar';
COMMENT ON COLUMN lanes_index.stray_landings.ordinal IS 'The line''s number in LANES.md';
CREATE TABLE lanes_index.swap_states (
    source text NOT NULL,
    record_id text NOT NULL,
    lane text,
    parent_uuid text,
    generation bigint,
    state text,
    observed_utc text,
    digest text NOT NULL,
    provenance text,
    indexed_utc text NOT NULL,
    schema_version integer NOT NULL
);
COMMENT ON TABLE lanes_index.swap_states IS 'The ledger''s: each swap of a lane''s session. lanes-index never writes it';
COMMENT ON COLUMN lanes_index.swap_states.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.swap_states.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.swap_states.lane IS 'The lane';
COMMENT ON COLUMN lanes_index.swap_states.parent_uuid IS 'The parent session';
COMMENT ON COLUMN lanes_index.swap_states.generation IS 'The lane''s generation';
COMMENT ON COLUMN lanes_index.swap_states.state IS 'The state of the swap';
COMMENT ON COLUMN lanes_index.swap_states.observed_utc IS 'When that was seen';
COMMENT ON COLUMN lanes_index.swap_states.digest IS 'A hash of the row''s own columns';
COMMENT ON COLUMN lanes_index.swap_states.provenance IS 'The commit at which the row was last written. In worktrees it is the inventory line''s own last field';
COMMENT ON COLUMN lanes_index.swap_states.indexed_utc IS 'When the row was last written';
COMMENT ON COLUMN lanes_index.swap_states.schema_version IS 'The schema under which the row was last written';
CREATE TABLE lanes_index.transcript_pointers (
    source text NOT NULL,
    record_id text NOT NULL,
    lane text,
    kind text,
    transcript_id text,
    agent text,
    "position" bigint,
    workstation text,
    estate text,
    profile_family text,
    resolved_store text,
    project_key text,
    parent_uuid text,
    size_bytes bigint,
    sha256 text,
    sealed_utc text,
    digest text NOT NULL,
    provenance text,
    indexed_utc text NOT NULL,
    schema_version integer NOT NULL
);
COMMENT ON TABLE lanes_index.transcript_pointers IS 'Each session in a row, and each PAUSED with a transcript. Its record_id is the id in lanes with :cell:position, or lane:log:ordinal';
COMMENT ON COLUMN lanes_index.transcript_pointers.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.transcript_pointers.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.transcript_pointers.lane IS 'The lane';
COMMENT ON COLUMN lanes_index.transcript_pointers.kind IS 'session-cell or paused';
COMMENT ON COLUMN lanes_index.transcript_pointers.transcript_id IS 'The session, or the transcript that the line names';
COMMENT ON COLUMN lanes_index.transcript_pointers.agent IS 'The agent that the line names';
COMMENT ON COLUMN lanes_index.transcript_pointers."position" IS 'Its place in the cell, from 1, or the line''s number';
COMMENT ON COLUMN lanes_index.transcript_pointers.workstation IS 'The ledger''s: where the transcript is';
COMMENT ON COLUMN lanes_index.transcript_pointers.estate IS 'The ledger''s: its estate';
COMMENT ON COLUMN lanes_index.transcript_pointers.profile_family IS 'The ledger''s: its family of profiles';
COMMENT ON COLUMN lanes_index.transcript_pointers.resolved_store IS 'The ledger''s: the store that has it';
COMMENT ON COLUMN lanes_index.transcript_pointers.project_key IS 'The ledger''s: its project';
COMMENT ON COLUMN lanes_index.transcript_pointers.parent_uuid IS 'The ledger''s: its parent session';
COMMENT ON COLUMN lanes_index.transcript_pointers.size_bytes IS 'The ledger''s: its size';
COMMENT ON COLUMN lanes_index.transcript_pointers.sha256 IS 'The ledger''s: its checksum';
COMMENT ON COLUMN lanes_index.transcript_pointers.sealed_utc IS 'The ledger''s: when it was sealed';
COMMENT ON COLUMN lanes_index.transcript_pointers.digest IS 'A hash of the row''s own columns';
COMMENT ON COLUMN lanes_index.transcript_pointers.provenance IS 'The commit at which the row was last written. In worktrees it is the inventory line''s own last field';
COMMENT ON COLUMN lanes_index.transcript_pointers.indexed_utc IS 'When the row was last written';
COMMENT ON COLUMN lanes_index.transcript_pointers.schema_version IS 'The schema under which the row was last written';
CREATE TABLE lanes_index.worktrees (
    source text NOT NULL,
    record_id text NOT NULL,
    workstation text,
    lane text,
    owner text,
    path text,
    branch text,
    base text,
    lifecycle text,
    generation bigint,
    operation text,
    writer_live bigint,
    last_seen_utc text,
    last_commit text,
    dirty_count bigint,
    unpushed_count bigint,
    pr_number bigint,
    pr_state text,
    digest text NOT NULL,
    provenance text,
    indexed_utc text NOT NULL,
    schema_version integer NOT NULL
);
COMMENT ON TABLE lanes_index.worktrees IS 'Each tree of a workstation, with the record_id lane:path. A lane that could not be read has one row with an empty path, whose record_id ends in 0x1F and unread';
COMMENT ON COLUMN lanes_index.worktrees.source IS 'The register, inventory or ledger that the row is of, such as register:acme/wip';
COMMENT ON COLUMN lanes_index.worktrees.record_id IS 'With source, the primary key of a table. One over 1,000 bytes is shortened with a hash of itself';
COMMENT ON COLUMN lanes_index.worktrees.workstation IS 'Where it is';
COMMENT ON COLUMN lanes_index.worktrees.lane IS 'Its lane';
COMMENT ON COLUMN lanes_index.worktrees.owner IS 'The lane''s owner';
COMMENT ON COLUMN lanes_index.worktrees.path IS 'Its folder';
COMMENT ON COLUMN lanes_index.worktrees.branch IS 'Its branch; for an unread lane, the cause';
COMMENT ON COLUMN lanes_index.worktrees.base IS 'The branch that it started from';
COMMENT ON COLUMN lanes_index.worktrees.lifecycle IS 'The lane''s state, as the toolkit lists it';
COMMENT ON COLUMN lanes_index.worktrees.generation IS 'The lane''s generation, which only grows';
COMMENT ON COLUMN lanes_index.worktrees.operation IS 'What the toolkit is doing to it';
COMMENT ON COLUMN lanes_index.worktrees.writer_live IS '1 if its writer is running';
COMMENT ON COLUMN lanes_index.worktrees.last_seen_utc IS 'When it was last seen';
COMMENT ON COLUMN lanes_index.worktrees.last_commit IS 'Its last commit';
COMMENT ON COLUMN lanes_index.worktrees.dirty_count IS 'How many of its files are changed';
COMMENT ON COLUMN lanes_index.worktrees.unpushed_count IS 'How many of its commits are not pushed';
COMMENT ON COLUMN lanes_index.worktrees.pr_number IS 'Its branch''s pull request';
COMMENT ON COLUMN lanes_index.worktrees.pr_state IS 'That pull request''s state';
COMMENT ON COLUMN lanes_index.worktrees.digest IS 'A hash of the row''s own columns';
COMMENT ON COLUMN lanes_index.worktrees.provenance IS 'The commit at which the row was last written. In worktrees it is the inventory line''s own last field';
COMMENT ON COLUMN lanes_index.worktrees.indexed_utc IS 'When the row was last written';
COMMENT ON COLUMN lanes_index.worktrees.schema_version IS 'The schema under which the row was last written';
INSERT INTO lanes_index.derivations VALUES ('inventory:Osprey', '', 1, 3, 0, '', 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO lanes_index.derivations VALUES ('inventory:Heron', '', 1, 3, 0, '', 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO lanes_index.derivations VALUES ('register:acme/wip', 'e41974768622352bbf2937b1db870d31ca25393b', 4, 7, 0, '{"register":{"acme/gizmo":"acme/gadget","widget":"acme/widget"}}
["acme/cart","acme/gadget","acme/gizmo","acme/loft","acme/mill","acme/till","acme/widget","widget"]
{"register":{"past_preamble":true,"sort":1791113400,"authors":{"gadget-3":{"lane":"gadget-3","last":"2026-10-04T10:40:00Z","session":"44444444-4444-4444-8444-444444444444"},"mill-1":{"lane":"mill-1"},"widget-1":{"lane":"widget-1","last":"2026-10-04T11:30:00Z","session":"11111111-1111-4111-8111-111111111111"},"widget-2":{"lane":"widget-2","last":"2026-10-03T22:10:00Z","session":"22222222-2222-4222-8222-222222222222"}}},"repos_blob":"645d5a231eecf19065d0ada771fcfade022a15d1","outline":{"lines":33,"hash":16164901070709495009},"roster":"21985608132e5037f46a6364bd4998b1"}
"lanes/LANES.md"	ace01a7e546642b9492fd9979cbdcf1687357a06	{"repos":{"acme/cart":true,"acme/gadget":true,"acme/loft":true,"acme/mill":true,"acme/till":true,"acme/widget":true,"widget":true}}
"lanes/aliases.tsv"	44cd79ce656a5ee2c0db597f13cdf005a2180df3	{}
"lanes/archive/LANES-retired.md"	67ff18dfc428d19971f1f7eed610117dad5ab5f8	{}
"lanes/log/gadget-3.md"	5803a3c820842eebfc7c2a5b37a6e085a834f8b8	{"lane":"gadget-3","lane_home":"acme/gizmo","standing":{"home":"acme/gizmo","verb":"STARTED","utc":"2026-09-02T07:00:00Z","workstation":"Heron","ordinal":2},"progress":{"sort":1791109800,"last":"2026-10-04T10:30:00Z","session":"44444444-4444-4444-8444-444444444444"},"repos":{"acme/gadget":true,"acme/gizmo":true,"acme/widget":true}}
"lanes/log/rowless-1.md"	5bf851d3b952faa039afc928a3c5cab0d5516fc2	{"lane":"rowless-1","standing":{"verb":"PAUSED","utc":"2026-09-12T10:00:00Z","ordinal":1},"progress":{"sort":1789207200,"last":"2026-09-12T10:00:00Z"}}
"lanes/log/widget-0.md"	c82292277e9be4790dc65001dfdb62533bb2db38	{"lane":"widget-0","lane_home":"acme/widget","standing":{"home":"acme/widget","verb":"RETIRED","utc":"2026-10-01T00:00:00Z","workstation":"Osprey","ordinal":3},"progress":{"sort":1790812800,"last":"2026-10-01T00:00:00Z","session":"88888888-8888-4888-8888-888888888888"},"repos":{"acme/widget":true}}
"lanes/log/widget-1.md"	81514189671a422a91f8d983bb77e68d7fb92778	{"lane":"widget-1","lane_home":"acme/widget","standing":{"home":"acme/widget","verb":"STARTED","utc":"2026-10-02T08:00:11Z","workstation":"Osprey","ordinal":2},"progress":{"sort":1790935620,"last":"2026-10-02T10:07:00Z","session":"11111111-1111-4111-8111-111111111111"},"repos":{"acme/widget":true}}
"lanes/log/widget-2.md"	769f1dd9da56c9ddaaccc001528b3d7d6538a314	{"lane":"widget-2","lane_home":"acme/widget","standing":{"home":"acme/widget","session":"33333333-3333-4333-8333-333333333333","verb":"PAUSED","utc":"2026-10-03T22:10:00Z","workstation":"Osprey","ordinal":13,"reason":"usage reset"},"progress":{"sort":1791065400,"last":"2026-10-03T22:10:00Z","session":"33333333-3333-4333-8333-333333333333"},"repos":{"acme/widget":true}}', 0, '/srv/git/origin', 'Osprey', 'dev', NULL, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/gadget-3.md:0000002', '2026-09-02T07:00:00Z', 1788332400, 'gadget-3', 'STARTED', 'lane:gadget-3', 'acme/gadget', 'home acme/gizmo; dir /work/gadget', 'lanes/log/gadget-3.md', 2, 1788332400, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/gadget-3.md:0000003', '2026-09-03T07:00:00Z', 1788418800, 'gadget-3', 'NOTED', 'lane:gadget-3', 'acme/gadget', 'before the rename', 'lanes/log/gadget-3.md', 3, 1788418800, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/gadget-3.md:0000004', '2026-09-30T09:00:00Z', 1790758800, 'gadget-3', 'RENAMED', 'lane:gadget-3', 'acme/gadget', 'lane:gizmo-3 — repository moved', 'lanes/log/gadget-3.md', 4, 1790758800, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/gadget-3.md:0000005', '2026-10-03T09:00:00Z', 1791018000, 'gadget-3', 'TAKEOVER', 'acme/widget#3', 'acme/widget', '← lane:widget-2', 'lanes/log/gadget-3.md', 5, 1791018000, 'acme/widget#3');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/gadget-3.md:0000006', '2026-10-04T09:00:00Z', 1791104400, 'gadget-3', 'OPENED', 'acme/gadget#41', 'acme/gadget', '', 'lanes/log/gadget-3.md', 6, 1791104400, 'acme/gadget#41');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/gadget-3.md:0000007', '2026-10-04T10:00:00Z', 1791108000, 'gadget-3', 'LANDING', 'acme/gadget#41', 'acme/gadget', '', 'lanes/log/gadget-3.md', 7, 1791108000, 'acme/gadget#41');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/gadget-3.md:0000008', '2026-10-04T10:30:00Z', 1791109800, 'gadget-3', 'RETIRED', 'lane:gadget-3', 'acme/gadget', 'fork 99999999-9999-4999-8999-999999999999; pid 4242; kind bg', 'lanes/log/gadget-3.md', 8, 1791109800, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/rowless-1.md:0000001', '2026-09-12T10:00:00Z', 1789207200, 'rowless-1', 'PAUSED', 'lane:rowless-1', NULL, '', 'lanes/log/rowless-1.md', 1, 1789207200, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-0.md:0000001', '2026-09-01T00:00:00Z', 1788220800, 'widget-0', 'STARTED', 'lane:widget-0', 'acme/widget', 'home acme/widget', 'lanes/log/widget-0.md', 1, 1788220800, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-0.md:0000002', '2026-09-01T00:05:00Z', 1788221100, 'widget-0', 'CLAIMED', 'acme/widget#1', 'acme/widget', '', 'lanes/log/widget-0.md', 2, 1788221100, 'acme/widget#1');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-0.md:0000003', '2026-10-01T00:00:00Z', 1790812800, 'widget-0', 'RETIRED', 'lane:widget-0', 'acme/widget', '', 'lanes/log/widget-0.md', 3, 1790812800, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000002', '2026-10-02T08:00:11Z', 1790928011, 'widget-1', 'STARTED', 'lane:widget-1', 'acme/widget', 'home acme/widget; estate widget; dir "/work/my projects/widget"; profile team-a; window main:1 @3; host osprey; os wsl; container none', 'lanes/log/widget-1.md', 2, 1790928011, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000003', '2026-10-02T08:01:00Z', 1790928060, 'widget-1', 'CLAIMED', 'acme/widget#6', 'acme/widget', '', 'lanes/log/widget-1.md', 3, 1790928060, 'acme/widget#6');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000004', '2026-10-02T08:02:00Z', 1790928120, 'widget-1', 'CLAIMED', 'acme/widget:openspec/changes/add-cache', 'acme/widget', 'no-github', 'lanes/log/widget-1.md', 4, 1790928120, 'acme/widget:openspec/changes/add-cache');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000005', '2026-10-02T08:40:00Z', 1790930400, 'widget-1', 'OPENED', 'acme/widget#7', 'acme/widget', '← acme/widget#6 acme/widget#5', 'lanes/log/widget-1.md', 5, 1790930400, 'acme/widget#7');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000006', '2026-10-02T09:00:00Z', 1790931600, 'widget-1', 'LANDING', 'acme/widget#7', 'acme/widget', '', 'lanes/log/widget-1.md', 6, 1790931600, 'acme/widget#7');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000007', '2026-10-02T08:59:40Z', 1790931580, 'widget-1', 'LANDED', 'acme/widget#7', 'acme/widget', '→ 4f2a9c1 — the clock stepped back', 'lanes/log/widget-1.md', 7, 1790931580, 'acme/widget#7');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000009', '2026-10-02T10:03:00Z', 1790935380, 'widget-1', 'NOTED', 'lane:widget-1', 'acme/widget', 'rebased — tests pass; it''s "green" <b>100%</b>', 'lanes/log/widget-1.md', 9, 1790935380, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000010', '2026-10-02T10:04Z', 1790935440, 'widget-1', 'RULED', 'lane:widget-1', 'acme/widget', 'acme/widget#7 — ship it', 'lanes/log/widget-1.md', 10, 1790935440, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000011', '2026-10-02T10:05:00Z', 1790935500, 'widget-1', 'CLAIMED', 'acme/widget#2', 'acme/widget', '', 'lanes/log/widget-1.md', 11, 1790935500, 'acme/widget#2');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000012', '2026-10-02T10:06:00Z', 1790935560, 'widget-1', 'CLAIMED', 'acme/widget#3', 'acme/widget', '', 'lanes/log/widget-1.md', 12, 1790935560, 'acme/widget#3');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000013', '2026-10-02T10:07:00Z', 1790935620, 'widget-1', 'CLAIMED', 'acme/widget#4', 'acme/widget', '', 'lanes/log/widget-1.md', 13, 1790935620, 'acme/widget#4');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000002', '2026-09-13T17:41:00Z', 1789321260, 'widget-2', 'STARTED', 'lane:widget-2', 'acme/widget', 'home acme/widget; dir /work/widget; profile team-b', 'lanes/log/widget-2.md', 2, 1789321260, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000003', '2026-10-02T15:00:00Z', 1790953200, 'widget-2', 'TAKEOVER', 'acme/widget#2', 'acme/widget', '← lane:widget-1 — stale claim', 'lanes/log/widget-2.md', 3, 1790953200, 'acme/widget#2');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000004', '2026-10-02T15:01:00Z', 1790953260, 'widget-2', 'TAKEOVER', 'acme/widget#3', 'acme/widget', '← lane:widget-1', 'lanes/log/widget-2.md', 4, 1790953260, 'acme/widget#3');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000005', '2026-10-02T15:02:00Z', 1790953320, 'widget-2', 'TAKEOVER', 'acme/widget#4', 'acme/widget', '← https://example.invalid/acme/widget/issues/4', 'lanes/log/widget-2.md', 5, 1790953320, 'acme/widget#4');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000006', '2026-10-02T15:03:00Z', 1790953380, 'widget-2', 'RELEASED', 'acme/widget#4', 'acme/widget', 'not needed', 'lanes/log/widget-2.md', 6, 1790953380, 'acme/widget#4');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000011', '2026-10-03T08:00Z', 1791014400, 'widget-2', 'RESUMED', 'lane:widget-2', 'acme/widget', 'home unknown; window main:2 @9', 'lanes/log/widget-2.md', 11, 1791014400, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000012', '2026-10-02T10:03:30Z', 1790935410, 'widget-2', 'NOTED', 'lane:widget-2', 'acme/widget', 'Überprüfung läuft, 設計を見直す', 'lanes/log/widget-2.md', 12, 1790935410, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000013', '2026-10-03T22:10:00Z', 1791065400, 'widget-2', 'PAUSED', 'lane:widget-2', 'acme/widget', 'swap; dir /work/widget; profile team-b; agent claude; transcript 33333333-3333-4333-8333-333333333333 — usage reset', 'lanes/log/widget-2.md', 13, 1791065400, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000010', '2026-10-02T09:00:00Z', 1790931600, 'widget-1', 'LANDING', 'acme/widget#7', 'acme/widget', 'PR #7 into acme/widget main', 'lanes/LANES.md', 10, 1790931600, 'acme/widget#7');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000011', '2026-10-02T09:05:00Z', 1790931900, 'widget-1', 'LANDED', 'acme/widget#7', 'acme/widget', 'PR #7 into acme/widget main → 4f2a9c1', 'lanes/LANES.md', 11, 1790931900, 'acme/widget#7');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000012', '2026-10-02T10:00Z', 1790935200, 'widget-2', 'LANDING', 'acme/widget#8', 'acme/widget', 'PR #8 into Widget main', 'lanes/LANES.md', 12, 1790935200, 'acme/widget#8');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000013', '2026-10-02T10:06Z', 1790935560, 'widget-2', 'LANDED', 'acme/widget#8', 'acme/widget', 'PR #8 → 77ab01e', 'lanes/LANES.md', 13, 1790935560, 'acme/widget#8');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000018', '2026-10-02T11:00:00Z', 1790938800, 'widget-2', 'HOLD', NULL, 'acme/widget', 'acme/widget main 89abcdef0123456789abcdef0123456789abcdef for a release check', 'lanes/LANES.md', 18, 1790938800, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000019', '2026-10-02T11:10:00Z', 1790939400, 'widget-2', 'HOLD (refresh)', NULL, 'acme/widget', 'acme/widget main 89abcdef0123456789abcdef0123456789abcdef', 'lanes/LANES.md', 19, 1790939400, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000020', '2026-10-02T11:11:00Z', 1790939460, 'widget-2', 'HOLD (run id)', NULL, 'acme/widget', 'acme/widget main run 9001', 'lanes/LANES.md', 20, 1790939460, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000021', '2026-10-02T11:20:00Z', 1790940000, 'widget-1', 'QUEUED-HOLD', NULL, 'acme/widget', 'acme/widget main', 'lanes/LANES.md', 21, 1790940000, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000022', '2026-10-02T11:30:00Z', 1790940600, 'widget-2', 'HOLD RELEASED', NULL, 'acme/widget', 'acme/widget main 89abcdef0123456789abcdef0123456789abcdef', 'lanes/LANES.md', 22, 1790940600, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000023', '2026-10-02T12:00:00Z', 1790942400, 'widget-1', 'HOLD', NULL, 'acme/till', 'acme/till main 89abcdef0123456789abcdef0123456789abcdef typed with a hyphen', 'lanes/LANES.md', 23, 1790942400, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000024', '2026-10-02T12:10:00Z', 1790943000, 'widget-1', 'HOLD WITHDRAWN', NULL, 'acme/till', 'acme/till main', 'lanes/LANES.md', 24, 1790943000, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000025', NULL, NULL, 'mill-1', 'HOLD', NULL, 'acme/mill', 'lane mill-1 (Heron), window m: acme/mill main 89abcdef0123456789abcdef0123456789abcdef with no time given', 'lanes/LANES.md', 25, 1790943000, NULL);
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000028', '2026-10-04T10:00:00Z', 1791108000, 'gadget-3', 'LANDING', 'acme/gadget#41', 'acme/gadget', 'PR #41 into acme/gadget main', 'lanes/LANES.md', 28, 1791108000, 'acme/gadget#41');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000029', '2026-10-04T10:40:00Z', 1791110400, 'gadget-3', 'LANDING', 'acme/gadget#41', 'acme/gadget', 'PR #41 into Acme/Gadget main', 'lanes/LANES.md', 29, 1791110400, 'acme/gadget#41');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000030', '2026-10-04T11:00:00Z', 1791111600, 'widget-1', 'LANDING', 'acme/till#5', 'acme/till', 'PR #5 into acme/till main', 'lanes/LANES.md', 30, 1791111600, 'acme/till#5');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000031', '2026-10-04T11:10:00Z', 1791112200, 'widget-1', 'LANDING', 'acme/cart#5', 'acme/cart', 'PR #5 into acme/cart main', 'lanes/LANES.md', 31, 1791112200, 'acme/cart#5');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000032', '2026-10-04T11:20:00Z', 1791112800, 'widget-1', 'LANDED', 'acme/cart#5', 'acme/cart', 'PR #5 into acme/cart main → 2b3c4d5', 'lanes/LANES.md', 32, 1791112800, 'acme/cart#5');
INSERT INTO lanes_index.events VALUES ('register:acme/wip', 'lanes/LANES.md:0000033', '2026-10-04T11:30:00Z', 1791113400, 'widget-1', 'LANDED', 'acme/loft#5', 'acme/loft', 'PR #5 into acme/loft main → 3c4d5e6', 'lanes/LANES.md', 33, 1791113400, 'acme/loft#5');
INSERT INTO lanes_index.freezes VALUES ('register:acme/wip', 'lanes/LANES.md:0000023', 'widget-1', 'acme/till', 'withdrawn', '2026-10-02T12:00:00Z', '2026-10-02T12:10:00Z', 1790942400, 1790943000, 'widget-1', 'acme/till', 23, 23, NULL, 'typed with a hyphen', NULL, NULL);
INSERT INTO lanes_index.freezes VALUES ('register:acme/wip', 'lanes/LANES.md:0000025', 'mill-1', 'acme/mill', 'open', NULL, NULL, NULL, NULL, 'mill-1', 'acme/mill', 25, 25, NULL, 'with no time given', NULL, NULL);
INSERT INTO lanes_index.freezes VALUES ('register:acme/wip', 'lanes/LANES.md:0000018', 'widget-2', 'acme/widget', 'released', '2026-10-02T11:00:00Z', '2026-10-02T11:30:00Z', 1790938800, 1790940600, 'widget-2', 'acme/widget', 18, 18, 'continued at line 20', 'for a release check', NULL, '2026-10-02T11:10:00Z');
INSERT INTO lanes_index.goose_db_version VALUES (1, 0, true, '2026-12-25 16:20:33.246767');
INSERT INTO lanes_index.goose_db_version VALUES (2, 1, true, '2026-12-25 16:20:33.246767');
INSERT INTO lanes_index.goose_db_version VALUES (3, 2, true, '2026-12-25 16:20:33.246767');
INSERT INTO lanes_index.goose_db_version VALUES (4, 3, true, '2026-12-25 16:20:33.246767');
INSERT INTO lanes_index.goose_db_version VALUES (5, 4, true, '2026-12-26 09:35:33.523918');
INSERT INTO lanes_index.goose_db_version VALUES (6, 5, true, '2026-12-29 21:20:10.320438');
INSERT INTO lanes_index.goose_db_version VALUES (7, 6, true, '2026-12-31 10:37:56.46592');
INSERT INTO lanes_index.hold_spans VALUES ('register:acme/wip', 'lanes/log/gadget-3.md:0000006', 'gadget-3', 'acme/gadget#41', 'acme/gadget', 'OPENED', 'LANDING', '2026-10-04T09:00:00Z', NULL, 1791104400, NULL, 0, 'acme/gadget#41', 'lanes/log/gadget-3.md', 7, 'gadget-3:7', 1, 0, 1791108000);
INSERT INTO lanes_index.hold_spans VALUES ('register:acme/wip', 'lanes/log/gadget-3.md:0000005', 'gadget-3', 'acme/widget#3', 'acme/widget', 'TAKEOVER', 'TAKEOVER', '2026-10-03T09:00:00Z', NULL, 1791018000, NULL, 0, 'acme/widget#3', 'lanes/log/gadget-3.md', 5, 'gadget-3:5', 0, 0, 1791018000);
INSERT INTO lanes_index.hold_spans VALUES ('register:acme/wip', 'lanes/log/widget-0.md:0000002', 'widget-0', 'acme/widget#1', 'acme/widget', 'CLAIMED', 'CLAIMED', '2026-09-01T00:05:00Z', NULL, 1788221100, NULL, 0, 'acme/widget#1', 'lanes/log/widget-0.md', 2, 'widget-0:2', 0, 0, 1788221100);
INSERT INTO lanes_index.hold_spans VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000005', 'widget-1', 'acme/widget#7', 'acme/widget', 'OPENED', 'LANDED', '2026-10-02T08:40:00Z', '2026-10-02T08:59:40Z', 1790930400, 1790931580, 1, 'acme/widget#7', 'lanes/log/widget-1.md', 7, 'widget-1:7', 1, 0, 1790931580);
INSERT INTO lanes_index.hold_spans VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000011', 'widget-1', 'acme/widget#2', 'acme/widget', 'CLAIMED', 'CLAIMED', '2026-10-02T10:05:00Z', NULL, 1790935500, NULL, 0, 'acme/widget#2', 'lanes/log/widget-1.md', 11, 'widget-1:11', 0, 0, 1790935500);
INSERT INTO lanes_index.hold_spans VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000012', 'widget-1', 'acme/widget#3', 'acme/widget', 'CLAIMED', 'CLAIMED', '2026-10-02T10:06:00Z', NULL, 1790935560, NULL, 0, 'acme/widget#3', 'lanes/log/widget-1.md', 12, 'widget-1:12', 0, 0, 1790935560);
INSERT INTO lanes_index.hold_spans VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000013', 'widget-1', 'acme/widget#4', 'acme/widget', 'CLAIMED', 'CLAIMED', '2026-10-02T10:07:00Z', NULL, 1790935620, NULL, 0, 'acme/widget#4', 'lanes/log/widget-1.md', 13, 'widget-1:13', 0, 0, 1790935620);
INSERT INTO lanes_index.hold_spans VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000003', 'widget-1', 'acme/widget#6', 'acme/widget', 'CLAIMED', 'CLAIMED', '2026-10-02T08:01:00Z', NULL, 1790928060, NULL, 0, 'acme/widget#6', 'lanes/log/widget-1.md', 3, 'widget-1:3', 0, 1, 1790928060);
INSERT INTO lanes_index.hold_spans VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000004', 'widget-1', 'acme/widget:openspec/changes/add-cache', 'acme/widget', 'CLAIMED', 'CLAIMED', '2026-10-02T08:02:00Z', NULL, 1790928120, NULL, 0, 'acme/widget:openspec/changes/add-cache', 'lanes/log/widget-1.md', 4, 'widget-1:4', 0, 0, 1790928120);
INSERT INTO lanes_index.hold_spans VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000005', 'widget-2', 'acme/widget#4', 'acme/widget', 'TAKEOVER', 'RELEASED', '2026-10-02T15:02:00Z', '2026-10-02T15:03:00Z', 1790953320, 1790953380, 1, 'acme/widget#4', 'lanes/log/widget-2.md', 6, 'widget-2:6', 0, 0, 1790953380);
INSERT INTO lanes_index.hold_spans VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000003', 'widget-2', 'acme/widget#2', 'acme/widget', 'TAKEOVER', 'TAKEOVER', '2026-10-02T15:00:00Z', NULL, 1790953200, NULL, 0, 'acme/widget#2', 'lanes/log/widget-2.md', 3, 'widget-2:3', 0, 0, 1790953200);
INSERT INTO lanes_index.hold_spans VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000004', 'widget-2', 'acme/widget#3', 'acme/widget', 'TAKEOVER', 'TAKEOVER', '2026-10-02T15:01:00Z', NULL, 1790953260, NULL, 0, 'acme/widget#3', 'lanes/log/widget-2.md', 4, 'widget-2:4', 0, 0, 1790953260);
INSERT INTO lanes_index.job_summaries VALUES ('ledger:Heron', 'j', 'mill-1', 'job-1', 'passed', '2026-10-05T00:00:00Z', 'd', NULL, '2026-10-05T00:00:00Z', 1);
INSERT INTO lanes_index.landings VALUES ('register:acme/wip', 'lanes/LANES.md:0000010', 'widget-1', 'acme/widget', '7', 'landed', 1, '4f2a9c1', '2026-10-02T09:00:00Z', '2026-10-02T09:05:00Z', 1790931600, 1790931900, 'widget-1', 'acme/widget', '2026-10-02T09:00:00Z', 10, NULL, 1790931600, 0, NULL, 0, 'acme/widget#7', NULL);
INSERT INTO lanes_index.landings VALUES ('register:acme/wip', 'lanes/LANES.md:0000012', 'widget-2', 'acme/widget', '8', 'landed', 1, '77ab01e', '2026-10-02T10:00Z', '2026-10-02T10:06Z', 1790935200, 1790935560, 'widget-2', 'acme/widget', '2026-10-02T10:00Z', 12, NULL, 1790935200, 0, NULL, 0, 'acme/widget#8', NULL);
INSERT INTO lanes_index.landings VALUES ('register:acme/wip', 'lanes/LANES.md:0000031', 'widget-1', 'acme/cart', '5', 'landed', 1, '2b3c4d5', '2026-10-04T11:10:00Z', '2026-10-04T11:20:00Z', 1791112200, 1791112800, 'widget-1', 'acme/cart', '2026-10-04T11:10:00Z', 31, NULL, 1791112200, 0, NULL, 0, 'acme/cart#5', NULL);
INSERT INTO lanes_index.landings VALUES ('register:acme/wip', 'lanes/LANES.md:0000033', 'widget-1', 'acme/loft', '5', 'unpaired', 0, '3c4d5e6', NULL, '2026-10-04T11:30:00Z', NULL, 1791113400, 'widget-1', 'acme/loft', '2026-10-04T11:30:00Z', 33, 'unpaired: the LANDING is open on acme/till', NULL, 0, NULL, 0, 'acme/loft#5', NULL);
INSERT INTO lanes_index.landings VALUES ('register:acme/wip', 'lanes/LANES.md:0000028', 'gadget-3', 'acme/gadget', '41', 'open', 2, NULL, '2026-10-04T10:00:00Z', NULL, 1791108000, NULL, 'gadget-3', 'acme/gadget', '2026-10-04T10:40:00Z', 29, NULL, 1791108000, 0, NULL, 0, 'acme/gadget#41', NULL);
INSERT INTO lanes_index.landings VALUES ('register:acme/wip', 'lanes/LANES.md:0000030', 'widget-1', 'acme/till', '5', 'open', 1, NULL, '2026-10-04T11:00:00Z', NULL, 1791111600, NULL, 'widget-1', 'acme/till', '2026-10-04T11:00:00Z', 30, NULL, 1791111600, 0, NULL, 0, 'acme/till#5', NULL);
INSERT INTO lanes_index.lane_aliases VALUES ('register:acme/wip', '1', NULL, NULL, NULL, 1, '# old name, new name, when', 'd052c74366021481dc8f113fb8b11646', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.lane_aliases VALUES ('register:acme/wip', '2', 'gismo-3', 'gizmo-3', '2026-09-20T09:00:00Z', 2, 'gismo-3	gizmo-3	2026-09-20T09:00:00Z', 'f8e1b57970e261322b25cb12c4207233', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.lane_aliases VALUES ('register:acme/wip', '3', 'gizmo-3', 'gadget-3', '2026-09-30T09:00:00Z', 3, 'gizmo-3	gadget-3	2026-09-30T09:00:00Z', '18cbd0dacb4ebc9c220a6cb85021645e', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.lane_sessions VALUES ('register:acme/wip', 'lanes/log/gadget-3.md:0000002', 'gadget-3', '44444444-4444-4444-8444-444444444444');
INSERT INTO lanes_index.lane_sessions VALUES ('register:acme/wip', 'lanes/log/widget-0.md:0000001', 'widget-0', '88888888-8888-4888-8888-888888888888');
INSERT INTO lanes_index.lane_sessions VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000002', 'widget-1', '11111111-1111-4111-8111-111111111111');
INSERT INTO lanes_index.lane_sessions VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000002', 'widget-2', '22222222-2222-4222-8222-222222222222');
INSERT INTO lanes_index.lane_sessions VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000011', 'widget-2', '33333333-3333-4333-8333-333333333333');
INSERT INTO lanes_index.lane_sessions VALUES ('register:acme/wip', 'lanes/LANES.md:0000010', 'widget-1', '11111111-1111-4111-8111-111111111111');
INSERT INTO lanes_index.lane_sessions VALUES ('register:acme/wip', 'lanes/LANES.md:0000012', 'widget-2', '22222222-2222-4222-8222-222222222222');
INSERT INTO lanes_index.lane_sessions VALUES ('register:acme/wip', 'lanes/LANES.md:0000028', 'gadget-3', '44444444-4444-4444-8444-444444444444');
INSERT INTO lanes_index.lane_states VALUES ('register:acme/wip', 'rowless-1', 'rowless-1', 'PAUSED', '2026-09-12T10:00:00Z', '2026-09-12T10:00:00Z', 1789207200, NULL, NULL, 0, 0, NULL, 'lanes/log/rowless-1.md', 1, NULL, NULL, NULL, NULL);
INSERT INTO lanes_index.lane_states VALUES ('register:acme/wip', 'search-repair', 'search-repair', 'NO LOG', NULL, NULL, NULL, NULL, '<workstation?', 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO lanes_index.lane_states VALUES ('register:acme/wip', 'gadget-3', 'gadget-3', 'STARTED', '2026-09-02T07:00:00Z', '2026-10-04T10:40:00Z', 1791110400, 'acme/gadget', 'Heron', 0, 0, 'acme/gadget', 'lanes/log/gadget-3.md', 2, NULL, '44444444-4444-4444-8444-444444444444', '44444444-4444-4444-8444-444444444444', NULL);
INSERT INTO lanes_index.lane_states VALUES ('register:acme/wip', 'mill-1', 'mill-1', 'LIVE (row)', '2026-10-04T00:00:00Z', NULL, NULL, NULL, 'Heron', 0, 0, NULL, NULL, NULL, NULL, '77777777-7777-4777-8777-777777777777', NULL, NULL);
INSERT INTO lanes_index.lane_states VALUES ('register:acme/wip', 'widget-0', 'widget-0', 'RETIRED', '2026-10-01T00:00:00Z', '2026-10-01T00:00:00Z', 1790812800, 'acme/widget', 'Osprey', 1, 1, 'acme/widget', 'lanes/log/widget-0.md', 3, NULL, NULL, '88888888-8888-4888-8888-888888888888', NULL);
INSERT INTO lanes_index.lane_states VALUES ('register:acme/wip', 'widget-1', 'widget-1', 'STARTED', '2026-10-02T08:00:11Z', '2026-10-04T11:30:00Z', 1791113400, 'acme/widget', 'Osprey', 0, 0, 'acme/widget', 'lanes/log/widget-1.md', 2, NULL, '11111111-1111-4111-8111-111111111111', '11111111-1111-4111-8111-111111111111', NULL);
INSERT INTO lanes_index.lane_states VALUES ('register:acme/wip', 'widget-2', 'widget-2', 'PAUSED', '2026-10-03T22:10:00Z', '2026-10-03T22:10:00Z', 1791065400, 'acme/widget', 'Osprey', 0, 0, 'acme/widget', 'lanes/log/widget-2.md', 13, 'usage reset', '33333333-3333-4333-8333-333333333333', '33333333-3333-4333-8333-333333333333', NULL);
INSERT INTO lanes_index.lane_states VALUES ('register:acme/wip', 'Widget-4', 'Widget-4', 'LIVE (row)', '2026-09-10T20:31Z', NULL, NULL, NULL, 'osprey.local', 0, 0, NULL, NULL, NULL, NULL, '55555555-5555-4555-8555-555555555555', NULL, NULL);
INSERT INTO lanes_index.lane_states VALUES ('register:acme/wip', 'widget-5', 'widget-5', 'NO LOG', NULL, NULL, NULL, NULL, 'Osprey', 0, 0, NULL, NULL, NULL, NULL, '66666666-6666-4666-8666-666666666666', NULL, NULL);
INSERT INTO lanes_index.lanes VALUES ('register:acme/wip', 'widget-1', 'widget-1', '[]', 'acme/widget', 'Osprey / team-a / dana', '2026-10-02T08:00Z', 'handoffs/widget/w1.md', 'LIVE · 2026-10-02T08:00:11Z · caching the price list', 'none', '["11111111-1111-4111-8111-111111111111"]', '11111111-1111-4111-8111-111111111111', 0, 'legacy', 'lanes/LANES.md', 7, '| `widget-1` | harness `11111111-1111-4111-8111-111111111111` | Osprey / team-a / dana | 2026-10-02T08:00Z | none | handoffs/widget/w1.md | LIVE · 2026-10-02T08:00:11Z · caching the price list |', '9956715029b45cb60b7b49f922b37c9f', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.lanes VALUES ('register:acme/wip', 'widget-2', 'widget-2', '[]', 'acme/widget', 'Osprey / team-b / dana', '2026-09-13T17:41Z', 'handoffs/widget/w2.md', 'PAUSED · 2026-10-03T22:10:00Z · waiting for review', 'acme/widget#2', '["22222222-2222-4222-8222-222222222222","33333333-3333-4333-8333-333333333333"]', '33333333-3333-4333-8333-333333333333', 0, 'legacy', 'lanes/LANES.md', 8, '| `widget-2` | harness `22222222-2222-4222-8222-222222222222` → harness 33333333-3333-4333-8333-333333333333 (after a restart) | Osprey / team-b / dana | 2026-09-13T17:41Z | acme/widget#2 | handoffs/widget/w2.md | PAUSED · 2026-10-03T22:10:00Z · waiting for review |', '74d2a02ee3fa8b4e98f39954ea1ce9cd', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.lanes VALUES ('register:acme/wip', 'gadget-3', 'gadget-3', '["gismo-3","gizmo-3"]', 'acme/gizmo', 'Heron / WSL2 / zoë', '2026-09-02', 'handoffs/gadget/g3.md', 'LANDING #41 · 2026-10-04T10:00:00Z · merging', 'none', '["44444444-4444-4444-8444-444444444444"]', '44444444-4444-4444-8444-444444444444', 0, 'legacy', 'lanes/LANES.md', 9, '| `gadget-3` *(ex `gizmo-3`, renamed 2026-09-30T09:00:00Z)* | harness `44444444-4444-4444-8444-444444444444` | Heron / WSL2 / zoë | 2026-09-02 | none | handoffs/gadget/g3.md | LANDING #41 · 2026-10-04T10:00:00Z · merging |', '0d3f2ffba440fe0579dd88d4dc66dd75', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.lanes VALUES ('register:acme/wip', 'Widget-4', 'Widget-4', '[]', NULL, 'osprey.local / WSL2 / dana', '2026-09-04 ~15:30Z', '~/handoffs/w4.md', '**LIVE** · 2026-09-10T20:31Z RULING — go · ran make ''| true'' · 2026-09-11T08:00:00Z two commits unpushed', 'none', '["55555555-5555-4555-8555-555555555555"]', '55555555-5555-4555-8555-555555555555', 0, 'legacy', 'lanes/LANES.md', 14, '| `Widget-4` | `55555555-5555-4555-8555-555555555555` | osprey.local / WSL2 / dana | 2026-09-04 ~15:30Z | none | ~/handoffs/w4.md | **LIVE** · 2026-09-10T20:31Z RULING — go · ran make ''| true'' · 2026-09-11T08:00:00Z two commits unpushed |', 'c99bd3609df14806ef2c55e940aa3b8a', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.lanes VALUES ('register:acme/wip', 'widget-5', 'widget-5', '[]', NULL, 'Osprey / WSL2 / dana', '2026-09-03', '#4', NULL, '#3', '["66666666-6666-4666-8666-666666666666"]', '66666666-6666-4666-8666-666666666666', 0, 'unknown', 'lanes/LANES.md', 15, '| `widget-5` | `66666666-6666-4666-8666-666666666666` | Osprey / WSL2 / dana | 2026-09-03 | #3 | #4 | handoffs/w5.md | LIVE |', 'cd90a38f89b31af296f09d37fb579778', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.lanes VALUES ('register:acme/wip', 'search-repair', 'search-repair', '[]', NULL, '<workstation? — owner fills>', '2026-09-02', 'handoffs/s.md', 'ACTIVE', 'PR #12', '[]', NULL, 0, 'legacy', 'lanes/LANES.md', 16, '| `search-repair` | `session_01AbCdEf` / window `search-repair` | <workstation? — owner fills> | 2026-09-02 | PR #12 | handoffs/s.md | ACTIVE |', '1c5dc9651f31f5a584860f555c7201e1', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.lanes VALUES ('register:acme/wip', 'mill-1', 'mill-1', '[]', NULL, 'Heron / default / zoë', '2026-10-01T00:00Z', 'handoffs/mill-1.md', 'LIVE · 2026-10-04T00:00:00Z · run by a daemon', 'none', '["77777777-7777-4777-8777-777777777777"]', '77777777-7777-4777-8777-777777777777', 0, 'managed ledger-7', 'lanes/LANES.md', 17, '| `mill-1` | harness `77777777-7777-4777-8777-777777777777` | Heron / default / zoë | 2026-10-01T00:00Z | none | handoffs/mill-1.md | LIVE · 2026-10-04T00:00:00Z · run by a daemon |', 'bc943d04f522ff7d7030226460d115d0', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.lanes VALUES ('register:acme/wip', 'widget-0', 'widget-0', '[]', 'acme/widget', 'Osprey / default / dana', '2026-09-01', 'handoffs/widget/w0.md', 'RETIRED · 2026-10-01T00:00:00Z · dormant; was: ACTIVE', 'none', '["88888888-8888-4888-8888-888888888888"]', '88888888-8888-4888-8888-888888888888', 1, 'legacy', 'lanes/archive/LANES-retired.md', 5, '| `widget-0` | harness `88888888-8888-4888-8888-888888888888` | Osprey / default / dana | 2026-09-01 | none | handoffs/widget/w0.md | RETIRED · 2026-10-01T00:00:00Z · dormant; was: ACTIVE |', '0ac7e8bb67ac8e7f0b726d816354f9a3', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.lanes VALUES ('register:acme/wip', 'rowless-1', 'rowless-1', '[]', NULL, NULL, NULL, NULL, NULL, NULL, '[]', NULL, 0, 'legacy', NULL, NULL, NULL, '568b693690f0354dea98e5d72cd71ad0', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.links VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000005:1', 'widget-1', 'OPENED', 'acme/widget#7', 'acme/widget#6', 'acme/widget', 'lanes/log/widget-1.md', 5, 1790930400, 'acme/widget#7', 'acme/widget#6', 0, 'lanes/log/widget-1.md:0000005');
INSERT INTO lanes_index.links VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000005:2', 'widget-1', 'OPENED', 'acme/widget#7', 'acme/widget#5', 'acme/widget', 'lanes/log/widget-1.md', 5, 1790930400, 'acme/widget#7', 'acme/widget#5', 0, 'lanes/log/widget-1.md:0000005');
INSERT INTO lanes_index.links VALUES ('register:acme/wip', 'lanes/log/widget-1.md:0000010:1', 'widget-1', 'RULED', 'lane:widget-1', 'acme/widget#7', 'acme/widget', 'lanes/log/widget-1.md', 10, 1790935440, '', 'acme/widget#7', 0, 'lanes/log/widget-1.md:0000010');
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'gadget-3:2', 'gadget-3', 'lanes/log/gadget-3.md', 2, 'STARTED', '44444444-4444-4444-8444-444444444444', 'Heron', '2026-09-02T07:00:00Z', 'lane:gadget-3', '→', 'home acme/gizmo; dir /work/gadget', '{"home":"acme/gizmo","dir":"/work/gadget"}', '', 'gizmo-3', 0, NULL, 'STARTED — lane gizmo-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-09-02T07:00:00Z, lane:gizmo-3 → home acme/gizmo; dir /work/gadget', '2ffe1e930c1112a1ad615e5d2ae1c3c1', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'gadget-3:3', 'gadget-3', 'lanes/log/gadget-3.md', 3, 'NOTED', '44444444-4444-4444-8444-444444444444', 'Heron', '2026-09-03T07:00:00Z', 'lane:gadget-3', '', '', '{}', 'before the rename', 'gizmo-3', 0, NULL, 'NOTED — lane gizmo-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-09-03T07:00:00Z, lane:gizmo-3 — before the rename', '07cf02ca71cb742c62aa1ec8973e3752', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'gadget-3:4', 'gadget-3', 'lanes/log/gadget-3.md', 4, 'RENAMED', '44444444-4444-4444-8444-444444444444', 'Heron', '2026-09-30T09:00:00Z', 'lane:gadget-3', '←', 'lane:gizmo-3', '{"lane:gizmo-3":""}', 'repository moved', 'gadget-3', 0, NULL, 'RENAMED — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-09-30T09:00:00Z, lane:gadget-3 ← lane:gizmo-3 — repository moved', '2c19850e8c36da05723eb1e4349d0074', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'gadget-3:5', 'gadget-3', 'lanes/log/gadget-3.md', 5, 'TAKEOVER', '44444444-4444-4444-8444-444444444444', 'Heron', '2026-10-03T09:00:00Z', 'acme/widget#3', '←', 'lane:widget-2', '{"lane:widget-2":""}', '', 'gadget-3', 0, NULL, 'TAKEOVER — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-10-03T09:00:00Z, acme/widget#3 ← lane:widget-2', '4fe342d1b385e80f7ed1a35be71fdc6a', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'gadget-3:6', 'gadget-3', 'lanes/log/gadget-3.md', 6, 'OPENED', '44444444-4444-4444-8444-444444444444', 'Heron', '2026-10-04T09:00:00Z', 'acme/gadget#41', '', '', '{}', '', 'gadget-3', 0, NULL, 'OPENED — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-10-04T09:00:00Z, acme/gadget#41', '2a072718fdd2f319754eb4ccc65fad71', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'gadget-3:7', 'gadget-3', 'lanes/log/gadget-3.md', 7, 'LANDING', '44444444-4444-4444-8444-444444444444', 'Heron', '2026-10-04T10:00:00Z', 'acme/gadget#41', '', '', '{}', '', 'gadget-3', 0, NULL, 'LANDING — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-10-04T10:00:00Z, acme/gadget#41', '8a19a962995122858bc7a85689bcfd5d', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'gadget-3:8', 'gadget-3', 'lanes/log/gadget-3.md', 8, 'RETIRED', '44444444-4444-4444-8444-444444444444', 'Heron', '2026-10-04T10:30:00Z', 'lane:gadget-3', '→', 'fork 99999999-9999-4999-8999-999999999999; pid 4242; kind bg', '{"fork":"99999999-9999-4999-8999-999999999999","pid":"4242","kind":"bg"}', '', 'gadget-3', 0, NULL, 'RETIRED — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-10-04T10:30:00Z, lane:gadget-3 → fork 99999999-9999-4999-8999-999999999999; pid 4242; kind bg', '4a4fcdcf5bae9db2b68a6e47c7350d7c', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'rowless-1:1', 'rowless-1', 'lanes/log/rowless-1.md', 1, 'PAUSED', 'unknown', '', '2026-09-12T10:00:00Z', 'lane:rowless-1', '', '', '{}', '', 'rowless-1', 0, NULL, 'PAUSED — lane rowless-1, session unknown, 2026-09-12T10:00:00Z, lane:rowless-1', '0f0bdc18749e82bf5761fd6097084778', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-0:1', 'widget-0', 'lanes/log/widget-0.md', 1, 'STARTED', '88888888-8888-4888-8888-888888888888', 'Osprey', '2026-09-01T00:00:00Z', 'lane:widget-0', '→', 'home acme/widget', '{"home":"acme/widget"}', '', 'widget-0', 0, NULL, 'STARTED — lane widget-0, session 88888888-8888-4888-8888-888888888888@Osprey, 2026-09-01T00:00:00Z, lane:widget-0 → home acme/widget', '79597a37b38820b411eca15a675eb312', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-0:2', 'widget-0', 'lanes/log/widget-0.md', 2, 'CLAIMED', '88888888-8888-4888-8888-888888888888', 'Osprey', '2026-09-01T00:05:00Z', 'acme/widget#1', '', '', '{}', '', 'widget-0', 0, NULL, 'CLAIMED — lane widget-0, session 88888888-8888-4888-8888-888888888888@Osprey, 2026-09-01T00:05:00Z, acme/widget#1', '2e87bc2e150b9d954e5f2482e1951dea', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-0:3', 'widget-0', 'lanes/log/widget-0.md', 3, 'RETIRED', '88888888-8888-4888-8888-888888888888', 'Osprey', '2026-10-01T00:00:00Z', 'lane:widget-0', '', '', '{}', '', 'widget-0', 0, NULL, 'RETIRED — lane widget-0, session 88888888-8888-4888-8888-888888888888@Osprey, 2026-10-01T00:00:00Z, lane:widget-0', '3d90c185d9401fe22416fc4c49d0c754', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-1:2', 'widget-1', 'lanes/log/widget-1.md', 2, 'STARTED', '11111111-1111-4111-8111-111111111111', 'Osprey', '2026-10-02T08:00:11Z', 'lane:widget-1', '→', 'home acme/widget; estate widget; dir "/work/my projects/widget"; profile team-a; window main:1 @3; host osprey; os wsl; container none', '{"home":"acme/widget","estate":"widget","dir":"/work/my projects/widget","profile":"team-a","window":"main:1 @3","host":"osprey","os":"wsl","container":"none"}', '', 'widget-1', 0, NULL, 'STARTED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T08:00:11Z, lane:widget-1 → home acme/widget; estate widget; dir "/work/my projects/widget"; profile team-a; window main:1 @3; host osprey; os wsl; container none', '17283da35789bd57d53a5155d4525c77', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-1:3', 'widget-1', 'lanes/log/widget-1.md', 3, 'CLAIMED', '11111111-1111-4111-8111-111111111111', 'Osprey', '2026-10-02T08:01:00Z', 'acme/widget#6', '', '', '{}', '', 'widget-1', 0, NULL, 'CLAIMED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T08:01:00Z, acme/widget#6', '35f6f14a80d5f02056030292dcb98bb8', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-1:4', 'widget-1', 'lanes/log/widget-1.md', 4, 'CLAIMED', '11111111-1111-4111-8111-111111111111', 'Osprey', '2026-10-02T08:02:00Z', 'acme/widget:openspec/changes/add-cache', '', '', '{}', 'no-github', 'widget-1', 0, NULL, 'CLAIMED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T08:02:00Z, acme/widget:openspec/changes/add-cache — no-github', '78ae5cb097282bffa14029b4aa795e26', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-1:5', 'widget-1', 'lanes/log/widget-1.md', 5, 'OPENED', '11111111-1111-4111-8111-111111111111', 'Osprey', '2026-10-02T08:40:00Z', 'acme/widget#7', '←', 'acme/widget#6 acme/widget#5', '{"acme/widget#6":"acme/widget#5"}', '', 'widget-1', 0, NULL, 'OPENED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T08:40:00Z, acme/widget#7 ← acme/widget#6 acme/widget#5', 'd9d4fa477b86f84e7d2e785355507ba6', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-1:6', 'widget-1', 'lanes/log/widget-1.md', 6, 'LANDING', '11111111-1111-4111-8111-111111111111', 'Osprey', '2026-10-02T09:00:00Z', 'acme/widget#7', '', '', '{}', '', 'widget-1', 0, NULL, 'LANDING — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T09:00:00Z, acme/widget#7', '9e01da9921c5a0080d2b590fbcac9618', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-1:7', 'widget-1', 'lanes/log/widget-1.md', 7, 'LANDED', '11111111-1111-4111-8111-111111111111', 'Osprey', '2026-10-02T08:59:40Z', 'acme/widget#7', '→', '4f2a9c1', '{"4f2a9c1":""}', 'the clock stepped back', 'widget-1', 0, NULL, 'LANDED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T08:59:40Z, acme/widget#7 → 4f2a9c1 — the clock stepped back', '8ccf1be6f6c31bd8d140fa70dff13421', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-1:9', 'widget-1', 'lanes/log/widget-1.md', 9, 'NOTED', '11111111-1111-4111-8111-111111111111', 'Osprey', '2026-10-02T10:03:00Z', 'lane:widget-1', '', '', '{}', 'rebased — tests pass; it''s "green" <b>100%</b>', 'widget-1', 0, NULL, 'NOTED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T10:03:00Z, lane:widget-1 — rebased — tests pass; it''s "green" <b>100%</b>', 'd91fc78c23c8c72003439d8f67138e71', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-1:10', 'widget-1', 'lanes/log/widget-1.md', 10, 'RULED', '11111111-1111-4111-8111-111111111111', 'Osprey', '2026-10-02T10:04Z', 'lane:widget-1', '→', 'acme/widget#7', '{"acme/widget#7":""}', 'ship it', 'widget-1', 0, NULL, 'RULED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T10:04Z, lane:widget-1 → acme/widget#7 — ship it', '2a749ab4a109c3e6dd8e56c3341f384b', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-1:11', 'widget-1', 'lanes/log/widget-1.md', 11, 'CLAIMED', '11111111-1111-4111-8111-111111111111', 'Osprey', '2026-10-02T10:05:00Z', 'acme/widget#2', '', '', '{}', '', 'widget-1', 0, NULL, 'CLAIMED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T10:05:00Z, acme/widget#2', '245e26fe48673d862a5c577dc7bcbbbe', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-1:12', 'widget-1', 'lanes/log/widget-1.md', 12, 'CLAIMED', '11111111-1111-4111-8111-111111111111', 'Osprey', '2026-10-02T10:06:00Z', 'acme/widget#3', '', '', '{}', '', 'widget-1', 0, NULL, 'CLAIMED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T10:06:00Z, acme/widget#3', '5bbadfd189130f8e17ba843dda3c7e1d', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-1:13', 'widget-1', 'lanes/log/widget-1.md', 13, 'CLAIMED', '11111111-1111-4111-8111-111111111111', 'Osprey', '2026-10-02T10:07:00Z', 'acme/widget#4', '', '', '{}', '', 'widget-1', 0, NULL, 'CLAIMED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T10:07:00Z, acme/widget#4', '3137f6ba8258988ff6a6eb43edb389ab', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-2:2', 'widget-2', 'lanes/log/widget-2.md', 2, 'STARTED', '22222222-2222-4222-8222-222222222222', 'Osprey', '2026-09-13T17:41:00Z', 'lane:widget-2', '→', 'home acme/widget; dir /work/widget; profile team-b', '{"home":"acme/widget","dir":"/work/widget","profile":"team-b"}', '', 'widget-2', 0, NULL, 'STARTED — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-09-13T17:41:00Z, lane:widget-2 → home acme/widget; dir /work/widget; profile team-b', '227fe77a16d90b3b2b46f6aee00f7b13', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-2:3', 'widget-2', 'lanes/log/widget-2.md', 3, 'TAKEOVER', '22222222-2222-4222-8222-222222222222', 'Osprey', '2026-10-02T15:00:00Z', 'acme/widget#2', '←', 'lane:widget-1', '{"lane:widget-1":""}', 'stale claim', 'widget-2', 0, NULL, 'TAKEOVER — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T15:00:00Z, acme/widget#2 ← lane:widget-1 — stale claim', '0efed7f2b02526527a83904cd9f10725', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-2:4', 'widget-2', 'lanes/log/widget-2.md', 4, 'TAKEOVER', '22222222-2222-4222-8222-222222222222', 'Osprey', '2026-10-02T15:01:00Z', 'acme/widget#3', '←', 'lane:widget-1', '{"lane:widget-1":""}', '', 'widget-2', 0, NULL, 'TAKEOVER — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T15:01:00Z, acme/widget#3 ← lane:widget-1', 'c52eca38427e564f704b7287417830c9', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-2:5', 'widget-2', 'lanes/log/widget-2.md', 5, 'TAKEOVER', '22222222-2222-4222-8222-222222222222', 'Osprey', '2026-10-02T15:02:00Z', 'acme/widget#4', '←', 'https://example.invalid/acme/widget/issues/4', '{"https://example.invalid/acme/widget/issues/4":""}', '', 'widget-2', 0, NULL, 'TAKEOVER — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T15:02:00Z, acme/widget#4 ← https://example.invalid/acme/widget/issues/4', '2ede5364c9ac9629b7f1197fb38a0103', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-2:6', 'widget-2', 'lanes/log/widget-2.md', 6, 'RELEASED', '22222222-2222-4222-8222-222222222222', 'Osprey', '2026-10-02T15:03:00Z', 'acme/widget#4', '', '', '{}', 'not needed', 'widget-2', 0, NULL, 'RELEASED — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T15:03:00Z, acme/widget#4 — not needed', '6087fe5dc286dd9e448a3793edca45e7', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-2:7', 'widget-2', 'lanes/log/widget-2.md', 7, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 'no YYYY-MM-DDTHH:MM[:SS]Z', 'NOTED — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T16:10:00.123Z, lane:widget-2 — stamped to the millisecond', '7359950930893a4d0e1368c002294385', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-2:8', 'widget-2', 'lanes/log/widget-2.md', 8, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 'no " — " after the verb', 'CLAIMED - lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T16:11:00Z, acme/widget#30', '7bdac99cf25d19ba3a062cc66f4aa736', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-2:9', 'widget-2', 'lanes/log/widget-2.md', 9, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 'the verb is one token: "HOLD RELEASED"', 'HOLD RELEASED — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T16:12:00Z, acme/widget#30', 'c044b80304c220e6b9a9713df49dd844', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-2:10', 'widget-2', 'lanes/log/widget-2.md', 10, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 'no "session <uuid>@<ws>" field', 'NOTED — lane widget-2, 2026-10-02T16:13:00Z, lane:widget-2 — no session field', '70fdd667355bd5c008dd526121a8cddd', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-2:11', 'widget-2', 'lanes/log/widget-2.md', 11, 'RESUMED', '33333333-3333-4333-8333-333333333333', 'Osprey', '2026-10-03T08:00Z', 'lane:widget-2', '→', 'home unknown; window main:2 @9', '{"home":"unknown","window":"main:2 @9"}', '', 'WIDGET-2', 0, NULL, 'RESUMED — lane WIDGET-2, session 33333333-3333-4333-8333-333333333333@Osprey, 2026-10-03T08:00Z, lane:WIDGET-2 → home unknown; window main:2 @9', '96b20326923ba1d0540d8c1ca6e72be9', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-2:12', 'widget-2', 'lanes/log/widget-2.md', 12, 'NOTED', '33333333-3333-4333-8333-333333333333', 'Osprey', '2026-10-02T10:03:30Z', 'lane:widget-2', '', '', '{}', 'Überprüfung läuft, 設計を見直す', 'WIDGET-2', 0, NULL, 'NOTED — lane WIDGET-2, session 33333333-3333-4333-8333-333333333333@Osprey, 2026-10-02T10:03:30Z, lane:widget-2 — Überprüfung läuft, 設計を見直す', '2b3e1e945c1c27220b5ba5c7434a2180', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.log_lines VALUES ('register:acme/wip', 'widget-2:13', 'widget-2', 'lanes/log/widget-2.md', 13, 'PAUSED', '33333333-3333-4333-8333-333333333333', 'Osprey', '2026-10-03T22:10:00Z', 'lane:widget-2', '→', 'swap; dir /work/widget; profile team-b; agent claude; transcript 33333333-3333-4333-8333-333333333333', '{"swap":"","dir":"/work/widget","profile":"team-b","agent":"claude","transcript":"33333333-3333-4333-8333-333333333333"}', 'usage reset', 'WIDGET-2', 0, NULL, 'PAUSED — lane WIDGET-2, session 33333333-3333-4333-8333-333333333333@Osprey, 2026-10-03T22:10:00Z, lane:widget-2 → swap; dir /work/widget; profile team-b; agent claude; transcript 33333333-3333-4333-8333-333333333333 — usage reset', 'b21d5b210b982e207d62303e4e46695e', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.lost_lines VALUES ('register:acme/wip', 'lanes/log/widget-2.md:0000008', 'lanes/log/widget-2.md', 8, 'widget-2', 'acme/widget#30');
INSERT INTO lanes_index.provenance VALUES ('inventory:Osprey', '3bcb864c2f34d7e20e8173b2e06fed88ebc4b4422679f5681034dc13f522c2c7', 1, '2026-12-25T16:20:33Z', 2);
INSERT INTO lanes_index.provenance VALUES ('inventory:Heron', 'd35a2a11f963e0d66dcb815946f1cfa22918ea07427428017a96c0622bbb434c', 1, '2026-12-25T16:20:33Z', 2);
INSERT INTO lanes_index.provenance VALUES ('ledger:Heron', NULL, 7, '2026-10-05T00:00:00Z', 1);
INSERT INTO lanes_index.provenance VALUES ('register:acme/wip', 'e41974768622352bbf2937b1db870d31ca25393b', NULL, '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.queued_freezes VALUES ('register:acme/wip', 'lanes/LANES.md:0000021', 'widget-1', 'acme/widget', '2026-10-02T11:20:00Z', 21);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '10', 'LANDING', 'widget-1', 'acme/widget', '7', NULL, '2026-10-02T09:00:00Z', '11111111-1111-4111-8111-111111111111', 10, 'LANDING — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T09:00:00Z, PR #7 into acme/widget main', '28a7dbb252c8f4a1107c375daf22fccf', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '11', 'LANDED', 'widget-1', 'acme/widget', '7', '4f2a9c1', '2026-10-02T09:05:00Z', '11111111-1111-4111-8111-111111111111', 11, 'LANDED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T09:05:00Z, PR #7 into acme/widget main → 4f2a9c1', '0dbeaf78f686eb0bd15b4e27315ba4fe', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '12', 'LANDING', 'widget-2', 'Widget', '8', NULL, '2026-10-02T10:00Z', '22222222-2222-4222-8222-222222222222', 12, 'LANDING — lane widget-2 (Widget-2), session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T10:00Z, PR #8 into Widget main', '68a330ca0ff5449bd44c5a148ab26065', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '13', 'LANDED', 'widget-2', NULL, '8', '77ab01e', '2026-10-02T10:06Z', NULL, 13, 'LANDED — lane widget-2 (Widget-2), 2026-10-02T10:06Z, PR #8 → 77ab01e', 'e385191f9903e45a397346cd008c8739', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '18', 'HOLD', 'widget-2', 'acme/widget', NULL, '89abcdef0123456789abcdef0123456789abcdef', '2026-10-02T11:00:00Z', NULL, 18, 'HOLD — lane widget-2 (Osprey), window w, 2026-10-02T11:00:00Z: acme/widget main 89abcdef0123456789abcdef0123456789abcdef for a release check', 'c55bd95f358f2e0c626ef1bebc72372e', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '19', 'HOLD (refresh)', 'widget-2', 'acme/widget', NULL, '89abcdef0123456789abcdef0123456789abcdef', '2026-10-02T11:10:00Z', NULL, 19, 'HOLD (refresh) — lane widget-2 (Osprey), window w, 2026-10-02T11:10:00Z: acme/widget main 89abcdef0123456789abcdef0123456789abcdef', '8a55785c5a4dcb80f0377f302630c339', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '20', 'HOLD (run id)', 'widget-2', 'acme/widget', NULL, NULL, '2026-10-02T11:11:00Z', NULL, 20, 'HOLD (run id) — lane widget-2 (Osprey), window w, 2026-10-02T11:11:00Z: acme/widget main run 9001', '410c7c7d39966a0509a77e4e720a95a1', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '21', 'QUEUED-HOLD', 'widget-1', 'acme/widget', NULL, NULL, '2026-10-02T11:20:00Z', NULL, 21, 'QUEUED-HOLD — lane widget-1 (Osprey), 2026-10-02T11:20:00Z: acme/widget main', '2c04c3980d7214c9df9e75256ecc511e', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '22', 'HOLD RELEASED', 'widget-2', 'acme/widget', NULL, '89abcdef0123456789abcdef0123456789abcdef', '2026-10-02T11:30:00Z', NULL, 22, 'HOLD RELEASED — lane widget-2 (Osprey), 2026-10-02T11:30:00Z: acme/widget main 89abcdef0123456789abcdef0123456789abcdef', 'bb0a63cc087efd220b3e27647133b644', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '23', 'HOLD', 'widget-1', 'acme/till', NULL, '89abcdef0123456789abcdef0123456789abcdef', '2026-10-02T12:00:00Z', NULL, 23, 'HOLD - lane widget-1 (Osprey), 2026-10-02T12:00:00Z: acme/till main 89abcdef0123456789abcdef0123456789abcdef typed with a hyphen', 'c0368905ff6b248ec7919f03c254c166', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '24', 'HOLD WITHDRAWN', 'widget-1', 'acme/till', NULL, NULL, '2026-10-02T12:10:00Z', NULL, 24, 'HOLD WITHDRAWN — lane widget-1 (Osprey), 2026-10-02T12:10:00Z: acme/till main', 'a4cc77fd0a6487cf2674078b3a31b4f1', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '25', 'HOLD', 'mill-1', 'acme/mill', NULL, '89abcdef0123456789abcdef0123456789abcdef', NULL, NULL, 25, 'HOLD — lane mill-1 (Heron), window m: acme/mill main 89abcdef0123456789abcdef0123456789abcdef with no time given', 'fb48911a17063731b840e0e1505d50e7', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '28', 'LANDING', 'gadget-3', 'acme/gadget', '41', NULL, '2026-10-04T10:00:00Z', '44444444-4444-4444-8444-444444444444', 28, 'LANDING — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-10-04T10:00:00Z, PR #41 into acme/gadget main', '1d3252e106b1197681860a9002dd1d94', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '29', 'LANDING', 'gadget-3', 'Acme/Gadget', '41', NULL, '2026-10-04T10:40:00Z', '44444444-4444-4444-8444-444444444444', 29, 'LANDING — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-10-04T10:40:00Z, PR #41 into Acme/Gadget main', '7b04b95631779550dce36d543dab46b3', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '30', 'LANDING', 'widget-1', 'acme/till', '5', NULL, '2026-10-04T11:00:00Z', '11111111-1111-4111-8111-111111111111', 30, 'LANDING — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-04T11:00:00Z, PR #5 into acme/till main', '3800b05bb10b52084b42f48a709e13fe', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '31', 'LANDING', 'widget-1', 'acme/cart', '5', NULL, '2026-10-04T11:10:00Z', '11111111-1111-4111-8111-111111111111', 31, 'LANDING — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-04T11:10:00Z, PR #5 into acme/cart main', '95ca7001a9367435f86c813a832407c2', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '32', 'LANDED', 'widget-1', 'acme/cart', '5', '2b3c4d5', '2026-10-04T11:20:00Z', '11111111-1111-4111-8111-111111111111', 32, 'LANDED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-04T11:20:00Z, PR #5 into acme/cart main → 2b3c4d5', '55bcd25d8e36110a33451a223b5f680b', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_lines VALUES ('register:acme/wip', '33', 'LANDED', 'widget-1', 'acme/loft', '5', '3c4d5e6', '2026-10-04T11:30:00Z', '11111111-1111-4111-8111-111111111111', 33, 'LANDED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-04T11:30:00Z, PR #5 into acme/loft main → 3c4d5e6', '26685b1ea9b4bebb399cf88e98bd8a41', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_notes VALUES ('register:acme/wip', '1', 1, '# LANES.md — the lane register', '5c2a3961dfeff25d18f4920bc665b21e', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_notes VALUES ('register:acme/wip', '3', 3, 'One row per lane. Rows are replaced in place; everything else is appended.', '2d764fda3ab60105b5598a53d7bdfc08', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_notes VALUES ('register:acme/wip', '5', 5, '| lane | session id | workstation / env / user | started (UTC) | objects owned | handoff path | state |', '57417bc820ad4efef6d6c319170a1f4a', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_notes VALUES ('register:acme/wip', '6', 6, '|---|---|---|---|---|---|---|', 'ad5a5aa188ffcfdbb9541651dc7929ab', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_notes VALUES ('register:acme/wip', '26', 26, 'PAUSED — lane widget-2, session 33333333-3333-4333-8333-333333333333@Osprey, 2026-10-03T22:10:00Z, usage reset; handoff refreshed', '3f43aaf6cd1a7928da8d1b6934223fb1', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.register_notes VALUES ('register:acme/wip', '27', 27, 'Note: the merge queue was down for an hour.', 'f856c8993860c918c9111a8f106b7670', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.repo_aliases VALUES ('register:acme/wip', 'widget', 'widget', 'acme/widget', 'register', 'acme/widget');
INSERT INTO lanes_index.repo_aliases VALUES ('register:acme/wip', 'acme/gizmo', 'acme/gizmo', 'acme/gadget', 'register', 'acme/gadget');
INSERT INTO lanes_index.schema_version VALUES (5, '2026-12-31T10:37:56Z');
INSERT INTO lanes_index.source_files VALUES ('register:acme/wip', 'lanes/LANES.md', 'register', NULL, NULL, 'ace01a7e546642b9492fd9979cbdcf1687357a06', 34, NULL, '49d4322ec4fb0b61431be8419f83842c', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.source_files VALUES ('register:acme/wip', 'lanes/archive/LANES-retired.md', 'archive', NULL, NULL, '67ff18dfc428d19971f1f7eed610117dad5ab5f8', 6, NULL, 'cd2f8dce2c23ec262c96456ffdc1f75b', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.source_files VALUES ('register:acme/wip', 'lanes/aliases.tsv', 'aliases', NULL, NULL, '44cd79ce656a5ee2c0db597f13cdf005a2180df3', 4, NULL, 'e58712d9aa9da0135e0764816b1d6b1d', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.source_files VALUES ('register:acme/wip', 'lanes/log/gadget-3.md', 'log', 'gadget-3', 0, '5803a3c820842eebfc7c2a5b37a6e085a834f8b8', 9, 0, '664a43398146c78be846991390f7e322', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.source_files VALUES ('register:acme/wip', 'lanes/log/rowless-1.md', 'log', 'rowless-1', 1, '5bf851d3b952faa039afc928a3c5cab0d5516fc2', 2, 0, '2a3b68f8f2de8ff9f62a44966d891709', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.source_files VALUES ('register:acme/wip', 'lanes/log/widget-0.md', 'log', 'widget-0', 2, 'c82292277e9be4790dc65001dfdb62533bb2db38', 4, 0, '194e1d2558c42ad20075a051cf89fc3f', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.source_files VALUES ('register:acme/wip', 'lanes/log/widget-1.md', 'log', 'widget-1', 3, '81514189671a422a91f8d983bb77e68d7fb92778', 14, 0, 'dc9e722267a804187d4cdc35a819b538', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.source_files VALUES ('register:acme/wip', 'lanes/log/widget-2.md', 'log', 'widget-2', 4, '769f1dd9da56c9ddaaccc001528b3d7d6538a314', 14, 4, 'ee85df245f5420ed25d6e8461adb572e', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.stray_landings VALUES ('register:acme/wip', 'lanes/LANES.md:0000033', 'widget-1', 'acme/loft', '5', 1791113400, 33);
INSERT INTO lanes_index.swap_states VALUES ('ledger:Heron', 's', 'mill-1', NULL, 7, 'SWAPPED', '2026-10-05T00:00:00Z', 'd', NULL, '2026-10-05T00:00:00Z', 1);
INSERT INTO lanes_index.transcript_pointers VALUES ('ledger:Heron', 't', 'mill-1', 'sealed', 't1', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 4096, NULL, NULL, 'd', NULL, '2026-10-05T00:00:00Z', 1);
INSERT INTO lanes_index.transcript_pointers VALUES ('register:acme/wip', 'widget-2:log:13', 'widget-2', 'paused', '33333333-3333-4333-8333-333333333333', 'claude', 13, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '3e3da0a80d9063141a64574fff837694', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.transcript_pointers VALUES ('register:acme/wip', 'widget-1:cell:1', 'widget-1', 'session-cell', '11111111-1111-4111-8111-111111111111', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0c9aec96807e8c69ed951a67b0ce43d7', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.transcript_pointers VALUES ('register:acme/wip', 'widget-2:cell:1', 'widget-2', 'session-cell', '22222222-2222-4222-8222-222222222222', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '3d6d2d1597f43955d39f5a36ff9330dd', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.transcript_pointers VALUES ('register:acme/wip', 'widget-2:cell:2', 'widget-2', 'session-cell', '33333333-3333-4333-8333-333333333333', NULL, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'b479f92e1fa8a70d098bfc5ad7e634f8', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.transcript_pointers VALUES ('register:acme/wip', 'gadget-3:cell:1', 'gadget-3', 'session-cell', '44444444-4444-4444-8444-444444444444', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4a4f10941620ffcdb9bc335fcc0795f9', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.transcript_pointers VALUES ('register:acme/wip', 'Widget-4:cell:1', 'Widget-4', 'session-cell', '55555555-5555-4555-8555-555555555555', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'fcf857e63776a7368e84e3fd7b6eb426', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.transcript_pointers VALUES ('register:acme/wip', 'widget-5:cell:1', 'widget-5', 'session-cell', '66666666-6666-4666-8666-666666666666', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '825264f13b82ea8b61b53e25289c187e', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.transcript_pointers VALUES ('register:acme/wip', 'mill-1:cell:1', 'mill-1', 'session-cell', '77777777-7777-4777-8777-777777777777', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '614209912d7086aedfca6a964a8166ca', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.transcript_pointers VALUES ('register:acme/wip', 'widget-0:cell:1', 'widget-0', 'session-cell', '88888888-8888-4888-8888-888888888888', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4a3d24092c557d173481062a7abe7639', 'e41974768622352bbf2937b1db870d31ca25393b', '2026-12-31T10:37:56Z', 5);
INSERT INTO lanes_index.worktrees VALUES ('inventory:Osprey', 'mill-1:/work/mill', 'Osprey', 'mill-1', 'managed ledger-7', '/work/mill', 'main', NULL, 'INDETERMINATE', NULL, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, '0a0fe149bf44ad118fbe9dbd75aa3608', NULL, '2026-12-25T16:20:33Z', 2);
INSERT INTO lanes_index.worktrees VALUES ('inventory:Osprey', 'widget-1:/work/my projects/widget', 'Osprey', 'widget-1', 'legacy', '/work/my projects/widget', 'feat/cache', '89abcdef0123456789abcdef0123456789abcdef', 'RUNNING', 3, 'op-20261002T080011Z-42-1', 1, '2026-10-02T10:07:00Z', '89abcdef0123456789abcdef0123456789abcdef Cache the price list', 2, 1, NULL, NULL, '3bef2f92938ca2edeb082d472a7b5cc1', '3', '2026-12-25T16:20:33Z', 2);
INSERT INTO lanes_index.worktrees VALUES ('inventory:Osprey', 'widget-2:/work/widget', 'Osprey', 'widget-2', 'legacy', '/work/widget', 'detached 89abcde', NULL, 'SWAPPED', 7, NULL, 0, '2026-10-03T22:10:00Z', NULL, NULL, NULL, NULL, NULL, '587c6bb07340e93ce1109bd8856c5acd', '6', '2026-12-25T16:20:33Z', 2);
INSERT INTO lanes_index.worktrees VALUES ('inventory:Osprey', 'widget-5:unread', 'Osprey', 'widget-5', NULL, '', 'unreadable inventory (permission denied)', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'a4bcc796fd573747be08c9c93668e757', NULL, '2026-12-25T16:20:33Z', 2);
INSERT INTO lanes_index.worktrees VALUES ('inventory:Heron', 'mill-1:/work/mill', 'Heron', 'mill-1', 'managed ledger-7', '/work/mill', 'main', NULL, 'INDETERMINATE', NULL, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, '8f08cc5bcb1c84c8b533be0887fd6bab', NULL, '2026-12-25T16:20:33Z', 2);
INSERT INTO lanes_index.worktrees VALUES ('inventory:Heron', 'widget-1:/work/my projects/widget', 'Heron', 'widget-1', 'legacy', '/work/my projects/widget', 'feat/cache', '89abcdef0123456789abcdef0123456789abcdef', 'RUNNING', 3, 'op-20261002T080011Z-42-1', 1, '2026-10-02T10:07:00Z', '89abcdef0123456789abcdef0123456789abcdef Cache the price list', 2, 1, NULL, NULL, '96746f9a355d7face52931aac673582f', '3', '2026-12-25T16:20:33Z', 2);
INSERT INTO lanes_index.worktrees VALUES ('inventory:Heron', 'widget-2:/work/widget', 'Heron', 'widget-2', 'legacy', '/work/widget', 'detached 89abcde', NULL, 'SWAPPED', 7, NULL, 0, '2026-10-03T22:10:00Z', NULL, NULL, NULL, NULL, NULL, '4b0d7c2c62d8c14549152ee12c2b84fc', '6', '2026-12-25T16:20:33Z', 2);
INSERT INTO lanes_index.worktrees VALUES ('inventory:Heron', 'widget-5:unread', 'Heron', 'widget-5', NULL, '', 'unreadable inventory (permission denied)', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '3bed9e61e138c37a9c337dfd69ddcab5', NULL, '2026-12-25T16:20:33Z', 2);
SELECT pg_catalog.setval('lanes_index.goose_db_version_id_seq', 7, true);
ALTER TABLE ONLY lanes_index.derivations
    ADD CONSTRAINT derivations_pkey PRIMARY KEY (source);
ALTER TABLE ONLY lanes_index.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.freeze_breaches
    ADD CONSTRAINT freeze_breaches_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.freezes
    ADD CONSTRAINT freezes_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY lanes_index.hold_spans
    ADD CONSTRAINT hold_spans_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.job_summaries
    ADD CONSTRAINT job_summaries_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.landings
    ADD CONSTRAINT landings_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.lane_aliases
    ADD CONSTRAINT lane_aliases_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.lane_sessions
    ADD CONSTRAINT lane_sessions_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.lane_states
    ADD CONSTRAINT lane_states_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.lanes
    ADD CONSTRAINT lanes_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.log_lines
    ADD CONSTRAINT log_lines_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.lost_lines
    ADD CONSTRAINT lost_lines_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.provenance
    ADD CONSTRAINT provenance_pkey PRIMARY KEY (source);
ALTER TABLE ONLY lanes_index.queued_freezes
    ADD CONSTRAINT queued_freezes_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.register_lines
    ADD CONSTRAINT register_lines_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.register_notes
    ADD CONSTRAINT register_notes_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.register_problems
    ADD CONSTRAINT register_problems_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.repo_aliases
    ADD CONSTRAINT repo_aliases_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.source_files
    ADD CONSTRAINT source_files_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.stray_landings
    ADD CONSTRAINT stray_landings_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.swap_states
    ADD CONSTRAINT swap_states_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.transcript_pointers
    ADD CONSTRAINT transcript_pointers_pkey PRIMARY KEY (source, record_id);
ALTER TABLE ONLY lanes_index.worktrees
    ADD CONSTRAINT worktrees_pkey PRIMARY KEY (source, record_id);
CREATE INDEX events_by_lane ON lanes_index.events USING btree (source, substr(lane, 1, 200), sort_epoch);
CREATE INDEX events_by_object ON lanes_index.events USING btree (source, object_key, sort_epoch) WHERE (object_key IS NOT NULL);
CREATE INDEX events_by_repo ON lanes_index.events USING btree (source, substr(repo, 1, 200), sort_epoch);
CREATE INDEX events_by_time ON lanes_index.events USING btree (source, sort_epoch);
CREATE INDEX events_spelled_otherwise ON lanes_index.events USING btree (source, object_key) WHERE (object <> object_key);
CREATE INDEX freezes_by_lane ON lanes_index.freezes USING btree (source, substr(lane, 1, 200));
CREATE INDEX freezes_by_state ON lanes_index.freezes USING btree (source, state, closed_epoch);
CREATE INDEX hold_spans_by_object ON lanes_index.hold_spans USING btree (source, object_key, closed, has_opened);
CREATE INDEX hold_spans_open ON lanes_index.hold_spans USING btree (source, substr(lane, 1, 200), object_key) WHERE (closed = 0);
CREATE INDEX landings_by_lane ON lanes_index.landings USING btree (source, substr(lane, 1, 200));
CREATE INDEX landings_by_state ON lanes_index.landings USING btree (source, state, closed_epoch);
CREATE INDEX links_by_object ON lanes_index.links USING btree (source, object_key);
CREATE INDEX links_by_subject ON lanes_index.links USING btree (source, subject_key) WHERE (verb = ANY (ARRAY['OPENED'::text, 'CLOSED'::text]));
CREATE INDEX links_into_other_repos ON lanes_index.links USING btree (source, substr(repo, 1, 200)) WHERE (other_repo = 1);
CREATE INDEX log_lines_by_lane ON lanes_index.log_lines USING btree (source, substr(lane, 1, 200));
CREATE INDEX log_lines_by_object ON lanes_index.log_lines USING btree (source, substr(object, 1, 200));
CREATE INDEX log_lines_requests ON lanes_index.log_lines USING btree (source, verb) WHERE (verb = 'HANDOFF-REQUESTED'::text);
CREATE INDEX log_lines_takeovers ON lanes_index.log_lines USING btree (source, substr(object, 1, 200)) WHERE (verb = 'TAKEOVER'::text);
CREATE INDEX log_lines_unreadable ON lanes_index.log_lines USING btree (source, unreadable) WHERE (unreadable = 1);
CREATE INDEX register_lines_by_ordinal ON lanes_index.register_lines USING btree (source, ordinal);
CREATE INDEX register_notes_by_ordinal ON lanes_index.register_notes USING btree (source, ordinal);
CREATE INDEX transcript_pointers_by_lane ON lanes_index.transcript_pointers USING btree (source, substr(lane, 1, 200));
