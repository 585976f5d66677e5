package jsondoc

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// Mistake is a kind of error in JSON, as a person who typed it would tell them apart.
type Mistake int

// The mistakes.
const (
	UnexpectedCharacter Mistake = iota
	EndsEarly
	RepeatedKey
	TrailingComma
	MissingComma
	UnquotedKey
	WrongQuotes
	UnclosedString
	BadEscape
	NotUTF8
)

// Fault is the last argument of problem.NotJSON. It prints as the API words it, and the dashboard
// words it from its fields.
type Fault struct {
	Mistake Mistake
	// Found is the repeated key, or else the character at which the parser stopped.
	Found string
	cause string
}

func (f Fault) String() string { return f.cause }

// syntaxProblem places the parser's error by line and column, as an editor counts them.
func syntaxProblem(field string, text []byte, err error) error {
	syntax, isSyntactic := errors.AsType[*jsontext.SyntacticError](err)
	if !isSyntactic {
		syntax = &jsontext.SyntacticError{Err: err}
	}
	offset := min(int(syntax.ByteOffset), len(text))
	before := text[:offset]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[lineStart:]) + 1
	return problem.NotJSON.At(field, line, column, newFault(syntax, before, text[offset:]))
}

func newFault(syntax *jsontext.SyntacticError, before, rest []byte) Fault {
	switch {
	case errors.Is(syntax, io.ErrUnexpectedEOF):
		return Fault{Mistake: EndsEarly, cause: "the text ends too early"}
	case errors.Is(syntax, jsontext.ErrDuplicateName):
		return Fault{
			Mistake: RepeatedKey,
			Found:   problem.Clip(syntax.JSONPointer.LastToken()),
			cause:   problem.Clip("duplicate key " + string(syntax.JSONPointer)),
		}
	}
	found, _ := utf8.DecodeRune(rest)
	cause := problem.Clip(syntax.Err.Error())
	return Fault{Mistake: mistakeAt(before, found, cause), Found: string(found), cause: cause}
}

// mistakeAt goes partly by the parser's wording, which is all that tells its errors apart.
// Should that change, the mistake is still rightly called an unexpected character.
func mistakeAt(before []byte, found rune, cause string) Mistake {
	followsComma := bytes.HasSuffix(bytes.TrimSpace(before), []byte(","))
	switch {
	case strings.Contains(cause, "UTF-8"):
		return NotUTF8
	case strings.Contains(cause, "escape sequence"), strings.Contains(cause, "surrogate pair"):
		return BadEscape
	case strings.Contains(cause, "in string") && (found == '\n' || found == '\r'):
		return UnclosedString
	case strings.ContainsRune("'‘’“”", found):
		return WrongQuotes
	case followsComma && (found == '}' || found == ']'):
		return TrailingComma
	case strings.Contains(cause, "expecting ','") && strings.ContainsRune(`"{[`, found):
		return MissingComma
	case strings.Contains(cause, "at start of string"):
		return UnquotedKey
	}
	return UnexpectedCharacter
}
