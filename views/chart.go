package views

import (
	"context"
	"net/url"
	"sort"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Range is the span of a chart, as the "range" parameter names it.
type Range string

// The ranges. The default is empty, so that URLs omit it.
const (
	// DayRange is also the span of the small chart beside each destination of the list.
	DayRange  Range = ""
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

// barStart returns the start of the bar that is a number of bars back from the current one.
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

// Since is when the first hour that the chart counts begins.
func (r Range) Since(now time.Time) model.Millis { return nextWholeHour(r.Starts(now)[0]) }

// nextWholeHour rounds up to an hour. Tallies are hourly, but in zones such as India's a day begins mid-hour.
func nextWholeHour(at time.Time) model.Millis {
	return model.At(at.Add(time.Hour - time.Millisecond).Truncate(time.Hour))
}

// Chart counts the deliveries of a range by outcome, grouped by when their events were received.
type Chart struct {
	// DestinationID is empty for a whole workspace.
	DestinationID string
	// Earlier counts the deliveries from before the range.
	Earlier model.DeliveryCounts
	// ResponseStats sums up the attempts of the range, for their average time.
	ResponseStats model.ResponseStats

	shown Range
	bars  []bar
	total model.DeliveryCounts
	// scale is the count at the top of the chart.
	scale int
}

// bar counts the deliveries whose events were received from since up to until. An end that is 0 is open.
type bar struct {
	since, until model.Millis
	model.DeliveryCounts
}

// NewChart groups hourly counts into bars.
func NewChart(shown Range, now time.Time, hours []model.HourlyCounts) Chart {
	c := Chart{shown: shown}
	for i, start := range shown.Starts(now) {
		c.bars = append(c.bars, bar{since: nextWholeHour(start)})
		if i > 0 {
			c.bars[i-1].until = c.bars[i].since
		}
	}
	tallest := 0
	for _, hour := range hours {
		firstLater := sort.Search(len(c.bars), func(i int) bool { return c.bars[i].since > hour.Hour })
		if firstLater == 0 {
			continue // The hour lies before the chart.
		}
		b := &c.bars[firstLater-1]
		b.Add(hour.DeliveryCounts)
		c.total.Add(hour.DeliveryCounts)
		tallest = max(tallest, b.Total())
	}
	c.scale = roundScale(tallest)
	return c
}

// roundScale returns the smallest round number that is at least count and is even, so that its half is whole.
func roundScale(count int) int {
	for power := 1; ; power *= 10 {
		for _, step := range []int{2, 3, 4, 5, 6, 8, 10} {
			if scale := step * power; scale >= count && scale%2 == 0 {
				return scale
			}
		}
	}
}

// Heights, in the units of a bar's viewBox.
const (
	chartHeight    = 100
	minLayerHeight = 3
)

// layer is the part of a bar that stands for one outcome.
type layer struct {
	tone        tone
	top, height float64
}

// outcomes is the order in which counts are listed, and in which a bar is stacked from the bottom up.
var outcomes = []model.Outcome{model.Delivered, model.OnTheWay, model.NotDelivered}

var outcomeTones = map[model.Outcome]tone{
	model.Delivered:    toneGood,
	model.OnTheWay:     toneWaiting,
	model.NotDelivered: toneBad,
}

// layers splits a bar by outcome. Every count above zero gets a visible height, and the bar still fits the chart.
func (c Chart) layers(b bar) []layer {
	var layers []layer
	sum := 0.0
	for _, outcome := range outcomes {
		if count := b.Of(outcome); count > 0 {
			height := max(minLayerHeight, chartHeight*float64(count)/float64(c.scale))
			layers = append(layers, layer{tone: outcomeTones[outcome], height: height})
			sum += height
		}
	}
	top := float64(chartHeight)
	for i := range layers {
		layers[i].height *= min(1, chartHeight/sum)
		top -= layers[i].height
		layers[i].top = top
	}
	return layers
}

func (c Chart) label(ctx context.Context, b bar) string {
	if c.shown == lastMonth {
		return text.LocalTime(ctx, b.since, text.LayoutDay)
	}
	return text.LocalTime(ctx, b.since, text.LayoutHour)
}

// Since is when the chart's first bar begins.
func (c Chart) Since() model.Millis { return c.bars[0].since }

// whole is one bar for the chart's whole range.
func (c Chart) whole() bar { return bar{since: c.Since(), DeliveryCounts: c.total} }

// listPath returns the URL that lists a bar's deliveries with the given outcome, or with any if outcome is empty.
func (c Chart) listPath(b bar, outcome model.Outcome) string {
	query := url.Values{}
	if b.since.IsSet() {
		query.Set("since", b.since.Time().UTC().Format(time.RFC3339))
	}
	if b.until.IsSet() {
		query.Set("until", b.until.Time().UTC().Format(time.RFC3339))
	}
	if c.DestinationID != "" {
		query.Set("destination", c.DestinationID)
	}
	if outcome != "" {
		query.Set("outcome", string(outcome))
	}
	return DeliveriesPath + "?" + query.Encode()
}
