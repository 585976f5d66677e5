-- +goose Up
-- The columns are those of the SQLite schema, which explains them.

CREATE TABLE submissions (
    id_hash    BYTEA PRIMARY KEY,
    state      TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    kept       BYTEA,
    kept_until BIGINT NOT NULL DEFAULT 0,
    expires_at BIGINT NOT NULL
);
CREATE INDEX submissions_kept ON submissions (kept_until) WHERE kept_until > 0;
CREATE INDEX submissions_by_expiry ON submissions (expires_at);

ALTER TABLE workspaces ADD COLUMN follows_browser BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE owners ADD COLUMN follows_browser BOOLEAN NOT NULL DEFAULT FALSE;
