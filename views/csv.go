package views

import (
	"context"
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views/text"
)

// MaxExported is how many deliveries one file holds.
const MaxExported = 50_000

// DeliveryCSV writes deliveries as CSV, the way that Excel expects it in the reader's language.
type DeliveryCSV struct {
	ctx   context.Context
	out   io.Writer
	rows  *csv.Writer
	begun bool
	count int
	last  model.Position
}

// NewDeliveryCSV returns a sheet that writes nothing before its first Add.
func NewDeliveryCSV(ctx context.Context, out io.Writer) *DeliveryCSV {
	rows := csv.NewWriter(out)
	rows.UseCRLF = true
	if frame(ctx).Language == model.Portuguese {
		// Where the comma marks decimals, Excel splits columns at a semicolon.
		rows.Comma = ';'
	}
	return &DeliveryCSV{ctx: ctx, out: out, rows: rows}
}

// FileName returns the file's name, which includes the date of the export.
func (s *DeliveryCSV) FileName() string {
	return text.ExportFileName.In(s.ctx, frame(s.ctx).Now.In(frame(s.ctx).Zone).Format(time.DateOnly))
}

// Add writes a row for each delivery, after the headings if it is the first call.
func (s *DeliveryCSV) Add(deliveries []model.Delivery) error {
	var records [][]string
	if !s.begun {
		s.begun = true
		// Without a byte-order mark, Excel reads the file in the system's legacy code page.
		if _, err := io.WriteString(s.out, "\uFEFF"); err != nil {
			return err
		}
		records = append(records, s.headings())
	}
	for _, d := range deliveries {
		records = append(records, s.record(d))
		s.count++
		s.last = d.Position
	}
	return s.rows.WriteAll(records)
}

// WriteLimitNote ends a sheet that has reached MaxExported with a row that says so, and gives the URL of the rest.
func (s *DeliveryCSV) WriteLimitNote() error {
	query := filtersInUse(s.ctx)
	query.Set("cursor", s.last.Cursor())
	rest := frame(s.ctx).PublicURL + withQuery(ExportPath, query)
	return s.writeNote(text.ExportCut.In(s.ctx, s.count, rest))
}

// WriteInterruptedNote ends an unfinished sheet with a row that says so, or it would look complete.
func (s *DeliveryCSV) WriteInterruptedNote() error {
	return s.writeNote(text.ExportInterrupted.In(s.ctx))
}

// writeNote writes a message as a row. It pads the row with empty cells, because strict readers reject a short row.
func (s *DeliveryCSV) writeNote(message string) error {
	record := make([]string, len(csvColumns))
	record[0] = message
	return s.rows.WriteAll([][]string{record})
}

type csvColumn struct {
	heading text.Phrase
	// isTime adds the time zone to the heading.
	isTime bool
	cell   func(context.Context, model.Delivery) string
}

var csvColumns = []csvColumn{
	{text.Received, true, func(ctx context.Context, d model.Delivery) string { return timeCell(ctx, d.At) }},
	{text.Result, false, func(ctx context.Context, d model.Delivery) string {
		return text.Outcomes[d.Outcome()].Label.In(ctx)
	}},
	{text.Status, false, statusLabel},
	{text.WhatHappened, false, func(ctx context.Context, d model.Delivery) string {
		return textCell(text.Headline(ctx, d.Summary))
	}},
	{text.ObjectID, false, func(_ context.Context, d model.Delivery) string { return textCell(d.ObjectID) }},
	{text.ObjectDetails, false, func(ctx context.Context, d model.Delivery) string {
		return textCell(text.Subject(ctx, d.Summary, ""))
	}},
	{text.Destination, false, func(_ context.Context, d model.Delivery) string {
		return textCell(d.Destination.Name())
	}},
	{text.HTTPCode, false, func(_ context.Context, d model.Delivery) string {
		if d.LastStatusCode == 0 {
			return ""
		}
		return strconv.Itoa(d.LastStatusCode)
	}},
	{text.Reason, false, reasonCell},
	{text.Attempts, false, func(_ context.Context, d model.Delivery) string { return strconv.Itoa(d.AllAttempts) }},
	{text.LastAttempt, true, func(ctx context.Context, d model.Delivery) string {
		return timeCell(ctx, d.LastTriedAt)
	}},
	{text.EventType, false, func(_ context.Context, d model.Delivery) string { return d.EventType }},
	{text.EventID, false, func(_ context.Context, d model.Delivery) string { return d.EventID }},
	{text.DeliveryID, false, func(_ context.Context, d model.Delivery) string { return d.ID() }},
	{text.DestinationID, false, func(_ context.Context, d model.Delivery) string { return d.Destination.ID }},
}

func (s *DeliveryCSV) headings() []string {
	headings := make([]string, len(csvColumns))
	for i, column := range csvColumns {
		headings[i] = column.heading.In(s.ctx)
		if column.isTime {
			headings[i] += " (" + frame(s.ctx).Zone.String() + ")"
		}
	}
	return headings
}

func (s *DeliveryCSV) record(d model.Delivery) []string {
	record := make([]string, len(csvColumns))
	for i, column := range csvColumns {
		record[i] = column.cell(s.ctx, d)
	}
	return record
}

func reasonCell(ctx context.Context, d model.Delivery) string {
	switch {
	case d.Status == model.Skipped:
		return text.SkipReasons[d.SkipReason].In(ctx)
	case d.LastFailure != "":
		return text.FailureName(ctx, d.LastFailure)
	}
	return ""
}

// timeCell formats a time with the year first, the only order that Excel reads the same way in every language.
func timeCell(ctx context.Context, at model.Millis) string {
	if !at.IsSet() {
		return ""
	}
	return at.Time().In(frame(ctx).Zone).Format(time.DateTime)
}

var (
	// Excel leaves a whole number of up to 11 digits as it is.
	shortNumber = regexp.MustCompile(`^[1-9][0-9]{0,10}$`)
	// Excel would round these, drop their leading zeros, or read them as dates. None contains a quote.
	numberLike = regexp.MustCompile(`^[0-9][0-9eE./: -]{0,254}$`)
	// A formula can start a cell. It can also follow the other language's separator, where
	// an Excel in that language would start a new cell.
	formulaStart      = regexp.MustCompile(`^[\s\p{Z}\p{Cf}"]*[=+\-@＝＋－＠]|^[\t\r]`)
	formulaAfterSplit = regexp.MustCompile(`([,;])("*[=+\-@])`)
)

// textCell escapes text so that a spreadsheet shows it as it is, and neither evaluates nor converts it.
func textCell(content string) string {
	switch {
	case shortNumber.MatchString(content):
		return content
	case numberLike.MatchString(content):
		// Quoting a cell does not stop the conversion. A formula that is only a string does.
		return `="` + content + `"`
	case formulaStart.MatchString(content):
		content = "'" + content
	}
	return formulaAfterSplit.ReplaceAllString(content, "$1'$2")
}

func statusLabel(ctx context.Context, d model.Delivery) string {
	if d.Challenged {
		return text.Challenged.In(ctx)
	}
	return text.Statuses[d.Status].Label.In(ctx)
}
