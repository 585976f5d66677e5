package problem

// Rules lists every rule, so that tests can check their translations and docs.
var Rules []*Rule

func rule(kind Kind, code, format string) *Rule {
	r := &Rule{Kind: kind, Code: code, Format: format}
	Rules = append(Rules, r)
	return r
}

// Any request.
var (
	NotJSON         = rule(Malformed, "invalid_json", "not valid JSON at line %d, column %d: %s")
	Unreadable      = rule(Malformed, "unreadable_body", "the request's body could not be read to its end")
	NotGzip         = rule(Malformed, "invalid_gzip", "Content-Encoding says gzip, but the body is not whole gzip data")
	UnknownEncoding = rule(Unsupported, "unsupported_encoding", "%q cannot be read; send the body plain, or in gzip")
	TooLarge        = rule(Oversized, "too_large", "larger than the limit of %d KiB")
	TooDeep         = rule(Invalid, "too_deep", "nested more than %d levels deep")
	Required        = rule(Invalid, "required", "this field is required")
	Empty           = rule(Invalid, "empty", "cannot be empty; give it a value, or leave the field out")
	UnknownField    = rule(Invalid, "unknown_field", "unknown field; the known ones are [%s]")
	WrongType       = rule(Invalid, "wrong_type", "must be a JSON %s")
	TooLong         = rule(Invalid, "too_long", "longer than the limit of %d characters")
	NotPlainText    = rule(Invalid, "not_plain_text", "must be UTF-8 text on one line, without control characters")
	NotOneOf        = rule(Invalid, "not_one_of", "must be one of: %s")
	ChallengedAlone = rule(Invalid, "challenged_alone", "cannot be combined with missed or retrying")
	NotWhole        = rule(Invalid, "not_whole", "must be a whole number")
	OutOfRange      = rule(Invalid, "out_of_range", "must be a number from %v to %v")
	AmbiguousNumber = rule(Invalid, "ambiguous_number", "%s can be read in two ways; write it like 1000 or 1.5")
	BadTime         = rule(Invalid, "invalid_time",
		"must be a date and time with its offset, such as 2030-01-31T23:30:00-03:00")
	BadDate   = rule(Invalid, "invalid_date", "must be a date such as 2030-01-31")
	BadPeriod = rule(Invalid, "invalid_period", "the end of the period comes before its start")
	BadCursor = rule(Invalid, "invalid_cursor", "not a cursor that this list gave")
	NotFound  = rule(Missing, "not_found", "nothing was found at this address")
	BadMethod = rule(WrongMethod, "method_not_allowed", "this address does not take %s")
	Internal  = rule(Broken, "internal_error",
		"something went wrong on our side; if it goes on, tell support and quote %s")
	CrossOrigin = rule(Forbidden, "cross_origin", "this request came from another site and was refused")
	Overloaded  = rule(Unavailable, "overloaded", "the server is too busy; try again shortly")
	StorageDown = rule(Unavailable, "storage_unavailable",
		"storage is failing, so nothing was confirmed; try again shortly")
)

// Events and objects.
var (
	UnknownType    = rule(Invalid, "unknown_event_type", "%q is not an event type in the catalog")
	UnknownKind    = rule(Missing, "unknown_kind", "%q is not an object kind in the catalog")
	Mismatch       = rule(Invalid, "mismatch", "must be %q here")
	BadEventID     = rule(Invalid, "invalid_event_id", "must be evt_ followed by 1 to 64 letters, digits, _ or -")
	MustBeEmpty    = rule(Invalid, "must_be_empty", "must be empty for %s")
	Reserved       = rule(Invalid, "reserved_field", "this field is set by deleting the object")
	Reused         = rule(Conflict, "idempotency_conflict", "already used for a request with other content")
	ObjectNotFound = rule(Missing, "object_not_found", "there is no such object")
	ObjectDeleted  = rule(Missing, "object_deleted", "this object was deleted")
	ObjectExists   = rule(Conflict, "object_exists", "an object with this id already exists")
)

