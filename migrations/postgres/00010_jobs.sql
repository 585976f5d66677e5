-- +goose Up

-- Background jobs find their work by these, so that a look costs nothing while there is none.
-- A delivery that goes well touches none of them.
CREATE INDEX health_with_news ON destination_health (destination_seq)
WHERE ended_outage_at > 0 OR exhausted_at > exhaustion_told_at OR (incident_at > 0 AND failing_since = 0);
CREATE INDEX health_before_incident ON destination_health (failing_since) WHERE failing_since > 0 AND incident_at = 0;

CREATE INDEX destinations_paused ON destinations (paused_at) WHERE paused_at > 0;
CREATE INDEX destinations_deleted ON destinations (deleted_at) WHERE deleted_at > 0;
CREATE INDEX destinations_by_skip ON destinations (cutoff_at) WHERE epoch > 0;

CREATE INDEX alerts_by_age ON alerts (created_at);
CREATE INDEX erasures_due ON erasures (seq) WHERE due_at > 0;
CREATE INDEX erasures_with_traces ON erasures (seq) WHERE left_traces;
