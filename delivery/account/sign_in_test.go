package account_test

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	email    = "ana@loja.example"
	password = "pão de queijo"
)

// Client addresses are only labels here.
var (
	home      = account.Client{Address: "192.0.2.1"}
	elsewhere = account.Client{Address: "192.0.2.2"}
)

var ana = account.NewMember{Workspace: "Padaria São João", Email: email, Password: password}

func addAna(r *deliverytest.Rig) model.Member {
	owner, err := r.Accounts.AddMember(r.T.Context(), model.CommandLine(), ana)
	r.Must(err)
	return owner.Member
}

func signIn(r *deliverytest.Rig) string {
	signedIn, err := r.Accounts.SignIn(r.T.Context(), home, email, password)
	r.Must(err)
	return signedIn.Token
}

// errorOf drops a result that the test does not need.
func errorOf[T any](_ T, err error) error { return err }

func TestSignInTakesTheRightPasswordHoweverItsAccentsAreComposed(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		owner := addAna(r)
		signedIn, err := r.Accounts.SignIn(t.Context(), home, " Ana@Loja.Example ", "pa\u0303o de queijo")
		r.Must(err)
		visitor, err := r.Accounts.Visitor(t.Context(), signedIn.Token)
		r.Must(err)
		deliverytest.Equal(t, "owner", visitor.Person.Seq, owner.Seq)
		deliverytest.ErrorIs(t, "wrong password",
			errorOf(r.Accounts.SignIn(t.Context(), home, email, "Pão de queijo")), problem.WrongPassword)
		deliverytest.ErrorIs(t, "unknown e-mail",
			errorOf(r.Accounts.SignIn(t.Context(), home, "bia@loja.example", password)), problem.WrongPassword)
	})
}

func TestEightWrongPasswordsLockOneAddressOutForAQuarterHour(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		var group sync.WaitGroup
		var checked atomic.Int32
		for range 12 {
			group.Go(func() {
				if errors.Is(errorOf(r.Accounts.SignIn(t.Context(), home, email, "wrong")), problem.WrongPassword) {
					checked.Add(1)
				}
			})
		}
		group.Wait()
		deliverytest.Equal(t, "simultaneous tries that were checked", checked.Load(), 8)
		r.Restart()
		r.Advance(15*time.Minute - time.Millisecond)
		deliverytest.ErrorIs(t, "right password",
			errorOf(r.Accounts.SignIn(t.Context(), home, strings.ToUpper(email), password)), problem.TooManyTries)
		deliverytest.ErrorIs(t, "from elsewhere",
			errorOf(r.Accounts.SignIn(t.Context(), elsewhere, email, password)), nil)
		r.Advance(time.Millisecond)
		deliverytest.ErrorIs(t, "after the wait", errorOf(r.Accounts.SignIn(t.Context(), home, email, password)), nil)
	})
}

func TestGoodSignInsAreNotThrottled(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		for range 9 {
			deliverytest.ErrorIs(t, "sign-in", errorOf(r.Accounts.SignIn(t.Context(), home, email, password)), nil)
		}
	})
}

func TestASignInEndsBySigningOutOrByAge(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		left := signIn(r)
		kept := signIn(r)
		r.Must(r.Accounts.SignOut(t.Context(), left))
		deliverytest.ErrorIs(t, "signed out", errorOf(r.Accounts.Visitor(t.Context(), left)), model.ErrNotFound)
		deliverytest.ErrorIs(t, "another browser", errorOf(r.Accounts.Visitor(t.Context(), kept)), nil)
		r.Advance(account.SignInTTL)
		deliverytest.ErrorIs(t, "aged", errorOf(r.Accounts.Visitor(t.Context(), kept)), model.ErrNotFound)
	})
}

func TestANewPasswordEndsEveryEarlierSignIn(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		old := signIn(r)
		visitor, err := r.Accounts.Visitor(t.Context(), old)
		r.Must(err)
		deliverytest.ErrorIs(t, "without the current one", errorOf(r.Accounts.ChangePassword(t.Context(),
			visitor.Actor(), home, "wrong", "another one")), problem.NotYourPassword)
		fresh, err := r.Accounts.ChangePassword(t.Context(), visitor.Actor(), home, password, "another one")
		r.Must(err)
		deliverytest.ErrorIs(t, "old sign-in", errorOf(r.Accounts.Visitor(t.Context(), old)), model.ErrNotFound)
		deliverytest.ErrorIs(t, "new sign-in", errorOf(r.Accounts.Visitor(t.Context(), fresh.Token)), nil)
		deliverytest.ErrorIs(t, "old password",
			errorOf(r.Accounts.SignIn(t.Context(), home, email, password)), problem.WrongPassword)
		deliverytest.ErrorIs(t, "reset in another workspace", r.Accounts.SetPassword(t.Context(), model.CommandLine(),
			r.Workspace.Name, email, password), problem.NotAMember)
		r.Must(r.Accounts.SetPassword(t.Context(), model.CommandLine(), ana.Workspace, email, password))
		deliverytest.ErrorIs(t, "sign-in after a reset",
			errorOf(r.Accounts.Visitor(t.Context(), fresh.Token)), model.ErrNotFound)
	})
}
