-- Only SQL that SQLite and PostgreSQL both accept. Times are microseconds since 1970, in UTC.

CREATE TABLE workspaces (
    id   TEXT PRIMARY KEY,
    name TEXT NOT NULL
);

CREATE TABLE users (
    id          TEXT PRIMARY KEY,
    name        TEXT NOT NULL UNIQUE,
    is_admin    BIGINT NOT NULL DEFAULT 0,
    is_disabled BIGINT NOT NULL DEFAULT 0,
    -- An Argon2 hash. Without one the user cannot log in.
    password    TEXT
);

CREATE TABLE members (
    workspace_id TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    user_id      TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    role         TEXT NOT NULL,
    joined_at    BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (workspace_id, user_id)
);

INSERT INTO workspaces (id, name) VALUES ('personal', 'Personal');
INSERT INTO users (id, name, is_admin) VALUES ('local', 'local', 1);
INSERT INTO members (workspace_id, user_id, role) VALUES ('personal', 'local', 'owner');

CREATE TABLE runs (
    id           TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    created_by   TEXT NOT NULL REFERENCES users (id),
    created_at   BIGINT NOT NULL,
    question     TEXT NOT NULL,
    method       TEXT NOT NULL,
    status       TEXT NOT NULL,
    phase        TEXT NOT NULL,
    outcome      TEXT,
    usage        TEXT NOT NULL,
    -- 'pause' or 'cancel', written by any process and obeyed by the one that executes the run.
    request      TEXT,
    -- Raised by each process that takes the run over. A commit under an older number is refused.
    fence        BIGINT NOT NULL DEFAULT 0,
    entry_count  BIGINT NOT NULL DEFAULT 0,
    event_count  BIGINT NOT NULL DEFAULT 0,
    elapsed_ms   BIGINT NOT NULL DEFAULT 0,
    gist         TEXT NOT NULL DEFAULT '{}',
    labels       TEXT NOT NULL,
    archived     BIGINT NOT NULL DEFAULT 0,
    -- Whether it is for a server's queue to execute.
    detached     BIGINT NOT NULL,
    attempt      BIGINT NOT NULL,
    root         TEXT,
    retry_at     BIGINT,
    -- A second request under the same key gives the run of the first. The hash is that of the request.
    request_key  TEXT,
    request_hash TEXT,
    UNIQUE (workspace_id, request_key)
);

CREATE INDEX runs_by_age ON runs (workspace_id, created_at);
CREATE INDEX runs_by_status ON runs (status, detached);

CREATE TABLE run_tags (
    run_id       TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    tag          TEXT NOT NULL,
    workspace_id TEXT NOT NULL,
    PRIMARY KEY (run_id, tag)
);

-- What is searched: a row for each claim, and one with an empty `claim` for the question, topic and tags.
CREATE TABLE run_texts (
    run_id       TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    claim        TEXT NOT NULL,
    workspace_id TEXT NOT NULL,
    text         TEXT NOT NULL,
    verdict      TEXT NOT NULL,
    words        TEXT NOT NULL,
    PRIMARY KEY (run_id, claim)
);

-- Kept apart from `runs` so that listing and updating runs never touches these large values.
CREATE TABLE run_bodies (
    run_id       TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    workspace_id TEXT NOT NULL,
    spec         TEXT NOT NULL,
    result       TEXT
);

CREATE TABLE journal (
    run_id       TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    seq          BIGINT NOT NULL,
    workspace_id TEXT NOT NULL,
    body         TEXT NOT NULL,
    PRIMARY KEY (run_id, seq)
);

CREATE TABLE events (
    run_id       TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    seq          BIGINT NOT NULL,
    workspace_id TEXT NOT NULL,
    body         TEXT NOT NULL,
    PRIMARY KEY (run_id, seq)
);

-- Anything here can be fetched or computed again.
CREATE TABLE cache (
    workspace_id TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    key          TEXT NOT NULL,
    stored_at    BIGINT NOT NULL,
    body         TEXT NOT NULL,
    PRIMARY KEY (workspace_id, key)
);

CREATE INDEX cache_by_age ON cache (stored_at);

CREATE TABLE audit_log (
    id           TEXT PRIMARY KEY,
    -- Empty for what concerns the whole installation.
    workspace_id TEXT NOT NULL,
    at           BIGINT NOT NULL,
    user_id      TEXT NOT NULL,
    is_undone    BIGINT NOT NULL DEFAULT 0,
    body         TEXT NOT NULL
);

CREATE INDEX audit_log_by_age ON audit_log (workspace_id, at);
