package delivery

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/destination/announce"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/model"
)

// MaxDestinations limits a workspace's destinations.
const MaxDestinations = 1000

// CreateDestination adds a destination with the given options, and a new secret.
func (s *Service) CreateDestination(
	ctx context.Context, actor model.Actor, edits ...option.Edit,
) (model.Destination, error) {
	d, _, err := s.CreateDestinationOnce(ctx, actor, model.IdempotencyKey{}, "", edits...)
	return d, err
}

// CreateDestinationOnce adds a destination idempotently: a repeated key or external id returns the earlier destination.
// ownSecret is the signing secret that its receiver already has, or empty for a new one.
func (s *Service) CreateDestinationOnce(
	ctx context.Context, actor model.Actor, key model.IdempotencyKey, ownSecret string, edits ...option.Edit,
) (model.Destination, model.Creation, error) {
	if err := access.Check(actor, access.ManageDestinations); err != nil {
		return model.Destination{}, 0, err
	}
	var settings option.Settings
	if err := settings.Apply(append(option.Defaults(), edits...), s.optionRules(actor)); err != nil {
		return model.Destination{}, 0, err
	}
	settings.Credentials.Secret = cmp.Or(ownSecret, ident.SigningSecret())
	if err := endpoint.CheckSecret(settings.Credentials.Secret, settings.Options); err != nil {
		return model.Destination{}, 0, err
	}
	id := ident.New("dst", s.Clock.Now())
	sealed, err := settings.Credentials.Seal(s.box, id)
	if err != nil {
		return model.Destination{}, 0, err
	}
	d := model.Destination{ID: id, Options: settings.Options, Credentials: sealed, CreatedAt: s.now()}
	chosen, err := settings.NonDefaults()
	if err != nil {
		return model.Destination{}, 0, err
	}
	d, how, err := s.store.CreateDestination(ctx, actor, d, chosen, MaxDestinations, key, announce.With(s.box))
	if errors.Is(err, model.ErrLimitReached) {
		return model.Destination{}, 0, problem.TooManyDestinations.New(MaxDestinations)
	}
	return d, how, err
}

// FindDuplicate checks a new destination's options and saves nothing. It returns a destination that has the same
// address already, or nil.
func (s *Service) FindDuplicate(
	ctx context.Context, actor model.Actor, edits ...option.Edit,
) (*model.Destination, error) {
	if err := access.Check(actor, access.ManageDestinations); err != nil {
		return nil, err
	}
	var settings option.Settings
	if err := settings.Apply(append(option.Defaults(), edits...), s.optionRules(actor)); err != nil {
		return nil, err
	}
	existing, err := s.AllDestinations(ctx, actor)
	if err != nil {
		return nil, err
	}
	for _, d := range existing {
		// One address may well take two templates or messages, as for two lists of one e-mail tool.
		if d.URL != settings.URL || d.Template != settings.Template || d.Message != settings.Message {
			continue
		}
		// Two chats' addresses look alike once their tokens are sealed.
		saved, err := endpoint.OpenCredentials(s.box, d)
		if err != nil {
			return nil, err
		}
		if saved.SealedURL == settings.Credentials.SealedURL {
			return &d, nil
		}
	}
	return nil, nil
}

// EditPreconditions is what the author of an edit was shown, and what they chose. The zero value sets none.
type EditPreconditions struct {
	// Version is the version of the options that was shown. The edit may not change an option that has changed since.
	Version OptionsVersion
	// Backlog applies if the host changes. With SkipBacklog, the new host gets only new events: pending deliveries are
	// skipped, and failed ones are not caught up.
	Backlog Backlog
	// SkipsOnly, if set, is the backlog that was shown. The edit is refused if it would skip any other delivery.
	SkipsOnly *model.BacklogSnapshot
	// SavedHeaders applies if the host changes and the edit neither repeats nor clears the saved headers or OAuth2.
	SavedHeaders HeadersChoice
}

// checkVersion returns model.ErrOutOfDate if any of the edited options is no longer as it was shown.
func (r EditPreconditions) checkVersion(saved option.Settings, edited []string) error {
	if r.Version == nil {
		return nil
	}
	version := OptionsVersion(saved.Digests())
	isEdited := func(name string) bool { return slices.Contains(edited, name) }
	if slices.ContainsFunc(version.ChangedSince(r.Version), isEdited) {
		return model.ErrOutOfDate
	}
	return nil
}

// SaveDestination changes the options that are given, and leaves the others.
func (s *Service) SaveDestination(
	ctx context.Context, actor model.Actor, id string, review EditPreconditions, edits ...option.Edit,
) (model.Destination, error) {
	var externalID string
	edit := func(d *model.Destination, credentials *endpoint.Credentials) (model.Change, error) {
		if err := review.Backlog.check(); err != nil {
			return model.Change{}, err
		}
		before := option.Settings{Options: d.Options, Credentials: *credentials}
		after := before
		if err := after.Apply(edits, s.optionRules(actor)); err != nil {
			return model.Change{}, err
		}
		moved, err := s.movedHeaders(actor, before, edits)
		if err != nil {
			return model.Change{}, err
		}
		if err := moved.decide(review.SavedHeaders, &after); err != nil {
			return model.Change{}, err
		}
		changed := after.ChangedSince(before)
		if err := review.checkVersion(before, changed); err != nil {
			return model.Change{}, err
		}
		if len(changed) == 0 {
			return model.Change{}, nil
		}
		fields, err := after.AuditedChanges(before)
		if err != nil {
			return model.Change{}, err
		}
		d.Options = after.Options
		externalID = d.ExternalID
		*credentials = after.Credentials
		change := model.Change{Action: model.ActionDestinationEdited, Fields: fields}
		change.MayFix = slices.ContainsFunc(changed, option.CanFixFailures)
		change.HasNewAddress = after.URL != before.URL || after.Credentials.SealedURL != before.Credentials.SealedURL
		if change.HasNewAddress && d.PauseReason == model.ChatIsGone {
			d.Resume(s.now())
		}
		if review.Backlog == SkipBacklog && after.Host() != before.Host() {
			d.SkipBacklog(s.now())
			d.Health.CatchUpDeclinedAt = s.now()
			change.Action = model.ActionMovedSkipping
			change.SkipsOnly = review.SkipsOnly
		}
		return change, nil
	}
	d, err := s.changeDestination(ctx, actor, access.ManageDestinations, id, edit)
	if errors.Is(err, model.ErrExternalIDTaken) {
		return model.Destination{}, problem.Taken.At(option.ExternalID.Name(), externalID)
	}
	return d, err
}

