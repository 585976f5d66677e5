package account

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// throttleWindow is how long tries are counted for.
const throttleWindow = 15 * time.Minute

// passwordThrottles limits password guesses. The tightest limit is on a network address and an account together, so
// that an anonymous client's few guesses do not lock the owner out.
//
// An account's tries are counted under its password's hash, which is empty if there is no
// such account. A new password thus starts at none, however it was set and wherever it is used.
func passwordThrottles(from Client, email, passwordHash string) []model.Throttle {
	account := email + " " + passwordHash
	return []model.Throttle{
		{MaxTries: 8, NameHash: ident.Hash("sign-in " + from.network() + " " + account)},
		{MaxTries: 60, NameHash: ident.Hash("sign-in " + from.throttleKey(email))},
		{MaxTries: 200, NameHash: ident.Hash("sign-in " + account)},
	}
}

// resetRequestThrottles limits asking for password links.
func resetRequestThrottles(from Client, email string) []model.Throttle {
	return []model.Throttle{{MaxTries: 20, NameHash: ident.Hash("reset " + from.throttleKey(email))}}
}

// accountMailThrottles limits each kind of mail to an account. Only an existing account can reach this limit, so
// someone who asks for a password link must never learn that it was reached.
func accountMailThrottles(m model.AccountMail) []model.Throttle {
	return []model.Throttle{{MaxTries: 3, NameHash: ident.Hash(string(m.Kind) + " " + m.Person.Email)}}
}

// codeThrottles limits code guesses per authenticator. Only someone who knows the password gets this far, and neither
// another network address nor a password reset may give them more guesses.
func codeThrottles(a model.Authenticator) []model.Throttle {
	return []model.Throttle{{MaxTries: 5, NameHash: ident.Hash("code " + string(a.SealedSecret))}}
}

// invitationMailThrottles keeps a workspace from using the mail server to pester strangers.
func invitationMailThrottles(workspace int64) []model.Throttle {
	return []model.Throttle{{MaxTries: 30, NameHash: ident.Hash(fmt.Sprint("invite ", workspace))}}
}

// joinThrottles limits the passwords that are tried with one invitation.
func joinThrottles(token string) []model.Throttle {
	return []model.Throttle{{MaxTries: 20, NameHash: ident.Hash("join " + token)}}
}

// spendTry counts a try, or says how many minutes are left until another is allowed.
func (s *Service) spendTry(ctx context.Context, throttles []model.Throttle) error {
	now := s.now()
	blockedUntil, err := s.people.SpendTry(ctx, throttles, now, now.Add(throttleWindow))
	if err != nil || !blockedUntil.IsSet() {
		return err
	}
	minutes := int(math.Ceil(blockedUntil.Time().Sub(now.Time()).Minutes()))
	return problem.TooManyTries.After(time.Duration(minutes)*time.Minute, minutes)
}
