-- A database as release 0.3.0 wrote it. Never change this file.
BEGIN TRANSACTION;
CREATE TABLE bigrams (
	first INTEGER NOT NULL, 
	second INTEGER NOT NULL, 
	line INTEGER NOT NULL, 
	position SMALLINT NOT NULL, 
	PRIMARY KEY (first, second, line, position)
)
 WITHOUT ROWID

;
INSERT INTO "bigrams" VALUES(1,2,1,0);
INSERT INTO "bigrams" VALUES(1,7,3,0);
INSERT INTO "bigrams" VALUES(1,7,4,0);
INSERT INTO "bigrams" VALUES(2,3,1,1);
INSERT INTO "bigrams" VALUES(3,4,1,2);
INSERT INTO "bigrams" VALUES(4,5,1,3);
INSERT INTO "bigrams" VALUES(5,6,1,4);
INSERT INTO "bigrams" VALUES(6,1,1,5);
INSERT INTO "bigrams" VALUES(7,8,3,1);
INSERT INTO "bigrams" VALUES(7,10,4,1);
INSERT INTO "bigrams" VALUES(8,9,3,2);
INSERT INTO "bigrams" VALUES(9,1,3,3);
INSERT INTO "bigrams" VALUES(10,11,4,2);
INSERT INTO "bigrams" VALUES(11,1,4,3);
CREATE TABLE blether_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "blether_version" VALUES('0003');
CREATE TABLE brains (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	last_erasure INTEGER, 
	PRIMARY KEY (id)
);
INSERT INTO "brains" VALUES(1,'local/#chat',19);
CREATE TABLE directives (
	network TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	fields TEXT NOT NULL, 
	PRIMARY KEY (network, channel, kind, fields)
);
INSERT INTO "directives" VALUES('local','','config','{"bouncer_user": "", "brains": [["#chat", "local/#chat"], ["#other", "local/#other"]], "file": "/srv/blether/config.yaml", "host": "127.0.0.1", "name": "local", "nick": "blether", "port": 6697}');
INSERT INTO "directives" VALUES('local','','imitable','{"account": "ann", "nick": "ann", "stay": 0}');
INSERT INTO "directives" VALUES('local','','opt-out','{"account": "eve", "by_operator": false, "nick": "eve"}');
INSERT INTO "directives" VALUES('local','','line-count','{"lines": 1, "nick": "eve"}');
INSERT INTO "directives" VALUES('local','','opt-out','{"account": "", "by_operator": false, "nick": "dee"}');
INSERT INTO "directives" VALUES('local','','line-count','{"lines": 1, "nick": "dee"}');
INSERT INTO "directives" VALUES('local','','erasure','{"before": 1800000000, "nick": "dee"}');
INSERT INTO "directives" VALUES('local','','hidden','{"before": 1800000000, "nick": "cy", "permanent": false}');
INSERT INTO "directives" VALUES('local','','opt-out','{"account": "", "by_operator": false, "nick": "frank"}');
INSERT INTO "directives" VALUES('local','','line-count','{"lines": 0, "nick": "frank"}');
INSERT INTO "directives" VALUES('local','#chat','block','{"phrase": "cafe"}');
INSERT INTO "directives" VALUES('local','','alias','{"nick": "zzz", "original": "frank"}');
INSERT INTO "directives" VALUES('local','#chat','ignore','{"name": "troll", "pattern": "troll"}');
INSERT INTO "directives" VALUES('local','#chat','not-learning','{}');
INSERT INTO "directives" VALUES('local','#chat','setting','{"name": "max_words", "value": 12.0}');
INSERT INTO "directives" VALUES('local','#chat','quiet','{"since": 1800000000.0, "until": 1800003600.0}');
INSERT INTO "directives" VALUES('local','','line-count','{"lines": 0, "nick": "zzz"}');
INSERT INTO "directives" VALUES('local','#other','parted','{}');
INSERT INTO "directives" VALUES('local','#gone','left','{}');
INSERT INTO "directives" VALUES('local','#locked','kicked','{"nick": "blether"}');
INSERT INTO "directives" VALUES('other','','unrelated','{}');
INSERT INTO "directives" VALUES('local','#locked','joined','{"key": "sesame", "name": "#Locked"}');
INSERT INTO "directives" VALUES('local','#old','renamed','{"new_name": "#new"}');
INSERT INTO "directives" VALUES('local','','opt-out','{"account": "", "by_operator": true, "nick": "gus"}');
INSERT INTO "directives" VALUES('local','','line-count','{"lines": 0, "nick": "gus"}');
CREATE TABLE erased (
	brain INTEGER NOT NULL, 
	nick_digest INTEGER NOT NULL, 
	digest INTEGER NOT NULL, 
	time BIGINT, 
	clock SMALLINT, 
	erasure INTEGER
);
INSERT INTO "erased" VALUES(1,6331262,6830551,1800000000,NULL,NULL);
INSERT INTO "erased" VALUES(1,6763551,2876796,1800000000,NULL,2);
CREATE TABLE erasures (
	id INTEGER NOT NULL, 
	time BIGINT NOT NULL, 
	kind TEXT NOT NULL, 
	who TEXT NOT NULL, 
	via TEXT NOT NULL, 
	brains TEXT NOT NULL, 
	lines INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "erasures" VALUES(1,1799124090,'forgetme','eve','local','local/#chat',1);
INSERT INTO "erasures" VALUES(2,1799124091,'forget phrase','op','local','local/#chat',1);
CREATE TABLE lines (
	id INTEGER NOT NULL, 
	brain INTEGER NOT NULL, 
	speaker INTEGER NOT NULL, 
	source INTEGER NOT NULL, 
	time BIGINT, 
	clock SMALLINT, 
	action BOOLEAN NOT NULL, 
	digest INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	reply_to INTEGER, 
	to_bot BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "lines" VALUES(1,1,1,1,1577880000,NULL,0,6064630,'an old line of dee',NULL,0);
INSERT INTO "lines" VALUES(3,1,2,3,1800000000,NULL,0,6367448,'the cat sat',NULL,0);
INSERT INTO "lines" VALUES(4,1,3,3,1800000000,NULL,0,2885945,'the dog ran',3,0);
CREATE TABLE other_sources (
	line INTEGER NOT NULL, 
	source INTEGER NOT NULL, 
	PRIMARY KEY (line, source)
)
 WITHOUT ROWID

;
INSERT INTO "other_sources" VALUES(1,2);
CREATE TABLE reply_checksums (
	id INTEGER NOT NULL, 
	checksum BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "reply_checksums" VALUES(1,8092274122343693012);
INSERT INTO "reply_checksums" VALUES(2,7835125340341731324);
INSERT INTO "reply_checksums" VALUES(3,1398985019482630481);
INSERT INTO "reply_checksums" VALUES(4,7835125340341731324);
INSERT INTO "reply_checksums" VALUES(5,1398985020132906413);
INSERT INTO "reply_checksums" VALUES(6,2100824283396557598);
INSERT INTO "reply_checksums" VALUES(7,2100824283328866489);
INSERT INTO "reply_checksums" VALUES(8,2100824283328866489);
INSERT INTO "reply_checksums" VALUES(9,5462757406356748663);
INSERT INTO "reply_checksums" VALUES(10,3524317098836328134);
INSERT INTO "reply_checksums" VALUES(11,1597722538489588096);
INSERT INTO "reply_checksums" VALUES(12,2666423557046375503);
INSERT INTO "reply_checksums" VALUES(13,8214894201673142785);
INSERT INTO "reply_checksums" VALUES(14,1398985019372638649);
CREATE TABLE sources (
	id INTEGER NOT NULL, 
	brain INTEGER NOT NULL, 
	network TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	live BOOLEAN NOT NULL, 
	name TEXT NOT NULL, 
	started BIGINT NOT NULL, 
	run TEXT NOT NULL, 
	retention BIGINT, 
	PRIMARY KEY (id)
);
INSERT INTO "sources" VALUES(1,1,'local','#chat',0,'standard input',1799124086,'db6f8dcdbcb4edd8',NULL);
INSERT INTO "sources" VALUES(2,1,'local','#other',0,'standard input',1799124088,'aa1d49a04c013aac',NULL);
INSERT INTO "sources" VALUES(3,1,'local','#chat',1,'',1800000000,'66f990230ac4cea9',NULL);
CREATE TABLE speakers (
	id INTEGER NOT NULL, 
	network TEXT NOT NULL, 
	nick TEXT NOT NULL, 
	folded TEXT NOT NULL, 
	account TEXT NOT NULL, 
	stay BIGINT NOT NULL, 
	since BIGINT NOT NULL, 
	first_nick TEXT DEFAULT '' NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "speakers" VALUES(1,'local','dee','dee','',0,0,'');
INSERT INTO "speakers" VALUES(2,'local','ann','ann','ann',0,0,'');
INSERT INTO "speakers" VALUES(3,'local','bob','bob','',3,0,'');
CREATE TABLE state (
	id INTEGER NOT NULL, 
	last_line INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	unscrubbed BOOLEAN NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "state" VALUES(1,6,22,0);
CREATE TABLE totals (
	brain INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	count BIGINT NOT NULL, 
	PRIMARY KEY (brain, kind, "key")
)
 WITHOUT ROWID

;
INSERT INTO "totals" VALUES(1,'person','ann',1);
INSERT INTO "totals" VALUES(1,'person','bob',1);
INSERT INTO "totals" VALUES(1,'person','dee',1);
INSERT INTO "totals" VALUES(1,'source','1',1);
INSERT INTO "totals" VALUES(1,'source','3',2);
INSERT INTO "totals" VALUES(1,'whole','once',9);
INSERT INTO "totals" VALUES(1,'whole','people',3);
INSERT INTO "totals" VALUES(1,'whole','uses',11);
INSERT INTO "totals" VALUES(1,'whole','words',10);
CREATE TABLE words (
	id INTEGER NOT NULL, 
	brain INTEGER NOT NULL, 
	word TEXT NOT NULL, 
	count INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "words" VALUES(1,1,'',3);
INSERT INTO "words" VALUES(2,1,'an',1);
INSERT INTO "words" VALUES(3,1,'old',1);
INSERT INTO "words" VALUES(4,1,'line',1);
INSERT INTO "words" VALUES(5,1,'of',1);
INSERT INTO "words" VALUES(6,1,'dee',1);
INSERT INTO "words" VALUES(7,1,'the',2);
INSERT INTO "words" VALUES(8,1,'cat',1);
INSERT INTO "words" VALUES(9,1,'sat',1);
INSERT INTO "words" VALUES(10,1,'dog',1);
INSERT INTO "words" VALUES(11,1,'ran',1);
CREATE UNIQUE INDEX brains_by_name ON brains (name);
CREATE INDEX sources_by_run ON sources (run, network, channel);
CREATE INDEX speakers_by_nick ON speakers (folded);
CREATE INDEX lines_by_reply ON lines (reply_to) WHERE reply_to IS NOT NULL;
CREATE INDEX lines_by_speaker ON lines (speaker, digest);
CREATE UNIQUE INDEX words_by_word ON words (brain, word);
CREATE INDEX erased_by_digest ON erased (digest);
COMMIT;
