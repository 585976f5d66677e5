package endpoint

import (
	"regexp"

	"github.com/arauto-webhooks/arauto/delivery/input"
)

// appsScriptPath matches /macros/s/ID/exec, and the forms that name a Workspace domain or an account before the /s/.
var appsScriptPath = regexp.MustCompile(`^(/a(/[^/]+)?)?/macros(/[^/]+)*/s/[^/]+/(exec|dev)(/|$)`)

// IsAppsScript reports whether an address, as typed or as saved, is a Google Apps Script web app.
// Written in the usual way, such a script runs and then answers with a redirect, which is a failure.
func IsAppsScript(address string) bool {
	parsed, err := ParseSavedURL(input.Trim(address))
	return err == nil && parsed.Wire.Hostname() == "script.google.com" && appsScriptPath.MatchString(parsed.Wire.Path)
}
