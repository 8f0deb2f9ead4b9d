-- A database as the first format wrote it. Never change this file: every release must be able to open it.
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
INSERT INTO "bigrams" VALUES(1,5,2,0);
INSERT INTO "bigrams" VALUES(1,12,4,0);
INSERT INTO "bigrams" VALUES(2,3,1,1);
INSERT INTO "bigrams" VALUES(2,3,4,2);
INSERT INTO "bigrams" VALUES(3,1,4,3);
INSERT INTO "bigrams" VALUES(3,4,1,2);
INSERT INTO "bigrams" VALUES(4,1,1,3);
INSERT INTO "bigrams" VALUES(5,6,2,1);
INSERT INTO "bigrams" VALUES(6,7,2,2);
INSERT INTO "bigrams" VALUES(7,8,2,3);
INSERT INTO "bigrams" VALUES(8,9,2,4);
INSERT INTO "bigrams" VALUES(9,1,2,5);
INSERT INTO "bigrams" VALUES(12,2,4,1);
CREATE TABLE blether_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT blether_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "blether_version" VALUES('0001');
CREATE TABLE brains (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "brains" VALUES(1,'local/#chat');
CREATE TABLE erased (
	brain INTEGER NOT NULL,
	nick_digest INTEGER NOT NULL,
	digest INTEGER NOT NULL,
	time BIGINT,
	clock SMALLINT
);
INSERT INTO "erased" VALUES(1,4960576,374599,1700000060,NULL);
CREATE TABLE lines (
	id INTEGER NOT NULL,
	brain INTEGER NOT NULL,
	speaker INTEGER NOT NULL,
	source INTEGER NOT NULL,
	action BOOLEAN NOT NULL,
	digest INTEGER NOT NULL,
	text TEXT NOT NULL,
	time BIGINT,
	clock SMALLINT,
	PRIMARY KEY (id)
);
INSERT INTO "lines" VALUES(1,1,1,1,0,5046900,'The cat sat.',1700000000,NULL);
INSERT INTO "lines" VALUES(2,1,2,1,0,6368602,'Café, 日本語 :)',NULL,61);
INSERT INTO "lines" VALUES(4,1,3,2,1,4194929,'pats the cat',1700000120,NULL);
CREATE TABLE marks (
	network TEXT NOT NULL,
	channel TEXT NOT NULL,
	kind TEXT NOT NULL,
	subject TEXT NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY (network, channel, kind, subject, value)
);
INSERT INTO "marks" VALUES('local','','opt-out','zoe','');
CREATE TABLE said (
	id INTEGER NOT NULL,
	checksum BIGINT NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "said" VALUES(1,1099511627776);
CREATE TABLE sources (
	id INTEGER NOT NULL,
	brain INTEGER NOT NULL,
	network TEXT NOT NULL,
	channel TEXT NOT NULL,
	live BOOLEAN NOT NULL,
	name TEXT NOT NULL,
	started BIGINT NOT NULL,
	run TEXT NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "sources" VALUES(1,1,'local','#chat',0,'test',0,'a971add7cdf1432f84be4c80ae167c40');
INSERT INTO "sources" VALUES(2,1,'local','#chat',1,'',0,'run');
CREATE TABLE speakers (
	id INTEGER NOT NULL,
	network TEXT NOT NULL,
	nick TEXT NOT NULL,
	folded TEXT NOT NULL,
	account TEXT NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "speakers" VALUES(1,'local','ann','ann','');
INSERT INTO "speakers" VALUES(2,'local','bob','bob','');
INSERT INTO "speakers" VALUES(3,'local','Ann','ann','ann');
CREATE TABLE state (
	id INTEGER NOT NULL,
	last_line INTEGER NOT NULL,
	revision INTEGER NOT NULL,
	unscrubbed BOOLEAN NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "state" VALUES(1,4,2,0);
CREATE TABLE words (
	id INTEGER NOT NULL,
	brain INTEGER NOT NULL,
	word TEXT NOT NULL,
	count INTEGER NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "words" VALUES(1,1,'',3);
INSERT INTO "words" VALUES(2,1,'the',2);
INSERT INTO "words" VALUES(3,1,'cat',2);
INSERT INTO "words" VALUES(4,1,'sat',1);
INSERT INTO "words" VALUES(5,1,'café',1);
INSERT INTO "words" VALUES(6,1,'日',1);
INSERT INTO "words" VALUES(7,1,'本',1);
INSERT INTO "words" VALUES(8,1,'語',1);
INSERT INTO "words" VALUES(9,1,':)',1);
INSERT INTO "words" VALUES(12,1,'pats',1);
CREATE UNIQUE INDEX brains_by_name ON brains (name);
CREATE INDEX sources_by_run ON sources (run, network, channel);
CREATE INDEX speakers_by_nick ON speakers (folded);
CREATE INDEX lines_by_speaker ON lines (speaker, digest);
CREATE UNIQUE INDEX words_by_word ON words (brain, word);
CREATE INDEX erased_by_digest ON erased (digest);
COMMIT;
