// Package clock lets tests and the demo decide what time it is.
package clock

import (
	"sync"
	"time"
)

// Clock tells the time and sets alarms.
type Clock interface {
	Now() time.Time
	// Alarm calls fire, which must not block, once the clock has reached at. The time is absolute, so a clock that
	// moves meanwhile cannot be missed.
	Alarm(at time.Time, fire func()) (cancel func())
}

// System is the machine's clock.
type System struct{}

// Now implements Clock.
func (System) Now() time.Time { return time.Now() }

// Alarm implements Clock.
func (System) Alarm(at time.Time, fire func()) func() {
	timer := time.AfterFunc(time.Until(at), fire)
	return func() { timer.Stop() }
}

// Manual is a clock that moves only when told to.
type Manual struct {
	mu  sync.Mutex
	now time.Time
	// alarms are keyed by a pointer, since two may be set for the same time.
	alarms map[*time.Time]func()
}

// NewManual returns a clock that stands at start.
func NewManual(start time.Time) *Manual {
	return &Manual{now: start, alarms: map[*time.Time]func(){}}
}

// Now implements Clock.
func (m *Manual) Now() time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.now
}

// Alarm implements Clock.
func (m *Manual) Alarm(at time.Time, fire func()) func() {
	m.mu.Lock()
	m.alarms[&at] = fire
	m.mu.Unlock()
	m.Advance(0) // Its time may have come already.
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.alarms, &at)
	}
}

// Advance moves the clock, backwards if by is negative, and fires the alarms that it reaches.
func (m *Manual) Advance(by time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.now = m.now.Add(by)
	for at, fire := range m.alarms {
		if !at.After(m.now) {
			delete(m.alarms, at)
			fire()
		}
	}
}
