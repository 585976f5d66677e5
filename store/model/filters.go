package model

import "time"

// Filters is a destination's conditions as they are stored, or empty for none. Package filter reads them.
type Filters string

// Subscription is which events a destination asks for.
type Subscription struct {
	EventTypes Patterns
	Filters    Filters
}

// FiltersVersion names a destination's filters between two edits.
type FiltersVersion struct{ DestinationSeq, Number int64 }

// VersionedFilters is what one destination filters by.
type VersionedFilters struct {
	Version FiltersVersion
	Filters Filters
	// TimeZone is the workspace's. A new one makes a new version.
	TimeZone string
}

// FilterResults says which of its workspace's filters an event passes. It is worked out before
// the event's transaction, which returns ErrStaleFilters if it meets filters that are not among them.
type FilterResults struct {
	// Indexes says where in Passes each result is. Many events share it, so it is never changed.
	Indexes map[FiltersVersion]int
	Passes  []bool
}

// Of returns the result for one version of a destination's filters, or ErrStaleFilters.
func (v FilterResults) Of(version FiltersVersion) (passes bool, err error) {
	place, isJudged := v.Indexes[version]
	if !isJudged {
		return false, ErrStaleFilters
	}
	return v.Passes[place], nil
}

// FilterMatcher returns the test of whether an event, which has its body and source, passes the filters in a zone.
type FilterMatcher func(Filters, *time.Location) func(Event) bool
