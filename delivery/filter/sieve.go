package filter

import (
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
	for i, f := range all {
		s.places[f.Version] = i
		s.rules = append(s.rules, Load(f.Filters).Rules())
	}
	return s
}

// Verdicts holds an event to each destination's filters.
func (s Sieve) Verdicts(e event.Envelope) model.Verdicts {
	if len(s.rules) == 0 {
		return model.Verdicts{}
	}
	subject := NewSubject(e)
	verdicts := model.Verdicts{Places: s.places, Passes: make([]bool, len(s.rules))}
	for i, rules := range s.rules {
		verdicts.Passes[i] = subject.Block(rules) == nil
	}
	return verdicts
}

// Judge is the model.Judge of stored events.
func Judge(stored model.Filters) func(model.Event) bool {
	rules := Load(stored).Rules()
	return func(e model.Event) bool { return Open(e).Block(rules) == nil }
}

// Open is NewSubject for a stored event.
func Open(e model.Event) *Subject {
	envelope, _ := event.Open(e.Body) // It was checked when it was published.
	return NewSubject(envelope)
}
