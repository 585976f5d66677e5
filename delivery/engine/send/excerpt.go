package send

import (
	"html"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/input"
)

const (
	// excerptBytes is how much is kept of a response's body, and of its headers.
	excerptBytes = 4 << 10
	// minMaskedLength leaves very short values alone, as they would match all over innocent text.
	minMaskedLength = 6
)

// masker knows the credentials of one request, which a receiver's debug page may echo.
type masker struct {
	endpoint endpoint.Endpoint
	sent     []endpoint.Header
}

// excerpt turns a receiver's bytes into text that can be stored and shown: valid
// UTF-8 of limited length, with no NUL, which PostgreSQL refuses, and no credential.
func (m masker) excerpt(text string) string {
	text = strings.ToValidUTF8(m.mask(text), "\uFFFD")
	text = strings.ReplaceAll(text, "\x00", "\uFFFD")
	return input.Truncate(text, excerptBytes)
}

func (m masker) mask(text string) string {
	for _, credential := range m.credentials() {
		// This runs for every attempt, and hardly any response has a credential.
		if len(credential) < minMaskedLength || !strings.Contains(text, plainPrefix(credential)) {
			continue
		}
		for _, form := range escapedForms(credential) {
			text = strings.ReplaceAll(text, form, endpoint.Mask)
		}
	}
	return text
}

// plainPrefix returns the letters and digits with which every escaped form of a credential begins.
func plainPrefix(credential string) string {
	mayBeEscaped := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if end := strings.IndexFunc(credential, mayBeEscaped); end >= 0 {
		return credential[:end]
	}
	return credential
}

// escapedForms returns a credential as it is, and as a receiver would escape it in JSON, HTML or a URL.
func escapedForms(credential string) []string {
	quoted := jsondoc.Quote(credential)
	inJSON := string(quoted[1 : len(quoted)-1])
	// PHP also escapes slashes, and PHP and Python all that is not ASCII.
	inASCII := strings.Trim(strconv.QuoteToASCII(credential), `"`)
	return []string{
		credential, inJSON, inASCII, strings.ReplaceAll(inASCII, "/", `\/`),
		html.EscapeString(credential), url.QueryEscape(credential), url.PathEscape(credential),
		endpoint.EscapeInForm(credential), endpoint.EscapeInPath(credential),
	}
}

func (m masker) credentials() []string {
	var credentials []string
	for _, header := range m.sent {
		// An owner's Accept is no credential, and masking its value would hide the response's Content-Type.
		if !header.Private || strings.EqualFold(header.Name, "Accept") {
			continue
		}
		credentials = append(credentials, header.Value)
		// A token may be echoed without the word before it, such as Bearer, which is no secret itself.
		if words := strings.Fields(header.Value); len(words) > 1 {
			credentials = append(credentials, words[1:]...)
		}
	}
	if o := m.endpoint.Credentials.OAuth2; o != nil {
		credentials = append(credentials, basicCredentials(*o, encodedBasic), basicCredentials(*o, plainBasic))
		credentials = append(credentials, o.ClientSecret)
		credentials = slices.AppendSeq(credentials, maps.Values(o.Params))
		credentials = append(credentials, endpoint.SecretsInTokenURL(o.TokenURL)...)
	}
	if m.endpoint.Credentials.SealedURL != "" {
		credentials = append(credentials, m.endpoint.Credentials.SealedURLSecrets()...)
	}
	credentials = slices.AppendSeq(credentials, maps.Values(m.endpoint.Credentials.TemplateSecrets))
	credentials = append(credentials, m.endpoint.Credentials.Secret, m.endpoint.Credentials.NextSecret)
	return append(credentials, m.endpoint.URL.Password)
}
