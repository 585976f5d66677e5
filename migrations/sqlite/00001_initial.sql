-- +goose Up
-- Times are Unix milliseconds, and 0 means "not yet" or "never".

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
);

CREATE TABLE workspaces (
    seq         INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE,
    name        TEXT NOT NULL,
    name_key    TEXT NOT NULL UNIQUE,
    time_zone   TEXT NOT NULL,
    language    TEXT NOT NULL,
    alert_email TEXT NOT NULL,
    created_at  INTEGER NOT NULL
);

CREATE TABLE owners (
    seq           INTEGER PRIMARY KEY,
    workspace_seq INTEGER NOT NULL REFERENCES workspaces,
    email         TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    language      TEXT NOT NULL,
    created_at    INTEGER NOT NULL
);
CREATE INDEX owners_by_workspace ON owners (workspace_seq);

-- owner_seq is 0 for someone who came by a portal link.
CREATE TABLE sign_ins (
    token_hash    BLOB PRIMARY KEY,
    workspace_seq INTEGER NOT NULL REFERENCES workspaces,
    owner_seq     INTEGER NOT NULL,
    expires_at    INTEGER NOT NULL
);
CREATE INDEX sign_ins_by_expiry ON sign_ins (expires_at);

CREATE TABLE links (
    token_hash    BLOB PRIMARY KEY,
    purpose       TEXT NOT NULL,
    workspace_seq INTEGER NOT NULL,
    owner_seq     INTEGER NOT NULL,
    expires_at    INTEGER NOT NULL
);
CREATE INDEX links_by_expiry ON links (expires_at);

CREATE TABLE throttles (
    name_hash  BLOB PRIMARY KEY,
    tries      INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
);
CREATE INDEX throttles_by_expiry ON throttles (expires_at);

CREATE TABLE api_keys (
    seq           INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    workspace_seq INTEGER NOT NULL REFERENCES workspaces,
    name          TEXT NOT NULL,
    scope         TEXT NOT NULL,
    hint          TEXT NOT NULL,
    token_hash    BLOB NOT NULL UNIQUE,
    created_at    INTEGER NOT NULL
);
CREATE INDEX api_keys_by_workspace ON api_keys (workspace_seq);

