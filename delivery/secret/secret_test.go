package secret_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/secret"
)

func TestASealedValueOpensOnlyUnchangedWithItsKeyInItsRow(t *testing.T) {
	box := secret.NewBox(secret.NewKey())
	plain := []byte("whsec_private")
	sealed := box.Seal(plain, "dst_1")
	if got, err := box.Open(sealed, "dst_1"); err != nil || !bytes.Equal(got, plain) {
		t.Fatalf("got %q, %v", got, err)
	}
	if bytes.Contains(sealed, plain) || bytes.Equal(sealed, box.Seal(plain, "dst_1")) {
		t.Error("the sealed form gives its content away")
	}
	if _, err := box.Open(sealed, "dst_2"); err == nil {
		t.Error("opened in another row")
	}
	if _, err := secret.NewBox(secret.NewKey()).Open(sealed, "dst_1"); err == nil {
		t.Error("opened with another key")
	}
	for i := range sealed {
		changed := bytes.Clone(sealed)
		changed[i] ^= 1
		for _, damaged := range [][]byte{changed, sealed[:i]} {
			if _, err := box.Open(damaged, "dst_1"); err == nil {
				t.Errorf("opened although damaged at byte %d", i)
			}
		}
	}
}

func TestParseKey(t *testing.T) {
	key := secret.NewKey()
	for _, text := range []string{key.Encode(), " " + key.Encode() + "\n", strings.TrimRight(key.Encode(), "=")} {
		if got, err := secret.ParseKey(text); err != nil || got != key {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "not base64!", key.Encode()[4:], "AAAA" + key.Encode()} {
		if _, err := secret.ParseKey(text); err == nil {
			t.Errorf("accepted %q", text)
		}
	}
}

// A change in derivation would lock every installation out of its secrets.
func TestDeriveIsHKDFOfThePurpose(t *testing.T) {
	key := secret.NewKey()
	mac := hmac.New(sha256.New, key[:])
	mac.Write([]byte("arauto at rest\x01"))
	if got := key.Derive("at rest"); !bytes.Equal(got, mac.Sum(nil)) {
		t.Errorf("got %x, want %x", got, mac.Sum(nil))
	}
}
