package store

import (
	"context"
	"math"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
)

// CountRecoverable counts what a recovery would send now, at a cost that grows with
// the selection. With quick, it gives up once it would have to read model.CountCap rows.
func (s *Store) CountRecoverable(
	ctx context.Context, d model.Destination, selection model.Selection, now model.Millis, quick bool,
	matcher model.FilterMatcher,
) (model.Recoverable, error) {
	return db.Read(ctx, s.db.ForPages, "count what can be recovered", func(tx *db.Tx) (model.Recoverable, error) {
		types, err := storedTypes(tx, d.WorkspaceSeq)
		if err != nil {
			return model.Recoverable{}, err
		}
		counter := rangeCounter{
			tx: tx, destination: d, period: selection.Period, quick: quick, rowsLeft: model.CountCap,
		}
		if selection.CountedAt.IsSet() {
			counter.period.Until = min(selection.End(), selection.CountedAt)
		}
		challenged := []db.Query{challengedRange(d.Seq)}
		if selection.Kind == model.RecoverChallenged {
			count := counter.countToSend(challenged, deliveryRows, excludeUnwanted(selection))
			counts := model.Recoverable{Finished: count, Overtaken: counter.overtaken, Partial: counter.gaveUp}
			return counts, counter.err
		}
		finished := destinationRanges(d.Seq, []model.Status{model.Failed, model.Skipped}, types)
		if selection.Kind == model.RecoverNeedingResend {
			finished = append(finished, challenged...)
		}
		pending := destinationRanges(d.Seq, []model.Status{model.Pending}, types)
		wanted := excludeUnwanted(selection)

		var counts model.Recoverable
		counts.Finished = counter.countToSend(finished, deliveryRows, wanted)
		if d.Epoch > 0 && (selection.Kind != model.RecoverNeedingResend || selection.Dropped) {
			// A backlog that was skipped just now is still stored as pending.
			counts.Finished += counter.countToSend(pending, deliveryRows, ` AND epoch + 0 < ?`+wanted, d.Epoch)
		}
		if selection.Retrying {
			// RecoverNeedingResend also counts the retries that are due now. The recovery is limited to this count, and
			// could pick up such a retry after it has failed again.
			dueAfter := now
			if selection.Kind == model.RecoverNeedingResend {
				dueAfter = 0
			}
			counts.Retrying = counter.countToSend(pending, deliveryRows,
				` AND epoch + 0 = ? AND attempts > 0 AND due_at > ? AND priority + 0 < `+minBlockedPriority+wanted,
				d.Epoch, dueAfter)
		}
		if selection.Missed {
			subscribed := eventRanges(d.WorkspaceSeq, d.EventTypes.Filter(types, selection.OptIn))
			if d.Filters == "" {
				counts.Missed = counter.countToSend(subscribed, eventRows, isMissed, d.Seq)
			} else {
				workspace, err := people.FindWorkspace(tx, d.WorkspaceSeq)
				if err != nil {
					return model.Recoverable{}, err
				}
				passes := matcher(d.Filters, workspace.Location())
				counts.Missed = counter.countPassing(subscribed, passes)
			}
		}
		counts.Overtaken = counter.overtaken
		counts.Partial = counter.gaveUp
		if counter.err != nil {
			return model.Recoverable{}, counter.err
		}
		counts.Unsettled, err = db.One(tx, db.Scalar[bool], `
			SELECT EXISTS (
				SELECT 1 FROM deliveries
				WHERE status = 'pending' AND destination_seq = $1 AND epoch = $2 AND priority = 1 AND due_at <= $3
					AND recovery_seq > 0 AND `+isUnsent+` AND lease_until = 0)`,
			d.Seq, d.Epoch, now)
		return counts, err
	})
}

// rangeCounter counts rows of ranges within a period. It stops at its first error.
type rangeCounter struct {
	tx          *db.Tx
	destination model.Destination
	period      model.Period
	// With quick, the counter gives up when rowsLeft runs out.
	quick    bool
	rowsLeft int
	gaveUp   bool
	err      error
	// At an ordered destination, overtaken counts the rows that were left out for that reason.
	overtaken int
}

// countToSend returns how many rows of the ranges meet a condition and are not overtaken.
func (c *rangeCounter) countToSend(ranges []db.Query, table orderedTable, condition string, args ...any) int {
	total := 0
	for _, indexRange := range ranges {
		if !c.mayRead(indexRange) {
			break
		}
		matching := indexRange.Add(condition, args...)
		total += c.countUpTo(matching, math.MaxInt)
		if c.destination.Ordered {
			overtaken := c.countUpTo(table.where(matching, c.destination.Seq, isOvertaken), math.MaxInt)
			total -= overtaken
			c.overtaken += overtaken
		}
	}
	return total
}

// mayRead charges a range's rows to a quick count's allowance, and reports whether the count may go on. Every row that
// is read costs the same, whether or not it meets a condition.
func (c *rangeCounter) mayRead(indexRange db.Query) bool {
	if c.quick && !c.gaveUp {
		c.rowsLeft -= c.countUpTo(indexRange, c.rowsLeft)
		c.gaveUp = c.rowsLeft == 0
	}
	return !c.gaveUp
}

func (c *rangeCounter) inPeriod(rows db.Query) db.Query {
	return rows.Add(` AND received_at >= ? AND received_at <= ?`, c.period.Since, c.period.End())
}

func (c *rangeCounter) countUpTo(rows db.Query, limit int) int {
	if c.err != nil {
		return 0
	}
	query := c.inPeriod(rows).Limit(limit).Within(`SELECT count(*) FROM (`, `) counted`)
	var count int
	count, c.err = db.One(c.tx, db.Scalar[int], query.Text, query.Args...)
	return count
}
