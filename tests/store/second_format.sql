-- A database as release 0.2.0 wrote it. Never change this file.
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
INSERT INTO "bigrams" VALUES(1,7,2,0);
INSERT INTO "bigrams" VALUES(1,7,3,0);
INSERT INTO "bigrams" VALUES(1,12,4,0);
INSERT INTO "bigrams" VALUES(2,3,1,1);
INSERT INTO "bigrams" VALUES(3,4,1,2);
INSERT INTO "bigrams" VALUES(4,5,1,3);
INSERT INTO "bigrams" VALUES(5,6,1,4);
INSERT INTO "bigrams" VALUES(6,1,1,5);
INSERT INTO "bigrams" VALUES(7,8,2,1);
INSERT INTO "bigrams" VALUES(7,10,3,1);
INSERT INTO "bigrams" VALUES(8,9,2,2);
INSERT INTO "bigrams" VALUES(9,1,2,3);
INSERT INTO "bigrams" VALUES(10,11,3,2);
INSERT INTO "bigrams" VALUES(11,1,3,3);
INSERT INTO "bigrams" VALUES(12,13,4,1);
INSERT INTO "bigrams" VALUES(13,14,4,2);
INSERT INTO "bigrams" VALUES(14,1,4,3);
CREATE TABLE blether_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "blether_version" VALUES('0002');
CREATE TABLE brains (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	last_erasure INTEGER, 
	PRIMARY KEY (id)
);
INSERT INTO "brains" VALUES(1,'local/#chat',21);
CREATE TABLE directives (
	network TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (network, channel, kind, subject, value)
);
INSERT INTO "directives" VALUES('local','','config','/srv/blether/config.yaml','["local", "127.0.0.1", 6697, "", "blether", {"#chat": "local/#chat", "#other": "local/#other"}]');
INSERT INTO "directives" VALUES('local','','imitable','ann','ann');
INSERT INTO "directives" VALUES('local','','imitable','bob','stay 3');
INSERT INTO "directives" VALUES('local','','hidden','cy','1800000000');
INSERT INTO "directives" VALUES('local','','opt-out','dee','');
INSERT INTO "directives" VALUES('local','','spoke','dee','1');
INSERT INTO "directives" VALUES('local','','erasure','dee','1800000000');
INSERT INTO "directives" VALUES('local','','opt-out','eve','eve');
INSERT INTO "directives" VALUES('local','','spoke','eve','0');
INSERT INTO "directives" VALUES('local','','opt-out','frank','');
INSERT INTO "directives" VALUES('local','','spoke','frank','0');
INSERT INTO "directives" VALUES('local','','alias','zzz','frank');
INSERT INTO "directives" VALUES('local','','spoke','zzz','0');
INSERT INTO "directives" VALUES('local','','opt-out-by-operator','gus','');
INSERT INTO "directives" VALUES('local','','spoke','gus','0');
INSERT INTO "directives" VALUES('local','#chat','block','cafe','');
INSERT INTO "directives" VALUES('local','#chat','ignore','troll','troll');
INSERT INTO "directives" VALUES('local','#chat','setting','max_words','12');
INSERT INTO "directives" VALUES('local','#other','not-learning','','');
INSERT INTO "directives" VALUES('local','#other','quiet','1800000000.0','1800003600.0');
INSERT INTO "directives" VALUES('local','#locked','joined','#Locked','sesame');
INSERT INTO "directives" VALUES('local','#other','parted','','');
INSERT INTO "directives" VALUES('local','#gone','left','','');
INSERT INTO "directives" VALUES('local','#locked','kicked','blether','');
INSERT INTO "directives" VALUES('local','#old','renamed','','#new');
INSERT INTO "directives" VALUES('local','#new','joined','#new','');
INSERT INTO "directives" VALUES('maybe','','held','local','maybe may be local under a new name, so nothing is learned or said there. If it is, run `blether rename --network local maybe`; if not, `blether unrelated ''maybe''`');
INSERT INTO "directives" VALUES('maybe','','opt-out-by-operator','ivy','');
INSERT INTO "directives" VALUES('maybe','','spoke','ivy','0');
CREATE TABLE erased (
	brain INTEGER NOT NULL, 
	nick_digest INTEGER NOT NULL, 
	digest INTEGER NOT NULL, 
	time BIGINT, 
	clock SMALLINT, 
	erasure INTEGER
);
INSERT INTO "erased" VALUES(1,6763551,2876796,1800000000,NULL,1);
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
INSERT INTO "erasures" VALUES(1,1798909837,'forget phrase','op','local','local/#chat',1);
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
INSERT INTO "lines" VALUES(1,1,1,1,NULL,NULL,0,6064630,'an old line of dee',NULL,0);
INSERT INTO "lines" VALUES(2,1,2,2,1800000000,NULL,0,6367448,'the cat sat',NULL,0);
INSERT INTO "lines" VALUES(3,1,3,2,1800000000,NULL,0,2885945,'the dog ran',2,0);
INSERT INTO "lines" VALUES(4,1,4,2,1800000000,NULL,0,6585921,'cy said this',NULL,0);
CREATE TABLE reply_checksums (
	id INTEGER NOT NULL, 
	checksum BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "reply_checksums" VALUES(1,8092274122343693012);
INSERT INTO "reply_checksums" VALUES(2,8092274122596266143);
INSERT INTO "reply_checksums" VALUES(3,2100824283396557598);
INSERT INTO "reply_checksums" VALUES(4,2100824283328866489);
INSERT INTO "reply_checksums" VALUES(5,7835125340341731324);
INSERT INTO "reply_checksums" VALUES(6,1398985020132906413);
INSERT INTO "reply_checksums" VALUES(7,2100824283328866489);
INSERT INTO "reply_checksums" VALUES(8,2100824283328866489);
INSERT INTO "reply_checksums" VALUES(9,5462757406356748663);
INSERT INTO "reply_checksums" VALUES(10,3524317098836328134);
INSERT INTO "reply_checksums" VALUES(11,1597722538489588096);
INSERT INTO "reply_checksums" VALUES(12,1398985019372638649);
INSERT INTO "reply_checksums" VALUES(13,2666423557046375503);
INSERT INTO "reply_checksums" VALUES(14,8214894201673142785);
INSERT INTO "reply_checksums" VALUES(15,8630718560148210687);
INSERT INTO "reply_checksums" VALUES(16,8630718560164779063);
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
INSERT INTO "sources" VALUES(1,1,'local','#chat',0,'test',0,'ba38cc15c14f4e6c9809cbc0eda7f187',NULL);
INSERT INTO "sources" VALUES(2,1,'local','#chat',1,'',1800000000,'9b8a29e861e4a678',NULL);
CREATE TABLE speakers (
	id INTEGER NOT NULL, 
	network TEXT NOT NULL, 
	nick TEXT NOT NULL, 
	folded TEXT NOT NULL, 
	account TEXT NOT NULL, 
	stay BIGINT NOT NULL, 
	since BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "speakers" VALUES(1,'local','dee','dee','',0,0);
INSERT INTO "speakers" VALUES(2,'local','ann','ann','ann',0,0);
INSERT INTO "speakers" VALUES(3,'local','bob','bob','',3,0);
INSERT INTO "speakers" VALUES(4,'local','cy','cy','',5,0);
CREATE TABLE state (
	id INTEGER NOT NULL, 
	last_line INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	unscrubbed BOOLEAN NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "state" VALUES(1,5,31,1);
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
INSERT INTO "totals" VALUES(1,'person','cy',1);
INSERT INTO "totals" VALUES(1,'person','dee',1);
INSERT INTO "totals" VALUES(1,'source','1',1);
INSERT INTO "totals" VALUES(1,'source','2',3);
INSERT INTO "totals" VALUES(1,'whole','once',12);
INSERT INTO "totals" VALUES(1,'whole','people',4);
INSERT INTO "totals" VALUES(1,'whole','uses',14);
INSERT INTO "totals" VALUES(1,'whole','words',13);
CREATE TABLE words (
	id INTEGER NOT NULL, 
	brain INTEGER NOT NULL, 
	word TEXT NOT NULL, 
	count INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "words" VALUES(1,1,'',4);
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
INSERT INTO "words" VALUES(12,1,'cy',1);
INSERT INTO "words" VALUES(13,1,'said',1);
INSERT INTO "words" VALUES(14,1,'this',1);
CREATE UNIQUE INDEX brains_by_name ON brains (name);
CREATE INDEX sources_by_run ON sources (run, network, channel);
CREATE INDEX speakers_by_nick ON speakers (folded);
CREATE INDEX lines_by_speaker ON lines (speaker, digest);
CREATE INDEX lines_by_reply ON lines (reply_to) WHERE reply_to IS NOT NULL;
CREATE UNIQUE INDEX words_by_word ON words (brain, word);
CREATE INDEX erased_by_digest ON erased (digest);
COMMIT;
