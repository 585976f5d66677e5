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

// SyntaxErrorKind classifies a JSON syntax error in terms that the person who typed it would understand.
type SyntaxErrorKind int

// The kinds of syntax error.
const (
	UnexpectedCharacter SyntaxErrorKind = iota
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

// SyntaxDetail is the last argument of problem.NotJSON. The API prints it, and the dashboard translates it from its
// fields.
type SyntaxDetail struct {
	Kind SyntaxErrorKind
	// Found is the repeated key, or else the character at which the parser stopped.
	Found string
	cause string
}

func (f SyntaxDetail) String() string { return f.cause }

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
	return problem.NotJSON.At(field, line, column, newSyntaxDetail(syntax, before, text[offset:]))
}

func newSyntaxDetail(syntax *jsontext.SyntacticError, before, rest []byte) SyntaxDetail {
	switch {
	case errors.Is(syntax, io.ErrUnexpectedEOF):
		return SyntaxDetail{Kind: EndsEarly, cause: "the text ends too early"}
	case errors.Is(syntax, jsontext.ErrDuplicateName):
		return SyntaxDetail{
			Kind:  RepeatedKey,
			Found: problem.Truncate(syntax.JSONPointer.LastToken()),
			cause: problem.Truncate("duplicate key " + string(syntax.JSONPointer)),
		}
	}
	found, _ := utf8.DecodeRune(rest)
	cause := problem.Truncate(syntax.Err.Error())
	return SyntaxDetail{Kind: classifySyntaxError(before, found, cause), Found: string(found), cause: cause}
}

// classifySyntaxError returns an error's kind. It relies partly on the parser's message, because nothing else
// distinguishes the errors. If a message changes, the result is UnexpectedCharacter, which is still true.
func classifySyntaxError(before []byte, found rune, cause string) SyntaxErrorKind {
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
