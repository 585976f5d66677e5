package model

// ObjectKey names an object within a workspace.
type ObjectKey struct{ Kind, ID string }

// Target returns the object as the audit log names it.
func (k ObjectKey) Target() Target {
	return Target{Kind: TargetObject, ID: k.ID, Name: k.Kind + "/" + k.ID}
}

// Object is the last state that was reported of a product, an order or the like.
type Object struct {
	Seq int64
	ObjectKey
	CreatedAt Millis
	UpdatedAt Millis
	DeletedAt Millis
	// LastEventAt is the created_at of its last event, which many writes in a row can push past UpdatedAt.
	LastEventAt Millis
	// State is JSON. Lists leave it out.
	State []byte
}

// Position is the object's place in its list.
func (o Object) Position() Position { return Position{At: o.CreatedAt, Seq: o.Seq} }

// IsDeleted reports whether only the object's last state remains.
func (o Object) IsDeleted() bool { return o.DeletedAt.IsSet() }

// StoredResponse is what is stored under an idempotency key, to respond to a repeated request.
type StoredResponse struct {
	// Object is the object that the request wrote, and erasing it erases the response. Other responses are
	// erased with their events.
	Object ObjectKey
	// EventID is empty when the request made no event, or was a batch.
	EventID string
	// Fingerprint distinguishes a repeat of an object's write from a different request, and Body is that write's
	// response. Both are nil for a published event, since the event itself is compared and returned. A batch's Body
	// is the ids of its events.
	Fingerprint []byte
	Body        []byte
}
