package account

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/model"
)

// CodeSignIn is a sign-in that took a code.
type CodeSignIn struct {
	SignIn
	// RecoveryCodesLeft is set only if the code was a recovery code.
	RecoveryCodesLeft *int
}

// ConfirmCode finishes a sign-in that awaits a code, which is the app's or a recovery code.
func (s *Service) ConfirmCode(ctx context.Context, from Client, stepToken, typed string) (CodeSignIn, error) {
	step, err := s.CheckLink(ctx, stepToken, model.CodeStep)
	if err != nil {
		return CodeSignIn{}, err
	}
	authenticator, err := s.people.Authenticator(ctx, step.PersonSeq)
	if err != nil {
		return CodeSignIn{}, linkProblem(err)
	}
	if s.box.LacksKeyOf(authenticator.SealedSecret) {
		return CodeSignIn{}, secret.ErrUnknownKey
	}
	// As with a password, the try is counted first, so that parallel guesses cannot outrun the limit.
	throttles := codeThrottles(authenticator)
	if err := s.spendTry(ctx, throttles); err != nil {
		return CodeSignIn{}, err
	}
	factor, err := s.readCode(step.PersonSeq, authenticator, normalizeCode(typed))
	if err != nil {
		return CodeSignIn{}, err
	}

	signIn, stored := s.newSignIn(from, step.PersonSeq, 0)
	err = s.people.AddSignInByCode(ctx, ident.Hash(stepToken), factor, stored)
	isRecovery := factor.RecoveryCodeHash != nil
	switch {
	case errors.Is(err, model.ErrCodeUsed) && isRecovery:
		return CodeSignIn{}, problem.WrongRecoveryCode.At("code")
	case errors.Is(err, model.ErrCodeUsed):
		return CodeSignIn{}, problem.CodeUsed.At("code")
	case err != nil:
		return CodeSignIn{}, linkProblem(err)
	}
	result := CodeSignIn{SignIn: signIn}
	if isRecovery {
		result.RecoveryCodesLeft = new(authenticator.RecoveryCodesLeft - 1)
	}
	return result, s.people.RefundTry(ctx, throttles)
}

// readCode identifies a normalized code as an app's code or a recovery code. Only the store can tell if it is unused.
func (s *Service) readCode(person int64, a model.Authenticator, code string) (model.SecondFactor, error) {
	// A recovery code may be cut short or mistyped, and its holder should not then hear about the phone's clock.
	if len(code) > 2*codeDigits || len(code) > codeDigits && strings.ContainsFunc(code, unicode.IsLetter) {
		return model.SecondFactor{RecoveryCodeHash: ident.Hash(code)}, nil
	}
	appSecret, err := s.box.Open(a.SealedSecret, model.AuthenticatorName(person))
	if err != nil {
		return model.SecondFactor{}, err
	}
	step, found := AppSecret(appSecret).stepOf(code, s.clock.Now())
	if !found {
		return model.SecondFactor{}, problem.WrongCode.At("code")
	}
	return model.SecondFactor{Step: step}, nil
}
