package api

import (
	"crypto/subtle"
	"errors"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// access is what a route needs. Each level includes those before it.
type access int

const (
	reading access = iota
	publishing
	managing
	platform
)

var granted = map[model.Scope]access{model.ScopeRead: reading, model.ScopePublish: publishing, model.ScopeFull: managing}

const workspaceHeader = "X-Hubfy-Workspace-Id"

func (a *api) authorize(c echo.Context, needs access) (model.Actor, error) {
	r := c.Request()
	if needs == platform && a.PlatformToken == "" {
		return model.Actor{}, problem.NotFound.New()
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if token = strings.TrimSpace(token); !strings.EqualFold(scheme, "Bearer") {
		return model.Actor{}, problem.BadKey.New()
	}
	if a.PlatformToken != "" && subtle.ConstantTimeCompare(ident.Hash(token), ident.Hash(a.PlatformToken)) == 1 {
		if needs == platform {
			return model.Actor{Kind: model.ByPlatform}, nil
		}
		w, err := a.namedWorkspace(c)
		return model.Actor{WorkspaceSeq: w.Seq, Kind: model.ByPlatform}, err
	}
	key, err := a.Accounts.KeyByToken(r.Context(), token)
	by := model.Actor{WorkspaceSeq: key.WorkspaceSeq, Kind: model.ByKey, Name: strings.TrimSpace(key.Name + " …" + key.Hint)}
	switch {
	case err != nil:
		return by, err
	case needs == platform:
		return by, problem.PlatformOnly.New()
	case granted[key.Scope] < needs:
		return by, problem.WrongScope.New(string(key.Scope))
	case r.Header.Get(workspaceHeader) != "":
		// Ignoring it would quietly put an event into another workspace than was meant.
		if w, err := a.namedWorkspace(c); err != nil || w.Seq == key.WorkspaceSeq {
			return by, err
		}
		return by, problem.NoSuchWorkspace.At(workspaceHeader, r.Header.Get(workspaceHeader))
	}
	return by, nil
}

func (a *api) namedWorkspace(c echo.Context) (model.Workspace, error) {
	id := c.Request().Header.Get(workspaceHeader)
	if err := input.RequireText(workspaceHeader, id, 100); err != nil {
		return model.Workspace{}, err
	}
	w, err := a.Service.Store.WorkspaceByID(c.Request().Context(), id)
	if errors.Is(err, model.ErrNotFound) {
		err = problem.NoSuchWorkspace.At(workspaceHeader, id)
	}
	return w, err
}
