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
		{"America/Sao_Paulo", "2030-03-05 22:40:00", DayRange, 24, "03-04 23:00", "03-05 22:00"},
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

func TestAChartCountsDeliveriesOnTheLocalDayOfTheirEvent(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		late := inZone(t, "America/Sao_Paulo", "2030-03-05 23:59:00")
		receiver, d := r.Receiving(deliverytest.RespondWith(200))
		r.Deliver()
		r.Advance(late.Sub(r.Clock.Now()))
		receiver.Handle(deliverytest.RespondWith(404))
		r.Deliver()
		receiver.Handle(deliverytest.RespondWith(200))
		r.Advance(time.Minute) // Its retry gets through after midnight.
		receiver.Handle(deliverytest.RespondWith(404))
		r.Deliver()

		figures := func(shown Range, back int) model.DeliveryCounts {
			timeline, err := r.Service.Timeline(t.Context(), r.Owner, d.ID, 0)
			r.Must(err)
			c := NewChart(shown, r.Clock.Now().In(late.Location()), timeline.Hours)
			return c.bars[len(c.bars)-1-back].DeliveryCounts
		}
		deliverytest.Equal(t, "yesterday", figures(lastMonth, 1), model.DeliveryCounts{Delivered: 2})
		deliverytest.Equal(t, "its last hour", figures(DayRange, 1), model.DeliveryCounts{Delivered: 1})
		deliverytest.Equal(t, "today", figures(lastMonth, 0), model.DeliveryCounts{OnTheWay: 1})
	})
}

func TestAChartLeavesOutOlderHoursAndKeepsASmallCountVisible(t *testing.T) {
	now := inZone(t, "UTC", "2030-03-05 12:00:00")
	recent := model.DeliveryCounts{Delivered: 1e6 - 1, NotDelivered: 1}
	c := NewChart(DayRange, now, []model.HourlyCounts{
		{Hour: model.At(now.Add(-24 * time.Hour)), DeliveryCounts: model.DeliveryCounts{NotDelivered: 7}},
		{Hour: model.At(now), DeliveryCounts: recent},
	})
	deliverytest.Equal(t, "total", c.total, recent)
	layers := c.layers(c.bars[23])
	if len(layers) != 2 || layers[1].height < 2 || layers[1].top < -0.01 {
		t.Errorf("the layers are %v", layers)
	}
}

func TestAChartsScaleIsRoundAndHasAWholeHalf(t *testing.T) {
	for count, want := range map[int]int{0: 2, 1: 2, 3: 4, 10: 10, 11: 20, 21: 30, 41: 50, 61: 80, 1204: 2000} {
		deliverytest.Equal(t, "scale", roundScale(count), want)
	}
}

func TestABarInIndiaLeadsToTheHoursThatItCounts(t *testing.T) {
	c := NewChart(lastMonth, inZone(t, "Asia/Kolkata", "2030-03-05 12:00:00"), nil)
	deliverytest.Equal(t, "yesterday's list", c.listPath(c.bars[28], model.NotDelivered),
		DeliveriesPath+"?outcome=not_delivered&since=2030-03-03T19%3A00%3A00Z&until=2030-03-04T19%3A00%3A00Z")
}
