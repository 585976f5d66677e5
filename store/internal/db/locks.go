package db

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
)

// Lock names something that one transaction at a time may work on.
//
// A transaction takes its locks in the order of the ranks below, so that no two
// can wait for each other. SQLite has one writer and needs no lock, but it checks
// the order all the same, which lets any test find a mistake.
//
// A release that changes a name or the order must have all nodes stopped for its upgrade.
type Lock struct {
	rank lockRank
	name string
}

type lockRank int

const (
	peopleRank lockRank = iota + 1
	linkRank
	passwordRank
	throttlesRank
	keysRank
	idempotencyKeyRank
	eventRank
	objectRank
	destinationsRank
	destinationRank
	historyRank
	rateLimitRank
)

// PeopleLock is for making an account, for changing a team or its invitations, and for any change to a workspace's row.
func PeopleLock() Lock { return Lock{peopleRank, "people"} }

// LinkLock is for consuming a single-use link.
func LinkLock(tokenHash []byte) Lock { return Lock{linkRank, fmt.Sprintf("link %x", tokenHash)} }

// PasswordLock is for changing how a person signs in, and for granting what such a change must revoke.
func PasswordLock(person int64) Lock { return Lock{passwordRank, fmt.Sprintf("password %d", person)} }

// ThrottlesLock is for counting tries against throttles.
func ThrottlesLock() Lock { return Lock{throttlesRank, "throttles"} }

// KeysLock is for adding an API key within the workspace's limit, and for revoking one.
func KeysLock(workspace int64) Lock { return Lock{keysRank, fmt.Sprintf("keys %d", workspace)} }

// IdempotencyKeyLock is for a request that may be a repeat.
func IdempotencyKeyLock(workspace int64, key string) Lock {
	return Lock{idempotencyKeyRank, fmt.Sprintf("idempotency %d %s", workspace, key)}
}

// EventLock is for publishing an event whose id may be taken.
func EventLock(workspace int64, id string) Lock {
	return Lock{eventRank, fmt.Sprintf("event %d %s", workspace, id)}
}

// ObjectLock serializes the writes to one object.
func ObjectLock(workspace int64, kind, id string) Lock {
	return Lock{objectRank, fmt.Sprintf("object %d %s %s", workspace, kind, id)}
}

// DestinationsLock is for adding a destination within the workspace's limit, and for keeping external ids unique.
func DestinationsLock(workspace int64) Lock {
	return Lock{destinationsRank, fmt.Sprintf("destinations %d", workspace)}
}

// DestinationLock keeps a destination and its recoveries from changing.
func DestinationLock(id string) Lock { return Lock{destinationRank, "destination " + id} }

// HistoryLock keeps pruning and erasure from deleting an event while it is being given a new delivery. It is also for
// changing which deliveries of an ordered destination wait for others.
func HistoryLock(workspace int64) Lock {
	return Lock{historyRank, fmt.Sprintf("history %d", workspace)}
}

// RateLimitLock is for taking tokens of a destination's rate limit. Several are taken in the order of their
// destinations.
func RateLimitLock(destination int64) Lock {
	return Lock{rateLimitRank, fmt.Sprintf("rate limit %d", destination)}
}

// Lock makes other transactions that take the same lock wait until this one ends.
// Several are taken in one order on every node, whatever the order in which they are given.
func (tx *Tx) Lock(locks ...Lock) {
	if len(locks) == 0 {
		return
	}
	locks = slices.SortedFunc(slices.Values(locks), func(a, b Lock) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.name, b.name))
	})
	if locks[0].rank < tx.lastLock.rank {
		// The names stay out of the message, because one may hold a caller's own text.
		panic(fmt.Sprintf("a lock of rank %d was taken after one of rank %d", locks[0].rank, tx.lastLock.rank))
	}
	tx.lastLock = locks[len(locks)-1]
	if !tx.IsPostgres() {
		return
	}
	keys := make([]int64, len(locks))
	for i, lock := range locks {
		keys[i] = advisoryKey(lock.name)
	}
	tx.Exec(`SELECT pg_advisory_xact_lock(key) FROM unnest(CAST($1 AS BIGINT[])) key`, keys)
}

// advisoryKey turns a lock's name into the number by which PostgreSQL knows it.
func advisoryKey(name string) int64 {
	sum := fnv.New64a()
	sum.Write([]byte("arauto " + name))
	return int64(sum.Sum64())
}