// Destinations and deliveries.
var (
	BadURL = rule(Invalid, "invalid_url",
		"not a valid address; write it like https://shop.example/webhooks")
	SpaceInURL = rule(Invalid, "space_in_url",
		"the address has a space or line break inside; remove it, or write a space as %%20")
	NotHTTPS       = rule(Invalid, "not_https", "the address must start with https://")
	NotPublic      = rule(Invalid, "not_public", "%s cannot be reached from the internet; use a public address")
	RetypePassword = rule(Invalid, "password_hidden",
		"the address has a hidden password and another user or host; type the password again")
	MarkInPassword = rule(Invalid, "mark_in_password",
		"the password seems to have #, / or ? in it; write # as %%23, / as %%2F and ? as %%3F "+
			"(or, if the address has no password, write @ as %%40)")
	MarkEndsURL = rule(Invalid, "mark_ends_url",
		"the address ends in %q; remove that or, if it is part of the address, write it as %s")
	PasswordMaskChanged = rule(Invalid, "password_mask_changed",
		"the hidden password was partly changed; write ******** to keep it, or type the whole new one")
	HeaderMaskChanged = rule(Invalid, "header_mask_changed",
		"the hidden value of %s was partly changed; write ******** to keep it, or type the whole new one")
	EmptyHeader    = rule(Invalid, "empty_header", "%s has no value; give it one, or remove the header")
	NoEventTypes   = rule(Invalid, "no_event_types", "choose which events to send")
	BadHeaderName  = rule(Invalid, "invalid_header_name", "%q is not a valid header name")
	BadHeaderValue = rule(Invalid, "invalid_header_value",
		"the value of %s has a line break or another control character")
	BadHeaderLine     = rule(Invalid, "invalid_header_line", "line %d must have the form Name: value")
	ReservedHeader    = rule(Invalid, "reserved_header", "%s is set by Arauto or by HTTP and cannot be changed")
	RepeatedHeader    = rule(Invalid, "repeated_header", "%s appears more than once")
	RetypeHeader      = rule(Invalid, "header_hidden", "%s has no saved value to keep; type its value")
	TwoAuthorizations = rule(Invalid, "two_authorizations",
		"use either an Authorization header or a user and password in the address, not both")
	TooManyHeaders      = rule(Invalid, "too_many_headers", "at most %d headers, of %d bytes in all")
	TooManyDestinations = rule(Invalid, "too_many_destinations", "a workspace can have at most %d destinations")
	DestinationDeleted  = rule(Conflict, "destination_deleted",
		"this destination was deleted, so nothing more can be sent to it")
	BadSecret         = rule(Invalid, "invalid_secret", "a secret has from %d to %d printable ASCII characters")
	NotStandardSecret = rule(Invalid, "not_standard_secret",
		"Standard Webhooks needs a secret that is whsec_ followed by base64")
	NoNextSecret      = rule(Conflict, "no_next_secret", "no next secret is prepared")
	NothingToSkip     = rule(Conflict, "already_succeeded", "this delivery has succeeded, so there is nothing to skip")
	TestElsewhere     = rule(Conflict, "test_event", "a test event goes only to the destination that it was made for")
	NothingSelected   = rule(Invalid, "nothing_selected", "select from 1 to %d deliveries")
	TooManyRecoveries = rule(Conflict, "too_many_recoveries",
		"%d recoveries are already running for this destination; wait for one, or cancel it")
)

// Accounts.
var (
	BadKey        = rule(Unauthorized, "unauthorized", "send a valid API key as Authorization: Bearer sk_live_…")
	WrongScope    = rule(Forbidden, "forbidden", "a key with scope %s cannot use this route")
	PlatformOnly  = rule(Forbidden, "platform_only", "only the platform token can use this route")
	PortalLimited = rule(Forbidden, "portal_limited",
		"this is managed by the platform and cannot be changed from here")
	NotAllowed      = rule(Forbidden, "not_allowed", "you are not allowed to do this")
	WrongPassword   = rule(Invalid, "wrong_password", "wrong e-mail or password")
	NotYourPassword = rule(Invalid, "wrong_current_password", "this is not your current password")
	ShortPassword   = rule(Invalid, "short_password", "use at least %d characters")
	BadEmail        = rule(Invalid, "invalid_email", "not an e-mail address; write it like name@shop.example")
	BadTimeZone     = rule(Invalid, "invalid_time_zone", "%q is not a time zone; write it like America/Sao_Paulo")
	Taken           = rule(Conflict, "already_taken", "%q is already in use")
	NoSuchWorkspace = rule(Missing, "workspace_not_found", "there is no workspace %q")
	NoSuchOwner     = rule(Missing, "owner_not_found", "there is no account for %q")
	TooManyKeys     = rule(Invalid, "too_many_keys", "a workspace can have at most %d API keys; revoke one first")
	LinkExpired     = rule(Forbidden, "link_expired", "this link has expired or was already used")
	TooManyTries    = rule(Throttled, "too_many_tries", "too many tries; wait %d min and try again")
)
