package send

import (
	"context"
	"errors"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
)

const (
	// renderSlotsPerCore keeps a thousand attempts with slow templates from starving all other goroutines of CPU.
	renderSlotsPerCore = 2
	// maxRenderedBytes is what one workspace's large rendered requests may hold. A small event can make a large one.
	maxRenderedBytes = 24 << 20
	// maxRenderWait ends each of up to three waits for those well before the claim's lease does.
	maxRenderWait = 2 * time.Second
	// noticeableWait is long enough for someone to have changed the destination meanwhile.
	noticeableWait = 10 * time.Millisecond
)

// rendered is what a request sends, and what its attempt shows of that.
type rendered struct{ sent, shown endpoint.Content }

// largeSize is the memory that the request takes if it is large, or else 0.
func (r rendered) largeSize() int {
	if size := len(r.sent.Path) + len(r.sent.Body); size >= model.LargeBody {
		// The attempt has a copy.
		return 2 * size
	}
	return 0
}

// renderAndPost makes the attempt of a destination that is sent something in the event's place.
func (s *Sender) renderAndPost(request *Request) Outcome {
	ctx := share.For(context.Background(), request.to.workspaceSeq)
	began := time.Now()
	content, size, err := s.renderWithinMemory(ctx, request)
	if size > 0 {
		defer s.renderedBytes.Return(ctx, size)
	}
	request.body.dropUnlessKept()
	request.body = &payload{content: content.sent.Body}
	request.attempt.Method = content.shown.Method
	switch {
	case errors.Is(err, errWithdrawn):
		return Outcome{IsWithdrawn: true}
	case err != nil:
		return request.failed(model.TemplateFailed, err)
	case time.Since(began) > noticeableWait && !request.IsWanted():
		return Outcome{IsWithdrawn: true}
	}
	now := s.config.Clock.Now()
	request.signed = request.to.endpoint.Sign(request.event.ID, content.sent, now)
	request.attempt.StartedAt = model.At(now)
	request.attempt.Path = content.shown.Path
	request.attempt.RequestBody = string(content.shown.Body)
	return s.post(request)
}

// renderWithinMemory renders a request, and returns how much it has taken from renderedBytes for it.
func (s *Sender) renderWithinMemory(ctx context.Context, request *Request) (content rendered, taken int, err error) {
	content, err = s.render(ctx, request)
	size := content.largeSize()
	if size == 0 || s.renderedBytes.TryTake(ctx, size) {
		return content, size, err
	}
	// The result is dropped, or the attempts that wait for memory would each hold theirs already.
	if !takeInTime(ctx, s.renderedBytes, size) {
		return rendered{}, 0, errWithdrawn
	}
	content, err = s.render(ctx, request)
	return content, size, err
}

func (s *Sender) render(ctx context.Context, request *Request) (content rendered, err error) {
	if !s.renderSlots.TryTake(ctx, 1) && !takeInTime(ctx, s.renderSlots, 1) {
		return rendered{}, errWithdrawn
	}
	defer s.renderSlots.Return(ctx, 1)
	e := request.event
	e.Body, _ = request.body.bytes() // It is dropped only after rendering.
	content.sent, content.shown, err = request.to.renderer.Render(e)
	return content, err
}

func takeInTime(ctx context.Context, pool *share.Pool, amount int) bool {
	ctx, cancel := context.WithTimeout(ctx, maxRenderWait)
	defer cancel()
	return pool.Take(ctx, amount) == nil
}
