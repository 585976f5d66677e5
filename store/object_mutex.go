package store

import (
	"context"
	"sync"

	"github.com/arauto-webhooks/arauto/store/model"
)

type objectTurnKey struct {
	workspace int64
	object    model.ObjectKey
}

// objectTurns lets one goroutine at a time work on each object.
type objectTurns struct {
	mu       sync.Mutex
	byObject map[objectTurnKey]*objectTurn
}

type objectTurn struct {
	// taken holds a token during a turn, and users counts those who have or want one.
	taken chan struct{}
	users int
}

// await returns once it is the caller's turn, which lasts until end is called.
func (t *objectTurns) await(ctx context.Context, key objectTurnKey) (end func(), err error) {
	turn := t.join(key)
	select {
	case turn.taken <- struct{}{}:
		return func() {
			<-turn.taken
			t.leave(key)
		}, nil
	case <-ctx.Done():
		t.leave(key)
		return nil, ctx.Err()
	}
}

func (t *objectTurns) join(key objectTurnKey) *objectTurn {
	t.mu.Lock()
	defer t.mu.Unlock()
	turn := t.byObject[key]
	if turn == nil {
		turn = &objectTurn{taken: make(chan struct{}, 1)}
		t.byObject[key] = turn
	}
	turn.users++
	return turn
}

func (t *objectTurns) leave(key objectTurnKey) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.byObject[key].users--
	if t.byObject[key].users == 0 {
		delete(t.byObject, key)
	}
}
