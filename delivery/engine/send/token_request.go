package send

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/store/model"
)

// maxTokenAnswer is far more than the largest tokens take.
const maxTokenAnswer = 256 << 10

// clientAuth is a way in which a token request names its client.
type clientAuth int

const (
	// encodedBasic is the RFC's: Basic authorization whose id and secret are first URL-encoded.
	encodedBasic clientAuth = iota
	// plainBasic is for the many servers that do not decode them.
	plainBasic
	inForm
)

// tokenClient makes the requests of OAuth2's client credentials grant, by the way of deliveries and past the guard.
type tokenClient struct {
	credentials endpoint.OAuth2
	address     *url.URL
	transports  transports
	clock       clock.Clock
	// auth is the way that worked last.
	auth clientAuth
}

// tokenAnswer is a token, or why there is none.
type tokenAnswer struct {
	token string
	// life is 0 for a token that names no end.
	life time.Duration
	err  error
	// retryAfter is the wait that the server asked for, or 0.
	retryAfter time.Duration
	// mayNeedOtherAuth says that the server refused the client, perhaps only for the way in which it was named.
	mayNeedOtherAuth bool
}

// ask tries the other ways of naming the client only after a refusal,
// so that an outage never looks like a wrong secret.
func (c *tokenClient) ask(ctx context.Context, isWanted func() bool) tokenAnswer {
	encodingMatters := basicCredentials(c.credentials, plainBasic) != basicCredentials(c.credentials, encodedBasic)
	answer := c.askBy(ctx, c.auth, isWanted)
	for _, auth := range []clientAuth{encodedBasic, plainBasic, inForm} {
		if !answer.mayNeedOtherAuth || auth == c.auth || auth == plainBasic && !encodingMatters {
			continue
		}
		answer = c.askBy(ctx, auth, isWanted)
		if answer.err == nil {
			c.auth = auth
		}
	}
	return answer
}

// basicCredentials returns what follows the word Basic.
func basicCredentials(o endpoint.OAuth2, auth clientAuth) string {
	pair := o.ClientID + ":" + o.ClientSecret
	if auth == encodedBasic {
		pair = url.QueryEscape(o.ClientID) + ":" + url.QueryEscape(o.ClientSecret)
	}
	return base64.StdEncoding.EncodeToString([]byte(pair))
}

func (c *tokenClient) request(auth clientAuth) endpoint.Request {
	form := url.Values{"grant_type": {"client_credentials"}}
	if len(c.credentials.Scopes) > 0 {
		form.Set("scope", strings.Join(c.credentials.Scopes, " "))
	}
	for name, value := range c.credentials.Params {
		form.Set(name, value)
	}
	headers := []endpoint.Header{
		{Name: "Content-Type", Value: "application/x-www-form-urlencoded"},
		{Name: "User-Agent", Value: endpoint.UserAgent},
		{Name: "Accept", Value: "application/json"},
	}
	if auth == inForm {
		form.Set("client_id", c.credentials.ClientID)
		form.Set("client_secret", c.credentials.ClientSecret)
	} else {
		basic := "Basic " + basicCredentials(c.credentials, auth)
		headers = append(headers, endpoint.Header{Name: "Authorization", Value: basic})
	}
	return endpoint.Request{URL: c.address, Headers: headers, Body: []byte(form.Encode())}
}

// askBy opens a new connection each time: tokens are rare, and one that was kept would mostly be stale.
func (c *tokenClient) askBy(ctx context.Context, auth clientAuth, isWanted func() bool) tokenAnswer {
	done := roundTrip(ctx, c.transports.unpooled[c.address.Scheme], c.request(auth), isWanted)
	if done.err != nil {
		return tokenAnswer{err: explainNoAnswer(done)}
	}
	defer done.response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(done.response.Body, maxTokenAnswer))
	if err != nil {
		return tokenAnswer{err: explainedError{errors.New("the answer broke off"), model.TokenUnreachable}}
	}
	answer := readTokenAnswer(done.response, body)
	answer.retryAfter = retryAfter(done.response, c.clock.Now())
	return answer
}

func explainNoAnswer(done exchange) error {
	if errors.Is(done.err, errUnwanted) {
		return done.err
	}
	failure := classify(done.err, done.reached)
	cause := errors.New(describe(failure, done.err))
	switch {
	case failure.IsProxyFault():
		return explainedError{done.err, failure}
	case failure == model.ClientCertificateWanted:
		return explainedError{cause, model.TokenWantsCertificate}
	case failure == model.ClientCertificateRefused:
		return explainedError{cause, model.TokenRefusedCertificate}
	}
	return explainedError{cause, model.TokenUnreachable}
}

// tokenFields are those of an answer that matter.
type tokenFields struct {
	AccessToken string `json:"access_token"`
	// ExpiresIn comes as 3599, as 3599.0 and as "3599".
	ExpiresIn        json.RawMessage `json:"expires_in"`
	Error            string          `json:"error"`
	ErrorDescription string          `json:"error_description"`
}

func readTokenFields(contentType string, body []byte) (fields tokenFields) {
	if strings.HasPrefix(contentType, "application/x-www-form-urlencoded") {
		form, _ := url.ParseQuery(string(body))
		return tokenFields{
			AccessToken: form.Get("access_token"), ExpiresIn: []byte(form.Get("expires_in")),
			Error: form.Get("error"), ErrorDescription: form.Get("error_description"),
		}
	}
	// What is no JSON, or has a field of another type, leaves empty what could not be read.
	_ = json.Unmarshal(bytes.TrimPrefix(body, []byte("\uFEFF")), &fields)
	return fields
}

// readTokenAnswer quotes only the error fields of an answer, as the rest may hold a token.
func readTokenAnswer(response *http.Response, body []byte) tokenAnswer {
	fields := readTokenFields(response.Header.Get("Content-Type"), body)
	answered := model.Attempt{StatusCode: response.StatusCode, ResponseBody: string(body)}
	if !answered.Succeeded() || fields.Error != "" {
		failure := failureOfRefusal(answered, fields.Error)
		said := fmt.Sprintf("HTTP %d %s %s", answered.StatusCode, fields.Error, fields.ErrorDescription)
		return tokenAnswer{
			err:              explainedError{errors.New(strings.TrimSpace(said)), failure},
			mayNeedOtherAuth: failure == model.TokenRefused && fields.Error != "invalid_scope",
		}
	}
	if fields.AccessToken == "" || !httpguts.ValidHeaderFieldValue(fields.AccessToken) {
		return tokenAnswer{err: explainedError{errors.New("no usable access_token"), model.TokenFailed}}
	}
	answer := tokenAnswer{token: fields.AccessToken}
	if seconds, _ := strconv.ParseFloat(strings.Trim(string(fields.ExpiresIn), `"`), 64); seconds > 0 {
		answer.life = time.Duration(min(seconds, math.MaxInt32) * float64(time.Second))
	}
	return answer
}

func failureOfRefusal(answered model.Attempt, errorCode string) model.Failure {
	switch status := answered.StatusCode; {
	case status >= http.StatusInternalServerError, status == http.StatusTooManyRequests:
		return model.TokenUnreachable
	case answered.AsksForClientCertificate():
		return model.TokenWantsCertificate
	case answered.RefusesClientCertificate():
		return model.TokenRefusedCertificate
	case errorCode != "", status == http.StatusBadRequest, status == http.StatusUnauthorized,
		status == http.StatusForbidden:
		return model.TokenRefused
	}
	return model.TokenFailed
}
