-- Storage format 1, as dumped from a real installation. Never edit this file:
-- every later release must open it. Its keys and password exist only here.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO goose_db_version VALUES(1,0,1,'2026-12-25 22:24:05');
INSERT INTO goose_db_version VALUES(2,1,1,'2026-12-25 22:24:05');
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
);
INSERT INTO settings VALUES('key_fingerprint',X'f3d05353c6afa5d6ea03d9ac42ac9bd5c77e826516a366a3d115b629da2e4074');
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
INSERT INTO workspaces VALUES(1,'wsp_01a2af4ddd5102fc64041e664ed76048','Loja Exemplo','loja exemplo','America/Sao_Paulo','pt-BR','',1798237445457);
CREATE TABLE owners (
    seq           INTEGER PRIMARY KEY,
    workspace_seq INTEGER NOT NULL REFERENCES workspaces,
    email         TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    language      TEXT NOT NULL,
    created_at    INTEGER NOT NULL
);
INSERT INTO owners VALUES(1,1,'dona@loja.example','$argon2id$v=19$m=19456,t=2,p=1$OKF9Q1VaCirnFj7AV0u8Bw$HmK+BAe8k9tKreotoCMjqFpPA6T59BxjdDBMDnoFb1M','pt-BR',1798237445533);
CREATE TABLE sign_ins (
    token_hash    BLOB PRIMARY KEY,
    workspace_seq INTEGER NOT NULL REFERENCES workspaces,
    owner_seq     INTEGER NOT NULL,
    expires_at    INTEGER NOT NULL
);
INSERT INTO sign_ins VALUES(X'1e0d61e2162e1e29a4099def97881c073418ed3bae2def953c5a9fa9e5b01887',1,1,1800829449349);
CREATE TABLE links (
    token_hash    BLOB PRIMARY KEY,
    purpose       TEXT NOT NULL,
    workspace_seq INTEGER NOT NULL,
    owner_seq     INTEGER NOT NULL,
    expires_at    INTEGER NOT NULL
);
INSERT INTO links VALUES(X'345ce40b6a3d103e873f7a3422348401bea16697caa67c0913f02ac9bdb4f4fb','sign_in',1,0,1798238349356);
CREATE TABLE throttles (
    name_hash  BLOB PRIMARY KEY,
    tries      INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
);
INSERT INTO throttles VALUES(X'1a281e67aac440da820b264a998738a1359dbdb46d85026469e95ed41ac9ad4b',0,1798238349283);
INSERT INTO throttles VALUES(X'3320310d639d3265196d176caf417717d0feeb949956dcb5c963087d3bffe55b',0,1798238349283);
INSERT INTO throttles VALUES(X'e23375ce7830feb22616ce87d8ebbb535357dd25c8277a9063f5505e59af65dd',0,1798238349283);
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
INSERT INTO api_keys VALUES(1,'key_01a2af4dddb67aa7a420603d01b27b53',1,'','full','578d',X'65f1a01b8cea22c035929e1687bc74d54297e85cec5dcd582fda1049f49c0d28',1798237445558);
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
INSERT INTO destinations VALUES(1,'dst_01a2af4dddfe6e5de224090a328a0c06',1,'http://ana:********@127.0.0.1:39061/hooks','ERP da loja','order.* product.created',X'3732cdba39e063434e1af03c476c898976b3569137d37bb11528c638a51cc2cc77c9d8fffed3b6d5802445d5550825985163bd76880b2bec2bb7c4c191cbfd4ee5efb284a23219fb3b72ed082e631340e7a092e77ab62530a6bf13860a7df683202e59428edf4e7c40f7814648d41cb627b0433f89001602543b55d815e92582dbf75b83f593f444a70ea7dccbee7f22f689d92c0a629e4ad949c51c',1,50.0,1798237446102000,1798237445630,1798237448665,0,0,0,0,0,0);
CREATE TABLE destination_health (
    destination_seq    INTEGER PRIMARY KEY REFERENCES destinations ON DELETE CASCADE,
    failing_since      INTEGER NOT NULL DEFAULT 0,
    failures           INTEGER NOT NULL DEFAULT 0,
    last_failed_seq    INTEGER NOT NULL DEFAULT 0,
    exhausted_at       INTEGER NOT NULL DEFAULT 0,
    exhaustion_told_at INTEGER NOT NULL DEFAULT 0,
    incident_at        INTEGER NOT NULL DEFAULT 0
);
INSERT INTO destination_health VALUES(1,1798237446165,2,2,1798237446177,1798237446177,1798237446165);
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
INSERT INTO events VALUES(1,'evt_a1',1,'order.created','ord_a1',NULL,'api',1798237445643,0,X'7b226964223a226576745f6131222c22637265617465645f6174223a22323032362d31322d32355432323a32343a30352e3634335a222c2264617461223a7b226f626a656374223a7b226964223a226f72645f6131222c226e616d65223a2241c3a7c3a36f203c623e263c2f623e20f09f8e93222c226e223a393030373139393235343734303939332c2270223a31392e39302c226f626a656374223a226f72646572227d2c2270726576696f75735f61747472696275746573223a7b7d7d2c226f626a656374223a226576656e74222c2272657175657374223a7b226964223a6e756c6c7d2c2274797065223a226f726465722e63726561746564227d');
INSERT INTO events VALUES(2,'evt_a2',1,'order.created','ord_a2',NULL,'api',1798237446154,0,X'7b226964223a226576745f6132222c22637265617465645f6174223a22323032362d31322d32355432323a32343a30362e3135345a222c2264617461223a7b226f626a656374223a7b226964223a226f72645f6132222c226e616d65223a2241c3a7c3a36f203c623e263c2f623e20f09f8e93222c226e223a393030373139393235343734303939332c2270223a31392e39302c226f626a656374223a226f72646572227d2c2270726576696f75735f61747472696275746573223a7b7d7d2c226f626a656374223a226576656e74222c2272657175657374223a7b226964223a6e756c6c7d2c2274797065223a226f726465722e63726561746564227d');
INSERT INTO events VALUES(3,'evt_a3',1,'order.created','ord_a3',NULL,'api',1798237448668,0,X'7b226964223a226576745f6133222c22637265617465645f6174223a22323032362d31322d32355432323a32343a30382e3636385a222c2264617461223a7b226f626a656374223a7b226964223a226f72645f6133222c226e616d65223a2241c3a7c3a36f203c623e263c2f623e20f09f8e93222c226e223a393030373139393235343734303939332c2270223a31392e39302c226f626a656374223a226f72646572227d2c2270726576696f75735f61747472696275746573223a7b7d7d2c226f626a656374223a226576656e74222c2272657175657374223a7b226964223a6e756c6c7d2c2274797065223a226f726465722e63726561746564227d');
INSERT INTO events VALUES(4,'evt_01a2af4de9e276e9603d354cebf225fb',1,'product.created','pro_1','req_01a2af4de9e276e9603c13c05f677173','api',1798237448674,0,X'7b226964223a226576745f3031613261663464653965323736653936303364333534636562663232356662222c22637265617465645f6174223a22323032362d31322d32355432323a32343a30382e3637345a222c2264617461223a7b226f626a656374223a7b227072696365223a31392e39302c226964223a2270726f5f31222c226f626a656374223a2270726f64756374227d2c2270726576696f75735f61747472696275746573223a7b7d7d2c226f626a656374223a226576656e74222c2272657175657374223a7b226964223a227265715f3031613261663464653965323736653936303363313363303566363737313733227d2c2274797065223a2270726f647563742e63726561746564227d');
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
INSERT INTO deliveries VALUES(1,1,1,1,'order.created',1798237445643,'succeeded',0,0,0,0,0,1,1,200,'','',1798237445649);
INSERT INTO deliveries VALUES(2,1,1,2,'order.created',1798237446154,'pending',0,1,1,1798237448826,0,2,0,0,'','',0);
INSERT INTO deliveries VALUES(3,1,1,3,'order.created',1798237448668,'pending',0,0,0,1798237448668,0,1,0,0,'','',0);
INSERT INTO deliveries VALUES(4,1,1,4,'product.created',1798237448674,'pending',0,0,0,1798237448674,0,1,0,0,'','',0);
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
INSERT INTO attempts VALUES(1,1,1,1798237445648,1,200,'','','http://ana:********@127.0.0.1:41801/hooks',replace('Content-Type: application/json\nUser-Agent: Arauto/1\nHubfy-Event-Id: evt_a1\nHubfy-Signature: t=1798237445,v1=5074a32c9474888b0851c59f0cd4f1f06f2c819b99b237f1e6906d4f26c64393\nWebhook-Id: evt_a1\nWebhook-Timestamp: 1798237445\nWebhook-Signature: v1,vJ166AjOaPDXtFlPWkA4YkRaiIhMX7el7htSnHnS6ac=\nAuthorization: ********\nX-Api-Key: ********\n','\n',char(10)),replace('Content-Length: 0\nDate: Fri, 25 Dec 2026 22:24:05 GMT\n','\n',char(10)),'',0);
INSERT INTO attempts VALUES(2,1,1,1798237446165,1,500,'','','http://ana:********@127.0.0.1:39061/hooks',replace('Content-Type: application/json\nUser-Agent: Arauto/1\nHubfy-Event-Id: evt_a2\nHubfy-Signature: t=1798237446,v1=610583c53f74014aefcd940c6b3f7f6151594b8bf5ad27a3247187c0ba28ba8b\nWebhook-Id: evt_a2\nWebhook-Timestamp: 1798237446\nWebhook-Signature: v1,t3LiMtZivrQP0lv6E7bLCTHYh2saObSirpsCsuvC61Y=\nAuthorization: ********\nX-Api-Key: ********\n','\n',char(10)),replace('Content-Length: 0\nDate: Fri, 25 Dec 2026 22:24:06 GMT\n','\n',char(10)),'',0);
INSERT INTO attempts VALUES(2,1,2,1798237446175,2,500,'','','http://ana:********@127.0.0.1:39061/hooks',replace('Content-Type: application/json\nUser-Agent: Arauto/1\nHubfy-Event-Id: evt_a2\nHubfy-Signature: t=1798237446,v1=610583c53f74014aefcd940c6b3f7f6151594b8bf5ad27a3247187c0ba28ba8b\nWebhook-Id: evt_a2\nWebhook-Timestamp: 1798237446\nWebhook-Signature: v1,t3LiMtZivrQP0lv6E7bLCTHYh2saObSirpsCsuvC61Y=\nAuthorization: ********\nX-Api-Key: ********\n','\n',char(10)),replace('Content-Length: 0\nDate: Fri, 25 Dec 2026 22:24:06 GMT\n','\n',char(10)),'',0);
CREATE TABLE rollups (
    destination_seq INTEGER NOT NULL,
    hour            INTEGER NOT NULL,
    succeeded       INTEGER NOT NULL,
    failed          INTEGER NOT NULL,
    answered        INTEGER NOT NULL,
    answer_ms       INTEGER NOT NULL,
    PRIMARY KEY (destination_seq, hour)
) WITHOUT ROWID;
INSERT INTO rollups VALUES(1,1798236000000,1,2,3,4);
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
INSERT INTO idempotency_keys VALUES(1,1,'first','evt_a1',NULL,NULL,1798237445643);
INSERT INTO idempotency_keys VALUES(2,1,'put','evt_01a2af4de9e276e9603d354cebf225fb',X'a5c95dce881ca82cfdd4288130da445815770280a9109d5fef68c1bd94480113',X'7b227072696365223a31392e39302c226964223a2270726f5f31222c226f626a656374223a2270726f64756374227d',1798237448674);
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
INSERT INTO objects VALUES(1,1,'product','pro_1',1798237448674,1798237448674,0,X'7b227072696365223a31392e39302c226964223a2270726f5f31222c226f626a656374223a2270726f64756374227d');
CREATE TABLE activities (
    seq             INTEGER PRIMARY KEY,
    destination_seq INTEGER NOT NULL REFERENCES destinations ON DELETE CASCADE,
    actor_kind      TEXT NOT NULL,
    actor_name      TEXT NOT NULL,
    action          TEXT NOT NULL,
    detail          TEXT NOT NULL,
    created_at      INTEGER NOT NULL
);
INSERT INTO activities VALUES(1,1,'key','…578d','created','',1798237445630);
INSERT INTO activities VALUES(2,1,'key','…578d','edited','url',1798237446149);
INSERT INTO activities VALUES(3,1,'key','…578d','paused','',1798237448665);
INSERT INTO activities VALUES(4,1,'key','…578d','recovered','1',1798237448677);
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
INSERT INTO recoveries VALUES(1,'rec_01a2af4de9e56d0bfdc7f637dbfed84e',1,0,1577836800000,0,0,0,'sending',0,0,1,1,0,1798237448677,0);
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
INSERT INTO alerts VALUES(1,1,1798237446165,'exhausted','dona@loja.example','pt-BR',1798237446611,1,1798237454621,0);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('goose_db_version',2);
INSERT INTO sqlite_sequence VALUES('destinations',1);
INSERT INTO sqlite_sequence VALUES('recoveries',1);
CREATE INDEX owners_by_workspace ON owners (workspace_seq);
CREATE INDEX sign_ins_by_expiry ON sign_ins (expires_at);
CREATE INDEX links_by_expiry ON links (expires_at);
CREATE INDEX throttles_by_expiry ON throttles (expires_at);
CREATE INDEX api_keys_by_workspace ON api_keys (workspace_seq);
CREATE INDEX destinations_by_workspace ON destinations (workspace_seq, created_at);
CREATE UNIQUE INDEX events_by_id ON events (workspace_seq, id);
CREATE INDEX events_by_type ON events (workspace_seq, type, received_at);
CREATE INDEX events_by_object ON events (workspace_seq, object_id, received_at);
CREATE INDEX events_by_request ON events (workspace_seq, request_id, received_at) WHERE request_id IS NOT NULL;
CREATE UNIQUE INDEX deliveries_by_event ON deliveries (event_seq, destination_seq);
CREATE INDEX deliveries_queue ON deliveries (destination_seq, epoch, priority, due_at) WHERE status = 'pending';
CREATE INDEX deliveries_by_workspace ON deliveries (workspace_seq, status, type, received_at);
CREATE INDEX deliveries_by_destination ON deliveries (destination_seq, status, type, received_at);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);
CREATE INDEX objects_by_kind ON objects (workspace_seq, kind, created_at) WHERE deleted_at = 0;
CREATE INDEX objects_deleted ON objects (deleted_at) WHERE deleted_at > 0;
CREATE INDEX activities_by_destination ON activities (destination_seq, created_at);
CREATE INDEX activities_by_age ON activities (created_at);
CREATE INDEX recoveries_by_destination ON recoveries (destination_seq);
CREATE INDEX recoveries_by_end ON recoveries (finished_at);
CREATE INDEX alerts_unsent ON alerts (due_at) WHERE sent_at = 0;
COMMIT;
