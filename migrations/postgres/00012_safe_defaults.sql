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

ALTER TABLE destinations ADD COLUMN ordered BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE destinations ADD COLUMN order_is_ending BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE deliveries ADD COLUMN order_key TEXT NOT NULL DEFAULT '';
ALTER TABLE deliveries ADD COLUMN arrived_before BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE recoveries ADD COLUMN overtaken BIGINT NOT NULL DEFAULT 0;
CREATE INDEX destinations_ending_order ON destinations (seq) WHERE order_is_ending;
CREATE INDEX deliveries_in_chains ON deliveries (destination_seq, order_key, (event_seq + 0))
WHERE order_key <> '' AND CASE WHEN arrived_before THEN status = 'pending' AND attempts = 0
    WHEN status = 'succeeded' THEN challenged ELSE status <> 'skipped' AND last_failure <> 'template_failed' END;
CREATE INDEX deliveries_arrived_in_order ON deliveries (destination_seq, order_key, (event_seq + 0))
WHERE order_key <> '' AND CASE WHEN arrived_before THEN TRUE ELSE status = 'succeeded' AND NOT challenged END;
CREATE INDEX deliveries_arrived_before ON deliveries (destination_seq, status, received_at, seq) WHERE arrived_before;

ALTER TABLE attempts ADD COLUMN kind TEXT NOT NULL DEFAULT '';
ALTER TABLE deliveries ADD COLUMN extra_attempts BIGINT NOT NULL DEFAULT 0;
ALTER TABLE deliveries ADD COLUMN scheduled_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE deliveries ADD COLUMN failed_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE deliveries ADD COLUMN may_have_acted BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE deliveries ADD COLUMN risky_probes BIGINT NOT NULL DEFAULT 0;
UPDATE deliveries SET
    failed_at = (SELECT COALESCE(max(started_at + duration_ms), 0) FROM attempts a
        WHERE a.delivery_seq = deliveries.seq AND a.status_code / 100 <> 2),
    may_have_acted = EXISTS (SELECT 1 FROM attempts a
        WHERE a.delivery_seq = deliveries.seq AND (
            a.failure = 'timeout_response' OR a.status_code / 100 = 3
            OR a.request_body <> '' AND (
                a.failure IN ('connection_closed', 'bad_response') OR a.status_code / 100 = 5 AND a.status_code <> 503)))
WHERE (status IN ('pending', 'failed') AND attempts > 0 OR challenged) AND catch_ups < 3
    AND (SELECT source FROM events WHERE seq = deliveries.event_seq) <> 'test';
CREATE INDEX deliveries_to_catch_up ON deliveries (destination_seq, status, failed_at) WHERE failed_at <> 0;
UPDATE deliveries SET failed_at = 0
WHERE failed_at <> 0 AND may_have_acted AND destination_seq IN (SELECT seq FROM destinations WHERE format <> 'event');

ALTER TABLE destination_health ADD COLUMN probe_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE destination_health ADD COLUMN probes_ended_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE destination_health ADD COLUMN catch_up_clock BIGINT NOT NULL DEFAULT 0;
UPDATE destination_health SET probe_at = failing_since
WHERE failing_since > 0 AND destination_seq IN (SELECT seq FROM destinations WHERE catch_up AND deleted_at = 0);
CREATE INDEX health_by_probe ON destination_health (probe_at) WHERE probe_at > 0;
CREATE INDEX health_without_probes ON destination_health (destination_seq) WHERE probes_ended_at > 0;
CREATE INDEX catch_ups_running ON recoveries (destination_seq, failed_since) WHERE kind = 'catch_up' AND finished_at = 0;

-- A recovery with missed events goes through events alone, where it had a second phase for them. One in its first phase
-- starts over, and passes by what it has sent.
UPDATE recoveries SET cursor_at = 0, cursor_seq = 0 WHERE missed AND phase = 'resending';
UPDATE recoveries SET phase = 'resending' WHERE phase = 'missing';

-- What is sent in an event's place. recipient repeats the template's field that addresses a person.
ALTER TABLE destinations ADD COLUMN message TEXT NOT NULL DEFAULT '';
ALTER TABLE destinations ADD COLUMN template TEXT NOT NULL DEFAULT '';
ALTER TABLE destinations ADD COLUMN recipient TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD COLUMN method TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD COLUMN path TEXT NOT NULL DEFAULT '';

