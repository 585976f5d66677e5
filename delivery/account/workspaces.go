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

// CreateWorkspace adds a workspace that has no owner, for a platform's customer. If a workspace already has the
// external id, it is returned unchanged and created is false.
func (s *Service) CreateWorkspace(
	ctx context.Context, actor model.Actor, fields WorkspaceFields,
) (saved model.Workspace, created bool, err error) {
	if err := access.Check(actor, access.ManageWorkspaces); err != nil {
		return model.Workspace{}, false, err
	}
	if fields.Name == nil {
		fields.Name = new("")
	}
	w := s.blankWorkspace()
	if err := fields.applyTo(&w); err != nil {
		return model.Workspace{}, false, err
	}
	saved, err = s.people.CreateWorkspace(ctx, actor, w)
	return saved, saved.ID == w.ID, takenProblem(err, w)
}

// WorkspaceByID finds a workspace by its id or its external id.
func (s *Service) WorkspaceByID(ctx context.Context, actor model.Actor, id string) (model.Workspace, error) {
	if err := access.Check(actor, access.ManageWorkspaces); err != nil {
		return model.Workspace{}, err
	}
	return s.people.WorkspaceByID(ctx, id)
}

// EditWorkspace changes the given fields of a workspace, which is named by its id or its external id.
func (s *Service) EditWorkspace(
	ctx context.Context, actor model.Actor, id string, fields WorkspaceFields,
) (model.Workspace, error) {
	found, err := s.WorkspaceByID(ctx, actor, id)
	if err != nil {
		return model.Workspace{}, err
	}
	if found.IsPlatform() && (fields.Name != nil || fields.ExternalID != nil) {
		return model.Workspace{}, problem.BuiltInWorkspace.New()
	}
	return s.editWorkspace(ctx, actor, found, fields)
}

func (s *Service) editWorkspace(
	ctx context.Context, actor model.Actor, found model.Workspace, fields WorkspaceFields,
) (edited model.Workspace, err error) {
	err = s.people.ChangeWorkspace(ctx, actor.In(found), s.now(), func(w *model.Workspace) error {
		err := fields.applyTo(w)
		edited = *w
		return err
	})
	if err == nil && edited.Brakes != found.Brakes {
		// A cached key has its workspace's brakes.
		waitForKeyCaches()
	}
	return edited, takenProblem(err, edited)
}

// DeleteWorkspace shuts everyone out of a workspace and stops its deliveries, by the
// time that it returns. Its data is then erased in the background.
func (s *Service) DeleteWorkspace(ctx context.Context, actor model.Actor, id string) (model.Workspace, error) {
	if err := access.Check(actor, access.DeleteWorkspaces); err != nil {
		return model.Workspace{}, err
	}
	w, err := s.people.WorkspaceByID(ctx, id)
	if err != nil {
		return model.Workspace{}, err
	}
	if w.IsPlatform() {
		return model.Workspace{}, problem.BuiltInWorkspace.New()
	}
	if err := s.store.DeleteWorkspace(ctx, actor, w.Seq, s.now()); err != nil {
		return model.Workspace{}, err
	}
	waitForKeyCaches()
	return w, nil
}

// takenProblem translates the store's refusal of a duplicate name or external id.
func takenProblem(err error, w model.Workspace) error {
	switch {
	case errors.Is(err, model.ErrNameTaken):
		return problem.Taken.At("name", w.Name)
	case errors.Is(err, model.ErrExternalIDTaken):
		return problem.Taken.At("external_id", w.ExternalID)
	}
	return err
}

func (s *Service) blankWorkspace() model.Workspace {
	return model.Workspace{
		ID:             ident.New("wsp", s.clock.Now()),
		TimeZone:       DefaultTimeZone,
		Language:       model.Portuguese,
		FollowsBrowser: true,
		CreatedAt:      s.now(),
	}
}

func setName(w *model.Workspace, field, name string) error {
	w.Name = normalizeName(name)
	w.NameKey = nameKey(name)
	return input.RequireText(field, w.Name, MaxNameLength)
}

// normalizeName leaves one space between words, and writes each accented letter in one way.
func normalizeName(name string) string {
	words := strings.Fields(input.Trim(name))
	return norm.NFC.String(strings.Join(words, " "))
}

func nameKey(name string) string { return cases.Fold().String(normalizeName(name)) }

// IsNameOf reports whether a typed name is the workspace's, in any letter case.
func IsNameOf(w model.Workspace, typed string) bool { return nameKey(typed) == nameKey(w.Name) }

// Workspaces lists the customers' workspaces.
func (s *Service) Workspaces(
	ctx context.Context, actor model.Actor, page model.Page,
) (model.List[model.Workspace], error) {
	if err := access.Check(actor, access.ManageWorkspaces); err != nil {
		return model.List[model.Workspace]{}, err
	}
	return s.people.Workspaces(ctx, page)
}

// workspaceID matches what is surely meant as an id, and so must not become the name of a new workspace.
var workspaceID = regexp.MustCompile(`^wsp_[0-9a-f]{32}$`)

// FindWorkspace finds the one workspace that has this id or external id, or this name in any letter case.
func (s *Service) FindWorkspace(ctx context.Context, actor model.Actor, nameOrID string) (model.Workspace, error) {
	if err := access.Check(actor, access.ManageWorkspaces); err != nil {
		return model.Workspace{}, err
	}
	found, err := s.people.WorkspacesByNameOrID(ctx, input.Trim(nameOrID), nameKey(nameOrID))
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
		described = append(described, describe(w))
	}
	return model.Workspace{}, problem.SeveralWorkspaces.At("workspace", nameOrID, strings.Join(described, ", "))
}

func describe(w model.Workspace) string {
	switch {
	case w.IsPlatform():
		return w.ID + " (the built-in workspace of operators)"
	case w.ExternalID != "":
		return fmt.Sprintf("%s (%s, external id %s)", w.ID, w.Name, w.ExternalID)
	}
	return fmt.Sprintf("%s (%s)", w.ID, w.Name)
}

// ActIn returns the actor, acting in the workspace that a request names by its id or its external id.
//
// An actor who has a workspace may leave the id out. Naming another one is refused
// and not ignored, or an event would quietly go elsewhere than was meant.
func (s *Service) ActIn(ctx context.Context, actor model.Actor, id string) (model.Actor, error) {
	if id == "" && actor.WorkspaceSeq != 0 {
		return actor, nil
	}
	if err := input.RequireText(WorkspaceHeader, id, maxExternalIDLength); err != nil {
		return model.Actor{}, err
	}
	w, err := s.people.WorkspaceByID(ctx, id)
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
