-- Login sessions and API tokens. Only the SHA-256 of a secret is kept.
CREATE TABLE credentials (
    id         TEXT PRIMARY KEY,
    user_id    TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    hash       TEXT NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL,
    -- Null for a session.
    token      TEXT
);

CREATE INDEX credentials_by_user ON credentials (user_id);

CREATE TABLE tasks (
    id           TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    created_by   TEXT NOT NULL REFERENCES users (id),
    created_at   BIGINT NOT NULL,
    status       TEXT NOT NULL,
    priority     TEXT NOT NULL,
    body         TEXT NOT NULL
);

CREATE INDEX tasks_by_age ON tasks (workspace_id, created_at);

CREATE TABLE exports (
    id           TEXT PRIMARY KEY,
    run_id       TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    workspace_id TEXT NOT NULL,
    created_by   TEXT NOT NULL REFERENCES users (id),
    created_at   BIGINT NOT NULL,
    body         TEXT NOT NULL
);

CREATE INDEX exports_by_run ON exports (run_id, created_at);
