package text

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Duration formats a length of time in its largest unit, such as "3 min". Days start at two, because "36 h" says more
// than "2 days".
func Duration(ctx context.Context, d time.Duration) string {
	const day = 24 * time.Hour
	rounded := func(unit time.Duration) int { return int(d.Round(unit) / unit) }
	switch {
	case rounded(time.Second) < 60:
		return Seconds.In(ctx, rounded(time.Second))
	case rounded(time.Minute) < 60:
		return Minutes.In(ctx, rounded(time.Minute))
	case rounded(time.Hour) < 48:
		return Hours.In(ctx, rounded(time.Hour))
	}
	return Days.In(ctx, rounded(day))
}

// TimeSince formats the time that has passed since at, as at least one second.
func TimeSince(ctx context.Context, at model.Millis) string {
	return Duration(ctx, max(locale(ctx).Now.Sub(at.Time()), time.Second))
}

// RelativeTime formats a time as "in 3 min", "now" or "3 min ago".
func RelativeTime(ctx context.Context, at model.Millis) string {
	switch ahead := at.Time().Sub(locale(ctx).Now); {
	case ahead >= time.Second:
		return FromNow.In(ctx, Duration(ctx, ahead))
	case ahead > -5*time.Second:
		return Now.In(ctx)
	}
	return Ago.In(ctx, TimeSince(ctx, at))
}

// TimeUntil formats a future time as "in 3 min", or as "now" if it is overdue.
func TimeUntil(ctx context.Context, at model.Millis) string {
	return RelativeTime(ctx, max(at, model.At(locale(ctx).Now)))
}

// LocalTime formats a time in the reader's zone. layout is a phrase that holds a layout for time.Format.
func LocalTime(ctx context.Context, at model.Millis, layout Phrase) string {
	return at.Time().In(locale(ctx).Zone).Format(layout.format(ctx))
}

// ExactTime writes a time to the second, with the name of its zone.
func ExactTime(ctx context.Context, at model.Millis) string {
	return LocalTime(ctx, at, LayoutExact) + " (" + locale(ctx).Zone.String() + ")"
}

var layoutDate = Phrase{"02/01/2006", "2 Jan 2006"}

// Date writes a day with its year.
func Date(ctx context.Context, at model.Millis) string { return LocalTime(ctx, at, layoutDate) }
