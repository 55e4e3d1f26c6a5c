-- All the words of a run's question, topic and tags in one row, and all those of its claims in another. A search reads
-- these first, and looks in `run_texts` only at the runs that have every word somewhere.
CREATE TABLE run_words (
    run_id       TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    of_claims    BIGINT NOT NULL,
    workspace_id TEXT NOT NULL,
    words        TEXT NOT NULL,
    PRIMARY KEY (run_id, of_claims)
);

INSERT INTO run_words (run_id, of_claims, workspace_id, words)
SELECT run_id, CASE WHEN claim = '' THEN 0 ELSE 1 END, MIN(workspace_id), string_agg(words, '') FROM run_texts GROUP BY 1, 2;

-- For counting runs without reading them.
CREATE INDEX runs_counted ON runs (workspace_id, status, archived);
CREATE INDEX runs_open ON runs (workspace_id, archived) WHERE phase <> 'done';
