package format

import (
	"cmp"
	"net/url"
	"strings"
	"sync"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/template"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Renderer makes what destinations are sent for events.
type Renderer struct {
	Catalog *event.LiveCatalog
	Compose Composer
}

// Target renders events for one destination, from any number of goroutines.
type Target struct {
	renderer  Renderer
	format    Format
	to        endpoint.Endpoint
	workspace model.Workspace
	// template compiles on first use, so that making a Target costs nothing.
	template func() (*template.Template, error)
}

// For returns the Target of a destination.
func (r Renderer) For(to endpoint.Endpoint, w model.Workspace) *Target {
	compile := func() (*template.Template, error) {
		return template.Compile(template.Load(to.Options.Template, to.Credentials.TemplateSecrets))
	}
	return &Target{renderer: r, format: Of(to.Options.Format), to: to, workspace: w, template: sync.OnceValues(compile)}
}

// Render returns what is sent for an event, and the same with secrets masked. It needs the event's id, source and body.
// If the event lacks what a placeholder needs, the error is a *template.Error.
func (t *Target) Render(e model.Event) (sent, shown endpoint.Content, err error) {
	switch {
	case t.format.TakesTemplate:
		compiled, err := t.template()
		if err != nil {
			return sent, shown, err
		}
		return compiled.Render(t.renderer.Data(t.workspace, e))
	case t.format.SendsMessage():
		message, err := t.renderer.Message(t.workspace, e, t.to.Options.Message)
		if err != nil {
			return sent, shown, err
		}
		sent.Body = t.format.encodeMessage(message, cmp.Or(t.to.URL.Wire, &url.URL{}))
	default:
		sent.Body = e.Body
	}
	return sent, sent, nil
}

// Data returns what an event's placeholders are filled from.
func (r Renderer) Data(w model.Workspace, e model.Event) *template.Data {
	envelope, _ := event.Decode(e.Body) // It was checked when it was published.
	summary := sync.OnceValue(func() Message { return r.Compose(w, e) })
	return &template.Data{
		Event: envelope, Workspace: w, Catalog: r.Catalog.Of(w.Seq),
		Summary: func() string { return summary().Headline + " · " + summary().Text },
		URL:     func() string { return summary().Link },
	}
}

// Message returns a chat's message for an event: the owner's own text filled in, or else the event's summary.
func (r Renderer) Message(w model.Workspace, e model.Event, own string) (Message, error) {
	message := r.Compose(w, e)
	if own == "" {
		return message, nil
	}
	text, err := template.ParseText("message", own)
	if err != nil {
		return Message{}, err
	}
	// One long value must neither crowd out the owner's words nor add lines of its own.
	filled, err := text.Render(r.Data(w, e), func(value string) string { return event.OneLine(value, MaxLink) })
	if err != nil {
		return Message{}, err
	}
	if strings.TrimSpace(filled) == "" {
		// Every chat refuses a blank message.
		return message, nil
	}
	message.Text = filled
	// A test keeps the headline, which marks it as one.
	if e.Source != model.FromTest {
		message.Headline = ""
	}
	if !strings.Contains(filled, message.Link) {
		message.Link = ""
	}
	return message, nil
}
