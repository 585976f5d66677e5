-- +goose Up

-- An account belongs to no workspace any more; its memberships do. Under its new name the table is also
-- out of reach of a node of the first release, which would let everyone in as an owner, without a code.
ALTER TABLE owners RENAME TO people;
ALTER TABLE links RENAME COLUMN owner_seq TO person_seq;
ALTER TABLE reset_requests RENAME COLUMN owner_seq TO person_seq;
-- Unset for an account that was made from a link which its inviter has seen.
ALTER TABLE people ADD COLUMN verified BOOLEAN NOT NULL DEFAULT TRUE;
ALTER TABLE workspaces ADD COLUMN requires_two_factor BOOLEAN NOT NULL DEFAULT FALSE;

CREATE TABLE memberships (
    seq           INTEGER PRIMARY KEY AUTOINCREMENT,
    id            TEXT NOT NULL UNIQUE,
    workspace_seq INTEGER NOT NULL REFERENCES workspaces,
    person_seq    INTEGER NOT NULL REFERENCES people,
    role          TEXT NOT NULL,
    -- NULL until the person chooses. Owners then get the alerts, unless the workspace has an address for them.
    wants_alerts  BOOLEAN,
    -- It began while the account was unverified, and someone else may have held that.
    inherited     BOOLEAN NOT NULL DEFAULT FALSE,
    created_at    INTEGER NOT NULL,
    UNIQUE (workspace_seq, person_seq)
);
CREATE INDEX memberships_by_person ON memberships (person_seq);

INSERT INTO memberships (id, workspace_seq, person_seq, role, created_at)
SELECT 'mem_' || lower(hex(randomblob(16))), workspace_seq, seq, 'owner', created_at FROM people ORDER BY seq;

DROP INDEX owners_by_workspace;
ALTER TABLE people DROP COLUMN workspace_seq;

CREATE TABLE invitations (
    seq           INTEGER PRIMARY KEY AUTOINCREMENT,
    id            TEXT NOT NULL UNIQUE,
    workspace_seq INTEGER NOT NULL REFERENCES workspaces,
    email         TEXT NOT NULL,
    role          TEXT NOT NULL,
    inviter_seq   INTEGER NOT NULL,
    inviter_name  TEXT NOT NULL,
    language      TEXT NOT NULL,
    -- A mailed invitation gets its token as it is sent. Until then mail_due_at is set, which makes this its outbox.
    by_mail       BOOLEAN NOT NULL,
    token_hash    BLOB UNIQUE,
    mail_due_at   INTEGER NOT NULL,
    mail_tries    INTEGER NOT NULL DEFAULT 0,
    refusal_code  INTEGER NOT NULL DEFAULT 0,
    refused_at    INTEGER NOT NULL DEFAULT 0,
    created_at    INTEGER NOT NULL,
    expires_at    INTEGER NOT NULL,
    UNIQUE (workspace_seq, email)
);
CREATE INDEX invitations_unsent ON invitations (mail_due_at) WHERE mail_due_at > 0;
CREATE INDEX invitations_by_expiry ON invitations (expires_at);

CREATE TABLE authenticators (
    person_seq INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    -- Encrypted under the secret key.
    secret     BLOB NOT NULL,
    -- The 30-second step of the last code that was accepted. Only a later one can follow.
    last_step  INTEGER NOT NULL
);

CREATE TABLE recovery_codes (
    person_seq INTEGER NOT NULL REFERENCES authenticators ON DELETE CASCADE,
    code_hash  BLOB NOT NULL,
    PRIMARY KEY (person_seq, code_hash)
);

-- A sign-in is a person's, or else that of a portal visitor to one workspace. The other column is 0.
ALTER TABLE sign_ins RENAME TO earlier_sign_ins;
CREATE TABLE sign_ins (
    token_hash    BLOB PRIMARY KEY,
    workspace_seq INTEGER NOT NULL,
    person_seq    INTEGER NOT NULL,
    expires_at    INTEGER NOT NULL,
    created_at    INTEGER NOT NULL,
    address       TEXT NOT NULL,
    browser       TEXT NOT NULL
);
-- An owner's sign-in lasted 30 days and a portal visitor's 12 hours, which tells when each began.
INSERT INTO sign_ins
SELECT token_hash, CASE WHEN owner_seq = 0 THEN workspace_seq ELSE 0 END, owner_seq, expires_at,
    expires_at - CASE WHEN owner_seq = 0 THEN 43200000 ELSE 2592000000 END, '', ''
