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

// weekBarHours is the length of a bar in the chart of a week.
const weekBarHours = 6

// Starts returns when each bar of the chart begins. Bars longer than an hour
// follow the local day.
func (r Range) Starts(now time.Time) []time.Time {
	starts := make([]time.Time, r.bars())
	for i := range starts {
		starts[i] = r.barStart(now, len(starts)-1-i)
	}
	return starts
}

func (r Range) bars() int {
	switch r {
	case lastWeek:
		return 7 * 24 / weekBarHours
	case lastMonth:
		return 30
	}
	return 24
}

// barStart returns the start of the bar that lies back bars before the one that now is in.
func (r Range) barStart(now time.Time, back int) time.Time {
	year, month, day := now.Date()
	switch r {
	case lastWeek:
		hour := (now.Hour()/weekBarHours - back) * weekBarHours
		return time.Date(year, month, day, hour, 0, 0, 0, now.Location())
	case lastMonth:
		return time.Date(year, month, day-back, 0, 0, 0, 0, now.Location())
	}
	return now.Truncate(time.Hour).Add(-time.Duration(back) * time.Hour)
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
		firstLater := sort.Search(len(c.bars), func(i int) bool { return c.bars[i].Hour > hour.Hour })
		if firstLater == 0 {
			continue // The hour lies before the chart.
		}
		bar := &c.bars[firstLater-1]
		bar.Add(hour)
		c.total.Add(hour)
		c.tallest = max(c.tallest, bar.Total())
	}
	return c
}

// Heights, in the units of the chart's viewBox.
const (
	chartHeight  = 100
	minBarHeight = 3
	// maxBarHeight leaves room for a small count on top of the tallest.
	maxBarHeight = chartHeight - minBarHeight - 1
)

// height never lets a count that is not zero vanish.
func (c Chart) height(count int64) int64 {
	if count == 0 {
		return 0
	}
	return max(minBarHeight, count*maxBarHeight/c.tallest)
}

func (c Chart) label(ctx context.Context, bar model.Rollup) string {
	if c.shown == lastMonth {
		return text.LocalTime(ctx, bar.Hour, text.LayoutDay)
	}
	return text.LocalTime(ctx, bar.Hour, text.LayoutHour)
}
