-- Only SQL that SQLite and PostgreSQL both accept. Times are microseconds since 1970, in UTC.

CREATE TABLE workspaces (
    id   TEXT PRIMARY KEY,
    name TEXT NOT NULL
);

CREATE TABLE users (
    id   TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);

CREATE TABLE members (
    workspace_id TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    user_id      TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    role         TEXT NOT NULL,
    PRIMARY KEY (workspace_id, user_id)
);

INSERT INTO workspaces (id, name) VALUES ('personal', 'Personal');
INSERT INTO users (id, name) VALUES ('local', 'local');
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
    event_count  BIGINT NOT NULL DEFAULT 0
);

CREATE INDEX runs_by_age ON runs (workspace_id, created_at);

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
    workspace_id TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    at           BIGINT NOT NULL,
    body         TEXT NOT NULL
);

CREATE INDEX audit_log_by_age ON audit_log (workspace_id, at);
