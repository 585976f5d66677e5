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

// maxTokenResponseBytes is far more than the largest tokens take.
const maxTokenResponseBytes = 256 << 10

// clientAuth is a way in which a token request authenticates its client.
type clientAuth int

const (
	// encodedBasic follows RFC 6749: Basic authorization whose id and secret are first URL-encoded.
	encodedBasic clientAuth = iota
	// plainBasic is for the many servers that do not decode them.
	plainBasic
	inForm
)

// tokenClient makes the requests of OAuth2's client credentials grant. They go through the guard and the proxy, as
// deliveries do.
type tokenClient struct {
	credentials endpoint.OAuth2
	address     *url.URL
	transports  transports
	clock       clock.Clock
	// auth is the method that worked last.
	auth clientAuth
}

// tokenResult is a token, or why there is none.
type tokenResult struct {
	token string
	// expiresIn is 0 for a token without an expiry.
	expiresIn time.Duration
	err       error
	// retryAfter is the wait that the server asked for, or 0.
	retryAfter time.Duration
	// mayNeedOtherAuth says that the server refused the client, perhaps only for its authentication method.
	mayNeedOtherAuth bool
}

// fetch requests a token. It tries the other authentication methods only after a refusal, so that an outage
// never looks like a wrong secret.
func (c *tokenClient) fetch(ctx context.Context, isWanted func() bool) tokenResult {
	encodingMatters := basicCredentials(c.credentials, plainBasic) != basicCredentials(c.credentials, encodedBasic)
	result := c.fetchWith(ctx, c.auth, isWanted)
	for _, auth := range []clientAuth{encodedBasic, plainBasic, inForm} {
		if !result.mayNeedOtherAuth || auth == c.auth || auth == plainBasic && !encodingMatters {
			continue
		}
		result = c.fetchWith(ctx, auth, isWanted)
		if result.err == nil {
			c.auth = auth
		}
	}
	return result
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

// fetchWith requests a token with one method. It opens a new connection, since requests are rare and a
// pooled one would mostly be stale.
func (c *tokenClient) fetchWith(ctx context.Context, auth clientAuth, isWanted func() bool) tokenResult {
	request := c.request(auth)
	via := c.transports.unpooled[c.address.Scheme]
	exchanged := roundTrip(ctx, via, request, &payload{content: request.Body}, isWanted)
	if exchanged.err != nil {
		return tokenResult{err: tokenTransportError(exchanged)}
	}
	defer exchanged.response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(exchanged.response.Body, maxTokenResponseBytes))
	if err != nil {
		return tokenResult{err: classifiedError{errors.New("the answer broke off"), model.TokenUnreachable}}
	}
	result := parseTokenResponse(exchanged.response, body)
	result.retryAfter = retryAfter(exchanged.response, c.clock.Now())
	return result
}

func tokenTransportError(exchanged exchange) error {
	if errors.Is(exchanged.err, errWithdrawn) {
		return exchanged.err
	}
	failure := classify(exchanged.err, exchanged.reached)
	cause := errors.New(describeFailure(failure, exchanged.err))
	switch {
	case failure.IsProxyFault():
		return classifiedError{exchanged.err, failure}
	case failure == model.ClientCertificateWanted:
		return classifiedError{cause, model.TokenWantsCertificate}
	case failure == model.ClientCertificateRefused:
		return classifiedError{cause, model.TokenRefusedCertificate}
	}
	return classifiedError{cause, model.TokenUnreachable}
}

// tokenFields are the fields of a token response that Arauto reads.
type tokenFields struct {
	AccessToken string `json:"access_token"`
	// ExpiresIn comes as 3599, as 3599.0 and as "3599".
	ExpiresIn        json.RawMessage `json:"expires_in"`
	Error            string          `json:"error"`
	ErrorDescription string          `json:"error_description"`
}

func parseTokenFields(contentType string, body []byte) (fields tokenFields) {
	if strings.HasPrefix(contentType, "application/x-www-form-urlencoded") {
		form, _ := url.ParseQuery(string(body))
		return tokenFields{
			AccessToken: form.Get("access_token"), ExpiresIn: []byte(form.Get("expires_in")),
			Error: form.Get("error"), ErrorDescription: form.Get("error_description"),
		}
	}
	// Invalid JSON, or a field of another type, just leaves fields empty.
	_ = json.Unmarshal(bytes.TrimPrefix(body, []byte("\uFEFF")), &fields)
	return fields
}

// parseTokenResponse returns a response's token or error. It quotes only the error fields: the rest may hold a token.
func parseTokenResponse(response *http.Response, body []byte) tokenResult {
	fields := parseTokenFields(response.Header.Get("Content-Type"), body)
	attempt := model.Attempt{StatusCode: response.StatusCode, ResponseBody: string(body)}
	if !attempt.Succeeded() || fields.Error != "" {
		failure := classifyTokenError(attempt, fields.Error)
		message := fmt.Sprintf("HTTP %d %s %s", attempt.StatusCode, fields.Error, fields.ErrorDescription)
		return tokenResult{
			err:              classifiedError{errors.New(strings.TrimSpace(message)), failure},
			mayNeedOtherAuth: failure == model.TokenRefused && fields.Error != "invalid_scope",
		}
	}
	if fields.AccessToken == "" || !httpguts.ValidHeaderFieldValue(fields.AccessToken) {
		return tokenResult{err: classifiedError{errors.New("no usable access_token"), model.TokenFailed}}
	}
	result := tokenResult{token: fields.AccessToken}
	if seconds, _ := strconv.ParseFloat(strings.Trim(string(fields.ExpiresIn), `"`), 64); seconds > 0 {
		result.expiresIn = time.Duration(min(seconds, math.MaxInt32) * float64(time.Second))
	}
	return result
}

func classifyTokenError(attempt model.Attempt, errorCode string) model.Failure {
	switch status := attempt.StatusCode; {
	case status >= http.StatusInternalServerError, status == http.StatusTooManyRequests:
		return model.TokenUnreachable
	case attempt.AsksForClientCertificate():
		return model.TokenWantsCertificate
	case attempt.RefusesClientCertificate():
		return model.TokenRefusedCertificate
	case errorCode != "", status == http.StatusBadRequest, status == http.StatusUnauthorized,
		status == http.StatusForbidden:
		return model.TokenRefused
	}
	return model.TokenFailed
}
