package jsondoc

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// Limits on any JSON that Arauto accepts.
const (
	MaxBytes = 1 << 20
	MaxDepth = 64
)

// Parse checks that text is one JSON object within the limits, and drops the white
// space between its tokens. A problem with the text is reported at field. The Document may share text's memory.
func Parse(field string, text []byte) (Document, error) { return parse(field, text, MaxDepth) }

// ParseList reads a body whose only field is a list, and returns the items. The caller must pass each item to Parse,
// which limits it to MaxDepth as if it had been sent alone.
func ParseList(name string, body []byte) ([]jsontext.Value, error) {
	const depthLeftToItems = 16 * MaxDepth
	document, err := parse("body", body, depthLeftToItems)
	if err != nil {
		return nil, err
	}
	if err := document.RejectUnknown("", name); err != nil {
		return nil, err
	}
	var items []jsontext.Value
	err = document.Decode(name, "array", &items)
	return items, err
}

// ParseValue is Parse for a value of any type.
func ParseValue(field string, text []byte) (jsontext.Value, error) {
	text, _, err := checkLimits(field, text, MaxDepth)
	if err != nil {
		return nil, err
	}
	return compact(field, text)
}

func parse(field string, text []byte, maxDepth int) (Document, error) {
	text, hasSpace, err := checkLimits(field, text, maxDepth)
	if err != nil {
		return nil, err
	}
	if !hasSpace {
		if document, err := splitAndCheck(text); err == nil {
			return document, nil
		}
	}
	value, err := compact(field, text)
	if err != nil {
		return nil, err
	}
	return SplitNested(field, value)
}

func compact(field string, text []byte) (jsontext.Value, error) {
	value, err := jsontext.AppendFormat(make([]byte, 0, len(text)), text, jsontext.PreserveRawStrings(true))
	if err != nil {
		return nil, syntaxProblem(field, text, err)
	}
	return value, nil
}

// checkLimits returns text without its byte order mark, and whether it has white space outside strings. It runs before
// the parser, whose own much higher limit on depth would be reported as bad syntax.
func checkLimits(field string, text []byte, maxDepth int) (checked []byte, hasSpace bool, err error) {
	if len(text) > MaxBytes {
		return nil, false, problem.TooLarge.At(field, MaxBytes>>10)
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++ // The escaped character may be a quote.
				}
			}
		case '{', '[':
			if depth++; depth > maxDepth {
				return nil, false, problem.TooDeep.At(field, MaxDepth)
			}
		case '}', ']':
			depth--
		default:
			hasSpace = hasSpace || c <= ' '
		}
	}
	return text, hasSpace, nil
}
