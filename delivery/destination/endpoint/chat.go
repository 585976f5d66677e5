package endpoint

import (
	"net/url"
	"regexp"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
)

// ChatPatterns match the host and path of each service's webhooks. Discord takes Slack's
// messages at an address that ends in /slack. The form's script uses them too, so JavaScript must read them alike.
var ChatPatterns = map[model.Format]string{
	model.FormatSlack:   `^hooks\.slack(-gov)?\.com/services/|` + discordWebhooks + `[^/]+/slack/?$`,
	model.FormatDiscord: discordWebhooks + `[^/]+/?$`,
}

const discordWebhooks = `^((ptb|canary)\.)?discord(app)?\.com/api(/v[0-9]+)?/webhooks/[0-9]+/`

var (
	slackAddress   = regexp.MustCompile(ChatPatterns[model.FormatSlack])
	discordAddress = regexp.MustCompile(ChatPatterns[model.FormatDiscord])
)

// ChatFormatOf returns the format that an address of Slack or Discord takes, or "" for any other address.
func ChatFormatOf(address string) model.Format {
	parsed, err := ParseSavedURL(input.Trim(address))
	if err != nil {
		return ""
	}
	switch place := parsed.Wire.Hostname() + parsed.Wire.Path; {
	case slackAddress.MatchString(place):
		return model.FormatSlack
	case discordAddress.MatchString(place):
		return model.FormatDiscord
	}
	return ""
}

// WentToChat reports whether an attempt was a chat's message, or went to the address of one.
func WentToChat(a model.Attempt) bool { return a.RequestBody != "" || ChatFormatOf(a.URL) != "" }

// waitingForDiscord asks Discord to answer only once it has saved the
// message. Otherwise it answers 204 also for one that it then drops.
func waitingForDiscord(address *url.URL) *url.URL {
	query := address.Query()
	query.Set("wait", "true")
	waiting := *address
	waiting.RawQuery = query.Encode()
	return &waiting
}
