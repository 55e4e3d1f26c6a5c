-- The revisions of things that have no row of their own to keep one in, such as a key in a vault.
CREATE TABLE revisions (
    subject  TEXT PRIMARY KEY,
    revision BIGINT NOT NULL
);
