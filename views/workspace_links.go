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

// WorkspaceParameter names, in a page's query, the workspace that the page is of.
const WorkspaceParameter = "workspace"

// InWorkspace returns an address of the dashboard that leads into the workspace with this id.
// One that names a workspace already stays as it is, as does one that is of no workspace.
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

// Address returns path as it must be written to stay in the page's workspace.
func (f *Frame) Address(path string) string { return InWorkspace(path, f.workspaceForLinks()) }

// addressAttributes hold URLs. The script stores a list's selected rows under its data-list.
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
	// A browser replaces the query of a GET form's address by the form's fields.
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
