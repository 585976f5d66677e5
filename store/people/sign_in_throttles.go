package people

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// SpendTry counts one try against every throttle. If one of them has no try left, it counts none and returns the time
// at which that throttle expires. A new count lasts until expiresAt.
func (s *Store) SpendTry(
	ctx context.Context, throttles []model.Throttle, now, expiresAt model.Millis,
) (blockedUntil model.Millis, err error) {
	if len(throttles) == 0 {
		return 0, nil
	}
	return db.Write(ctx, s.db, "count a try", func(tx *db.Tx) (model.Millis, error) {
		tx.Lock(db.ThrottlesLock())
		for _, throttle := range throttles {
			until, err := db.One(tx, db.Scalar[model.Millis], `
				SELECT COALESCE(max(expires_at), 0) FROM throttles
				WHERE name_hash = $1 AND tries >= $2 AND expires_at > $3`,
				throttle.NameHash, throttle.MaxTries, now)
			if err != nil || until.IsSet() {
				return until, err
			}
		}
		for _, throttle := range throttles {
			tx.Exec(`DELETE FROM throttles WHERE name_hash = $1 AND expires_at <= $2`, throttle.NameHash, now)
			tx.Exec(`
				INSERT INTO throttles (name_hash, tries, expires_at) VALUES ($1, 1, $2)
				ON CONFLICT (name_hash) DO UPDATE SET tries = throttles.tries + 1`,
				throttle.NameHash, expiresAt)
		}
		return 0, nil
	})
}

// RefundTry takes back the try that SpendTry counted.
func (s *Store) RefundTry(ctx context.Context, throttles []model.Throttle) error {
	if len(throttles) == 0 {
		return nil
	}
	return s.db.Write(ctx, "refund a try", func(tx *db.Tx) error {
		tx.Lock(db.ThrottlesLock())
		for _, throttle := range throttles {
			tx.Exec(`UPDATE throttles SET tries = tries - 1 WHERE name_hash = $1 AND tries > 0`, throttle.NameHash)
		}
		return nil
	})
}
