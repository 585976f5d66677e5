package store

import (
	"cmp"
	"maps"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
)

// queueHead is what claiming needs to know of a destination and of the front of its queue.
type queueHead struct {
	destination model.Destination
	workspaceID string
	// These three are first due times, and may be in the past. They avoid a query for a priority with nothing due.
	firstUrgentDue    model.Millis
	firstRecoveredDue model.Millis
	firstBulkDue      model.Millis
	// These two are the first due times after now.
	nextLiveDue      model.Millis
	nextRecoveredDue model.Millis
}

var selectQueueHead = `
	SELECT seq, id, credentials, epoch, held_until, untried_since,
		failing_since, failures, came_back_at, probe_at, (SELECT id FROM workspaces WHERE seq = dest.workspace_seq),
		(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch = dest.epoch AND d.priority = -1 AND d.status = 'pending'),
		(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch = dest.epoch AND d.priority = 1 AND d.status = 'pending'),
		(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch = dest.epoch AND d.priority = 2 AND d.status = 'pending'),
		(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch = dest.epoch AND d.priority = 0 AND d.status = 'pending' AND d.due_at > $2),
		(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch = dest.epoch AND d.priority = 1 AND d.status = 'pending' AND d.due_at > $2),
		` + optionColumns + `
	FROM destinations dest CROSS JOIN destination_health h
	WHERE seq = $1 AND h.destination_seq = $1 AND ` + maySend

// findQueueHead returns nil for a destination that is held, deleted or gone.
func findQueueHead(tx *db.Tx, destination int64, now model.Millis) (*queueHead, error) {
	columns := func(h *queueHead) []any {
		d := &h.destination
		health := &d.Health
		fixed := []any{
			&d.Seq, &d.ID, &d.Credentials, &d.Epoch, &health.RetryAfterUntil, &health.UntriedSince,
			&health.FailingSince, &health.Failures, &health.CameBackAt, &health.ProbeAt, &h.workspaceID,
			&h.firstUrgentDue, &h.firstRecoveredDue, &h.firstBulkDue, &h.nextLiveDue, &h.nextRecoveredDue,
		}
		return append(fixed, optionFields(&d.Options)...)
	}
	return db.Optional(db.One(tx, columns, selectQueueHead, destination, int64(now)))
}

// claimer makes the claims of one round.
type claimer struct {
	tx    *db.Tx
	round Round
	ready *readyQueues
	// budgets is what remains of the round's budgets, by workspace.
	budgets map[int64]model.Budget
	// largeBodies caches the large bodies that the round has loaded, by event seq.
	largeBodies map[int64][]byte
}

func newClaimer(tx *db.Tx, round Round, ready *readyQueues) *claimer {
	return &claimer{
		tx: tx, round: round, ready: ready, budgets: maps.Clone(round.Budgets), largeBodies: map[int64][]byte{},
	}
}

// batchBuilder is a batch with what is left of its limits.
type batchBuilder struct {
	model.ClaimedBatch
	request model.ClaimRequest
	budget  model.Budget
	bytes   int
}

