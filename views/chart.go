package views

import (
	"context"
	"sort"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Range is the span of a chart, as the "range" parameter names it.
type Range string

// The ranges. The default is empty, to keep it out of addresses.
const (
	lastDay   Range = ""
	lastWeek  Range = "7d"
	lastMonth Range = "30d"
)

// Starts returns when each bar of the chart begins. Bars longer than an hour
// follow the local day.
func (r Range) Starts(now time.Time) []time.Time {
	year, month, day := now.Date()
	bars, start := 24, func(back int) time.Time { return now.Truncate(time.Hour).Add(-time.Duration(back) * time.Hour) }
	switch r {
	case lastWeek:
		bars, start = 28, func(back int) time.Time {
			return time.Date(year, month, day, (now.Hour()/6-back)*6, 0, 0, 0, now.Location())
		}
	case lastMonth:
		bars, start = 30, func(back int) time.Time { return time.Date(year, month, day-back, 0, 0, 0, 0, now.Location()) }
	}
	starts := make([]time.Time, bars)
	for i := range starts {
		starts[i] = start(bars - 1 - i)
	}
	return starts
}

// Chart is a destination's attempts over a range.
type Chart struct {
	shown   Range
	bars    []model.Rollup
	total   model.Rollup
	tallest int64
}

// NewChart gathers hourly roll-ups into bars.
func NewChart(shown Range, now time.Time, hours []model.Rollup) Chart {
	c := Chart{shown: shown, tallest: 1}
	for _, start := range shown.Starts(now) {
		c.bars = append(c.bars, model.Rollup{Hour: model.At(start)})
	}
	for _, hour := range hours {
		if i := sort.Search(len(c.bars), func(i int) bool { return c.bars[i].Hour > hour.Hour }) - 1; i >= 0 {
			c.bars[i].Add(hour)
			c.total.Add(hour)
			c.tallest = max(c.tallest, c.bars[i].Succeeded+c.bars[i].Failed)
		}
	}
	return c
}

const chartHeight = 100

// height never lets a count that is not zero vanish.
func (c Chart) height(count int64) int64 {
	if count == 0 {
		return 0
	}
	return max(3, count*(chartHeight-4)/c.tallest)
}

func (c Chart) label(ctx context.Context, bar model.Rollup) string {
	if c.shown == lastMonth {
		return text.LocalTime(ctx, bar.Hour, text.LayoutDay)
	}
	return text.LocalTime(ctx, bar.Hour, text.LayoutHour)
}
