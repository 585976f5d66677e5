package filter

import (
	"time"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Sieve is all the filters of a workspace, ready to judge events from any goroutine. The zero Sieve has none.
type Sieve struct {
	places map[model.FiltersVersion]int
	rules  []Rules
}

// NewSieve reads the filters.
func NewSieve(all []model.VersionedFilters) Sieve {
	s := Sieve{places: map[model.FiltersVersion]int{}}
	if len(all) == 0 {
		return s
	}
	zone := model.Workspace{TimeZone: all[0].TimeZone}.Location()
	for i, f := range all {
		s.places[f.Version] = i
		s.rules = append(s.rules, Load(f.Filters).Rules(zone))
	}
	return s
}

// Verdicts holds an event to each destination's filters.
func (s Sieve) Verdicts(e event.Envelope, source model.Source) model.Verdicts {
	if len(s.rules) == 0 {
		return model.Verdicts{}
	}
	subject := NewSubject(e, source)
	verdicts := model.Verdicts{Places: s.places, Passes: make([]bool, len(s.rules))}
	for i, rules := range s.rules {
		verdicts.Passes[i] = subject.Block(rules) == nil
	}
	return verdicts
}

// Judge is the model.Judge of stored events.
func Judge(stored model.Filters, zone *time.Location) func(model.Event) bool {
	rules := Load(stored).Rules(zone)
	return func(e model.Event) bool { return Open(e).Block(rules) == nil }
}

// Open is NewSubject for a stored event.
func Open(e model.Event) *Subject {
	envelope, _ := event.Open(e.Body) // It was checked when it was published.
	return NewSubject(envelope, e.Source)
}
