package store

import "context"

// Throttle allows a number of tries under a name until it expires.
type Throttle struct {
	NameHash []byte
	Most     int
}

// SpendTry counts one try against every throttle, or against none if one is
// spent; then it returns when that one expires. A new count lasts until expiresAt.
func (s *Store) SpendTry(ctx context.Context, throttles []Throttle, now, expiresAt Millis) (blockedUntil Millis, err error) {
	return write(ctx, s, func(t *tx) (Millis, error) {
		t.lock("throttles")
		for _, throttle := range throttles {
			until, err := one(t, scalar[Millis], `SELECT COALESCE(max(expires_at), 0) FROM throttles WHERE name_hash = $1 AND tries >= $2 AND expires_at > $3`,
				throttle.NameHash, throttle.Most, now)
			if err != nil || until > 0 {
				return until, err
			}
		}
		for _, throttle := range throttles {
			t.exec(`DELETE FROM throttles WHERE name_hash = $1 AND expires_at <= $2`, throttle.NameHash, now)
			t.exec(`INSERT INTO throttles (name_hash, tries, expires_at) VALUES ($1, 1, $2)
				ON CONFLICT (name_hash) DO UPDATE SET tries = throttles.tries + 1`, throttle.NameHash, expiresAt)
		}
		return 0, nil
	})
}

// RefundTry takes back the try that SpendTry counted.
func (s *Store) RefundTry(ctx context.Context, throttles []Throttle) error {
	return s.engine.write(ctx, func(t *tx) error {
		t.lock("throttles")
		for _, throttle := range throttles {
			t.exec(`UPDATE throttles SET tries = tries - 1 WHERE name_hash = $1 AND tries > 0`, throttle.NameHash)
		}
		return nil
	})
}
