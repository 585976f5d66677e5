-- +goose Up
-- The columns are those of the SQLite schema, which explains them.

CREATE TABLE reset_requests (
    owner_seq BIGINT PRIMARY KEY REFERENCES owners ON DELETE CASCADE,
    asked_at  BIGINT NOT NULL,
    tries     BIGINT NOT NULL,
    due_at    BIGINT NOT NULL
);

ALTER TABLE alerts ADD COLUMN given_up BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE owners
    ADD COLUMN refusal_code BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN refused_at   BIGINT NOT NULL DEFAULT 0;

ALTER TABLE workspaces
    ADD COLUMN alert_refusal_code BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN alert_refused_at   BIGINT NOT NULL DEFAULT 0;
