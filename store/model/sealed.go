package model

import "fmt"

// SealedValue is something that is stored encrypted under the secret key.
type SealedValue struct {
	// Seq finds its row, and BoundTo is the name without which it does not open.
	Seq     int64
	BoundTo string
	Bytes   []byte
}

// AuthenticatorName is what the secret of a person's authenticator app is bound to.
func AuthenticatorName(person int64) string {
	return fmt.Sprintf("the authenticator of person %d", person)
}
