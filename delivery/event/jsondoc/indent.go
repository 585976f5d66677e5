package jsondoc

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	indentation = "  "
	// maxAddedBytes limits the white space that Indent adds. A megabyte of small numbers at the deepest nesting
	// would otherwise grow to 65 MB.
	maxAddedBytes = MaxBytes
	// maxHighlightedTokens makes about a thousand lines. Each highlighted token is an element that a browser has to lay
	// out.
	maxHighlightedTokens = 2000
)

// Indent lays JSON out for reading, with every literal as it was written.
// Text that is not JSON, or would grow too much, is returned unchanged.
func Indent(text []byte) string {
	if growsTooMuch(text) {
		return string(text)
	}
	value := jsontext.Value(text).Clone()
	if err := value.Indent(jsontext.WithIndent(indentation)); err != nil {
		return string(text)
	}
	return string(value)
}

// growsTooMuch reports whether indenting could add over maxAddedBytes. It overestimates, assuming a line per token.
func growsTooMuch(text []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	for added := 0; added <= maxAddedBytes; added += decoder.StackDepth()*len(indentation) + 1 {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// TokenClass is what a piece of JSON is, for choosing its colour.
type TokenClass string

// The token classes. Plain is for punctuation, white space, and any text after Highlight stops classifying.
const (
	Plain   TokenClass = ""
	Name    TokenClass = "name"
	String  TokenClass = "string"
	Number  TokenClass = "number"
	Keyword TokenClass = "keyword"
)

// Highlight splits a text into tokens that join up to it exactly. It classifies them while the JSON is valid and up to
// a limit, and yields the rest as one plain token.
func Highlight(text string) iter.Seq2[TokenClass, string] {
	return func(yield func(TokenClass, string) bool) {
		decoder := jsontext.NewDecoder(bytes.NewBufferString(text), jsontext.AllowDuplicateNames(true))
		emitted := 0
		for range maxHighlightedTokens {
			class, length, err := readToken(decoder)
			if err != nil {
				break
			}
			if class == Plain {
				continue
			}
			end := int(decoder.InputOffset())
			if !yield(Plain, text[emitted:end-length]) || !yield(class, text[end-length:end]) {
				return
			}
			emitted = end
		}
		yield(Plain, text[emitted:])
	}
}

// readToken reads one token. Literals are read as values, which keep their spelling and so their length.
func readToken(decoder *jsontext.Decoder) (class TokenClass, length int, err error) {
	container, tokensRead := decoder.StackIndex(decoder.StackDepth())
	switch decoder.PeekKind() {
	case '"':
		class = String
		if container == '{' && tokensRead%2 == 0 {
			class = Name
		}
	case '0':
		class = Number
	case 't', 'f', 'n':
		class = Keyword
	default:
		_, err = decoder.ReadToken()
		return Plain, 0, err
	}
	literal, err := decoder.ReadValue()
	return class, len(literal), err
}
