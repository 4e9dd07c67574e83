BEGIN TRANSACTION;
CREATE TABLE derivations (
    source     TEXT NOT NULL PRIMARY KEY,
    commit_sha TEXT NOT NULL,
    version    INTEGER NOT NULL,
    revision   INTEGER NOT NULL,
    rows_lost  INTEGER NOT NULL,
    memo       TEXT NOT NULL
, mirror INTEGER NOT NULL DEFAULT 0, origin TEXT, workstation TEXT, program_version TEXT, register TEXT, ancestors TEXT);
INSERT INTO "derivations" VALUES('register:acme/wip','e41974768622352bbf2937b1db870d31ca25393b',4,7,0,'{"register":{"acme/gizmo":"acme/gadget","widget":"acme/widget"}}
["acme/cart","acme/gadget","acme/gizmo","acme/loft","acme/mill","acme/till","acme/widget","widget"]
{"register":{"past_preamble":true,"sort":1791113400,"authors":{"gadget-3":{"lane":"gadget-3","last":"2026-10-04T10:40:00Z","session":"44444444-4444-4444-8444-444444444444"},"mill-1":{"lane":"mill-1"},"widget-1":{"lane":"widget-1","last":"2026-10-04T11:30:00Z","session":"11111111-1111-4111-8111-111111111111"},"widget-2":{"lane":"widget-2","last":"2026-10-03T22:10:00Z","session":"22222222-2222-4222-8222-222222222222"}}},"repos_blob":"645d5a231eecf19065d0ada771fcfade022a15d1","outline":{"lines":33,"hash":16164901070709495009},"roster":"21985608132e5037f46a6364bd4998b1"}
"lanes/LANES.md"	ace01a7e546642b9492fd9979cbdcf1687357a06	{"repos":{"acme/cart":true,"acme/gadget":true,"acme/loft":true,"acme/mill":true,"acme/till":true,"acme/widget":true,"widget":true}}
"lanes/aliases.tsv"	44cd79ce656a5ee2c0db597f13cdf005a2180df3	{}
"lanes/archive/LANES-retired.md"	67ff18dfc428d19971f1f7eed610117dad5ab5f8	{}
"lanes/log/gadget-3.md"	5803a3c820842eebfc7c2a5b37a6e085a834f8b8	{"lane":"gadget-3","lane_home":"acme/gizmo","standing":{"home":"acme/gizmo","verb":"STARTED","utc":"2026-09-02T07:00:00Z","workstation":"Heron","ordinal":2},"progress":{"sort":1791109800,"last":"2026-10-04T10:30:00Z","session":"44444444-4444-4444-8444-444444444444"},"repos":{"acme/gadget":true,"acme/gizmo":true,"acme/widget":true}}
"lanes/log/rowless-1.md"	5bf851d3b952faa039afc928a3c5cab0d5516fc2	{"lane":"rowless-1","standing":{"verb":"PAUSED","utc":"2026-09-12T10:00:00Z","ordinal":1},"progress":{"sort":1789207200,"last":"2026-09-12T10:00:00Z"}}
"lanes/log/widget-0.md"	c82292277e9be4790dc65001dfdb62533bb2db38	{"lane":"widget-0","lane_home":"acme/widget","standing":{"home":"acme/widget","verb":"RETIRED","utc":"2026-10-01T00:00:00Z","workstation":"Osprey","ordinal":3},"progress":{"sort":1790812800,"last":"2026-10-01T00:00:00Z","session":"88888888-8888-4888-8888-888888888888"},"repos":{"acme/widget":true}}
"lanes/log/widget-1.md"	81514189671a422a91f8d983bb77e68d7fb92778	{"lane":"widget-1","lane_home":"acme/widget","standing":{"home":"acme/widget","verb":"STARTED","utc":"2026-10-02T08:00:11Z","workstation":"Osprey","ordinal":2},"progress":{"sort":1790935620,"last":"2026-10-02T10:07:00Z","session":"11111111-1111-4111-8111-111111111111"},"repos":{"acme/widget":true}}
"lanes/log/widget-2.md"	769f1dd9da56c9ddaaccc001528b3d7d6538a314	{"lane":"widget-2","lane_home":"acme/widget","standing":{"home":"acme/widget","session":"33333333-3333-4333-8333-333333333333","verb":"PAUSED","utc":"2026-10-03T22:10:00Z","workstation":"Osprey","ordinal":13,"reason":"usage reset"},"progress":{"sort":1791065400,"last":"2026-10-03T22:10:00Z","session":"33333333-3333-4333-8333-333333333333"},"repos":{"acme/widget":true}}',0,'/srv/git/origin','Osprey','dev',NULL,NULL);
INSERT INTO "derivations" VALUES('inventory:Osprey','',1,3,0,'',0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "derivations" VALUES('inventory:Heron','',1,3,0,'',0,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE events (
    source     TEXT NOT NULL,
    record_id  TEXT NOT NULL,
    utc        TEXT,
    epoch      INTEGER,
    lane       TEXT,
    verb       TEXT NOT NULL,
    object     TEXT,
    repo       TEXT,
    text       TEXT NOT NULL,
    file       TEXT NOT NULL,
    ordinal    INTEGER NOT NULL,
    sort_epoch INTEGER NOT NULL,
    object_key TEXT,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/gadget-3.md:0000002','2026-09-02T07:00:00Z',1788332400,'gadget-3','STARTED','lane:gadget-3','acme/gadget','home acme/gizmo; dir /work/gadget','lanes/log/gadget-3.md',2,1788332400,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/gadget-3.md:0000003','2026-09-03T07:00:00Z',1788418800,'gadget-3','NOTED','lane:gadget-3','acme/gadget','before the rename','lanes/log/gadget-3.md',3,1788418800,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/gadget-3.md:0000004','2026-09-30T09:00:00Z',1790758800,'gadget-3','RENAMED','lane:gadget-3','acme/gadget','lane:gizmo-3 — repository moved','lanes/log/gadget-3.md',4,1790758800,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/gadget-3.md:0000005','2026-10-03T09:00:00Z',1791018000,'gadget-3','TAKEOVER','acme/widget#3','acme/widget','← lane:widget-2','lanes/log/gadget-3.md',5,1791018000,'acme/widget#3');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/gadget-3.md:0000006','2026-10-04T09:00:00Z',1791104400,'gadget-3','OPENED','acme/gadget#41','acme/gadget','','lanes/log/gadget-3.md',6,1791104400,'acme/gadget#41');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/gadget-3.md:0000007','2026-10-04T10:00:00Z',1791108000,'gadget-3','LANDING','acme/gadget#41','acme/gadget','','lanes/log/gadget-3.md',7,1791108000,'acme/gadget#41');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/gadget-3.md:0000008','2026-10-04T10:30:00Z',1791109800,'gadget-3','RETIRED','lane:gadget-3','acme/gadget','fork 99999999-9999-4999-8999-999999999999; pid 4242; kind bg','lanes/log/gadget-3.md',8,1791109800,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/rowless-1.md:0000001','2026-09-12T10:00:00Z',1789207200,'rowless-1','PAUSED','lane:rowless-1',NULL,'','lanes/log/rowless-1.md',1,1789207200,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-0.md:0000001','2026-09-01T00:00:00Z',1788220800,'widget-0','STARTED','lane:widget-0','acme/widget','home acme/widget','lanes/log/widget-0.md',1,1788220800,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-0.md:0000002','2026-09-01T00:05:00Z',1788221100,'widget-0','CLAIMED','acme/widget#1','acme/widget','','lanes/log/widget-0.md',2,1788221100,'acme/widget#1');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-0.md:0000003','2026-10-01T00:00:00Z',1790812800,'widget-0','RETIRED','lane:widget-0','acme/widget','','lanes/log/widget-0.md',3,1790812800,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-1.md:0000002','2026-10-02T08:00:11Z',1790928011,'widget-1','STARTED','lane:widget-1','acme/widget','home acme/widget; estate widget; dir "/work/my projects/widget"; profile team-a; window main:1 @3; host osprey; os wsl; container none','lanes/log/widget-1.md',2,1790928011,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-1.md:0000003','2026-10-02T08:01:00Z',1790928060,'widget-1','CLAIMED','acme/widget#6','acme/widget','','lanes/log/widget-1.md',3,1790928060,'acme/widget#6');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-1.md:0000004','2026-10-02T08:02:00Z',1790928120,'widget-1','CLAIMED','acme/widget:openspec/changes/add-cache','acme/widget','no-github','lanes/log/widget-1.md',4,1790928120,'acme/widget:openspec/changes/add-cache');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-1.md:0000005','2026-10-02T08:40:00Z',1790930400,'widget-1','OPENED','acme/widget#7','acme/widget','← acme/widget#6 acme/widget#5','lanes/log/widget-1.md',5,1790930400,'acme/widget#7');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-1.md:0000006','2026-10-02T09:00:00Z',1790931600,'widget-1','LANDING','acme/widget#7','acme/widget','','lanes/log/widget-1.md',6,1790931600,'acme/widget#7');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-1.md:0000007','2026-10-02T08:59:40Z',1790931580,'widget-1','LANDED','acme/widget#7','acme/widget','→ 4f2a9c1 — the clock stepped back','lanes/log/widget-1.md',7,1790931580,'acme/widget#7');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-1.md:0000009','2026-10-02T10:03:00Z',1790935380,'widget-1','NOTED','lane:widget-1','acme/widget','rebased — tests pass; it''s "green" <b>100%</b>','lanes/log/widget-1.md',9,1790935380,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-1.md:0000010','2026-10-02T10:04Z',1790935440,'widget-1','RULED','lane:widget-1','acme/widget','acme/widget#7 — ship it','lanes/log/widget-1.md',10,1790935440,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-1.md:0000011','2026-10-02T10:05:00Z',1790935500,'widget-1','CLAIMED','acme/widget#2','acme/widget','','lanes/log/widget-1.md',11,1790935500,'acme/widget#2');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-1.md:0000012','2026-10-02T10:06:00Z',1790935560,'widget-1','CLAIMED','acme/widget#3','acme/widget','','lanes/log/widget-1.md',12,1790935560,'acme/widget#3');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-1.md:0000013','2026-10-02T10:07:00Z',1790935620,'widget-1','CLAIMED','acme/widget#4','acme/widget','','lanes/log/widget-1.md',13,1790935620,'acme/widget#4');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-2.md:0000002','2026-09-13T17:41:00Z',1789321260,'widget-2','STARTED','lane:widget-2','acme/widget','home acme/widget; dir /work/widget; profile team-b','lanes/log/widget-2.md',2,1789321260,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-2.md:0000003','2026-10-02T15:00:00Z',1790953200,'widget-2','TAKEOVER','acme/widget#2','acme/widget','← lane:widget-1 — stale claim','lanes/log/widget-2.md',3,1790953200,'acme/widget#2');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-2.md:0000004','2026-10-02T15:01:00Z',1790953260,'widget-2','TAKEOVER','acme/widget#3','acme/widget','← lane:widget-1','lanes/log/widget-2.md',4,1790953260,'acme/widget#3');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-2.md:0000005','2026-10-02T15:02:00Z',1790953320,'widget-2','TAKEOVER','acme/widget#4','acme/widget','← https://example.invalid/acme/widget/issues/4','lanes/log/widget-2.md',5,1790953320,'acme/widget#4');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-2.md:0000006','2026-10-02T15:03:00Z',1790953380,'widget-2','RELEASED','acme/widget#4','acme/widget','not needed','lanes/log/widget-2.md',6,1790953380,'acme/widget#4');
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-2.md:0000011','2026-10-03T08:00Z',1791014400,'widget-2','RESUMED','lane:widget-2','acme/widget','home unknown; window main:2 @9','lanes/log/widget-2.md',11,1791014400,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-2.md:0000012','2026-10-02T10:03:30Z',1790935410,'widget-2','NOTED','lane:widget-2','acme/widget','Überprüfung läuft, 設計を見直す','lanes/log/widget-2.md',12,1790935410,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/log/widget-2.md:0000013','2026-10-03T22:10:00Z',1791065400,'widget-2','PAUSED','lane:widget-2','acme/widget','swap; dir /work/widget; profile team-b; agent claude; transcript 33333333-3333-4333-8333-333333333333 — usage reset','lanes/log/widget-2.md',13,1791065400,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000010','2026-10-02T09:00:00Z',1790931600,'widget-1','LANDING','acme/widget#7','acme/widget','PR #7 into acme/widget main','lanes/LANES.md',10,1790931600,'acme/widget#7');
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000011','2026-10-02T09:05:00Z',1790931900,'widget-1','LANDED','acme/widget#7','acme/widget','PR #7 into acme/widget main → 4f2a9c1','lanes/LANES.md',11,1790931900,'acme/widget#7');
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000012','2026-10-02T10:00Z',1790935200,'widget-2','LANDING','acme/widget#8','acme/widget','PR #8 into Widget main','lanes/LANES.md',12,1790935200,'acme/widget#8');
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000013','2026-10-02T10:06Z',1790935560,'widget-2','LANDED','acme/widget#8','acme/widget','PR #8 → 77ab01e','lanes/LANES.md',13,1790935560,'acme/widget#8');
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000018','2026-10-02T11:00:00Z',1790938800,'widget-2','HOLD',NULL,'acme/widget','acme/widget main 89abcdef0123456789abcdef0123456789abcdef for a release check','lanes/LANES.md',18,1790938800,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000019','2026-10-02T11:10:00Z',1790939400,'widget-2','HOLD (refresh)',NULL,'acme/widget','acme/widget main 89abcdef0123456789abcdef0123456789abcdef','lanes/LANES.md',19,1790939400,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000020','2026-10-02T11:11:00Z',1790939460,'widget-2','HOLD (run id)',NULL,'acme/widget','acme/widget main run 9001','lanes/LANES.md',20,1790939460,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000021','2026-10-02T11:20:00Z',1790940000,'widget-1','QUEUED-HOLD',NULL,'acme/widget','acme/widget main','lanes/LANES.md',21,1790940000,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000022','2026-10-02T11:30:00Z',1790940600,'widget-2','HOLD RELEASED',NULL,'acme/widget','acme/widget main 89abcdef0123456789abcdef0123456789abcdef','lanes/LANES.md',22,1790940600,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000023','2026-10-02T12:00:00Z',1790942400,'widget-1','HOLD',NULL,'acme/till','acme/till main 89abcdef0123456789abcdef0123456789abcdef typed with a hyphen','lanes/LANES.md',23,1790942400,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000024','2026-10-02T12:10:00Z',1790943000,'widget-1','HOLD WITHDRAWN',NULL,'acme/till','acme/till main','lanes/LANES.md',24,1790943000,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000025',NULL,NULL,'mill-1','HOLD',NULL,'acme/mill','lane mill-1 (Heron), window m: acme/mill main 89abcdef0123456789abcdef0123456789abcdef with no time given','lanes/LANES.md',25,1790943000,NULL);
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000028','2026-10-04T10:00:00Z',1791108000,'gadget-3','LANDING','acme/gadget#41','acme/gadget','PR #41 into acme/gadget main','lanes/LANES.md',28,1791108000,'acme/gadget#41');
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000029','2026-10-04T10:40:00Z',1791110400,'gadget-3','LANDING','acme/gadget#41','acme/gadget','PR #41 into Acme/Gadget main','lanes/LANES.md',29,1791110400,'acme/gadget#41');
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000030','2026-10-04T11:00:00Z',1791111600,'widget-1','LANDING','acme/till#5','acme/till','PR #5 into acme/till main','lanes/LANES.md',30,1791111600,'acme/till#5');
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000031','2026-10-04T11:10:00Z',1791112200,'widget-1','LANDING','acme/cart#5','acme/cart','PR #5 into acme/cart main','lanes/LANES.md',31,1791112200,'acme/cart#5');
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000032','2026-10-04T11:20:00Z',1791112800,'widget-1','LANDED','acme/cart#5','acme/cart','PR #5 into acme/cart main → 2b3c4d5','lanes/LANES.md',32,1791112800,'acme/cart#5');
INSERT INTO "events" VALUES('register:acme/wip','lanes/LANES.md:0000033','2026-10-04T11:30:00Z',1791113400,'widget-1','LANDED','acme/loft#5','acme/loft','PR #5 into acme/loft main → 3c4d5e6','lanes/LANES.md',33,1791113400,'acme/loft#5');
CREATE TABLE freeze_breaches (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    lane           TEXT NOT NULL,
    repo           TEXT NOT NULL,
    pr             TEXT NOT NULL,
    utc            TEXT,
    epoch          INTEGER,
    ordinal        INTEGER NOT NULL,
    frozen_by      TEXT NOT NULL,
    freeze_ordinal INTEGER NOT NULL,
    reason         TEXT, presumed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (source, record_id)
);
CREATE TABLE freezes (
    source            TEXT NOT NULL,
    record_id         TEXT NOT NULL,
    lane              TEXT NOT NULL,
    repo              TEXT,
    state             TEXT NOT NULL,
    opened_utc        TEXT,
    closed_utc        TEXT,
    opened_epoch      INTEGER,
    closed_epoch      INTEGER,
    written_lane      TEXT NOT NULL,
    repo_spelling     TEXT,
    ordinal           INTEGER NOT NULL,
    last_hold_ordinal INTEGER NOT NULL,
    note              TEXT, reason TEXT, presumed TEXT, renewed_utc TEXT,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "freezes" VALUES('register:acme/wip','lanes/LANES.md:0000023','widget-1','acme/till','withdrawn','2026-10-02T12:00:00Z','2026-10-02T12:10:00Z',1790942400,1790943000,'widget-1','acme/till',23,23,NULL,'typed with a hyphen',NULL,NULL);
INSERT INTO "freezes" VALUES('register:acme/wip','lanes/LANES.md:0000025','mill-1','acme/mill','open',NULL,NULL,NULL,NULL,'mill-1','acme/mill',25,25,NULL,'with no time given',NULL,NULL);
INSERT INTO "freezes" VALUES('register:acme/wip','lanes/LANES.md:0000018','widget-2','acme/widget','released','2026-10-02T11:00:00Z','2026-10-02T11:30:00Z',1790938800,1790940600,'widget-2','acme/widget',18,18,'continued at line 20','for a release check',NULL,'2026-10-02T11:10:00Z');
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "goose_db_version" VALUES(1,0,1,'2026-12-25 16:20:32');
INSERT INTO "goose_db_version" VALUES(2,1,1,'2026-12-25 16:20:32');
INSERT INTO "goose_db_version" VALUES(3,2,1,'2026-12-25 16:20:32');
INSERT INTO "goose_db_version" VALUES(4,3,1,'2026-12-26 09:35:32');
INSERT INTO "goose_db_version" VALUES(5,4,1,'2026-12-29 21:20:09');
INSERT INTO "goose_db_version" VALUES(6,5,1,'2026-12-31 10:37:55');
CREATE TABLE hold_spans (
    source       TEXT NOT NULL,
    record_id    TEXT NOT NULL,
    lane         TEXT NOT NULL,
    object       TEXT NOT NULL,
    repo         TEXT,
    first_verb   TEXT NOT NULL,
    last_verb    TEXT NOT NULL,
    opened_utc   TEXT NOT NULL,
    closed_utc   TEXT,
    opened_epoch INTEGER,
    closed_epoch INTEGER,
    closed       INTEGER NOT NULL,
    object_key   TEXT NOT NULL,
    last_file    TEXT NOT NULL,
    last_ordinal INTEGER NOT NULL,
    last_line_id TEXT NOT NULL,
    has_opened   INTEGER NOT NULL,
    mentioned    INTEGER NOT NULL, last_epoch INTEGER,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "hold_spans" VALUES('register:acme/wip','lanes/log/gadget-3.md:0000006','gadget-3','acme/gadget#41','acme/gadget','OPENED','LANDING','2026-10-04T09:00:00Z',NULL,1791104400,NULL,0,'acme/gadget#41','lanes/log/gadget-3.md',7,'gadget-3:7',1,0,1791108000);
INSERT INTO "hold_spans" VALUES('register:acme/wip','lanes/log/gadget-3.md:0000005','gadget-3','acme/widget#3','acme/widget','TAKEOVER','TAKEOVER','2026-10-03T09:00:00Z',NULL,1791018000,NULL,0,'acme/widget#3','lanes/log/gadget-3.md',5,'gadget-3:5',0,0,1791018000);
INSERT INTO "hold_spans" VALUES('register:acme/wip','lanes/log/widget-0.md:0000002','widget-0','acme/widget#1','acme/widget','CLAIMED','CLAIMED','2026-09-01T00:05:00Z',NULL,1788221100,NULL,0,'acme/widget#1','lanes/log/widget-0.md',2,'widget-0:2',0,0,1788221100);
INSERT INTO "hold_spans" VALUES('register:acme/wip','lanes/log/widget-1.md:0000005','widget-1','acme/widget#7','acme/widget','OPENED','LANDED','2026-10-02T08:40:00Z','2026-10-02T08:59:40Z',1790930400,1790931580,1,'acme/widget#7','lanes/log/widget-1.md',7,'widget-1:7',1,0,1790931580);
INSERT INTO "hold_spans" VALUES('register:acme/wip','lanes/log/widget-1.md:0000011','widget-1','acme/widget#2','acme/widget','CLAIMED','CLAIMED','2026-10-02T10:05:00Z',NULL,1790935500,NULL,0,'acme/widget#2','lanes/log/widget-1.md',11,'widget-1:11',0,0,1790935500);
INSERT INTO "hold_spans" VALUES('register:acme/wip','lanes/log/widget-1.md:0000012','widget-1','acme/widget#3','acme/widget','CLAIMED','CLAIMED','2026-10-02T10:06:00Z',NULL,1790935560,NULL,0,'acme/widget#3','lanes/log/widget-1.md',12,'widget-1:12',0,0,1790935560);
INSERT INTO "hold_spans" VALUES('register:acme/wip','lanes/log/widget-1.md:0000013','widget-1','acme/widget#4','acme/widget','CLAIMED','CLAIMED','2026-10-02T10:07:00Z',NULL,1790935620,NULL,0,'acme/widget#4','lanes/log/widget-1.md',13,'widget-1:13',0,0,1790935620);
INSERT INTO "hold_spans" VALUES('register:acme/wip','lanes/log/widget-1.md:0000003','widget-1','acme/widget#6','acme/widget','CLAIMED','CLAIMED','2026-10-02T08:01:00Z',NULL,1790928060,NULL,0,'acme/widget#6','lanes/log/widget-1.md',3,'widget-1:3',0,1,1790928060);
INSERT INTO "hold_spans" VALUES('register:acme/wip','lanes/log/widget-1.md:0000004','widget-1','acme/widget:openspec/changes/add-cache','acme/widget','CLAIMED','CLAIMED','2026-10-02T08:02:00Z',NULL,1790928120,NULL,0,'acme/widget:openspec/changes/add-cache','lanes/log/widget-1.md',4,'widget-1:4',0,0,1790928120);
INSERT INTO "hold_spans" VALUES('register:acme/wip','lanes/log/widget-2.md:0000005','widget-2','acme/widget#4','acme/widget','TAKEOVER','RELEASED','2026-10-02T15:02:00Z','2026-10-02T15:03:00Z',1790953320,1790953380,1,'acme/widget#4','lanes/log/widget-2.md',6,'widget-2:6',0,0,1790953380);
INSERT INTO "hold_spans" VALUES('register:acme/wip','lanes/log/widget-2.md:0000003','widget-2','acme/widget#2','acme/widget','TAKEOVER','TAKEOVER','2026-10-02T15:00:00Z',NULL,1790953200,NULL,0,'acme/widget#2','lanes/log/widget-2.md',3,'widget-2:3',0,0,1790953200);
INSERT INTO "hold_spans" VALUES('register:acme/wip','lanes/log/widget-2.md:0000004','widget-2','acme/widget#3','acme/widget','TAKEOVER','TAKEOVER','2026-10-02T15:01:00Z',NULL,1790953260,NULL,0,'acme/widget#3','lanes/log/widget-2.md',4,'widget-2:4',0,0,1790953260);
CREATE TABLE job_summaries (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    lane           TEXT,
    job_id         TEXT,
    result_summary TEXT,
    observed_utc   TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "job_summaries" VALUES('ledger:Heron','j','mill-1','job-1','passed','2026-10-05T00:00:00Z','d',NULL,'2026-10-05T00:00:00Z',1);
CREATE TABLE landings (
    source        TEXT NOT NULL,
    record_id     TEXT NOT NULL,
    lane          TEXT NOT NULL,
    repo          TEXT,
    pr            TEXT NOT NULL,
    state         TEXT NOT NULL,
    attempts      INTEGER NOT NULL,
    tip           TEXT,
    opened_utc    TEXT,
    closed_utc    TEXT,
    opened_epoch  INTEGER,
    closed_epoch  INTEGER,
    written_lane  TEXT NOT NULL,
    repo_spelling TEXT,
    attempt_utc   TEXT,
    ordinal       INTEGER NOT NULL,
    note          TEXT, timed_epoch INTEGER, withdrawn INTEGER NOT NULL DEFAULT 0, reason TEXT, recorded_late INTEGER NOT NULL DEFAULT 0, object_key TEXT, presumed TEXT,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "landings" VALUES('register:acme/wip','lanes/LANES.md:0000010','widget-1','acme/widget','7','landed',1,'4f2a9c1','2026-10-02T09:00:00Z','2026-10-02T09:05:00Z',1790931600,1790931900,'widget-1','acme/widget','2026-10-02T09:00:00Z',10,NULL,1790931600,0,NULL,0,'acme/widget#7',NULL);
INSERT INTO "landings" VALUES('register:acme/wip','lanes/LANES.md:0000012','widget-2','acme/widget','8','landed',1,'77ab01e','2026-10-02T10:00Z','2026-10-02T10:06Z',1790935200,1790935560,'widget-2','acme/widget','2026-10-02T10:00Z',12,NULL,1790935200,0,NULL,0,'acme/widget#8',NULL);
INSERT INTO "landings" VALUES('register:acme/wip','lanes/LANES.md:0000031','widget-1','acme/cart','5','landed',1,'2b3c4d5','2026-10-04T11:10:00Z','2026-10-04T11:20:00Z',1791112200,1791112800,'widget-1','acme/cart','2026-10-04T11:10:00Z',31,NULL,1791112200,0,NULL,0,'acme/cart#5',NULL);
INSERT INTO "landings" VALUES('register:acme/wip','lanes/LANES.md:0000033','widget-1','acme/loft','5','unpaired',0,'3c4d5e6',NULL,'2026-10-04T11:30:00Z',NULL,1791113400,'widget-1','acme/loft','2026-10-04T11:30:00Z',33,'unpaired: the LANDING is open on acme/till',NULL,0,NULL,0,'acme/loft#5',NULL);
INSERT INTO "landings" VALUES('register:acme/wip','lanes/LANES.md:0000028','gadget-3','acme/gadget','41','open',2,NULL,'2026-10-04T10:00:00Z',NULL,1791108000,NULL,'gadget-3','acme/gadget','2026-10-04T10:40:00Z',29,NULL,1791108000,0,NULL,0,'acme/gadget#41',NULL);
INSERT INTO "landings" VALUES('register:acme/wip','lanes/LANES.md:0000030','widget-1','acme/till','5','open',1,NULL,'2026-10-04T11:00:00Z',NULL,1791111600,NULL,'widget-1','acme/till','2026-10-04T11:00:00Z',30,NULL,1791111600,0,NULL,0,'acme/till#5',NULL);
CREATE TABLE lane_aliases (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    old_name       TEXT,
    new_name       TEXT,
    utc            TEXT,
    ordinal        INTEGER,
    raw            TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "lane_aliases" VALUES('register:acme/wip','1',NULL,NULL,NULL,1,'# old name, new name, when','d052c74366021481dc8f113fb8b11646','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "lane_aliases" VALUES('register:acme/wip','2','gismo-3','gizmo-3','2026-09-20T09:00:00Z',2,'gismo-3	gizmo-3	2026-09-20T09:00:00Z','f8e1b57970e261322b25cb12c4207233','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "lane_aliases" VALUES('register:acme/wip','3','gizmo-3','gadget-3','2026-09-30T09:00:00Z',3,'gizmo-3	gadget-3	2026-09-30T09:00:00Z','18cbd0dacb4ebc9c220a6cb85021645e','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
CREATE TABLE lane_sessions (
    source    TEXT NOT NULL,
    record_id TEXT NOT NULL,
    lane      TEXT NOT NULL,
    session   TEXT NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "lane_sessions" VALUES('register:acme/wip','lanes/log/gadget-3.md:0000002','gadget-3','44444444-4444-4444-8444-444444444444');
INSERT INTO "lane_sessions" VALUES('register:acme/wip','lanes/log/widget-0.md:0000001','widget-0','88888888-8888-4888-8888-888888888888');
INSERT INTO "lane_sessions" VALUES('register:acme/wip','lanes/log/widget-1.md:0000002','widget-1','11111111-1111-4111-8111-111111111111');
INSERT INTO "lane_sessions" VALUES('register:acme/wip','lanes/log/widget-2.md:0000002','widget-2','22222222-2222-4222-8222-222222222222');
INSERT INTO "lane_sessions" VALUES('register:acme/wip','lanes/log/widget-2.md:0000011','widget-2','33333333-3333-4333-8333-333333333333');
INSERT INTO "lane_sessions" VALUES('register:acme/wip','lanes/LANES.md:0000010','widget-1','11111111-1111-4111-8111-111111111111');
INSERT INTO "lane_sessions" VALUES('register:acme/wip','lanes/LANES.md:0000012','widget-2','22222222-2222-4222-8222-222222222222');
INSERT INTO "lane_sessions" VALUES('register:acme/wip','lanes/LANES.md:0000028','gadget-3','44444444-4444-4444-8444-444444444444');
CREATE TABLE lane_states (
    source        TEXT NOT NULL,
    record_id     TEXT NOT NULL,
    lane          TEXT NOT NULL,
    state         TEXT NOT NULL,
    state_utc     TEXT,
    last_utc      TEXT,
    last_epoch    INTEGER,
    home          TEXT,
    workstation   TEXT,
    closed        INTEGER NOT NULL,
    archived      INTEGER NOT NULL,
    home_spelling TEXT, state_file TEXT, state_ordinal INTEGER, reason TEXT, row_session TEXT, own_session TEXT, forced_by TEXT,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "lane_states" VALUES('register:acme/wip','rowless-1','rowless-1','PAUSED','2026-09-12T10:00:00Z','2026-09-12T10:00:00Z',1789207200,NULL,NULL,0,0,NULL,'lanes/log/rowless-1.md',1,NULL,NULL,NULL,NULL);
INSERT INTO "lane_states" VALUES('register:acme/wip','search-repair','search-repair','NO LOG',NULL,NULL,NULL,NULL,'<workstation?',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "lane_states" VALUES('register:acme/wip','gadget-3','gadget-3','STARTED','2026-09-02T07:00:00Z','2026-10-04T10:40:00Z',1791110400,'acme/gadget','Heron',0,0,'acme/gadget','lanes/log/gadget-3.md',2,NULL,'44444444-4444-4444-8444-444444444444','44444444-4444-4444-8444-444444444444',NULL);
INSERT INTO "lane_states" VALUES('register:acme/wip','mill-1','mill-1','LIVE (row)','2026-10-04T00:00:00Z',NULL,NULL,NULL,'Heron',0,0,NULL,NULL,NULL,NULL,'77777777-7777-4777-8777-777777777777',NULL,NULL);
INSERT INTO "lane_states" VALUES('register:acme/wip','widget-0','widget-0','RETIRED','2026-10-01T00:00:00Z','2026-10-01T00:00:00Z',1790812800,'acme/widget','Osprey',1,1,'acme/widget','lanes/log/widget-0.md',3,NULL,NULL,'88888888-8888-4888-8888-888888888888',NULL);
INSERT INTO "lane_states" VALUES('register:acme/wip','widget-1','widget-1','STARTED','2026-10-02T08:00:11Z','2026-10-04T11:30:00Z',1791113400,'acme/widget','Osprey',0,0,'acme/widget','lanes/log/widget-1.md',2,NULL,'11111111-1111-4111-8111-111111111111','11111111-1111-4111-8111-111111111111',NULL);
INSERT INTO "lane_states" VALUES('register:acme/wip','widget-2','widget-2','PAUSED','2026-10-03T22:10:00Z','2026-10-03T22:10:00Z',1791065400,'acme/widget','Osprey',0,0,'acme/widget','lanes/log/widget-2.md',13,'usage reset','33333333-3333-4333-8333-333333333333','33333333-3333-4333-8333-333333333333',NULL);
INSERT INTO "lane_states" VALUES('register:acme/wip','Widget-4','Widget-4','LIVE (row)','2026-09-10T20:31Z',NULL,NULL,NULL,'osprey.local',0,0,NULL,NULL,NULL,NULL,'55555555-5555-4555-8555-555555555555',NULL,NULL);
INSERT INTO "lane_states" VALUES('register:acme/wip','widget-5','widget-5','NO LOG',NULL,NULL,NULL,NULL,'Osprey',0,0,NULL,NULL,NULL,NULL,'66666666-6666-4666-8666-666666666666',NULL,NULL);
CREATE TABLE lanes (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    lane           TEXT,
    aliases        TEXT,
    home           TEXT,
    workstation    TEXT,
    started_utc    TEXT,
    handoff_path   TEXT,
    state_phrase   TEXT,
    objects_cell   TEXT,
    session_ids    TEXT,
    last_session   TEXT,
    archived       INTEGER,
    owner          TEXT,
    row_file       TEXT,
    row_ordinal    INTEGER,
    row_text       TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "lanes" VALUES('register:acme/wip','widget-1','widget-1','[]','acme/widget','Osprey / team-a / dana','2026-10-02T08:00Z','handoffs/widget/w1.md','LIVE · 2026-10-02T08:00:11Z · caching the price list','none','["11111111-1111-4111-8111-111111111111"]','11111111-1111-4111-8111-111111111111',0,'legacy','lanes/LANES.md',7,'| `widget-1` | harness `11111111-1111-4111-8111-111111111111` | Osprey / team-a / dana | 2026-10-02T08:00Z | none | handoffs/widget/w1.md | LIVE · 2026-10-02T08:00:11Z · caching the price list |','9956715029b45cb60b7b49f922b37c9f','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "lanes" VALUES('register:acme/wip','widget-2','widget-2','[]','acme/widget','Osprey / team-b / dana','2026-09-13T17:41Z','handoffs/widget/w2.md','PAUSED · 2026-10-03T22:10:00Z · waiting for review','acme/widget#2','["22222222-2222-4222-8222-222222222222","33333333-3333-4333-8333-333333333333"]','33333333-3333-4333-8333-333333333333',0,'legacy','lanes/LANES.md',8,'| `widget-2` | harness `22222222-2222-4222-8222-222222222222` → harness 33333333-3333-4333-8333-333333333333 (after a restart) | Osprey / team-b / dana | 2026-09-13T17:41Z | acme/widget#2 | handoffs/widget/w2.md | PAUSED · 2026-10-03T22:10:00Z · waiting for review |','74d2a02ee3fa8b4e98f39954ea1ce9cd','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "lanes" VALUES('register:acme/wip','gadget-3','gadget-3','["gismo-3","gizmo-3"]','acme/gizmo','Heron / WSL2 / zoë','2026-09-02','handoffs/gadget/g3.md','LANDING #41 · 2026-10-04T10:00:00Z · merging','none','["44444444-4444-4444-8444-444444444444"]','44444444-4444-4444-8444-444444444444',0,'legacy','lanes/LANES.md',9,'| `gadget-3` *(ex `gizmo-3`, renamed 2026-09-30T09:00:00Z)* | harness `44444444-4444-4444-8444-444444444444` | Heron / WSL2 / zoë | 2026-09-02 | none | handoffs/gadget/g3.md | LANDING #41 · 2026-10-04T10:00:00Z · merging |','0d3f2ffba440fe0579dd88d4dc66dd75','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "lanes" VALUES('register:acme/wip','Widget-4','Widget-4','[]',NULL,'osprey.local / WSL2 / dana','2026-09-04 ~15:30Z','~/handoffs/w4.md','**LIVE** · 2026-09-10T20:31Z RULING — go · ran make ''| true'' · 2026-09-11T08:00:00Z two commits unpushed','none','["55555555-5555-4555-8555-555555555555"]','55555555-5555-4555-8555-555555555555',0,'legacy','lanes/LANES.md',14,'| `Widget-4` | `55555555-5555-4555-8555-555555555555` | osprey.local / WSL2 / dana | 2026-09-04 ~15:30Z | none | ~/handoffs/w4.md | **LIVE** · 2026-09-10T20:31Z RULING — go · ran make ''| true'' · 2026-09-11T08:00:00Z two commits unpushed |','c99bd3609df14806ef2c55e940aa3b8a','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "lanes" VALUES('register:acme/wip','widget-5','widget-5','[]',NULL,'Osprey / WSL2 / dana','2026-09-03','#4',NULL,'#3','["66666666-6666-4666-8666-666666666666"]','66666666-6666-4666-8666-666666666666',0,'unknown','lanes/LANES.md',15,'| `widget-5` | `66666666-6666-4666-8666-666666666666` | Osprey / WSL2 / dana | 2026-09-03 | #3 | #4 | handoffs/w5.md | LIVE |','cd90a38f89b31af296f09d37fb579778','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "lanes" VALUES('register:acme/wip','search-repair','search-repair','[]',NULL,'<workstation? — owner fills>','2026-09-02','handoffs/s.md','ACTIVE','PR #12','[]',NULL,0,'legacy','lanes/LANES.md',16,'| `search-repair` | `session_01AbCdEf` / window `search-repair` | <workstation? — owner fills> | 2026-09-02 | PR #12 | handoffs/s.md | ACTIVE |','1c5dc9651f31f5a584860f555c7201e1','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "lanes" VALUES('register:acme/wip','mill-1','mill-1','[]',NULL,'Heron / default / zoë','2026-10-01T00:00Z','handoffs/mill-1.md','LIVE · 2026-10-04T00:00:00Z · run by a daemon','none','["77777777-7777-4777-8777-777777777777"]','77777777-7777-4777-8777-777777777777',0,'managed ledger-7','lanes/LANES.md',17,'| `mill-1` | harness `77777777-7777-4777-8777-777777777777` | Heron / default / zoë | 2026-10-01T00:00Z | none | handoffs/mill-1.md | LIVE · 2026-10-04T00:00:00Z · run by a daemon |','bc943d04f522ff7d7030226460d115d0','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "lanes" VALUES('register:acme/wip','widget-0','widget-0','[]','acme/widget','Osprey / default / dana','2026-09-01','handoffs/widget/w0.md','RETIRED · 2026-10-01T00:00:00Z · dormant; was: ACTIVE','none','["88888888-8888-4888-8888-888888888888"]','88888888-8888-4888-8888-888888888888',1,'legacy','lanes/archive/LANES-retired.md',5,'| `widget-0` | harness `88888888-8888-4888-8888-888888888888` | Osprey / default / dana | 2026-09-01 | none | handoffs/widget/w0.md | RETIRED · 2026-10-01T00:00:00Z · dormant; was: ACTIVE |','0ac7e8bb67ac8e7f0b726d816354f9a3','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "lanes" VALUES('register:acme/wip','rowless-1','rowless-1','[]',NULL,NULL,NULL,NULL,NULL,NULL,'[]',NULL,0,'legacy',NULL,NULL,NULL,'568b693690f0354dea98e5d72cd71ad0','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
CREATE TABLE links (
    source      TEXT NOT NULL,
    record_id   TEXT NOT NULL,
    lane        TEXT NOT NULL,
    verb        TEXT NOT NULL,
    subject     TEXT NOT NULL,
    object      TEXT NOT NULL,
    repo        TEXT NOT NULL,
    file        TEXT NOT NULL,
    ordinal     INTEGER NOT NULL,
    epoch       INTEGER,
    subject_key TEXT NOT NULL,
    object_key  TEXT NOT NULL,
    other_repo  INTEGER NOT NULL,
    event_id    TEXT NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "links" VALUES('register:acme/wip','lanes/log/widget-1.md:0000005:1','widget-1','OPENED','acme/widget#7','acme/widget#6','acme/widget','lanes/log/widget-1.md',5,1790930400,'acme/widget#7','acme/widget#6',0,'lanes/log/widget-1.md:0000005');
INSERT INTO "links" VALUES('register:acme/wip','lanes/log/widget-1.md:0000005:2','widget-1','OPENED','acme/widget#7','acme/widget#5','acme/widget','lanes/log/widget-1.md',5,1790930400,'acme/widget#7','acme/widget#5',0,'lanes/log/widget-1.md:0000005');
INSERT INTO "links" VALUES('register:acme/wip','lanes/log/widget-1.md:0000010:1','widget-1','RULED','lane:widget-1','acme/widget#7','acme/widget','lanes/log/widget-1.md',10,1790935440,'','acme/widget#7',0,'lanes/log/widget-1.md:0000010');
CREATE TABLE log_lines (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    lane           TEXT,
    file           TEXT,
    ordinal        INTEGER,
    verb           TEXT,
    session        TEXT,
    workstation    TEXT,
    utc            TEXT,
    object         TEXT,
    ref            TEXT,
    payload        TEXT,
    payload_fields TEXT,
    free_text      TEXT,
    written_lane   TEXT,
    unreadable     INTEGER,
    unreadable_why TEXT,
    raw            TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "log_lines" VALUES('register:acme/wip','gadget-3:2','gadget-3','lanes/log/gadget-3.md',2,'STARTED','44444444-4444-4444-8444-444444444444','Heron','2026-09-02T07:00:00Z','lane:gadget-3','→','home acme/gizmo; dir /work/gadget','{"home":"acme/gizmo","dir":"/work/gadget"}','','gizmo-3',0,NULL,'STARTED — lane gizmo-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-09-02T07:00:00Z, lane:gizmo-3 → home acme/gizmo; dir /work/gadget','2ffe1e930c1112a1ad615e5d2ae1c3c1','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','gadget-3:3','gadget-3','lanes/log/gadget-3.md',3,'NOTED','44444444-4444-4444-8444-444444444444','Heron','2026-09-03T07:00:00Z','lane:gadget-3','','','{}','before the rename','gizmo-3',0,NULL,'NOTED — lane gizmo-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-09-03T07:00:00Z, lane:gizmo-3 — before the rename','07cf02ca71cb742c62aa1ec8973e3752','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','gadget-3:4','gadget-3','lanes/log/gadget-3.md',4,'RENAMED','44444444-4444-4444-8444-444444444444','Heron','2026-09-30T09:00:00Z','lane:gadget-3','←','lane:gizmo-3','{"lane:gizmo-3":""}','repository moved','gadget-3',0,NULL,'RENAMED — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-09-30T09:00:00Z, lane:gadget-3 ← lane:gizmo-3 — repository moved','2c19850e8c36da05723eb1e4349d0074','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','gadget-3:5','gadget-3','lanes/log/gadget-3.md',5,'TAKEOVER','44444444-4444-4444-8444-444444444444','Heron','2026-10-03T09:00:00Z','acme/widget#3','←','lane:widget-2','{"lane:widget-2":""}','','gadget-3',0,NULL,'TAKEOVER — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-10-03T09:00:00Z, acme/widget#3 ← lane:widget-2','4fe342d1b385e80f7ed1a35be71fdc6a','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','gadget-3:6','gadget-3','lanes/log/gadget-3.md',6,'OPENED','44444444-4444-4444-8444-444444444444','Heron','2026-10-04T09:00:00Z','acme/gadget#41','','','{}','','gadget-3',0,NULL,'OPENED — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-10-04T09:00:00Z, acme/gadget#41','2a072718fdd2f319754eb4ccc65fad71','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','gadget-3:7','gadget-3','lanes/log/gadget-3.md',7,'LANDING','44444444-4444-4444-8444-444444444444','Heron','2026-10-04T10:00:00Z','acme/gadget#41','','','{}','','gadget-3',0,NULL,'LANDING — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-10-04T10:00:00Z, acme/gadget#41','8a19a962995122858bc7a85689bcfd5d','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','gadget-3:8','gadget-3','lanes/log/gadget-3.md',8,'RETIRED','44444444-4444-4444-8444-444444444444','Heron','2026-10-04T10:30:00Z','lane:gadget-3','→','fork 99999999-9999-4999-8999-999999999999; pid 4242; kind bg','{"fork":"99999999-9999-4999-8999-999999999999","pid":"4242","kind":"bg"}','','gadget-3',0,NULL,'RETIRED — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-10-04T10:30:00Z, lane:gadget-3 → fork 99999999-9999-4999-8999-999999999999; pid 4242; kind bg','4a4fcdcf5bae9db2b68a6e47c7350d7c','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','rowless-1:1','rowless-1','lanes/log/rowless-1.md',1,'PAUSED','unknown','','2026-09-12T10:00:00Z','lane:rowless-1','','','{}','','rowless-1',0,NULL,'PAUSED — lane rowless-1, session unknown, 2026-09-12T10:00:00Z, lane:rowless-1','0f0bdc18749e82bf5761fd6097084778','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-0:1','widget-0','lanes/log/widget-0.md',1,'STARTED','88888888-8888-4888-8888-888888888888','Osprey','2026-09-01T00:00:00Z','lane:widget-0','→','home acme/widget','{"home":"acme/widget"}','','widget-0',0,NULL,'STARTED — lane widget-0, session 88888888-8888-4888-8888-888888888888@Osprey, 2026-09-01T00:00:00Z, lane:widget-0 → home acme/widget','79597a37b38820b411eca15a675eb312','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-0:2','widget-0','lanes/log/widget-0.md',2,'CLAIMED','88888888-8888-4888-8888-888888888888','Osprey','2026-09-01T00:05:00Z','acme/widget#1','','','{}','','widget-0',0,NULL,'CLAIMED — lane widget-0, session 88888888-8888-4888-8888-888888888888@Osprey, 2026-09-01T00:05:00Z, acme/widget#1','2e87bc2e150b9d954e5f2482e1951dea','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-0:3','widget-0','lanes/log/widget-0.md',3,'RETIRED','88888888-8888-4888-8888-888888888888','Osprey','2026-10-01T00:00:00Z','lane:widget-0','','','{}','','widget-0',0,NULL,'RETIRED — lane widget-0, session 88888888-8888-4888-8888-888888888888@Osprey, 2026-10-01T00:00:00Z, lane:widget-0','3d90c185d9401fe22416fc4c49d0c754','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-1:2','widget-1','lanes/log/widget-1.md',2,'STARTED','11111111-1111-4111-8111-111111111111','Osprey','2026-10-02T08:00:11Z','lane:widget-1','→','home acme/widget; estate widget; dir "/work/my projects/widget"; profile team-a; window main:1 @3; host osprey; os wsl; container none','{"home":"acme/widget","estate":"widget","dir":"/work/my projects/widget","profile":"team-a","window":"main:1 @3","host":"osprey","os":"wsl","container":"none"}','','widget-1',0,NULL,'STARTED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T08:00:11Z, lane:widget-1 → home acme/widget; estate widget; dir "/work/my projects/widget"; profile team-a; window main:1 @3; host osprey; os wsl; container none','17283da35789bd57d53a5155d4525c77','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-1:3','widget-1','lanes/log/widget-1.md',3,'CLAIMED','11111111-1111-4111-8111-111111111111','Osprey','2026-10-02T08:01:00Z','acme/widget#6','','','{}','','widget-1',0,NULL,'CLAIMED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T08:01:00Z, acme/widget#6','35f6f14a80d5f02056030292dcb98bb8','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-1:4','widget-1','lanes/log/widget-1.md',4,'CLAIMED','11111111-1111-4111-8111-111111111111','Osprey','2026-10-02T08:02:00Z','acme/widget:openspec/changes/add-cache','','','{}','no-github','widget-1',0,NULL,'CLAIMED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T08:02:00Z, acme/widget:openspec/changes/add-cache — no-github','78ae5cb097282bffa14029b4aa795e26','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-1:5','widget-1','lanes/log/widget-1.md',5,'OPENED','11111111-1111-4111-8111-111111111111','Osprey','2026-10-02T08:40:00Z','acme/widget#7','←','acme/widget#6 acme/widget#5','{"acme/widget#6":"acme/widget#5"}','','widget-1',0,NULL,'OPENED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T08:40:00Z, acme/widget#7 ← acme/widget#6 acme/widget#5','d9d4fa477b86f84e7d2e785355507ba6','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-1:6','widget-1','lanes/log/widget-1.md',6,'LANDING','11111111-1111-4111-8111-111111111111','Osprey','2026-10-02T09:00:00Z','acme/widget#7','','','{}','','widget-1',0,NULL,'LANDING — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T09:00:00Z, acme/widget#7','9e01da9921c5a0080d2b590fbcac9618','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-1:7','widget-1','lanes/log/widget-1.md',7,'LANDED','11111111-1111-4111-8111-111111111111','Osprey','2026-10-02T08:59:40Z','acme/widget#7','→','4f2a9c1','{"4f2a9c1":""}','the clock stepped back','widget-1',0,NULL,'LANDED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T08:59:40Z, acme/widget#7 → 4f2a9c1 — the clock stepped back','8ccf1be6f6c31bd8d140fa70dff13421','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-1:9','widget-1','lanes/log/widget-1.md',9,'NOTED','11111111-1111-4111-8111-111111111111','Osprey','2026-10-02T10:03:00Z','lane:widget-1','','','{}','rebased — tests pass; it''s "green" <b>100%</b>','widget-1',0,NULL,'NOTED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T10:03:00Z, lane:widget-1 — rebased — tests pass; it''s "green" <b>100%</b>','d91fc78c23c8c72003439d8f67138e71','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-1:10','widget-1','lanes/log/widget-1.md',10,'RULED','11111111-1111-4111-8111-111111111111','Osprey','2026-10-02T10:04Z','lane:widget-1','→','acme/widget#7','{"acme/widget#7":""}','ship it','widget-1',0,NULL,'RULED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T10:04Z, lane:widget-1 → acme/widget#7 — ship it','2a749ab4a109c3e6dd8e56c3341f384b','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-1:11','widget-1','lanes/log/widget-1.md',11,'CLAIMED','11111111-1111-4111-8111-111111111111','Osprey','2026-10-02T10:05:00Z','acme/widget#2','','','{}','','widget-1',0,NULL,'CLAIMED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T10:05:00Z, acme/widget#2','245e26fe48673d862a5c577dc7bcbbbe','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-1:12','widget-1','lanes/log/widget-1.md',12,'CLAIMED','11111111-1111-4111-8111-111111111111','Osprey','2026-10-02T10:06:00Z','acme/widget#3','','','{}','','widget-1',0,NULL,'CLAIMED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T10:06:00Z, acme/widget#3','5bbadfd189130f8e17ba843dda3c7e1d','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-1:13','widget-1','lanes/log/widget-1.md',13,'CLAIMED','11111111-1111-4111-8111-111111111111','Osprey','2026-10-02T10:07:00Z','acme/widget#4','','','{}','','widget-1',0,NULL,'CLAIMED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T10:07:00Z, acme/widget#4','3137f6ba8258988ff6a6eb43edb389ab','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-2:2','widget-2','lanes/log/widget-2.md',2,'STARTED','22222222-2222-4222-8222-222222222222','Osprey','2026-09-13T17:41:00Z','lane:widget-2','→','home acme/widget; dir /work/widget; profile team-b','{"home":"acme/widget","dir":"/work/widget","profile":"team-b"}','','widget-2',0,NULL,'STARTED — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-09-13T17:41:00Z, lane:widget-2 → home acme/widget; dir /work/widget; profile team-b','227fe77a16d90b3b2b46f6aee00f7b13','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-2:3','widget-2','lanes/log/widget-2.md',3,'TAKEOVER','22222222-2222-4222-8222-222222222222','Osprey','2026-10-02T15:00:00Z','acme/widget#2','←','lane:widget-1','{"lane:widget-1":""}','stale claim','widget-2',0,NULL,'TAKEOVER — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T15:00:00Z, acme/widget#2 ← lane:widget-1 — stale claim','0efed7f2b02526527a83904cd9f10725','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-2:4','widget-2','lanes/log/widget-2.md',4,'TAKEOVER','22222222-2222-4222-8222-222222222222','Osprey','2026-10-02T15:01:00Z','acme/widget#3','←','lane:widget-1','{"lane:widget-1":""}','','widget-2',0,NULL,'TAKEOVER — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T15:01:00Z, acme/widget#3 ← lane:widget-1','c52eca38427e564f704b7287417830c9','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-2:5','widget-2','lanes/log/widget-2.md',5,'TAKEOVER','22222222-2222-4222-8222-222222222222','Osprey','2026-10-02T15:02:00Z','acme/widget#4','←','https://example.invalid/acme/widget/issues/4','{"https://example.invalid/acme/widget/issues/4":""}','','widget-2',0,NULL,'TAKEOVER — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T15:02:00Z, acme/widget#4 ← https://example.invalid/acme/widget/issues/4','2ede5364c9ac9629b7f1197fb38a0103','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-2:6','widget-2','lanes/log/widget-2.md',6,'RELEASED','22222222-2222-4222-8222-222222222222','Osprey','2026-10-02T15:03:00Z','acme/widget#4','','','{}','not needed','widget-2',0,NULL,'RELEASED — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T15:03:00Z, acme/widget#4 — not needed','6087fe5dc286dd9e448a3793edca45e7','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-2:7','widget-2','lanes/log/widget-2.md',7,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,'no YYYY-MM-DDTHH:MM[:SS]Z','NOTED — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T16:10:00.123Z, lane:widget-2 — stamped to the millisecond','7359950930893a4d0e1368c002294385','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-2:8','widget-2','lanes/log/widget-2.md',8,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,'no " — " after the verb','CLAIMED - lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T16:11:00Z, acme/widget#30','7bdac99cf25d19ba3a062cc66f4aa736','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-2:9','widget-2','lanes/log/widget-2.md',9,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,'the verb is one token: "HOLD RELEASED"','HOLD RELEASED — lane widget-2, session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T16:12:00Z, acme/widget#30','c044b80304c220e6b9a9713df49dd844','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-2:10','widget-2','lanes/log/widget-2.md',10,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,'no "session <uuid>@<ws>" field','NOTED — lane widget-2, 2026-10-02T16:13:00Z, lane:widget-2 — no session field','70fdd667355bd5c008dd526121a8cddd','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-2:11','widget-2','lanes/log/widget-2.md',11,'RESUMED','33333333-3333-4333-8333-333333333333','Osprey','2026-10-03T08:00Z','lane:widget-2','→','home unknown; window main:2 @9','{"home":"unknown","window":"main:2 @9"}','','WIDGET-2',0,NULL,'RESUMED — lane WIDGET-2, session 33333333-3333-4333-8333-333333333333@Osprey, 2026-10-03T08:00Z, lane:WIDGET-2 → home unknown; window main:2 @9','96b20326923ba1d0540d8c1ca6e72be9','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-2:12','widget-2','lanes/log/widget-2.md',12,'NOTED','33333333-3333-4333-8333-333333333333','Osprey','2026-10-02T10:03:30Z','lane:widget-2','','','{}','Überprüfung läuft, 設計を見直す','WIDGET-2',0,NULL,'NOTED — lane WIDGET-2, session 33333333-3333-4333-8333-333333333333@Osprey, 2026-10-02T10:03:30Z, lane:widget-2 — Überprüfung läuft, 設計を見直す','2b3e1e945c1c27220b5ba5c7434a2180','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "log_lines" VALUES('register:acme/wip','widget-2:13','widget-2','lanes/log/widget-2.md',13,'PAUSED','33333333-3333-4333-8333-333333333333','Osprey','2026-10-03T22:10:00Z','lane:widget-2','→','swap; dir /work/widget; profile team-b; agent claude; transcript 33333333-3333-4333-8333-333333333333','{"swap":"","dir":"/work/widget","profile":"team-b","agent":"claude","transcript":"33333333-3333-4333-8333-333333333333"}','usage reset','WIDGET-2',0,NULL,'PAUSED — lane WIDGET-2, session 33333333-3333-4333-8333-333333333333@Osprey, 2026-10-03T22:10:00Z, lane:widget-2 → swap; dir /work/widget; profile team-b; agent claude; transcript 33333333-3333-4333-8333-333333333333 — usage reset','b21d5b210b982e207d62303e4e46695e','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
CREATE TABLE lost_lines (
    source    TEXT NOT NULL,
    record_id TEXT NOT NULL,
    file      TEXT NOT NULL,
    ordinal   INTEGER NOT NULL,
    lane      TEXT NOT NULL,
    subject   TEXT NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "lost_lines" VALUES('register:acme/wip','lanes/log/widget-2.md:0000008','lanes/log/widget-2.md',8,'widget-2','acme/widget#30');
CREATE TABLE provenance (
    source         TEXT NOT NULL PRIMARY KEY,
    commit_sha     TEXT,
    generation     INTEGER,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL
);
INSERT INTO "provenance" VALUES('register:acme/wip','e41974768622352bbf2937b1db870d31ca25393b',NULL,'2026-12-31T10:37:55Z',5);
INSERT INTO "provenance" VALUES('inventory:Osprey','3bcb864c2f34d7e20e8173b2e06fed88ebc4b4422679f5681034dc13f522c2c7',1,'2026-12-25T16:20:32Z',2);
INSERT INTO "provenance" VALUES('inventory:Heron','d35a2a11f963e0d66dcb815946f1cfa22918ea07427428017a96c0622bbb434c',1,'2026-12-25T16:20:32Z',2);
INSERT INTO "provenance" VALUES('ledger:Heron',NULL,7,'2026-10-05T00:00:00Z',1);
CREATE TABLE queued_freezes (
    source    TEXT NOT NULL,
    record_id TEXT NOT NULL,
    lane      TEXT NOT NULL,
    repo      TEXT NOT NULL,
    utc       TEXT,
    ordinal   INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "queued_freezes" VALUES('register:acme/wip','lanes/LANES.md:0000021','widget-1','acme/widget','2026-10-02T11:20:00Z',21);
CREATE TABLE register_lines (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    kind           TEXT,
    lane           TEXT,
    repo           TEXT,
    pr             TEXT,
    tip            TEXT,
    utc            TEXT,
    session        TEXT,
    ordinal        INTEGER,
    raw            TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "register_lines" VALUES('register:acme/wip','10','LANDING','widget-1','acme/widget','7',NULL,'2026-10-02T09:00:00Z','11111111-1111-4111-8111-111111111111',10,'LANDING — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T09:00:00Z, PR #7 into acme/widget main','28a7dbb252c8f4a1107c375daf22fccf','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','11','LANDED','widget-1','acme/widget','7','4f2a9c1','2026-10-02T09:05:00Z','11111111-1111-4111-8111-111111111111',11,'LANDED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-02T09:05:00Z, PR #7 into acme/widget main → 4f2a9c1','0dbeaf78f686eb0bd15b4e27315ba4fe','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','12','LANDING','widget-2','Widget','8',NULL,'2026-10-02T10:00Z','22222222-2222-4222-8222-222222222222',12,'LANDING — lane widget-2 (Widget-2), session 22222222-2222-4222-8222-222222222222@Osprey, 2026-10-02T10:00Z, PR #8 into Widget main','68a330ca0ff5449bd44c5a148ab26065','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','13','LANDED','widget-2',NULL,'8','77ab01e','2026-10-02T10:06Z',NULL,13,'LANDED — lane widget-2 (Widget-2), 2026-10-02T10:06Z, PR #8 → 77ab01e','e385191f9903e45a397346cd008c8739','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','18','HOLD','widget-2','acme/widget',NULL,'89abcdef0123456789abcdef0123456789abcdef','2026-10-02T11:00:00Z',NULL,18,'HOLD — lane widget-2 (Osprey), window w, 2026-10-02T11:00:00Z: acme/widget main 89abcdef0123456789abcdef0123456789abcdef for a release check','c55bd95f358f2e0c626ef1bebc72372e','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','19','HOLD (refresh)','widget-2','acme/widget',NULL,'89abcdef0123456789abcdef0123456789abcdef','2026-10-02T11:10:00Z',NULL,19,'HOLD (refresh) — lane widget-2 (Osprey), window w, 2026-10-02T11:10:00Z: acme/widget main 89abcdef0123456789abcdef0123456789abcdef','8a55785c5a4dcb80f0377f302630c339','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','20','HOLD (run id)','widget-2','acme/widget',NULL,NULL,'2026-10-02T11:11:00Z',NULL,20,'HOLD (run id) — lane widget-2 (Osprey), window w, 2026-10-02T11:11:00Z: acme/widget main run 9001','410c7c7d39966a0509a77e4e720a95a1','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','21','QUEUED-HOLD','widget-1','acme/widget',NULL,NULL,'2026-10-02T11:20:00Z',NULL,21,'QUEUED-HOLD — lane widget-1 (Osprey), 2026-10-02T11:20:00Z: acme/widget main','2c04c3980d7214c9df9e75256ecc511e','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','22','HOLD RELEASED','widget-2','acme/widget',NULL,'89abcdef0123456789abcdef0123456789abcdef','2026-10-02T11:30:00Z',NULL,22,'HOLD RELEASED — lane widget-2 (Osprey), 2026-10-02T11:30:00Z: acme/widget main 89abcdef0123456789abcdef0123456789abcdef','bb0a63cc087efd220b3e27647133b644','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','23','HOLD','widget-1','acme/till',NULL,'89abcdef0123456789abcdef0123456789abcdef','2026-10-02T12:00:00Z',NULL,23,'HOLD - lane widget-1 (Osprey), 2026-10-02T12:00:00Z: acme/till main 89abcdef0123456789abcdef0123456789abcdef typed with a hyphen','c0368905ff6b248ec7919f03c254c166','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','24','HOLD WITHDRAWN','widget-1','acme/till',NULL,NULL,'2026-10-02T12:10:00Z',NULL,24,'HOLD WITHDRAWN — lane widget-1 (Osprey), 2026-10-02T12:10:00Z: acme/till main','a4cc77fd0a6487cf2674078b3a31b4f1','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','25','HOLD','mill-1','acme/mill',NULL,'89abcdef0123456789abcdef0123456789abcdef',NULL,NULL,25,'HOLD — lane mill-1 (Heron), window m: acme/mill main 89abcdef0123456789abcdef0123456789abcdef with no time given','fb48911a17063731b840e0e1505d50e7','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','28','LANDING','gadget-3','acme/gadget','41',NULL,'2026-10-04T10:00:00Z','44444444-4444-4444-8444-444444444444',28,'LANDING — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-10-04T10:00:00Z, PR #41 into acme/gadget main','1d3252e106b1197681860a9002dd1d94','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','29','LANDING','gadget-3','Acme/Gadget','41',NULL,'2026-10-04T10:40:00Z','44444444-4444-4444-8444-444444444444',29,'LANDING — lane gadget-3, session 44444444-4444-4444-8444-444444444444@Heron, 2026-10-04T10:40:00Z, PR #41 into Acme/Gadget main','7b04b95631779550dce36d543dab46b3','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','30','LANDING','widget-1','acme/till','5',NULL,'2026-10-04T11:00:00Z','11111111-1111-4111-8111-111111111111',30,'LANDING — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-04T11:00:00Z, PR #5 into acme/till main','3800b05bb10b52084b42f48a709e13fe','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','31','LANDING','widget-1','acme/cart','5',NULL,'2026-10-04T11:10:00Z','11111111-1111-4111-8111-111111111111',31,'LANDING — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-04T11:10:00Z, PR #5 into acme/cart main','95ca7001a9367435f86c813a832407c2','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','32','LANDED','widget-1','acme/cart','5','2b3c4d5','2026-10-04T11:20:00Z','11111111-1111-4111-8111-111111111111',32,'LANDED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-04T11:20:00Z, PR #5 into acme/cart main → 2b3c4d5','55bcd25d8e36110a33451a223b5f680b','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_lines" VALUES('register:acme/wip','33','LANDED','widget-1','acme/loft','5','3c4d5e6','2026-10-04T11:30:00Z','11111111-1111-4111-8111-111111111111',33,'LANDED — lane widget-1, session 11111111-1111-4111-8111-111111111111@Osprey, 2026-10-04T11:30:00Z, PR #5 into acme/loft main → 3c4d5e6','26685b1ea9b4bebb399cf88e98bd8a41','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
CREATE TABLE register_notes (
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
INSERT INTO "register_notes" VALUES('register:acme/wip','1',1,'# LANES.md — the lane register','5c2a3961dfeff25d18f4920bc665b21e','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_notes" VALUES('register:acme/wip','3',3,'One row per lane. Rows are replaced in place; everything else is appended.','2d764fda3ab60105b5598a53d7bdfc08','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_notes" VALUES('register:acme/wip','5',5,'| lane | session id | workstation / env / user | started (UTC) | objects owned | handoff path | state |','57417bc820ad4efef6d6c319170a1f4a','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_notes" VALUES('register:acme/wip','6',6,'|---|---|---|---|---|---|---|','ad5a5aa188ffcfdbb9541651dc7929ab','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_notes" VALUES('register:acme/wip','26',26,'PAUSED — lane widget-2, session 33333333-3333-4333-8333-333333333333@Osprey, 2026-10-03T22:10:00Z, usage reset; handoff refreshed','3f43aaf6cd1a7928da8d1b6934223fb1','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "register_notes" VALUES('register:acme/wip','27',27,'Note: the merge queue was down for an hour.','f856c8993860c918c9111a8f106b7670','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
CREATE TABLE register_problems (
    source    TEXT NOT NULL,
    record_id TEXT NOT NULL,
    file      TEXT NOT NULL,
    ordinal   INTEGER NOT NULL,
    kind      TEXT NOT NULL,
    problem   TEXT NOT NULL,
    raw       TEXT NOT NULL,
    PRIMARY KEY (source, record_id)
);
CREATE TABLE repo_aliases (
    source        TEXT NOT NULL,
    record_id     TEXT NOT NULL,
    alias         TEXT NOT NULL,
    repo          TEXT NOT NULL,
    origin        TEXT NOT NULL,
    repo_spelling TEXT NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "repo_aliases" VALUES('register:acme/wip','acme/gizmo','acme/gizmo','acme/gadget','register','acme/gadget');
INSERT INTO "repo_aliases" VALUES('register:acme/wip','widget','widget','acme/widget','register','acme/widget');
CREATE TABLE schema_version (
    version     INTEGER NOT NULL,
    applied_utc TEXT NOT NULL
);
INSERT INTO "schema_version" VALUES(5,'2026-12-31T10:37:55Z');
CREATE TABLE source_files (
    source           TEXT NOT NULL,
    record_id        TEXT NOT NULL,
    kind             TEXT,
    lane             TEXT,
    ls_order         INTEGER,
    blob_sha         TEXT,
    line_count       INTEGER,
    unreadable_count INTEGER,
    digest           TEXT NOT NULL,
    provenance       TEXT,
    indexed_utc      TEXT NOT NULL,
    schema_version   INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "source_files" VALUES('register:acme/wip','lanes/LANES.md','register',NULL,NULL,'ace01a7e546642b9492fd9979cbdcf1687357a06',34,NULL,'49d4322ec4fb0b61431be8419f83842c','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "source_files" VALUES('register:acme/wip','lanes/archive/LANES-retired.md','archive',NULL,NULL,'67ff18dfc428d19971f1f7eed610117dad5ab5f8',6,NULL,'cd2f8dce2c23ec262c96456ffdc1f75b','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "source_files" VALUES('register:acme/wip','lanes/aliases.tsv','aliases',NULL,NULL,'44cd79ce656a5ee2c0db597f13cdf005a2180df3',4,NULL,'e58712d9aa9da0135e0764816b1d6b1d','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "source_files" VALUES('register:acme/wip','lanes/log/gadget-3.md','log','gadget-3',0,'5803a3c820842eebfc7c2a5b37a6e085a834f8b8',9,0,'664a43398146c78be846991390f7e322','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "source_files" VALUES('register:acme/wip','lanes/log/rowless-1.md','log','rowless-1',1,'5bf851d3b952faa039afc928a3c5cab0d5516fc2',2,0,'2a3b68f8f2de8ff9f62a44966d891709','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "source_files" VALUES('register:acme/wip','lanes/log/widget-0.md','log','widget-0',2,'c82292277e9be4790dc65001dfdb62533bb2db38',4,0,'194e1d2558c42ad20075a051cf89fc3f','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "source_files" VALUES('register:acme/wip','lanes/log/widget-1.md','log','widget-1',3,'81514189671a422a91f8d983bb77e68d7fb92778',14,0,'dc9e722267a804187d4cdc35a819b538','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "source_files" VALUES('register:acme/wip','lanes/log/widget-2.md','log','widget-2',4,'769f1dd9da56c9ddaaccc001528b3d7d6538a314',14,4,'ee85df245f5420ed25d6e8461adb572e','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
CREATE TABLE stray_landings (
    source    TEXT NOT NULL,
    record_id TEXT NOT NULL,
    lane      TEXT NOT NULL,
    repo      TEXT,
    pr        TEXT NOT NULL,
    epoch     INTEGER,
    ordinal   INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "stray_landings" VALUES('register:acme/wip','lanes/LANES.md:0000033','widget-1','acme/loft','5',1791113400,33);
CREATE TABLE swap_states (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    lane           TEXT,
    parent_uuid    TEXT,
    generation     INTEGER,
    state          TEXT,
    observed_utc   TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "swap_states" VALUES('ledger:Heron','s','mill-1',NULL,7,'SWAPPED','2026-10-05T00:00:00Z','d',NULL,'2026-10-05T00:00:00Z',1);
CREATE TABLE transcript_pointers (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    lane           TEXT,
    kind           TEXT,
    transcript_id  TEXT,
    agent          TEXT,
    position       INTEGER,
    workstation    TEXT,
    estate         TEXT,
    profile_family TEXT,
    resolved_store TEXT,
    project_key    TEXT,
    parent_uuid    TEXT,
    size_bytes     INTEGER,
    sha256         TEXT,
    sealed_utc     TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "transcript_pointers" VALUES('ledger:Heron','t','mill-1','sealed','t1',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,4096,NULL,NULL,'d',NULL,'2026-10-05T00:00:00Z',1);
INSERT INTO "transcript_pointers" VALUES('register:acme/wip','widget-2:log:13','widget-2','paused','33333333-3333-4333-8333-333333333333','claude',13,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'3e3da0a80d9063141a64574fff837694','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "transcript_pointers" VALUES('register:acme/wip','widget-1:cell:1','widget-1','session-cell','11111111-1111-4111-8111-111111111111',NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'0c9aec96807e8c69ed951a67b0ce43d7','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "transcript_pointers" VALUES('register:acme/wip','widget-2:cell:1','widget-2','session-cell','22222222-2222-4222-8222-222222222222',NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'3d6d2d1597f43955d39f5a36ff9330dd','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "transcript_pointers" VALUES('register:acme/wip','widget-2:cell:2','widget-2','session-cell','33333333-3333-4333-8333-333333333333',NULL,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'b479f92e1fa8a70d098bfc5ad7e634f8','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "transcript_pointers" VALUES('register:acme/wip','gadget-3:cell:1','gadget-3','session-cell','44444444-4444-4444-8444-444444444444',NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'4a4f10941620ffcdb9bc335fcc0795f9','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "transcript_pointers" VALUES('register:acme/wip','Widget-4:cell:1','Widget-4','session-cell','55555555-5555-4555-8555-555555555555',NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'fcf857e63776a7368e84e3fd7b6eb426','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "transcript_pointers" VALUES('register:acme/wip','widget-5:cell:1','widget-5','session-cell','66666666-6666-4666-8666-666666666666',NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'825264f13b82ea8b61b53e25289c187e','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "transcript_pointers" VALUES('register:acme/wip','mill-1:cell:1','mill-1','session-cell','77777777-7777-4777-8777-777777777777',NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'614209912d7086aedfca6a964a8166ca','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
INSERT INTO "transcript_pointers" VALUES('register:acme/wip','widget-0:cell:1','widget-0','session-cell','88888888-8888-4888-8888-888888888888',NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'4a3d24092c557d173481062a7abe7639','e41974768622352bbf2937b1db870d31ca25393b','2026-12-31T10:37:55Z',5);
CREATE TABLE worktrees (
    source         TEXT NOT NULL,
    record_id      TEXT NOT NULL,
    workstation    TEXT,
    lane           TEXT,
    owner          TEXT,
    path           TEXT,
    branch         TEXT,
    base           TEXT,
    lifecycle      TEXT,
    generation     INTEGER,
    operation      TEXT,
    writer_live    INTEGER,
    last_seen_utc  TEXT,
    last_commit    TEXT,
    dirty_count    INTEGER,
    unpushed_count INTEGER,
    pr_number      INTEGER,
    pr_state       TEXT,
    digest         TEXT NOT NULL,
    provenance     TEXT,
    indexed_utc    TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    PRIMARY KEY (source, record_id)
);
INSERT INTO "worktrees" VALUES('inventory:Osprey','mill-1:/work/mill','Osprey','mill-1','managed ledger-7','/work/mill','main',NULL,'INDETERMINATE',NULL,NULL,NULL,NULL,NULL,0,0,NULL,NULL,'0a0fe149bf44ad118fbe9dbd75aa3608',NULL,'2026-12-25T16:20:32Z',2);
INSERT INTO "worktrees" VALUES('inventory:Osprey','widget-1:/work/my projects/widget','Osprey','widget-1','legacy','/work/my projects/widget','feat/cache','89abcdef0123456789abcdef0123456789abcdef','RUNNING',3,'op-20261002T080011Z-42-1',1,'2026-10-02T10:07:00Z','89abcdef0123456789abcdef0123456789abcdef Cache the price list',2,1,NULL,NULL,'3bef2f92938ca2edeb082d472a7b5cc1','3','2026-12-25T16:20:32Z',2);
INSERT INTO "worktrees" VALUES('inventory:Osprey','widget-2:/work/widget','Osprey','widget-2','legacy','/work/widget','detached 89abcde',NULL,'SWAPPED',7,NULL,0,'2026-10-03T22:10:00Z',NULL,NULL,NULL,NULL,NULL,'587c6bb07340e93ce1109bd8856c5acd','6','2026-12-25T16:20:32Z',2);
INSERT INTO "worktrees" VALUES('inventory:Osprey','widget-5:unread','Osprey','widget-5',NULL,'','unreadable inventory (permission denied)',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'a4bcc796fd573747be08c9c93668e757',NULL,'2026-12-25T16:20:32Z',2);
INSERT INTO "worktrees" VALUES('inventory:Heron','mill-1:/work/mill','Heron','mill-1','managed ledger-7','/work/mill','main',NULL,'INDETERMINATE',NULL,NULL,NULL,NULL,NULL,0,0,NULL,NULL,'8f08cc5bcb1c84c8b533be0887fd6bab',NULL,'2026-12-25T16:20:32Z',2);
INSERT INTO "worktrees" VALUES('inventory:Heron','widget-1:/work/my projects/widget','Heron','widget-1','legacy','/work/my projects/widget','feat/cache','89abcdef0123456789abcdef0123456789abcdef','RUNNING',3,'op-20261002T080011Z-42-1',1,'2026-10-02T10:07:00Z','89abcdef0123456789abcdef0123456789abcdef Cache the price list',2,1,NULL,NULL,'96746f9a355d7face52931aac673582f','3','2026-12-25T16:20:32Z',2);
INSERT INTO "worktrees" VALUES('inventory:Heron','widget-2:/work/widget','Heron','widget-2','legacy','/work/widget','detached 89abcde',NULL,'SWAPPED',7,NULL,0,'2026-10-03T22:10:00Z',NULL,NULL,NULL,NULL,NULL,'4b0d7c2c62d8c14549152ee12c2b84fc','6','2026-12-25T16:20:32Z',2);
INSERT INTO "worktrees" VALUES('inventory:Heron','widget-5:unread','Heron','widget-5',NULL,'','unreadable inventory (permission denied)',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'3bed9e61e138c37a9c337dfd69ddcab5',NULL,'2026-12-25T16:20:32Z',2);
CREATE INDEX log_lines_by_object ON log_lines (source, object, lane COLLATE NOCASE, file, ordinal);
CREATE INDEX log_lines_by_lane ON log_lines (source, lane);
CREATE INDEX transcript_pointers_by_lane ON transcript_pointers (source, lane);
CREATE INDEX register_lines_by_ordinal ON register_lines (source, ordinal);
CREATE INDEX register_notes_by_ordinal ON register_notes (source, ordinal);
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
CREATE INDEX hold_spans_open ON hold_spans (source, lane, object_key) WHERE closed = 0;
CREATE INDEX landings_by_state ON landings (source, state, closed_epoch);
CREATE INDEX landings_by_lane ON landings (source, lane);
CREATE INDEX freezes_by_state ON freezes (source, state, closed_epoch);
CREATE INDEX freezes_by_lane ON freezes (source, lane);
CREATE INDEX events_by_time ON events (source, sort_epoch, verb);
CREATE INDEX events_by_lane ON events (source, lane, sort_epoch);
CREATE INDEX events_by_repo ON events (source, repo, sort_epoch);
CREATE INDEX log_lines_unreadable ON log_lines (source, unreadable) WHERE unreadable = 1;
CREATE INDEX links_by_object ON links (source, object_key);
CREATE INDEX links_by_subject ON links (source, subject_key) WHERE verb IN ('OPENED', 'CLOSED');
CREATE INDEX links_into_other_repos ON links (source, repo) WHERE other_repo = 1;
CREATE INDEX log_lines_takeovers ON log_lines (source, object) WHERE verb = 'TAKEOVER';
CREATE INDEX log_lines_requests ON log_lines (source, verb) WHERE verb = 'HANDOFF-REQUESTED';
CREATE INDEX events_spelled_otherwise ON events (source, object_key, object) WHERE object <> object_key;
CREATE INDEX events_by_object ON events (source, object_key, sort_epoch) WHERE object_key IS NOT NULL;
CREATE INDEX hold_spans_by_object ON hold_spans (source, object_key, closed, has_opened);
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('goose_db_version',6);
COMMIT;
