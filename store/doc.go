// Package store holds the SQL about events, destinations and their deliveries. It knows rows and transactions, and
// nothing of HTTP, signing or permissions. Package people has the SQL about accounts and sign-ins.
//
// Files are named by subject: publish_ stores events, queue_ claims deliveries and records attempts, recovery_ resends
// in bulk, recall_ takes events back, prune_ is retention, erase_ is erasure, and tally_ has the counts.
//
// # SQL
//
// Each exported method is one transaction unless it says otherwise, and one that takes a workspace sees no row of
// another. The same statements run on SQLite and on PostgreSQL. Five idioms keep both planners on the intended index:
//
//   - CROSS JOIN fixes the order in which SQLite reads the tables, and DB.LateralJoin that of both.
//   - Adding 0 or an empty text to a column makes it only a filter, never a reason to pick an index.
//   - A condition that is always true, such as "epoch >= 0" or a priority IN allPriorities, lets an
//     index be used for that column and those after it.
//   - CAST(? AS …) in a LIMIT or a status keeps SQLite from compiling the statement for each value.
//   - A hint between /*+ and */ is for SQLite alone.
//
// A seq is never reused, so a result, cursor or cache entry that outlives its row cannot refer to another row.
//
// # Publishing
//
// One transaction stores an event and a delivery for each destination that subscribes to it. Filters are evaluated
// before the write, from the node's cache. The transaction checks each result against its destination's
// filters_version, and fails if a result is missing or stale; the node then reloads the filters and tries again.
// Nothing records that a filter rejected an event: the event's page evaluates the filters again, using
// past_subscriptions if the destination has been edited since.
//
// A small event is stored without the fixed phrases of its envelope, and an attempt without the header lines
// that can be rebuilt. Both read back byte for byte. So events.body is not JSON to SQL: read it through storedBody.
//
// # The queue
//
// The pending rows of deliveries are the queue. On SQLite, claiming a live delivery writes nothing unless it is
// ordered: a lock file allows only one server, which remembers what it is sending, and after a crash those deliveries
// are still due. SQLite also caches the front of a busy queue in memory, so that sending continues during a commit. On
// PostgreSQL a claim is a lease.
//
// A result applies only to the cycle that it was claimed in, and an attempt that a resend superseded is stored as
// history. An attempt that succeeds after its delivery was skipped marks it succeeded, since the receiver has it.
//
// Holding a destination and skipping its backlog each write one row. Skipping raises the destination's epoch:
// a pending delivery of an earlier epoch is never claimed and reads as skipped, and a job then marks such rows.
//
// queue_hold.go explains holds, queue_probe.go probes, and queue_order.go how an object's deliveries wait for each
// other.
//
// # Recoveries
//
// A recovery stores its cursor in the database, waits for its destination's earlier recoveries, and stays at most
// 1,000 deliveries ahead of the sending. It saves each delivery's previous state until the delivery succeeds, which
// lets it undo its queueing and count successes. Its claims are leased on SQLite too, so that cancelling can tell
// which requests are in flight.
//
// The transaction that records the first success after an outage also stores that outage's start. The incident job
// turns that into a recovery, the catch-up, so a crash can neither lose nor duplicate a catch-up.
//
// # Lists and counts
//
// Two indexes serve all filters: (workspace or destination, status, type, received_at). SQLite has the status first,
// which keeps all pending rows on a few pages, so a query must name its statuses. A page merges the first rows of
// the index ranges that its filter covers, so its cost grows with the number of types and not with the history. Two
// partial indexes do the same by HTTP code for non-2xx responses, and a successful delivery never touches them. Where a
// filter has to skip rows, a page scans at most 2,000 of each range and its cursor resumes from there.
//
// Tallies count each destination's deliveries by hour, and in total for all that are retained, so no count scans the
// history. A transaction sums its changes to them in memory and stores them last, in a fixed order.
//
// # Erasure
//
// The transaction that writes a row of erasures makes the data unreachable: an object's events are no longer
// claimed, and a workspace's destinations count as deleted. Batches then remove the rows, idempotency keys first.
// A workspace gets a last pass two minutes later, for requests that were under way. On SQLite the unused space
// in the file's pages is then zeroed, since secure_delete leaves copies of rows that were moved.
package store
