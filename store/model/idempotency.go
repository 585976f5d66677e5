package model

// IdempotencyKey lets a request that creates something be repeated. The zero key is none.
type IdempotencyKey struct {
	// Name is what the key is stored under, and Fingerprint distinguishes a repeat from a different request.
	Name        string
	Fingerprint []byte
}
