// Package problem describes requests that are refused for a reason the caller
// can fix. The API turns a Problem into JSON and the dashboard into a message
// beside a field, so each rule is worded once for both.
package problem

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Kind groups rules by what the caller has to do about them.
type Kind int

// The kinds, each of which has one HTTP status.
const (
	Malformed Kind = iota
	Unauthorized
	Forbidden
	Missing
	WrongMethod
	Conflict
	Gone
	Oversized
	Unsupported
	Invalid
	Throttled
	Broken
	Unavailable
)

// Rule is one reason for refusing a request.
type Rule struct {
	Kind Kind
	// Code is part of the API and never changes.
	Code string
	// Format is the English wording, for fmt.Sprintf.
	Format string
}

// Error lets a Rule be the target of errors.Is.
func (r *Rule) Error() string { return r.Code }

// At reports that field broke the rule.
func (r *Rule) At(field string, args ...any) error {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = Truncate(text)
		}
	}
	return &Problem{Rule: r, Field: Truncate(field), Args: args}
}

// New reports that the request as a whole broke the rule.
func (r *Rule) New(args ...any) error { return r.At("", args...) }

// After reports that the request came too soon, and may be repeated after a wait.
func (r *Rule) After(wait time.Duration, args ...any) error {
	return &Problem{Rule: r, Args: args, RetryAfter: wait}
}

// Truncate shortens text to valid UTF-8 of limited length, so that a message never echoes a megabyte of bad input.
func Truncate(text string) string {
	const maxBytes = 300
	if len(text) > maxBytes {
		text = text[:maxBytes] + "…"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// Problem is one violation of a Rule, with its field and arguments.
type Problem struct {
	Rule  *Rule
	Field string
	Args  []any
	// RetryAfter is the wait that a Throttled rule asks for.
	RetryAfter time.Duration
}

// Cause is the English message without the field's name.
func (p *Problem) Cause() string { return fmt.Sprintf(p.Rule.Format, p.Args...) }

func (p *Problem) Error() string {
	if p.Field == "" {
		return p.Cause()
	}
	return p.Field + ": " + p.Cause()
}

// IsAbout reports whether the problem is with a field, or with a part of it such as filters[2].value.
func (p *Problem) IsAbout(field string) bool {
	rest, hasPrefix := strings.CutPrefix(p.Field, field)
	return hasPrefix && (rest == "" || field != "" && (rest[0] == '.' || rest[0] == '['))
}

// Unwrap returns the rule.
func (p *Problem) Unwrap() error { return p.Rule }

// Within returns err with its problems placed in a part of a larger request, such as events[3]. A problem at "body" is
// about the part itself, since that is its name when it is sent alone.
func Within(part string, err error) error {
	return mapFields(err, func(field string) string {
		if field == "" || field == "body" {
			return part
		}
		return part + "." + field
	})
}

// Under is Within for a part that has a field of its own called body.
func Under(part string, err error) error {
	return mapFields(err, func(field string) string { return strings.TrimSuffix(part+"."+field, ".") })
}

// WithField returns err with its problems at another field, for a check that is shared by several.
func WithField(field string, err error) error {
	return mapFields(err, func(string) string { return field })
}

// mapFields renames the field of each problem in err. An error without problems is returned unchanged.
func mapFields(err error, newField func(string) string) error {
	var moved []error
	for _, p := range All(err) {
		moved = append(moved, &Problem{Rule: p.Rule, Field: newField(p.Field), Args: p.Args})
	}
	if len(moved) == 0 {
		return err
	}
	return errors.Join(moved...)
}

// All returns the problems in err, which may be several joined together.
func All(err error) []*Problem {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []*Problem
		for _, part := range joined.Unwrap() {
			all = append(all, All(part)...)
		}
		return all
	}
	if found, ok := errors.AsType[*Problem](err); ok {
		return []*Problem{found}
	}
	return nil
}
