package filter

import (
	"slices"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Tally counts the events that a destination's filters have left out. The zero value is ready for use.
type Tally struct {
	// LeftOut has an entry for each row of the filters that was the first to stop some event.
	LeftOut []LeftOut
}

// LeftOut counts the events that one row stopped. Mismatch and EventID are those of the first that was added.
type LeftOut struct {
	Mismatch
	EventID string
	Count   int
}

// Add matches a stored event against the rules, and counts it.
func (t *Tally) Add(e model.Event, rules Rules) {
	mismatch := StoredCandidate(e).FirstMismatch(rules)
	if mismatch == nil {
		return
	}
	if i := slices.IndexFunc(t.LeftOut, func(l LeftOut) bool { return l.Row.Equal(mismatch.Row) }); i >= 0 {
		t.LeftOut[i].Count++
		return
	}
	t.LeftOut = append(t.LeftOut, LeftOut{Mismatch: *mismatch, EventID: e.ID, Count: 1})
}
