// Package store holds the SQL about events, destinations and their deliveries. It knows rows and
// transactions, and nothing of HTTP, signing or who may do what. Package people has the SQL about who may get in.
//
// Files are named by subject: publish_ stores events, queue_ claims deliveries and records attempts,
// recovery_ resends in bulk, prune_ is retention, erase_ is erasure, and tally_ has the figures.
//
// # SQL
//
// Each exported method is one transaction unless it says otherwise, and one that
// takes a workspace sees no row of another. The same statements run on SQLite and
// on PostgreSQL. Four habits in them keep both planners on the intended index:
//
//   - CROSS JOIN fixes the order in which SQLite reads the tables.
//   - Adding 0 or an empty text to a column makes it only a filter, never a reason to pick an index.
//   - A condition that is always true, such as "epoch >= 0" or a priority IN allPriorities, lets an
//     index be used for that column and those after it.
//   - CAST(? AS …) in a LIMIT or a status spares SQLite from compiling the statement for each value.
//
// A seq is never given to a second row, so a result, cursor or cache that outlives its row cannot mean another.
//
// # Publishing
//
// One transaction stores an event and a delivery for each destination that asks for it. Filters are evaluated
// before the writer, from the node's cache. The transaction checks each result against its destination's
// filters_version, and refuses the write if one is missing; the node then loads the filters and tries again.
// Nothing is stored for an event that is filtered out: its page filters it anew, by past_subscriptions if the
// destination has been edited since.
//
// A small event is stored without the fixed phrases of its envelope, and an attempt without the header lines
// that can be rebuilt. Both read back byte for byte. So events.body is not JSON to SQL: read it through storedBody.
//
// # The queue
//
// The pending rows of deliveries are the queue. On SQLite a live claim writes nothing: a lock file admits one
// server, which remembers what it is sending, and after a crash those deliveries are still due. The front of a
// busy queue is also kept in memory there, so that sending goes on during a commit. On PostgreSQL a claim is a lease.
//
// A result counts only for the cycle that it was claimed in, and an attempt that a resend superseded is kept as
// history. One that succeeds after its delivery was skipped makes it succeeded, as the receiver has it.
//
// Holding a destination and skipping its backlog each write one row. Skipping raises the destination's epoch:
// a pending delivery of an earlier epoch is never claimed and reads as skipped, and a job then marks such rows.
//
// # Recoveries
//
// A recovery keeps its place in the database, waits for the earlier ones of its destination, and stays at most
// 1,000 deliveries ahead of the sending. It remembers what each delivery was until that arrives, which lets it
// undo its queueing and count arrivals. Its claims are leased on SQLite too, so that a cancel can tell which
// requests are open.
//
// The transaction that records the first success after an outage also stores that outage's start. The
// incident job turns that into a recovery, the catch-up, so a crash neither loses one nor makes two.
//
// # Lists and figures
//
// Two indexes serve all filters: (workspace or destination, status, type, received_at). A page merges the heads
// of the ranges that its filter covers, so its cost follows the number of types and not the history. Two partial
// indexes do the same by HTTP code for the deliveries that were refused, and one that goes well never touches them.
// Where a filter has to scan past rows, a page stops after 2,000 of a range and its cursor goes on from there.
//
// Tallies count each destination's deliveries by hour, and once more for all that is kept, so no figure reads
// the history. A transaction sums its changes to them in memory and stores them last, in one order.
//
// # Erasure
//
// The transaction that writes a row of erasures makes the data unreachable: an object's events are no longer
// claimed, and a workspace's destinations count as deleted. Batches then remove the rows, idempotency keys first.
// A workspace gets a last pass two minutes later, for requests that were under way. On SQLite the unused space
// in the file's pages is then zeroed, since secure_delete leaves copies of rows that were moved.
package store
