package ident_test

import (
	"regexp"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/ident"
)

func TestIDsSortInTheOrderOfTheirMakingEvenWithinAMillisecond(t *testing.T) {
	form := regexp.MustCompile(`^evt_[0-9a-f]{32}$`)
	previous := ""
	for i := range int64(5000) {
		id := ident.New("evt", time.UnixMilli(1893456000000+i/500))
		if !form.MatchString(id) || id <= previous {
			t.Fatalf("%s follows %s", id, previous)
		}
		previous = id
	}
}

func TestTokensAndSecretsHoldThirtyTwoFreshBytes(t *testing.T) {
	for form, next := range map[string]func() string{
		`^[0-9a-f]{64}$`:             ident.Token,
		`^whsec_[A-Za-z0-9+/]{43}=$`: ident.SigningSecret,
	} {
		if a, b := next(), next(); a == b || !regexp.MustCompile(form).MatchString(a) {
			t.Errorf("got %s and %s, want two different %s", a, b, form)
		}
	}
}
