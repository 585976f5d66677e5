package filter

import (
	"time"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Sieve is all the filters of a workspace, compiled and safe for concurrent use. The zero value has none.
type Sieve struct {
	indexes map[model.FiltersVersion]int
	rules   []Rules
}

// NewSieve compiles the filters.
func NewSieve(all []model.VersionedFilters) Sieve {
	s := Sieve{indexes: map[model.FiltersVersion]int{}}
	if len(all) == 0 {
		return s
	}
	zone := model.Workspace{TimeZone: all[0].TimeZone}.Location()
	for i, f := range all {
		s.indexes[f.Version] = i
		s.rules = append(s.rules, Load(f.Filters).Rules(zone))
	}
	return s
}

// Verdicts matches an event against each destination's filters.
func (s Sieve) Verdicts(e event.Envelope, source model.Source) model.Verdicts {
	if len(s.rules) == 0 {
		return model.Verdicts{}
	}
	candidate := NewCandidate(e, source)
	verdicts := model.Verdicts{Places: s.indexes, Passes: make([]bool, len(s.rules))}
	for i, rules := range s.rules {
		verdicts.Passes[i] = candidate.Block(rules) == nil
	}
	return verdicts
}

// Judge returns a function that reports whether a stored event passes the filters.
func Judge(stored model.Filters, zone *time.Location) func(model.Event) bool {
	rules := Load(stored).Rules(zone)
	return func(e model.Event) bool { return Open(e).Block(rules) == nil }
}

// Open is NewCandidate for a stored event.
func Open(e model.Event) *Candidate {
	envelope, _ := event.Open(e.Body) // It was checked when it was published.
	return NewCandidate(envelope, e.Source)
}
