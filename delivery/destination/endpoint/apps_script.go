package endpoint

import (
	"regexp"

	"github.com/arauto-webhooks/arauto/delivery/input"
)

// AppsScriptPattern matches the host and path of a web app: /macros/s/ID/exec, and the forms that name a
// Workspace domain or an account before the /s/. The form's script uses it too, so JavaScript must read it alike.
const AppsScriptPattern = `^script\.google\.com(/a(/[^/]+)?)?/macros(/[^/]+)*/s/[^/]+/(exec|dev)(/|$)`

var appsScript = regexp.MustCompile(AppsScriptPattern)

// IsAppsScript reports whether an address, as typed or as saved, is a Google Apps Script web app.
// Written in the usual way, such a script runs and then answers with a redirect, which is a failure.
func IsAppsScript(address string) bool {
	return appsScript.MatchString(HostAndPath(input.Trim(address)))
}
