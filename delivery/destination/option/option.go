// Package option declares what an owner can set on a destination. The API, the form
// and the audit log all work from these declarations, and name no option themselves.
// It is pure: no I/O, no clock.
package option

import (
	"crypto/sha256"
	"fmt"
	"net/url"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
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
	name  string
	codec codec[T]
	// get returns the value as it may be shown, so with anything secret masked.
	get func(Settings) T
	// set checks a value and stores it.
	set func(*Settings, T, Rules) error
	// tidy, if set, mends or queries the slips of a person at a form. A program's value is taken as it is.
	tidy func(*Settings, T) (T, error)
	// hidden returns what get masks, if anything, by which a change to that is noticed.
	hidden func(Settings) string
	// settle, if set, fits the option to earlier ones or refuses them together, whichever of them was given.
	settle func(*Settings) error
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
	fromForm(form url.Values, typing shape.Typing) Edit
	toJSON(Settings) (jsontext.Value, error)
	toForm(Settings) url.Values
	digest(Settings) string
	settleIn(*Settings) error
}

// Name returns the option's field in the API and in the form.
func (o Option[T]) Name() string { return o.name }

func (o Option[T]) toZero() Edit {
	var zero T
	return o.To(zero)
}

func (o Option[T]) fromJSON(body jsondoc.Document) (Edit, error) {
	var value T
	var err error
	switch given := body.Get(o.name); {
	case jsondoc.IsAbsent(given):
	case o.codec.decode != nil:
		value, err = o.codec.decode(o.name, given)
	default:
		err = body.Decode(o.name, o.codec.jsonShape, &value)
	}
	return o.To(value), err
}

// fromForm reads the typed text only when the edit is applied, so that the form shows all problems at once.
func (o Option[T]) fromForm(form url.Values, typing shape.Typing) Edit {
	parse := o.codec.parse
	if o.codec.isSlowToParse {
		value, err := parse(formField{name: o.name, form: form, typing: typing})
		parse = func(formField) (T, error) { return value, err }
	}
	return Edit{name: o.name, apply: func(s *Settings, rules Rules) error {
		value, err := parse(formField{name: o.name, form: form, typing: typing, soFar: *s, rules: rules})
		if err == nil && o.tidy != nil {
			value, err = o.tidy(s, value)
		}
		if err != nil {
			return err
		}
		return o.set(s, value, rules)
	}}
}

func (o Option[T]) toJSON(s Settings) (jsontext.Value, error) { return jsondoc.Encode(o.get(s)) }

func (o Option[T]) toForm(s Settings) url.Values { return o.codec.spell(o.name, o.get(s)) }

// digest is the same for two settings only if the option is.
func (o Option[T]) digest(s Settings) string {
	hidden := ""
	if o.hidden != nil {
		hidden = o.hidden(s)
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", o.toForm(s).Encode(), hidden))
	return string(sum[:])
}

func (o Option[T]) settleIn(s *Settings) error {
	if o.settle == nil {
		return nil
	}
	return o.settle(s)
}
