package problem

// Lists.
var (
	BadStatusCode = rule(Invalid, "invalid_status_code",
		"must be an HTTP code such as 404, or a class of them such as 5xx")
	UnknownAction = rule(Invalid, "unknown_action", "%q is not an action of the audit log")
	TooManyValues = rule(Invalid, "too_many_values",
		"the repeated filters make more than %d combinations; ask for fewer at a time")
)
