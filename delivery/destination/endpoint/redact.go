package endpoint

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Redactor removes the secrets from a recorded attempt, for text that will leave the dashboard. The sender has already
// masked the credentials that it knew, and ShowAttempt the address. What remains is data that the owner may see but
// should not pass on: signatures, cookies, and echoes of them. A Redactor needs no key, so it also works for
// credentials that have since been replaced.
type Redactor struct {
	// echoes finds the secret values that the record itself shows. It is nil when there are none.
	echoes *regexp.Regexp
	// labelled finds what follows the name of a private header, whose value the record does not show.
	labelled *regexp.Regexp
}

// minEchoLength excludes values such as "1" or "pt", which would match all over harmless text.
const minEchoLength = 4

var (
	// secretPatterns match secrets by their form alone. A receiver may print the signature that it expected, or its own
	// copy of the secret, and the recorded attempt contains neither to search for.
	secretPatterns = regexp.MustCompile(strings.Join([]string{
		`whsec_[^\s"'<>,]+`,
		`eyJ[\w-]{8,}\.[\w.-]+`,
		`(?:[A-Za-z0-9+/]|\\/|\\u002[bBfF]|%2[bBfF]|&#\w+;){43,}(?:=|%3[dD]|\\u003[dD]|&#\w+;)`,
	}, "|"))
	longWord = regexp.MustCompile(`[A-Za-z0-9]{20,}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`)
	userinfo = regexp.MustCompile(`//[^/\s"<>]+@`)
	// queryValue matches the query values of any address in the text, such as a redirect's target.
	queryValue = regexp.MustCompile(`([?&][\w.%\[\]-]+=)[^&\s"'<>]+`)
)

// NewRedactor returns the redactor for one attempt.
func NewRedactor(a model.Attempt) Redactor {
	return Redactor{
		echoes:   echoPattern(cookieValues(a.ResponseHeaders)),
		labelled: labelledPattern(privateNames(a.RequestHeaders)),
	}
}

// Text returns a text with Mask in place of every secret, and of everything that looks like one.
func (r Redactor) Text(text string) string {
	text = secretPatterns.ReplaceAllString(text, Mask)
	if r.echoes != nil {
		text = r.echoes.ReplaceAllString(text, Mask)
	}
	text = r.labelled.ReplaceAllString(text, "${1}"+Mask)
	text = userinfo.ReplaceAllString(text, "//"+Mask+"@")
	text = queryValue.ReplaceAllString(text, "${1}"+Mask)
	return maskTokens(text)
}

// maskTokens masks long random-looking words. A class name can be as long, but has no digit and few capitals.
func maskTokens(text string) string {
	return longWord.ReplaceAllStringFunc(text, func(word string) string {
		capitals := 0
		for _, letter := range word {
			if unicode.IsUpper(letter) {
				capitals++
			}
		}
		if strings.ContainsAny(word, "0123456789") || capitals*4 > len(word) {
			return Mask
		}
		return word
	})
}

func cookieValues(headerLines string) []string {
	var values []string
	for line := range strings.Lines(headerLines) {
		name, cookie, _ := strings.Cut(line, ":")
		if strings.EqualFold(name, "Set-Cookie") {
			pair, _, _ := strings.Cut(cookie, ";")
			_, value, _ := strings.Cut(pair, "=")
			values = append(values, strings.Trim(value, "\" \n"))
		}
	}
	return values
}

func privateNames(headerLines string) []string {
	names := []string{"authorization", "cookie", "password", "senha", "php-auth-pw"}
	for line := range strings.Lines(headerLines) {
		if name, isPrivate := strings.CutSuffix(strings.TrimSpace(line), ": "+Mask); isPrivate {
			names = append(names, name)
		}
	}
	return names
}

// echoPattern matches each value as it was sent or decoded, however a URL, JSON or HTML then escapes it.
func echoPattern(values []string) *regexp.Regexp {
	for _, value := range slices.Clone(values) {
		if decoded, err := url.PathUnescape(value); err == nil && decoded != value {
			values = append(values, decoded)
		}
	}
	values = slices.DeleteFunc(values, func(value string) bool { return len(value) < minEchoLength })
	if len(values) == 0 {
		return nil
	}
	// The longest goes first, or a value that is a prefix of another would leave the longer value's end unmasked.
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	patterns := make([]string, len(values))
	for i, value := range values {
		patterns[i] = anyEscaping(value)
	}
	return regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
}

func anyEscaping(value string) string {
	var pattern strings.Builder
	for _, character := range value {
		literal := regexp.QuoteMeta(string(character))
		if character <= unicode.MaxASCII && (unicode.IsLetter(character) || unicode.IsDigit(character)) {
			pattern.WriteString(literal)
			continue
		}
		// A query's "+" is decoded to a space, and a space is encoded as "+".
		if character == '+' || character == ' ' {
			literal = "[+ ]"
		}
		fmt.Fprintf(&pattern, `(?:&#?\w+;|(?:%%\w\w){%d}|(?:\\u\w{4})+|\\?%s)`, len(string(character)), literal)
	}
	return pattern.String()
}

// labelledPattern matches a name and its value as debug pages print them: in JSON, in PHP's dumps
// (where X-Api-Key is HTTP_X_API_KEY), in a table's cells or as a header. Its first group is the label.
func labelledPattern(names []string) *regexp.Regexp {
	for i, name := range names {
		names[i] = strings.ReplaceAll(regexp.QuoteMeta(name), "-", "[-_]")
	}
	const (
		padding = `(?:[ \t"'\[\]\\]|&quot;|&#0?39;)*`
		between = `(?:=>\s*string\(\d+\)|=>|=&gt;|[:=]|</t[dh]>\s*<td[^>]*>(?:\s*<[^>]*>)*)`
		value   = `[^"<\r\n]+`
	)
	label := `(?:\b|_)(?:` + strings.Join(names, "|") + `)` + padding + between + padding
	return regexp.MustCompile(`(?i)(` + label + `)` + value)
}