// claimBatch claims a destination's due deliveries by priority, taking all of one before any of the next.
func (c *claimer) claimBatch(request model.ClaimRequest) (model.ClaimedBatch, error) {
	budget := c.budgets[request.WorkspaceSeq]
	if budget.IsSpent() {
		return model.ClaimedBatch{Shortage: model.OutOfBudget}, nil
	}
	now := c.round.Now
	head, err := findQueueHead(c.tx, request.DestinationSeq, now)
	if err != nil || head == nil {
		return model.ClaimedBatch{}, err
	}
	if c.round.LacksKeyOf != nil && c.round.LacksKeyOf(head.destination.Credentials) {
		return model.ClaimedBatch{LacksKey: true}, nil
	}
	limit, err := lockRateLimit(c.tx, head.destination, now)
	if err != nil {
		return model.ClaimedBatch{}, err
	}

	// The owner's limits apply to every delivery. Urgent deliveries bypass the receiver's limit and its Retry-After.
	ownersLimit := min(head.destination.MaxConcurrency-len(request.InFlight), limit.available())
	slots := min(request.Slots, ownersLimit)
	isInRetryAfter := head.destination.Health.RetryAfterLeft(now) > 0
	if isInRetryAfter {
		slots = 0
	}
	urgentSlots := max(slots, min(request.UrgentSlots, ownersLimit))

	batch := batchBuilder{request: request, budget: budget, bytes: request.Bytes}
	batch.Destination = head.destination
	batch.Workspace.ID = head.workspaceID
	batch.NextDue = model.Earliest(head.nextLiveDue, head.nextRecoveredDue)
	if c.round.needsWorkspace(head.destination) {
		// The workspace may have been deleted since its destination was read.
		workspace, err := db.Optional(people.FindWorkspace(c.tx, request.WorkspaceSeq))
		if err != nil || workspace == nil {
			return model.ClaimedBatch{}, err
		}
		batch.Workspace = *workspace
	}
	if err := c.fill(&batch, head, slots, urgentSlots); err != nil {
		return model.ClaimedBatch{}, err
	}
	if probeAt := head.destination.Health.ProbeAt; probeAt > now {
		batch.NextDue = model.Earliest(batch.NextDue, probeAt)
	} else if probeAt.IsSet() && len(batch.Claims) == 0 && urgentSlots > 0 && !isInRetryAfter {
		if err := c.claimProbe(&batch); err != nil {
			return model.ClaimedBatch{}, err
		}
	}
	c.budgets[request.WorkspaceSeq] = batch.budget

	nextTokenAt := limit.take(c.tx, len(batch.Claims))
	switch {
	case isInRetryAfter:
		batch.Shortage = model.InRetryAfter
		batch.NextDue = model.Earliest(head.destination.Health.RetryAfterUntil, nextTokenAt)
	case nextTokenAt.IsSet():
		batch.Shortage = model.RateLimited
		batch.NextDue = nextTokenAt
	}
	return batch.ClaimedBatch, nil
}

func (c *claimer) fill(batch *batchBuilder, head *queueHead, slots, urgentSlots int) error {
	isDue := func(at model.Millis) bool { return at.IsSet() && at <= c.round.Now }
	if isDue(head.firstUrgentDue) {
		if err := c.claimUpTo(batch, model.Urgent, urgentSlots); err != nil {
			return err
		}
	}
	if err := c.claimLive(batch, head, slots); err != nil {
		return err
	}
	backgroundSlots := min(slots, len(batch.Claims)+batch.request.BackgroundSlots)
	if isDue(head.firstRecoveredDue) {
		if err := c.claimRecovered(batch, backgroundSlots); err != nil {
			return err
		}
	}
	if head.firstBulkDue.IsSet() {
		return c.claimBulk(batch, backgroundSlots)
	}
	return nil
}

// allowsReadyQueue reports whether the destination may have a readyQueue: only free slots decide what it is sent, and
// its claims need nothing more from the database.
func (h *queueHead) allowsReadyQueue(round Round) bool {
	d := h.destination
	hasOtherPriorities := h.firstUrgentDue.IsSet() || h.firstRecoveredDue.IsSet() || h.firstBulkDue.IsSet()
	isLimited := d.RateLimit > 0 || d.Health.RetryAfterLeft(round.Now) > 0
	needsDatabase := d.Ordered || d.Health.ProbeAt.IsSet() || d.Health.UntriedSince.IsSet() || d.WritesToPeople()
	return !hasOtherPriorities && !isLimited && !needsDatabase
}

// claimLive claims live deliveries, and starts the destination's readyQueue if it may have one.
func (c *claimer) claimLive(batch *batchBuilder, head *queueHead, slots int) error {
	room := batch.freeSlots(slots)
	// If attempts are failing, the next failure would discard the readyQueue before its deliveries are sent.
	mayReadAhead := head.allowsReadyQueue(c.round) && !c.round.hasFailure(head.destination.Seq)
	if c.tx.IsPostgres() || room <= 0 || !mayReadAhead || !c.ready.hasRoom() {
		return c.claimUpTo(batch, model.Live, slots)
	}
	limit := room * (1 + readAheadFactor)
	candidates, err := c.due(batch).find(c.tx, model.Live, limit)
	if err != nil {
		return err
	}
	queue := &readyQueue{
		destination: head.destination, workspace: batch.Workspace,
		retryDue: head.nextLiveDue, isComplete: len(candidates) < limit,
	}
	candidates = withoutRecalled(candidates)
	taken, err := c.take(batch, candidates[:min(room, len(candidates))], slots)
	for _, ahead := range candidates[len(taken):] {
		if ahead.bodySize >= model.LargeBody {
			queue.isComplete = false
			break
		}
		queue.waiting = append(queue.waiting, ahead.Claim)
	}
	c.ready.begin(c.tx, queue)
	return err
}

