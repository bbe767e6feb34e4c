-- +goose Up
-- Names the question, conversation and permissions under which a model's query may be used again.
ALTER TABLE turns ADD COLUMN recall TEXT;
CREATE INDEX turns_by_recall ON turns (recall, id) WHERE recall IS NOT NULL;
