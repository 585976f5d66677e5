package store

import (
	"cmp"
	"maps"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
)

// claimer makes the claims of one round.
type claimer struct {
	tx    *db.Tx
	round Round
	ready *readyQueues
	// budgets is what remains of the round's budgets, by workspace.
	budgets map[int64]model.Budget
	// largeBodies has the large bodies of the round's claims by event seq, and nil for one that has yet to be loaded.
	largeBodies map[int64][]byte
	// batches are the finished ones, by destination.
	batches map[int64]model.ClaimedBatch
}

func newClaimer(tx *db.Tx, round Round, ready *readyQueues) *claimer {
	return &claimer{
		tx: tx, round: round, ready: ready, budgets: maps.Clone(round.Budgets), largeBodies: map[int64][]byte{},
		batches: make(map[int64]model.ClaimedBatch, len(round.Requests)),
	}
}

// batchBuilder is a batch with what is left of its limits.
type batchBuilder struct {
	model.ClaimedBatch
	request   model.ClaimRequest
	head      *queueHead
	rateLimit rateLimit
	// slots limits the claims, and urgentSlots does so while only urgent ones are being added.
	slots, urgentSlots int
	budget             model.Budget
	bytes              int
}

// claimAll returns a batch for each of the round's requests, by destination. Lanes of one workspace share a budget, so
// they are served one after the other. A wave has one lane of each workspace.
func (c *claimer) claimAll() (map[int64]model.ClaimedBatch, error) {
	heads, err := findQueueHeads(c.tx, c.round)
	if err != nil {
		return nil, err
	}
	// Every node locks rate limits in this order.
	requests := slices.SortedFunc(slices.Values(c.round.Requests), func(a, b model.ClaimRequest) int {
		return cmp.Compare(a.DestinationSeq, b.DestinationSeq)
	})
	waves := make([][]*batchBuilder, len(requests))
	lanesOf := map[int64]int{}
	for _, request := range requests {
		c.ready.end(c.tx, request.DestinationSeq)
		batch, err := c.startBatch(request, heads[request.DestinationSeq])
		if err != nil {
			return nil, err
		}
		if batch != nil {
			wave := lanesOf[request.WorkspaceSeq]
			waves[wave] = append(waves[wave], batch)
			lanesOf[request.WorkspaceSeq]++
		}
	}
	for _, wave := range waves {
		if len(wave) == 0 {
			break
		}
		if err := c.claimWave(wave); err != nil {
			return nil, err
		}
	}
	if err := c.loadLargeBodies(); err != nil {
		return nil, err
	}
	return c.batches, leaseClaims(c.tx, c.round, c.batches)
}

// startBatch works out a destination's limits. It returns nil if the destination can be sent nothing.
func (c *claimer) startBatch(request model.ClaimRequest, head *queueHead) (*batchBuilder, error) {
	if head == nil {
		return nil, nil
	}
	d := head.destination
	if c.round.LacksKeyOf != nil && c.round.LacksKeyOf(d.Credentials) {
		c.batches[d.Seq] = model.ClaimedBatch{LacksKey: true}
		return nil, nil
	}
	limit, err := lockRateLimit(c.tx, d, c.round.Now)
	if err != nil {
		return nil, err
	}
	batch := &batchBuilder{request: request, head: head, rateLimit: limit, bytes: request.Bytes}

	// The owner's limits apply to every delivery. Urgent deliveries bypass the receiver's limit and its Retry-After.
	ownersLimit := min(d.MaxConcurrency-len(request.InFlight), limit.available())
	if d.Health.RetryAfterLeft(c.round.Now) == 0 {
		batch.slots = min(request.Slots, ownersLimit)
	}
	batch.urgentSlots = max(batch.slots, min(request.UrgentSlots, ownersLimit))

	batch.Destination = d
	// SQLite keeps no dead index entries, and a readyQueue must not miss what was committed since the request was made.
	if c.tx.IsPostgres() {
		batch.LiveDueFrom = request.LiveDueFrom
	}
	batch.Workspace.ID = head.workspaceID
	batch.NextDue = model.Earliest(head.nextLiveDue, head.nextRecoveredDue)
	if c.round.needsWorkspace(d) {
		// The workspace may have been deleted since its destination was read.
		workspace, err := db.Optional(people.FindWorkspace(c.tx, request.WorkspaceSeq))
		if err != nil || workspace == nil {
			return nil, err
		}
		batch.Workspace = *workspace
	}
	return batch, nil
}

