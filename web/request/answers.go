package request

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/share"
)

const (
	// The first smallAnswer bytes of an answer need no share of the budget, so
	// clients that do not read large ones cannot hold up ordinary requests.
	smallAnswer = 32 << 10
	// answerBudget is how many bytes beyond those one workspace's answers may have in memory at once.
	answerBudget = 8 << 20

	// pagesAtOnce is how many pages of one workspace are being made at once. The size of a page is known only
	// when it is done, and by then a large one has taken several times that. turnWait is how long a further one waits.
	pagesAtOnce = 2
	turnWait    = 30 * time.Second

	// hurriedWrite is how long a client has to take a large answer that has no room and cannot be refused.
	hurriedWrite = 250 * time.Millisecond
)

// ErrNoRoom is what Room.Hold refuses with. A handler returns it as it is, and is then run again.
var ErrNoRoom = errors.New("no room for the answer")

// Answers bounds the memory of answers that their clients have yet to take, for each workspace.
type Answers struct {
	budget *share.Pool
	// turns is nil where a handler has little to do between reading its answer and sending it.
	turns *share.Pool
}

// NewAnswers returns the bound for an API.
func NewAnswers() *Answers { return &Answers{budget: share.NewPool(share.SizeFor(answerBudget))} }

// NewPageAnswers returns the bound for pages, which are also made only a few at a time.
func NewPageAnswers() *Answers {
	answers := NewAnswers()
	answers.turns = share.NewPool(share.SizeFor(pagesAtOnce))
	return answers
}

// Make calls handle, which tells its room how much it is about to send. The context names the workspace, by share.For.
//
// A read that finds no room must not wait with its answer in memory. It gives
// that up, waits with nothing, and is handled again once the room is its own.
func (a *Answers) Make(ctx context.Context, c echo.Context, handle func(*Room) error) error {
	room := &Room{answers: a, ctx: ctx, c: c}
	defer room.returnBudget()
	err := room.run(handle)
	if !errors.Is(err, ErrNoRoom) {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, budgetWait)
	defer cancel()
	for errors.Is(err, ErrNoRoom) {
		room.returnBudget()
		if waiting.Err() != nil || a.budget.Take(waiting, room.wanted) != nil {
			return problem.Overloaded.New()
		}
		room.held = room.wanted
		err = room.run(handle)
	}
	return err
}

// Room is one answer's part of the budget, which it keeps until its handler returns.
type Room struct {
	answers *Answers
	ctx     context.Context
	c       echo.Context
	held    int
	// wanted is what was last refused.
	wanted  int
	hasTurn bool
}

// Hold makes room for an answer that has size bytes in memory, and comes before anything is sent.
// It may be called again as the answer grows. A nil room, as an error page has, holds anything.
func (r *Room) Hold(size int) error {
	if r == nil {
		return nil
	}
	r.endTurn()
	needed := min(size-smallAnswer, answerBudget)
	if needed <= r.held {
		return nil
	}
	if r.answers.budget.TryTake(r.ctx, needed-r.held) {
		r.held = needed
		return nil
	}
	if r.isRead() {
		r.wanted = needed
		return ErrNoRoom
	}
	// The change has been made, so its answer goes out all the same. Where the deadline cannot be moved, it stays.
	_ = http.NewResponseController(r.c.Response().Writer).SetWriteDeadline(time.Now().Add(hurriedWrite))
	return nil
}

func (r *Room) isRead() bool {
	method := r.c.Request().Method
	return method == http.MethodGet || method == http.MethodHead
}

func (r *Room) run(handle func(*Room) error) error {
	if r.answers.turns != nil && r.isRead() {
		if err := awaitShare(r.ctx, r.answers.turns, 1, turnWait); err != nil {
			return err
		}
		r.hasTurn = true
		defer r.endTurn()
	}
	return handle(r)
}

func (r *Room) endTurn() {
	if r.hasTurn {
		r.answers.turns.Return(r.ctx, 1)
		r.hasTurn = false
	}
}

func (r *Room) returnBudget() {
	if r.held > 0 {
		r.answers.budget.Return(r.ctx, r.held)
		r.held = 0
	}
}
