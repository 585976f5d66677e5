package send_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestAnEchoedCredentialIsMaskedWhereTheExcerptIsCut(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	const token = "private-0123456789"
	_, d := r.Receiving(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.Repeat("x", 4080), token)
	})
	r.Edit(d, option.Headers.To(endpoint.Headers{"X-Token": token}))
	attempt := r.Expect(r.Deliver(), d, "succeeded 1.1=200").Attempts[0]
	deliverytest.Equal(t, "end of the excerpt", strings.TrimLeft(attempt.ResponseBody, "x"), endpoint.Mask)
}

func TestAnEchoedHeaderOfSeveralWordsIsMasked(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	_, d := r.Receiving(func(w http.ResponseWriter, request *http.Request) {
		fmt.Fprint(w, "got ", request.Header.Get("X-Key"))
	})
	r.Edit(d, option.Headers.To(endpoint.Headers{"X-Key": "token=very-secret; v=1"}))
	deliverytest.Equal(t, "the excerpt", r.History(r.Deliver(), d).Attempts[0].ResponseBody, "got "+endpoint.Mask)
}

func TestDiagnosticHeadersSurviveTheExcerpt(t *testing.T) {
	url := plain(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", strings.Repeat("x", 5000))
		w.Header().Set("Location", "/"+strings.Repeat("x", 5000))
		w.Header().Set("SG-Captcha", "challenge")
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusAccepted)
	})
	attempt := newDirect(t).expect(url, smallBody, status(202))
	deliverytest.Equal(t, "challenger", attempt.ChallengingFirewall(), "SiteGround")
	deliverytest.Equal(t, "scheme", attempt.ResponseHeader("WWW-Authenticate"), "Basic")
	deliverytest.Equal(t, "has a location", attempt.ResponseHeader("Location") != "", true)
}