// claimWave fills batches by priority, taking all of one before any of the next. Most have only live deliveries, and
// the queries for those share a round trip.
func (c *claimer) claimWave(wave []*batchBuilder) error {
	var open []*batchBuilder
	var searches []dueSearch
	for _, batch := range wave {
		batch.budget = c.budgets[batch.request.WorkspaceSeq]
		if batch.budget.IsSpent() {
			c.batches[batch.Destination.Seq] = model.ClaimedBatch{Shortage: model.OutOfBudget}
			continue
		}
		if c.isDue(batch.head.firstUrgentDue) {
			if err := c.claimUpTo(batch, model.Urgent, batch.urgentSlots); err != nil {
				return err
			}
		}
		open = append(open, batch)
		searches = append(searches, c.due(batch).search(model.Live, batch.LiveDueFrom, c.liveToRead(batch)))
	}
	found, err := findDue(c.tx, searches...)
	if err != nil {
		return err
	}
	for i, batch := range open {
		if err := c.takeLive(batch, found[i], searches[i].limit); err != nil {
			return err
		}
		if err := c.claimBackground(batch); err != nil {
			return err
		}
		if err := c.finishBatch(batch); err != nil {
			return err
		}
	}
	return nil
}

func (c *claimer) isDue(at model.Millis) bool { return at.IsSet() && at <= c.round.Now }

// liveToRead is how many live deliveries to read for a batch. That is more than it has room for if the destination may
// have a readyQueue.
func (c *claimer) liveToRead(batch *batchBuilder) int {
	if batch.Shortage != model.NoShortage {
		return 0
	}
	room := batch.freeSlots(batch.slots)
	// If attempts are failing, the next failure would discard the readyQueue before its deliveries are sent.
	mayReadAhead := batch.head.allowsReadyQueue(c.round) && !c.round.hasFailure(batch.Destination.Seq)
	if c.tx.IsPostgres() || room <= 0 || !mayReadAhead || !c.ready.hasRoom() {
		return room
	}
	return room * (1 + readAheadFactor)
}

// takeLive claims live deliveries, from a search for limit of them. If that read ahead, the rest start a readyQueue.
func (c *claimer) takeLive(batch *batchBuilder, candidates []candidate, limit int) error {
	if batch.Shortage != model.NoShortage {
		return nil
	}
	room := batch.freeSlots(batch.slots)
	if limit <= room {
		return c.takeWanted(batch, candidates, batch.slots)
	}
	queue := &readyQueue{
		destination: batch.Destination, workspace: batch.Workspace,
		retryDue: batch.head.nextLiveDue, isComplete: len(candidates) < limit,
	}
	candidates = withoutRecalled(candidates)
	taken := c.take(batch, candidates[:min(room, len(candidates))], batch.slots)
	for _, ahead := range candidates[taken:] {
		if ahead.bodySize >= model.LargeBody {
			queue.isComplete = false
			break
		}
		queue.waiting = append(queue.waiting, ahead.Claim)
	}
	c.ready.begin(c.tx, queue)
	return nil
}

func (c *claimer) claimBackground(batch *batchBuilder) error {
	slots := min(batch.slots, len(batch.Claims)+batch.request.BackgroundSlots)
	if c.isDue(batch.head.firstRecoveredDue) {
		if err := c.claimRecovered(batch, slots); err != nil {
			return err
		}
	}
	if batch.head.firstBulkDue.IsSet() {
		return c.claimBulk(batch, slots)
	}
	return nil
}

