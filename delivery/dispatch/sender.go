package dispatch

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// excerptBytes is how much is kept of a response's body, and of its headers.
	excerptBytes = 4 << 10
	// drainBytes is how much more is read so that the connection can be reused.
	drainBytes = 64 << 10
)

// sender makes attempts. A receiver's failure is an outcome, never an error.
type sender struct {
	// One transport a scheme, as the guard is stricter with plain HTTP.
	// Those in unpooled open a new connection for every request.
	pooled, unpooled map[string]*http.Transport
	clock            clock.Clock
	timeout          time.Duration
}

func newSender(config Config) *sender {
	s := &sender{pooled: map[string]*http.Transport{}, unpooled: map[string]*http.Transport{}, clock: config.Clock, timeout: config.Timeout}
	for _, scheme := range []string{"http", "https"} {
		s.pooled[scheme], s.unpooled[scheme] = newTransport(config, scheme), newTransport(config, scheme)
		s.unpooled[scheme].DisableKeepAlives = true
	}
	return s
}

func (s *sender) close() {
	for _, transport := range s.pooled {
		transport.CloseIdleConnections()
	}
}

// send fills in attempt, and returns the wait that the receiver asked for.
func (s *sender) send(to endpoint.Endpoint, claim model.Claim, attempt *model.Attempt) time.Duration {
	began := time.Now()
	defer func() { attempt.DurationMS = time.Since(began).Milliseconds() }()
	ctx, cancel := context.WithTimeout(context.Background(), s.timeout)
	defer cancel()
	var reached progress
	headers := to.SignedHeaders(claim.EventID, claim.Body, attempt.StartedAt.Time())
	ctx = httptrace.WithClientTrace(ctx, reached.trace())
	var lines strings.Builder
	for _, header := range headers {
		lines.WriteString(header.Shown() + "\n")
	}
	attempt.RequestHeaders = lines.String()

	// Not http.Client, which follows redirects and loses the status of a bad one.
	response, err := s.pooled[to.URL.Wire.Scheme].RoundTrip(newRequest(ctx, to, headers, claim.Body))
	// The receiver may have closed an idle connection just as it was taken. The
	// transport's own replay would try every idle one, and so could send many times.
	if err != nil && ctx.Err() == nil && reached.reused.Load() && reached.phase() == awaitingAnswer {
		response, err = s.unpooled[to.URL.Wire.Scheme].RoundTrip(newRequest(ctx, to, headers, claim.Body))
	}
	if err != nil {
		attempt.Failure = classify(err, reached.phase())
		attempt.Error = excerpt(describe(attempt.Failure, err), to, headers)
		return 0
	}
	defer response.Body.Close()
	attempt.StatusCode = response.StatusCode
	attempt.ResponseHeaders = excerpt(headerLines(response.Header), to, headers)
	// After 101 the body is the connection itself, which no timeout would end.
	if response.Body != http.NoBody && response.StatusCode != http.StatusSwitchingProtocols {
		// Reading past the cut lets a credential that straddles it be masked.
		body, err := io.ReadAll(io.LimitReader(response.Body, excerptBytes+endpoint.MaxHeaderBytes))
		attempt.ResponseBody, attempt.Truncated = excerpt(string(body), to, headers), err != nil || len(body) > excerptBytes
		if response.ContentLength > 0 && response.ContentLength <= drainBytes {
			_, _ = io.Copy(io.Discard, response.Body) // the status line has already decided
		}
	}
	return retryAfter(response, s.clock.Now())
}

func newRequest(ctx context.Context, to endpoint.Endpoint, headers []endpoint.Header, body []byte) *http.Request {
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request := http.Request{Method: http.MethodPost, URL: to.URL.Wire, Header: http.Header{}, ContentLength: int64(len(body)), GetBody: open}
	request.Body, _ = open()
	for _, header := range headers {
		request.Header.Set(header.Name, header.Value)
	}
	return request.WithContext(ctx)
}

// headerLines puts Location first, where no cut can take it from the diagnosis.
func headerLines(header http.Header) string {
	names := slices.Sorted(maps.Keys(header))
	if i := slices.Index(names, "Location"); i > 0 {
		names = slices.Insert(slices.Delete(names, i, i+1), 0, "Location")
	}
	var lines strings.Builder
	for _, name := range names {
		for _, value := range header[name] {
			lines.WriteString(name + ": " + value + "\n")
		}
	}
	return lines.String()
}

// excerpt turns a receiver's bytes into text that can be stored and shown: valid
// UTF-8 of limited length, without the credentials that a debug page may echo.
func excerpt(text string, to endpoint.Endpoint, sent []endpoint.Header) string {
	hide := func(private string) {
		// A very short value would match all over innocent text.
		if len(private) >= 6 {
			text = strings.ReplaceAll(text, private, endpoint.Mask)
		}
	}
	for _, header := range sent {
		if header.Private {
			hide(header.Value)
			// The first of several words is a scheme, such as Bearer.
			for i, word := range strings.Fields(header.Value) {
				if i > 0 {
					hide(word)
				}
			}
		}
	}
	hide(to.URL.Password)
	hide(to.Credentials.Secret)
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
	return strings.ToValidUTF8(text[:min(len(text), excerptBytes)], "")
}
