package account

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// DefaultTimeZone is a workspace's zone until its owner picks another.
const DefaultTimeZone = "America/Sao_Paulo"

// Preferences are what is chosen for a workspace as a whole.
type Preferences struct {
	// TimeZone is DefaultTimeZone if it is blank.
	TimeZone string
	// AlertEmail is blank if the owners get the alerts.
	AlertEmail string
	// Language stays as it is if it is blank.
	Language model.Language
	// Seen, if set, is what was shown before. Saving then replaces no other values than those.
	Seen *model.SeenPreferences
}

func (p Preferences) applyTo(w *model.Workspace) error {
	var zoneErr, emailErr error
	w.TimeZone, zoneErr = cleanTimeZone(p.TimeZone)
	w.AlertEmail = ""
	if input.Trim(p.AlertEmail) != "" {
		w.AlertEmail, emailErr = cleanEmail("alert_email", p.AlertEmail)
	}
	if p.Language != "" {
		w.Language = p.Language
		w.FollowsBrowser = false
	}
	return errors.Join(zoneErr, emailErr)
}

func cleanTimeZone(typed string) (string, error) {
	// The dashboard shows "America/Sao Paulo", so people copy it that way.
	zone := strings.ReplaceAll(input.Trim(typed), " ", "_")
	zone = cmp.Or(zone, DefaultTimeZone)
	// Go takes "Local" for the machine's own zone, which could differ from node to node.
	if _, err := time.LoadLocation(zone); err != nil || zone == "Local" {
		return "", problem.BadTimeZone.At("time_zone", typed)
	}
	return zone, nil
}

// SavePreferences changes the settings of the actor's workspace. The language becomes the actor's own too.
func (s *Service) SavePreferences(ctx context.Context, actor model.Actor, preferences Preferences) error {
	if err := access.Check(actor, access.ChangePreferences); err != nil {
		return err
	}
	w, err := s.store.Workspace(ctx, actor.WorkspaceSeq)
	if err != nil {
		return err
	}
	if err := preferences.applyTo(&w); err != nil {
		return err
	}
	if err := s.store.SavePreferences(ctx, w, preferences.Seen); err != nil {
		return err
	}
	if preferences.Language == "" {
		return nil
	}
	return s.SetLanguage(ctx, actor, preferences.Language)
}

// SetLanguage changes the language in which the actor reads the dashboard. A portal
// visitor has no account, so theirs is kept on the workspace.
func (s *Service) SetLanguage(ctx context.Context, actor model.Actor, language model.Language) error {
	if err := access.Check(actor, access.ChangePreferences); err != nil {
		return err
	}
	if actor.OwnerSeq == 0 {
		return s.store.SetWorkspaceLanguage(ctx, actor.WorkspaceSeq, language)
	}
	return s.store.SetOwnerLanguage(ctx, actor.OwnerSeq, language)
}

// GuessLanguage is for an owner who has not chosen a language, and is to be written to in that of their browser.
func (s *Service) GuessLanguage(ctx context.Context, actor model.Actor, language model.Language) error {
	if err := access.Check(actor, access.ChangePreferences); err != nil {
		return err
	}
	return s.store.GuessOwnerLanguage(ctx, actor.OwnerSeq, language)
}

// AlertRecipients returns who gets the alerts of the actor's workspace, which may be nobody.
func (s *Service) AlertRecipients(ctx context.Context, actor model.Actor) ([]model.Recipient, error) {
	if err := access.Check(actor, access.ChangePreferences); err != nil {
		return nil, err
	}
	w, err := s.store.Workspace(ctx, actor.WorkspaceSeq)
	if err != nil {
		return nil, err
	}
	recipients, err := s.store.AlertRecipients(ctx, w.Seq)
	if err != nil {
		return nil, err
	}
	for i, recipient := range recipients {
		// An owner signs in with that address, and a portal visitor has no business with it.
		if actor.Kind == model.ByPortal && recipient.Address != w.AlertEmail {
			recipients[i].Address = ""
		}
	}
	return recipients, nil
}
