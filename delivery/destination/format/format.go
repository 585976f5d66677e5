// Package format is the table of what a destination can be sent for an event: the event's own bytes, or a message for a
// chat service. Other code never asks which format a destination has. It looks the entry up with [Of] and reads the
// property that it needs, so a new chat is one file here and one line in [All].
//
// The package is pure and holds no wording. A [Composer] summarizes an event as a [Message] that suits any chat, and an
// entry only encodes that for its service.
package format

import (
	"net/url"
	"regexp"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
)

// All is every format, in the order in which the form offers them.
var All = []Format{
	wholeEvent,
	slack,
	discord,
}

var wholeEvent = Format{Name: model.FormatEvent, HasSecret: true, DropsRepeats: true}

// Format is one entry of the table.
type Format struct {
	// Name is stored and is part of the API, so it never changes.
	Name model.Format
	// Service is the chat's brand name, which is the same in every language.
	Service string
	// Addresses matches the host and path of the service's own webhooks, or is nil.
	// The form's script uses the pattern too, so it must mean the same in JavaScript.
	Addresses *regexp.Regexp
	// AddressIsCredential says that whoever has the address can post, so it is encrypted and masked.
	AddressIsCredential bool
	// HasSecret says that the receiver verifies signatures, so its owner has a secret to install.
	HasSecret bool
	// DropsRepeats says that the receiver is expected to recognise an event that it already has.
	DropsRepeats bool
	// DefaultRate is the rate limit that the form gives a destination, in attempts a second, or 0 for none.
	DefaultRate float64
	// Refusals recognises the service's error responses. The first rule that matches counts.
	Refusals []RefusalRule

	// encode returns the value whose JSON the service accepts. If it is nil, the event is sent unchanged.
	encode func(Message) any
	// query is added to the address on sending.
	query map[string]string
}

// Of returns the format with the given name. An empty or unknown name gets the format that sends the whole event.
func Of(name model.Format) Format {
	for _, f := range All {
		if f.Name == name {
			return f
		}
	}
	return wholeEvent
}

// ForAddress returns the format of the service that an address belongs to, or "".
func ForAddress(address string) model.Format {
	hostAndPath := endpoint.HostAndPath(input.Trim(address))
	for _, f := range All {
		if f.Addresses != nil && f.Addresses.MatchString(hostAndPath) {
			return f.Name
		}
	}
	return ""
}

// SendsMessage reports whether a message for people to read is sent in the event's place.
func (f Format) SendsMessage() bool { return f.encode != nil }

// Render returns the body that is sent for an event.
func (f Format) Render(compose Composer, w model.Workspace, e model.Event) []byte {
	if !f.SendsMessage() {
		return e.Body
	}
	body, _ := jsondoc.Encode(f.encode(compose(w, e))) // Strings and numbers always encode.
	return body
}

// RequestURL returns the URL that is requested for a destination's address.
func (f Format) RequestURL(address *url.URL) *url.URL {
	if len(f.query) == 0 {
		return address
	}
	query := address.Query()
	for name, value := range f.query {
		query.Set(name, value)
	}
	requested := *address
	requested.RawQuery = query.Encode()
	return &requested
}
