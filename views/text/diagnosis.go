package text

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// rotationSuspectFor is how long after a rotation a refusal most likely comes from the old secret.
const rotationSuspectFor = 7 * 24 * time.Hour

// Diagnosis is why an attempt failed, and what to do next, in plain words.
type Diagnosis struct{ Cause, Step string }

// Diagnose goes by the attempt's status code and typed failure, never by an error's text.
func Diagnose(ctx context.Context, a model.Attempt, to model.Destination) Diagnosis {
	if !a.Answered() {
		advice := failureAdvice[a.Failure]
		return Diagnosis{Cause: advice.cause.In(ctx), Step: advice.step.In(ctx)}
	}
	advice := adviceForStatus(a.StatusCode)
	diagnosis := Diagnosis{Cause: advice.cause.In(ctx, a.StatusCode), Step: advice.step.In(ctx)}
	if location := firstHeader(a.ResponseHeaders, "Location"); isRedirect(a.StatusCode) && location != "" {
		diagnosis.Cause = RedirectsTo.In(ctx, a.StatusCode, location)
	}
	if isRefusedAfterRotation(a, to) {
		diagnosis.Step = SecretJustRotated.In(ctx, RelativeTime(ctx, to.RotatedAt))
	}
	return diagnosis
}

// FailureName is the few words that stand for a failure in a list.
func FailureName(ctx context.Context, failure model.Failure) string {
	return failureAdvice[failure].short.In(ctx)
}

func adviceForStatus(code int) advice {
	if specific, known := statusAdvice[code]; known {
		return specific
	}
	switch {
	case isRedirect(code):
		return adviceRedirect
	case code >= http.StatusInternalServerError:
		return adviceServerError
	}
	return adviceRejected
}

func isRedirect(code int) bool { return code >= 300 && code <= 399 }

func isRefusedAfterRotation(a model.Attempt, to model.Destination) bool {
	denied := a.StatusCode == http.StatusUnauthorized || a.StatusCode == http.StatusForbidden
	return denied && to.RotatedAt <= a.StartedAt && a.StartedAt < to.RotatedAt.Add(rotationSuspectFor)
}

func firstHeader(lines, name string) string {
	for line := range strings.Lines(lines) {
		if value, found := strings.CutPrefix(line, name+": "); found {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
