package views

import (
	"context"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views/text"
)

// maxPreviewedPerResult is the most events that a preview lists as passing, and the most that it lists as failing.
const maxPreviewedPerResult = 4

// preview is the result of applying a form's filters to the recent events.
type preview struct {
	// notes are about conditions that cannot be saved, or that are likely to be mistakes.
	notes []string
	// description is empty unless there are conditions, and all can be saved.
	description   string
	tried, passed int
	rows          []previewRow
}

type previewRow struct {
	model.Event
	// reason is empty for an event that passes.
	reason string
}

func previewOf(ctx context.Context, page DestinationFormPage, f Form) preview {
	name := option.Filters.Name()
	rows := option.FilterRows(f.Values)
	typing := text.ValueCodec(ctx, page.Fields)
	subscription, err := option.SubscriptionIn(f.Values, typing, page.Catalog, page.Saved.Filters)
	if err != nil {
		// A form that was refused already has each problem beside its row.
		if f.hasProblemAt(name) {
			return preview{}
		}
		return preview{notes: rowProblems(ctx, rows, Form{Problems: problem.All(err)})}
	}

	conditions := filter.Load(subscription.Filters)
	p := preview{description: text.Filters(ctx, conditions, page.Fields, page.Catalog)}
	for _, warning := range page.FilterReview(frame(ctx).Zone).Warnings(subscription) {
		// The count below says that no event passes, and a question at the top of the form has all the warnings.
		if warning.Reason != filter.NoRecentEventPasses && page.Warnings.IsEmpty() {
			p.notes = append(p.notes, text.FilterWarning(ctx, warning, page.Fields, page.Catalog))
		}
	}
	rules := conditions.Compile(frame(ctx).Zone)
	for _, e := range page.Recent {
		_, isAboutItsKind := rules[e.ObjectKey().Kind]
		if isAboutItsKind && subscription.EventTypes.Match(e.Type, page.Catalog.OptIn) {
			p.add(ctx, page, e, filter.StoredCandidate(e).FirstMismatch(rules))
		}
	}
	return p
}

func (p *preview) add(ctx context.Context, page DestinationFormPage, e model.Event, block *filter.Mismatch) {
	row := previewRow{Event: e}
	alike := p.passed
	if block == nil {
		p.passed++
	} else {
		alike = p.tried - p.passed
		row.reason = text.MismatchReason(ctx, *block, page.Fields)
	}
	p.tried++
	if alike < maxPreviewedPerResult {
		row.Summary = page.Catalog.Summarize(e)
		p.rows = append(p.rows, row)
	}
}

func rowProblems(ctx context.Context, rows []filter.Row, refused Form) (notes []string) {
	if message := refused.errorAt(ctx, option.Filters.Name()); message != "" {
		return []string{message}
	}
	for i, row := range rows {
		place := filter.IndexedField(option.Filters.Name(), i)
		// A row whose value has yet to be typed needs no message.
		if message := refused.errorWithin(ctx, place); message != "" && strings.TrimSpace(row.Value) != "" {
			notes = append(notes, message)
		}
	}
	return notes
}
