package store

import "time"

// CycleKey names one cycle of one delivery.
type CycleKey struct {
	DeliverySeq int64
	Cycle       int
}

// Claim is the right to make one attempt.
type Claim struct {
	CycleKey
	// Number is the attempt's number within its cycle, from 1.
	Number     int
	Recovered  bool
	EventID    string
	ReceivedAt Millis
	Body       []byte
	event      int64
	size       int
	// lease is the claim's end by the database's clock, where claims are leased.
	lease Millis
}

// Weight is the number of slots that the attempt takes: one, and one more for
// every 64 KiB of body, so that a limit on slots is one on memory too.
func (c Claim) Weight() int { return 1 + c.size>>16 }

// claimRequest asks an engine for deliveries of one priority: up to most of
// them, and no more once their weight has filled slots.
type claimRequest struct {
	destination, epoch int64
	priority           int
	now                Millis
	lease              time.Duration
	busy               []CycleKey
	slots, most        int
}

// Large bodies are left out, since few of the rows may turn out to have a slot.
// An engine puts its own condition for "nobody is sending it" between these two.
const (
	dueDeliveries = `SELECT d.seq, d.cycle, d.attempts + 1, d.received_at, e.id, e.seq,
		octet_length(e.body), CASE WHEN octet_length(e.body) < 65536 THEN e.body END
		FROM deliveries d CROSS JOIN events e WHERE e.seq = d.event_seq AND d.destination_seq = $1 AND d.epoch = $2 AND d.priority = $3 AND d.status = 'pending' AND d.due_at <= $4`
	dueOrder = ` ORDER BY d.due_at, d.seq LIMIT CAST($5 AS BIGINT)`
)

func (r claimRequest) take(t *tx, statement string, extra ...any) (claims []Claim, err error) {
	args := append([]any{r.destination, r.epoch, r.priority, int64(r.now), r.most}, extra...)
	into := func(c *Claim) []any {
		return []any{&c.DeliverySeq, &c.Cycle, &c.Number, &c.ReceivedAt, &c.EventID, &c.event, &c.size, &c.Body}
	}
	err = each(t, into, func(c Claim) bool {
		c.Recovered = r.priority == recovered
		claims = append(claims, c)
		r.slots -= c.Weight()
		return r.slots > 0
	}, statement, args...)
	for i := range claims {
		if claims[i].Body == nil && err == nil {
			claims[i].Body, err = one(t, scalar[[]byte], `SELECT body FROM events WHERE seq = $1`, claims[i].event)
		}
	}
	return claims, err
}
