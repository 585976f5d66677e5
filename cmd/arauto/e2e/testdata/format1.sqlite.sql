-- Storage format 1, dumped from a real installation by
--   go test ./cmd/arauto -run TestMakeFixtures -release 431c15e
-- Never edit this file: every later release must open it. Its keys and password exist only here.
-- API key: sk_live_87d9e1cb7bb5cbb1e1f8ab27a49507778afc8142cb5e313be29493696de44ff6
-- Signing secret: whsec_OApHAgxpegloQ+AySmCoCfCtJz6Wn4KEE+mgQ730kqg=
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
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
INSERT INTO goose_db_version VALUES (1, 0, 1, '2026-12-26 11:03:13');
INSERT INTO goose_db_version VALUES (2, 1, 1, '2026-12-26 11:03:13');
INSERT INTO settings VALUES ('key_fingerprint', X'F3D05353C6AFA5D6EA03D9AC42AC9BD5C77E826516A366A3D115B629DA2E4074');
INSERT INTO workspaces VALUES (1, 'wsp_01a2b204df2a2df732411277908fd586', 'Loja Exemplo', 'loja exemplo', 'America/Sao_Paulo', 'pt-BR', '', 1798282993450);
INSERT INTO owners VALUES (1, 1, 'dona@loja.example', '$argon2id$v=19$m=19456,t=2,p=1$jjrH30TNCXBjKLB+uia9LQ$VfuATzBZr9/iUjgBvXnxvaJcciaTzMTFYwyS90siJ78', 'pt-BR', 1798282993517);
INSERT INTO sign_ins VALUES (X'AEBB33213D3926729B102728C9E29A746275160CCD91A6A2A3F2138969E41AB3', 1, 1, 1800874995849);
INSERT INTO links VALUES (X'3C5341044C13BFEE5DA16A0DCABF80A9B8FF8A674F5ECEA7036789364B907550', 'sign_in', 1, 0, 1798283895852);
INSERT INTO throttles VALUES (X'1A281E67AAC440DA820B264A998738A1359DBDB46D85026469E95ED41AC9AD4B', 0, 1798283895777);
INSERT INTO throttles VALUES (X'3320310D639D3265196D176CAF417717D0FEEB949956DCB5C963087D3BFFE55B', 0, 1798283895777);
INSERT INTO throttles VALUES (X'E23375CE7830FEB22616CE87D8EBBB535357DD25C8277A9063F5505E59AF65DD', 0, 1798283895777);
INSERT INTO api_keys VALUES (1, 'key_01a2b204dfaa787e68bfc891fb40682f', 1, '', 'full', '4ff6', X'2562712A75468E99067A29619302D7C43BFC44AE0ADC650CED8280CDBA866846', 1798282993578);
INSERT INTO destinations VALUES (1, 'dst_01a2b204dfb722647a5e31f2b19adfb2', 1, 'https://ana:********@127.0.0.1:43745/hooks', 'ERP da loja', 'order.* product.created', X'CDB0B61C38313613245DA93ADA309F0C5D4832895F47EF647E1628629C67538E1F4C307BDD9821E65E4935988F249AFB757FA0E4663FACE888E2CF5DAA2EC07B06CEF6774617468E0FFABDD14020E0525061BC550AC98C85823752C63853DD5571C60358995783D7B8F59B562D73E428E23EE73FF179A7222CB79128764A51FF4EA3EF0E15CBFC3D3966E852495DDC0ABC54704A7067E92A87897252F04E764E8F9C1BBE', 1, 50.0, 1798282993580000, 1798282993591, 1798282995566, 0, 0, 0, 0, 0, 0);
INSERT INTO destination_health VALUES (1, 1798282993641, 2, 2, 1798282993645, 1798282993645, 1798282993641);
INSERT INTO events VALUES (1, 'evt_a1', 1, 'order.created', 'ord_a1', NULL, 'api', 1798282993593, 0, X'7B226964223A226576745F6131222C22637265617465645F6174223A22323032362D31322D32365431313A30333A31332E3539335A222C2264617461223A7B226F626A656374223A7B226964223A226F72645F6131222C226E616D65223A2241C3A7C3A36F203C623E263C2F623E20F09F8E93222C226E223A393030373139393235343734303939332C2270223A31392E39302C226F626A656374223A226F72646572227D2C2270726576696F75735F61747472696275746573223A7B7D7D2C226F626A656374223A226576656E74222C2272657175657374223A7B226964223A6E756C6C7D2C2274797065223A226F726465722E63726561746564227D');
INSERT INTO events VALUES (2, 'evt_a2', 1, 'order.created', 'ord_a2', NULL, 'api', 1798282993640, 0, X'7B226964223A226576745F6132222C22637265617465645F6174223A22323032362D31322D32365431313A30333A31332E3634305A222C2264617461223A7B226F626A656374223A7B226964223A226F72645F6132222C226F626A656374223A226F72646572227D2C2270726576696F75735F61747472696275746573223A7B7D7D2C226F626A656374223A226576656E74222C2272657175657374223A7B226964223A6E756C6C7D2C2274797065223A226F726465722E63726561746564227D');
INSERT INTO events VALUES (3, 'evt_a3', 1, 'order.created', 'ord_a3', NULL, 'api', 1798282995567, 0, X'7B226964223A226576745F6133222C22637265617465645F6174223A22323032362D31322D32365431313A30333A31352E3536375A222C2264617461223A7B226F626A656374223A7B226964223A226F72645F6133222C226F626A656374223A226F72646572227D2C2270726576696F75735F61747472696275746573223A7B7D7D2C226F626A656374223A226576656E74222C2272657175657374223A7B226964223A6E756C6C7D2C2274797065223A226F726465722E63726561746564227D');
INSERT INTO events VALUES (4, 'evt_01a2b204e77144e687067689554e44b2', 1, 'product.created', 'pro_1', 'req_01a2b204e77144e687050081a6bfe324', 'api', 1798282995569, 0, X'7B226964223A226576745F3031613262323034653737313434653638373036373638393535346534346232222C22637265617465645F6174223A22323032362D31322D32365431313A30333A31352E3536395A222C2264617461223A7B226F626A656374223A7B227072696365223A31392E39302C226964223A2270726F5F31222C226F626A656374223A2270726F64756374227D2C2270726576696F75735F61747472696275746573223A7B7D7D2C226F626A656374223A226576656E74222C2272657175657374223A7B226964223A227265715F3031613262323034653737313434653638373035303038316136626665333234227D2C2274797065223A2270726F647563742E63726561746564227D');
INSERT INTO deliveries VALUES (1, 1, 1, 1, 'order.created', 1798282993593, 'succeeded', 0, 0, 0, 0, 0, 1, 1, 200, '', '', 1798282993618);
INSERT INTO deliveries VALUES (2, 1, 1, 2, 'order.created', 1798282993640, 'pending', 0, 1, 1, 1798282995765, 0, 2, 0, 0, '', '', 0);
INSERT INTO deliveries VALUES (3, 1, 1, 3, 'order.created', 1798282995567, 'pending', 0, 0, 0, 1798282995567, 0, 1, 0, 0, '', '', 0);
INSERT INTO deliveries VALUES (4, 1, 1, 4, 'product.created', 1798282995569, 'pending', 0, 0, 0, 1798282995569, 0, 1, 0, 0, '', '', 0);
INSERT INTO attempts VALUES (1, 1, 1, 1798282993596, 22, 200, '', '', 'https://ana:********@127.0.0.1:43507/hooks', 'Content-Type: application/json
User-Agent: Arauto/1
Hubfy-Event-Id: evt_a1
Hubfy-Signature: t=1798282993,v1=60d83852cdbb656fbcc7412e188c468fb48aa639a341f8a8f34911702f515715
Webhook-Id: evt_a1
Webhook-Timestamp: 1798282993
Webhook-Signature: v1,2CIlscD3UGs9t7Dq5SPFRY5T0/HmMWzn1BsXbk4VO8g=
Authorization: ********
X-Api-Key: ********
', 'Content-Length: 0
Date: Sat, 26 Dec 2026 11:03:13 GMT
', '', 0);
INSERT INTO attempts VALUES (2, 1, 1, 1798282993641, 2, 500, '', '', 'https://ana:********@127.0.0.1:43745/hooks', 'Content-Type: application/json
User-Agent: Arauto/1
Hubfy-Event-Id: evt_a2
Hubfy-Signature: t=1798282993,v1=bcdf61d02366e65546e007ed3b87200d23b95006b2e3c036c03a60d222fa55b8
Webhook-Id: evt_a2
Webhook-Timestamp: 1798282993
Webhook-Signature: v1,C9hrbncBaD68jzn/yHVo4oefb5lOvy2dOzfvpzGNofo=
Authorization: ********
X-Api-Key: ********
', 'Content-Length: 0
Date: Sat, 26 Dec 2026 11:03:13 GMT
', '', 0);
INSERT INTO attempts VALUES (2, 1, 2, 1798282993644, 0, 500, '', '', 'https://ana:********@127.0.0.1:43745/hooks', 'Content-Type: application/json
User-Agent: Arauto/1
Hubfy-Event-Id: evt_a2
Hubfy-Signature: t=1798282993,v1=bcdf61d02366e65546e007ed3b87200d23b95006b2e3c036c03a60d222fa55b8
Webhook-Id: evt_a2
Webhook-Timestamp: 1798282993
Webhook-Signature: v1,C9hrbncBaD68jzn/yHVo4oefb5lOvy2dOzfvpzGNofo=
Authorization: ********
X-Api-Key: ********
', 'Content-Length: 0
Date: Sat, 26 Dec 2026 11:03:13 GMT
', '', 0);
INSERT INTO rollups VALUES (1, 1798282800000, 1, 2, 3, 24);
INSERT INTO idempotency_keys VALUES (1, 1, 'first', 'evt_a1', NULL, NULL, 1798282993593);
INSERT INTO idempotency_keys VALUES (2, 1, 'put', 'evt_01a2b204e77144e687067689554e44b2', X'A5C95DCE881CA82CFDD4288130DA445815770280A9109D5FEF68C1BD94480113', X'7B227072696365223A31392E39302C226964223A2270726F5F31222C226F626A656374223A2270726F64756374227D', 1798282995569);
INSERT INTO objects VALUES (1, 1, 'product', 'pro_1', 1798282995569, 1798282995569, 0, X'7B227072696365223A31392E39302C226964223A2270726F5F31222C226F626A656374223A2270726F64756374227D');
INSERT INTO activities VALUES (1, 1, 'key', '…4ff6', 'created', '', 1798282993591);
INSERT INTO activities VALUES (2, 1, 'key', '…4ff6', 'edited', 'url', 1798282993639);
INSERT INTO activities VALUES (3, 1, 'key', '…4ff6', 'paused', '', 1798282995565);
INSERT INTO activities VALUES (4, 1, 'key', '…4ff6', 'recovered', '1', 1798282995572);
INSERT INTO recoveries VALUES (1, 'rec_01a2b204e7741a0e3488c38bd2c2d624', 1, 0, 1577836800000, 0, 0, 0, 'sending', 0, 0, 1, 1, 0, 1798282995572, 0);
INSERT INTO alerts VALUES (1, 1, 1798282993641, 'exhausted', 'dona@loja.example', 'pt-BR', 1798282994560, 1, 1798282997564, 0);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES ('goose_db_version', 2);
INSERT INTO sqlite_sequence VALUES ('destinations', 1);
INSERT INTO sqlite_sequence VALUES ('recoveries', 1);
