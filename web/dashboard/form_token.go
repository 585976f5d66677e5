package dashboard

import (
	"bytes"
	"encoding/base64"
	"encoding/gob"
	"net/url"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// formTokenTTL is how long a form can be sent after its page was rendered, and so how long its submission is stored.
const formTokenTTL = 7 * 24 * time.Hour

// formToken is what a form carries, encrypted, from the page that showed it to the request that sends it.
type formToken struct {
	// Nonce is new on each page. With a form's URL and values, it distinguishes a duplicate from a new action.
	Nonce     string
	ExpiresAt model.Millis
	// Browser, Workspace and Person identify who the form was rendered for. Workspace and Person may be 0.
	Browser   string
	Workspace int64
	Person    int64
	// Page is the URL at which the form's draft is restored. It is empty for a form that has no drafts.
	Page string
	// Shown is the state that the form displayed, for detecting concurrent changes.
	Shown url.Values
}

const formTokenLabel = "a form"

func (s formToken) encrypt(box secret.Box) string {
	return base64.RawURLEncoding.EncodeToString(box.Seal(encode(s), formTokenLabel))
}

func decryptFormToken(box secret.Box, encoded string) (formToken, error) {
	encrypted, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil {
		return formToken{}, err
	}
	plain, err := box.Open(encrypted, formTokenLabel)
	if err != nil {
		return formToken{}, err
	}
	return decode[formToken](plain)
}

// formTokenIssuer makes the form tokens of one page.
type formTokenIssuer struct {
	box  secret.Box
	base formToken
	page string
	// cached is the token shared by all forms with no shown state. A list has such a form in each row.
	cached string
}

func (c *pageContext) newFormTokenIssuer() *formTokenIssuer {
	return &formTokenIssuer{
		box:  c.tokenBox,
		page: c.canonicalURL(),
		base: formToken{
			Nonce:     ident.Token(),
			ExpiresAt: c.now().Add(formTokenTTL),
			Browser:   c.browserID(),
			Workspace: c.actor.WorkspaceSeq,
			Person:    c.actor.PersonSeq,
		},
	}
}

var _ views.FormTokenIssuer = (*formTokenIssuer)(nil)

func (s *formTokenIssuer) Issue(shown url.Values) string {
	if shown != nil {
		showing := s.base
		showing.Shown = shown
		return showing.encrypt(s.box)
	}
	if s.cached == "" {
		s.cached = s.base.encrypt(s.box)
	}
	return s.cached
}

func (s *formTokenIssuer) IssueForPageForm(shown url.Values) string {
	withDraft := s.base
	withDraft.Shown = shown
	withDraft.Page = s.page
	return withDraft.encrypt(s.box)
}

// encode serializes a value for encryption. It uses gob, which escapes nothing, so a large object does not grow.
func encode[T formToken | recordedResponse | draft](value T) []byte {
	var encoded bytes.Buffer
	_ = gob.NewEncoder(&encoded).Encode(value) // Neither these types nor a buffer can fail.
	return encoded.Bytes()
}

func decode[T formToken | recordedResponse | draft](encoded []byte) (T, error) {
	var value T
	err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&value)
	return value, err
}
