package account_test

import (
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const chosenPassword = "bolo de fubá"

func resetToken(r *deliverytest.Rig) string {
	r.T.Helper()
	reset, err := r.Accounts.RequestReset(r.T.Context(), home, strings.ToUpper(email))
	r.Must(err)
	deliverytest.Equal(r.T, "recipient", reset.Owner.Email, email)
	return tokenOf(reset.Link)
}

func TestAResetChangesThePasswordOnceAndSignsEveryoneOut(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		token := resetToken(r)
		spare := resetToken(r)
		before := signIn(r)
		deliverytest.ErrorIs(t, "as a sign-in link", errorOf(r.Accounts.Enter(t.Context(), token)), problem.LinkExpired)
		deliverytest.ErrorIs(t, "a short password",
			errorOf(r.Accounts.ResetPassword(t.Context(), token, "short")), problem.ShortPassword)
		after, err := r.Accounts.ResetPassword(t.Context(), token, chosenPassword)
		r.Must(err)
		r.Must(errorOf(r.Accounts.Visitor(t.Context(), after.Token)))
		deliverytest.ErrorIs(t, "the earlier sign-in",
			errorOf(r.Accounts.Visitor(t.Context(), before)), model.ErrNotFound)
		deliverytest.ErrorIs(t, "the old password",
			errorOf(r.Accounts.SignIn(t.Context(), home, email, password)), problem.WrongPassword)
		r.Must(errorOf(r.Accounts.SignIn(t.Context(), home, email, chosenPassword)))
		for _, spent := range []string{token, spare} {
			deliverytest.ErrorIs(t, "a link from before",
				errorOf(r.Accounts.ResetPassword(t.Context(), spent, password)), problem.LinkExpired)
		}
	})
}

func TestAResetLinkLastsAnHour(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		token := resetToken(r)
		r.Advance(time.Hour - time.Millisecond)
		r.Must(errorOf(r.Accounts.CheckLink(t.Context(), token, model.ResetLink)))
		r.Advance(time.Millisecond)
		deliverytest.ErrorIs(t, "late",
			errorOf(r.Accounts.ResetPassword(t.Context(), token, chosenPassword)), problem.LinkExpired)
	})
}

func TestResetRequestsAreLimitedAlikeWithOrWithoutAnAccount(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		for _, address := range []string{email, "nobody@loja.example"} {
			for range 3 {
				reset, err := r.Accounts.RequestReset(t.Context(), home, address)
				r.Must(err)
				deliverytest.Equal(t, "link for "+address, reset != nil, address == email)
			}
			deliverytest.ErrorIs(t, "a fourth request",
				errorOf(r.Accounts.RequestReset(t.Context(), home, address)), problem.TooManyTries)
		}
	})
}
