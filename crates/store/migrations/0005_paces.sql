-- How far the processes that share this database have used up each provider's rate. No row matters for long.
CREATE TABLE paces (
    name TEXT PRIMARY KEY,
    body TEXT NOT NULL
);
