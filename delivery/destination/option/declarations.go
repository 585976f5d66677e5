package option

import (
	"math"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Limits on options.
const (
	MaxDescriptionLength = 200
	maxExternalIDLength  = 255
	MinRateLimit         = 0.01
	MaxRateLimit         = 10000
	// HighestConcurrency is the most that MaxConcurrency can be set to.
	HighestConcurrency = 512
)

// all is every option, in the order in which they are applied and their problems are reported.
var all = []anyOption{
	URL, Description, EventTypes, Filters, Headers, OAuth2, ClientCertificate,
	RateLimit, StandardWebhooks, MaxConcurrency, CatchUp, Ordered, Format, Message, Template, ExternalID,
}

// URL is where events are posted. A password in it is stored with the encrypted credentials.
var URL = Option[string]{
	name:      "url",
	codec:     text,
	get:       func(s Settings) string { return s.URL },
	set:       setURL,
	normalize: normalizeURL,
	hidden:    func(s Settings) string { return s.Credentials.SealedURL + " " + string(s.Credentials.URLPassword) },
}

// Description is what the dashboard calls the destination.
var Description = Option[string]{
	name:  "description",
	codec: text,
	get:   func(s Settings) string { return s.Description },
	set: func(s *Settings, typed string, _ Rules) error {
		s.Description = input.Trim(typed)
		return input.CheckText("description", s.Description, MaxDescriptionLength)
	},
}

// ExternalID is the platform's own id for the destination, or nil. Only the API sets it.
var ExternalID = Option[*string]{
	name:  "external_id",
	codec: idOutsideForm,
	get:   func(s Settings) *string { return jsondoc.OrNull(s.ExternalID) },
	set: func(s *Settings, id *string, _ Rules) error {
		s.ExternalID = ""
		if id != nil {
			s.ExternalID = input.Trim(*id)
		}
		return input.CheckText("external_id", s.ExternalID, maxExternalIDLength)
	},
	hidden: func(s Settings) string { return s.ExternalID },
}

// EventTypes is which events are sent.
var EventTypes = Option[[]string]{
	name:  "event_types",
	codec: patternCheckboxes,
	get:   func(s Settings) []string { return s.EventTypes },
	set:   setEventTypes,
}

// Headers are added to every request, and stored with the encrypted credentials.
var Headers = Option[endpoint.Headers]{
	name:  "headers",
	codec: headerLines,
	get:   func(s Settings) endpoint.Headers { return s.Credentials.Headers.Masked() },
	set: func(s *Settings, typed endpoint.Headers, _ Rules) (err error) {
		s.Credentials.Headers, err = typed.Clean(s.Credentials.Headers)
		return err
	},
	normalize: func(s *Settings, typed endpoint.Headers) (endpoint.Headers, error) {
		return typed, typed.RequireValues(s.Credentials.Headers)
	},
	hidden:    func(s Settings) string { return s.Credentials.Headers.Lines() },
	reconcile: checkOneAuthorization,
}

// RateLimit is the most attempts in a second, or nil for no limit.
var RateLimit = Option[*float64]{
	name:  "rate_limit",
	codec: numberOrNoLimit,
	get: func(s Settings) *float64 {
		if s.RateLimit == 0 {
			return nil
		}
		return &s.RateLimit
	},
	set: func(s *Settings, perSecond *float64, _ Rules) error {
		switch {
		case perSecond == nil:
			s.RateLimit = 0
		case *perSecond >= MinRateLimit && *perSecond <= MaxRateLimit:
			s.RateLimit = *perSecond
		default:
			return problem.OutOfRange.At("rate_limit", MinRateLimit, MaxRateLimit)
		}
		return nil
	},
}

// StandardWebhooks adds that specification's three headers to Hubfy's.
var StandardWebhooks = Option[bool]{
	name:  "standard_webhooks",
	codec: checkbox,
	get:   func(s Settings) bool { return s.StandardWebhooks },
	set: func(s *Settings, on bool, _ Rules) error {
		s.StandardWebhooks = on
		return nil
	},
	reconcile: func(s *Settings) error {
		if s.StandardWebhooks && !s.Credentials.FitsStandardWebhooks() {
			return problem.NotStandardSecret.At("standard_webhooks")
		}
		return nil
	},
}

// MaxConcurrency is the most requests that one node has open at once, or nil for the default.
var MaxConcurrency = Option[*float64]{
	name:  "max_concurrency",
	codec: numberOrDefault,
	get:   func(s Settings) *float64 { return new(float64(s.MaxConcurrency)) },
	set: func(s *Settings, most *float64, _ Rules) error {
		switch {
		case most == nil:
			s.MaxConcurrency = model.DefaultMaxConcurrency
		case math.IsNaN(*most) || *most < 1 || *most > HighestConcurrency:
			return problem.OutOfRange.At("max_concurrency", 1, HighestConcurrency)
		case *most != math.Trunc(*most):
			return problem.NotWhole.At("max_concurrency")
		default:
			s.MaxConcurrency = int(*most)
		}
		return nil
	},
}

// CatchUp makes Arauto automatically resend the deliveries that failed during an outage.
var CatchUp = Option[bool]{
	name:  "catch_up",
	codec: checkbox,
	get:   func(s Settings) bool { return s.CatchUp },
	set: func(s *Settings, on bool, _ Rules) error {
		s.CatchUp = on
		return nil
	},
}

// Ordered sends each object's events one at a time, in the feed's order.
var Ordered = Option[bool]{
	name:  "ordered",
	codec: checkbox,
	get:   func(s Settings) bool { return s.Ordered },
	set: func(s *Settings, on bool, _ Rules) error {
		s.Ordered = on
		return nil
	},
}

func normalizeURL(s *Settings, pasted string) (string, error) {
	if input.Trim(pasted) == s.URL {
		return s.URL, nil
	}
	return endpoint.TrimPasted(pasted)
}

func setURL(s *Settings, typed string, rules Rules) error {
	// An unchanged address is accepted even if the guard or ParseURL has become stricter since it was saved.
	if input.Trim(typed) == s.URL && s.URL != "" {
		return nil
	}
	address, err := endpoint.ParseURL(typed)
	if err != nil {
		return err
	}
	if err := rules.Guard.Check(address); err != nil {
		return err
	}
	if s.Credentials.SealedURL != "" && strings.Contains(address.Wire.Path, "**") {
		return problem.RetypeSealedURL.At("url")
	}
	saved := string(s.Credentials.URLPassword)
	switch {
	case endpoint.IsMask(address.Password):
		if !mayKeepPassword(*s, address) {
			return problem.RetypePassword.At("url")
		}
	case endpoint.IsEditedMask(address.Password) && saved != "" && saved != address.Password:
		return problem.PasswordMaskChanged.At("url")
	default:
		s.Credentials.URLPassword = []byte(address.Password)
	}
	s.URL = address.Masked
	s.Credentials.SealedURL = ""
	return nil
}

// mayKeepPassword reports whether the saved password may be used with a new address. That needs the same user and host,
// and no downgrade from HTTPS.
func mayKeepPassword(s Settings, address endpoint.URL) bool {
	saved, err := endpoint.ParseSavedURL(s.URL)
	if err != nil || len(s.Credentials.URLPassword) == 0 {
		return false
	}
	return saved.User == address.User && address.MayInherit(saved)
}

func checkOneAuthorization(s *Settings) error {
	if s.hasAuthorizationHeader() && s.hasUserInURL() {
		return problem.TwoAuthorizations.At("headers")
	}
	return nil
}

func (s Settings) hasAuthorizationHeader() bool {
	_, hasHeader := s.Credentials.Headers.Get("Authorization")
	return hasHeader
}

func (s Settings) hasUserInURL() bool {
	address, err := endpoint.ParseSavedURL(s.URL)
	return err == nil && address.HasCredentials()
}

func setEventTypes(s *Settings, typed []string, rules Rules) error {
	var patterns model.Patterns
	for _, pattern := range typed {
		pattern = strings.ToLower(input.Trim(pattern))
		// A saved pattern stays valid even if its type has been removed from the catalog.
		if !rules.Catalog.IsPattern(pattern) && !slices.Contains(s.EventTypes, pattern) {
			return problem.UnknownType.At("event_types", pattern)
		}
		if !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	if len(patterns) == 0 {
		return problem.NoEventTypes.At("event_types")
	}
	// The form lists the types in its own order, and a different order does not count as a change.
	if !patterns.Equal(s.EventTypes) {
		s.EventTypes = patterns
	}
	return nil
}
