-- +goose Up
-- The indexes are those of the SQLite schema, which explains them.

CREATE INDEX refusals_by_workspace ON deliveries (workspace_seq, last_status_code, status, type, received_at, seq)
WHERE last_status_code / 100 NOT IN (0, 2);
CREATE INDEX refusals_by_destination ON deliveries (destination_seq, last_status_code, status, type, received_at, seq)
WHERE last_status_code / 100 NOT IN (0, 2);
