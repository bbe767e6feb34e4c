-- +goose Up
-- What models were used for, by day. Budgets are checked against it.
CREATE TABLE model_usage (
    day               TEXT NOT NULL,    -- YYYY-MM-DD in the calendar's zone
    owner             TEXT NOT NULL,
    roles             TEXT NOT NULL,    -- JSON array: the owner's, at the time
    model             TEXT NOT NULL,
    calls             INTEGER NOT NULL,
    estimated_calls   INTEGER NOT NULL, -- those whose tokens the provider has not reported
    prompt_tokens     INTEGER NOT NULL,
    cached_tokens     INTEGER NOT NULL, -- part of prompt_tokens
    completion_tokens INTEGER NOT NULL,
    cost              REAL NOT NULL,
    PRIMARY KEY (day, owner, roles, model)
) WITHOUT ROWID;
