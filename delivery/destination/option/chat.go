package option

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// SuggestedFormat is the form's checkbox by which an address of Slack or Discord gets the format that it takes.
const SuggestedFormat = "suggested_format"

// chatRateLimit is what Slack allows a channel. It does not promise to show what comes faster.
const chatRateLimit = 1

// Format is what is sent for an event. With a chat's, the address is kept among the credentials.
var Format = Option[model.Format]{
	name: "format",
	format: format[model.Format]{
		jsonShape: "string",
		parse:     parseFormat,
		spell:     func(name string, value model.Format) url.Values { return url.Values{name: {string(value)}} },
	},
	get: func(s Settings) model.Format { return cmp.Or(s.Format, model.FormatEvent) },
	set: func(s *Settings, chosen model.Format, _ Rules) error {
		chosen = cmp.Or(chosen, model.FormatEvent)
		if !slices.Contains(model.Formats, chosen) {
			return problem.NotOneOf.At("format", "event, slack, discord")
		}
		s.Format = chosen
		return nil
	},
	tidy: func(s *Settings, chosen model.Format) (model.Format, error) {
		switch {
		case chosen.IsChat() && !s.Format.IsChat() && s.RateLimit == 0:
			s.RateLimit = chatRateLimit
		case !chosen.IsChat() && s.Format.IsChat() && s.RateLimit == chatRateLimit:
			s.RateLimit = 0
		}
		return chosen, nil
	},
	settle: sealURL,
}

func parseFormat(field formField) (model.Format, error) {
	chosen := model.Format(field.first())
	isAddressHidden := field.soFar.Credentials.SealedURL != ""
	if field.form.Get(SuggestedFormat) == "" || isAddressHidden {
		return chosen, nil
	}
	return cmp.Or(endpoint.ChatFormatOf(field.soFar.URL), chosen), nil
}

// sealURL moves an address that is all the credential there is among the credentials. It
// never brings one back into view, which would let anyone who may edit read it.
func sealURL(s *Settings) error {
	address := cmp.Or(s.Credentials.SealedURL, s.URL)
	isCredential := s.Format.IsChat() || endpoint.IsOfKnownService(address)
	isSealed := s.Credentials.SealedURL != ""
	switch {
	case isSealed && !isCredential:
		return problem.RetypeSealedURL.At("url")
	case !isSealed && isCredential && address != "":
		s.Credentials.SealedURL = address
		s.URL = endpoint.MaskSealedURL(address)
	}
	return nil
}
