package problem

// The platform and its operators.
var (
	KeyIsChanging = rule(Unavailable, "secret_key_changing",
		"the service is under maintenance; try again shortly")
	Erased = rule(Gone, "erased",
		"what this request made has been erased or has expired, and repeating the request does not bring it back")
	BatchSize    = rule(Invalid, "batch_size", "must have from 1 to %d events")
	BatchTooWide = rule(Invalid, "too_many_deliveries",
		"these events would make more than %d deliveries; send fewer at a time")
	BuiltInWorkspace = rule(Conflict, "built_in_workspace",
		"the built-in workspace cannot be renamed, deleted or given to a customer")
	NotInBuiltIn = rule(Forbidden, "not_in_built_in_workspace",
		"the built-in workspace keeps its name, and has only the events that are made for it")
	OperatorsOnly = rule(Forbidden, "operators_only", "only the operators of this installation can do this")
	BadExternalID = rule(Invalid, "invalid_external_id", "cannot be platform, . or .., nor begin with wsp_")
	BadPortalPath = rule(Invalid, "invalid_path", "must be a path of the dashboard, such as /settings/developer")
	BadReturnURL  = rule(Invalid, "invalid_return_url", "must be an address such as https://app.example/settings")
)
