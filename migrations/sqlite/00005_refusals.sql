-- +goose Up

-- Lists filter by HTTP code. These two mirror deliveries_by_workspace and deliveries_by_destination,
-- but hold only the rows whose last answer was no 2xx, so a delivery that goes well never touches them.
CREATE INDEX refusals_by_workspace ON deliveries (workspace_seq, last_status_code, status, type, received_at)
WHERE last_status_code / 100 NOT IN (0, 2);
CREATE INDEX refusals_by_destination ON deliveries (destination_seq, last_status_code, status, type, received_at)
WHERE last_status_code / 100 NOT IN (0, 2);
