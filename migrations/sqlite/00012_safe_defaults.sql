-- +goose Up

-- Why Arauto itself has paused a destination, and when its client certificate ends. The health has what was told of each.
ALTER TABLE destinations ADD COLUMN pause_reason TEXT NOT NULL DEFAULT '';
ALTER TABLE destinations ADD COLUMN certificate_expires_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE destination_health ADD COLUMN told_paused_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE destination_health ADD COLUMN told_certificate_end INTEGER NOT NULL DEFAULT 0;
CREATE INDEX destinations_stopped ON destinations (seq) WHERE pause_reason <> '';
CREATE INDEX destinations_by_certificate ON destinations (certificate_expires_at) WHERE certificate_expires_at > 0;

-- Sealing addresses takes the secret key, so the server does that as it starts, and then deletes this row.
INSERT INTO settings (name, value) SELECT 'unfinished_upgrade', x'01'
WHERE EXISTS (SELECT 1 FROM destinations) OR EXISTS (SELECT 1 FROM audit_entries);

-- A feed cursor that does not name its event is from an earlier format, and is good up to here.
ALTER TABLE workspaces ADD COLUMN feed_unmarked_seq INTEGER NOT NULL DEFAULT 0;
UPDATE workspaces SET feed_unmarked_seq = COALESCE((SELECT seq FROM sqlite_sequence WHERE name = 'events'), 0);

-- The team that a person left last. Without another, their account goes with that workspace.
ALTER TABLE people ADD COLUMN last_workspace_seq INTEGER NOT NULL DEFAULT 0;
UPDATE people SET last_workspace_seq = departures.workspace_seq
FROM (
    SELECT target_name, workspace_seq FROM audit_entries WHERE seq IN (
        SELECT max(seq) FROM audit_entries WHERE action IN ('member.removed', 'member.left') GROUP BY target_name)
) departures
WHERE departures.target_name = people.email;
CREATE INDEX people_by_last_workspace ON people (last_workspace_seq) WHERE last_workspace_seq <> 0;

-- An operator's invitations into customers' teams used to outlast the operator's role.
DELETE FROM invitations WHERE inviter_seq <> 0 AND NOT EXISTS (
    SELECT 1 FROM memberships m
    WHERE m.person_seq = invitations.inviter_seq AND m.role = 'owner'
        AND m.workspace_seq IN (invitations.workspace_seq, -1));

-- A team is reminded of who knows a secret even after that person has deleted their account.
ALTER TABLE secret_views RENAME TO earlier_secret_views;
CREATE TABLE secret_views (
    destination_seq INTEGER NOT NULL REFERENCES destinations ON DELETE CASCADE,
    person_seq      INTEGER NOT NULL,
    -- The destination's rotated_at at that moment, and the mark of the secret that was prepared, if any.
    rotated_at      INTEGER NOT NULL,
    next_mark       TEXT NOT NULL,
    email           TEXT NOT NULL,
    PRIMARY KEY (destination_seq, person_seq)
);
INSERT INTO secret_views SELECT v.*, p.email FROM earlier_secret_views v JOIN people p ON p.seq = v.person_seq;
DROP TABLE earlier_secret_views;

-- The outbox of password links now also has notices about a person's account.
CREATE TABLE account_mails (
    person_seq INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    asked_at   INTEGER NOT NULL,
    tries      INTEGER NOT NULL,
    due_at     INTEGER NOT NULL,
    PRIMARY KEY (person_seq, kind)
);
INSERT INTO account_mails SELECT person_seq, 'password_link', asked_at, tries, due_at FROM reset_requests;
DROP TABLE reset_requests;

-- The event of an object's write has a source of its own, as its previous_attributes hold whole values.
UPDATE events SET source = 'object_api'
WHERE source = 'api' AND type LIKE '%.updated' AND EXISTS (
    SELECT 1 FROM objects o
    WHERE o.workspace_seq = events.workspace_seq AND o.id = events.object_id AND o.kind = substr(type, 1, instr(type, '.') - 1));

-- An alert is worded when it is sent, in the language that its recipient reads by then.
ALTER TABLE alerts DROP COLUMN language;

-- Skipping a backlog cancels its recoveries in the same transaction. Format 1 left that to a job.
UPDATE recoveries SET phase = 'cancelled', finished_at = dest.cutoff_at
FROM destinations dest
WHERE dest.seq = recoveries.destination_seq AND dest.epoch <> recoveries.epoch AND recoveries.finished_at = 0;

-- A recovery leaves alone what has ended since it began. What a cancel of format 1 skipped
-- meanwhile was never tried, so it is dated back to before the running recoveries.
UPDATE deliveries SET finished_at = running.created_at
FROM (SELECT destination_seq, min(created_at) AS created_at FROM recoveries WHERE finished_at = 0 GROUP BY destination_seq) running
WHERE deliveries.destination_seq = running.destination_seq AND deliveries.status = 'skipped'
    AND deliveries.skip_reason = 'recovery_cancelled' AND deliveries.finished_at > running.created_at;
