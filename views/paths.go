package views

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// The dashboard's addresses.
const (
	SignInPath       = "/login"
	ForgotPath       = "/forgot-password"
	CodePath         = SignInPath + "/code"
	LanguagePath     = "/language"
	AccountPath      = "/settings/account"
	WorkspacePath    = "/settings/workspace"
	TeamPath         = "/settings/team"
	AuditPath        = "/settings/audit"
	HomePath         = "/settings/developer"
	DestinationsPath = HomePath + "/destinations"
	DeliveriesPath   = HomePath + "/deliveries"
	EventsPath       = HomePath + "/events"
	ObjectsPath      = HomePath + "/objects"
	GuidePath        = HomePath + "/guide"
	SearchPath       = HomePath + "/search"
	KeysPath         = HomePath + "/keys"

	ConsolePath        = "/console"
	CustomersPath      = ConsolePath + "/workspaces"
	UsagePath          = ConsolePath + "/usage"
	OnCallPath         = ConsolePath + "/on-call"
	HoldPath           = ConsolePath + "/sending/hold"
	ReleasePath        = ConsolePath + "/sending/release"
	RecallsPath        = ConsolePath + "/recalls"
	MassRecoveriesPath = ConsolePath + "/recoveries"

	AlertsPath           = AccountPath + "/alerts"
	EndSignInsPath       = AccountPath + "/end-other-sign-ins"
	DeleteAccountPath    = AccountPath + "/delete"
	LeavePath            = AccountPath + "/leave"
	TwoFactorPath        = AccountPath + "/two-factor"
	DisableTwoFactorPath = TwoFactorPath + "/disable"
	RecoveryCodesPath    = TwoFactorPath + "/recovery-codes"
	TwoFactorRulePath    = TeamPath + "/two-factor"

	// These two take the filters of a list of deliveries.
	ExportPath         = DeliveriesPath + "/export.csv"
	ResendMatchingPath = DeliveriesPath + "/resend-matching"
)

// IsConsolePath reports whether a path is one of the operator's console.
func IsConsolePath(path string) bool { return strings.HasPrefix(path, ConsolePath) }

// CustomerPath is a customer's page in the console.
func CustomerPath(id string) string { return CustomersPath + "/" + url.PathEscape(id) }

// RecallPath is a recall's page.
func RecallPath(id string) string { return RecallsPath + "/" + id }

// MassRecoveryPath is a mass recovery's page.
func MassRecoveryPath(id string) string { return MassRecoveriesPath + "/" + id }

// EnterWorkspacePath is where an operator enters a customer's workspace.
func EnterWorkspacePath(id string) string { return CustomerPath(id) + "/enter" }

// ThroughPlatform returns the URL that asks the platform for a portal link to a path in a workspace.
func ThroughPlatform(portalURL *url.URL, workspaceID, path string) string {
	address := *portalURL
	query := address.Query()
	if workspaceID != "" {
		query.Set(WorkspaceParameter, workspaceID)
	}
	query.Set("path", path)
	address.RawQuery = query.Encode()
	return address.String()
}

// MemberPath is the prefix of the actions on a member.
func MemberPath(id string) string { return TeamPath + "/members/" + id }

// TeamInvitationPath is the prefix of an owner's actions on an invitation.
func TeamInvitationPath(id string) string { return TeamPath + "/invitations/" + id }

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

// currentURLWith is the page's own address with one parameter set, or dropped if value is
// empty. It keeps the other filters and goes back to the list's first page.
func currentURLWith(ctx context.Context, name, value string) string {
	query := queryWithout(ctx, "cursor", name)
	if value != "" {
		query.Set(name, value)
	}
	return withQuery(frame(ctx).URL.EscapedPath(), query)
}

// currentURLWithout returns the URL of the current list's first page, without the named filters.
func currentURLWithout(ctx context.Context, names ...string) string {
	return withQuery(frame(ctx).URL.EscapedPath(), queryWithout(ctx, append(names, "cursor")...))
}

// FilteredDeliveriesPath is the list of deliveries with the filters that the page's own address has.
func FilteredDeliveriesPath(ctx context.Context) string {
	return withQuery(DeliveriesPath, filtersInUse(ctx))
}

// filtersInUse returns the parameters that filter the current list, without its cursor and the chart's range.
func filtersInUse(ctx context.Context) url.Values { return queryWithout(ctx, "cursor", "range") }

// queryWithout returns the page's query without the named parameters, or the empty ones that blank fields send.
func queryWithout(ctx context.Context, names ...string) url.Values {
	query := frame(ctx).URL.Query()
	maps.DeleteFunc(query, func(name string, values []string) bool {
		return values[0] == "" || slices.Contains(names, name)
	})
	return query
}

func withQuery(path string, query url.Values) string {
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}

// isFiltered reports whether the URL narrows the page's list. The parameter "range" affects only the chart.
func isFiltered(ctx context.Context) bool { return len(queryWithout(ctx, "range")) > 0 }
