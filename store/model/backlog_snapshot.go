package model

import "errors"

// BacklogSnapshot summarizes a destination's pending deliveries, well enough to detect later that more were added.
type BacklogSnapshot struct {
	Count int
	// LastSeq is the newest delivery's seq. Count alone would miss a new delivery that replaced a finished one.
	LastSeq int64
}

// ErrBacklogGrew refuses to skip a backlog that holds deliveries which the owner was not shown.
var ErrBacklogGrew = errors.New("deliveries are waiting that were not shown")

// CheckSince returns ErrBacklogGrew if the backlog has gained deliveries since the snapshot that the owner was shown.
func (w BacklogSnapshot) CheckSince(seen BacklogSnapshot) error {
	if w.Count > seen.Count || w.LastSeq > seen.LastSeq {
		return ErrBacklogGrew
	}
	return nil
}
