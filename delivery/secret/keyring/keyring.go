// Package keyring ties a database to its secret key, and moves it to another.
//
// The database identifies its key by a fingerprint. During a change, some values are sealed under that key and some
// under the new one, and each is labelled with its key. The fingerprint changes only at the end.
package keyring

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The errors for a ring that lacks a key which the database needs.
var (
	ErrWrongKey = errors.New("wrong secret key: this database was encrypted with another one; " +
		"give the original in --secret-key, or as secret.key in --data " +
		"(while changing keys, give it in --previous-secret-key)")
	ErrUnfinishedChange = errors.New("a secret key is missing: a change of keys was begun and is not finished; " +
		"give the new key in --secret-key and the old in --previous-secret-key, and run arauto rekey")
)

// Ring is the keys that a node was given.
type Ring struct {
	// Current is the key that encrypts.
	Current secret.Key
	// Previous only decrypts, and is nil unless the key is being changed.
	Previous *secret.Key
}

// Box returns the box that has the ring's keys.
func (r Ring) Box() secret.Box {
	if r.Previous == nil {
		return secret.NewBox(r.Current)
	}
	return secret.NewBox(r.Current, *r.Previous)
}

// Adopt returns the database's own key, or ErrWrongKey if the ring lacks it. A new database takes the current one.
func (r Ring) Adopt(ctx context.Context, s *store.Store) (secret.Key, error) {
	inForce, err := s.AdoptKey(ctx, r.Current.Fingerprint())
	switch {
	case err != nil:
		return secret.Key{}, err
	case bytes.Equal(inForce, r.Current.Fingerprint()):
		return r.Current, nil
	case r.Previous != nil && bytes.Equal(inForce, r.Previous.Fingerprint()):
		return *r.Previous, nil
	}
	return secret.Key{}, ErrWrongKey
}

// CheckOpensAll returns ErrUnfinishedChange if a stored value names a key that the ring lacks.
func (r Ring) CheckOpensAll(ctx context.Context, s *store.Store) error {
	box := r.Box()
	return eachBatch(ctx, s, func(_ store.SealedColumn, values []model.SealedValue) error {
		for _, value := range values {
			if box.LacksKeyOf(value.Bytes) {
				return ErrUnfinishedChange
			}
		}
		return nil
	})
}

func eachBatch(ctx context.Context, s *store.Store, visit func(store.SealedColumn, []model.SealedValue) error) error {
	for _, column := range store.SealedColumns {
		var after int64
		for {
			values, err := s.SealedValues(ctx, column, after)
			if err != nil {
				return err
			}
			if len(values) == 0 {
				break
			}
			if err := visit(column, values); err != nil {
				return err
			}
			after = values[len(values)-1].Seq
		}
	}
	return nil
}

const browserKeysName = "the keys of cookies and forms"

// BrowserKeys returns the installation's browser keys. The first call stores them, encrypted under the database's
// own key, which every node has.
func (r Ring) BrowserKeys(ctx context.Context, s *store.Store) (secret.BrowserKeys, error) {
	own, err := r.Adopt(ctx, s)
	if err != nil {
		return secret.BrowserKeys{}, err
	}
	sealed, err := s.AdoptBrowserKeys(ctx, sealBrowserKeys(own.BrowserKeys(), own))
	if err != nil {
		return secret.BrowserKeys{}, err
	}
	plain, err := r.Box().Open(sealed, browserKeysName)
	if err != nil {
		return secret.BrowserKeys{}, err
	}
	var keys secret.BrowserKeys
	err = json.Unmarshal(plain, &keys)
	return keys, err
}

func sealBrowserKeys(keys secret.BrowserKeys, under secret.Key) []byte {
	plain, _ := json.Marshal(keys) // Arrays of bytes can always be encoded.
	return secret.NewBox(under).Seal(plain, browserKeysName)
}