// finishBatch gives an empty batch its probe if one is due, and charges the claims to the budget and the rate limit.
func (c *claimer) finishBatch(batch *batchBuilder) error {
	health := batch.Destination.Health
	isInRetryAfter := health.RetryAfterLeft(c.round.Now) > 0
	if health.ProbeAt > c.round.Now {
		batch.NextDue = model.Earliest(batch.NextDue, health.ProbeAt)
	} else if health.ProbeAt.IsSet() && len(batch.Claims) == 0 && batch.urgentSlots > 0 && !isInRetryAfter {
		if err := c.claimProbe(batch); err != nil {
			return err
		}
	}
	c.budgets[batch.request.WorkspaceSeq] = batch.budget

	nextTokenAt := batch.rateLimit.take(c.tx, len(batch.Claims))
	switch {
	case isInRetryAfter:
		batch.Shortage = model.InRetryAfter
		batch.NextDue = model.Earliest(health.RetryAfterUntil, nextTokenAt)
	case nextTokenAt.IsSet():
		batch.Shortage = model.RateLimited
		batch.NextDue = nextTokenAt
	}
	c.batches[batch.Destination.Seq] = batch.ClaimedBatch
	return nil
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
	found, err := findDue(c.tx, c.due(batch).search(priority, 0, batch.freeSlots(slots)))
	if err != nil {
		return err
	}
	return c.takeWanted(batch, found[0], slots)
}

// takeWanted is take for the candidates that have been neither recalled nor overtaken.
func (c *claimer) takeWanted(batch *batchBuilder, candidates []candidate, slots int) error {
	candidates, err := skipOvertakenResends(c.tx, batch.Destination.Seq, withoutRecalled(candidates), c.round.Now)
	if err != nil {
		return err
	}
	c.take(batch, candidates, slots)
	return nil
}

// freeSlots returns how many more claims the batch can take, given its budget and a total of slots.
func (b *batchBuilder) freeSlots(slots int) int { return min(slots-len(b.Claims), b.budget.Claims) }

// take adds as many candidates as the batch's budget allows, and returns how many.
func (c *claimer) take(batch *batchBuilder, candidates []candidate, slots int) (taken int) {
	first := len(batch.Claims)
	for _, candidate := range candidates {
		if batch.budget.IsSpent() {
			break
		}
		if !c.reserveBody(candidate, batch) {
			batch.Shortage = model.OutOfBytes
			break
		}
		batch.Claims = append(batch.Claims, candidate.Claim)
		batch.budget.Spend(candidate.bodySize)
		if candidate.Priority == model.Live && candidate.Kind != model.Probe {
			batch.LiveDueFrom = candidate.dueAt
		}
	}
	batch.Shortage = cmp.Or(shortageOf(len(batch.Claims), slots, batch.budget), batch.Shortage)
	return len(batch.Claims) - first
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

// reserveBody reports whether there is room for a candidate's body. A large one that is not in memory already takes
// from the batch's bytes, and is left for loadLargeBodies.
func (c *claimer) reserveBody(candidate candidate, batch *batchBuilder) bool {
	if _, isKnown := c.largeBodies[candidate.EventSeq]; isKnown || candidate.bodySize < model.LargeBody {
		return true
	}
	body := c.round.BodyInMemory(candidate.EventSeq)
	if body == nil {
		if candidate.bodySize > batch.bytes {
			return false
		}
		batch.bytes -= candidate.bodySize
	}
	c.largeBodies[candidate.EventSeq] = body
	return true
}

// loadLargeBodies gives the round's claims their large bodies, with one query.
func (c *claimer) loadLargeBodies() error {
	var missing []int64
	for seq, body := range c.largeBodies {
		if body == nil {
			missing = append(missing, seq)
		}
	}
	columns := func(e *model.Event) []any { return []any{&e.Seq, (*storedBody)(&e.Body)} }
	events, err := db.AllForRows(c.tx, columns, `
		WITH wanted (event) AS (:rows) SELECT seq, body FROM wanted CROSS JOIN events WHERE seq = wanted.event`,
		db.RowsOf(missing))
	for _, e := range events {
		c.largeBodies[e.Seq] = e.Body
	}
	for _, batch := range c.batches {
		for i, claim := range batch.Claims {
			if body := c.largeBodies[claim.EventSeq]; body != nil {
				batch.Claims[i].Body = body
			}
		}
	}
	return err
}
