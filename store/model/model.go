// Package model holds Arauto's nouns and the rules about them that need no I/O.
// Every layer shares it, so it imports no other package of Arauto.
//
// A field called Seq is a row's number in its table. Callers never see one as such: they
// get ids such as "dst_…", and cursors and delivery ids, which have one encoded in them.
package model

import "errors"

// The errors of storage that callers tell apart.
var (
	ErrNotFound = errors.New("not found")
	// ErrStorage is found in every failure of the database itself.
	ErrStorage = errors.New("storage failed")

	ErrBusy               = errors.New("the workspace has more writes waiting than its share can take")
	ErrDestinationDeleted = errors.New("the destination was deleted")
	ErrEmailTaken         = errors.New("the e-mail is taken")
	ErrKeyReused          = errors.New("the idempotency key was used for another request")
	ErrLimitReached       = errors.New("limit reached")
	ErrNameTaken          = errors.New("the workspace name is taken")
	ErrOutOfDate          = errors.New("it has changed since it was shown")
	ErrPasswordChanged    = errors.New("the password has changed since it was checked")
	ErrTestEvent          = errors.New("a test event has only one destination")
)
