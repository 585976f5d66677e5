package dispatch

import (
	"testing"

	"github.com/arauto-webhooks/arauto/store/model"
)

func TestAProxysFaultSaysNothingOfTheReceiversPace(t *testing.T) {
	for _, failure := range []model.Failure{
		model.ProxyFailed, model.ProxyUnreachable, model.ProxyCredentials, model.ProxyRefused,
	} {
		if signOf(model.Result{Attempt: model.Attempt{Failure: failure}}) != noSign || failure.IsTimeout() {
			t.Errorf("%s counts as a sign of overload", failure)
		}
	}
}
