package filter

import (
	"time"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Set is all the filters of a workspace, compiled and safe for concurrent use. The zero value has none.
type Set struct {
	indexes map[model.FiltersVersion]int
	rules   []Rules
}

// NewSet compiles the filters.
func NewSet(all []model.VersionedFilters) Set {
	s := Set{indexes: map[model.FiltersVersion]int{}}
	if len(all) == 0 {
		return s
	}
	zone := model.Workspace{TimeZone: all[0].TimeZone}.Location()
	for i, f := range all {
		s.indexes[f.Version] = i
		s.rules = append(s.rules, Load(f.Filters).Compile(zone))
	}
	return s
}

// Evaluate matches an event against each destination's filters.
func (s Set) Evaluate(e event.Envelope, source model.Source) model.FilterResults {
	if len(s.rules) == 0 {
		return model.FilterResults{}
	}
	candidate := NewCandidate(e, source)
	verdicts := model.FilterResults{Indexes: s.indexes, Passes: make([]bool, len(s.rules))}
	for i, rules := range s.rules {
		verdicts.Passes[i] = candidate.FirstMismatch(rules) == nil
	}
	return verdicts
}

// Matcher returns a function that reports whether a stored event passes the filters.
func Matcher(stored model.Filters, zone *time.Location) func(model.Event) bool {
	rules := Load(stored).Compile(zone)
	return func(e model.Event) bool { return StoredCandidate(e).FirstMismatch(rules) == nil }
}

// StoredCandidate decodes a stored event and makes it ready for matching.
func StoredCandidate(e model.Event) *Candidate {
	envelope, _ := event.Decode(e.Body) // It was checked when it was published.
	return NewCandidate(envelope, e.Source)
}
