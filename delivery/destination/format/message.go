package format

import "github.com/arauto-webhooks/arauto/store/model"

// The longest parts of a Message, in characters. Even with every character escaped, a message must fit
// within each service's limit.
const (
	MaxHeadline = 200
	MaxSubject  = 380
	MaxLink     = 600
)

// Message is the plain-text summary of an event that is sent to a chat.
type Message struct {
	// Headline and Subject are one line each. They hold a publisher's text, so an encoder has to escape them.
	Headline, Subject string
	Link, LinkLabel   string
}

// Composer builds the Message for an event. It needs the event's id, source and body.
type Composer func(model.Workspace, model.Event) Message
