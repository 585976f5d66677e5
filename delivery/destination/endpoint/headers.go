package endpoint

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// Limits on a destination's own headers.
const (
	MaxHeaders     = 20
	MaxHeaderBytes = 8192
)

// Headers are the extra headers of a destination, by name.
type Headers map[string]string

var (
	reservedHeaders = []string{
		"accept-encoding", "connection", "content-encoding", "content-length", "content-type", "expect", "host",
		"keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "user-agent",
		"webhook-id", "webhook-signature", "webhook-timestamp",
	}
	reservedPrefixes = []string{"hubfy-", "proxy-"}
)

// Names returns the header names in order.
func (h Headers) Names() []string { return slices.Sorted(maps.Keys(h)) }

// Get looks a header up whatever its letter case.
func (h Headers) Get(name string) (string, bool) {
	for have, value := range h {
		if strings.EqualFold(have, name) {
			return value, true
		}
	}
	return "", false
}

// Masked returns the headers with their values masked. An empty value, which the API accepts, stays empty.
func (h Headers) Masked() Headers {
	masked := Headers{}
	for name, value := range h {
		masked[name] = Mask
		if value == "" {
			masked[name] = ""
		}
	}
	return masked
}

// RequireValues refuses a header that has no value, unless it was saved that way.
func (h Headers) RequireValues(saved Headers) error {
	for _, name := range h.Names() {
		savedValue, isSaved := saved.Get(input.Trim(name))
		if input.Trim(h[name]) == "" && (!isSaved || savedValue != "") {
			return problem.EmptyHeader.At("headers", name)
		}
	}
	return nil
}

// Clean validates and normalizes the headers that an owner gave. A value that is Mask is taken from saved.
func (h Headers) Clean(saved Headers) (Headers, error) {
	if len(h) > MaxHeaders {
		return nil, problem.TooManyHeaders.At("headers", MaxHeaders, MaxHeaderBytes)
	}
	clean := Headers{}
	size := 0
	for _, typed := range h.Names() {
		name, err := cleanHeaderName(typed)
		if err != nil {
			return nil, err
		}
		if _, repeated := clean.Get(name); repeated {
			return nil, problem.RepeatedHeader.At("headers", http.CanonicalHeaderKey(name))
		}
		value, err := cleanHeaderValue(name, h[typed], saved)
		if err != nil {
			return nil, err
		}
		clean[name] = value
		size += len(name) + len(value)
	}
	if size > MaxHeaderBytes {
		return nil, problem.TooManyHeaders.At("headers", MaxHeaders, MaxHeaderBytes)
	}
	return clean, nil
}

func cleanHeaderName(typed string) (string, error) {
	name := input.Trim(typed)
	if strings.ContainsAny(typed, "\r\n") || !httpguts.ValidHeaderFieldName(name) {
		return "", problem.BadHeaderName.At("headers", typed)
	}
	if isReserved(strings.ToLower(name)) {
		return "", problem.ReservedHeader.At("headers", name)
	}
	return name, nil
}

func cleanHeaderValue(name, typed string, saved Headers) (string, error) {
	if !httpguts.ValidHeaderFieldValue(typed) || !utf8.ValidString(typed) {
		return "", problem.BadHeaderValue.At("headers", name)
	}
	value := input.Trim(typed)
	savedValue, isSaved := saved.Get(name)
	switch {
	case isSaved && (value == savedValue || IsMask(value)):
		return savedValue, nil
	case IsMask(value):
		return "", problem.RetypeHeader.At("headers", name)
	case isSaved && IsEditedMask(value):
		return "", problem.HeaderMaskChanged.At("headers", name)
	}
	return value, nil
}

func isReserved(name string) bool {
	return slices.Contains(reservedHeaders, name) ||
		slices.ContainsFunc(reservedPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// ParseHeaders parses one "Name: value" per line, as typed into a form.
func ParseHeaders(text string) (Headers, error) {
	headers := Headers{}
	for i, line := range strings.Split(text, "\n") {
		line = input.Trim(line)
		if line == "" {
			continue
		}
		name, value, found := strings.Cut(line, ":")
		if !found {
			return nil, problem.BadHeaderLine.At("headers", i+1)
		}
		if _, repeated := headers[name]; repeated {
			return nil, problem.RepeatedHeader.At("headers", name)
		}
		headers[name] = value
	}
	return headers, nil
}

// Lines is the inverse of ParseHeaders.
func (h Headers) Lines() string {
	var lines strings.Builder
	for _, name := range h.Names() {
		lines.WriteString(name + ": " + h[name] + "\n")
	}
	return lines.String()
}
