package dispatch

import (
	"net/http"

	"github.com/arauto-webhooks/arauto/store/model"
)

// sign is what an attempt says about how much its receiver can take.
type sign int

const (
	// noSign is a failure that has nothing to do with load, such as an expired certificate.
	noSign sign = iota
	// coped is any answer that the receiver had the capacity to give, a 404 as much as a 200.
	coped
	// askedToSlow is a request for less, in so many words.
	askedToSlow
	// refused and timedOut come from overload, but also from an outage, or from one event that breaks the receiver.
	refused
	timedOut
)

// statusEnhanceYourCalm is what some older frameworks send for 429.
const statusEnhanceYourCalm = 420

func signOf(result model.Result) sign {
	attempt := result.Attempt
	switch status := attempt.StatusCode; {
	case result.HoldUntil.IsSet(), status == http.StatusTooManyRequests, status == statusEnhanceYourCalm:
		return askedToSlow
	// Firewalls answer 403 to a client that is over their limit, and an application answers 500
	// once its database has no connection left. Hosts add statuses of their own, such as 508 and 529.
	case status == http.StatusForbidden, status == http.StatusRequestTimeout, status >= http.StatusInternalServerError:
		return refused
	case attempt.Answered():
		return coped
	}
	switch attempt.Failure {
	case model.ConnectTimeout, model.HandshakeTimeout, model.ResponseTimeout:
		return timedOut
	case model.ConnectionRefused, model.ConnectionClosed, model.HandshakeFailed:
		return refused
	}
	return noSign
}
