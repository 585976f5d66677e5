package send

import (
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// drainBytes is the largest body that is read to its end so that the connection can be reused.
	drainBytes    = 64 << 10
	maxRetryAfter = 24 * time.Hour
)

// readResponse keeps the status, and the start of the headers and of the body.
func readResponse(response *http.Response, masker masker, attempt *model.Attempt) {
	attempt.StatusCode = response.StatusCode
	attempt.ResponseHeaders = masker.excerpt(headerLines(response.Header))
	// After a 101 the body is the connection itself, which no timeout would end.
	if response.Body == http.NoBody || response.StatusCode == http.StatusSwitchingProtocols {
		return
	}
	// Reading past the end of the excerpt lets a credential that straddles it be masked.
	body, err := io.ReadAll(io.LimitReader(response.Body, excerptBytes+endpoint.MaxHeaderBytes))
	attempt.ResponseBody = masker.excerpt(string(body))
	attempt.Truncated = err != nil || len(body) > excerptBytes
	if response.ContentLength > 0 && response.ContentLength <= drainBytes {
		_, _ = io.Copy(io.Discard, response.Body) // The status has already decided the outcome.
	}
}

// headerLines puts Location first, so that the excerpt always has it for the diagnosis of a redirect.
func headerLines(header http.Header) string {
	var lines strings.Builder
	write := func(name string) {
		for _, value := range header[name] {
			lines.WriteString(name + ": " + value + "\n")
		}
	}
	write("Location")
	for _, name := range slices.Sorted(maps.Keys(header)) {
		if name != "Location" {
			write(name)
		}
	}
	return lines.String()
}

// retryAfter is the wait that a 429 or a 503 asks for, or 0.
func retryAfter(response *http.Response, now time.Time) time.Duration {
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode != http.StatusServiceUnavailable {
		return 0
	}
	value := response.Header.Get("Retry-After")
	// For a number that is out of range, ParseUint returns the largest that it can.
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, maxRetryAfter)
	}
	if date, err := http.ParseTime(value); err == nil {
		return min(date.Sub(now), maxRetryAfter)
	}
	return 0
}
