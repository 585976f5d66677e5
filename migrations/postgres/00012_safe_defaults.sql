-- +goose Up
-- The changes are those of the SQLite schema, which explains them.

ALTER TABLE destinations ADD COLUMN pause_reason TEXT NOT NULL DEFAULT '';
ALTER TABLE destinations ADD COLUMN certificate_expires_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE destination_health ADD COLUMN told_paused_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE destination_health ADD COLUMN told_certificate_end BIGINT NOT NULL DEFAULT 0;
CREATE INDEX destinations_stopped ON destinations (seq) WHERE pause_reason <> '';
CREATE INDEX destinations_by_certificate ON destinations (certificate_expires_at) WHERE certificate_expires_at > 0;

INSERT INTO settings (name, value) SELECT 'unfinished_upgrade', '\x01'
WHERE EXISTS (SELECT 1 FROM destinations) OR EXISTS (SELECT 1 FROM audit_entries);

ALTER TABLE workspaces ADD COLUMN feed_unmarked_seq BIGINT NOT NULL DEFAULT 0;
UPDATE workspaces SET feed_unmarked_seq = COALESCE(pg_sequence_last_value(pg_get_serial_sequence('events', 'seq')), 0);

ALTER TABLE people ADD COLUMN last_workspace_seq BIGINT NOT NULL DEFAULT 0;
UPDATE people SET last_workspace_seq = departures.workspace_seq
FROM (
    SELECT target_name, workspace_seq FROM audit_entries WHERE seq IN (
        SELECT max(seq) FROM audit_entries WHERE action IN ('member.removed', 'member.left') GROUP BY target_name)
) departures
WHERE departures.target_name = people.email;
CREATE INDEX people_by_last_workspace ON people (last_workspace_seq) WHERE last_workspace_seq <> 0;

DELETE FROM invitations WHERE inviter_seq <> 0 AND NOT EXISTS (
    SELECT 1 FROM memberships m
    WHERE m.person_seq = invitations.inviter_seq AND m.role = 'owner'
        AND m.workspace_seq IN (invitations.workspace_seq, -1));

ALTER TABLE secret_views DROP CONSTRAINT secret_views_person_seq_fkey;
ALTER TABLE secret_views ADD COLUMN email TEXT NOT NULL DEFAULT '';
UPDATE secret_views SET email = p.email FROM people p WHERE p.seq = secret_views.person_seq;

CREATE TABLE account_mails (
    person_seq BIGINT NOT NULL REFERENCES people ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    asked_at   BIGINT NOT NULL,
    tries      BIGINT NOT NULL,
    due_at     BIGINT NOT NULL,
    PRIMARY KEY (person_seq, kind)
);
INSERT INTO account_mails SELECT person_seq, 'password_link', asked_at, tries, due_at FROM reset_requests;
DROP TABLE reset_requests;

UPDATE events SET source = 'object_api'
WHERE source = 'api' AND type LIKE '%.updated' AND EXISTS (
    SELECT 1 FROM objects o
    WHERE o.workspace_seq = events.workspace_seq AND o.id = events.object_id AND o.kind = split_part(type, '.', 1));

ALTER TABLE alerts DROP COLUMN language;

UPDATE recoveries SET phase = 'cancelled', finished_at = dest.cutoff_at
FROM destinations dest
WHERE dest.seq = recoveries.destination_seq AND dest.epoch <> recoveries.epoch AND recoveries.finished_at = 0;

UPDATE deliveries SET finished_at = running.created_at
FROM (SELECT destination_seq, min(created_at) AS created_at FROM recoveries WHERE finished_at = 0 GROUP BY destination_seq) running
WHERE deliveries.destination_seq = running.destination_seq AND deliveries.status = 'skipped'
    AND deliveries.skip_reason = 'recovery_cancelled' AND deliveries.finished_at > running.created_at;
UPDATE recovered_deliveries SET finished_at = running.created_at
FROM recoveries r, (SELECT destination_seq, min(created_at) AS created_at FROM recoveries WHERE finished_at = 0 GROUP BY destination_seq) running
WHERE r.seq = recovered_deliveries.recovery_seq AND r.destination_seq = running.destination_seq
    AND recovered_deliveries.skip_reason = 'recovery_cancelled' AND recovered_deliveries.finished_at > running.created_at;

ALTER TABLE tallies ADD COLUMN succeeded BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD COLUMN failed BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD COLUMN responses BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD COLUMN response_ms BIGINT NOT NULL DEFAULT 0;
INSERT INTO tallies (destination_seq, hour, kind, deliveries, succeeded, failed, responses, response_ms)
SELECT r.destination_seq, r.hour, 'attempts', 0, r.succeeded, r.failed, r.answered, r.answer_ms
FROM rollups r JOIN destinations dest ON dest.seq = r.destination_seq;
DROP TABLE rollups;