CREATE TABLE destinations (
    seq               INTEGER PRIMARY KEY AUTOINCREMENT,
    id                TEXT NOT NULL UNIQUE,
    workspace_seq     INTEGER NOT NULL REFERENCES workspaces,
    url               TEXT NOT NULL,
    description       TEXT NOT NULL,
    event_types       TEXT NOT NULL,
    credentials       BLOB NOT NULL,
    standard_webhooks BOOLEAN NOT NULL,
    rate_limit        REAL NOT NULL,
    -- The microsecond at which the rate limit lets the next attempt start.
    rate_clock        INTEGER NOT NULL DEFAULT 0,
    created_at        INTEGER NOT NULL,
    paused_at         INTEGER NOT NULL DEFAULT 0,
    resumed_at        INTEGER NOT NULL DEFAULT 0,
    deleted_at        INTEGER NOT NULL DEFAULT 0,
    rotated_at        INTEGER NOT NULL DEFAULT 0,
    -- The cut-off: a pending delivery of an earlier epoch counts as skipped.
    epoch             INTEGER NOT NULL DEFAULT 0,
    cutoff_at         INTEGER NOT NULL DEFAULT 0,
    -- While paused, history received before this is beyond the count that is kept.
    keep_from         INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX destinations_by_workspace ON destinations (workspace_seq, created_at);

CREATE TABLE destination_health (
    destination_seq    INTEGER PRIMARY KEY REFERENCES destinations ON DELETE CASCADE,
    failing_since      INTEGER NOT NULL DEFAULT 0,
    failures           INTEGER NOT NULL DEFAULT 0,
    last_failed_seq    INTEGER NOT NULL DEFAULT 0,
    exhausted_at       INTEGER NOT NULL DEFAULT 0,
    exhaustion_told_at INTEGER NOT NULL DEFAULT 0,
    incident_at        INTEGER NOT NULL DEFAULT 0
);

-- The four tables that every event writes to have no foreign keys: checking
-- them would cost a look-up and a statement journal on each write.
CREATE TABLE events (
    seq             INTEGER PRIMARY KEY,
    id              TEXT NOT NULL,
    workspace_seq   INTEGER NOT NULL,
    type            TEXT NOT NULL,
    object_id       TEXT NOT NULL,
    request_id      TEXT,
    source          TEXT NOT NULL,
    received_at     INTEGER NOT NULL,
    -- Retention took some of its deliveries, so a missing one proves nothing.
    partly_pruned   BOOLEAN NOT NULL DEFAULT FALSE,
    body            BLOB NOT NULL
);
CREATE UNIQUE INDEX events_by_id ON events (workspace_seq, id);
CREATE INDEX events_by_type ON events (workspace_seq, type, received_at);
CREATE INDEX events_by_object ON events (workspace_seq, object_id, received_at);
CREATE INDEX events_by_request ON events (workspace_seq, request_id, received_at) WHERE request_id IS NOT NULL;

CREATE TABLE deliveries (
    seq              INTEGER PRIMARY KEY,
    workspace_seq    INTEGER NOT NULL,
    destination_seq  INTEGER NOT NULL,
    event_seq        INTEGER NOT NULL,
    -- Copied from the event, so that lists are read from one index.
    type             TEXT NOT NULL,
    received_at      INTEGER NOT NULL,
    status           TEXT NOT NULL,
    epoch            INTEGER NOT NULL,
    -- 0 for live work; 1 for a recovery, which waits until none of that is due.
    priority         INTEGER NOT NULL DEFAULT 0,
    recovery_seq     INTEGER NOT NULL DEFAULT 0,
    due_at           INTEGER NOT NULL,
    lease_until      INTEGER NOT NULL DEFAULT 0,
    cycle            INTEGER NOT NULL DEFAULT 1,
    attempts         INTEGER NOT NULL DEFAULT 0,
    last_status_code INTEGER NOT NULL DEFAULT 0,
    last_failure     TEXT NOT NULL DEFAULT '',
    skip_reason      TEXT NOT NULL DEFAULT '',
    finished_at      INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX deliveries_by_event ON deliveries (event_seq, destination_seq);
CREATE INDEX deliveries_queue ON deliveries (destination_seq, epoch, priority, due_at) WHERE status = 'pending';
CREATE INDEX deliveries_by_workspace ON deliveries (workspace_seq, status, type, received_at);
CREATE INDEX deliveries_by_destination ON deliveries (destination_seq, status, type, received_at);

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
    PRIMARY KEY (delivery_seq, cycle, number)
) WITHOUT ROWID;

-- Attempts by hour, from which charts are drawn.
CREATE TABLE rollups (
    destination_seq INTEGER NOT NULL,
    hour            INTEGER NOT NULL,
    succeeded       INTEGER NOT NULL,
    failed          INTEGER NOT NULL,
    answered        INTEGER NOT NULL,
    answer_ms       INTEGER NOT NULL,
    PRIMARY KEY (destination_seq, hour)
) WITHOUT ROWID;

CREATE TABLE idempotency_keys (
    seq           INTEGER PRIMARY KEY,
    workspace_seq INTEGER NOT NULL REFERENCES workspaces,
    name          TEXT NOT NULL,
    -- Empty for a write that changed nothing.
    event_id      TEXT NOT NULL,
    -- Both are empty for a published event, which is compared and returned itself.
    fingerprint   BLOB,
    response      BLOB,
    created_at    INTEGER NOT NULL,
    UNIQUE (workspace_seq, name)
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);

CREATE TABLE objects (
    seq           INTEGER PRIMARY KEY,
    workspace_seq INTEGER NOT NULL REFERENCES workspaces,
    kind          TEXT NOT NULL,
    id            TEXT NOT NULL,
    created_at    INTEGER NOT NULL,
    updated_at    INTEGER NOT NULL,
    deleted_at    INTEGER NOT NULL,
    state         BLOB NOT NULL,
    UNIQUE (workspace_seq, id, kind)
);
CREATE INDEX objects_by_kind ON objects (workspace_seq, kind, created_at) WHERE deleted_at = 0;
CREATE INDEX objects_deleted ON objects (deleted_at) WHERE deleted_at > 0;

CREATE TABLE activities (
    seq             INTEGER PRIMARY KEY,
    destination_seq INTEGER NOT NULL REFERENCES destinations ON DELETE CASCADE,
    actor_kind      TEXT NOT NULL,
    actor_name      TEXT NOT NULL,
    action          TEXT NOT NULL,
    detail          TEXT NOT NULL,
    created_at      INTEGER NOT NULL
);
CREATE INDEX activities_by_destination ON activities (destination_seq, created_at);
CREATE INDEX activities_by_age ON activities (created_at);

CREATE TABLE recoveries (
    seq             INTEGER PRIMARY KEY AUTOINCREMENT,
    id              TEXT NOT NULL UNIQUE,
    destination_seq INTEGER NOT NULL REFERENCES destinations ON DELETE CASCADE,
    epoch           INTEGER NOT NULL,
    since           INTEGER NOT NULL,
    until           INTEGER NOT NULL,
    retrying        BOOLEAN NOT NULL,
    missed          BOOLEAN NOT NULL,
    phase           TEXT NOT NULL,
    cursor_at       INTEGER NOT NULL DEFAULT 0,
    cursor_seq      INTEGER NOT NULL DEFAULT 0,
    total           INTEGER NOT NULL,
    queued          INTEGER NOT NULL DEFAULT 0,
    sent            INTEGER NOT NULL DEFAULT 0,
    created_at      INTEGER NOT NULL,
    finished_at     INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX recoveries_by_destination ON recoveries (destination_seq);
CREATE INDEX recoveries_by_end ON recoveries (finished_at);

-- The outbox of e-mail about incidents: a row for each stage and recipient.
CREATE TABLE alerts (
    seq             INTEGER PRIMARY KEY,
    destination_seq INTEGER NOT NULL REFERENCES destinations ON DELETE CASCADE,
    incident_at     INTEGER NOT NULL,
    stage           TEXT NOT NULL,
    recipient       TEXT NOT NULL,
    language        TEXT NOT NULL,
    created_at      INTEGER NOT NULL,
    tries           INTEGER NOT NULL DEFAULT 0,
    due_at          INTEGER NOT NULL,
    sent_at         INTEGER NOT NULL DEFAULT 0,
    UNIQUE (destination_seq, incident_at, stage, recipient)
);
CREATE INDEX alerts_unsent ON alerts (due_at) WHERE sent_at = 0;
