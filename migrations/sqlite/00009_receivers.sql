-- +goose Up

-- Conditions on an event's object, as the API gives them, or '' for none.
ALTER TABLE destinations ADD COLUMN filters TEXT NOT NULL DEFAULT '';
-- Counts the changes to filters. An event is judged before its transaction, which checks by this that it still holds.
ALTER TABLE destinations ADD COLUMN filters_version INTEGER NOT NULL DEFAULT 0;
ALTER TABLE destinations ADD COLUMN format TEXT NOT NULL DEFAULT 'event';

-- What a destination asked for until it was edited, from which an event's page says why it got nothing.
CREATE TABLE past_subscriptions (
    seq             INTEGER PRIMARY KEY AUTOINCREMENT,
    destination_seq INTEGER NOT NULL REFERENCES destinations ON DELETE CASCADE,
    last_event_seq  INTEGER NOT NULL,
    event_types     TEXT NOT NULL,
    filters         TEXT NOT NULL,
    ended_at        INTEGER NOT NULL
);
CREATE INDEX past_subscriptions_by_destination ON past_subscriptions (destination_seq, last_event_seq);
CREATE INDEX past_subscriptions_by_age ON past_subscriptions (ended_at);

-- What was sent in the event's place, such as a chat message.
ALTER TABLE attempts ADD COLUMN request_body TEXT NOT NULL DEFAULT '';

-- The created_at of the object's last event. Until its next write it is 0, and updated_at stands for it.
ALTER TABLE objects ADD COLUMN last_event_at INTEGER NOT NULL DEFAULT 0;

-- A workspace's feed. Like every index, it ends in seq.
CREATE INDEX events_feed ON events (workspace_seq) WHERE source <> 'test';
-- The last event of the feed that retention has removed.
ALTER TABLE workspaces ADD COLUMN feed_pruned_seq INTEGER NOT NULL DEFAULT 0;
