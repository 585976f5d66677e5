package model

import "strings"

// Scope is how much an API key may do.
type Scope string

// The scopes.
const (
	ScopeFull    Scope = "full"
	ScopePublish Scope = "publish"
	ScopeRead    Scope = "read"
)

// Scopes lists every scope, from the widest to the narrowest.
var Scopes = []Scope{ScopeFull, ScopePublish, ScopeRead}

// Key is an API key, without its token.
type Key struct {
	ID           string
	WorkspaceSeq int64
	Name         string
	Scope        Scope
	// Hint is the token's last characters, by which an owner recognises it.
	Hint      string
	CreatedAt Millis
}

// Actor returns the key's holder as someone who acts in its workspace.
func (k Key) Actor() Actor {
	label := strings.TrimSpace(k.Name + " …" + k.Hint)
	return Actor{Kind: ByKey, WorkspaceSeq: k.WorkspaceSeq, Name: label, Scope: k.Scope}
}
