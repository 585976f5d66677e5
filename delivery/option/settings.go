package option

import (
	"errors"
	"net/url"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/jsondoc"
)

// Names returns the name of every option.
func Names() []string {
	names := make([]string, len(all))
	for i, option := range all {
		names[i] = option.Name()
	}
	return names
}

// Defaults returns an edit for every option, to the value that it has when it is not
// given. Applying those that are required, such as the URL, gives their problem.
func Defaults() []Edit {
	edits := make([]Edit, len(all))
	for i, option := range all {
		edits[i] = option.toZero()
	}
	return edits
}

// FromJSON returns an edit for each option that is in the body of an API request.
func FromJSON(body jsondoc.Document) ([]Edit, error) {
	var edits []Edit
	var problems []error
	for _, field := range body {
		i := slices.Index(Names(), field.Name)
		if i < 0 {
			continue
		}
		edit, err := all[i].fromJSON(body)
		edits = append(edits, edit)
		problems = append(problems, err)
	}
	return edits, errors.Join(problems...)
}

// FromForm returns an edit for every option, since a form sends nothing for a box that is not ticked.
func FromForm(form url.Values) ([]Edit, error) {
	var edits []Edit
	var problems []error
	for _, option := range all {
		edit, err := option.fromForm(form[option.Name()])
		edits = append(edits, edit)
		problems = append(problems, err)
	}
	return edits, errors.Join(problems...)
}

// Apply makes the edits, of which the last for each option counts. It goes on after
// a problem so that a form can show them all at once, and s must then be dropped.
func (s *Settings) Apply(edits []Edit, rules Rules) error {
	byName := map[string]Edit{}
	for _, edit := range edits {
		byName[edit.name] = edit
	}
	var problems []error
	for _, option := range all {
		if edit, given := byName[option.Name()]; given {
			problems = append(problems, edit.apply(s, rules))
		}
		problems = append(problems, option.checkConflict(*s))
	}
	return errors.Join(problems...)
}

// ChangedSince returns the names of the options that differ from before, in alphabetical order.
func (s Settings) ChangedSince(before Settings) []string {
	var names []string
	for _, option := range all {
		if option.differs(before, s) {
			names = append(names, option.Name())
		}
	}
	slices.Sort(names)
	return names
}

// Shown is a destination's options as anyone who may see the destination may see them.
type Shown struct{ settings Settings }

// Shown wraps the settings so that nothing secret can be got out of them.
func (s Settings) Shown() Shown { return Shown{settings: s} }

// JSON returns the options as the API gives them.
func (s Shown) JSON() (jsondoc.Document, error) {
	var document jsondoc.Document
	for _, option := range all {
		value, err := option.toJSON(s.settings)
		if err != nil {
			return nil, err
		}
		document = document.With(option.Name(), value)
	}
	return document, nil
}

// Form returns the options as a form is filled with them.
func (s Shown) Form() url.Values {
	form := url.Values{}
	for _, option := range all {
		form[option.Name()] = option.toForm(s.settings)
	}
	return form
}
