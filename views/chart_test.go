package views

import (
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

func inZone(t *testing.T, zone, local string) time.Time {
	t.Helper()
	location, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	at, err := time.ParseInLocation(time.DateTime, local, location)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestBarsFollowTheLocalDay(t *testing.T) {
	for _, c := range []struct {
		zone, now   string
		shown       Range
		bars        int
		first, last string
	}{
		{"America/Sao_Paulo", "2030-03-05 22:40:00", lastDay, 24, "03-04 23:00", "03-05 22:00"},
		{"America/Sao_Paulo", "2030-03-05 22:40:00", "nonsense", 24, "03-04 23:00", "03-05 22:00"},
		{"America/Sao_Paulo", "2030-03-05 22:40:00", lastWeek, 28, "02-27 00:00", "03-05 18:00"},
		{"America/Sao_Paulo", "2030-03-05 22:40:00", lastMonth, 30, "02-04 00:00", "03-05 00:00"},
		// Lisbon's clocks go forward on 31 March.
		{"Europe/Lisbon", "2030-04-02 00:00:00", lastWeek, 28, "03-26 06:00", "04-02 00:00"},
		{"Europe/Lisbon", "2030-04-02 00:00:00", lastMonth, 30, "03-04 00:00", "04-02 00:00"},
	} {
		starts := c.shown.Starts(inZone(t, c.zone, c.now))
		deliverytest.Equal(t, c.zone+" "+string(c.shown),
			[]any{
				len(starts), starts[0].Format("01-02 15:04"), starts[len(starts)-1].Format("01-02 15:04"),
			}, []any{c.bars, c.first, c.last})
	}
}

func TestAChartCountsAttemptsOnTheirLocalDay(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		late := inZone(t, "America/Sao_Paulo", "2030-03-05 23:59:00")
		receiver, d := r.Receiving(deliverytest.Answer(200))
		unreachable := r.Destination("https://missing.example", "price.*")
		r.Deliver()
		r.Advance(late.Sub(r.Clock.Now()))
		r.Deliver()
		receiver.Handle(deliverytest.Answer(500))
		r.Deliver()
		r.Advance(time.Minute)
		r.Publish("price.created")
		r.Drain()

		counts := func(d model.Destination, shown Range, back int) []int64 {
			hours, err := r.Store.Rollups(t.Context(), d, 0)
			r.Must(err)
			c := NewChart(shown, r.Clock.Now().In(late.Location()), hours)
			bar := c.bars[len(c.bars)-1-back]
			return []int64{bar.Succeeded, bar.Failed, bar.Answered}
		}
		deliverytest.Equal(t, "yesterday", counts(d, lastMonth, 1), []int64{2, 1, 3})
		deliverytest.Equal(t, "its last hour", counts(d, lastDay, 1), []int64{1, 1, 2})
		deliverytest.Equal(t, "today", counts(d, lastMonth, 0), []int64{0, 2, 2})
		deliverytest.Equal(t, "with no answer to time", counts(unreachable, lastWeek, 0), []int64{0, 1, 0})
	})
}

func TestAChartLeavesOutOlderHoursAndKeepsASmallCountVisible(t *testing.T) {
	now := inZone(t, "UTC", "2030-03-05 12:00:00")
	c := NewChart(lastDay, now, []model.Rollup{
		{Hour: model.At(now.Add(-24 * time.Hour)), Failed: 7}, {Hour: model.At(now), Succeeded: 1e6, Failed: 1},
	})
	deliverytest.Equal(t, "total", c.total, model.Rollup{Succeeded: 1e6, Failed: 1})
	none, small, large := c.height(0), c.height(1), c.height(1e6)
	if none != 0 || small == 0 || small+large > chartHeight {
		t.Errorf("heights are %d, %d and %d of %d", none, small, large, chartHeight)
	}
}
