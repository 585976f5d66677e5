package model

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"
)

// AuditRetention is how long audit entries are retained, whatever the retention setting. It covers a leap year.
const AuditRetention = 366 * 24 * time.Hour

// Action is something that the audit log records. Its values are stored and are part of the API, so they never change.
type Action string

// What is done to a destination, to its secrets, and to its deliveries.
const (
	ActionDestinationCreated Action = "destination.created"
	ActionDestinationEdited  Action = "destination.updated"
	ActionMovedSkipping      Action = "destination.moved_skipping"
	ActionPaused             Action = "destination.paused"
	ActionResumed            Action = "destination.resumed"
	ActionResumedSkipping    Action = "destination.resumed_skipping"
	ActionTested             Action = "destination.tested"
	ActionDestinationDeleted Action = "destination.deleted"

	ActionSecretRevealed  Action = "secret.revealed"
	ActionSignedByHand    Action = "secret.signed_curl"
	ActionRotated         Action = "secret.rotated"
	ActionSecretPrepared  Action = "secret.prepared"
	ActionSecretDiscarded Action = "secret.discarded"

	ActionResent            Action = "delivery.resent"
	ActionSkipped           Action = "delivery.skipped"
	ActionSentEvent         Action = "event.sent"
	ActionRecovered         Action = "recovery.started"
	ActionRecoveryCancelled Action = "recovery.cancelled"
	ActionExported          Action = "deliveries.exported"
)

// What is done to keys, to people, and to the workspace itself.
const (
	ActionKeyCreated Action = "key.created"
	ActionKeyRevoked Action = "key.revoked"

	ActionInvited             Action = "invitation.created"
	ActionInvitationWithdrawn Action = "invitation.withdrawn"
	ActionMemberJoined        Action = "member.joined"
	ActionMemberAdded         Action = "member.added"
	ActionRoleChanged         Action = "member.role_changed"
	ActionMemberRemoved       Action = "member.removed"
	ActionMemberLeft          Action = "member.left"
	ActionPasswordReplaced    Action = "member.password_replaced"
	ActionPasswordChanged     Action = "member.password_changed"
	ActionTwoFactorEnabled    Action = "member.two_factor_enabled"
	ActionTwoFactorDisabled   Action = "member.two_factor_disabled"

	ActionWorkspaceEdited Action = "workspace.updated"
)

// What a person does to an object. Writes by programs are too many for the log, and their events record them.
const (
	ActionObjectCreated Action = "object.created"
	ActionObjectEdited  Action = "object.updated"
	ActionObjectDeleted Action = "object.deleted"
)

// What a platform and its operators do, and what is erased.
const (
	ActionOperatorEntered    Action = "workspace.entered"
	ActionPortalSignInsEnded Action = "portal.sign_ins_ended"
	ActionObjectErased       Action = "object.erased"
	// ActionWorkspaceDeleted is logged in the built-in workspace, because the deleted workspace's log is erased.
	ActionWorkspaceDeleted Action = "workspace.deleted"

	ActionSendingHeld     Action = "sending.held"
	ActionSendingReleased Action = "sending.released"
	ActionRecalled        Action = "recall.started"
	ActionRecallUndone    Action = "recall.undone"
)

// AuditSubject is a group of actions, by which the log's page is filtered.
type AuditSubject struct {
	Name    string
	Actions []Action
}

// OnCallSubject has the actions that only the built-in workspace's log can have.
const OnCallSubject = "on_call"