UPDATE recovered_deliveries SET finished_at = running.created_at
FROM recoveries r, (SELECT destination_seq, min(created_at) AS created_at FROM recoveries WHERE finished_at = 0 GROUP BY destination_seq) running
WHERE r.seq = recovered_deliveries.recovery_seq AND r.destination_seq = running.destination_seq
    AND recovered_deliveries.skip_reason = 'recovery_cancelled' AND recovered_deliveries.finished_at > running.created_at;

-- One table has the hourly figures. A tally of the kind 'attempts' counts no deliveries, but the attempts
-- that ended in its hour: their outcomes, how many got a response, and how long those took in all.
ALTER TABLE tallies ADD COLUMN succeeded INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD COLUMN failed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD COLUMN responses INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD COLUMN response_ms INTEGER NOT NULL DEFAULT 0;
INSERT INTO tallies (destination_seq, hour, kind, deliveries, succeeded, failed, responses, response_ms)
SELECT r.destination_seq, r.hour, 'attempts', 0, r.succeeded, r.failed, r.answered, r.answer_ms
FROM rollups r JOIN destinations dest ON dest.seq = r.destination_seq;
DROP TABLE rollups;

-- At an ordered destination, a delivery's order_key names its object. order_is_ending is set until a destination
-- that is no longer ordered has released its deliveries. arrived_before marks the resend of an event that has arrived.
ALTER TABLE destinations ADD COLUMN ordered BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE destinations ADD COLUMN order_is_ending BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE deliveries ADD COLUMN order_key TEXT NOT NULL DEFAULT '';
ALTER TABLE deliveries ADD COLUMN arrived_before BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE recoveries ADD COLUMN overtaken INTEGER NOT NULL DEFAULT 0;
CREATE INDEX destinations_ending_order ON destinations (seq) WHERE order_is_ending;
CREATE INDEX deliveries_in_chains ON deliveries (destination_seq, order_key, (event_seq + 0))
WHERE order_key <> '' AND CASE WHEN arrived_before THEN status = 'pending' AND attempts = 0
    WHEN status = 'succeeded' THEN challenged ELSE status <> 'skipped' AND last_failure <> 'template_failed' END;
CREATE INDEX deliveries_arrived_in_order ON deliveries (destination_seq, order_key, (event_seq + 0))
WHERE order_key <> '' AND CASE WHEN arrived_before THEN TRUE ELSE status = 'succeeded' AND NOT challenged END;
CREATE INDEX deliveries_arrived_before ON deliveries (destination_seq, status, received_at) WHERE arrived_before;

-- Probes, and retries that a catch-up brings forward, are extra attempts: they count in attempts, and spend none of
-- the cycle. scheduled_at is when a retry that was brought forward would have been due.
-- failed_at is when the last attempt failed, and 0 for a delivery that probes and catch-ups leave out.
ALTER TABLE deliveries ADD COLUMN extra_attempts INTEGER NOT NULL DEFAULT 0;
ALTER TABLE deliveries ADD COLUMN scheduled_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE deliveries ADD COLUMN failed_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE deliveries ADD COLUMN may_have_acted BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE deliveries ADD COLUMN risky_probes INTEGER NOT NULL DEFAULT 0;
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

-- probes_ended_at is set from when no delivery could serve as a probe until the owners have been alerted.
-- catch_up_clock is the earliest start of the next catch-up.
ALTER TABLE destination_health ADD COLUMN probe_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE destination_health ADD COLUMN probes_ended_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE destination_health ADD COLUMN catch_up_clock INTEGER NOT NULL DEFAULT 0;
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

-- A message to a person ages from asked_at, or from received_at if that is 0. An import is too old at once.
ALTER TABLE deliveries ADD COLUMN asked_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE recovered_deliveries ADD COLUMN asked_at INTEGER NOT NULL DEFAULT 0;
UPDATE deliveries SET asked_at = 1 WHERE status = 'pending' AND priority = 2;
ALTER TABLE recoveries ADD COLUMN past_recipients BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE destinations ADD COLUMN external_id TEXT NOT NULL DEFAULT '';
CREATE UNIQUE INDEX destinations_by_external_id ON destinations (workspace_seq, external_id)
WHERE external_id <> '' AND deleted_at = 0;

