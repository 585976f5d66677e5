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
	WorkspaceSuspended = rule(Forbidden, "workspace_suspended",
		"the platform has suspended this workspace, so this cannot be changed for now")
	EventRateLimited = rule(Throttled, "rate_limited",
		"the platform limits this workspace's events to %v a second; try again in %d s")
	ForAllWorkspaces = rule(Invalid, "for_all_workspaces",
		"this route acts on every workspace, so leave this header out")
	Recalled         = rule(Conflict, "event_recalled", "the platform has recalled this event, so it cannot be sent")
	PlatformRecovery = rule(Forbidden, "platform_recovery",
		"the platform started this resend, and only it can cancel it")
	BadMinute          = rule(Invalid, "invalid_minute", "must be a date and a time such as 2030-01-31 23:30")
	InFuture           = rule(Invalid, "in_future", "cannot be in the future")
	BuiltInHasNoBrakes = rule(Conflict, "not_a_customer",
		"the built-in workspace is not a customer, so this does not apply to it")
	OperatorsOnly = rule(Forbidden, "operators_only", "only the operators of this installation can do this")
	BadExternalID = rule(Invalid, "invalid_external_id", "cannot be platform, . or .., nor begin with wsp_")
	BadPortalPath = rule(Invalid, "invalid_path", "must be a path of the dashboard, such as /settings/developer")
	BadReturnURL  = rule(Invalid, "invalid_return_url", "must be an address such as https://app.example/settings")
)
