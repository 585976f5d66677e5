package views

import (
	"context"
	"net/url"
)

// The dashboard's addresses.
const (
	SignInPath       = "/login"
	ForgotPath       = "/forgot-password"
	AccountPath      = "/settings/account"
	HomePath         = "/settings/developer"
	DestinationsPath = HomePath + "/destinations"
	DeliveriesPath   = HomePath + "/deliveries"
	EventsPath       = HomePath + "/events"
	ObjectsPath      = HomePath + "/objects"
	GuidePath        = HomePath + "/guide"
	SearchPath       = HomePath + "/search"
	KeysPath         = HomePath + "/keys"
)

// DestinationPath is a destination's page.
func DestinationPath(id string) string { return DestinationsPath + "/" + id }

// DeliveryPath is a delivery's page.
func DeliveryPath(id string) string { return DeliveriesPath + "/" + id }

// EventPath is an event's page.
func EventPath(id string) string { return EventsPath + "/" + id }

// KindPath is the list of one kind's objects.
func KindPath(kind string) string { return ObjectsPath + "?kind=" + kind }

// ObjectPath is an object's page. Its id is the publisher's, so it may hold any character.
func ObjectPath(kind, id string) string { return ObjectsPath + "/" + kind + "/" + url.PathEscape(id) }

func queryValue(ctx context.Context, name string) string { return frame(ctx).URL.Query().Get(name) }

// here is the page's own address with one parameter set, or dropped if value is
// empty. It keeps the other filters and goes back to the list's first page.
func here(ctx context.Context, name, value string) string {
	current := frame(ctx).URL
	query := current.Query()
	query.Del("cursor")
	query.Del(name)
	if value != "" {
		query.Set(name, value)
	}
	changed := url.URL{Path: current.Path, RawPath: current.RawPath, RawQuery: query.Encode()}
	return changed.String()
}

// isFiltered reports whether the address narrows the page's list. The range belongs to the chart.
func isFiltered(ctx context.Context) bool {
	for name, values := range frame(ctx).URL.Query() {
		if name != "range" && values[0] != "" {
			return true
		}
	}
	return false
}
