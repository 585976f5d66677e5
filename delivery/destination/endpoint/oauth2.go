package endpoint

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// maxOAuth2Length limits a client's id, its secret, its scopes together, and each of its params.
	maxOAuth2Length = 2048
	maxParams       = 20
)

// OAuth2 is the client credentials with which a destination's tokens are fetched.
type OAuth2 struct {
	TokenURL     string   `json:"token_url"`
	ClientID     string   `json:"client_id"`
	ClientSecret string   `json:"client_secret"`
	Scopes       []string `json:"scopes"`
	// Params are further fields of the token request, such as audience.
	Params map[string]string `json:"params"`
}

// Masked returns the credentials as they may be shown, or nil for nil.
func (o *OAuth2) Masked() *OAuth2 {
	if o == nil {
		return nil
	}
	masked := *o
	masked.ClientSecret = Mask
	return &masked
}

// Clean validates and normalizes an owner's input. A secret that is Mask or empty is taken
// from saved, which may be nil.
func (o OAuth2) Clean(saved *OAuth2, guard Guard) (*OAuth2, error) {
	clean := OAuth2{ClientID: input.Trim(o.ClientID), Scopes: strings.Fields(strings.Join(o.Scopes, " "))}
	var urlErr, secretErr, paramsErr error
	clean.Params, paramsErr = cleanParams(o.Params)
	clean.TokenURL, urlErr = cleanTokenURL(o.TokenURL, saved, guard)
	if urlErr == nil {
		clean.ClientSecret, secretErr = cleanClientSecret(input.Trim(o.ClientSecret), clean.TokenURL, saved)
	}
	return &clean, errors.Join(
		urlErr,
		input.RequireText("client_id", clean.ClientID, maxOAuth2Length),
		secretErr,
		input.CheckText("scopes", strings.Join(clean.Scopes, " "), maxOAuth2Length),
		paramsErr,
	)
}

func cleanParams(typed map[string]string) (map[string]string, error) {
	if len(typed) > maxParams {
		return nil, problem.TooManyParams.At("params", maxParams)
	}
	clean := map[string]string{}
	for _, typedName := range slices.Sorted(maps.Keys(typed)) {
		name := input.Trim(typedName)
		value := input.Trim(typed[typedName])
		if slices.Contains([]string{"client_id", "client_secret", "scope"}, name) {
			return nil, problem.ReservedParam.At("params", name)
		}
		nameErr := input.RequireText("params", name, maxOAuth2Length)
		if err := cmp.Or(nameErr, input.CheckText("params", value, maxOAuth2Length)); err != nil {
			return nil, err
		}
		clean[name] = value
	}
	return clean, nil
}

func cleanTokenURL(typed string, saved *OAuth2, guard Guard) (string, error) {
	// An unchanged address is accepted even if the guard has become stricter since it was saved.
	if saved != nil && input.Trim(typed) == saved.TokenURL {
		return saved.TokenURL, nil
	}
	address, err := ParseURL(typed)
	if err == nil {
		err = guard.Check(address)
	}
	if err == nil && address.HasCredentials() {
		err = problem.UserInTokenURL.New()
	}
	return address.Masked, problem.WithField("token_url", err)
}

func cleanClientSecret(typed, tokenURL string, saved *OAuth2) (string, error) {
	isKept := typed == "" || IsMask(typed)
	switch {
	case isKept && saved != nil && model.SplitURL(saved.TokenURL).Origin() == model.SplitURL(tokenURL).Origin():
		return saved.ClientSecret, nil
	case isKept && saved != nil:
		return "", problem.RetypeClientSecret.At("client_secret")
	case isKept:
		return "", problem.Required.At("client_secret")
	case saved != nil && typed != saved.ClientSecret && IsEditedMask(typed):
		return "", problem.SecretMaskChanged.At("client_secret")
	}
	return typed, input.CheckText("client_secret", typed, maxOAuth2Length)
}
