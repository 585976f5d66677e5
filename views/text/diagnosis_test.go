package text

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/store/model"
)

var attemptedAt = model.At(time.Date(2030, 3, 5, 12, 0, 0, 0, time.UTC))

// diagnoseInBoth fails unless each language has a cause and a next step of its own.
func diagnoseInBoth(t *testing.T, a model.Attempt, to model.Destination) (pt, en Diagnosis) {
	t.Helper()
	a.StartedAt = attemptedAt
	in := func(language model.Language) Diagnosis {
		return Diagnose(WithLocale(t.Context(), &Locale{Language: language, Zone: time.UTC, Now: attemptedAt.Time(), Audience: endpoint.Editor}),
			a, to)
	}
	pt = in(model.Portuguese)
	en = in(model.English)
	for _, pair := range [][2]string{{pt.Cause, en.Cause}, {pt.Step, en.Step}} {
		if pair[0] == "" || pair[1] == "" || pair[0] == pair[1] || strings.Contains(pair[0]+pair[1], "%!") {
			t.Errorf("status %d, failure %q is worded as %q", a.StatusCode, a.Failure, pair)
		}
	}
	return pt, en
}

func TestEveryFailureHasItsOwnCauseAndANextStep(t *testing.T) {
	causes := map[string]string{}
	found := 0
	// Read from the source, so that a new failure cannot be forgotten here.
	inspect(t, "../../store/model", func(node ast.Node, _ token.Position) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || !isNamed(spec.Type, "Failure") || len(spec.Values) == 0 {
			return
		}
		failure, _ := stringIn(spec.Values[0])
		_, en := diagnoseInBoth(t, model.Attempt{Failure: model.Failure(failure)}, model.Destination{})
		// How the platform's own proxy failed is not the owner's concern.
		if other, taken := causes[en.Cause]; taken && !model.Failure(failure).IsPlatformFault() {
			t.Errorf("%s and %s have the same cause", failure, other)
		}
		causes[en.Cause] = failure
		found++
		if words := strings.ToLower(en.Cause + en.Step); strings.Contains(words, "proxy") || strings.Contains(words, "--") {
			t.Errorf("%s tells an owner of the operator's concerns: %s", failure, words)
		}
		if failureAdvice[model.Failure(failure)].short == (Phrase{}) {
			t.Errorf("%s has no short name for lists", failure)
		}
	})
	if found < len(failureAdvice) {
		t.Errorf("found %d failures in the store, and advice for %d", found, len(failureAdvice))
	}
}

func TestStatusCodesHaveACauseAndANextStep(t *testing.T) {
	for code, words := range map[int]string{
		301: "final address", 307: "final address", 400: "refused the event", 401: "current secret", 403: "current secret",
		404: "has changed", 405: "POST", 413: "too large", 429: "slows down by itself",
		406: "firewall", 415: "JSON", 418: "did not say why", 419: "CSRF", 508: "hosting plan",
		500: "error log", 502: "down", 503: "down", 504: "down", 599: "error log",
	} {
		pt, en := diagnoseInBoth(t, model.Attempt{StatusCode: code}, model.Destination{})
		number := strconv.Itoa(code)
		if !strings.Contains(pt.Cause, number) || !strings.Contains(en.Cause, number) ||
			!strings.Contains(en.Cause+en.Step, words) {
			t.Errorf("%d is worded as %q and %q, want the code and %q", code, pt, en, words)
		}
	}
}

func TestRotationIsBlamedOnlyForARefusalSoonAfterIt(t *testing.T) {
	for _, c := range []struct {
		code   int
		ago    time.Duration
		blamed bool
	}{
		{401, time.Hour, true}, {403, time.Hour, true}, {500, time.Hour, false}, {403, -time.Hour, false},
		{403, 30 * 24 * time.Hour, false},
	} {
		pt, en := diagnoseInBoth(t, model.Attempt{StatusCode: c.code},
			model.Destination{RotatedAt: attemptedAt.Add(-c.ago)})
		if strings.Contains(pt.Step, "trocado") != c.blamed || strings.Contains(en.Step, "rotated") != c.blamed {
			t.Errorf("%+v is worded as %q and %q", c, pt.Step, en.Step)
		}
	}
}
