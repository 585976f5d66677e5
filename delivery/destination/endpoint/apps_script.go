package endpoint

import (
	"regexp"

	"github.com/arauto-webhooks/arauto/delivery/input"
)

// AppsScriptPattern matches the host and path of a web app: /macros/s/ID/exec, and the forms with a Google Workspace
// domain or an account before the /s/. The form's script uses it too, so it must mean the same in JavaScript.
const AppsScriptPattern = `^script\.google\.com(/a(/[^/]+)?)?/macros(/[^/]+)*/s/[^/]+/(exec|dev)(/|$)`

var appsScript = regexp.MustCompile(AppsScriptPattern)

// IsAppsScript reports whether an address, as typed or as saved, is a Google Apps Script web app.
// Such a script usually runs and then responds with a redirect, which counts as a failed attempt.
func IsAppsScript(address string) bool {
	return appsScript.MatchString(HostAndPath(input.Trim(address)))
}
