package views

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Form is what was typed into a form, and what was wrong with it.
type Form struct {
	url.Values
	Problems []*problem.Problem
	// onlyField, if set, is a field of JSON beside which every problem belongs.
	onlyField string
}

func (f Form) allAt(field string) Form {
	f.onlyField = field
	return f
}

func (f Form) has(name, value string) bool { return slices.Contains(f.Values[name], value) }

// errorAt returns the message that belongs beside a field.
func (f Form) errorAt(ctx context.Context, field string) string {
	for _, p := range f.Problems {
		if p.Field == field {
			return text.Problem(ctx, p)
		}
		if f.onlyField == field {
			return strings.TrimPrefix(p.Field+": ", ": ") + text.Problem(ctx, p)
		}
	}
	return ""
}

// errorsBesides returns the messages that have no place among the given fields.
func (f Form) errorsBesides(ctx context.Context, fields []string) (messages []string) {
	for _, p := range f.Problems {
		if !slices.Contains(fields, p.Field) {
			messages = append(messages, text.Problem(ctx, p))
		}
	}
	return messages
}

// field describes one input.
type field struct {
	name        string
	label, hint text.Phrase
	// kind is the input's type; "textarea" and "select" are not inputs but are treated alike.
	kind                      string
	placeholder, autocomplete string
	optional                  bool
	options                   []option
}

type option struct{ value, label string }