-- A message to a person ages from asked_at, or from received_at if that is 0. An import is too old at once.
ALTER TABLE deliveries ADD COLUMN asked_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE recovered_deliveries ADD COLUMN asked_at BIGINT NOT NULL DEFAULT 0;
UPDATE deliveries SET asked_at = 1 WHERE status = 'pending' AND priority = 2;
ALTER TABLE recoveries ADD COLUMN past_recipients BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE destinations ADD COLUMN external_id TEXT NOT NULL DEFAULT '';
CREATE UNIQUE INDEX destinations_by_external_id ON destinations (workspace_seq, external_id)
WHERE external_id <> '' AND deleted_at = 0;

CREATE TABLE holds (
    seq           BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    workspace_seq BIGINT NOT NULL,
    started_at    BIGINT NOT NULL,
    ended_at      BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX holds_by_workspace ON holds (workspace_seq, ended_at);
CREATE UNIQUE INDEX holds_in_force ON holds (workspace_seq) WHERE ended_at = 0;
ALTER TABLE workspaces ADD COLUMN event_rate_limit DOUBLE PRECISION NOT NULL DEFAULT 0;

CREATE TABLE recalls (
    seq             BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    id              TEXT NOT NULL UNIQUE,
    since           BIGINT NOT NULL,
    until           BIGINT NOT NULL,
    types           TEXT NOT NULL,
    request_id      TEXT NOT NULL,
    workspace_seq   BIGINT NOT NULL,
    first_event_seq BIGINT NOT NULL DEFAULT 0,
    last_event_seq  BIGINT NOT NULL,
    cursor_seq      BIGINT NOT NULL DEFAULT 0,
    processed       BIGINT NOT NULL DEFAULT 0,
    overtaken       BIGINT NOT NULL DEFAULT 0,
    workspaces      BIGINT NOT NULL DEFAULT 0,
    events          BIGINT NOT NULL DEFAULT 0,
    undelivered     BIGINT NOT NULL DEFAULT 0,
    delivered       BIGINT NOT NULL DEFAULT 0,
    stale_counts    BIGINT NOT NULL DEFAULT 0,
    created_at      BIGINT NOT NULL,
    undone_at       BIGINT NOT NULL DEFAULT 0,
    finished_at     BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX recalls_in_force ON recalls (until) WHERE undone_at = 0;
CREATE INDEX recalls_with_work ON recalls (seq) WHERE finished_at = 0 OR stale_counts > 0;
ALTER TABLE deliveries ADD COLUMN before_recall TEXT NOT NULL DEFAULT '';

CREATE TABLE mass_recoveries (
    seq          BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    id           TEXT NOT NULL UNIQUE,
    since        BIGINT NOT NULL,
    until        BIGINT NOT NULL,
    workspaces   BIGINT NOT NULL,
    total        BIGINT NOT NULL,
    cursor_seq   BIGINT NOT NULL DEFAULT 0,
    has_work     BOOLEAN NOT NULL DEFAULT TRUE,
    created_at   BIGINT NOT NULL,
    cancelled_at BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX mass_recoveries_with_work ON mass_recoveries (seq) WHERE has_work;
ALTER TABLE recoveries ADD COLUMN mass_seq BIGINT NOT NULL DEFAULT 0;
CREATE INDEX recoveries_by_mass ON recoveries (mass_seq, finished_at) WHERE mass_seq <> 0;

CREATE TABLE outages (
    seq              BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    started_at       BIGINT NOT NULL,
    alerts_resume_at BIGINT NOT NULL,
    workspaces       BIGINT NOT NULL,
    hosts            BIGINT NOT NULL
);
CREATE INDEX outages_by_end ON outages (alerts_resume_at);
CREATE TABLE outage_mails (
    outage_seq BIGINT NOT NULL REFERENCES outages ON DELETE CASCADE,
    recipient  TEXT NOT NULL,
    language   TEXT NOT NULL,
    tries      BIGINT NOT NULL,
    due_at     BIGINT NOT NULL,
    PRIMARY KEY (outage_seq, recipient)
);
ALTER TABLE tallies ADD COLUMN last_attempt_at BIGINT NOT NULL DEFAULT 0;