// AuditSubjects has each action once.
var AuditSubjects = []AuditSubject{
	{"destinations", []Action{
		ActionDestinationCreated, ActionDestinationEdited, ActionMovedSkipping, ActionPaused, ActionResumed,
		ActionResumedSkipping, ActionTested, ActionDestinationDeleted,
	}},
	{"secrets", []Action{
		ActionSecretRevealed, ActionSignedByHand, ActionRotated, ActionSecretPrepared, ActionSecretDiscarded,
	}},
	{"deliveries", []Action{
		ActionResent, ActionSkipped, ActionSentEvent, ActionRecovered, ActionRecoveryCancelled, ActionExported,
	}},
	{"keys", []Action{ActionKeyCreated, ActionKeyRevoked}},
	{"people", []Action{
		ActionInvited, ActionInvitationWithdrawn, ActionMemberJoined, ActionMemberAdded, ActionRoleChanged,
		ActionMemberRemoved, ActionMemberLeft, ActionPasswordReplaced, ActionPasswordChanged,
		ActionTwoFactorEnabled, ActionTwoFactorDisabled, ActionOperatorEntered, ActionPortalSignInsEnded,
	}},
	{"settings", []Action{ActionWorkspaceEdited}},
	{"objects", []Action{ActionObjectCreated, ActionObjectEdited, ActionObjectDeleted}},
	{"erasures", []Action{ActionObjectErased, ActionWorkspaceDeleted}},
	{OnCallSubject, []Action{ActionSendingHeld, ActionSendingReleased, ActionRecalled, ActionRecallUndone}},
}

// Actions returns every action.
func Actions() []Action {
	var all []Action
	for _, subject := range AuditSubjects {
		all = append(all, subject.Actions...)
	}
	return all
}

// TargetKind is a kind of thing that an action is done to. Its values are stored and are part of the API.
type TargetKind string

// The kinds of target.
const (
	TargetDestination TargetKind = "destination"
	TargetKey         TargetKind = "key"
	TargetInvitation  TargetKind = "invitation"
	TargetMember      TargetKind = "member"
	TargetObject      TargetKind = "object"
	TargetWorkspace   TargetKind = "workspace"
	TargetRecall      TargetKind = "recall"
	TargetRecovery    TargetKind = "recovery"
	TargetSending     TargetKind = "sending"
)

// Target is what an action was done to, with the name that it had then.
type Target struct {
	Kind     TargetKind
	ID, Name string
}

// FieldChange is a field's values before and after an action, in JSON, with anything secret masked.
// A value is empty if there was none. Both are empty in entries from releases that did not record values.
type FieldChange struct {
	Field string          `json:"field"`
	Old   json.RawMessage `json:"old,omitempty"`
	New   json.RawMessage `json:"new,omitempty"`
}

// FieldChanges is all that one action changed.
type FieldChanges []FieldChange

// Changed returns the change of a field, or nil if the values are equal. "" and 0 stand for no value.
func Changed[T ~string | ~bool | ~float64](field string, before, after T) FieldChanges {
	if before == after {
		return nil
	}
	encode := func(value T) json.RawMessage {
		encoded, _ := json.Marshal(value) // Any text, switch or finite number can be encoded.
		if string(encoded) == `""` || string(encoded) == "0" {
			return nil
		}
		return encoded
	}
	return FieldChanges{{Field: field, Old: encode(before), New: encode(after)}}
}

// Value implements driver.Valuer.
func (c FieldChanges) Value() (driver.Value, error) {
	if len(c) == 0 {
		return "[]", nil
	}
	encoded, err := json.Marshal(c)
	return string(encoded), err
}

// Scan implements sql.Scanner.
func (c *FieldChanges) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return fmt.Errorf("an audit entry's changes are stored as %T", value)
	}
	// The previous row was scanned into the same variable, and its slice must not be overwritten.
	*c = nil
	return json.Unmarshal([]byte(text), c)
}

// AuditEntry is a line in a workspace's audit log.
type AuditEntry struct {
	Seq    int64
	Action Action
	// Actor, once stored, holds only a workspace, a kind and a name.
	Actor  Actor
	Target Target
	// Detail is the id of a delivery or an event, or a number of deliveries.
	Detail string
	// ReferenceStillExists says that the delivery or event can still be opened. The log outlasts retention and erasure.
	ReferenceStillExists bool
	Changes              FieldChanges
	At                   Millis
}

// ID returns the entry's public id.
func (e AuditEntry) ID() string { return "aud_" + Position{At: e.At, Seq: e.Seq}.Cursor() }

// AuditFilter narrows the log. An empty Actions matches every action.
type AuditFilter struct {
	Actions []Action
	Period
}
