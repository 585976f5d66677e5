// Package model holds Arauto's domain types and the rules about them that need no I/O. Every layer shares it, so it
// imports no other package of Arauto.
//
// A field called Seq is a row's number in its table. Callers never see one as such: they
// get ids such as "dst_…", and cursors and delivery ids, which have one encoded in them.
package model

import "errors"

// The storage errors that callers check for.
var (
	ErrNotFound = errors.New("not found")
	// ErrStorage is wrapped in every failure of the database itself.
	ErrStorage = errors.New("storage failed")

	ErrAlreadyMember      = errors.New("the person is in the team already")
	ErrBusy               = errors.New("the workspace has more writes waiting than its share can take")
	ErrCodeUsed           = errors.New("the code was used before, or never was one")
	ErrCursorExpired      = errors.New("retention or a restore has broken the feed at its cursor")
	ErrDestinationDeleted = errors.New("the destination was deleted")
	ErrErased             = errors.New("what the request made has been erased")
	ErrExternalIDTaken    = errors.New("the external id is taken")
	ErrFeedUnsettled      = errors.New("a slow commit hides where the feed ends")
	ErrKeyRetired         = errors.New("this node encrypts with a secret key that has been replaced")
	ErrKeyReused          = errors.New("the idempotency key was used for another request")
	ErrLastOwner          = errors.New("the workspace would be left without an owner")
	ErrLimitReached       = errors.New("limit reached")
	ErrMustSignIn         = errors.New("the invited address has an account, which has to sign in")
	ErrNameTaken          = errors.New("the workspace name is taken")
	ErrOutOfDate          = errors.New("it has changed since it was shown")
	ErrPasswordChanged    = errors.New("the password has changed since it was checked")
	ErrPlatformRecovery   = errors.New("only the platform can cancel the recovery")
	ErrRecalled           = errors.New("the event has been recalled")
	ErrSuspended          = errors.New("the workspace is suspended")
	ErrRoleChanged        = errors.New("the actor's role has changed since it was checked")
	ErrTestEvent          = errors.New("a test event has only one destination")
	ErrStaleFilters       = errors.New("a destination's filters have changed since they were evaluated for the event")
)
