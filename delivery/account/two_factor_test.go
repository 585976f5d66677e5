package account_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// confirm starts a sign-in, and gives it a code.
func confirm(r *deliverytest.Rig, member model.Member, code string) error {
	return errorOf(r.Accounts.ConfirmCode(r.T.Context(), home, r.SignIn(member).Token, code))
}

func codeAt(r *deliverytest.Rig, secret account.AppSecret, offset time.Duration) string {
	code, err := totp.GenerateCode(string(secret), r.Clock.Now().Add(offset))
	r.Must(err)
	return code
}

func TestTwoFactorTakesTheCodeOfRFC6238AndKeepsItsSecretEncrypted(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ctx := t.Context()
		ana := addAna(r)
		// Appendix B gives 69279037 for the key "12345678901234567890" at 2000000000, of which an app shows six digits.
		const secret = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
		r.Clock.Advance(time.Unix(2000000000, 0).Sub(r.Clock.Now()))
		here := r.SignIn(ana)
		there := r.SignIn(ana)
		enable := func(code string) error {
			enrolment := account.Enrolment{SignInToken: here.Token, Secret: secret, Code: code}
			return errorOf(r.Accounts.EnableTwoFactor(ctx, ana.Actor(), home, enrolment))
		}
		deliverytest.ErrorIs(t, "a wrong code", enable("279038"), problem.WrongCode)
		deliverytest.Equal(t, "on before it is confirmed", r.SignIn(ana).AwaitsCode, false)
		r.Must(enable("279 037"))
		deliverytest.ErrorIs(t, "a second app", enable("279037"), problem.TwoFactorIsOn)
		deliverytest.ErrorIs(t, "this browser", errorOf(r.Accounts.Visitor(ctx, here.Token)), nil)
		deliverytest.ErrorIs(t, "another", errorOf(r.Accounts.Visitor(ctx, there.Token)), model.ErrNotFound)
		deliverytest.ErrorIs(t, "the code that confirmed it", confirm(r, ana, "279037"), problem.CodeUsed)

		stored, err := r.Store.People.Authenticator(ctx, ana.Seq)
		r.Must(err)
		if bytes.Contains(stored.SealedSecret, []byte(secret)) || bytes.Contains(stored.SealedSecret, []byte("1234567890")) {
			t.Error("the secret is stored as it is")
		}
	})
}

func TestNoWayInPassesByTheCode(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ctx := t.Context()
		ana := addAna(r)
		secret, _ := r.EnableTwoFactor(ana)
		expectStep := func(way string, step account.SignIn, err error) {
			r.Must(err)
			deliverytest.Equal(t, way+" awaits a code", step.AwaitsCode, true)
			deliverytest.ErrorIs(t, way+" alone", errorOf(r.Accounts.Visitor(ctx, step.Token)), model.ErrNotFound)
			deliverytest.ErrorIs(t, way+" as a link", errorOf(r.Accounts.SignInByLink(ctx, home, step.Token)), problem.LinkExpired)
			signIn, err := r.Accounts.ConfirmCode(ctx, home, step.Token, r.NextCode(secret))
			r.Must(err)
			deliverytest.Equal(t, way+" with the code", visitorOf(r, signIn.SignIn).Person.Email, email)
			deliverytest.ErrorIs(t, way+" once more",
				errorOf(r.Accounts.ConfirmCode(ctx, home, step.Token, r.NextCode(secret))), problem.LinkExpired)
		}
		step, err := r.Accounts.SignIn(ctx, home, email, password)
		expectStep("the password", step, err)
		expectStep("a link", r.SignIn(ana), nil)
		step, err = r.Accounts.ResetPassword(ctx, home, resetToken(r), chosenPassword)
		expectStep("a reset by e-mail", step, err)
		r.Must(r.Accounts.SetPassword(ctx, model.CommandLine(), "", email, password))
		step, err = r.Accounts.SignIn(ctx, home, email, password)
		expectStep("a reset by the operator", step, err)

		slow := r.SignIn(ana)
		r.Advance(model.CodeStepTTL)
		deliverytest.ErrorIs(t, "too late",
			errorOf(r.Accounts.ConfirmCode(ctx, home, slow.Token, r.NextCode(secret))), problem.LinkExpired)
	})
}

func TestACodeCountsOnceAndOnlyNearItsTime(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ana := addAna(r)
		secret, recoveryCodes := r.EnableTwoFactor(ana)
		r.Advance(time.Hour)
		deliverytest.ErrorIs(t, "a minute old", confirm(r, ana, codeAt(r, secret, -time.Minute)), problem.WrongCode)
		deliverytest.ErrorIs(t, "a minute ahead", confirm(r, ana, codeAt(r, secret, time.Minute)), problem.WrongCode)
		r.Must(confirm(r, ana, codeAt(r, secret, -30*time.Second)))
		r.Must(confirm(r, ana, codeAt(r, secret, 30*time.Second)))
		deliverytest.ErrorIs(t, "one from before the last", confirm(r, ana, codeAt(r, secret, 0)), problem.CodeUsed)

		for _, code := range []func() string{
			func() string { return r.NextCode(secret) },
			func() string { return recoveryCodes[0] },
		} {
			r.Advance(time.Hour)
			shared := code()
			var racing sync.WaitGroup
			var admitted atomic.Int32
			for range 4 {
				step := r.SignIn(ana)
				racing.Go(func() {
					if errorOf(r.Accounts.ConfirmCode(t.Context(), home, step.Token, shared)) == nil {
						admitted.Add(1)
					}
				})
			}
			racing.Wait()
			deliverytest.Equal(t, "admitted by "+shared, admitted.Load(), 1)
		}
	})
}

