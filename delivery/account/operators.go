package account

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
)

// SearchWorkspaces lists the customers' workspaces whose id is the typed text, or whose name or external id contains
// it, ignoring letter case and accents. A blank text finds all.
func (s *Service) SearchWorkspaces(
	ctx context.Context, actor model.Actor, typed string, page model.Page,
) (model.List[model.Workspace], error) {
	if err := access.Check(actor, access.WatchInstallation); err != nil {
		return model.List[model.Workspace]{}, err
	}
	text := input.TrimPunctuation(typed)
	wanted := input.Fold([]byte(normalizeName(text)))
	isWanted := func(name, id, externalID string) bool {
		return strings.EqualFold(id, text) || bytes.Contains(input.Fold([]byte(name+"\n"+externalID)), wanted)
	}
	list, err := s.people.WorkspacesMatching(ctx, page, isWanted)
	if err != nil || text == "" || page.After != (model.Position{}) {
		return list, err
	}
	// An id such as 42 is a substring of hundreds of others, so an exact match comes first.
	exact, err := s.people.WorkspaceByID(ctx, text)
	if errors.Is(err, model.ErrNotFound) || exact.IsPlatform() {
		return list, nil
	}
	others := slices.DeleteFunc(list.Rows, func(w model.Workspace) bool { return w.Seq == exact.Seq })
	list.Rows = slices.Insert(others, 0, exact)
	return list, err
}

// EnterWorkspace lets an operator into a workspace for some hours, and returns it. The visit goes into the workspace's
// audit log, unless they are in its team and so need no operator's rights there.
func (s *Service) EnterWorkspace(ctx context.Context, actor model.Actor, id string) (model.Workspace, error) {
	if err := access.Check(actor, access.EnterWorkspaces); err != nil {
		return model.Workspace{}, err
	}
	w, err := s.people.WorkspaceByID(ctx, id)
	if err != nil {
		return model.Workspace{}, err
	}
	_, err = s.people.MemberByEmail(ctx, w.Seq, actor.Name)
	if !errors.Is(err, model.ErrNotFound) {
		return w, err
	}
	actor.Kind = model.ByOperator
	return w, s.people.EnterWorkspace(ctx, actor.In(w), s.now())
}
