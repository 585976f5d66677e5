package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// Limits on a password, in characters.
const (
	MinPasswordLength = 8
	maxPasswordLength = 256
)

func checkNewPassword(password string) error {
	if utf8.RuneCountInString(password) < MinPasswordLength {
		return problem.ShortPassword.At("password", MinPasswordLength)
	}
	return input.CheckText("password", password, maxPasswordLength)
}

// hashParams is an argon2id hash's parameters. They are stored with it, so old
// hashes still verify when the current ones change.
type hashParams struct {
	memoryKiB, passes uint32
	salt              []byte
}

// hashFormat ends in the salt and the hash itself, with a $ between them.
const hashFormat = "$argon2id$v=19$m=%d,t=%d,p=1$%s"

// newHashParams has OWASP's recommended minimum: 19 MiB and two passes.
func newHashParams() hashParams {
	r := hashParams{memoryKiB: 19 << 10, passes: 2, salt: make([]byte, 16)}
	rand.Read(r.salt)
	return r
}

func parseHashParams(hash string) (r hashParams, err error) {
	var rest string
	if _, err := fmt.Sscanf(hash, hashFormat, &r.memoryKiB, &r.passes, &rest); err != nil {
		return r, errors.New("a stored password hash is damaged")
	}
	salt, _, _ := strings.Cut(rest, "$")
	r.salt, err = base64.RawStdEncoding.DecodeString(salt)
	return r, err
}

// hasher works on one password at a time and lets only a few wait, so a flood
// of sign-ins costs one hash's memory and one core.
type hasher struct {
	semaphore chan struct{}
	waiting   atomic.Int32
}

const maxWaitingHashes = 32

func newHasher() *hasher { return &hasher{semaphore: make(chan struct{}, 1)} }

func (h *hasher) hash(ctx context.Context, password string, r hashParams) (string, error) {
	waiting := h.waiting.Add(1)
	defer h.waiting.Add(-1)
	if waiting > maxWaitingHashes {
		return "", problem.Overloaded.New()
	}
	select {
	case h.semaphore <- struct{}{}:
		defer func() { <-h.semaphore }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	// Keyboards differ on whether "ç" is one code point or two.
	sum := argon2.IDKey([]byte(norm.NFC.String(password)), r.salt, r.passes, r.memoryKiB, 1, 32)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashFormat, r.memoryKiB, r.passes, encode(r.salt)+"$"+encode(sum)), nil
}

// matches reports whether a password matches a hash. An empty hash never matches but takes as long, so that timing does
// not reveal which addresses have an account.
func (h *hasher) matches(ctx context.Context, password, hash string) (matched bool, err error) {
	r := newHashParams()
	if hash != "" {
		r, err = parseHashParams(hash)
		if err != nil {
			return false, err
		}
	}
	got, err := h.hash(ctx, password, r)
	if err != nil {
		return false, err
	}
	return subtle.ConstantTimeCompare([]byte(got), []byte(hash)) == 1, nil
}

// hashNew checks a password that is being chosen, and hashes it.
func (h *hasher) hashNew(ctx context.Context, password string) (string, error) {
	if err := checkNewPassword(password); err != nil {
		return "", err
	}
	return h.hash(ctx, password, newHashParams())
}
