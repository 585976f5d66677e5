package model

import "slices"

// Verdict says whether some events have arrived, at every destination: also at those that were never sent them.
type Verdict struct {
	// Events counts the events, without tests, which go to one destination only.
	Events int
	// IsPartial says that older events were left out, and WasPruned that retention has removed some deliveries.
	IsPartial, WasPruned bool
	Destinations         []DestinationVerdict
}

// DestinationVerdict counts one destination's deliveries of the events. Destination has only the identifying fields.
type DestinationVerdict struct {
	Destination Destination
	DeliveryCounts
}

// Arrival is the verdict on one destination.
type Arrival int

// The arrivals, from the one that most needs attention.
const (
	HasNotArrived Arrival = iota
	IsOnTheWay
	// WasNotSent and PartlySent are for a destination whose types or filters kept all, or some, of the events from it.
	WasNotSent
	PartlySent
	HasArrived
)

// Arrivals lists every arrival, in order.
var Arrivals = []Arrival{HasNotArrived, IsOnTheWay, WasNotSent, PartlySent, HasArrived}

// ArrivalAt returns the verdict on one of the destinations.
func (v Verdict) ArrivalAt(d DestinationVerdict) Arrival {
	switch {
	case d.NotDelivered > 0:
		return HasNotArrived
	case d.OnTheWay > 0:
		return IsOnTheWay
	case d.Delivered == 0:
		return WasNotSent
	case d.Delivered < v.Events:
		return PartlySent
	}
	return HasArrived
}

// With returns the destinations that have an arrival.
func (v Verdict) With(arrival Arrival) (destinations []Destination) {
	for _, d := range v.Destinations {
		if v.ArrivalAt(d) == arrival {
			destinations = append(destinations, d.Destination)
		}
	}
	return destinations
}

// Worst returns the arrival that most needs attention. Without a destination, that is WasNotSent.
func (v Verdict) Worst() Arrival {
	if len(v.Destinations) == 0 {
		return WasNotSent
	}
	worst := HasArrived
	for _, d := range v.Destinations {
		worst = min(worst, v.ArrivalAt(d))
	}
	return worst
}

// IsChanging reports whether any delivery is on its way.
func (v Verdict) IsChanging() bool {
	return slices.ContainsFunc(v.Destinations, func(d DestinationVerdict) bool { return d.OnTheWay > 0 })
}
