package delivery

import (
	"cmp"
	"context"
	"net/url"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Secrets decrypts a destination's signing secrets, and writes no audit entry. Use it only to compare them, or to
// respond to the change that created one, whose audit entry already says who got the secret.
func (s *Service) Secrets(actor model.Actor, d model.Destination) (model.Secrets, error) {
	if err := checkInWorkspace(actor, access.ReadSecrets, d.WorkspaceSeq); err != nil {
		return model.Secrets{}, err
	}
	credentials, err := endpoint.OpenCredentials(s.box, d)
	return model.Secrets{Current: credentials.Secret, Next: credentials.NextSecret}, err
}

// RevealSecrets decrypts a destination's signing secrets for display, and writes an audit entry before returning them.
func (s *Service) RevealSecrets(ctx context.Context, actor model.Actor, d model.Destination) (model.Secrets, error) {
	secrets, err := s.Secrets(actor, d)
	if err != nil {
		return model.Secrets{}, err
	}
	if err := s.store.RecordSecretView(ctx, actor, d, secrets.Fingerprints(), s.now()); err != nil {
		return model.Secrets{}, err
	}
	return secrets, nil
}

// KnownSecrets returns the current and former members who have seen a secret that a destination still has.
func (s *Service) KnownSecrets(ctx context.Context, actor model.Actor) ([]model.KnownSecret, error) {
	if err := access.Check(actor, access.ManagePeople); err != nil {
		return nil, err
	}
	views, err := s.store.SecretViews(ctx, actor.WorkspaceSeq)
	if err != nil {
		return nil, err
	}
	destinations, err := s.store.AllDestinations(ctx, actor.WorkspaceSeq)
	if err != nil {
		return nil, err
	}
	var known []model.KnownSecret
	for _, d := range destinations {
		credentials, err := endpoint.OpenCredentials(s.box, d)
		if err != nil {
			return nil, err
		}
		marks := model.Secrets{Current: credentials.Secret}.Fingerprints()
		for _, view := range views[d.Seq] {
			if view.IsStillValid(d, marks) {
				known = append(known, model.KnownSecret{Destination: d, PersonSeq: view.PersonSeq, Email: view.Email})
			}
		}
	}
	return known, nil
}

// SignNow returns the request that would deliver an event at this moment, for a developer to send by hand. The receiver
// will accept it as Arauto's, from anyone, for five minutes. instead, unless it is nil, replaces the address.
func (s *Service) SignNow(
	ctx context.Context, actor model.Actor, d model.Destination, e model.Event, instead *url.URL,
) (endpoint.Request, error) {
	if err := checkInWorkspace(actor, access.ReadSecrets, d.WorkspaceSeq); err != nil {
		return endpoint.Request{}, err
	}
	if e.WorkspaceSeq != d.WorkspaceSeq {
		return endpoint.Request{}, model.ErrNotFound
	}
	if d.IsDeleted() {
		return endpoint.Request{}, model.ErrDestinationDeleted
	}
	to, err := endpoint.Open(s.box, d)
	if err != nil {
		return endpoint.Request{}, err
	}
	workspace, err := s.store.People.Workspace(ctx, d.WorkspaceSeq)
	if err != nil {
		return endpoint.Request{}, err
	}
	// A template's secrets are never read back, so the request has their masks.
	_, content, err := s.renderer.For(to, workspace).Render(e)
	if err != nil {
		return endpoint.Request{}, asProblem(err)
	}
	if to.Credentials.SealedURL != "" {
		// A sealed address is never read back either, so the request gets the masked one.
		to.URL, err = endpoint.ParseSavedURL(d.URL)
		if err != nil {
			return endpoint.Request{}, err
		}
	}
	if instead != nil {
		to.URL.Wire = instead
	}
	if err := s.store.AuditSigning(ctx, actor, d, e.ID, s.now()); err != nil {
		return endpoint.Request{}, err
	}
	return to.Sign(e.ID, content, s.Clock.Now()), nil
}

// SecretChange is one of the things that can be done to a destination's signing secrets.
type SecretChange int

// The changes. Each has an operation of its own below, which describes it.
const (
	Rotate SecretChange = iota
	Activate
	Discard
)

// RotateSecret puts a new secret in force from the next attempt, and drops one that is prepared.
func (s *Service) RotateSecret(ctx context.Context, actor model.Actor, id string) (model.Destination, error) {
	return s.ChangeSecret(ctx, actor, id, Rotate, nil)
}

// PrepareSecret sets the next secret, which signs nothing until it is activated. ownSecret replaces one that is already
// prepared. If it is empty, that one stays, as the receiver may have it by now, or else a new one is made.
func (s *Service) PrepareSecret(
	ctx context.Context, actor model.Actor, id, ownSecret string,
) (model.Destination, error) {
	prepare := func(d *model.Destination, credentials *endpoint.Credentials) (model.Change, error) {
		next := cmp.Or(ownSecret, credentials.NextSecret, ident.SigningSecret())
		if next == credentials.NextSecret {
			// Nothing changes, but the response shows the secret that was already prepared.
			return model.Change{Action: model.ActionSecretRevealed}, nil
		}
		credentials.NextSecret = next
		return model.Change{Action: model.ActionSecretPrepared}, endpoint.CheckSecret(next, d.Options)
	}
	return s.changeDestination(ctx, actor, access.RotateSecrets, id, prepare)
}

// ActivateSecret puts the prepared secret in force from the next attempt.
func (s *Service) ActivateSecret(ctx context.Context, actor model.Actor, id string) (model.Destination, error) {
	return s.ChangeSecret(ctx, actor, id, Activate, nil)
}

// DiscardSecret drops the prepared secret.
func (s *Service) DiscardSecret(ctx context.Context, actor model.Actor, id string) (model.Destination, error) {
	return s.ChangeSecret(ctx, actor, id, Discard, nil)
}

// ChangeSecret applies a change to a destination's signing secrets. If seen is not nil and the secrets no longer match
// it, it returns model.ErrOutOfDate.
func (s *Service) ChangeSecret(
	ctx context.Context, actor model.Actor, id string, change SecretChange, seen *model.SecretFingerprints,
) (model.Destination, error) {
	edit := func(d *model.Destination, credentials *endpoint.Credentials) (model.Change, error) {
		secrets := model.Secrets{Current: credentials.Secret, Next: credentials.NextSecret}
		if seen != nil && *seen != secrets.Fingerprints() {
			return model.Change{}, model.ErrOutOfDate
		}
		return s.changeSecret(d, credentials, change)
	}
	return s.changeDestination(ctx, actor, access.RotateSecrets, id, edit)
}

func (s *Service) changeSecret(
	d *model.Destination, credentials *endpoint.Credentials, change SecretChange,
) (model.Change, error) {
	isPrepared := credentials.NextSecret != ""
	switch {
	case change == Rotate:
		return s.setCurrentSecret(d, credentials, ident.SigningSecret()), nil
	case change == Activate && !isPrepared:
		return model.Change{}, problem.NoNextSecret.New()
	case change == Activate:
		activated := s.setCurrentSecret(d, credentials, credentials.NextSecret)
		// The receiver may have been given this secret alone, and be refusing the old one.
		activated.MayFix = true
		return activated, nil
	case change == Discard && isPrepared:
		credentials.NextSecret = ""
		return model.Change{Action: model.ActionSecretDiscarded}, nil
	}
	return model.Change{}, nil
}

func (s *Service) setCurrentSecret(
	d *model.Destination, credentials *endpoint.Credentials, secret string,
) model.Change {
	credentials.Secret = secret
	credentials.NextSecret = ""
	d.RotatedAt = s.now()
	return model.Change{Action: model.ActionRotated}
}
