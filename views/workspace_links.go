package views

import (
	"bytes"
	"errors"
	"io"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// WorkspaceParameter is the query parameter that holds the id of a page's workspace.
const WorkspaceParameter = "workspace"

// InWorkspace adds the workspace's id to a dashboard URL. A URL that already names a workspace, or does not depend on
// one, is returned unchanged.
func InWorkspace(address, workspaceID string) string {
	dependsOnWorkspace := strings.HasPrefix(address, "/settings") || address == LanguagePath
	if workspaceID == "" || !dependsOnWorkspace {
		return address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Query().Has(WorkspaceParameter) {
		return address
	}
	query := parsed.Query()
	query.Set(WorkspaceParameter, workspaceID)
	parsed.RawQuery = query.Encode()
	return parsed.String()
}

// WithoutWorkspace returns a page's address without the workspace, as components write it.
func WithoutWorkspace(address *url.URL) *url.URL {
	query := address.Query()
	if !query.Has(WorkspaceParameter) {
		return address
	}
	query.Del(WorkspaceParameter)
	plain := *address
	plain.RawQuery = query.Encode()
	return &plain
}

// workspaceForLinks returns the id that the page's addresses have to carry, or "" for a visitor who has only one
// workspace.
func (f *Frame) workspaceForLinks() string {
	if f.Visitor == nil || f.Visitor.Person != nil && len(f.Visitor.Memberships)+len(f.Visitor.Entered) < 2 {
		return ""
	}
	return f.Visitor.Workspace.ID
}

// Address returns path with the page's workspace added, if the visitor needs that to stay in the workspace.
func (f *Frame) Address(path string) string { return InWorkspace(path, f.workspaceForLinks()) }

// addressAttributes are the attributes that hold URLs. selection.js uses data-list as the key of a list's selection.
var addressAttributes = []string{"href", "action", "hx-get", "hx-post", "data-list"}

// addWorkspaceToLinks returns a page whose links and forms all name a workspace.
func addWorkspaceToLinks(page []byte, workspaceID string) ([]byte, error) {
	var kept bytes.Buffer
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for {
		switch tokens.Next() {
		case html.ErrorToken:
			if errors.Is(tokens.Err(), io.EOF) {
				return kept.Bytes(), nil
			}
			return nil, tokens.Err()
		case html.StartTagToken:
			kept.WriteString(tagInWorkspace(tokens.Token(), workspaceID))
		default:
			kept.Write(tokens.Raw())
		}
	}
}

func tagInWorkspace(tag html.Token, workspaceID string) string {
	// A browser replaces the query of a GET form's action with the form's fields, so add a hidden field instead.
	if tag.Data == "form" && slices.Contains(tag.Attr, html.Attribute{Key: "method", Val: "get"}) {
		field := html.Token{Type: html.StartTagToken, Data: "input", Attr: []html.Attribute{
			{Key: "type", Val: "hidden"}, {Key: "name", Val: WorkspaceParameter}, {Key: "value", Val: workspaceID},
		}}
		return tag.String() + field.String()
	}
	for i, attribute := range tag.Attr {
		if slices.Contains(addressAttributes, attribute.Key) {
			tag.Attr[i].Val = InWorkspace(attribute.Val, workspaceID)
		}
	}
	return tag.String()
}
