package store

import (
	"errors"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
)

// announce publishes an event for the platform, in the transaction of the change that it reports. The caller sets its
// type, destination and time. It returns model.ErrNotFound if the destination's workspace is deleted.
func announce(tx *db.Tx, announcer model.Announcer, a model.Announcement) error {
	// An event about one of the platform's own destinations could itself fail there, causing an endless loop.
	if a.Destination.WorkspaceSeq == model.PlatformSeq || a.Type == "" {
		return nil
	}
	var err error
	a.Workspace, err = people.FindWorkspace(tx, a.Destination.WorkspaceSeq)
	if err != nil {
		return err
	}
	if a.Destination.Health.FailingSince.IsSet() {
		a.LastFailure, err = findLastFailure(tx, a.Destination)
		if err != nil {
			return err
		}
	}
	for {
		e, err := announcer(a)
		if err != nil {
			return err
		}
		if err := publish(tx, e); !errors.Is(err, model.ErrStaleFilters) {
			return err
		}
		// These events are few and small, and can only be built inside the transaction, so they are filtered here too.
		tx.ClearCache()
		a.Filters, err = findFilters(tx, model.PlatformSeq)
		if err != nil {
			return err
		}
	}
}

// announceIncident announces how a decision differs from the stored incident, so that each change is announced once.
func announceIncident(
	tx *db.Tx, announcer model.Announcer, d model.Destination, decision model.AlertDecision, now model.Millis,
) error {
	var types []string
	if decision.IncidentAt.IsSet() && !d.Health.IncidentAt.IsSet() {
		types = append(types, model.DestinationFailing)
	}
	for _, stage := range decision.Stages {
		if stage.Stage != model.StageExhausted {
			continue
		}
		firstTime, err := tx.Change(`
			UPDATE destination_health SET exhaustion_announced_for = $2
			WHERE destination_seq = $1 AND exhaustion_announced_for <> $2`,
			d.Seq, stage.IncidentAt)
		if err != nil {
			return err
		}
		if firstTime > 0 {
			types = append(types, model.DestinationExhausted)
		}
	}
	if d.Health.IncidentAt.IsSet() && !decision.IncidentAt.IsSet() {
		types = append(types, model.DestinationRecovered)
	}
	for _, eventType := range types {
		if err := announce(tx, announcer, model.Announcement{Type: eventType, Destination: d, At: now}); err != nil {
			return err
		}
	}
	return nil
}
