package event

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// MaxIDLength limits object ids, request ids and idempotency keys.
const MaxIDLength = 255

// TimeFormat is how every time is written, once it is in UTC.
const TimeFormat = "2006-01-02T15:04:05.000Z"

// Envelope is an event before it becomes bytes.
type Envelope struct {
	ID        string
	CreatedAt time.Time
	Type      string
	ObjectID  string
	Object    Document
	Previous  Document
	// RequestID is empty when the originating request is unknown.
	RequestID string
}

// Bytes returns the body that every attempt sends.
func (e Envelope) Bytes() []byte {
	request := jsontext.Value("null")
	if e.RequestID != "" {
		request = Quote(e.RequestID)
	}
	out := append(make([]byte, 0, 1024), `{"id":"`+e.ID+`","created_at":"`...)
	out = e.CreatedAt.UTC().AppendFormat(out, TimeFormat)
	out = e.Object.appendTo(append(out, `","data":{"object":`...))
	out = e.Previous.appendTo(append(out, `,"previous_attributes":`...))
	out = append(append(out, `},"object":"event","request":{"id":`...), request...)
	return append(out, `},"type":"`+e.Type+`"}`...)
}

// SameContent reports whether both tell the same fact: equal type and data.
func (e Envelope) SameContent(other Envelope) bool {
	return e.Type == other.Type && Equal(e.Object.Bytes(), other.Object.Bytes()) &&
		Equal(e.Previous.Bytes(), other.Previous.Bytes())
}

// Open reads back a body that Bytes made.
func Open(body []byte) (Envelope, error) {
	document, err := Split("body", body)
	if err != nil {
		return Envelope{}, err
	}
	return readEnvelope(document)
}

// ParseEnvelope reads what a publisher sent and completes its object. ID and
// CreatedAt stay zero when the publisher left them out.
func ParseEnvelope(body []byte, catalog *Catalog) (Envelope, error) {
	document, err := Parse("body", body)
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
	if e.Object, err = pin(e.Object, "data.object.", "object", kind); err != nil {
		return Envelope{}, err
	}
	if (action == Created || action == Deleted) && len(e.Previous) > 0 {
		return Envelope{}, problem.MustBeEmpty.At("data.previous_attributes", e.Type)
	}
	if action == Deleted {
		e.Object = MarkDeleted(e.Object)
	}
	return e, nil
}

// MarkDeleted returns the object as a deletion event carries it.
func MarkDeleted(object Document) Document { return object.With("deleted", jsontext.Value("true")) }

var eventID = regexp.MustCompile(`^evt_[0-9a-f]{1,64}$`)

func readEnvelope(document Document) (e Envelope, err error) {
	if err = document.Only("", "id", "created_at", "data", "object", "request", "type"); err != nil {
		return e, err
	}
	if e.Type, err = document.Text("", "type"); err != nil {
		return e, err
	}
	if e.Type == "" {
		return e, problem.Required.At("type")
	}
	if e.ID, err = document.Text("", "id"); err != nil {
		return e, err
	}
	if !IsAbsent(document.Get("id")) && !eventID.MatchString(e.ID) {
		return e, problem.BadEventID.At("id")
	}
	return e, errors.Join(expect(document, "", "object", "event"), e.readCreatedAt(document), e.readData(document), e.readRequest(document))
}

func (e *Envelope) readCreatedAt(document Document) error {
	text, err := document.Text("", "created_at")
	if err != nil || IsAbsent(document.Get("created_at")) {
		return err
	}
	e.CreatedAt, err = ParseTime("created_at", text)
	return err
}

func (e *Envelope) readData(document Document) error {
	data, err := document.Child("", "data")
	if err != nil {
		return err
	}
	if err = data.Only("data.", "object", "previous_attributes"); err != nil {
		return err
	}
	if e.Object, err = data.Child("data.", "object"); err != nil {
		return err
	}
	if e.Object == nil {
		return problem.Required.At("data.object")
	}
	if e.Previous, err = data.Child("data.", "previous_attributes"); err != nil {
		return err
	}
	if e.ObjectID, err = e.Object.Text("data.object.", "id"); err != nil {
		return err
	}
	return problem.RequireText("data.object.id", e.ObjectID, MaxIDLength)
}

func (e *Envelope) readRequest(document Document) error {
	request, err := document.Child("", "request")
	if err != nil {
		return err
	}
	if err = request.Only("request.", "id"); err != nil {
		return err
	}
	if e.RequestID, err = request.Text("request.", "id"); err != nil {
		return err
	}
	return problem.CheckText("request.id", e.RequestID, MaxIDLength)
}

// expect refuses a field that is present with another value than want.
func expect(document Document, path, name, want string) error {
	if got, err := document.Text(path, name); err != nil || got != want && document.Get(name) != nil {
		return problem.Mismatch.At(path+name, want)
	}
	return nil
}

// pin is expect, and adds the field when it is absent.
func pin(document Document, path, name, want string) (Document, error) {
	if document.Get(name) == nil {
		return document.With(name, Quote(want)), nil
	}
	return document, expect(document, path, name, want)
}

var timeForm = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d(?:[.,]\d+)?)?(?:Z| ?([-+ ])(\d\d):?(\d\d)?)$`)

// ParseTime reads an ISO 8601 time that states its offset. It takes the forms
// that databases print too, and a "+" that a query string turned into a space.
func ParseTime(field, text string) (time.Time, error) {
	parts := timeForm.FindStringSubmatch(strings.ToUpper(problem.Trim(text)))
	if parts == nil {
		return time.Time{}, problem.BadTime.At(field)
	}
	seconds, offset := (parts[3] + ":00")[:max(3, len(parts[3]))], "Z"
	if parts[4] != "" {
		offset = strings.Replace(parts[4], " ", "+", 1) + parts[5] + ":" + (parts[6] + "00")[:2]
	}
	at, err := time.Parse(time.RFC3339, parts[1]+"T"+parts[2]+seconds+offset)
	if year := at.UTC().Year(); err != nil || year < 1 || year > 9999 {
		return time.Time{}, problem.BadTime.At(field)
	}
	return at, nil
}
