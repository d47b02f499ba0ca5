-- A project as format 1 stored it, with made-up work. Never edit it: a new format gets a file of its own.
PRAGMA application_id = 1213617484;
PRAGMA user_version = 1;
PRAGMA journal_mode = wal;
BEGIN TRANSACTION;
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    sentence INTEGER NOT NULL REFERENCES sentences,
    person INTEGER NOT NULL REFERENCES people,
    labelling TEXT,
    reason TEXT NOT NULL,
    made TEXT NOT NULL
) STRICT;
INSERT INTO "decisions" VALUES(1,1,3,'{"starts":[0,4,7,11,14],"tags":["PRS","V","N","N","PUNCT"]}','either part can be swapped','2027-01-04T14:03:20.308+00:00');
CREATE TABLE links (digest TEXT PRIMARY KEY, person INTEGER NOT NULL REFERENCES people) STRICT;
INSERT INTO "links" VALUES('2d39b988fac1966f2018470ea036fbc08a37a58093412fbd2a12b94c92a07acc',1);
CREATE TABLE origins (id INTEGER PRIMARY KEY, details TEXT NOT NULL UNIQUE) STRICT;
INSERT INTO "origins" VALUES(1,'{"model": "built-in"}');
INSERT INTO "origins" VALUES(2,'{"endpoint": "http://127.0.0.1:8080/v1", "model": "scripted", "prompt_version": 1, "settings": {"max_tokens": 4096, "temperature": 0}}');
CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL CHECK (role IN ('annotator', 'adjudicator')),
    queue TEXT NOT NULL DEFAULT 'least-certain' CHECK (queue IN ('least-certain', 'in-order'))
) STRICT;
INSERT INTO "people" VALUES(1,'annotator-1','annotator','in-order');
INSERT INTO "people" VALUES(2,'annotator-2','annotator','in-order');
INSERT INTO "people" VALUES(3,'adjudicator-1','adjudicator','in-order');
CREATE TABLE precedents (
    string TEXT NOT NULL,
    way TEXT NOT NULL,
    tag TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (string, way, tag)
) STRICT, WITHOUT ROWID;
INSERT INTO "precedents" VALUES('.','.','PUNCT',1);
INSERT INTO "precedents" VALUES('ຂ້ອຍ','ຂ້ອຍ','PRS',1);
INSERT INTO "precedents" VALUES('ຂ້ອຍຮັກ','ຂ້ອຍ ຮັກ','',1);
INSERT INTO "precedents" VALUES('ຂ້ອຍຮັກພາສາ','ຂ້ອຍ ຮັກ ພາສາ','',1);
INSERT INTO "precedents" VALUES('ພາສາ','ພາສາ','N',1);
INSERT INTO "precedents" VALUES('ພາສາລາວ','ພາສາ ລາວ','',1);
INSERT INTO "precedents" VALUES('ພາສາລາວ.','ພາສາ ລາວ .','',1);
INSERT INTO "precedents" VALUES('ລາວ','ລາວ','N',1);
INSERT INTO "precedents" VALUES('ລາວ.','ລາວ .','',1);
INSERT INTO "precedents" VALUES('ຮັກ','ຮັກ','V',1);
INSERT INTO "precedents" VALUES('ຮັກພາສາ','ຮັກ ພາສາ','',1);
INSERT INTO "precedents" VALUES('ຮັກພາສາລາວ','ຮັກ ພາສາ ລາວ','',1);
CREATE TABLE proposals (
    id INTEGER PRIMARY KEY,
    sentence INTEGER NOT NULL REFERENCES sentences,
    -- 'fallback' is a model's proposal in place of an LLM's. 'projected' is a release's words laid over a raw
    -- line that they do not spell.
    kind TEXT NOT NULL CHECK (kind IN ('model', 'llm', 'fallback', 'release', 'projected')),
    origin INTEGER NOT NULL REFERENCES origins,
    labelling TEXT NOT NULL,
    note TEXT,
    made TEXT NOT NULL
) STRICT;
INSERT INTO "proposals" VALUES(1,1,'model',1,'{"starts":[0,4,7,11,14],"tags":[null,null,null,null,null]}',NULL,'2027-01-04T14:03:20.217+00:00');
INSERT INTO "proposals" VALUES(2,2,'model',1,'{"starts":[0,5,9,12],"tags":[null,null,null,null]}',NULL,'2027-01-04T14:03:20.217+00:00');
INSERT INTO "proposals" VALUES(3,3,'model',1,'{"starts":[0,3,6,9,13,17],"tags":[null,null,null,null,null,null]}',NULL,'2027-01-04T14:03:20.217+00:00');
INSERT INTO "proposals" VALUES(4,4,'llm',2,'{"starts":[0,6,11,13,17],"tags":["N","N","ADJ","ADV","PUNCT"]}',NULL,'2027-01-04T14:03:20.231+00:00');
CREATE TABLE replies (
    id INTEGER PRIMARY KEY,
    sentence INTEGER NOT NULL REFERENCES sentences,
    origin INTEGER NOT NULL REFERENCES origins,
    reply TEXT NOT NULL,
    fault TEXT,
    made TEXT NOT NULL
) STRICT;
INSERT INTO "replies" VALUES(1,4,2,'{"words": [["ມື້ນີ້", "N"], ["ອາກາດ", "N"], ["ດີ", "ADJ"], ["ຫຼາຍ", "ADV"], [".", "PUNCT"]]}',NULL,'2027-01-04T14:03:20.231+00:00');
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY,
    sentence INTEGER NOT NULL REFERENCES sentences,
    person INTEGER NOT NULL REFERENCES people,
    state TEXT NOT NULL DEFAULT 'draft' CHECK (state IN ('draft', 'done', 'flagged', 'withdrawn')),
    revision INTEGER NOT NULL DEFAULT 0,
    labelling TEXT NOT NULL,
    comment TEXT NOT NULL DEFAULT '',
    saved TEXT NOT NULL,
    UNIQUE (sentence, person)
) STRICT;
INSERT INTO "reviews" VALUES(1,1,1,'done',1,'{"starts":[0,4,7,14],"tags":["PRS","V","N","PUNCT"]}','','2027-01-04T14:03:20.283+00:00');
INSERT INTO "reviews" VALUES(2,1,2,'done',1,'{"starts":[0,4,7,11,14],"tags":["PRS","V","N","N","PUNCT"]}','','2027-01-04T14:03:20.299+00:00');
INSERT INTO "reviews" VALUES(3,2,2,'flagged',1,'{"starts":[0,5,9,12],"tags":[null,null,null,null]}','a compound?','2027-01-04T14:03:20.315+00:00');
INSERT INTO "reviews" VALUES(4,3,1,'draft',1,'{"starts":[0,3,6,9,13,17],"tags":["PRS",null,null,null,null,null]}','','2027-01-04T14:03:20.327+00:00');
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY,
    text TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE,
    split TEXT NOT NULL,
    source TEXT NOT NULL,
    line INTEGER NOT NULL,
    findings TEXT NOT NULL DEFAULT '[]',
    -- Above 0 with findings, and higher for a graver one.
    priority INTEGER NOT NULL DEFAULT 0,
    proposal INTEGER,
    -- Higher where the proposal is expected to need more edits.
    doubt REAL NOT NULL DEFAULT 0,
    readers INTEGER NOT NULL DEFAULT 1,
    -- The readings that are still to be handed out.
    wanted INTEGER NOT NULL DEFAULT 1,
    state TEXT NOT NULL DEFAULT 'untouched'
        CHECK (state IN ('untouched', 'open', 'awaiting', 'disputed', 'accepted', 'discarded')),
    revision INTEGER NOT NULL DEFAULT 0,
    accepted TEXT
) STRICT;
INSERT INTO "sentences" VALUES(1,'ຂ້ອຍຮັກພາສາລາວ.','ຂ້ອຍຮັກພາສາລາວ.','train','raw.txt',1,'[]',0,1,8.48988964628690917502e-02,2,0,'accepted',5,'{"starts":[0,4,7,11,14],"tags":["PRS","V","N","N","PUNCT"]}');
INSERT INTO "sentences" VALUES(2,'ຄູສອນພາສາລາວ.','ຄູສອນພາສາລາວ.','train','raw.txt',2,'[]',0,2,1.49343675805301445702e-01,1,0,'disputed',2,NULL);
INSERT INTO "sentences" VALUES(3,'ລາວບໍ່ມັກດື່ມກາເຟ.','ລາວບໍ່ມັກດື່ມກາເຟ.','train','raw.txt',3,'[]',0,3,1.00617352799562895238e-01,1,0,'open',1,NULL);
INSERT INTO "sentences" VALUES(4,'ມື້ນີ້ອາກາດດີຫຼາຍ.','ມື້ນີ້ອາກາດດີຫຼາຍ.','train','raw.txt',4,'[]',0,4,0.1,1,1,'untouched',0,NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO "settings" VALUES('identifier','"07a3c291"');
INSERT INTO "settings" VALUES('tagset','["N", "V", "ADJ", "ADV", "PRE", "COJ", "REL", "NUM", "PUNCT", "PRS", "DMN", "NEG", "CLF", "FIX", "IAC", "NTR", "PRA", "PVA", "TTL", "IAQ", "IBQ", "PRN", "DAN", "DBQ"]');
INSERT INTO "settings" VALUES('double_share','0');
CREATE INDEX queue_in_order ON sentences (priority DESC, id) WHERE wanted > 0 AND proposal IS NOT NULL;
CREATE INDEX queue_by_doubt ON sentences (priority DESC, doubt DESC, id) WHERE wanted > 0 AND proposal IS NOT NULL;
CREATE INDEX disputes ON sentences (id) WHERE state = 'disputed';
CREATE INDEX unproposed ON sentences (id) WHERE proposal IS NULL;
CREATE INDEX replies_by_sentence ON replies (sentence);
CREATE INDEX reviews_by_person ON reviews (person, id);
CREATE INDEX drafts ON reviews (person, saved) WHERE state = 'draft';
CREATE INDEX decisions_by_sentence ON decisions (sentence);
COMMIT;
