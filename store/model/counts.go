package model

import (
	"errors"
	"time"
)

// ErrTooManyToCount says that counting a filter's deliveries would read an unbounded part of history.
var ErrTooManyToCount = errors.New("too many deliveries to count")

// TallyRetention is how long hourly counts are retained. However short the retention setting, charts cover 30 days.
const TallyRetention = 31 * 24 * time.Hour

// DeliveryCounts counts deliveries by their outcome.
type DeliveryCounts struct {
	Delivered    int
	OnTheWay     int
	NotDelivered int
	// Capped says that counting stopped at CountCap, so an outcome with that count may have more.
	Capped bool
}

// Total is the number of deliveries.
func (f DeliveryCounts) Total() int { return f.Delivered + f.OnTheWay + f.NotDelivered }

// Of returns the count of one outcome, or the total for the empty one.
func (f DeliveryCounts) Of(outcome Outcome) int {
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

// Add adds other to the counts.
func (f *DeliveryCounts) Add(other DeliveryCounts) {
	f.Delivered += other.Delivered
	f.OnTheWay += other.OnTheWay
	f.NotDelivered += other.NotDelivered
}

// HourlyCounts is what has become of the deliveries whose events were received in one hour.
type HourlyCounts struct {
	Hour Millis
	DeliveryCounts
}

// Timeline is the hourly counts since some time, and the total counts from before that time.
type Timeline struct {
	// Hours are the hours that had deliveries, oldest first.
	Hours []HourlyCounts
	// Earlier counts the older deliveries that retention has not removed.
	Earlier DeliveryCounts
}

// NewTimeline computes Earlier by subtracting hours from kept, the counts of all retained deliveries. The hours can
// exceed kept only if retention is shorter than their span, and then Earlier is zero.
func NewTimeline(hours []HourlyCounts, kept DeliveryCounts) Timeline {
	recent := SumOf(hours)
	return Timeline{Hours: hours, Earlier: DeliveryCounts{
		Delivered:    max(0, kept.Delivered-recent.Delivered),
		OnTheWay:     max(0, kept.OnTheWay-recent.OnTheWay),
		NotDelivered: max(0, kept.NotDelivered-recent.NotDelivered),
	}}
}

// SumOf adds up hourly counts.
func SumOf(hours []HourlyCounts) DeliveryCounts {
	var sum DeliveryCounts
	for _, hour := range hours {
		sum.Add(hour.DeliveryCounts)
	}
	return sum
}
