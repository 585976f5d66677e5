-- +goose Up
-- The statements are those of the SQLite schema, which explains them.

CREATE TABLE tallies (
    destination_seq BIGINT NOT NULL REFERENCES destinations ON DELETE CASCADE,
    hour            BIGINT NOT NULL,
    kind            TEXT NOT NULL,
    deliveries      BIGINT NOT NULL,
    PRIMARY KEY (destination_seq, hour, kind)
);

WITH counted AS (
    SELECT destination_seq, received_at / 3600000 * 3600000 AS hour, count(*) AS deliveries, CASE
        WHEN status = 'pending' THEN ''
        WHEN status = 'succeeded' AND NOT challenged THEN 'delivered'
        WHEN status = 'skipped' AND skip_reason IN ('backlog_skipped', 'destination_deleted') THEN 'dropped'
        WHEN (SELECT source FROM events WHERE seq = d.event_seq) = 'test' THEN 'dropped'
        ELSE 'owed'
    END AS kind
    FROM deliveries d GROUP BY 1, 2, 4)
INSERT INTO tallies (destination_seq, hour, kind, deliveries)
SELECT * FROM (
    SELECT destination_seq, hour, kind, deliveries FROM counted WHERE kind <> ''
    UNION ALL
    SELECT destination_seq, hour, 'all', sum(deliveries) FROM counted GROUP BY 1, 2) by_hour
WHERE destination_seq IN (SELECT seq FROM destinations);

INSERT INTO tallies (destination_seq, hour, kind, deliveries)
SELECT destination_seq, 0, kind, sum(deliveries) FROM tallies GROUP BY 1, 3;

ALTER TABLE destination_health ADD COLUMN untried_since BIGINT NOT NULL DEFAULT 0;

UPDATE destination_health SET untried_since = dest.created_at
FROM destinations dest
WHERE dest.seq = destination_health.destination_seq
    AND NOT EXISTS (
        SELECT 1 FROM deliveries d CROSS JOIN attempts a
        WHERE d.destination_seq = dest.seq AND a.delivery_seq = d.seq AND a.url = dest.url)
    AND NOT EXISTS (
        SELECT 1 FROM rollups r WHERE r.destination_seq = dest.seq AND NOT EXISTS (
            SELECT 1 FROM activities e
            WHERE e.destination_seq = dest.seq AND e.action = 'edited' AND e.detail LIKE '%url%'
                AND e.created_at >= r.hour));

ALTER TABLE recoveries ADD COLUMN dropped BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE recoveries ADD COLUMN counted_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE recoveries ADD COLUMN delivered BIGINT NOT NULL DEFAULT 0;

CREATE TABLE recovery_choices (
    recovery_seq BIGINT NOT NULL REFERENCES recoveries ON DELETE CASCADE,
    received_at  BIGINT NOT NULL,
    delivery_seq BIGINT NOT NULL,
    PRIMARY KEY (recovery_seq, received_at, delivery_seq)
);

CREATE TABLE recovered_deliveries (
    recovery_seq         BIGINT NOT NULL REFERENCES recoveries ON DELETE CASCADE,
    delivery_seq         BIGINT NOT NULL,
    status               TEXT NOT NULL DEFAULT '',
    epoch                BIGINT NOT NULL DEFAULT 0,
    priority             BIGINT NOT NULL DEFAULT 0,
    earlier_recovery_seq BIGINT NOT NULL DEFAULT 0,
    due_at               BIGINT NOT NULL DEFAULT 0,
    cycle                BIGINT NOT NULL DEFAULT 0,
    attempts             BIGINT NOT NULL DEFAULT 0,
    last_status_code     BIGINT NOT NULL DEFAULT 0,
    last_failure         TEXT NOT NULL DEFAULT '',
    challenged           BOOLEAN NOT NULL DEFAULT FALSE,
    skip_reason          TEXT NOT NULL DEFAULT '',
    finished_at          BIGINT NOT NULL DEFAULT 0,
    catch_ups            BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (recovery_seq, delivery_seq)
);
CREATE INDEX recovered_deliveries_by_delivery ON recovered_deliveries (delivery_seq);

INSERT INTO recovered_deliveries (
    recovery_seq, delivery_seq, status, epoch, priority, earlier_recovery_seq, due_at, cycle, skip_reason, finished_at,
    catch_ups)
SELECT r.seq, d.seq, 'skipped', d.epoch, d.priority, r.seq, d.due_at, d.cycle, 'recovery_cancelled', r.created_at,
    d.catch_ups
FROM deliveries d CROSS JOIN recoveries r
WHERE (d.recovery_seq > 0 OR d.cycle > 1) AND r.destination_seq = d.destination_seq AND (
    d.recovery_seq = r.seq AND (d.attempts > 0 OR d.status = 'pending')
    OR d.recovery_seq <> r.seq AND d.cycle > 1 AND r.sent > 0 AND d.received_at <= r.created_at AND EXISTS (
        SELECT 1 FROM attempts a
        WHERE a.delivery_seq = d.seq AND a.cycle < d.cycle AND a.number = 1 AND (a.cycle > 1 OR r.missed)
            AND a.started_at >= r.created_at AND (r.finished_at = 0 OR a.started_at <= r.finished_at)));

UPDATE recoveries SET delivered = (
    SELECT count(*) FROM recovered_deliveries was CROSS JOIN deliveries d
    WHERE was.recovery_seq = recoveries.seq AND d.seq = was.delivery_seq
        AND d.status = 'succeeded' AND NOT d.challenged);
UPDATE recoveries SET delivered = queued WHERE delivered > queued;

DELETE FROM recovered_deliveries WHERE EXISTS (
    SELECT 1 FROM deliveries d
    WHERE d.seq = recovered_deliveries.delivery_seq AND d.status = 'succeeded' AND NOT d.challenged);
