package endpoint

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
)

// UserAgent names Arauto to receivers.
const UserAgent = "Arauto/1"

// Credentials is everything about a destination that is encrypted at rest. Its
// JSON form is a storage format.
type Credentials struct {
	Secret string `json:"secret"`
	// NextSecret is prepared for a rotation and signs nothing yet.
	NextSecret  string  `json:"next_secret,omitempty"`
	URLPassword []byte  `json:"url_password,omitempty"`
	Headers     Headers `json:"headers,omitempty"`
	// SealedURL is the whole address, if the address alone lets anyone post. The destination's URL is then masked.
	SealedURL         string             `json:"chat_url,omitempty"`
	OAuth2            *OAuth2            `json:"oauth2,omitzero"`
	ClientCertificate *ClientCertificate `json:"client_certificate,omitzero"`
	TemplateSecrets   map[string]string  `json:"template_secrets,omitempty"`
}

// Seal encrypts the credentials for one destination.
func (c Credentials) Seal(box secret.Box, destinationID string) ([]byte, error) {
	plain, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	return box.Seal(plain, destinationID), nil
}

// OpenCredentials is the inverse of Seal.
func OpenCredentials(box secret.Box, d model.Destination) (Credentials, error) {
	plain, err := box.Open(d.Credentials, d.ID)
	if err != nil {
		return Credentials{}, err
	}
	var credentials Credentials
	err = json.Unmarshal(plain, &credentials)
	return credentials, err
}

// Endpoint is a destination with its credentials decrypted, ready for sending.
type Endpoint struct {
	Options model.Options
	// URL is Options.URL, parsed and with its masked parts restored.
	URL         URL
	Credentials Credentials
}

// Open rebuilds an endpoint from what is stored.
func Open(box secret.Box, d model.Destination) (Endpoint, error) {
	credentials, err := OpenCredentials(box, d)
	if err != nil {
		return Endpoint{}, err
	}
	address, err := ParseSavedURL(cmp.Or(credentials.SealedURL, d.URL))
	if err != nil {
		return Endpoint{}, fmt.Errorf("read the URL of %s: %w", d.ID, err)
	}
	address.Password = string(credentials.URLPassword)
	return Endpoint{Options: d.Options, URL: address, Credentials: credentials}, nil
}

// Header is one header of a request. Its name is sent in this letter case, because some receivers are case-sensitive.
type Header struct {
	Name, Value string
	// Private values are never shown or recorded.
	Private bool
	isToken bool
}

// MaskedTokenHeader is the line that is recorded for an OAuth2 token. It differs from an owner's own Authorization
// header.
const MaskedTokenHeader = "Authorization: Bearer " + Mask

// MaskedLine returns the header as a line that may be displayed.
func (h Header) MaskedLine() string {
	if h.isToken {
		return MaskedTokenHeader
	}
	if h.Private {
		return h.Name + ": " + Mask
	}
	return h.Name + ": " + h.Value
}

// JSONType is the type of nearly every body.
const JSONType = "application/json"

// Content is what a format makes of an event. With only Body set, it is a POST of JSON to the destination's address.
type Content struct {
	// Path is percent-encoded, and may have a query. It is added to the address.
	Method, Path, Type string
	Body               []byte
}

// Request is signed, and ready to be sent.
type Request struct {
	Method  string
	URL     *url.URL
	Headers []Header
	Body    []byte
}

// WithToken returns the request with an OAuth2 token.
func (r Request) WithToken(token string) Request {
	bearer := Header{Name: "Authorization", Value: "Bearer " + token, Private: true, isToken: true}
	r.Headers = append(slices.Clip(r.Headers), bearer)
	return r
}

// Sign builds the signed request that sends content for an event at the given time.
func (e Endpoint) Sign(eventID string, content Content, at time.Time) Request {
	body := content.Body
	headers := []Header{
		{Name: "Content-Type", Value: cmp.Or(content.Type, JSONType)},
		{Name: "User-Agent", Value: UserAgent},
		{Name: signature.EventIDHeader, Value: eventID},
		{Name: signature.Header, Value: signature.Sign(e.Credentials.Secret, body, at)},
	}
	if _, isOwners := e.Credentials.Headers.Get("Accept"); !isOwners {
		// Hosting firewalls treat a request without Accept as an attack, and respond with 406.
		headers = append(headers, Header{Name: "Accept", Value: "*/*"})
	}
	if e.Options.StandardWebhooks {
		headers = append(headers, standardHeaders(e.Credentials.Secret, eventID, body, at)...)
	}
	if e.URL.HasCredentials() {
		pair := base64.StdEncoding.EncodeToString([]byte(e.URL.User + ":" + e.URL.Password))
		headers = append(headers, Header{Name: "Authorization", Value: "Basic " + pair, Private: true})
	}
	for _, name := range e.Credentials.Headers.Names() {
		headers = append(headers, Header{Name: name, Value: e.Credentials.Headers[name], Private: true})
	}
	method := cmp.Or(content.Method, http.MethodPost)
	return Request{Method: method, URL: e.URL.WireWith(content.Path), Headers: headers, Body: body}
}

// standardHeaders returns the Standard Webhooks headers. Their HMAC key is the secret's decoded bytes, whereas the key
// of Hubfy's signature is the secret's text.
func standardHeaders(secret, eventID string, body []byte, at time.Time) []Header {
	seconds := strconv.FormatInt(at.Unix(), 10)
	mac := hmac.New(sha256.New, standardKey(secret))
	mac.Write([]byte(eventID + "." + seconds + "."))
	mac.Write(body)
	return []Header{
		{Name: "webhook-id", Value: eventID},
		{Name: "webhook-timestamp", Value: seconds},
		{Name: "webhook-signature", Value: "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}
}
