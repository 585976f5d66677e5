package db

import "slices"

// cache holds a value for each of some workspaces. It belongs to the goroutine that runs a transaction, so it needs no
// mutex.
type cache map[int64]any

// Cached returns the one value that writes look up again and again for a workspace: its subscribers. On a miss it calls
// load, also for the workspaces whose writes are about to join the transaction, so that one query serves them all.
//
// On PostgreSQL a value lasts for the transaction. On SQLite it lasts until ClearCache, so it must be something that
// only the one server changes.
func Cached[T any](tx *Tx, workspace int64, load func(workspaces []int64) (map[int64]T, error)) (T, error) {
	if value, isCached := tx.cache[workspace].(T); isCached {
		return value, nil
	}
	missing := slices.DeleteFunc(tx.queuedWorkspaces, func(queued int64) bool { return tx.cache[queued] != nil })
	missing = append(missing, workspace)
	tx.queuedWorkspaces = nil
	values, err := load(missing)
	for i := 0; i < len(missing) && err == nil; i++ {
		tx.cache[missing[i]] = values[missing[i]]
	}
	return values[workspace], err
}

// ClearCache drops all that Cached holds. A write that changes the rows behind a value must call it.
func (tx *Tx) ClearCache() { clear(tx.cache) }
