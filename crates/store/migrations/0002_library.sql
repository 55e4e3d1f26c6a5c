-- SQLite knows no BYTEA, but stores bytes unchanged in a column of any type.

CREATE TABLE collections (
    id           TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    name         TEXT NOT NULL,
    -- Raised by one for each document that comes or goes, so that an index can tell what it has missed.
    revision     BIGINT NOT NULL DEFAULT 0,
    -- Every document numbered up to `embedded` has vectors of this embedder.
    embedder     TEXT NOT NULL DEFAULT '',
    embedded     BIGINT NOT NULL DEFAULT 0,
    UNIQUE (workspace_id, name)
);

-- The folders, files and pages that a user added to a collection, or took out of it.
CREATE TABLE collection_rules (
    collection_id TEXT NOT NULL REFERENCES collections (id) ON DELETE CASCADE,
    url           TEXT NOT NULL,
    workspace_id  TEXT NOT NULL,
    includes      BIGINT NOT NULL,
    PRIMARY KEY (collection_id, url)
);

CREATE TABLE collection_files (
    collection_id TEXT NOT NULL REFERENCES collections (id) ON DELETE CASCADE,
    url           TEXT NOT NULL,
    workspace_id  TEXT NOT NULL,
    body          TEXT NOT NULL,
    PRIMARY KEY (collection_id, url)
);

CREATE TABLE documents (
    collection_id TEXT NOT NULL REFERENCES collections (id) ON DELETE CASCADE,
    -- The revision that added it. A row never changes: a changed document is a new one.
    number        BIGINT NOT NULL,
    workspace_id  TEXT NOT NULL,
    file_url      TEXT NOT NULL,
    url           TEXT NOT NULL,
    key           TEXT NOT NULL,
    title_key     TEXT NOT NULL,
    fingerprint   TEXT NOT NULL,
    passages      BIGINT NOT NULL,
    body          TEXT NOT NULL,
    PRIMARY KEY (collection_id, number),
    UNIQUE (collection_id, url)
);

CREATE INDEX documents_by_file ON documents (collection_id, file_url);
CREATE INDEX documents_by_title ON documents (collection_id, title_key);

CREATE TABLE removed_documents (
    collection_id TEXT NOT NULL REFERENCES collections (id) ON DELETE CASCADE,
    revision      BIGINT NOT NULL,
    workspace_id  TEXT NOT NULL,
    number        BIGINT NOT NULL,
    PRIMARY KEY (collection_id, revision)
);

-- Named by a hash of the embedder and the text, and shared by a workspace's collections.
CREATE TABLE vectors (
    workspace_id TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    key          TEXT NOT NULL,
    bytes        BYTEA NOT NULL,
    PRIMARY KEY (workspace_id, key)
);

CREATE TABLE citations (
    run_id       TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    seq          BIGINT NOT NULL,
    workspace_id TEXT NOT NULL,
    url          TEXT NOT NULL,
    snapshot     TEXT NOT NULL,
    start_byte   BIGINT NOT NULL,
    end_byte     BIGINT NOT NULL,
    PRIMARY KEY (run_id, seq)
);

CREATE INDEX citations_by_url ON citations (workspace_id, url);

CREATE TABLE memories (
    run_id        TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    workspace_id  TEXT NOT NULL,
    is_global     BIGINT NOT NULL,
    remembered_at BIGINT NOT NULL,
    question      TEXT NOT NULL,
    -- Empty when the question could not be embedded.
    vector        BYTEA NOT NULL,
    content       TEXT NOT NULL
);

CREATE INDEX memories_by_age ON memories (remembered_at);
