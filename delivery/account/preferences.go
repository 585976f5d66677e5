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
	// Name, TimeZone and AlertEmail each stay as they are if nil.
	Name *string
	// TimeZone is DefaultTimeZone if it is blank.
	TimeZone *string
	// AlertEmail is blank if the owners get the alerts.
	AlertEmail *string
	// Language stays as it is if it is blank.
	Language model.Language
	// Shown, if set, holds the values that the user was shown. Saving is refused if it would undo a later change.
	Shown *ShownPreferences
}

// ShownPreferences are a workspace's settings as they were shown to someone who is changing them.
type ShownPreferences struct{ Name, TimeZone, AlertEmail string }

// wouldUndo reports whether saving would replace a value that someone else has saved since these were shown.
func (seen ShownPreferences) wouldUndo(saved, next model.Workspace) bool {
	undoes := func(seen, saved, next string) bool { return saved != seen && saved != next }
	return undoes(seen.Name, saved.Name, next.Name) ||
		undoes(seen.TimeZone, saved.TimeZone, next.TimeZone) ||
		undoes(seen.AlertEmail, saved.AlertEmail, next.AlertEmail)
}

func (p Preferences) applyTo(w *model.Workspace) error {
	var nameErr, zoneErr, emailErr error
	if p.Name != nil {
		nameErr = setName(w, "name", *p.Name)
	}
	if p.TimeZone != nil {
		w.TimeZone, zoneErr = cleanTimeZone(*p.TimeZone)
	}
	if p.AlertEmail != nil {
		w.AlertEmail, emailErr = cleanAlertEmail(*p.AlertEmail)
	}
	if p.Language != "" {
		w.Language = p.Language
		w.FollowsBrowser = false
	}
	return errors.Join(nameErr, zoneErr, emailErr)
}

func cleanAlertEmail(typed string) (string, error) {
	if input.Trim(typed) == "" {
		return "", nil
	}
	return cleanEmail("alert_email", typed)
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

// SavePreferences changes the settings of the actor's workspace.
func (s *Service) SavePreferences(ctx context.Context, actor model.Actor, preferences Preferences) error {
	if err := access.Check(actor, access.ChangePreferences); err != nil {
		return err
	}
	if preferences.Name != nil {
		if err := access.Check(actor, access.RenameWorkspace); err != nil {
			return err
		}
	}
	err := s.people.ChangeWorkspace(ctx, actor, s.now(), func(w *model.Workspace) error {
		saved := *w
		if err := preferences.applyTo(w); err != nil {
			return err
		}
		if preferences.Shown != nil && preferences.Shown.wouldUndo(saved, *w) {
			return model.ErrOutOfDate
		}
		return nil
	})
	if errors.Is(err, model.ErrNameTaken) {
		return problem.Taken.At("name", normalizeName(*preferences.Name))
	}
	return err
}

// SetLanguage stores the language that a person has chosen.
func (s *Service) SetLanguage(ctx context.Context, actor model.Actor, language model.Language) error {
	if err := access.Check(actor, access.ManageOwnAccount); err != nil {
		return err
	}
	return s.people.SetPersonLanguage(ctx, actor.PersonSeq, language)
}

// GuessLanguage stores the browser's language for a person who has not chosen one, so that mail to them uses it.
func (s *Service) GuessLanguage(ctx context.Context, actor model.Actor, language model.Language) error {
	if err := access.Check(actor, access.ChooseLanguage); err != nil {
		return err
	}
	return s.people.GuessPersonLanguage(ctx, actor.PersonSeq, language)
}

// ChooseAlerts says whether the actor wants the alerts of one of their workspaces, which the id names.
func (s *Service) ChooseAlerts(ctx context.Context, actor model.Actor, workspaceID string, wanted bool) error {
	if err := access.Check(actor, access.ManageOwnAccount); err != nil {
		return err
	}
	return s.people.ChooseAlerts(ctx, actor.PersonSeq, workspaceID, wanted)
}

// AlertRecipients returns who gets the alerts of the actor's workspace, which may be nobody.
func (s *Service) AlertRecipients(ctx context.Context, actor model.Actor) ([]model.Recipient, error) {
	if err := access.Check(actor, access.ChangePreferences); err != nil {
		return nil, err
	}
	w, err := s.people.Workspace(ctx, actor.WorkspaceSeq)
	if err != nil {
		return nil, err
	}
	recipients, err := s.people.AlertRecipients(ctx, w.Seq)
	if err != nil {
		return nil, err
	}
	for i, recipient := range recipients {
		// A member signs in with that address, and a portal visitor has no business with it.
		if actor.Kind == model.ByPortal && recipient.Address != w.AlertEmail {
			recipients[i].Address = ""
		}
	}
	return recipients, nil
}
