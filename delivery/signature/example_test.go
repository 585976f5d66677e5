package signature_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/signature"
)

func ExampleVerify() {
	const secret = "whsec_copied_from_the_dashboard"
	receive := func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 2<<20))
		if err == nil {
			err = signature.Verify(secret, body, r.Header.Get(signature.Header), time.Now())
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		// Store the event here, unless its id was seen before.
		w.WriteHeader(http.StatusNoContent)
	}

	signed := signature.Sign(secret, []byte(`{"amount":19.90}`), time.Now())
	for _, body := range []string{`{"amount":19.90}`, `{"amount":19.9}`} {
		request := httptest.NewRequest(http.MethodPost, "/webhooks", strings.NewReader(body))
		response := httptest.NewRecorder()
		request.Header.Set(signature.Header, signed)
		receive(response, request)
		fmt.Println(body, response.Code)
	}
	// Output:
	// {"amount":19.90} 204
	// {"amount":19.9} 400
}
