package model

// ActorKind is the way in which someone reached Arauto.
type ActorKind string

// The kinds of actor. They are stored and are part of the API, so their values never change.
const (
	ByMember ActorKind = "member"
	// ByOperator is a member of the built-in workspace who has entered a customer's workspace.
	ByOperator    ActorKind = "operator"
	ByPortal      ActorKind = "portal"
	ByKey         ActorKind = "key"
	ByPlatform    ActorKind = "platform"
	ByCommandLine ActorKind = "command_line"
	ByArauto      ActorKind = "arauto"
)

// Actor is who asks for an operation. The zero Actor is an anonymous client, who may do nothing.
type Actor struct {
	Kind ActorKind
	// WorkspaceSeq is where the actor acts. It is 0 for the platform and the
	// command line until they name a workspace.
	WorkspaceSeq int64
	// Name is a person's e-mail, a key's label, or what the platform calls a portal visitor.
	Name string
	// PersonSeq and Role are set for a person alone, Scope for a key, and IsReadOnly for a portal visitor.
	PersonSeq  int64
	Role       Role
	Scope      Scope
	IsReadOnly bool
	// Brakes are those of the workspace, as they were when the request was authorized.
	Brakes Brakes
}

// IsPerson reports whether the actor has signed in to an account.
func (a Actor) IsPerson() bool { return a.Kind == ByMember || a.Kind == ByOperator }

// Platform returns the holder of the platform token.
func Platform() Actor { return Actor{Kind: ByPlatform} }

// CommandLine returns the actor who runs the arauto command on the installation's storage.
func CommandLine() Actor { return Actor{Kind: ByCommandLine} }

// Arauto returns the actor that the audit log names for the server's automatic actions. It has no permissions.
func Arauto() Actor { return Actor{Kind: ByArauto} }

// In returns the actor, acting in a workspace.
func (a Actor) In(w Workspace) Actor {
	a.WorkspaceSeq = w.Seq
	a.Brakes = w.Brakes
	return a
}

// AsShownTo returns the actor as reader may see them. It hides a person's e-mail address, which is their sign-in
// name, from portal visitors.
func (a Actor) AsShownTo(reader Actor) Actor {
	if a.IsPerson() && reader.Kind == ByPortal {
		a.Name = ""
	}
	return a
}
