package model

import "time"

// Filters is a destination's conditions as they are stored, or empty for none. Package filter reads them.
type Filters string

// Subscription is which events a destination asks for.
type Subscription struct {
	EventTypes Patterns
	Filters    Filters
}

// FiltersVersion identifies one version of a destination's filters.
type FiltersVersion struct{ DestinationSeq, Number int64 }

// VersionedFilters is what one destination filters by.
type VersionedFilters struct {
	Version FiltersVersion
	Filters Filters
	// TimeZone is the workspace's time zone. Changing it makes a new version.
	TimeZone string
}

// FilterResults says which of its workspace's filters an event passes. It is computed before the event's transaction,
// which returns ErrStaleFilters if it finds a version of filters that has no result here.
type FilterResults struct {
	// Indexes says where in Passes each result is. Many events share it, so it is never changed.
	Indexes map[FiltersVersion]int
	Passes  []bool
}

// Of returns the result for one version of a destination's filters, or ErrStaleFilters.
func (v FilterResults) Of(version FiltersVersion) (passes bool, err error) {
	place, wasEvaluated := v.Indexes[version]
	if !wasEvaluated {
		return false, ErrStaleFilters
	}
	return v.Passes[place], nil
}

// FilterMatcher returns a function that reports whether an event passes the filters, in the given time zone. The event
// must have its body and source.
type FilterMatcher func(Filters, *time.Location) func(Event) bool
