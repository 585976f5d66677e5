-- +goose Up

-- A form that was sent, so that a repeat of it acts no second time; or the draft of one that could not be sent.
CREATE TABLE submissions (
    id_hash    BLOB PRIMARY KEY,
    state      TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    -- The answer or the draft, encrypted under a key that only its browser can bring. It is erased at kept_until.
    kept       BLOB,
    kept_until INTEGER NOT NULL DEFAULT 0,
    expires_at INTEGER NOT NULL
);
CREATE INDEX submissions_kept ON submissions (kept_until) WHERE kept_until > 0;
CREATE INDEX submissions_by_expiry ON submissions (expires_at);

-- Set while nobody has chosen a language, so that pages follow the browser's. Earlier rows keep the one that they have.
ALTER TABLE workspaces ADD COLUMN follows_browser BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE owners ADD COLUMN follows_browser BOOLEAN NOT NULL DEFAULT FALSE;
