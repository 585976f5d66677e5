package request

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/share"
)

func contextOf(method string) echo.Context {
	return echo.New().NewContext(httptest.NewRequest(method, "/", nil), httptest.NewRecorder())
}

func TestAWorkspaceWhoseAnswersAreNotTakenHoldsUpOnlyItsOwnLargeReads(t *testing.T) {
	answers := NewPageAnswers()
	// With a context that has ended, whatever would wait is refused at once.
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	answer := func(workspace int64, method string, size int) error {
		hold := func(room *Room) error { return room.Hold(size) }
		return answers.Make(share.For(impatient, workspace), contextOf(method), hold)
	}
	err := answers.Make(share.For(t.Context(), 1), contextOf(http.MethodGet), func(room *Room) error {
		if err := room.Hold(10 * answerBudget); err != nil {
			return err
		}
		if err := answer(1, http.MethodGet, 1<<20); !errors.Is(err, problem.Overloaded) {
			t.Errorf("a further large read got %v", err)
		}
		return errors.Join(
			answer(1, http.MethodGet, smallAnswer),
			answer(1, http.MethodPatch, 1<<20),
			answer(2, http.MethodGet, 1<<20),
		)
	})
	if err := errors.Join(err, answer(1, http.MethodGet, answerBudget)); err != nil {
		t.Error(err)
	}
}

func TestAReadThatFoundNoRoomIsHandledAgainOnceThereIsSome(t *testing.T) {
	answers := NewAnswers()
	ctx := share.For(t.Context(), 1)
	answers.budget.TryTake(ctx, answerBudget)
	runs := 0
	err := answers.Make(ctx, contextOf(http.MethodGet), func(room *Room) error {
		runs++
		if runs == 1 {
			defer answers.budget.Return(ctx, answerBudget)
		}
		return room.Hold(1 << 20)
	})
	if err != nil || runs != 2 {
		t.Errorf("after %d runs: %v", runs, err)
	}
	if !answers.budget.TryTake(ctx, answerBudget) {
		t.Error("its room was not given back")
	}
}
