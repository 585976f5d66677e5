-- +goose Up

-- An attempt that has its signature here leaves out the header lines that store/attempts_packed.go can rebuild.
ALTER TABLE attempts ADD COLUMN signature BLOB;

-- From here on events.body can be packed too; see store/events_packed.go.
