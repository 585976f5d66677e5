package filter

import (
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Tally counts the events that a destination's filters have left out, with an entry for each row of the filters that
// was the first to stop some event.
type Tally []LeftOut

// LeftOut is the events that one row has stopped.
type LeftOut struct {
	Row Conditions
	// FirstEventID is that of the first event that was added, and Titles has the title of each.
	FirstEventID string
	Titles       []model.Wording
}

// Add matches a stored event against the rules, and counts it if it is left out.
func (t *Tally) Add(e model.Event, rules Rules, catalog *event.Catalog) {
	mismatch := StoredCandidate(e).FirstMismatch(rules)
	if mismatch == nil {
		return
	}
	i := slices.IndexFunc(*t, func(l LeftOut) bool { return l.Row.Equal(mismatch.Row) })
	if i < 0 {
		i = len(*t)
		*t = append(*t, LeftOut{Row: mismatch.Row, FirstEventID: e.ID})
	}
	(*t)[i].Titles = append((*t)[i].Titles, catalog.Summarize(e).Title)
}
