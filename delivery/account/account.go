// Package account holds the rules on who may get in: workspaces, owners,
// sign-ins, single-use links and API keys.
package account

import (
	"context"
	"errors"
	"net/mail"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// DefaultTimeZone is a workspace's zone until its owner picks another.
	DefaultTimeZone = "America/Sao_Paulo"
	// MaxNameLength limits the names of workspaces and keys.
	MaxNameLength  = 100
	maxEmailLength = 254
)

// Service carries out operations on accounts.
type Service struct {
	store  *store.Store
	clock  clock.Clock
	hasher *hasher
	keys   keyCache
}

// New returns the service.
func New(s *store.Store, c clock.Clock) *Service {
	return &Service{store: s, clock: c, hasher: newHasher()}
}

func (s *Service) now() model.Millis { return model.At(s.clock.Now()) }

// Preferences are a workspace's settings. An empty time zone is the default one.
type Preferences struct {
	TimeZone   string
	AlertEmail string
}

func (p Preferences) applyTo(w *model.Workspace) error {
	var zoneErr, emailErr error
	if w.TimeZone = strings.ReplaceAll(input.Trim(p.TimeZone), " ", "_"); w.TimeZone == "" {
		w.TimeZone = DefaultTimeZone
	}
	if _, err := time.LoadLocation(w.TimeZone); err != nil || w.TimeZone == "Local" {
		zoneErr = problem.BadTimeZone.At("time_zone", p.TimeZone)
	}
	if w.AlertEmail = ""; input.Trim(p.AlertEmail) != "" {
		w.AlertEmail, emailErr = CleanEmail("alert_email", p.AlertEmail)
	}
	return errors.Join(zoneErr, emailErr)
}

// SavePreferences changes a workspace's settings.
func (s *Service) SavePreferences(ctx context.Context, w model.Workspace, p Preferences) error {
	if err := p.applyTo(&w); err != nil {
		return err
	}
	return s.store.SavePreferences(ctx, w)
}

// SetLanguage changes the visitor's language. Portal visitors have no account,
// so theirs is kept on the workspace.
func (s *Service) SetLanguage(ctx context.Context, v model.Visitor, language model.Language) error {
	if v.Owner != nil {
		return s.store.SetOwnerLanguage(ctx, v.Owner.Seq, language)
	}
	return s.store.SetWorkspaceLanguage(ctx, v.Workspace.Seq, language)
}

func (s *Service) newWorkspace(field, name string, p Preferences) (model.Workspace, error) {
	w := model.Workspace{
		ID: ident.New("wsp", s.clock.Now()), Name: tidyName(name), NameKey: nameKey(name), Language: model.Portuguese, CreatedAt: s.now(),
	}
	err := errors.Join(input.RequireText(field, w.Name, MaxNameLength), p.applyTo(&w))
	return w, err
}

func tidyName(name string) string {
	return norm.NFC.String(strings.Join(strings.Fields(input.Trim(name)), " "))
}

func nameKey(name string) string { return cases.Fold().String(tidyName(name)) }

// CreateWorkspace adds a workspace that has no owner, for a platform's customer.
func (s *Service) CreateWorkspace(ctx context.Context, name string, p Preferences) (model.Workspace, error) {
	w, err := s.newWorkspace("name", name, p)
	if err != nil {
		return w, err
	}
	saved, err := s.store.CreateWorkspace(ctx, w)
	if errors.Is(err, model.ErrNameTaken) {
		err = problem.Taken.At("name", w.Name)
	}
	return saved, err
}

// WorkspaceByName finds a workspace whatever the letter case of its name.
func (s *Service) WorkspaceByName(ctx context.Context, name string) (model.Workspace, error) {
	w, err := s.store.WorkspaceByName(ctx, nameKey(name))
	if errors.Is(err, model.ErrNotFound) {
		err = problem.NoSuchWorkspace.At("workspace", name)
	}
	return w, err
}

// CleanEmail returns an address in the one form that is stored and compared.
func CleanEmail(field, typed string) (string, error) {
	typed = input.Trim(typed)
	if err := input.RequireText(field, typed, maxEmailLength); err != nil {
		return "", err
	}
	address, err := mail.ParseAddress(typed)
	if err != nil || strings.ContainsAny(address.Address, " \",;<>") {
		return "", problem.BadEmail.At(field)
	}
	return strings.ToLower(address.Address), nil
}
