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

// sealLife is how long a form can be sent after its page was made, and so how long its submission is remembered.
const sealLife = 7 * 24 * time.Hour

// seal is what a form carries, encrypted, from the page that showed it to the request that sends it.
type seal struct {
	// Nonce is new on each page. With a form's address and values, it tells a repeat from a new action.
	Nonce     string
	ExpiresAt model.Millis
	// Browser, Workspace and Person are whom the form was made for. The last two are 0 where they do not apply.
	Browser   string
	Workspace int64
	Person    int64
	// Page is the address at which a draft of the form comes back. It is empty for a form that has none.
	Page string
	// Shown is what the form showed of the things that it acts on.
	Shown url.Values
}

const sealName = "a form"

func (s seal) close(box secret.Box) string {
	return base64.RawURLEncoding.EncodeToString(box.Seal(encode(s), sealName))
}

func openSeal(box secret.Box, closed string) (seal, error) {
	sealed, err := base64.RawURLEncoding.DecodeString(closed)
	if err != nil {
		return seal{}, err
	}
	plain, err := box.Open(sealed, sealName)
	if err != nil {
		return seal{}, err
	}
	return decode[seal](plain)
}

// sealer makes the seals of one page.
type sealer struct {
	box   secret.Box
	blank seal
	page  string
	// plain serves all the forms that show nothing, of which a list has one in each row.
	plain string
}

func (v *visit) newSealer() *sealer {
	return &sealer{
		box:  v.seals,
		page: v.ownAddress(),
		blank: seal{
			Nonce:     ident.Token(),
			ExpiresAt: v.now().Add(sealLife),
			Browser:   v.browser(),
			Workspace: v.actor.WorkspaceSeq,
			Person:    v.actor.PersonSeq,
		},
	}
}

var _ views.Sealer = (*sealer)(nil)

func (s *sealer) Seal(shown url.Values) string {
	if shown != nil {
		showing := s.blank
		showing.Shown = shown
		return showing.close(s.box)
	}
	if s.plain == "" {
		s.plain = s.blank.close(s.box)
	}
	return s.plain
}

func (s *sealer) SealPageForm(shown url.Values) string {
	withDraft := s.blank
	withDraft.Shown = shown
	withDraft.Page = s.page
	return withDraft.close(s.box)
}

// encode writes what is about to be encrypted. Gob escapes nothing, so a large object stays its own size.
func encode[T seal | answer | draft](value T) []byte {
	var encoded bytes.Buffer
	_ = gob.NewEncoder(&encoded).Encode(value) // These types hold only texts and numbers, and a buffer takes all.
	return encoded.Bytes()
}

func decode[T seal | answer | draft](encoded []byte) (T, error) {
	var value T
	err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&value)
	return value, err
}
