package model

import (
	"cmp"
	"slices"
)

// Visitor is someone who is signed in to the dashboard, in the workspace that their request is for.
type Visitor struct {
	// Workspace is zero if the visitor asked for a workspace that is not theirs, or has none.
	Workspace Workspace
	// Person is nil for a portal visitor, who has only Portal.
	Person *Person
	Portal Portal
	Role   Role
	// Memberships starts with the default workspace, which is used when a URL names none.
	Memberships []Membership
	// Entered are the customers' workspaces that an operator is visiting.
	Entered []Workspace
	// IsOperating says that Workspace is in Entered, and that Role is the visitor's role in the built-in workspace.
	IsOperating bool
	SignedInAt  Millis
}

// In returns the visitor in the workspace that has this id. An empty id selects their first workspace, so that a URL
// which names none always means the same workspace.
func (v Visitor) In(workspaceID string) Visitor {
	if v.Person == nil && (workspaceID == "" || workspaceID == v.Workspace.ID) {
		return v
	}
	v.Workspace = Workspace{}
	v.Role = ""
	v.IsOperating = false
	for _, membership := range v.Memberships {
		if workspaceID == "" || workspaceID == membership.Workspace.ID {
			v.Workspace = membership.Workspace
			v.Role = membership.Role
			return v
		}
	}
	entered := slices.IndexFunc(v.Entered, func(w Workspace) bool { return w.ID == workspaceID })
	if entered >= 0 && v.IsOperator() {
		v.Workspace = v.Entered[entered]
		v.Role = v.InPlatform().Role
		v.IsOperating = true
	}
	return v
}

// InPlatform returns the visitor in the built-in workspace if they are a member of it, and otherwise unchanged.
func (v Visitor) InPlatform() Visitor {
	for _, membership := range v.Memberships {
		if membership.Workspace.IsPlatform() {
			return v.In(membership.Workspace.ID)
		}
	}
	return v
}

// IsOperator reports whether the visitor is in the built-in workspace's team, and meets its two-factor rule.
func (v Visitor) IsOperator() bool {
	atHome := v.InPlatform()
	return atHome.Workspace.IsPlatform() && atHome.Person != nil && !atHome.LacksTwoFactor()
}

// HasWorkspace reports whether the visitor is in a workspace.
func (v Visitor) HasWorkspace() bool { return v.Workspace.Seq != 0 }

// LacksTwoFactor reports whether the workspace is closed to the visitor until they set up two-factor sign-in.
func (v Visitor) LacksTwoFactor() bool {
	return v.Person != nil && v.Workspace.RequiresTwoFactor && !v.Person.HasTwoFactor
}

// Actor returns the visitor as someone who acts. A person who has no role here can act only on their own account.
func (v Visitor) Actor() Actor {
	switch {
	case v.Person == nil && !v.HasWorkspace():
		return Actor{}
	case v.Person == nil:
		return Actor{Kind: ByPortal, Name: v.Portal.VisitorName, IsReadOnly: v.Portal.IsReadOnly}.In(v.Workspace)
	}
	actor := Member{Person: *v.Person}.Actor().In(v.Workspace)
	if !v.LacksTwoFactor() {
		actor.Role = v.Role
	}
	if v.IsOperating {
		actor.Kind = ByOperator
	}
	return actor
}

// Language returns the language in which the visitor reads the dashboard.
func (v Visitor) Language() Language {
	if v.Person == nil {
		return cmp.Or(v.Portal.Language, v.Workspace.Language)
	}
	return v.Person.Language
}

// FollowsBrowser reports whether Language is only a default, which the browser's language overrides.
func (v Visitor) FollowsBrowser() bool {
	if v.Person == nil {
		return v.Portal.Language == "" && v.Workspace.FollowsBrowser
	}
	return v.Person.FollowsBrowser
}
