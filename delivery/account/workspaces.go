package account

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// WorkspaceHeader is where an API request names a workspace. Problems with that id are reported under this name.
const WorkspaceHeader = "X-Hubfy-Workspace-Id"

// CreateWorkspace adds a workspace that has no owner, for a platform's customer.
func (s *Service) CreateWorkspace(
	ctx context.Context, actor model.Actor, name string, preferences Preferences,
) (model.Workspace, error) {
	if err := access.Check(actor, access.ManageWorkspaces); err != nil {
		return model.Workspace{}, err
	}
	w, err := s.newWorkspace("name", name, preferences)
	if err != nil {
		return model.Workspace{}, err
	}
	saved, err := s.store.CreateWorkspace(ctx, w)
	if errors.Is(err, model.ErrNameTaken) {
		return model.Workspace{}, problem.Taken.At("name", w.Name)
	}
	return saved, err
}

// newWorkspace reports a problem with the name at nameField.
func (s *Service) newWorkspace(nameField, name string, preferences Preferences) (model.Workspace, error) {
	w := model.Workspace{
		ID:             ident.New("wsp", s.clock.Now()),
		Language:       model.Portuguese,
		FollowsBrowser: true,
		CreatedAt:      s.now(),
	}
	nameErr := setName(&w, nameField, name)
	preferencesErr := preferences.applyTo(&w)
	return w, errors.Join(nameErr, preferencesErr)
}

func setName(w *model.Workspace, field, name string) error {
	w.Name = tidyName(name)
	w.NameKey = nameKey(name)
	return input.RequireText(field, w.Name, MaxNameLength)
}

// tidyName leaves one space between words, and writes each accented letter in one way.
func tidyName(name string) string {
	words := strings.Fields(input.Trim(name))
	return norm.NFC.String(strings.Join(words, " "))
}

func nameKey(name string) string { return cases.Fold().String(tidyName(name)) }

// Workspaces lists all workspaces.
func (s *Service) Workspaces(
	ctx context.Context, actor model.Actor, page model.Page,
) (model.List[model.Workspace], error) {
	if err := access.Check(actor, access.ManageWorkspaces); err != nil {
		return model.List[model.Workspace]{}, err
	}
	return s.store.Workspaces(ctx, page)
}

// workspaceID matches what is surely meant as an id, and so must not become the name of a new workspace.
var workspaceID = regexp.MustCompile(`^wsp_[0-9a-f]{32}$`)

// FindWorkspace finds the one workspace that has this id, or this name in any letter case.
func (s *Service) FindWorkspace(ctx context.Context, actor model.Actor, nameOrID string) (model.Workspace, error) {
	if err := access.Check(actor, access.ManageWorkspaces); err != nil {
		return model.Workspace{}, err
	}
	found, err := s.store.WorkspacesCalled(ctx, tidyName(nameOrID), nameKey(nameOrID))
	switch {
	case err != nil:
		return model.Workspace{}, err
	case len(found) == 0:
		return model.Workspace{}, problem.NoSuchWorkspace.At("workspace", nameOrID)
	case len(found) == 1:
		return found[0], nil
	}
	var described []string
	for _, w := range found {
		described = append(described, fmt.Sprintf("%s (%s)", w.ID, w.Name))
	}
	return model.Workspace{}, problem.SeveralWorkspaces.At("workspace", nameOrID, strings.Join(described, ", "))
}

// ActIn returns the actor, acting in the workspace that a request names by its id.
//
// An actor who has a workspace may leave the id out. Naming another one is refused
// and not ignored, or an event would quietly go elsewhere than was meant.
func (s *Service) ActIn(ctx context.Context, actor model.Actor, id string) (model.Actor, error) {
	if id == "" && actor.WorkspaceSeq != 0 {
		return actor, nil
	}
	if err := input.RequireText(WorkspaceHeader, id, MaxNameLength); err != nil {
		return model.Actor{}, err
	}
	w, err := s.store.WorkspaceByID(ctx, id)
	if err != nil && !errors.Is(err, model.ErrNotFound) {
		return model.Actor{}, err
	}
	found := err == nil
	mayEnter := w.Seq == actor.WorkspaceSeq || access.Allows(actor, access.ManageWorkspaces)
	if !found || !mayEnter {
		return model.Actor{}, problem.NoSuchWorkspace.At(WorkspaceHeader, id)
	}
	return actor.In(w), nil
}