func (c *claimer) due(batch *batchBuilder) dueDeliveries {
	return dueDeliveries{destination: batch.Destination, inFlight: batch.request.InFlight, round: c.round}
}

// claimRecovered claims what recoveries have queued, unless one of them is about to be cancelled.
func (c *claimer) claimRecovered(batch *batchBuilder, slots int) error {
	if isCancelling, err := awaitsMassCancel(c.tx, batch.Destination.Seq); err != nil || isCancelling {
		return err
	}
	return c.claimUpTo(batch, model.Recovered, slots)
}

// claimBulk claims bulk deliveries. It queries their next due time itself, so that only a destination with an
// import pays for that query.
func (c *claimer) claimBulk(batch *batchBuilder, slots int) error {
	nextDue, err := db.One(c.tx, db.Scalar[model.Millis], `
		SELECT COALESCE(min(due_at), 0) FROM deliveries
		WHERE destination_seq = $1 AND epoch = $2 AND priority = 2 AND status = 'pending' AND due_at > $3`,
		batch.Destination.Seq, batch.Destination.Epoch, c.round.Now)
	if err != nil {
		return err
	}
	batch.NextDue = model.Earliest(batch.NextDue, nextDue)
	return c.claimUpTo(batch, model.Bulk, slots)
}

// claimUpTo adds deliveries of one priority until the batch has slots claims, or records what it ran short of.
func (c *claimer) claimUpTo(batch *batchBuilder, priority model.Priority, slots int) error {
	if batch.Shortage != model.NoShortage {
		return nil
	}
	due := c.due(batch)
	candidates, err := due.find(c.tx, priority, batch.freeSlots(slots))
	if err != nil {
		return err
	}
	candidates, err = skipOvertakenResends(c.tx, batch.Destination.Seq, withoutRecalled(candidates), c.round.Now)
	if err != nil {
		return err
	}
	taken, err := c.take(batch, candidates, slots)
	if err != nil {
		return err
	}
	return due.lease(c.tx, taken)
}

// freeSlots returns how many more claims the batch can take, given its budget and a total of slots.
func (b *batchBuilder) freeSlots(slots int) int { return min(slots-len(b.Claims), b.budget.Claims) }

// take adds as many candidates as the batch's budget allows, and returns their claims.
func (c *claimer) take(batch *batchBuilder, candidates []candidate, slots int) (taken []model.Claim, err error) {
	first := len(batch.Claims)
	for _, candidate := range candidates {
		if batch.budget.IsSpent() {
			break
		}
		candidate.Body, err = c.bodyOf(candidate, batch)
		if err != nil {
			return nil, err
		}
		if candidate.Body == nil {
			batch.Shortage = model.OutOfBytes
			break
		}
		batch.Claims = append(batch.Claims, candidate.Claim)
		batch.budget.Spend(candidate.Claim)
	}
	batch.Shortage = cmp.Or(shortageOf(len(batch.Claims), slots, batch.budget), batch.Shortage)
	return batch.Claims[first:], nil
}

func shortageOf(claims, slots int, budget model.Budget) model.Shortage {
	switch {
	case claims >= slots:
		return model.OutOfSlots
	case budget.IsSpent():
		return model.OutOfBudget
	}
	return model.NoShortage
}

// bodyOf returns a candidate's body. A large body is loaded only if it is not in memory already, and the result is nil
// if it exceeds the batch's remaining bytes.
func (c *claimer) bodyOf(candidate candidate, batch *batchBuilder) ([]byte, error) {
	if candidate.bodySize < model.LargeBody {
		return candidate.Body, nil
	}
	if body := c.largeBodies[candidate.EventSeq]; body != nil {
		return body, nil
	}
	if body := c.round.BodyInMemory(candidate.EventSeq); body != nil {
		return body, nil
	}
	if candidate.bodySize > batch.bytes {
		return nil, nil
	}
	batch.bytes -= candidate.bodySize
	body, err := db.One(c.tx, bodyColumn, `SELECT body FROM events WHERE seq = $1`, candidate.EventSeq)
	c.largeBodies[candidate.EventSeq] = body
	return body, err
}
