package store

import (
	"bytes"

	"github.com/arauto-webhooks/arauto/store/model"
)

// envelopePhrases are what every event's body has, in this order. A small body is stored with a zero byte, which no
// JSON has, in place of each. They are a storage format. A body that lacks one is stored as it is.
var envelopePhrases = [][]byte{
	[]byte(`{"id":"evt_`),
	[]byte(`","created_at":"`),
	[]byte(`","data":{"object":`),
	[]byte(`,"previous_attributes":`),
	[]byte(`},"object":"event","request":{"id":`),
	[]byte(`},"type":"`),
}

var phraseMark = []byte{0}

// packBody leaves a large body alone, so that its stored length says whether it is large.
func packBody(body []byte) []byte {
	if len(body) >= model.LargeBody || !bytes.HasPrefix(body, envelopePhrases[0]) || bytes.Contains(body, phraseMark) {
		return body
	}
	packed := make([]byte, 0, len(body))
	rest := body
	for _, phrase := range envelopePhrases {
		before, after, isFound := bytes.Cut(rest, phrase)
		if !isFound {
			return body
		}
		packed = append(append(packed, before...), phraseMark...)
		rest = after
	}
	return append(packed, rest...)
}

// unpackBody always returns a copy.
func unpackBody(stored []byte) []byte {
	if !bytes.HasPrefix(stored, phraseMark) {
		return bytes.Clone(stored)
	}
	const phraseBytes = 128
	body := make([]byte, 0, len(stored)+phraseBytes)
	for _, phrase := range envelopePhrases {
		before, after, _ := bytes.Cut(stored, phraseMark)
		body = append(append(body, before...), phrase...)
		stored = after
	}
	return append(body, stored...)
}

// storedBody is how the column events.body has to be read. NULL leaves it nil.
type storedBody []byte

// Scan implements sql.Scanner.
func (b *storedBody) Scan(column any) error {
	stored, _ := column.([]byte)
	*b = unpackBody(stored)
	return nil
}

func bodyColumn(body *[]byte) []any { return []any{(*storedBody)(body)} }
