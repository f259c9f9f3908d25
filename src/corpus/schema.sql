-- Format 1, which a new corpus starts from too. Times are Unix seconds. Whatever is marked as derived, `rebuild` makes again.

CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;

-- Every address that is known: pages, files, and rows of files.
CREATE TABLE addresses (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    -- linked (known, and not to be visited), queued, taken (on its way), done, skipped or failed.
    state TEXT NOT NULL,
    reason TEXT,
    detail TEXT,
    document INTEGER,
    -- A hash of what was last read, to notice a change.
    stamp INTEGER,
    visited_at INTEGER,
    -- For a row, the address of its file.
    file TEXT,
    -- The rest is for crawled addresses only.
    host TEXT,
    status INTEGER,
    -- Link hops from a start page; NULL while only nofollow links lead here.
    depth INTEGER,
    referrer INTEGER,
    redirects INTEGER NOT NULL DEFAULT 0,
    incoming INTEGER NOT NULL DEFAULT 0,
    topic INTEGER NOT NULL DEFAULT 0,
    -- Its place in the queue, before all else. See `GIVEN_START` in `frontier.rs`.
    sunk INTEGER NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    etag TEXT,
    last_modified TEXT,
    revisit_after INTEGER
);
CREATE INDEX queue ON addresses (host, sunk, topic DESC, depth, incoming DESC) WHERE state = 'queued';
CREATE INDEX rows_of_files ON addresses (file) WHERE file IS NOT NULL;

CREATE TABLE links (
    page INTEGER NOT NULL,
    target INTEGER NOT NULL,
    -- 0 link, 1 nofollow, 2 frame, 3 redirect, 4 canonical, 5 entry of a sitemap or feed.
    kind INTEGER NOT NULL,
    anchor TEXT NOT NULL,
    PRIMARY KEY (page, target)
) WITHOUT ROWID;

CREATE TABLE hosts (name TEXT PRIMARY KEY, not_before_ms INTEGER NOT NULL) WITHOUT ROWID;

-- One version of a document. Corpus order is (source, is_alias, url).
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL,
    source TEXT NOT NULL,
    -- Whether the page names another address as canonical.
    is_alias INTEGER NOT NULL,
    is_web_page INTEGER NOT NULL,
    given_id TEXT,
    title TEXT,
    date TEXT,
    lang TEXT,
    -- 0 live, 1 replaced by a later version, 2 removed. The last two wait for the index to move on.
    life INTEGER NOT NULL DEFAULT 0,
    -- The number of the last change that the index has to follow.
    change INTEGER NOT NULL,
    -- Derived: the words that count, or else why none does; and a verdict for each paragraph.
    words INTEGER NOT NULL DEFAULT 0,
    reason TEXT,
    copy_of INTEGER,
    verdicts BLOB NOT NULL DEFAULT x''
);
CREATE INDEX changes ON documents (change);

-- Zstandard frames of lines `language TAB heading TAB flaw TAB text`.
CREATE TABLE blocks (
    document INTEGER NOT NULL,
    number INTEGER NOT NULL,
    -- Derived: the index's position of the block's first token.
    first_position INTEGER NOT NULL,
    text BLOB NOT NULL,
    UNIQUE (document, number)
);

-- Derived: the keys of each document, unless it is so short that they are made again when needed; the first holder of
-- each key that is shared; and its other holders.
CREATE TABLE fingerprints (document INTEGER PRIMARY KEY, sketch BLOB, prints BLOB NOT NULL);
CREATE TABLE claims (key INTEGER PRIMARY KEY, owner INTEGER NOT NULL, holders INTEGER NOT NULL);
CREATE TABLE repeats (key INTEGER, document INTEGER, PRIMARY KEY (key, document)) WITHOUT ROWID;
CREATE INDEX repeats_of_documents ON repeats (document);
