package views

import (
	"context"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Phrase is a piece of wording in both languages, as a format for fmt. Having
// them side by side, and named by variables, lets the compiler find a missing one.
type Phrase struct{ pt, en string }

var printers = map[model.Language]*message.Printer{
	model.Portuguese: message.NewPrinter(language.BrazilianPortuguese),
	model.English:    message.NewPrinter(language.English),
}

// In returns the phrase in the visitor's language, with numbers written its way.
func (p Phrase) In(ctx context.Context, args ...any) string {
	return printers[frame(ctx).Language].Sprintf(pick(ctx, p.pt, p.en), args...)
}

func pick(ctx context.Context, pt, en string) string {
	if frame(ctx).Language == model.English {
		return en
	}
	return pt
}

// Counted is a phrase about a number of things.
type Counted struct{ one, many Phrase }

// In returns the form for n. Only the plural is given n to print.
func (c Counted) In(ctx context.Context, n int) string {
	if n == 1 {
		return c.one.In(ctx)
	}
	return c.many.In(ctx, n)
}

// capped is Counted.In for a count that stops at model.CountCap.
func (c Counted) capped(ctx context.Context, n int) string {
	if n >= model.CountCap {
		return txtAtLeast.In(ctx, c.In(ctx, n))
	}
	return c.In(ctx, n)
}

// span words a duration in its largest unit.
func span(ctx context.Context, d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d.Round(time.Second) < time.Minute:
		return txtSeconds.In(ctx, int(d.Round(time.Second)/time.Second))
	case d.Round(time.Minute) < time.Hour:
		return txtMinutes.In(ctx, int(d.Round(time.Minute)/time.Minute))
	case d.Round(time.Hour) < 2*day:
		return txtHours.In(ctx, int(d.Round(time.Hour)/time.Hour))
	}
	return txtDays.In(ctx, int(d.Round(day)/day))
}

func since(ctx context.Context, at model.Millis) string {
	return span(ctx, max(frame(ctx).Now.Sub(at.Time()), time.Second))
}

func relativeTime(ctx context.Context, at model.Millis) string {
	switch ahead := at.Time().Sub(frame(ctx).Now); {
	case ahead >= time.Second:
		return txtIn.In(ctx, span(ctx, ahead))
	case ahead > -5*time.Second:
		return txtNow.In(ctx)
	}
	return txtAgo.In(ctx, since(ctx, at))
}

func localTime(ctx context.Context, at model.Millis, layout Phrase) string {
	return at.Time().In(frame(ctx).Zone).Format(pick(ctx, layout.pt, layout.en))
}

func exactTime(ctx context.Context, at model.Millis) string {
	return localTime(ctx, at, layoutExact) + " (" + frame(ctx).Zone.String() + ")"
}

func wording(ctx context.Context, w event.Wording) string { return pick(ctx, w.PT, w.EN) }
