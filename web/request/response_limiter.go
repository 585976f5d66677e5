package request

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/share"
)

const (
	// The first smallResponse bytes of a response are free, so an ordinary one is never refused.
	smallResponse = 32 << 10
	// responseBudget is how many bytes beyond smallResponse one workspace's responses may hold while being sent.
	responseBudget = 4 << 20
	// slotWait is how long a read waits for a slot.
	slotWait = 30 * time.Second
	// overBudgetWriteTimeout is how long a client has to read a large response that is over budget but cannot be
	// refused.
	overBudgetWriteTimeout = 250 * time.Millisecond
)

// ResponseLimiter bounds the memory that each workspace's responses hold, even if its clients never read them.
//
// The size of a response is known only once it is built, so there are two semaphores. A read takes a slot before its
// handler runs, and exchanges it for bytes of the budget before it writes. While the budget is exhausted, a few reads
// wait in their slots with a response in memory, and the rest queue for a slot before building theirs.
type ResponseLimiter struct {
	slots  *share.Pool
	budget *share.Pool
	// stalled is a circuit breaker: the workspaces that timed out waiting for the budget, and have finished no large
	// response since. Their large reads do not wait, because they would fill the slots and block small reads.
	stalled sync.Map
}

// NewResponseLimiter returns a limiter that lets a workspace build the responses of up to slots reads at once.
func NewResponseLimiter(slots int) *ResponseLimiter {
	return &ResponseLimiter{
		slots:  share.NewPool(share.SizeFor(slots)),
		budget: share.NewPool(share.SizeFor(responseBudget)),
	}
}

// Permit is the slot and the budget that one request holds in a ResponseLimiter.
type Permit struct {
	limiter  *ResponseLimiter
	ctx      context.Context
	writer   http.ResponseWriter
	isRead   bool
	hasSlot  bool
	reserved int
}

// Acquire returns a permit, first waiting for a slot if the request is a read. ctx must carry the workspace (see
// share.For). The caller releases the permit when its handler has returned.
func (l *ResponseLimiter) Acquire(ctx context.Context, c echo.Context) (*Permit, error) {
	method := c.Request().Method
	p := &Permit{limiter: l, ctx: ctx, writer: c.Response().Writer}
	p.isRead = method == http.MethodGet || method == http.MethodHead
	if !p.isRead {
		return p, nil
	}
	return p, p.AcquireSlot()
}

// AcquireSlot waits for a slot. The permit must not hold one.
func (p *Permit) AcquireSlot() error {
	err := acquire(p.ctx, p.limiter.slots, 1, slotWait)
	p.hasSlot = err == nil
	return err
}

// Reserve exchanges the slot for the budget of a response that holds size bytes. It is called once, before anything
// is written. A nil permit, which an error page has, reserves nothing.
func (p *Permit) Reserve(size int) error {
	if p == nil {
		return nil
	}
	defer p.ReleaseSlot()
	needed := min(size-smallResponse, responseBudget)
	if needed <= 0 {
		return nil
	}
	switch {
	case p.takeBudget(needed):
		p.reserved += needed
	case p.isRead:
		return problem.Overloaded.New()
	default:
		// The change is committed, so its response cannot be refused. A writer without deadlines ignores this.
		_ = http.NewResponseController(p.writer).SetWriteDeadline(time.Now().Add(overBudgetWriteTimeout))
	}
	return nil
}

// takeBudget takes amount from the budget. It waits only with a slot, because only slots bound the waiting responses.
func (p *Permit) takeBudget(amount int) bool {
	workspace := share.Workspace(p.ctx)
	_, isStalled := p.limiter.stalled.Load(workspace)
	if isStalled || !p.hasSlot {
		return p.limiter.budget.TryTake(p.ctx, amount)
	}
	err := acquire(p.ctx, p.limiter.budget, amount, budgetWait)
	if err != nil && p.ctx.Err() == nil {
		p.limiter.stalled.Store(workspace, true)
	}
	return err == nil
}

// ReleaseSlot frees the slot, if any, as a long poll does before it idles. Without a slot, Reserve does not wait.
func (p *Permit) ReleaseSlot() {
	if p.hasSlot {
		p.limiter.slots.Return(p.ctx, 1)
		p.hasSlot = false
	}
}

// Release gives back all that the permit holds.
func (p *Permit) Release() {
	p.ReleaseSlot()
	if p.reserved > 0 {
		p.limiter.stalled.Delete(share.Workspace(p.ctx))
		p.limiter.budget.Return(p.ctx, p.reserved)
	}
}
