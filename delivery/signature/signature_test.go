package signature_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/signature"
)

const (
	key  = "whsec_example"
	body = `{"name":"Ação"}`
	// From: printf '%s' '1893456000.{"name":"Ação"}' | openssl dgst -sha256 -hmac whsec_example
	digest = "cd47d8c1416bf8f60dfd3c9c65f26c63a2dca492946fa9676510d72302429a0a"
	header = "t=1893456000,v1=" + digest
)

var signedAt = time.Unix(1893456000, 0)

func TestSignAgreesWithOpenSSL(t *testing.T) {
	if got := signature.Sign(key, []byte(body), signedAt); got != header {
		t.Errorf("got %s, want %s", got, header)
	}
}

func TestVerify(t *testing.T) {
	for name, c := range map[string]struct {
		key, body, header string
		age               time.Duration
		want              error
	}{
		"oldest allowed":        {key, body, header, 300 * time.Second, nil},
		"newest allowed":        {key, body, header, -300 * time.Second, nil},
		"too old":               {key, body, header, 301 * time.Second, signature.ErrExpired},
		"too new":               {key, body, header, -301 * time.Second, signature.ErrExpired},
		"secret without prefix": {"example", body, header, 0, signature.ErrMismatch},
		"body encoded again":    {key, `{"name":"A\u00e7\u00e3o"}`, header, 0, signature.ErrMismatch},
		"another time":          {key, body, "t=1893456001,v1=" + digest, 0, signature.ErrMismatch},
		"empty secret":          {"", body, signature.Sign("", []byte(body), signedAt), 0, signature.ErrNoSecret},
		"no header":             {key, body, "", 0, signature.ErrMalformed},
		"two digests":           {key, body, header + ",v1=" + digest, 0, signature.ErrMalformed},
		"upper-case hex":        {key, body, "t=1893456000,v1=" + strings.ToUpper(digest), 0, signature.ErrMalformed},
		"trailing newline":      {key, body, header + "\n", 0, signature.ErrMalformed},
	} {
		if err := signature.Verify(c.key, []byte(c.body), c.header, signedAt.Add(c.age)); !errors.Is(err, c.want) {
			t.Errorf("%s: error = %v, want %v", name, err, c.want)
		}
	}
}

func FuzzVerify(f *testing.F) {
	f.Add([]byte(body), header)
	f.Add([]byte{}, "t=999999999999999999,v1="+digest)
	f.Fuzz(func(t *testing.T, payload []byte, claimed string) {
		genuine := signature.Sign(key, payload, signedAt)
		if err := signature.Verify(key, payload, genuine, signedAt); err != nil {
			t.Fatal(err)
		}
		if signature.Verify(key, payload, claimed, signedAt) == nil && claimed != genuine {
			t.Fatalf("accepted %q", claimed)
		}
	})
}
