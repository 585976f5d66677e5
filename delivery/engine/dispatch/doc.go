// Package dispatch decides what is sent when. It claims due deliveries, hands each to the
// sender, and records the results. The database is the queue, and memory holds nothing that a crash could lose.
//
// # Rounds
//
// One goroutine works in rounds. A round is one transaction that records finished attempts and claims
// new ones, so nothing more is claimed while results cannot be recorded. A commit's notification or an alarm
// starts one. Every 3 s a sweep also asks which destinations have due work, which covers clock changes and
// lost notifications. That costs a few index probes for each destination that has a queue, however long.
//
// An attempt may wait for a token or a connection. After such a wait the sender asks whether its claim is
// still current, and withdraws it if its destination has changed or is held, its event was erased or its
// recovery cancelled. That spends no attempt.
//
// # Lanes
//
// A lane is the state of one destination: its open attempts and its limiter. It claims urgent deliveries first, then
// live, recovered and bulk ones. Recovered and bulk ones leave a quarter of its slots for new events. With nothing due,
// it may claim a probe. Lanes have no clock and do no I/O, so their tests run hours of traffic against simulated
// receivers in a moment.
//
// # The limiter
//
// The limiter is congestion control for one receiver. A score, the pressure, rises with each rejection and falls with
// each handled request. When it is too high, the lane cuts its concurrency to what the receiver has handled at once, or
// its rate to 0.85 of the handled rate, whichever caused the rejections. The limits then grow, slowly at first and ever
// faster, until they reach the receiver's capacity again. If cutting does not help, the failures have another cause and
// the limits are removed. A restart forgets all but a Retry-After, which is stored.
//
// # Fairness
//
// Workspaces are served round-robin, each up to a quantum of lanes, attempts and bytes that is shorter while
// several are busy. Slots for open attempts and memory for large bodies are divided by the rule of package
// share, first among workspaces and then among a workspace's lanes. A body is held once, however many
// destinations it has, and a large one only until it has been written.
package dispatch
