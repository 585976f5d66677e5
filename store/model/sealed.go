package model

import "fmt"

// SealedValue is something that is stored encrypted under the secret key.
type SealedValue struct {
	// Seq identifies its row, and BoundTo is the name that it was sealed with and that is needed to decrypt it.
	Seq     int64
	BoundTo string
	Bytes   []byte
}

// AuthenticatorName returns the BoundTo name for the secret of a person's authenticator app.
func AuthenticatorName(person int64) string {
	return fmt.Sprintf("the authenticator of person %d", person)
}
