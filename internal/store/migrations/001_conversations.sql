-- +goose Up
CREATE TABLE turns (
    id           INTEGER PRIMARY KEY,
    owner        TEXT NOT NULL,
    conversation TEXT NOT NULL,
    trace_id     TEXT NOT NULL,
    asked_at     TEXT NOT NULL, -- RFC 3339
    question     TEXT NOT NULL,
    answer       TEXT,          -- JSON; NULL while the question runs, or if it was interrupted
    memory       TEXT           -- JSON: what a follow-up starts from
);
CREATE INDEX turns_by_conversation ON turns (owner, conversation, id);

-- What was learnt from a source's data. It can be deleted at any time.
CREATE TABLE profiles (
    name     TEXT PRIMARY KEY,
    version  TEXT NOT NULL,
    taken_at INTEGER NOT NULL, -- Unix seconds
    profile  BLOB NOT NULL
);
