package delivery

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
)

// needle is a text to look for, in lower case and without accents. It has two forms: as typed, which finds a piece of
// JSON such as "status":"paid", and escaped as inside a JSON string, where a quote has a backslash.
type needle struct{ asTyped, inString []byte }

func newNeedle(text string) needle {
	quoted := jsondoc.Quote(text)
	return needle{asTyped: input.Fold([]byte(text)), inString: input.Fold(quoted[1 : len(quoted)-1])}
}

// findIn returns the needle's first whole occurrence in a body, or else its first as part of a longer word.
func (n needle) findIn(body []byte) (match model.TextMatch, isFound bool) {
	// Bodies are stored as their publishers spelled them, and PHP writes "ã" as \u00e3 and "/" as \/.
	// Formatting keeps only the escapes that JSON demands.
	if bytes.IndexByte(body, '\\') >= 0 {
		if plain, err := jsontext.AppendFormat(nil, body, jsontext.AllowDuplicateNames(true)); err == nil {
			body = plain
		}
	}
	folded := input.Fold(body)
	for _, form := range [][]byte{n.asTyped, n.inString} {
		if start, isWhole := indexPreferringWhole(folded, form); start >= 0 {
			match = excerpt(body, unfoldedOffset(body, start), unfoldedOffset(body, start+len(form)))
			match.IsWhole = isWhole
			return match, true
		}
	}
	return model.TextMatch{}, false
}

// A word goes on across the punctuation of an e-mail address or an id, so "ana@x.example" is only part of
// "maria.ana@x.example".
var (
	wordBefore = regexp.MustCompile(`[\pL\pN][._+@-]?$`)
	wordAfter  = regexp.MustCompile(`^[._+@-]?[\pL\pN]`)
)

func indexPreferringWhole(text, wanted []byte) (index int, isWhole bool) {
	// maxOccurrences bounds the work for a text that is everywhere.
	const maxOccurrences, neighbourBytes = 100, 1 + utf8.UTFMax
	first := bytes.Index(text, wanted)
	for tries, at := 0, first; at >= 0 && tries < maxOccurrences; tries++ {
		end := at + len(wanted)
		if !wordBefore.Match(text[max(0, at-neighbourBytes):at]) && !wordAfter.Match(text[end:]) {
			return at, true
		}
		next := bytes.Index(text[end:], wanted)
		if next < 0 {
			break
		}
		at = end + next
	}
	return first, false
}

// unfoldedOffset returns the offset in text that corresponds to one in input.Fold(text).
func unfoldedOffset(text []byte, folded int) (offset int) {
	for folded > 0 && offset < len(text) {
		_, size := utf8.DecodeRune(text[offset:])
		if size == 1 {
			folded--
		} else {
			folded -= len(input.Fold(text[offset : offset+size]))
		}
		offset += size
	}
	return offset
}

// excerpt returns a match with a little of the JSON value that it is in.
func excerpt(body []byte, start, end int) model.TextMatch {
	const contextBytes, delimiters = 40, `"{}[]`
	before := string(body[max(0, start-contextBytes):start])
	before = before[strings.LastIndexAny(before, delimiters)+1:]
	after := string(body[end:min(len(body), end+contextBytes)])
	if delimiter := strings.IndexAny(after, delimiters); delimiter >= 0 {
		after = after[:delimiter]
	}
	return model.TextMatch{
		Before: strings.ToValidUTF8(strings.TrimPrefix(before, ":"), ""),
		Text:   string(body[start:end]),
		After:  strings.ToValidUTF8(strings.TrimRight(after, `,\`), ""),
	}
}
