package store

import "context"

// ActorKind is the way in which someone reached a workspace.
type ActorKind string

// The kinds of actor.
const (
	ByOwner    ActorKind = "owner"
	ByPortal   ActorKind = "portal"
	ByKey      ActorKind = "key"
	ByPlatform ActorKind = "platform"
)

// Actor is who is acting, and in which workspace.
type Actor struct {
	Workspace int64
	Kind      ActorKind
	// Name is an owner's e-mail or a key's label.
	Name string
}

// Action is something done to a destination.
type Action string

// The actions in a destination's log.
const (
	ActionCreated           Action = "created"
	ActionEdited            Action = "edited"
	ActionPaused            Action = "paused"
	ActionResumed           Action = "resumed"
	ActionResumedSkipping   Action = "resumed_skipping"
	ActionRotated           Action = "rotated"
	ActionSecretPrepared    Action = "secret_prepared"
	ActionSecretDiscarded   Action = "secret_discarded"
	ActionDeleted           Action = "deleted"
	ActionTested            Action = "tested"
	ActionResent            Action = "resent"
	ActionSentEvent         Action = "sent_event"
	ActionRecovered         Action = "recovered"
	ActionRecoveryCancelled Action = "recovery_cancelled"
)

// Activity is a line in a destination's log.
type Activity struct {
	Actor  Actor
	Action Action
	// Detail is an id, a count or the names of edited fields; never a value.
	Detail string
	At     Millis
}

func (t *tx) logActivity(destination int64, a Activity) {
	t.exec(`INSERT INTO activities (destination_seq, actor_kind, actor_name, action, detail, created_at) VALUES ($1, $2, $3, $4, $5, $6)`,
		destination, a.Actor.Kind, a.Actor.Name, a.Action, a.Detail, a.At)
}

// Activities lists a destination's log.
func (s *Store) Activities(ctx context.Context, d Destination, page Page) (List[Activity], error) {
	rows := listing[Activity]{
		func(a *Activity) []any { return []any{&a.Actor.Kind, &a.Actor.Name, &a.Action, &a.Detail, &a.At} },
		`SELECT actor_kind, actor_name, action, detail, created_at FROM activities WHERE seq`, `created_at DESC, seq DESC`,
	}
	return snapshot(ctx, s, func(t *tx) (List[Activity], error) {
		return rows.page(t, page, Period{}, newQuery(`SELECT created_at AS at, seq FROM activities WHERE destination_seq = ?`, d.Seq))
	})
}
