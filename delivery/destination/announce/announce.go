// Package announce makes the events that tell a platform about changes to its customers' destinations.
package announce

import (
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/model"
)

// With returns an Announcer that decrypts destinations' credentials with box.
func With(box secret.Box) model.Announcer {
	return func(a model.Announcement) (model.Event, error) {
		envelope := event.Envelope{ID: ident.New("evt", a.At.Time()), CreatedAt: a.At.Time(), Type: a.Type}
		var err error
		envelope.Object, err = objectOf(box, a, a.Destination)
		if err != nil {
			return model.Event{}, err
		}
		if a.Before != nil {
			before, err := objectOf(box, a, *a.Before)
			if err != nil {
				return model.Event{}, err
			}
			envelope.Previous = event.Previous(before, envelope.Object)
		}
		return model.Event{
			ID:            envelope.ID,
			WorkspaceSeq:  model.PlatformSeq,
			Type:          a.Type,
			ObjectID:      a.Destination.ID,
			Source:        model.FromArauto,
			ReceivedAt:    a.At,
			FilterResults: filter.NewSet(a.Filters).Evaluate(envelope, model.FromArauto),
			Body:          envelope.Bytes(),
		}, nil
	}
}

// objectOf returns the event's object: the destination as the API returns it, plus the fields that a platform needs to
// identify the customer and see what failed.
func objectOf(box secret.Box, a model.Announcement, d model.Destination) (jsondoc.Document, error) {
	// These events reach more readers than the API's responses, so addresses are cut to their host.
	described, err := Describe(box, d, endpoint.AudiencePublic)
	if err != nil {
		return nil, err
	}
	var last model.Attempt
	if a.LastFailure != nil {
		last = *a.LastFailure
	}
	more, err := jsondoc.From(struct {
		WorkspaceID         string         `json:"workspace_id"`
		WorkspaceExternalID *string        `json:"workspace_external_id"`
		SecretRotatedAt     *string        `json:"secret_rotated_at"`
		LastStatusCode      *int           `json:"last_status_code"`
		LastFailure         *model.Failure `json:"last_failure"`
	}{
		WorkspaceID:         a.Workspace.ID,
		WorkspaceExternalID: jsondoc.OrNull(a.Workspace.ExternalID),
		SecretRotatedAt:     event.TimeOrNull(d.RotatedAt),
		LastStatusCode:      jsondoc.OrNull(last.StatusCode),
		LastFailure:         jsondoc.OrNull(last.Failure.Category()),
	})
	return slices.Concat(described, more), err
}

// Describe returns a destination's JSON for both the API and these events, with every secret masked.
func Describe(box secret.Box, d model.Destination, to endpoint.Audience) (jsondoc.Document, error) {
	credentials, err := endpoint.OpenCredentials(box, d)
	if err != nil {
		return nil, err
	}
	shown, err := option.Settings{Options: d.Options, Credentials: credentials}.Shown()
	if err != nil {
		return nil, err
	}
	status := "active"
	if d.IsPaused() {
		status = "paused"
	}
	state, err := jsondoc.From(struct {
		Status       string             `json:"status"`
		PauseReason  *model.PauseReason `json:"pause_reason"`
		FailingSince *string            `json:"failing_since"`
		CreatedAt    *string            `json:"created_at"`
		Deleted      bool               `json:"deleted,omitzero"`
	}{
		Status:       status,
		PauseReason:  jsondoc.OrNull(d.PauseReason),
		FailingSince: event.TimeOrNull(d.Health.FailingSince),
		CreatedAt:    event.TimeOrNull(d.CreatedAt),
		Deleted:      d.IsDeleted(),
	})
	identity := jsondoc.Document{}.With("id", jsondoc.Quote(d.ID)).With("object", jsondoc.Quote("destination"))
	return slices.Concat(identity, option.ShowFields(shown.JSON, to), state), err
}
