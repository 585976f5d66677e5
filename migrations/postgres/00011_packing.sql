-- +goose Up
-- The column is that of the SQLite schema, which explains it.

ALTER TABLE attempts ADD COLUMN signature BYTEA;
