package endpoint

import (
	"net/url"
	"regexp"
	"strings"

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
	// webhookName is the part of a path that tells webhooks apart and opens none.
	webhookName = regexp.MustCompile(`^(/services/T[0-9A-Z]+/B[0-9A-Z]+|/api(/v[0-9]+)?/webhooks/[0-9]+)/`)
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

// MaskChatURL hides all of an address that lets its holder post. In a path
// of a shape that it does not know, such as a compatible service's, that is the whole.
func MaskChatURL(address string) string {
	typed := splitURL(address)
	path := webhookName.FindString(typed.target)
	if path == "" {
		path = "/"
	}
	return typed.scheme + "://" + typed.userinfo + typed.hostPort + path + Mask
}

// HiddenParts returns the pieces of a chat's address that its mask stands for.
func (c Credentials) HiddenParts() []string {
	target := splitURL(c.ChatURL).target
	hidden := strings.TrimPrefix(target, webhookName.FindString(target))
	return strings.FieldsFunc(hidden, func(r rune) bool { return strings.ContainsRune("/?&=#", r) })
}

// waitingForDiscord asks Discord to answer only once it has saved the
// message. Otherwise it answers 204 also for one that it then drops.
func waitingForDiscord(address *url.URL) *url.URL {
	query := address.Query()
	query.Set("wait", "true")
	waiting := *address
	waiting.RawQuery = query.Encode()
	return &waiting
}
