package store

import (
	"bytes"
)

// envelopePhrases are the fixed parts of every event's body, in order. A small body is stored with a zero byte, which
// JSON never contains, in place of each. They are a storage format. A body that lacks one is stored as it is.
var envelopePhrases = [][]byte{
	[]byte(`{"id":"evt_`),
	[]byte(`","created_at":"`),
	[]byte(`","data":{"object":`),
	[]byte(`,"previous_attributes":`),
	[]byte(`},"object":"event","request":{"id":`),
	[]byte(`},"type":"`),
}

var phraseMark = []byte{0}

// maxPackedBody is the size from which packing would save too little to be worth a copy. It must not exceed
// model.LargeBody, so that the stored length shows whether a body is large.
const maxPackedBody = 2 << 10

// packBody replaces a small body's envelopePhrases with marks.
func packBody(body []byte) []byte {
	if len(body) >= maxPackedBody || !bytes.HasPrefix(body, envelopePhrases[0]) || bytes.Contains(body, phraseMark) {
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

// unpackBody reverses packBody.
func unpackBody(stored []byte) []byte {
	if !bytes.HasPrefix(stored, phraseMark) {
		return stored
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

// storedBody is the scan target for the column events.body, which it unpacks. NULL leaves it nil.
type storedBody []byte

// Scan implements sql.Scanner. Both drivers give a copy of the column, which can be kept.
func (b *storedBody) Scan(column any) error {
	stored, _ := column.([]byte)
	*b = unpackBody(stored)
	return nil
}

func bodyColumn(body *[]byte) []any { return []any{(*storedBody)(body)} }
