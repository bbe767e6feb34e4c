-- +goose Up
CREATE TABLE traces (
    id        INTEGER PRIMARY KEY,
    stored_at INTEGER NOT NULL, -- Unix seconds
    total     INTEGER NOT NULL, -- bytes of this trace and all that were stored before it
    steps     TEXT NOT NULL     -- JSON
);
ALTER TABLE turns ADD COLUMN trace INTEGER; -- the id of a trace, which may have been deleted since
ALTER TABLE turns ADD COLUMN runner TEXT;   -- the file in running/ that its process holds locked
CREATE INDEX turns_by_trace_id ON turns (trace_id);
