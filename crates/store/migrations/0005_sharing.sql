-- How far the processes that share this database have used up each provider's rate. No row matters for long.
CREATE TABLE paces (
    name TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

-- One row, which tells this database from any other that uses the same storage. A backup leaves it out.
CREATE TABLE own_id (
    id TEXT PRIMARY KEY
);
