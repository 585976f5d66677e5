// Package event builds and reads event envelopes, and holds the catalog of their types. An event's bytes are built
// once, when it is published, and every attempt sends and signs those same bytes. It is pure: no I/O, no clock.
package event

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
)

// MaxIDLength limits object ids, request ids and idempotency keys.
const MaxIDLength = 255

// Envelope is an event before it becomes bytes.
type Envelope struct {
	ID        string
	CreatedAt time.Time
	Type      string
	ObjectID  string
	Object    jsondoc.Document
	Previous  jsondoc.Document
	// RequestID is empty when the originating request is unknown.
	RequestID string
}

// Kind returns the kind of object that the event is about.
func (e Envelope) Kind() string { return kindOf(e.Type) }

// Bytes returns the body that every attempt sends.
func (e Envelope) Bytes() []byte {
	requestID := jsondoc.Null
	if e.RequestID != "" {
		requestID = jsondoc.Quote(e.RequestID)
	}
	// The id and the type need no escaping: both have been checked against strict patterns.
	const fixedBytes = 160
	out := make([]byte, 0, fixedBytes+len(e.ID)+len(e.Type)+len(requestID)+e.Object.Size()+e.Previous.Size())
	out = append(out, `{"id":"`+e.ID+`","created_at":"`...)
	out = e.CreatedAt.UTC().AppendFormat(out, TimeFormat)
	out = append(out, `","data":{"object":`...)
	out = e.Object.AppendTo(out)
	out = append(out, `,"previous_attributes":`...)
	out = e.Previous.AppendTo(out)
	out = append(out, `},"object":"event","request":{"id":`...)
	out = append(out, requestID...)
	out = append(out, `},"type":"`+e.Type+`"}`...)
	return out
}

// SameContent reports whether two envelopes have the same type and data.
func (e Envelope) SameContent(other Envelope) bool {
	return e.Type == other.Type &&
		jsondoc.Equal(e.Object.Bytes(), other.Object.Bytes()) &&
		jsondoc.Equal(e.Previous.Bytes(), other.Previous.Bytes())
}

// MarkDeleted returns the object as a deletion event carries it.
func MarkDeleted(object jsondoc.Document) jsondoc.Document {
	return object.With("deleted", jsontext.Value("true"))
}