-- A hold is a period in which the platform stopped one workspace's sending or, with workspace_seq 0, every customer's.
-- Those that have ended stay, since their time does not count towards retention.
CREATE TABLE holds (
    seq           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_seq INTEGER NOT NULL,
    started_at    INTEGER NOT NULL,
    ended_at      INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX holds_by_workspace ON holds (workspace_seq, ended_at);
CREATE UNIQUE INDEX holds_in_force ON holds (workspace_seq) WHERE ended_at = 0;
ALTER TABLE workspaces ADD COLUMN event_rate_limit REAL NOT NULL DEFAULT 0;

-- types has a space around each name. first_event_seq is 0 until the recall has been counted, and stale_counts counts
-- the reasons to count it again. before_recall is a recalled delivery's earlier status, or its reason for being skipped.
CREATE TABLE recalls (
    seq             INTEGER PRIMARY KEY AUTOINCREMENT,
    id              TEXT NOT NULL UNIQUE,
    since           INTEGER NOT NULL,
    until           INTEGER NOT NULL,
    types           TEXT NOT NULL,
    request_id      TEXT NOT NULL,
    workspace_seq   INTEGER NOT NULL,
    first_event_seq INTEGER NOT NULL DEFAULT 0,
    last_event_seq  INTEGER NOT NULL,
    cursor_seq      INTEGER NOT NULL DEFAULT 0,
    processed       INTEGER NOT NULL DEFAULT 0,
    overtaken       INTEGER NOT NULL DEFAULT 0,
    workspaces      INTEGER NOT NULL DEFAULT 0,
    events          INTEGER NOT NULL DEFAULT 0,
    undelivered     INTEGER NOT NULL DEFAULT 0,
    delivered       INTEGER NOT NULL DEFAULT 0,
    stale_counts    INTEGER NOT NULL DEFAULT 0,
    created_at      INTEGER NOT NULL,
    undone_at       INTEGER NOT NULL DEFAULT 0,
    finished_at     INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX recalls_in_force ON recalls (until) WHERE undone_at = 0;
CREATE INDEX recalls_with_work ON recalls (seq) WHERE finished_at = 0 OR stale_counts > 0;
ALTER TABLE deliveries ADD COLUMN before_recall TEXT NOT NULL DEFAULT '';

-- A mass recovery starts a recovery at each destination. cursor_seq is the last destination that it has looked at, and
-- has_work is set while it has recoveries to start or to cancel.
CREATE TABLE mass_recoveries (
    seq          INTEGER PRIMARY KEY AUTOINCREMENT,
    id           TEXT NOT NULL UNIQUE,
    since        INTEGER NOT NULL,
    until        INTEGER NOT NULL,
    workspaces   INTEGER NOT NULL,
    total        INTEGER NOT NULL,
    cursor_seq   INTEGER NOT NULL DEFAULT 0,
    has_work     BOOLEAN NOT NULL DEFAULT TRUE,
    created_at   INTEGER NOT NULL,
    cancelled_at INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX mass_recoveries_with_work ON mass_recoveries (seq) WHERE has_work;
ALTER TABLE recoveries ADD COLUMN mass_seq INTEGER NOT NULL DEFAULT 0;
CREATE INDEX recoveries_by_mass ON recoveries (mass_seq, finished_at) WHERE mass_seq <> 0;

-- An outage is a time when most destinations stopped responding at once. outage_mails is its outbox, for the operators.
CREATE TABLE outages (
    seq              INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at       INTEGER NOT NULL,
    alerts_resume_at INTEGER NOT NULL,
    workspaces       INTEGER NOT NULL,
    hosts            INTEGER NOT NULL
);
CREATE INDEX outages_by_end ON outages (alerts_resume_at);
CREATE TABLE outage_mails (
    outage_seq INTEGER NOT NULL REFERENCES outages ON DELETE CASCADE,
    recipient  TEXT NOT NULL,
    language   TEXT NOT NULL,
    tries      INTEGER NOT NULL,
    due_at     INTEGER NOT NULL,
    PRIMARY KEY (outage_seq, recipient)
);
ALTER TABLE tallies ADD COLUMN last_attempt_at INTEGER NOT NULL DEFAULT 0;

-- A commit writes every page that it has touched, so the entries that many workspaces add at one time should be
-- neighbours. Pending deliveries are few, and generated event ids begin with the time.
DROP INDEX deliveries_by_workspace;
CREATE INDEX deliveries_by_workspace ON deliveries (status, workspace_seq, type, received_at);
DROP INDEX deliveries_by_destination;
CREATE INDEX deliveries_by_destination ON deliveries (status, destination_seq, type, received_at);
DROP INDEX events_by_id;
CREATE UNIQUE INDEX events_by_id ON events (id, workspace_seq);
DROP INDEX idempotency_keys_by_event;
CREATE INDEX idempotency_keys_by_event ON idempotency_keys (event_id, workspace_seq) WHERE fingerprint IS NULL;

-- Without a rowid, a row of over a quarter of a page takes an overflow page of its own.
ALTER TABLE attempts RENAME TO earlier_attempts;
CREATE TABLE attempts (
    delivery_seq     INTEGER NOT NULL,
    cycle            INTEGER NOT NULL,
    number           INTEGER NOT NULL,
    started_at       INTEGER NOT NULL,
    duration_ms      INTEGER NOT NULL,
    status_code      INTEGER NOT NULL,
    failure          TEXT NOT NULL,
    error            TEXT NOT NULL,
    url              TEXT NOT NULL,
    request_headers  TEXT NOT NULL,
    response_headers TEXT NOT NULL,
    response_body    TEXT NOT NULL,
    truncated        BOOLEAN NOT NULL,
    request_body     TEXT NOT NULL DEFAULT '',
    signature        BLOB,
    kind             TEXT NOT NULL DEFAULT '',
    method           TEXT NOT NULL DEFAULT '',
    path             TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (delivery_seq, cycle, number)
);
INSERT INTO attempts SELECT *, '', '', '' FROM earlier_attempts;
DROP TABLE earlier_attempts;
