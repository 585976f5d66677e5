package delivery

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/format"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/destination/template"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Preview is a request that would be sent, with its secrets masked.
type Preview struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Body   string `json:"body"`
}

// Previewer shows what a destination would be sent for events. It holds no secret, and sends nothing. Where an event
// lacks what a placeholder needs, its methods return a *template.Error.
type Previewer struct {
	Options   model.Options
	renderer  format.Renderer
	workspace model.Workspace
	target    *format.Target
}

// Previewer returns the previewer of a destination as edits would leave it. Of those, it heeds only the ones of what is
// sent. With no id, the destination is a new one.
func (s *Service) Previewer(
	ctx context.Context, actor model.Actor, id string, edits ...option.Edit,
) (Previewer, error) {
	if err := access.Check(actor, access.ReadAddresses); err != nil {
		return Previewer{}, err
	}
	var settings option.Settings
	if id != "" {
		var err error
		if _, settings, err = s.savedSettings(ctx, actor, id); err != nil {
			return Previewer{}, err
		}
	}
	if err := settings.ApplyContent(edits, s.optionRules(actor)); err != nil {
		return Previewer{}, err
	}
	workspace, err := s.store.People.Workspace(ctx, actor.WorkspaceSeq)
	if err != nil {
		return Previewer{}, err
	}
	to := endpoint.Endpoint{Options: settings.Options}
	to.Credentials.TemplateSecrets = template.MaskSecrets(settings.Credentials.TemplateSecrets)
	// Telegram's body repeats the chat that its address names. A form may have none yet.
	to.URL, _ = endpoint.ParseSavedURL(settings.Address())
	return Previewer{
		Options: settings.Options, renderer: s.renderer, workspace: workspace, target: s.renderer.For(to, workspace),
	}, nil
}

// Request returns the request for an event.
func (p Previewer) Request(e model.Event) (Preview, error) {
	_, shown, err := p.target.Render(e)
	return Preview{
		Method: cmp.Or(shown.Method, http.MethodPost),
		URL:    endpoint.AddPath(p.Options.URL, shown.Path),
		Body:   string(shown.Body),
	}, err
}

// Message returns what a chat would show for an event.
func (p Previewer) Message(e model.Event) (string, error) {
	message, err := p.renderer.Message(p.workspace, e, p.Options.Message)
	return message.String(), err
}

// Text fills in the placeholders of any text.
func (p Previewer) Text(e model.Event, text string) (string, error) {
	parsed, err := template.ParseText("", text)
	if err != nil {
		return "", err
	}
	return parsed.Render(p.renderer.Data(p.workspace, e), func(value string) string { return value })
}

// Preview returns the request that a destination would be sent for a stored event or, with no id, for a test of a type.
func (s *Service) Preview(ctx context.Context, actor model.Actor, id, eventID, eventType string) (Preview, error) {
	previewer, err := s.Previewer(ctx, actor, id)
	if err != nil {
		return Preview{}, err
	}
	var e model.Event
	switch {
	case eventID != "" && eventType != "":
		err = problem.OneOfTwo.At("type", "event_id")
	case eventID != "":
		e, err = s.Event(ctx, actor, eventID)
	default:
		d := model.Destination{WorkspaceSeq: actor.WorkspaceSeq, Options: previewer.Options}
		e, err = s.TestEvent(ctx, actor, d, Test{Type: eventType})
	}
	if err != nil {
		return Preview{}, err
	}
	preview, err := previewer.Request(e)
	return preview, asProblem(err)
}

// asProblem turns the failure of a template into a refusal that names the field.
func asProblem(err error) error {
	if failure, isFailure := errors.AsType[*template.Error](err); isFailure {
		return problem.TemplateFailed.At(failure.Field, failure.Error())
	}
	return err
}
