package model

import "time"

// Options is what an owner chooses for a destination, apart from what is encrypted in its Credentials. The store reads
// and writes each field in the column that its tag names, and package option validates the values.
type Options struct {
	// URL never holds a password, nor the token of a sealed address. Show it through endpoint.ShowAddress.
	URL         string   `column:"url"`
	Description string   `column:"description"`
	EventTypes  Patterns `column:"event_types"`
	// ExternalID is the platform's own id for the destination, and may be empty.
	ExternalID string `column:"external_id"`
	// RateLimit is in attempts a second, and 0 for no limit.
	RateLimit        float64 `column:"rate_limit"`
	StandardWebhooks bool    `column:"standard_webhooks"`
	// MaxConcurrency is the most requests that one node has open at once.
	MaxConcurrency int `column:"max_concurrency"`
	// CatchUp makes Arauto resend the deliveries that failed during an outage, once the outage has ended.
	CatchUp bool `column:"catch_up"`
	// Ordered makes each delivery wait until the earlier ones of its object have arrived or been skipped.
	Ordered bool    `column:"ordered"`
	Filters Filters `column:"filters"`
	Format  Format  `column:"format"`
	// Message is the owner's own text for a chat, with placeholders. Without one, the event is summarized.
	Message  string   `column:"message"`
	Template Template `column:"template"`
	// Recipient repeats the template's field that addresses a person, since the queue acts on it.
	Recipient string `column:"recipient"`
	// CertificateExpiresAt is when the client certificate in the credentials expires, or 0 without one.
	CertificateExpiresAt Millis `column:"certificate_expires_at"`
}

// Format names what a destination is sent for an event. Package format has the table of them.
type Format string

// The formats that are no chat's. FormatEvent is the default: the event's own bytes.
const (
	FormatEvent    Format = "event"
	FormatTemplate Format = "template"
)

// Template is a destination's template as it is stored, or empty for none. Package template reads it.
type Template string

// WritesToPeople reports whether each delivery is a message to someone, such as a buyer.
func (o Options) WritesToPeople() bool { return o.Recipient != "" }

// MaxMessageAge is the age past which a message to a person is sent only if the owner asks for it again.
const MaxMessageAge = 24 * time.Hour

// Subscription returns which events the options ask for.
func (o Options) Subscription() Subscription {
	return Subscription{EventTypes: o.EventTypes, Filters: o.Filters}
}

// DefaultMaxConcurrency is a destination's MaxConcurrency unless its owner sets another.
const DefaultMaxConcurrency = 64

// Destination is a server that receives a workspace's events.
type Destination struct {
	Seq          int64
	ID           string
	WorkspaceSeq int64
	Options
	// Credentials holds the signing secret and any other credentials for the receiver, encrypted.
	Credentials []byte

	CreatedAt Millis
	PausedAt  Millis
	ResumedAt Millis
	DeletedAt Millis
	RotatedAt Millis
	// PauseReason is set only while the destination is paused by Arauto itself.
	PauseReason PauseReason
	// IsHeldByPlatform says that its workspace is suspended, or all sending is held. ReleasedAt is when such a hold
	// last ended. The store computes both.
	IsHeldByPlatform bool
	ReleasedAt       Millis

	// Epoch counts the times that the backlog was skipped, the last of them at
	// BacklogSkippedAt. A pending delivery of an earlier epoch counts as skipped.
	Epoch            int64
	BacklogSkippedAt Millis

	Health Health
}

// IsHeld reports whether sending has been stopped, for any cause.
func (d Destination) IsHeld() bool { return d.IsPaused() || d.IsHeldByPlatform }

// IsPaused reports whether the destination has a pause of its own, which its owner can end.
func (d Destination) IsPaused() bool { return d.PausedAt.IsSet() }

// Resume ends the pause once the destination is saved.
func (d *Destination) Resume(now Millis) {
	d.PausedAt = 0
	d.PauseReason = ""
	d.ResumedAt = now
}

// Creation is what came of a request to create a destination.
type Creation int

// The outcomes.
const (
	Created Creation = iota
	// RepeatedKey and KnownExternalID have created nothing, and give the destination that has that key or id.
	RepeatedKey
	KnownExternalID
)

// PauseReason is why Arauto itself has paused a destination. Its values are stored and are part of the API.
type PauseReason string

// ChatIsGone means that a chat responded that its webhook or channel no longer exists. Discord restricts an IP address
// that goes on posting after that, and all workspaces share the server's IP address.
const ChatIsGone PauseReason = "chat_gone"

// Position is the destination's place in its list.
func (d Destination) Position() Position { return Position{At: d.CreatedAt, Seq: d.Seq} }

// IsDeleted reports whether only the destination's history remains.
func (d Destination) IsDeleted() bool { return d.DeletedAt.IsSet() }

// Name is what the owner calls the destination: its description, or else its host.
// A name goes into mail and exports, so it has nothing of the path, which may be a credential.
func (d Destination) Name() string {
	if d.Description != "" {
		return d.Description
	}
	return SplitURLToShow(d.URL).HostPort
}

// SkipBacklog makes every waiting delivery count as skipped once the destination
// is saved. Only the destination's own row changes, however large the backlog is.
func (d *Destination) SkipBacklog(now Millis) {
	d.Epoch++
	d.BacklogSkippedAt = now
}

// Secrets are a destination's signing secrets, decrypted.
type Secrets struct {
	Current string
	// Next is prepared for a rotation and signs nothing yet. It is usually empty.
	Next string
}

// Health is how a destination's latest attempts went.
type Health struct {
	// UntriedSince is when the address was set, or a failing destination was edited in a way that may fix it. It is 0
	// after the next attempt.
	UntriedSince Millis
	// FailingSince is the start of the first failed attempt after the last good one, or 0.
	FailingSince Millis
	// Failures counts the attempts that have failed since then.
	Failures int
	// LastFailedSeq is the delivery whose attempt failed last, or 0.
	LastFailedSeq int64
	// ExhaustedAt is when a delivery last ran out of attempts.
	ExhaustedAt Millis
	// ExhaustionAlertedAt is the last ExhaustedAt that an alert has covered.
	ExhaustionAlertedAt Millis
	// IncidentAt is the start of the outage that owners were alerted to, or 0 once it has ended.
	IncidentAt Millis

	// AlertedPausedAt and AlertedCertificateExpiry are the PausedAt and the CertificateExpiresAt that an alert has
	// covered.
	AlertedPausedAt, AlertedCertificateExpiry Millis
	// ChallengedAt is when a firewall last sent a 2xx challenge, or 0 once an attempt has reached the application.
	ChallengedAt Millis
	// RetryAfterUntil is the end of the last wait that the receiver asked for.
	RetryAfterUntil Millis
	// Wait is what a dispatcher noted at WaitNotedAt.
	Wait        WaitNote
	WaitNotedAt Millis

	// EndedOutageAt is the start of an outage that has ended, until its catch-up has been started.
	EndedOutageAt Millis
	// CameBackAt is when an outage last ended. CatchUpClock is the earliest start of the next catch-up.
	CameBackAt   Millis
	CatchUpClock Millis
	// ProbeAt is when the destination is next probed, or 0. ProbesEndedAt is when no delivery could serve as a probe,
	// until the owners have been alerted.
	ProbeAt       Millis
	ProbesEndedAt Millis
	// CatchUpDeclinedAt is when the owner last chose that earlier events should not go to a new host.
	CatchUpDeclinedAt Millis
}

// Target returns the destination as the audit log names it.
func (d Destination) Target() Target {
	return Target{Kind: TargetDestination, ID: d.ID, Name: d.Name()}
}
