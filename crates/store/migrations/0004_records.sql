-- Small things of many kinds, each read and written whole: chats, notes, entities, schedules and the like.
CREATE TABLE records (
    id           TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    kind         TEXT NOT NULL,
    parent_id    TEXT REFERENCES records (id) ON DELETE CASCADE,
    -- What makes it the same as another of its kind, if anything does.
    key          TEXT,
    created_by   TEXT NOT NULL REFERENCES users (id),
    created_at   BIGINT NOT NULL,
    updated_at   BIGINT NOT NULL,
    -- A parent counts the changes to its children, and each child has the number of its last one.
    revision     BIGINT NOT NULL,
    due_at       BIGINT,
    body         TEXT NOT NULL,
    UNIQUE (workspace_id, kind, key)
);

CREATE INDEX records_by_age ON records (workspace_id, kind, created_at);
CREATE INDEX records_by_parent ON records (parent_id, revision);
CREATE INDEX records_by_due ON records (kind, due_at);
