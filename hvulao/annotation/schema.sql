-- A labelling is JSON: {"starts": [offset of each word], "tags": [tag or null]}. Times are UTC, in ISO 8601.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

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
CREATE INDEX queue_in_order ON sentences (priority DESC, id) WHERE wanted > 0 AND proposal IS NOT NULL;
CREATE INDEX queue_by_doubt ON sentences (priority DESC, doubt DESC, id) WHERE wanted > 0 AND proposal IS NOT NULL;
CREATE INDEX disputes ON sentences (id) WHERE state = 'disputed';
CREATE INDEX unproposed ON sentences (id) WHERE proposal IS NULL;

-- What made a proposal, as JSON: the model, its settings, and for an LLM the prompt's version.
CREATE TABLE origins (id INTEGER PRIMARY KEY, details TEXT NOT NULL UNIQUE) STRICT;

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

-- Every reply that was paid for. `fault` says why it did not fit.
CREATE TABLE replies (
    id INTEGER PRIMARY KEY,
    sentence INTEGER NOT NULL REFERENCES sentences,
    origin INTEGER NOT NULL REFERENCES origins,
    reply TEXT NOT NULL,
    fault TEXT,
    made TEXT NOT NULL
) STRICT;
CREATE INDEX replies_by_sentence ON replies (sentence);

CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL CHECK (role IN ('annotator', 'adjudicator')),
    queue TEXT NOT NULL DEFAULT 'least-certain' CHECK (queue IN ('least-certain', 'in-order'))
) STRICT;

CREATE TABLE links (digest TEXT PRIMARY KEY, person INTEGER NOT NULL REFERENCES people) STRICT;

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
CREATE INDEX reviews_by_person ON reviews (person, id);
CREATE INDEX drafts ON reviews (person, saved) WHERE state = 'draft';

-- Only ever appended to. A null labelling discards the sentence.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    sentence INTEGER NOT NULL REFERENCES sentences,
    person INTEGER NOT NULL REFERENCES people,
    labelling TEXT,
    reason TEXT NOT NULL,
    made TEXT NOT NULL
) STRICT;
CREATE INDEX decisions_by_sentence ON decisions (sentence);

-- How often `string` was cut as `way`, which is one to three words. `tag` is empty for more than one.
CREATE TABLE precedents (
    string TEXT NOT NULL,
    way TEXT NOT NULL,
    tag TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (string, way, tag)
) STRICT, WITHOUT ROWID;
