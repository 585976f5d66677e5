-- +goose Up

-- The outbox of links for forgotten passwords. It holds no token: a link is made as its mail is sent.
CREATE TABLE reset_requests (
    owner_seq INTEGER PRIMARY KEY REFERENCES owners ON DELETE CASCADE,
    asked_at  INTEGER NOT NULL,
    tries     INTEGER NOT NULL,
    due_at    INTEGER NOT NULL
);

-- An alert that was given up has a sent_at too, which takes it out of the outbox.
ALTER TABLE alerts ADD COLUMN given_up BOOLEAN NOT NULL DEFAULT FALSE;

-- The SMTP code with which the mail server last refused an address, and when. Both are 0 once mail goes through.
ALTER TABLE owners ADD COLUMN refusal_code INTEGER NOT NULL DEFAULT 0;
ALTER TABLE owners ADD COLUMN refused_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE workspaces ADD COLUMN alert_refusal_code INTEGER NOT NULL DEFAULT 0;
ALTER TABLE workspaces ADD COLUMN alert_refused_at INTEGER NOT NULL DEFAULT 0;
