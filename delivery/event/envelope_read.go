package event

import (
	"errors"
	"regexp"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// Decode reads back a body that Bytes made.
func Decode(body []byte) (Envelope, error) {
	document, err := jsondoc.SplitNested("body", body)
	if err != nil {
		return Envelope{}, err
	}
	return readEnvelope(document)
}

// ParseEnvelope reads what a publisher sent and completes its object. ID and
// CreatedAt stay zero when the publisher left them out.
func ParseEnvelope(body []byte, catalog *Catalog) (Envelope, error) {
	document, err := jsondoc.Parse("body", body)
	if err != nil {
		return Envelope{}, err
	}
	e, err := readEnvelope(document)
	if err != nil {
		return Envelope{}, err
	}
	if _, known := catalog.Type(e.Type); !known {
		return Envelope{}, problem.UnknownType.At("type", e.Type)
	}
	kind, action, _ := strings.Cut(e.Type, ".")
	e.Object, err = ensureEquals(e.Object, "data.object.", "object", kind)
	if err != nil {
		return Envelope{}, err
	}
	if !hasPrevious(action) && len(e.Previous) > 0 {
		return Envelope{}, problem.MustBeEmpty.At("data.previous_attributes", e.Type)
	}
	if action == Deleted {
		e.Object = MarkDeleted(e.Object)
	}
	return e, nil
}

var eventIDPattern = regexp.MustCompile(`^evt_[A-Za-z0-9_-]{1,64}$`)

// IsID reports whether a publisher may give an event this id.
func IsID(id string) bool { return eventIDPattern.MatchString(id) }

func readEnvelope(document jsondoc.Document) (e Envelope, err error) {
	if err := document.RejectUnknown("", "id", "created_at", "data", "object", "request", "type"); err != nil {
		return e, err
	}
	e.Type, err = document.Text("", "type")
	if err != nil {
		return e, err
	}
	if e.Type == "" {
		return e, problem.Required.At("type")
	}
	e.ID, err = document.Text("", "id")
	if err != nil {
		return e, err
	}
	if !jsondoc.IsAbsent(document.Get("id")) && !IsID(e.ID) {
		return e, problem.BadEventID.At("id")
	}
	err = errors.Join(
		checkEquals(document, "", "object", "event"),
		e.readCreatedAt(document),
		e.readData(document),
		e.readRequest(document),
	)
	return e, err
}

func (e *Envelope) readCreatedAt(document jsondoc.Document) error {
	text, err := document.Text("", "created_at")
	if err != nil || jsondoc.IsAbsent(document.Get("created_at")) {
		return err
	}
	e.CreatedAt, err = ParseTime("created_at", text)
	return err
}

func (e *Envelope) readData(document jsondoc.Document) error {
	data, err := document.Child("", "data")
	if err != nil {
		return err
	}
	if err := data.RejectUnknown("data.", "object", "previous_attributes"); err != nil {
		return err
	}
	e.Object, err = data.Child("data.", "object")
	if err != nil {
		return err
	}
	if e.Object == nil {
		return problem.Required.At("data.object")
	}
	e.Previous, err = data.Child("data.", "previous_attributes")
	if err != nil {
		return err
	}
	e.ObjectID, err = e.Object.Text("data.object.", "id")
	if err != nil {
		return err
	}
	return input.RequireText("data.object.id", e.ObjectID, MaxIDLength)
}

func (e *Envelope) readRequest(document jsondoc.Document) error {
	request, err := document.Child("", "request")
	if err != nil {
		return err
	}
	if err := request.RejectUnknown("request.", "id"); err != nil {
		return err
	}
	e.RequestID, err = request.Text("request.", "id")
	if err != nil {
		return err
	}
	return input.CheckText("request.id", e.RequestID, MaxIDLength)
}

// checkEquals refuses a field that is present with another value than want.
func checkEquals(document jsondoc.Document, path, name, want string) error {
	if document.Get(name) == nil {
		return nil
	}
	if got, err := document.Text(path, name); err != nil || got != want {
		return problem.Mismatch.At(path+name, want)
	}
	return nil
}

// ensureEquals adds the field if it is absent, and refuses it if its value is not want.
func ensureEquals(document jsondoc.Document, path, name, want string) (jsondoc.Document, error) {
	if document.Get(name) == nil {
		return document.With(name, jsondoc.Quote(want)), nil
	}
	return document, checkEquals(document, path, name, want)
}