func TestCodesAreTakenAsPeopleTypeThem(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ana := addAna(r)
		secret, recoveryCodes := r.EnableTwoFactor(ana)
		fullWidth := func(digit rune) rune { return digit - '0' + '０' }
		for _, spell := range []func(string) string{
			func(code string) string { return " " + code[:3] + "\u00a0" + code[3:] + "\n" },
			func(code string) string { return code[:3] + "-" + code[3:] },
			func(code string) string { return strings.Map(fullWidth, code) },
		} {
			r.Must(confirm(r, ana, spell(r.NextCode(secret))))
		}
		for i, spell := range []func(string) string{
			strings.ToLower, strings.NewReplacer("-", "").Replace, strings.NewReplacer("-", " – ", "O", "0", "I", "1").Replace,
		} {
			r.Must(confirm(r, ana, spell(recoveryCodes[i])))
		}
		left, err := r.Accounts.RecoveryCodesLeft(t.Context(), ana.Actor())
		r.Must(err)
		deliverytest.Equal(t, "recovery codes left", left, 7)
	})
}

func TestFiveWrongCodesStopEveryAddressAndOutlastAPasswordReset(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ana := addAna(r)
		secret, recoveryCodes := r.EnableTwoFactor(ana)
		var guessing sync.WaitGroup
		var checked atomic.Int32
		for i := range 9 {
			step := r.SignIn(ana)
			from := account.Client{Address: fmt.Sprint("192.0.2.", i)}
			guessing.Go(func() {
				if errors.Is(errorOf(r.Accounts.ConfirmCode(t.Context(), from, step.Token, "guess")), problem.WrongCode) {
					checked.Add(1)
				}
			})
		}
		guessing.Wait()
		deliverytest.Equal(t, "guesses that were checked", checked.Load(), 5)
		r.Must(errorOf(r.Accounts.ResetPassword(t.Context(), home, resetToken(r), chosenPassword)))
		deliverytest.ErrorIs(t, "the right code", confirm(r, ana, r.NextCode(secret)), problem.TooManyTries)
		deliverytest.ErrorIs(t, "a recovery code", confirm(r, ana, recoveryCodes[0]), problem.TooManyTries)
		r.Advance(15 * time.Minute)
		r.Must(confirm(r, ana, recoveryCodes[0]))
	})
}

func TestOnlyThePasswordOrTheOperatorChangesTwoFactor(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ctx := t.Context()
		ana := r.AddMember(email, model.RoleSupport)
		_, first := r.EnableTwoFactor(ana)
		deliverytest.ErrorIs(t, "new codes", errorOf(r.Accounts.RenewRecoveryCodes(ctx, ana.Actor(), home, "wrong")),
			problem.NotYourPassword)
		deliverytest.ErrorIs(t, "off", r.Accounts.DisableTwoFactor(ctx, ana.Actor(), home, "wrong"), problem.NotYourPassword)
		second, err := r.Accounts.RenewRecoveryCodes(ctx, ana.Actor(), home, deliverytest.Password)
		r.Must(err)
		deliverytest.ErrorIs(t, "a replaced code", confirm(r, ana, first[0]), problem.WrongRecoveryCode)
		deliverytest.ErrorIs(t, "half a code", confirm(r, ana, "ABCD-EFGH"), problem.WrongRecoveryCode)
		r.Must(confirm(r, ana, second[0]))
		r.Must(r.Accounts.DisableTwoFactor(ctx, ana.Actor(), home, deliverytest.Password))
		deliverytest.Equal(t, "awaits a code once it is off", r.SignIn(ana).AwaitsCode, false)

		secret, _ := r.EnableTwoFactor(ana)
		deliverytest.ErrorIs(t, "a code of the earlier app", confirm(r, ana, second[1]), problem.WrongRecoveryCode)
		lostPhone, err := r.Accounts.ConfirmCode(ctx, home, r.SignIn(ana).Token, r.NextCode(secret))
		r.Must(err)
		r.Must(errorOf(r.Accounts.ResetTwoFactor(ctx, model.CommandLine(), email)))
		deliverytest.ErrorIs(t, "the lost phone", errorOf(r.Accounts.Visitor(ctx, lostPhone.Token)), model.ErrNotFound)
		deliverytest.Equal(t, "awaits a code after a reset", r.SignIn(ana).AwaitsCode, false)
		deliverytest.Equal(t, "the log", logged(r)[1:], []string{
			email + " member.two_factor_enabled " + email, email + " member.two_factor_disabled " + email,
			email + " member.two_factor_enabled " + email, " member.two_factor_disabled " + email,
		})
	})
}
