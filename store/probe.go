package store

import (
	"context"
	"sync"
	"time"
)

// healthProbe remembers recent news of the storage. It goes by the machine's
// clock, as it concerns the machine.
type healthProbe struct {
	mu       sync.Mutex
	lastErr  error
	failedAt time.Time
	probedAt time.Time
}

func (p *healthProbe) failed(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastErr, p.failedAt = err, time.Now()
}

// Check reports whether writes work. It tries one at most once a second, and
// also counts a real write that failed just now: on a nearly full disk the
// small trial may fit where an event does not.
func (s *Store) Check(ctx context.Context) error {
	p := &s.probe
	p.mu.Lock()
	lastErr, failing, due := p.lastErr, time.Since(p.failedAt) < 2*time.Second, time.Since(p.probedAt) > time.Second
	p.mu.Unlock()
	if failing {
		return lastErr
	}
	if !due {
		return nil
	}
	err := s.exec(ctx, `INSERT INTO settings (name, value) VALUES ('heartbeat', $1)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value`, []byte(time.Now().UTC().Format(time.RFC3339Nano)))
	if err == nil {
		p.mu.Lock()
		p.probedAt = time.Now()
		p.mu.Unlock()
	}
	return err
}
