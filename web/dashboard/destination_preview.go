package dashboard

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/destination/format"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/destination/recipe"
	"github.com/arauto-webhooks/arauto/delivery/destination/template"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

const (
	// maxPreviewedEvents is how many recent events a message or a template is tried on.
	maxPreviewedEvents  = 10
	maxPreviewedColumns = 50
)

// previewContent tries a form's message or template on the recent events that it would be sent, or else on a sample.
func (d *Dashboard) previewContent(
	c *pageContext, page views.DestinationFormPage, form url.Values, subscription model.Subscription,
) (preview views.ContentPreview, err error) {
	edits, answersErr := c.editsIn(page, form)
	previewer, err := d.Service.Previewer(c.ctx, c.actor, page.ID, edits...)
	if preview.Problems = contentProblems(c, page, answersErr, err); len(preview.Problems) > 0 {
		return preview, nil
	}
	if errors.Is(err, model.ErrNotFound) {
		return preview, nil // The form says that the destination has been deleted.
	}
	if err != nil {
		return preview, err
	}
	preview.Warnings = unknownLabels(c, page, form)
	events := recentPassing(page, subscription, c.frame.Zone)
	if recipient := previewer.Options.Recipient; page.Recipe != nil && recipient != "" && len(events) > 0 {
		required := option.RecipientConditions(recipient, page.Vocabulary.Kinds)
		subscription.Filters = append(filter.Load(subscription.Filters), required...).Stored()
		if events = recentPassing(page, subscription, c.frame.Zone); len(events) == 0 {
			label := page.Vocabulary.LabelOf(recipient)
			preview.Warnings = append(preview.Warnings, text.NobodyToWriteTo.In(c.ctx, label))
		}
	}
	if len(events) == 0 {
		to := model.Destination{WorkspaceSeq: c.actor.WorkspaceSeq, Options: previewer.Options}
		to.EventTypes = subscription.EventTypes
		sample, err := d.Service.TestEvent(c.ctx, c.actor, to, delivery.Test{})
		if err != nil {
			return preview, err
		}
		events = []model.Event{sample}
	}
	if warning := tryOn(c, page, previewer, events, &preview); warning != "" {
		preview.Warnings = append(preview.Warnings, warning)
	}
	if preview.Request.Method != "" {
		preview.Event.Summary = page.Catalog.Summarize(preview.Event)
		preview.Lines = previewLines(page, form, previewer, preview.Event)
	}
	return preview, nil
}

// contentProblems words what keeps a preview from being made. Answers that are still to be given do not.
func contentProblems(c *pageContext, page views.DestinationFormPage, answersErr, optionsErr error) (notes []string) {
	for _, p := range problem.All(answersErr) {
		isItsMessage := func(q recipe.Question) bool { return q.Kind == recipe.Message && q.Input() == p.Field }
		if p.Rule != problem.Required && slices.ContainsFunc(page.Recipe.Questions, isItsMessage) {
			notes = append(notes, text.Problem(c.ctx, p))
		}
	}
	for _, p := range problem.All(optionsErr) {
		notes = append(notes, text.Problem(c.ctx, p))
	}
	return notes
}

func unknownLabels(c *pageContext, page views.DestinationFormPage, form url.Values) (warnings []string) {
	relabel(form, page.Recipe, page.Vocabulary, func(typed string) string {
		for _, label := range page.Vocabulary.UnknownLabels(typed) {
			warnings = append(warnings, text.IsNoField.In(c.ctx, event.OneLine(label, option.MaxDescriptionLength)))
		}
		return typed
	})
	return warnings[:min(len(warnings), 3)]
}

func recentPassing(page views.DestinationFormPage, wanted model.Subscription, zone *time.Location) []model.Event {
	var events []model.Event
	rules := filter.Load(wanted.Filters).Compile(zone)
	for _, e := range page.Recent {
		isWanted := wanted.EventTypes.Match(e.Type, page.Catalog.OptIn) && len(events) < maxPreviewedEvents
		if isWanted && filter.StoredCandidate(e).FirstMismatch(rules) == nil {
			events = append(events, e)
		}
	}
	return events
}

// tryOn puts the first event that a request can be made for into the preview, and returns a warning about the others.
func tryOn(
	c *pageContext, page views.DestinationFormPage, previewer delivery.Previewer, events []model.Event,
	preview *views.ContentPreview,
) (warning string) {
	failed := 0
	for _, e := range events {
		request, err := previewer.Request(e)
		if failure, hasFailed := errors.AsType[*template.Error](err); hasFailed {
			failed++
			label := page.Vocabulary.LabelOf(failure.Field)
			warning = cmp.Or(warning, text.TemplateFailure(c.ctx, failure.Cause, label))
		} else if preview.Request.Method == "" {
			request.Body = views.ShownBody(request.Body)
			preview.Request = request
			preview.Event = e
		}
	}
	if failed > 0 && events[0].Source != model.FromTest {
		return text.FailsForSome.In(c.ctx, failed, len(events)) + " " + warning
	}
	return warning
}

// previewLines returns what a person would see of an event for which a request can be made.
func previewLines(
	page views.DestinationFormPage, form url.Values, previewer delivery.Previewer, e model.Event,
) (lines []views.PreviewLine) {
	if format.Of(previewer.Options.Format).SendsMessage() {
		message, _ := previewer.Message(e)
		return []views.PreviewLine{{Text: message}}
	}
	add := func(label, withPlaceholders string) {
		if filled, _ := previewer.Text(e, withPlaceholders); withPlaceholders != "" {
			lines = append(lines, views.PreviewLine{Label: label, Text: views.ShownBody(filled)})
		}
	}
	for i := 0; page.Recipe != nil && i < len(page.Recipe.Questions); i++ {
		q := page.Recipe.Questions[i]
		switch answer := form.Get(q.Input()); {
		case q.Kind == recipe.Field && answer != "":
			add(page.Vocabulary.LabelOf(answer), template.Term{Field: answer}.PlaceholderOr(""))
		case q.Kind == recipe.Message:
			add("", page.Vocabulary.Expand(input.TrimLines(answer)))
		case q.Kind == recipe.Columns:
			columns := form[q.Input()]
			for _, value := range columns[:min(len(columns), maxPreviewedColumns)] {
				column := recipe.ParseColumn(value)
				add(column.Title, column.Cell)
			}
		}
	}
	return lines
}
