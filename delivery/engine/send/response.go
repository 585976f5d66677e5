package send

import (
	"errors"
	"io"
	"maps"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"time"

	"golang.org/x/net/html/charset"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// readBytes goes past the end of the excerpt, so that a credential that straddles it can be masked.
	readBytes = excerptBytes + endpoint.MaxHeaderBytes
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
	body, err := io.ReadAll(io.LimitReader(response.Body, readBytes))
	text := decode(string(body), response.Header.Get("Content-Type"), masker)
	attempt.ResponseBody = masker.excerpt(text)
	attempt.Truncated = err != nil || len(body) == readBytes || len(text) > excerptBytes
	if response.ContentLength > 0 && response.ContentLength <= drainBytes {
		_, _ = io.Copy(io.Discard, response.Body) // The status has already decided the outcome.
	}
}

// decode converts a body to UTF-8 from the charset that its Content-Type declares.
// Without a known one it is left as it is, since a guess could garble good UTF-8.
func decode(body, contentType string, masker masker) string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	encoding, name := charset.Lookup(parameters["charset"])
	if encoding == nil || name == "utf-8" {
		return body
	}
	// A credential that is echoed byte for byte would no longer be recognised after decoding.
	decoded, err := encoding.NewDecoder().String(masker.mask(body))
	if err != nil {
		return body
	}
	return decoded
}

// headerLines formats headers as text, with the diagnostic ones first so that truncation never drops them.
func headerLines(header http.Header) string {
	const usualBytes = 1 << 10
	lines := make([]byte, 0, usualBytes)
	write := func(name string) {
		for _, value := range header[name] {
			lines = append(lines, name...)
			lines = append(lines, ": "...)
			lines = append(lines, value...)
			lines = append(lines, '\n')
		}
	}
	for _, name := range model.DiagnosticHeaders {
		write(name)
	}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		if !slices.Contains(model.DiagnosticHeaders, name) {
			write(name)
		}
	}
	return string(lines)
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
