package access

import (
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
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
	// ManageDestinations covers creating, editing, testing, resuming and deleting.
	ManageDestinations Permission = "manage destinations"
	PauseDestinations  Permission = "pause destinations"
	// ReadAddresses covers a destination's whole address, which may be a credential, and previews of its requests.
	ReadAddresses Permission = "read addresses"
	// ReadSecrets covers seeing a signing secret and signing with it, and RotateSecrets changing it.
	ReadSecrets   Permission = "read secrets"
	RotateSecrets Permission = "rotate secrets"
	// MakeKeys is needed for any new API key, beside the permission for its scope.
	MakeKeys Permission = "make keys"
	// ManageReadKeys covers API keys of the read scope, and ManageWriteKeys all others.
	ManageReadKeys  Permission = "manage read keys"
	ManageWriteKeys Permission = "manage write keys"
	// MakeFullKeys is only for actors who may erase and read the audit log, because a full key can do both.
	MakeFullKeys Permission = "make full keys"
	// ChangePreferences covers the workspace's time zone and alert address.
	ChangePreferences Permission = "change preferences"
	RenameWorkspace   Permission = "rename workspace"
	// ManagePeople covers seeing the team, removing members and withdrawing invitations.
	ManagePeople Permission = "manage people"
	// AdmitPeople covers inviting, roles and the rule on two-factor sign-in.
	AdmitPeople Permission = "admit people"
	// ReadAuditLog covers the whole log. A destination's own part of it goes with ReadDeliveries.
	ReadAuditLog Permission = "read audit log"
	// Erase covers removing an object with all its events.
	Erase Permission = "erase"
)

// The permissions over oneself.
const (
	ChooseLanguage Permission = "choose language"
	// OpenAccount covers the pages of the account and of alerts. Saving needs ManageOwnAccount or ChangePreferences.
	OpenAccount Permission = "open account"
	// ManageOwnAccount covers one's password, two-factor sign-in, sign-ins and alerts, and joining and leaving teams.
	ManageOwnAccount Permission = "manage own account"
)

// The permissions over the whole installation.
const (
	// ManageWorkspaces covers creating, finding and changing them, and so acting in any of them.
	ManageWorkspaces Permission = "manage workspaces"
	DeleteWorkspaces Permission = "delete workspaces"
	// HandleEmergencies covers holding all sending, a workspace's brakes, recalls and mass recoveries.
	HandleEmergencies Permission = "handle emergencies"
	// MakePortalLinks lets a customer into a workspace without an account, and ends such sign-ins.
	MakePortalLinks Permission = "make portal links"
	// ManageAccounts covers adding members without an invitation, and resetting how anyone signs in.
	ManageAccounts Permission = "manage accounts"
	// WatchInstallation covers the incidents and the backlog of all workspaces, and finding one.
	WatchInstallation Permission = "watch the installation"
	// EnterWorkspaces lets an operator into a customer's workspace, with the role that they have in the built-in one.
	EnterWorkspaces Permission = "enter workspaces"
)

// IsInstallationWide reports whether the permission is used without naming a workspace to act in.
func (p Permission) IsInstallationWide() bool {
	wide := []Permission{
		ManageWorkspaces, DeleteWorkspaces, HandleEmergencies, MakePortalLinks, ManageAccounts, WatchInstallation,
		EnterWorkspaces,
	}
	return slices.Contains(wide, p)
}

// principal is a kind of actor, in as much detail as the grants need.
type principal struct {
	kind       model.ActorKind
	role       model.Role
	scope      model.Scope
	isReadOnly bool
	// isOperator is for a member of the built-in workspace. Without a role, it stands for any of them.
	isOperator bool
}

var (
	owner     = principal{kind: model.ByMember, role: model.RoleOwner}
	developer = principal{kind: model.ByMember, role: model.RoleDeveloper}
	support   = principal{kind: model.ByMember, role: model.RoleSupport}
	// nonMember is signed in, but is no member of the workspace or lacks the two-factor sign-in that it requires.
	nonMember         = principal{kind: model.ByMember}
	portal            = principal{kind: model.ByPortal}
	portalReader      = principal{kind: model.ByPortal, isReadOnly: true}
	operator          = principal{isOperator: true}
	ownerOperator     = principal{isOperator: true, role: model.RoleOwner}
	developerOperator = principal{isOperator: true, role: model.RoleDeveloper}
	fullKey           = principal{kind: model.ByKey, scope: model.ScopeFull}
	manageKey         = principal{kind: model.ByKey, scope: model.ScopeManage}
	publishKey        = principal{kind: model.ByKey, scope: model.ScopePublish}
	readKey           = principal{kind: model.ByKey, scope: model.ScopeRead}
	platform          = principal{kind: model.ByPlatform}
	commandLine       = principal{kind: model.ByCommandLine}
)

