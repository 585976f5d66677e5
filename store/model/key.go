package model

import "strings"

// Scope is how much an API key may do.
type Scope string

// The scopes.
const (
	ScopeFull    Scope = "full"
	ScopeManage  Scope = "manage"
	ScopePublish Scope = "publish"
	ScopeRead    Scope = "read"
)

// Scopes lists every scope, from the widest to the narrowest.
var Scopes = []Scope{ScopeFull, ScopeManage, ScopePublish, ScopeRead}

// Key is an API key, without its token.
type Key struct {
	Seq          int64
	ID           string
	WorkspaceSeq int64
	Name         string
	Scope        Scope
	// Hint is the token's last characters, by which an owner recognises it.
	Hint string
	// Creator holds a kind, a name and, for a member, PersonSeq. It is zero for a key of the first release.
	Creator Actor
	// ExceedsCreatorRole marks a full key made by a person who is not currently an owner. Only lists set it.
	ExceedsCreatorRole bool
	CreatedAt          Millis
	// LastUsedAt is accurate to about a minute.
	LastUsedAt Millis
	// Brakes are those of its workspace. Only finding a key by its token sets them.
	Brakes Brakes
}

// Position returns the key's place in a list.
func (k Key) Position() Position { return Position{At: k.CreatedAt, Seq: k.Seq} }

func (k Key) label() string { return strings.TrimSpace(k.Name + " …" + k.Hint) }

// Actor returns the key's holder as someone who acts in its workspace.
func (k Key) Actor() Actor {
	return Actor{Kind: ByKey, WorkspaceSeq: k.WorkspaceSeq, Name: k.label(), Scope: k.Scope, Brakes: k.Brakes}
}

// Target returns the key as the audit log names it.
func (k Key) Target() Target { return Target{Kind: TargetKey, ID: k.ID, Name: k.label()} }