FROM earlier_sign_ins;
DROP TABLE earlier_sign_ins;
CREATE INDEX sign_ins_by_expiry ON sign_ins (expires_at);
CREATE INDEX sign_ins_by_person ON sign_ins (person_seq);

-- Nobody knows who made the keys of earlier releases, so theirs stay blank.
ALTER TABLE api_keys ADD COLUMN maker_kind TEXT NOT NULL DEFAULT '';
ALTER TABLE api_keys ADD COLUMN maker_name TEXT NOT NULL DEFAULT '';
ALTER TABLE api_keys ADD COLUMN maker_seq INTEGER NOT NULL DEFAULT 0;
ALTER TABLE api_keys ADD COLUMN last_used_at INTEGER NOT NULL DEFAULT 0;

-- Which of a destination's secrets a person saw last. A secret can outlive the audit entry that says so.
CREATE TABLE secret_views (
    destination_seq INTEGER NOT NULL REFERENCES destinations ON DELETE CASCADE,
    person_seq      INTEGER NOT NULL REFERENCES people,
    -- The destination's rotated_at at that moment, and the mark of the secret that was prepared, if any.
    rotated_at      INTEGER NOT NULL,
    next_mark       TEXT NOT NULL,
    PRIMARY KEY (destination_seq, person_seq)
);

-- Earlier releases kept no such record, and any owner may have looked.
INSERT INTO secret_views (destination_seq, person_seq, rotated_at, next_mark)
SELECT dest.seq, m.person_seq, dest.rotated_at, ''
FROM destinations dest JOIN memberships m ON m.workspace_seq = dest.workspace_seq WHERE dest.deleted_at = 0;

-- An entry names its actor and its target in words, since it outlives both.
CREATE TABLE audit_entries (
    seq             INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_seq   INTEGER NOT NULL REFERENCES workspaces,
    -- 0 unless the target is a destination.
    destination_seq INTEGER NOT NULL,
    action          TEXT NOT NULL,
    actor_kind      TEXT NOT NULL,
    actor_name      TEXT NOT NULL,
    target_kind     TEXT NOT NULL,
    target_id       TEXT NOT NULL,
    target_name     TEXT NOT NULL,
    detail          TEXT NOT NULL,
    -- A JSON list of {"field", "old", "new"}.
    changes         TEXT NOT NULL,
    created_at      INTEGER NOT NULL
);

-- An edit used to be logged with only the names of its options, in detail. A destination without
-- a description is named by its host and path, as the rest of a URL can hold a token.
INSERT INTO audit_entries (
    workspace_seq, destination_seq, action, actor_kind, actor_name, target_kind, target_id, target_name, detail,
    changes, created_at)
SELECT dest.workspace_seq, dest.seq,
    CASE a.action
        WHEN 'edited' THEN 'destination.updated'
        WHEN 'rotated' THEN 'secret.rotated'
        WHEN 'secret_prepared' THEN 'secret.prepared'
        WHEN 'secret_discarded' THEN 'secret.discarded'
        WHEN 'resent' THEN 'delivery.resent'
        WHEN 'sent_event' THEN 'event.sent'
        WHEN 'recovered' THEN 'recovery.started'
        WHEN 'recovery_cancelled' THEN 'recovery.cancelled'
        ELSE 'destination.' || a.action
    END,
    CASE a.actor_kind WHEN 'owner' THEN 'member' ELSE a.actor_kind END, a.actor_name,
    'destination', dest.id, CASE dest.description
        WHEN '' THEN substr(dest.address, instr(substr(dest.address, 1, instr(dest.address || '/', '/')), '@') + 1)
        ELSE dest.description
    END,
    CASE WHEN a.action IN ('edited', 'moved_skipping') THEN '' ELSE a.detail END,
    CASE WHEN a.action IN ('edited', 'moved_skipping') AND a.detail <> ''
        THEN '[{"field":"' || replace(a.detail, ' ', '"},{"field":"') || '"}]' ELSE '[]' END,
    a.created_at
FROM activities a JOIN (
    SELECT *, substr(substr(url, 1, instr(url || '?', '?') - 1), instr(url, '://') + 3) AS address FROM destinations
) dest ON dest.seq = a.destination_seq ORDER BY a.seq;
DROP TABLE activities;

CREATE INDEX audit_entries_by_workspace ON audit_entries (workspace_seq, created_at);
CREATE INDEX audit_entries_by_action ON audit_entries (workspace_seq, action, created_at);
CREATE INDEX audit_entries_by_destination ON audit_entries (destination_seq, created_at);
CREATE INDEX audit_entries_by_age ON audit_entries (created_at);
