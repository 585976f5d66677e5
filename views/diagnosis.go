package views

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// diagnosis is why an attempt failed, and what to do next, in plain words.
type diagnosis struct{ cause, step string }

// A refusal this soon after a rotation most likely comes from the old secret.
const rotationSuspectFor = 7 * 24 * time.Hour

// diagnose goes by the attempt's status code and typed failure, never by an error's text.
func diagnose(ctx context.Context, a model.Attempt, to model.Destination) diagnosis {
	code := a.StatusCode
	if code == 0 {
		found := failureAdvice[a.Failure]
		return diagnosis{found.cause.In(ctx), found.step.In(ctx)}
	}
	found, known := statusAdvice[code]
	if !known {
		found = adviceRejected
	}
	switch sinceRotation := a.StartedAt.Time().Sub(to.RotatedAt.Time()); {
	case code/100 == 3:
		if location := firstHeader(a.ResponseHeaders, "Location"); location != "" {
			return diagnosis{txtRedirectsTo.In(ctx, code, location), adviceRedirect.step.In(ctx)}
		}
		found = adviceRedirect
	case code >= http.StatusInternalServerError && !known:
		found = adviceServerError
	case (code == http.StatusUnauthorized || code == http.StatusForbidden) && sinceRotation >= 0 && sinceRotation < rotationSuspectFor:
		return diagnosis{found.cause.In(ctx, code), txtSecretJustRotated.In(ctx, relativeTime(ctx, to.RotatedAt))}
	}
	return diagnosis{found.cause.In(ctx, code), found.step.In(ctx)}
}

func firstHeader(lines, name string) string {
	for line := range strings.Lines(lines) {
		if value, found := strings.CutPrefix(line, name+": "); found {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
