package store

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/arauto-webhooks/arauto/migrations"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
	"github.com/arauto-webhooks/arauto/store/share"
)

// batchSize is the most rows that bulk work changes in one transaction, so that
// other writes never wait long behind it.
const batchSize = 200

// Store is an open database.
type Store struct {
	People *people.Store

	db           *db.DB
	ready        *readyQueues
	objectMutex  *keyedMutex
	largeObjects *share.Pool
	batches      *share.Pool
	// settledEvent is the position of an event below whose seq no open transaction can still add another.
	settledEvent atomic.Pointer[model.Position]
}

func newStore(database *db.DB) *Store {
	s := &Store{
		People:       people.New(database),
		db:           database,
		ready:        &readyQueues{db: database, byDestination: map[int64]*readyQueue{}},
		objectMutex:  &keyedMutex{byKey: map[objectMutexKey]*mutexEntry{}},
		largeObjects: share.NewPool(largeObjectsAtOnce),
		batches:      share.NewPool(batchesAtOnce),
	}
	s.settledEvent.Store(&model.Position{})
	return s
}

// OpenSQLite opens the database file at path, creating and migrating it as needed.
func OpenSQLite(ctx context.Context, path string) (*Store, error) {
	database, err := db.OpenSQLite(ctx, path, migrations.SQLite())
	if err != nil {
		return nil, err
	}
	return newStore(database), nil
}

// ErrUnreachable is returned by OpenPostgres when the server cannot be reached, so that a later try may work.
var ErrUnreachable = db.ErrUnreachable

// OpenPostgres opens the database at url, migrating it as needed.
func OpenPostgres(ctx context.Context, url string) (*Store, error) {
	database, err := db.OpenPostgres(ctx, url, migrations.Postgres())
	if err != nil {
		return nil, err
	}
	return newStore(database), nil
}

// Close finishes the writes that are queued and closes the database.
func (s *Store) Close() error { return s.db.Close() }

// Watch calls listener after each commit, on any node, that may have made deliveries
// due for some destinations, until stop returns. The listener must not block.
func (s *Store) Watch(listener func([]model.Notification)) (stop func()) { return s.db.Watch(listener) }

// RunExclusive runs one step of a background job, unless another node is running one.
func (s *Store) RunExclusive(ctx context.Context, job string, step func() error) error {
	return s.db.RunExclusive(ctx, job, step)
}

// CheckHealth reports whether writes work.
func (s *Store) CheckHealth(ctx context.Context) error {
	return s.db.CheckHealth(ctx, func(tx *db.Tx) error {
		tx.KeepVersion()
		tx.Exec(`
			INSERT INTO settings (name, value) VALUES ('heartbeat', $1)
			ON CONFLICT (name) DO UPDATE SET value = excluded.value`,
			[]byte(time.Now().UTC().Format(time.RFC3339Nano)))
		return nil
	})
}
