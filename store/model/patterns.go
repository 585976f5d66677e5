package model

import (
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"
)

// Patterns are the event types that a destination subscribes to. Each is a type's name, "kind.*" or "*".
type Patterns []string

// OptInTypes are the event types that "kind.*" and "*" leave out, so that they reach only those who name them.
type OptInTypes []string

// Match reports whether the patterns cover an event type.
func (p Patterns) Match(eventType string, optIn OptInTypes) bool {
	if slices.Contains(optIn, eventType) {
		return slices.Contains(p, eventType)
	}
	for _, pattern := range p {
		prefix, isWildcard := strings.CutSuffix(pattern, "*")
		if pattern == eventType || (isWildcard && strings.HasPrefix(eventType, prefix)) {
			return true
		}
	}
	return false
}

// Filter returns the event types that the patterns cover.
func (p Patterns) Filter(eventTypes []string, optIn OptInTypes) []string {
	return slices.DeleteFunc(slices.Clone(eventTypes), func(name string) bool { return !p.Match(name, optIn) })
}

// Equal reports whether both have the same patterns, in any order.
func (p Patterns) Equal(other Patterns) bool {
	return slices.Equal(slices.Sorted(slices.Values(p)), slices.Sorted(slices.Values(other)))
}

// String returns the patterns with spaces between them, which is also how they are stored.
func (p Patterns) String() string { return strings.Join(p, " ") }

// Value implements driver.Valuer.
func (p Patterns) Value() (driver.Value, error) { return p.String(), nil }

// Scan implements sql.Scanner.
func (p *Patterns) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return fmt.Errorf("event types are stored as %T", value)
	}
	*p = strings.Fields(text)
	return nil
}
