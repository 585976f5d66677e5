package views

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event"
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
	form := filter.Form{
		Name: name, Typing: text.ValueCodec(ctx, page.Fields), Catalog: page.Catalog, Saved: page.Filters,
	}
	conditions, err := form.Read(rows)
	if err != nil {
		// A form that was refused already has each problem beside its row.
		if f.hasProblemAt(name) {
			return preview{}
		}
		return preview{notes: rowProblems(ctx, rows, Form{Problems: problem.All(err)})}
	}

	chosen := model.Patterns(f.Values[option.EventTypes.Name()])
	if len(chosen) == 0 {
		chosen = model.Patterns{"*"}
	}
	p := preview{
		description: text.Filters(ctx, conditions, page.Fields, page.Catalog),
		notes:       likelyMistakes(ctx, page, conditions, chosen),
	}
	rules := conditions.Compile(frame(ctx).Zone)
	for _, e := range page.Recent {
		_, isAboutItsKind := rules[e.ObjectKey().Kind]
		if isAboutItsKind && chosen.Match(e.Type) {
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

// oneFraction matches a list of one decimal number, which results from typing 1,2 to mean two numbers.
var oneFraction = regexp.MustCompile(`^\[-?[0-9]+\.[0-9]+\]$`)

// likelyMistakes warns of conditions that are valid, but unlikely to do what their owner wants.
func likelyMistakes(
	ctx context.Context, page DestinationFormPage, all filter.Conditions, chosen model.Patterns,
) []string {
	var notes []string
	for _, row := range all.Grouped() {
		c := row[0]
		kind, _ := page.Catalog.Kind(c.Kind())
		switch {
		case !slices.ContainsFunc(kind.Types, func(t event.Type) bool { return chosen.Match(t.Name) }):
			notes = append(notes, text.KindNotChosen.In(ctx, c.Kind(), c.Field))
		case !page.Fields.MayHave(c.Field):
			notes = append(notes, text.FieldNotSeen.In(ctx, c.Field))
		case c.Op == filter.IsOneOf && oneFraction.Match(c.Value):
			notes = append(notes, text.ListOfOneNumber.In(ctx, c.Field))
		}
	}
	return notes
}
