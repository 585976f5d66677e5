package views

import (
	"context"
	"net/url"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Form is what was typed into a form, and what was wrong with it.
type Form struct {
	url.Values
	Problems []*problem.Problem
	// Shown is the state that the form displayed when it was opened. It travels in the form token.
	Shown url.Values
	// OutOfDate is set if that state has changed since, and so the form did not act.
	OutOfDate *OutOfDate
	// onlyField, if set, holds a whole JSON document, and every problem belongs beside it.
	onlyField string
}

// OutOfDate explains why a form was rejected as out of date.
type OutOfDate struct {
	Reason string
	// Changes has an entry for each field that someone else has changed.
	Changes []Change
}

// Change is a field's name, and the value that is saved now.
type Change struct{ Field, Now string }

func (f Form) withAllProblemsAt(field string) Form {
	f.onlyField = field
	return f
}

// withProblemsWithin keeps only the problems about a JSON field or its contents, and shows them beside that field.
func (f Form) withProblemsWithin(field string) Form {
	f.Problems = slices.DeleteFunc(slices.Clone(f.Problems), func(p *problem.Problem) bool { return !p.IsAbout(field) })
	return f.withAllProblemsAt(field)
}

func (f Form) hasProblemAt(field string) bool {
	return slices.ContainsFunc(f.Problems, func(p *problem.Problem) bool { return p.IsAbout(field) })
}

// errorWithin returns the first message about any field of a group that has only one place for a message.
func (f Form) errorWithin(ctx context.Context, group string) string {
	for _, p := range f.Problems {
		if p.IsAbout(group) {
			return text.Problem(ctx, p)
		}
	}
	return ""
}

// errorAt returns the message that belongs beside a field.
func (f Form) errorAt(ctx context.Context, field string) string {
	for _, p := range f.Problems {
		switch {
		case p.Field == field, field == f.onlyField && p.Field == "":
			return text.Problem(ctx, p)
		case field == f.onlyField:
			// The problem is with a field inside the document, which the message has to name.
			return p.Field + ": " + text.Problem(ctx, p)
		}
	}
	return ""
}

// errorsBesides returns the messages that are about none of the given fields.
func (f Form) errorsBesides(ctx context.Context, fields []string) (messages []string) {
	for _, p := range f.Problems {
		if !slices.ContainsFunc(fields, p.IsAbout) {
			messages = append(messages, text.Problem(ctx, p))
		}
	}
	return messages
}

// field describes one input.
type field struct {
	name        string
	label, hint text.Phrase
	// ownLabel replaces label with untranslated text, such as a publisher's name for a field.
	ownLabel string
	// ownHint does the same for hint.
	ownHint string
	// kind is the input's type; "textarea" and "select" are not inputs but are treated alike.
	kind                      string
	placeholder, autocomplete string
	optional, autofocus       bool
	// choices are for a select.
	choices []selectChoice
}

type selectChoice struct{ value, label string }

// choiceInput describes a checkbox or a radio button.
type choiceInput struct {
	name, value string
	checked     bool
	required    bool
	label, hint string
	// isOptIn marks an event type that ticking a wildcard leaves alone.
	isOptIn bool
}

// toggle returns the checkbox of a field that is either on or off.
func (f Form) toggle(ctx context.Context, name string, label, hint text.Phrase) choiceInput {
	return choiceInput{name: name, value: "1", checked: f.Get(name) != "", label: label.In(ctx), hint: hint.In(ctx)}
}
