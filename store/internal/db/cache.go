package db

// CacheKey names something that writes look up again and again.
type CacheKey struct {
	Subject string
	Seq     int64
}

// cache belongs to the goroutine that runs a transaction, so it needs no mutex.
type cache map[CacheKey]any

// Cached returns the cached value for key, and calls load on a miss. On PostgreSQL a value lasts for the transaction.
// On SQLite it lasts until ClearCache, so it must be something that only the one server changes.
func Cached[T any](tx *Tx, key CacheKey, load func() (T, error)) (T, error) {
	if value, known := tx.cache[key].(T); known {
		return value, nil
	}
	value, err := load()
	if err == nil {
		tx.cache[key] = value
	}
	return value, err
}

// ClearCache drops all that Cached holds. A write that changes the rows behind a value must call it.
func (tx *Tx) ClearCache() { clear(tx.cache) }