// grants says who has each permission. A portal visitor's objects belong to the platform, so that visitor can neither
// publish nor make a key that could.
var grants = map[Permission][]principal{
	ReadEvents: {
		owner, developer, support, portal, portalReader, platform, fullKey, manageKey, publishKey, readKey,
	},
	Publish:            {owner, developer, platform, fullKey, manageKey, publishKey},
	ReadDeliveries:     {owner, developer, support, portal, portalReader, platform, fullKey, manageKey},
	Resend:             {owner, developer, support, portal, platform, fullKey, manageKey},
	Export:             {owner, developer, portal},
	ManageDestinations: {owner, developer, portal, platform, fullKey, manageKey},
	PauseDestinations:  {owner, developer, portal, platform, fullKey, manageKey},
	ReadAddresses:      {owner, developer, portal, platform, fullKey, manageKey},
	ReadSecrets:        {owner, developer, portal, platform, fullKey, manageKey},
	RotateSecrets:      {owner, developer, portal, platform, fullKey, manageKey},
	MakeKeys:           {owner, developer, portal, platform, commandLine},
	ManageReadKeys:     {owner, developer, portal, platform, commandLine},
	ManageWriteKeys:    {owner, developer, platform, commandLine},
	MakeFullKeys:       {owner, platform, commandLine},
	ChangePreferences:  {owner, portal},
	RenameWorkspace:    {owner},
	ManagePeople:       {owner, commandLine},
	AdmitPeople:        {owner, commandLine},
	ReadAuditLog:       {owner, platform, fullKey},
	Erase:              {owner, platform, fullKey},
	ChooseLanguage:     {owner, developer, support, nonMember, portal, portalReader},
	OpenAccount:        {owner, developer, support, nonMember, portal},
	ManageOwnAccount:   {owner, developer, support, nonMember},
	ManageWorkspaces:   {platform, commandLine},
	DeleteWorkspaces:   {ownerOperator, platform},
	HandleEmergencies:  {ownerOperator, developerOperator, platform, commandLine},
	MakePortalLinks:    {platform},
	ManageAccounts:     {commandLine},
	WatchInstallation:  {operator, platform},
	EnterWorkspaces:    {operator},
}

// isDisabledInBuiltIn reports whether the actor is in the built-in workspace and the permission is disabled there. That
// workspace has only Arauto's own events, which the platform's systems must be able to trust.
func isDisabledInBuiltIn(actor model.Actor, permission Permission) bool {
	return actor.WorkspaceSeq == model.PlatformSeq && (permission == Publish || permission == RenameWorkspace)
}

// withheldBySuspension are the permissions that a suspended workspace's own keys and people lose. They can still read,
// publish, erase, and shut things and people out.
var withheldBySuspension = []Permission{
	Resend, ManageDestinations, RotateSecrets, MakeKeys, AdmitPeople, ChangePreferences, RenameWorkspace,
}

func isWithheldBySuspension(actor model.Actor, permission Permission) bool {
	isCustomer := actor.Kind == model.ByMember || actor.Kind == model.ByPortal || actor.Kind == model.ByKey
	return actor.Brakes.IsSuspended && isCustomer && slices.Contains(withheldBySuspension, permission)
}

func isGranted(actor model.Actor, permission Permission) bool {
	granted := grants[permission]
	who := principal{kind: actor.Kind, role: actor.Role, scope: actor.Scope, isReadOnly: actor.IsReadOnly}
	if actor.Kind == model.ByOperator {
		who.kind = model.ByMember
	}
	if slices.Contains(granted, who) {
		return true
	}
	isOperator := actor.Kind == model.ByMember && actor.WorkspaceSeq == model.PlatformSeq && actor.Role != ""
	withRole := principal{isOperator: true, role: actor.Role}
	return isOperator && (slices.Contains(granted, operator) || slices.Contains(granted, withRole))
}

// Allows reports whether the actor has a permission.
func Allows(actor model.Actor, permission Permission) bool {
	return isGranted(actor, permission) &&
		!isDisabledInBuiltIn(actor, permission) && !isWithheldBySuspension(actor, permission)
}

// Check returns nil if the actor has a permission, and otherwise a problem worded for that kind of actor.
func Check(actor model.Actor, permission Permission) error {
	switch {
	case Allows(actor, permission):
		return nil
	case isDisabledInBuiltIn(actor, permission):
		return problem.NotInBuiltIn.New()
	case isGranted(actor, permission):
		return problem.WorkspaceSuspended.New()
	case actor.Kind == model.ByKey && permission.IsInstallationWide():
		return problem.PlatformOnly.New()
	case actor.Kind == model.ByKey:
		return problem.WrongScope.New(string(actor.Scope))
	case actor.Kind == model.ByPortal:
		return problem.PortalLimited.New()
	case actor.IsPerson() && permission.IsInstallationWide() && !isGranted(actor, WatchInstallation):
		return problem.OperatorsOnly.New()
	case actor.IsPerson() && actor.Role != "":
		return problem.BeyondRole.New()
	}
	return problem.NotAllowed.New()
}

// ForKeys returns the permission that it takes to see or revoke keys of a scope.
func ForKeys(scope model.Scope) Permission {
	if scope == model.ScopeRead {
		return ManageReadKeys
	}
	return ManageWriteKeys
}

// ForNewKeys returns the permission that it takes to make a key of a scope. No key may do more than its maker.
func ForNewKeys(scope model.Scope) Permission {
	if scope == model.ScopeFull {
		return MakeFullKeys
	}
	return ForKeys(scope)
}

// KeyScopes returns the scopes of the keys that the actor may make, the widest first.
func KeyScopes(actor model.Actor) []model.Scope {
	return slices.DeleteFunc(slices.Clone(model.Scopes), func(scope model.Scope) bool {
		return !Allows(actor, MakeKeys) || !Allows(actor, ForNewKeys(scope))
	})
}

// AudienceOf returns how much of a destination's addresses the actor may see.
func AudienceOf(actor model.Actor) endpoint.Audience {
	if Allows(actor, ReadAddresses) {
		return endpoint.Editor
	}
	return endpoint.AudiencePublic
}
