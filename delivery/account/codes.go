package account

import (
	"crypto/rand"
	"encoding/base32"
	"strings"
	"time"
	"unicode"

	"github.com/pquerna/otp/hotp"
	"github.com/pquerna/otp/totp"
	"golang.org/x/text/unicode/norm"

	"github.com/arauto-webhooks/arauto/delivery/ident"
)

// These are RFC 6238's defaults, with SHA-1, which are all that every authenticator app supports.
const (
	codeDigits      = 6
	secondsPerCode  = 30
	appSecretLength = 20
)

const (
	recoveryCodeCount = 10
	// recoveryCodeLength gives 80 bits, too many to be found from a stolen hash.
	recoveryCodeLength = 16
)

// AppSecret is what an authenticator app and Arauto share, in base32.
type AppSecret string

// NewAppSecret returns a random secret.
func NewAppSecret() AppSecret {
	secret := make([]byte, appSecretLength)
	rand.Read(secret)
	return AppSecret(base32.StdEncoding.EncodeToString(secret))
}

// URL returns the otpauth address that puts the secret into an app, which lists it under the two names.
func (s AppSecret) URL(issuer, accountName string) (string, error) {
	secret, err := base32.StdEncoding.DecodeString(string(s))
	if err != nil {
		return "", err
	}
	// In the address, a colon ends the issuer.
	issuer = strings.ReplaceAll(issuer, ":", " ")
	key, err := totp.Generate(totp.GenerateOpts{Issuer: issuer, AccountName: accountName, Secret: secret})
	if err != nil {
		return "", err
	}
	return key.URL(), nil
}

// InGroups returns the secret as it is shown to be typed.
func (s AppSecret) InGroups() string { return inGroupsOfFour(string(s), " ") }

// stepOf returns the TOTP time step that a code belongs to. The previous and next steps count too, to allow for slow
// typing and clock skew. The latest step is tried first, in case two have the same code.
func (s AppSecret) stepOf(code string, now time.Time) (step int64, found bool) {
	present := now.Unix() / secondsPerCode
	for _, step := range []int64{present + 1, present, present - 1} {
		if hotp.Validate(code, uint64(step), string(s)) {
			return step, true
		}
	}
	return 0, false
}

// normalizeCode drops the spaces and dashes with which codes are shown and copied. It also takes
// 0, 1 and 8 in a recovery code for the letters that they look like, as base32 has no such digits.
func normalizeCode(typed string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	code := strings.ToUpper(strings.Join(strings.FieldsFunc(norm.NFKC.String(typed), isSeparator), ""))
	if len(code) == recoveryCodeLength {
		return strings.NewReplacer("0", "O", "1", "I", "8", "B").Replace(code)
	}
	return code
}

// newRecoveryCodes returns codes as they are shown, and the hashes that are stored.
func newRecoveryCodes() (codes []string, hashes [][]byte) {
	for range recoveryCodeCount {
		code := rand.Text()[:recoveryCodeLength]
		codes = append(codes, inGroupsOfFour(code, "-"))
		hashes = append(hashes, ident.Hash(code))
	}
	return codes, hashes
}

func inGroupsOfFour(text, separator string) string {
	var groups []string
	for start := 0; start < len(text); start += 4 {
		groups = append(groups, text[start:min(start+4, len(text))])
	}
	return strings.Join(groups, separator)
}
