// Package access is the one place that says who may do what.
//
// Every operation takes an actor: a member or an operator with their role, a portal visitor, an API key with its scope,
// the platform token or the command line. The actor's workspace says where it acts, which is not this package's
// concern: every query takes that workspace. The table of grants here says what it may do.
//
// An operation calls Check before anything else. Only the health check and the operations that authenticate, such as
// signing in, have no actor to check. A route calls Check too, to refuse before it reads a body, and a page calls
// Allows to decide what to offer.
//
// An account is a row of the people table, and has a role in each workspace that it is a member of. The role is read at
// each request. A person without a role, or without the two-factor sign-in that the workspace requires, can reach only
// their own account. A role can also be lost while a request runs, so every change to a team takes one lock and
// rechecks the actor's role under it. The store function that makes a change also writes its audit entry, so that
// neither is committed without the other.
//
// Operators are the members of the built-in workspace, whose seq is -1. A row of operator_visits, written
// with its audit entry, lets an operator into another workspace. Their role there is still read from
// their membership at each request.
package access