// savedSettings finds a destination that is not deleted, and decrypts its credentials.
func (s *Service) savedSettings(
	ctx context.Context, actor model.Actor, id string,
) (model.Destination, option.Settings, error) {
	d, err := s.Destination(ctx, actor, id)
	if err != nil {
		return d, option.Settings{}, err
	}
	settings, err := s.settingsOf(d)
	return d, settings, err
}

func (s *Service) settingsOf(d model.Destination) (option.Settings, error) {
	credentials, err := endpoint.OpenCredentials(s.box, d)
	return option.Settings{Options: d.Options, Credentials: credentials}, err
}

func (s *Service) optionRules(actor model.Actor) option.Rules {
	return option.Rules{Catalog: s.CatalogOf(actor), Guard: s.guard}
}

// destinationEdit changes a destination and its decrypted credentials in place, and
// says what it did. It runs inside a transaction, and perhaps more than once.
type destinationEdit func(*model.Destination, *endpoint.Credentials) (model.Change, error)

// changeDestination checks the permission, and saves and logs what edit does.
func (s *Service) changeDestination(
	ctx context.Context, actor model.Actor, permission access.Permission, id string, edit destinationEdit,
) (model.Destination, error) {
	if err := access.Check(actor, permission); err != nil {
		return model.Destination{}, err
	}
	editSealed := func(d *model.Destination) (model.Change, error) {
		credentials, err := endpoint.OpenCredentials(s.box, *d)
		if err != nil {
			return model.Change{}, err
		}
		change, err := edit(d, &credentials)
		if err != nil {
			return model.Change{}, err
		}
		d.Credentials, err = credentials.Seal(s.box, d.ID)
		return change, err
	}
	d, err := s.store.ChangeDestination(ctx, actor, id, s.now(), announce.With(s.box), editSealed)
	// A deleted destination can no longer be managed; only its history remains.
	if errors.Is(err, model.ErrDestinationDeleted) {
		return model.Destination{}, model.ErrNotFound
	}
	return d, err
}

// Destination finds a destination that is not deleted.
func (s *Service) Destination(ctx context.Context, actor model.Actor, id string) (model.Destination, error) {
	d, err := s.DestinationEvenIfDeleted(ctx, actor, id)
	if err == nil && d.IsDeleted() {
		return model.Destination{}, model.ErrNotFound
	}
	return d, err
}

// DestinationEvenIfDeleted finds a destination whose history is to be shown.
func (s *Service) DestinationEvenIfDeleted(
	ctx context.Context, actor model.Actor, id string,
) (model.Destination, error) {
	if err := access.Check(actor, access.ReadDeliveries); err != nil {
		return model.Destination{}, err
	}
	return s.store.Destination(ctx, actor.WorkspaceSeq, id)
}

// Destinations lists the destinations that are not deleted.
func (s *Service) Destinations(
	ctx context.Context, actor model.Actor, page model.Page,
) (model.List[model.Destination], error) {
	if err := access.Check(actor, access.ReadDeliveries); err != nil {
		return model.List[model.Destination]{}, err
	}
	return s.store.Destinations(ctx, actor.WorkspaceSeq, page)
}

// AllDestinations returns all the destinations that are not deleted, without paging.
func (s *Service) AllDestinations(ctx context.Context, actor model.Actor) ([]model.Destination, error) {
	if err := access.Check(actor, access.ReadDeliveries); err != nil {
		return nil, err
	}
	return s.store.AllDestinations(ctx, actor.WorkspaceSeq)
}

// Options returns a destination's options for editing, with secret values masked.
func (s *Service) Options(actor model.Actor, d model.Destination) (option.Shown, error) {
	if err := checkInWorkspace(actor, access.ManageDestinations, d.WorkspaceSeq); err != nil {
		return option.Shown{}, err
	}
	settings, err := s.settingsOf(d)
	if err != nil {
		return option.Shown{}, err
	}
	return settings.Shown()
}

// Describe returns a destination in JSON, with secret values masked.
func (s *Service) Describe(actor model.Actor, d model.Destination) (jsondoc.Document, error) {
	if err := checkInWorkspace(actor, access.ReadDeliveries, d.WorkspaceSeq); err != nil {
		return nil, err
	}
	return announce.Describe(s.box, d, access.AudienceOf(actor))
}

// ClientCertificate returns what may be shown of a destination's client certificate, or nil if it has none.
func (s *Service) ClientCertificate(actor model.Actor, d model.Destination) (*model.Certificate, error) {
	if err := checkInWorkspace(actor, access.ReadDeliveries, d.WorkspaceSeq); err != nil {
		return nil, err
	}
	credentials, err := endpoint.OpenCredentials(s.box, d)
	// A node that waits for a new secret key can still show everything else.
	if errors.Is(err, secret.ErrUnknownKey) {
		return nil, nil
	}
	return credentials.ClientCertificate.Info(), err
}
