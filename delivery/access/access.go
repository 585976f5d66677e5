// Package access is the one place that says who may do what. An operation on behalf of someone
// asks it before acting, routes ask it before reading a request's body, and pages ask it
// what to offer. Where an actor may act is not its concern: that is the actor's workspace.
package access

import (
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Permission is a group of operations that are granted together.
type Permission string

// The permissions within a workspace.
const (
	// ReadEvents covers events, objects and the catalog.
	ReadEvents Permission = "read events"
	// Publish covers publishing events, and changing objects, which makes events.
	Publish Permission = "publish"
	// ReadDeliveries covers destinations, with their deliveries, recoveries and activity.
	ReadDeliveries Permission = "read deliveries"
	// Resend covers resending, recovering and cancelling a recovery.
	Resend Permission = "resend"
	// Export covers taking a list of deliveries away as a file.
	Export Permission = "export"
	// ManageDestinations covers creating, editing, testing, pausing and deleting.
	ManageDestinations Permission = "manage destinations"
	// ManageSecrets covers seeing a signing secret, signing with it and rotating it.
	ManageSecrets Permission = "manage secrets"
	// ManageReadKeys covers API keys of the read scope, and ManageWriteKeys all others.
	ManageReadKeys  Permission = "manage read keys"
	ManageWriteKeys Permission = "manage write keys"
	// ChangePreferences covers the language, the time zone and the alert address.
	ChangePreferences Permission = "change preferences"
	ChangeOwnPassword Permission = "change own password"
)

// The permissions over the whole installation.
const (
	// ManageWorkspaces covers creating, listing and finding them, and so acting in any of them.
	ManageWorkspaces Permission = "manage workspaces"
	// MakePortalLinks lets a customer into a workspace without an account.
	MakePortalLinks Permission = "make portal links"
	// ManageOwners covers adding owners, setting their passwords and making their links.
	ManageOwners Permission = "manage owners"
)

// IsInstallationWide reports whether the permission is used without naming a workspace to act in.
func (p Permission) IsInstallationWide() bool {
	return p == ManageWorkspaces || p == MakePortalLinks || p == ManageOwners
}

// role is a kind of actor, as finely as the table tells them apart.
type role struct {
	kind  model.ActorKind
	scope model.Scope
}

var (
	owner       = role{kind: model.ByOwner}
	portal      = role{kind: model.ByPortal}
	fullKey     = role{kind: model.ByKey, scope: model.ScopeFull}
	publishKey  = role{kind: model.ByKey, scope: model.ScopePublish}
	readKey     = role{kind: model.ByKey, scope: model.ScopeRead}
	platform    = role{kind: model.ByPlatform}
	commandLine = role{kind: model.ByCommandLine}
)

// table says who has each permission. A portal visitor's objects belong to the
// platform, so that visitor can neither publish nor make a key that could.
var table = map[Permission][]role{
	ReadEvents:         {owner, portal, platform, fullKey, publishKey, readKey},
	Publish:            {owner, platform, fullKey, publishKey},
	ReadDeliveries:     {owner, portal, platform, fullKey},
	Resend:             {owner, portal, platform, fullKey},
	Export:             {owner, portal},
	ManageDestinations: {owner, portal, platform, fullKey},
	ManageSecrets:      {owner, portal, platform, fullKey},
	ManageReadKeys:     {owner, portal, commandLine},
	ManageWriteKeys:    {owner, commandLine},
	ChangePreferences:  {owner, portal},
	ChangeOwnPassword:  {owner},
	ManageWorkspaces:   {platform, commandLine},
	MakePortalLinks:    {platform},
	ManageOwners:       {commandLine},
}

// Allows reports whether the actor has a permission.
func Allows(actor model.Actor, permission Permission) bool {
	return slices.Contains(table[permission], role{kind: actor.Kind, scope: actor.Scope})
}

// Check returns nil if the actor has a permission, and otherwise the refusal that tells that kind of actor why not.
func Check(actor model.Actor, permission Permission) error {
	switch {
	case Allows(actor, permission):
		return nil
	case actor.Kind == model.ByKey && permission.IsInstallationWide():
		return problem.PlatformOnly.New()
	case actor.Kind == model.ByKey:
		return problem.WrongScope.New(string(actor.Scope))
	case actor.Kind == model.ByPortal:
		return problem.PortalLimited.New()
	}
	return problem.NotAllowed.New()
}

// ForKeys returns the permission that it takes to see, create or revoke keys of a scope.
func ForKeys(scope model.Scope) Permission {
	if scope == model.ScopeRead {
		return ManageReadKeys
	}
	return ManageWriteKeys
}

// KeyScopes returns the scopes of the keys that the actor may manage, the widest first.
func KeyScopes(actor model.Actor) []model.Scope {
	return slices.DeleteFunc(slices.Clone(model.Scopes), func(scope model.Scope) bool {
		return !Allows(actor, ForKeys(scope))
	})
}
