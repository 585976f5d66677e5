// Package option declares what an owner can set on a destination. The API, the form
// and the audit log all work from these declarations, and name no option themselves.
// It is pure: no I/O, no clock.
package option

import (
	"reflect"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Settings is where a destination's options are kept: in columns, or among its decrypted credentials.
type Settings struct {
	model.Options
	Credentials endpoint.Credentials
}

// Rules is what values are checked against, which differs from one installation to another.
type Rules struct {
	Catalog *event.Catalog
	Guard   endpoint.Guard
}

// Option is one thing that an owner can set, to a value of type T. The zero T is
// what JSON's null means, and what a new destination gets if the option is not given.
type Option[T any] struct {
	// name is the field in the API and in the form, and what the audit log calls it.
	name   string
	format format[T]
	// get returns the value as it may be shown, so with anything secret masked.
	get func(Settings) T
	// set checks a value and stores it.
	set func(*Settings, T, Rules) error
	// tidy, if set, mends or queries the slips of a person at a form. A program's value is taken as it is.
	tidy func(Settings, T) (T, error)
	// changed is needed only where get hides part of the value.
	changed func(before, after Settings) bool
	// conflict, if set, checks the option against earlier ones, whichever of them was given.
	conflict func(Settings) error
}

// Edit is a new value for one option. It is checked only when it is applied.
type Edit struct {
	name  string
	apply func(*Settings, Rules) error
}

// To returns the edit that gives the option a value.
func (o Option[T]) To(value T) Edit {
	return Edit{name: o.name, apply: func(s *Settings, rules Rules) error { return o.set(s, value, rules) }}
}

// anyOption is an Option of any type, so that all of them fit into one list.
type anyOption interface {
	Name() string
	toZero() Edit
	fromJSON(jsondoc.Document) (Edit, error)
	fromForm(typed []string, language model.Language) Edit
	toJSON(Settings) (jsontext.Value, error)
	toForm(Settings) []string
	differs(before, after Settings) bool
	checkConflict(Settings) error
}

// Name returns the option's field in the API and in the form.
func (o Option[T]) Name() string { return o.name }

func (o Option[T]) toZero() Edit {
	var zero T
	return o.To(zero)
}

func (o Option[T]) fromJSON(body jsondoc.Document) (Edit, error) {
	var value T
	err := body.Decode(o.name, o.format.jsonShape, &value)
	return o.To(value), err
}

// fromForm keeps a problem with the typed text for when the edit is applied, so that the form shows all at once.
func (o Option[T]) fromForm(typed []string, language model.Language) Edit {
	value, err := o.format.parse(formField{name: o.name, values: typed, language: language})
	return Edit{name: o.name, apply: func(s *Settings, rules Rules) error {
		if err != nil {
			return err
		}
		if o.tidy == nil {
			return o.set(s, value, rules)
		}
		tidied, err := o.tidy(*s, value)
		if err != nil {
			return err
		}
		return o.set(s, tidied, rules)
	}}
}

func (o Option[T]) toJSON(s Settings) (jsontext.Value, error) { return jsondoc.Encode(o.get(s)) }

func (o Option[T]) toForm(s Settings) []string { return o.format.spell(o.get(s)) }

func (o Option[T]) differs(before, after Settings) bool {
	if o.changed != nil {
		return o.changed(before, after)
	}
	return !reflect.DeepEqual(o.get(before), o.get(after))
}

func (o Option[T]) checkConflict(s Settings) error {
	if o.conflict == nil {
		return nil
	}
	return o.conflict(s)
}
