package dispatch

import (
	"testing"

	"github.com/arauto-webhooks/arauto/store/model"
)

func TestAProxysFaultSaysNothingOfTheReceiversPace(t *testing.T) {
	for _, failure := range []model.Failure{
		model.ProxyFailed, model.ProxyUnreachable, model.ProxyCredentials, model.ProxyRefused,
	} {
		if signalOf(model.Result{Attempt: model.Attempt{Failure: failure}}) != noSignal || failure.IsTimeout() {
			t.Errorf("%s counts as a sign of overload", failure)
		}
	}
}
