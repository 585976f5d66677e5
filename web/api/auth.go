package api

import (
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// authorize authenticates the caller, checks the permission, and returns the actor in the request's workspace.
func (a *api) authorize(r *http.Request, needs access.Permission) (model.Actor, error) {
	if needs.IsInstallationWide() && a.PlatformToken == "" {
		return model.Actor{}, problem.NotFound.New()
	}
	actor, err := a.identify(r)
	if err != nil {
		return model.Actor{}, err
	}
	if err := access.Check(actor, needs); err != nil {
		return model.Actor{}, err
	}
	named := r.Header.Get(account.WorkspaceHeader)
	// Whoever names a customer expects to stop or resend for that one alone.
	if needs == access.HandleEmergencies && named != "" && named != model.PlatformExternalID {
		return model.Actor{}, problem.ForAllWorkspaces.At(account.WorkspaceHeader)
	}
	if needs.IsInstallationWide() {
		return actor, nil
	}
	return a.Accounts.ActIn(r.Context(), actor, named)
}

// identify returns the actor that the request's bearer token belongs to.
func (a *api) identify(r *http.Request) (model.Actor, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return model.Actor{}, problem.BadKey.New()
	}
	token = strings.TrimSpace(token)
	if a.isPlatformToken(token) {
		return model.Platform(), nil
	}
	key, err := a.Accounts.KeyByToken(r.Context(), token)
	if err != nil {
		return model.Actor{}, err
	}
	return key.Actor(), nil
}

// isPlatformToken compares hashes in constant time, so timing reveals nothing about the token, not even its length.
func (a *api) isPlatformToken(token string) bool {
	return a.PlatformToken != "" && subtle.ConstantTimeCompare(ident.Hash(token), ident.Hash(a.PlatformToken)) == 1
}
