package model

import "errors"

// BacklogSnapshot sums up a destination's pending deliveries, well enough to tell later whether others have joined
// them.
type BacklogSnapshot struct {
	Count int
	// LastSeq is the newest of them. A count alone would miss one that has taken the place of another.
	LastSeq int64
}

// ErrMoreWaiting refuses to skip a backlog that holds deliveries which the owner was not shown.
var ErrMoreWaiting = errors.New("deliveries are waiting that were not shown")

// CheckSince returns ErrMoreWaiting if any of the deliveries were not among those seen.
func (w BacklogSnapshot) CheckSince(seen BacklogSnapshot) error {
	if w.Count > seen.Count || w.LastSeq > seen.LastSeq {
		return ErrMoreWaiting
	}
	return nil
}
