package request

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/share"
)

func TestASmallChunkedBodyNeedsNoShareOfTheBudget(t *testing.T) {
	limiter := NewLimiter(10, 1<<20)
	admit := func(text string) (got string, err error) {
		// Behind a plain reader the length is unknown, as with chunks.
		request := httptest.NewRequest(http.MethodPost, "/", io.MultiReader(strings.NewReader(text)))
		c := echo.New().NewContext(request, httptest.NewRecorder())
		err = limiter.Admit(t.Context(), c, func(body []byte) error {
			got = string(body)
			return nil
		})
		return got, err
	}
	large := strings.Repeat("0123456789", 10_000)
	if got, err := admit(large); err != nil || got != large {
		t.Errorf("a large body came as %d of %d bytes: %v", len(got), len(large), err)
	}
	if !limiter.budget.TryTake(t.Context(), bodyBudget) {
		t.Fatal("the large body's share was not given back")
	}
	if got, err := admit("{}"); err != nil || got != "{}" {
		t.Errorf("with the budget spent, a small body came as %q: %v", got, err)
	}
}

func TestAWorkspaceThatFillsTheLimiterShutsOutOnlyItself(t *testing.T) {
	const most = 12
	limiter := NewLimiter(most, 1<<20)
	admit := func(workspace int64, handle func([]byte) error) error {
		c := echo.New().NewContext(httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder())
		return limiter.Admit(share.For(t.Context(), workspace), c, handle)
	}
	// Each request that is admitted stays open while it makes the next.
	open := 0
	var goDeeper func([]byte) error
	goDeeper = func([]byte) error {
		open++
		if err := admit(1, goDeeper); !errors.Is(err, problem.Overloaded) {
			return err
		}
		return admit(2, func([]byte) error { return nil })
	}
	if err := admit(1, goDeeper); err != nil || open != most {
		t.Errorf("with %d requests open, another workspace got %v", open, err)
	}
}
