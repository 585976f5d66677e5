package api

import (
	"crypto/subtle"
	"errors"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store"
)

// access is what a route needs. Each level includes those before it.
type access int

const (
	reading access = iota
	publishing
	managing
	platform
)

var granted = map[store.Scope]access{store.ScopeRead: reading, store.ScopePublish: publishing, store.ScopeFull: managing}

const workspaceHeader = "X-Hubfy-Workspace-Id"

func (a *api) authorize(c echo.Context, needs access) (store.Actor, error) {
	r := c.Request()
	if needs == platform && a.PlatformToken == "" {
		return store.Actor{}, problem.NotFound.New()
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if token = strings.TrimSpace(token); !strings.EqualFold(scheme, "Bearer") {
		return store.Actor{}, problem.BadKey.New()
	}
	if a.PlatformToken != "" && subtle.ConstantTimeCompare(ident.Hash(token), ident.Hash(a.PlatformToken)) == 1 {
		if needs == platform {
			return store.Actor{Kind: store.ByPlatform}, nil
		}
		w, err := a.namedWorkspace(c)
		return store.Actor{Workspace: w.Seq, Kind: store.ByPlatform}, err
	}
	key, err := a.Accounts.KeyByToken(r.Context(), token)
	by := store.Actor{Workspace: key.WorkspaceSeq, Kind: store.ByKey, Name: strings.TrimSpace(key.Name + " …" + key.Hint)}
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

func (a *api) namedWorkspace(c echo.Context) (store.Workspace, error) {
	id := c.Request().Header.Get(workspaceHeader)
	if err := problem.RequireText(workspaceHeader, id, 100); err != nil {
		return store.Workspace{}, err
	}
	w, err := a.Service.Store.WorkspaceByID(c.Request().Context(), id)
	if errors.Is(err, store.ErrNotFound) {
		err = problem.NoSuchWorkspace.At(workspaceHeader, id)
	}
	return w, err
}
