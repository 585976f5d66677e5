-- +goose Up

-- Names are no longer unique, and only a new table can lose that constraint. Other tables
-- refer to this one, so their keys are checked at the commit, when the rows are back.
PRAGMA defer_foreign_keys = ON;
CREATE TABLE earlier_workspaces AS SELECT * FROM workspaces;
DROP TABLE workspaces;

CREATE TABLE workspaces (
    seq                 INTEGER PRIMARY KEY AUTOINCREMENT,
    id                  TEXT NOT NULL UNIQUE,
    name                TEXT NOT NULL,
    name_key            TEXT NOT NULL,
    time_zone           TEXT NOT NULL,
    language            TEXT NOT NULL,
    alert_email         TEXT NOT NULL,
    created_at          INTEGER NOT NULL,
    follows_browser     BOOLEAN NOT NULL DEFAULT FALSE,
    alert_refusal_code  INTEGER NOT NULL DEFAULT 0,
    alert_refused_at    INTEGER NOT NULL DEFAULT 0,
    requires_two_factor BOOLEAN NOT NULL DEFAULT FALSE,
    -- The platform's own id for its customer.
    external_id         TEXT UNIQUE,
    -- A deleted workspace keeps an emptied row until all its data is erased.
    deleted_at          INTEGER NOT NULL DEFAULT 0
);
INSERT INTO workspaces SELECT *, NULL, 0 FROM earlier_workspaces;
DROP TABLE earlier_workspaces;
CREATE INDEX workspaces_by_name ON workspaces (name_key);
CREATE INDEX workspaces_by_age ON workspaces (created_at);

-- The operators' workspace. No customer's can have its seq, and no name finds it.
INSERT INTO workspaces (seq, id, external_id, name, name_key, time_zone, language, follows_browser, alert_email, created_at)
VALUES (-1, 'wsp_' || lower(hex(randomblob(16))), 'platform', 'platform', '', 'America/Sao_Paulo', 'pt-BR', TRUE, '',
    unixepoch() * 1000);

-- A customer's workspace that an operator has entered, which its audit log says.
CREATE TABLE operator_visits (
    person_seq    INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    workspace_seq INTEGER NOT NULL REFERENCES workspaces,
    expires_at    INTEGER NOT NULL,
    PRIMARY KEY (person_seq, workspace_seq)
);

-- What the platform has said of a portal visitor. A link passes it on to its sign-in.
ALTER TABLE links ADD COLUMN visitor_name TEXT NOT NULL DEFAULT '';
ALTER TABLE links ADD COLUMN read_only BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE links ADD COLUMN language TEXT NOT NULL DEFAULT '';
ALTER TABLE links ADD COLUMN return_url TEXT NOT NULL DEFAULT '';
ALTER TABLE links ADD COLUMN landing_path TEXT NOT NULL DEFAULT '';
ALTER TABLE sign_ins ADD COLUMN visitor_name TEXT NOT NULL DEFAULT '';
ALTER TABLE sign_ins ADD COLUMN read_only BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE sign_ins ADD COLUMN language TEXT NOT NULL DEFAULT '';
ALTER TABLE sign_ins ADD COLUMN return_url TEXT NOT NULL DEFAULT '';
CREATE INDEX sign_ins_by_workspace ON sign_ins (workspace_seq);

-- The incident, or outside one the day, for which the platform last got destination.exhausted.
ALTER TABLE destination_health ADD COLUMN exhaustion_announced_for INTEGER NOT NULL DEFAULT 0;
CREATE INDEX destinations_failing ON destination_health (failing_since) WHERE failing_since > 0;

-- From here on deliveries.priority can also be 2, for an import, which goes last.

-- An erasure that is under way, or has lately ended.
CREATE TABLE erasures (
    seq            INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_seq  INTEGER NOT NULL,
    -- Both are empty for a whole workspace.
    object_kind    TEXT NOT NULL,
    object_id      TEXT NOT NULL,
    -- What comes about the object after these two is new, and stays.
    last_event_seq INTEGER NOT NULL,
    last_key_seq   INTEGER NOT NULL,
    erased_events  INTEGER NOT NULL DEFAULT 0,
    created_at     INTEGER NOT NULL,
    -- When its next batch is due, or 0 once it has ended.
    due_at         INTEGER NOT NULL,
    -- Its rows are gone, and their text has yet to be wiped from the database's files.
    left_traces    BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX erasures_by_object ON erasures (workspace_seq, object_id);

-- Hashes of the idempotency keys and event ids that were erased, by which a late retry is recognised.
CREATE TABLE erased_names (
    workspace_seq INTEGER NOT NULL,
    name_hash     TEXT NOT NULL,
    erased_at     INTEGER NOT NULL,
    PRIMARY KEY (workspace_seq, name_hash)
) WITHOUT ROWID;
CREATE INDEX erased_names_by_age ON erased_names (erased_at);

-- Erasure finds a key by the object that its request wrote, or else by the event that it
-- published. Arauto's own event ids count up, so that index is written only at its end.
ALTER TABLE idempotency_keys ADD COLUMN object_kind TEXT NOT NULL DEFAULT '';
ALTER TABLE idempotency_keys ADD COLUMN object_id TEXT NOT NULL DEFAULT '';
UPDATE idempotency_keys SET object_kind = substr(e.type, 1, instr(e.type, '.') - 1), object_id = e.object_id
FROM events e
WHERE fingerprint IS NOT NULL AND e.workspace_seq = idempotency_keys.workspace_seq AND e.id = idempotency_keys.event_id;
UPDATE idempotency_keys SET
    object_kind = COALESCE(CAST(response AS TEXT) ->> '$.object', ''),
    object_id = COALESCE(CAST(response AS TEXT) ->> '$.id', '')
WHERE object_id = '' AND json_valid(CAST(response AS TEXT));
CREATE INDEX idempotency_keys_by_object ON idempotency_keys (workspace_seq, object_id) WHERE object_id <> '';
CREATE INDEX idempotency_keys_by_event ON idempotency_keys (workspace_seq, event_id) WHERE fingerprint IS NULL;

-- The events in the answer to a batch that had a key, which lasts as long as any of them.
CREATE TABLE batch_events (
    key_seq   INTEGER NOT NULL REFERENCES idempotency_keys ON DELETE CASCADE,
    event_seq INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    PRIMARY KEY (event_seq, key_seq)
) WITHOUT ROWID;
CREATE INDEX batch_events_by_key ON batch_events (key_seq);

-- Earlier releases left deleted text in the file's free pages. Filling
-- them and freeing them again, now with secure_delete, turns them into zeros.
CREATE TABLE filler AS
WITH RECURSIVE pages (remaining) AS (
    SELECT freelist_count FROM pragma_freelist_count
    UNION ALL SELECT remaining - 1 FROM pages WHERE remaining > 0)
SELECT zeroblob(3000) AS zeros FROM pages;
DROP TABLE filler;
