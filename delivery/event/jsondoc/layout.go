package jsondoc

import (
	"bytes"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	indentation = "  "
	// maxAddedBytes limits the white space that Indent adds. A megabyte of small
	// numbers at the deepest nesting would otherwise grow to sixty-five.
	maxAddedBytes = MaxBytes
	// maxMarkedTokens makes about a thousand lines. Each mark is an element that a browser has to lay out.
	maxMarkedTokens = 2000
)

// Indent lays JSON out for reading, with every literal as it was written.
// What is not JSON, or would grow too much, is returned as it is.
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

// growsTooMuch reckons a line for each token, which is more than Indent makes.
func growsTooMuch(text []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	for added := 0; added <= maxAddedBytes; added += decoder.StackDepth()*len(indentation) + 1 {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// Role is what a piece of JSON is, for choosing its colour.
type Role string

// The roles. Plain is for punctuation and white space, and for all that Pieces does not get to.
const (
	Plain   Role = ""
	Name    Role = "name"
	String  Role = "string"
	Number  Role = "number"
	Keyword Role = "keyword"
)

// Pieces cuts a text into pieces that make it up again exactly. It marks JSON as far
// as that is valid and up to a limit, and gives the rest as one plain piece.
func Pieces(text string) iter.Seq2[Role, string] {
	return func(yield func(Role, string) bool) {
		decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))
		given := 0
		for range maxMarkedTokens {
			role, length, err := readPiece(decoder)
			if err != nil {
				break
			}
			if role == Plain {
				continue
			}
			end := int(decoder.InputOffset())
			if !yield(Plain, text[given:end-length]) || !yield(role, text[end-length:end]) {
				return
			}
			given = end
		}
		yield(Plain, text[given:])
	}
}

// readPiece reads one token. Literals are read as values, which keep their spelling and so their length.
func readPiece(decoder *jsontext.Decoder) (role Role, length int, err error) {
	container, tokensRead := decoder.StackIndex(decoder.StackDepth())
	switch decoder.PeekKind() {
	case '"':
		role = String
		if container == '{' && tokensRead%2 == 0 {
			role = Name
		}
	case '0':
		role = Number
	case 't', 'f', 'n':
		role = Keyword
	default:
		_, err = decoder.ReadToken()
		return Plain, 0, err
	}
	literal, err := decoder.ReadValue()
	return role, len(literal), err
}
