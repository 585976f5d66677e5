package db

// CacheKey names something that writes look up again and again.
type CacheKey struct {
	Subject string
	Seq     int64
}

// cache belongs to the goroutine that runs a transaction, so it needs no mutex.
type cache map[CacheKey]any

// Cached returns what load gave for key before, and calls load only if that is no
// longer known. On PostgreSQL a value lasts for the transaction. On SQLite it lasts
// until Forget, so it must be something that only the one server changes.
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

// Forget drops what Cached holds for key. A write that changes the rows behind it must call this.
func (tx *Tx) Forget(key CacheKey) { delete(tx.cache, key) }
