package dispatch

import (
	"net/http"

	"github.com/arauto-webhooks/arauto/store/model"
)

// loadSignal is what an attempt says about how much its receiver can take.
type loadSignal int

const (
	// noSignal is a failure that has nothing to do with load, such as an expired certificate.
	noSignal loadSignal = iota
	// handled is any response that the receiver had the capacity to give, a 404 as much as a 200.
	handled
	// throttled is an explicit request to slow down: a 429, or a Retry-After.
	throttled
	// rejected and timedOut come from overload, but also from an outage, or from one event that breaks the receiver.
	rejected
	timedOut
)

// statusEnhanceYourCalm is what some older frameworks send for 429.
const statusEnhanceYourCalm = 420

func signalOf(result model.Result) loadSignal {
	attempt := result.Attempt
	switch status := attempt.StatusCode; {
	case result.RetryAfterUntil.IsSet(), status == http.StatusTooManyRequests, status == statusEnhanceYourCalm:
		return throttled
	// Firewalls answer 403 to a client that is over their limit, and an application answers 500 once its database has
	// no connection left. Hosts add statuses of their own, such as 508 and 529.
	case status == http.StatusForbidden, status == http.StatusRequestTimeout, status >= http.StatusInternalServerError:
		return rejected
	case attempt.HasResponse():
		return handled
	}
	switch attempt.Failure {
	case model.ConnectTimeout, model.HandshakeTimeout, model.ResponseTimeout:
		return timedOut
	case model.ConnectionRefused, model.ConnectionClosed, model.HandshakeFailed:
		return rejected
	}
	return noSignal
}
