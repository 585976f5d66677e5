package endpoint

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/arauto-webhooks/arauto/store/model"
)

// DiscordWebhooks matches the host and path of a Discord webhook, up to its token.
const DiscordWebhooks = `^((ptb|canary)\.)?discord(app)?\.com/api(/v[0-9]+)?/webhooks/[0-9]+/`

// knownServices matches the host and path of the services whose address is their only credential.
var knownServices = regexp.MustCompile(strings.Join([]string{
	`^hooks\.slack(-gov)?\.com/.`,
	DiscordWebhooks,
	`^api\.telegram\.org/bot`,
	`^chat\.googleapis\.com/v1/spaces/`,
	// Teams has these three: its connectors, and the two generations of its workflows.
	`^([^/]+\.webhook|outlook)\.office(365)?\.com/webhook`,
	`^[^/]+\.logic\.azure\.com/workflows/`,
	`^[^/]+\.api\.powerplatform\.com/powerautomate/`,
	`^hooks\.zapier\.com/hooks/`,
	`^hook\.([^/]+\.)?(make|integromat)\.com/.`,
	`^maker\.ifttt\.com/trigger/`,
	`^api\.z-api\.io/instances/`,
}, "|"))

// publicPathPrefix matches the start of a known service's path, which identifies the webhook and is not secret.
var publicPathPrefix = regexp.MustCompile(`^(` + strings.Join([]string{
	`/services/T[0-9A-Z]+/B[0-9A-Z]+`,
	`/(triggers|workflows)/[TE][0-9A-Z]+`,
	`/api(/v[0-9]+)?/webhooks/[0-9]+`,
	`/hooks/catch/[0-9]+`,
}, "|") + `)/`)

// IsOfKnownService reports whether an address belongs to a well-known service where it alone lets anybody post.
// Such an address is sealed like a password, whatever its destination's format.
func IsOfKnownService(address string) bool {
	return knownServices.MatchString(HostAndPath(address))
}

// MaskSealedURL masks the secret part of an address. If the path has an unknown form, such as a compatible service's,
// it masks the whole path.
func MaskSealedURL(address string) string {
	typed := model.SplitURL(address)
	name := cmp.Or(publicPathPrefix.FindString(typed.Target), "/")
	typed.Target = name + Mask
	return typed.String()
}

// SealedURLSecrets returns the parts of a sealed address that its mask hides.
func (c Credentials) SealedURLSecrets() []string {
	target := model.SplitURL(c.SealedURL).Target
	hidden := strings.TrimPrefix(target, publicPathPrefix.FindString(target))
	return strings.FieldsFunc(hidden, func(r rune) bool { return strings.ContainsRune("/?&=#:", r) })
}
