package model

import "time"

// HoursKeptFor is how long figures by the hour are kept. However short the retention, charts reach back 30 days.
const HoursKeptFor = 31 * 24 * time.Hour

// Figures counts deliveries by their outcome.
type Figures struct {
	Delivered    int
	OnTheWay     int
	NotDelivered int
	// Capped says that counting stopped at CountCap, so an outcome with that count may have more.
	Capped bool
}

// Total is the number of deliveries.
func (f Figures) Total() int { return f.Delivered + f.OnTheWay + f.NotDelivered }

// Of returns the count of one outcome, or the total for the empty one.
func (f Figures) Of(outcome Outcome) int {
	switch outcome {
	case Delivered:
		return f.Delivered
	case OnTheWay:
		return f.OnTheWay
	case NotDelivered:
		return f.NotDelivered
	}
	return f.Total()
}

// Add adds the counts of other figures.
func (f *Figures) Add(other Figures) {
	f.Delivered += other.Delivered
	f.OnTheWay += other.OnTheWay
	f.NotDelivered += other.NotDelivered
}

// HourFigures is what has become of the deliveries whose events were received in one hour.
type HourFigures struct {
	Hour Millis
	Figures
}

// SumOf adds up the figures of some hours.
func SumOf(hours []HourFigures) Figures {
	var sum Figures
	for _, hour := range hours {
		sum.Add(hour.Figures)
	}
	return sum
}
