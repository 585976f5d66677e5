package text

import (
	"regexp"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/store/model"
)

// matcher tests an attempt's response.
type matcher func(model.Attempt) bool

func allOf(matchers ...matcher) matcher {
	return func(a model.Attempt) bool {
		return !slices.ContainsFunc(matchers, func(matches matcher) bool { return !matches(a) })
	}
}

func anyOf(matchers ...matcher) matcher {
	return func(a model.Attempt) bool {
		return slices.ContainsFunc(matchers, func(matches matcher) bool { return matches(a) })
	}
}

func not(matches matcher) matcher {
	return func(a model.Attempt) bool { return !matches(a) }
}

func statusIs(codes ...int) matcher {
	return func(a model.Attempt) bool { return slices.Contains(codes, a.StatusCode) }
}

// headerHas looks for text in a header's value, in any letter case. With no text, any value will do.
func headerHas(name, text string) matcher {
	return func(a model.Attempt) bool {
		value := a.ResponseHeader(name)
		return value != "" && strings.Contains(strings.ToLower(value), strings.ToLower(text))
	}
}

// bodyHas looks for any one of the texts, exactly as written.
func bodyHas(texts ...string) matcher {
	return func(a model.Attempt) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(a.ResponseBody, text) })
	}
}

// bodyMatches looks for any one of the patterns, in any letter case.
func bodyMatches(patterns ...string) matcher {
	compiled := regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
	return func(a model.Attempt) bool { return compiled.MatchString(a.ResponseBody) }
}

func isPage(a model.Attempt) bool { return a.HasHTMLResponse() }

func redirects(a model.Attempt) bool { return isRedirect(a.StatusCode) }

func goesToAppsScript(a model.Attempt) bool { return endpoint.IsAppsScript(a.URL) }

func carriedToken(a model.Attempt) bool {
	return strings.Contains(a.RequestHeaders, endpoint.MaskedTokenHeader)
}

var signInLocation = regexp.MustCompile(`(?i)/(wp-login|servicelogin|log-?in|sign[-_]?in|entrar|authorize)([/.]|$)|//accounts\.google\.com/`)

// redirectsToSignIn reports whether the response redirects to a sign-in page. It ignores a matching word that is also
// in the destination's own address, because that redirect may only add a slash or a www.
func redirectsToSignIn(a model.Attempt) bool {
	location, _, _ := strings.Cut(a.ResponseHeader("Location"), "?")
	found := strings.TrimRight(signInLocation.FindString(location), "/.")
	return redirects(a) && found != "" && !strings.Contains(a.URL, found)
}
