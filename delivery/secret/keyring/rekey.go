package keyring

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// maxPasses allows for writes that were under way when the key was retired. Otherwise the second pass finds nothing.
const maxPasses = 5

// ErrStillSealing says that values keep appearing under the previous key.
var ErrStillSealing = errors.New("a running node still encrypts with the previous key; " +
	"restart every node with the new key in --secret-key, and run arauto rekey again")

// Rekey re-encrypts everything under the current key, makes that the database's key, and returns how many values it
// re-encrypted. If it is interrupted at any point, the ring can still decrypt the whole database.
func (r Ring) Rekey(ctx context.Context, s *store.Store) (resealed int, err error) {
	browserKeys, err := r.BrowserKeys(ctx, s)
	if err != nil {
		return 0, err
	}
	if err := r.CheckOpensAll(ctx, s); err != nil {
		return 0, err
	}
	if r.Previous != nil && *r.Previous != r.Current {
		if err := s.RetireKey(ctx, r.Previous.Label()); err != nil {
			return 0, err
		}
	}
	for range maxPasses {
		found, err := resealAll(ctx, s, r.Box())
		resealed += found
		if err != nil {
			return resealed, err
		}
		if found == 0 {
			return resealed, s.ReplaceKey(ctx, r.Current.Fingerprint(), sealBrowserKeys(browserKeys, r.Current))
		}
	}
	return resealed, ErrStillSealing
}

// resealAll makes one pass, and returns how many values it found under another key than the box's own.
func resealAll(ctx context.Context, s *store.Store, box secret.Box) (found int, err error) {
	err = eachBatch(ctx, s, func(column store.SealedColumn, values []model.SealedValue) error {
		var resealed []store.Resealed
		for _, value := range values {
			if box.IsCurrent(value.Bytes) {
				continue
			}
			plain, err := box.Open(value.Bytes, value.BoundTo)
			if err != nil {
				return err
			}
			resealed = append(resealed, store.Resealed{Old: value, New: box.Seal(plain, value.BoundTo)})
		}
		if len(resealed) == 0 {
			return nil
		}
		found += len(resealed)
		return s.ReplaceSealedValues(ctx, column, resealed)
	})
	return found, err
}
