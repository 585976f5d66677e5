package option_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

func savedSettings() option.Settings {
	return option.Settings{
		Options: model.Options{
			URL: "https://ana:********@hooks.example/x", EventTypes: model.Patterns{"*"}, MaxConcurrency: 64,
		},
		Credentials: endpoint.Credentials{URLPassword: []byte("hush-1"), Headers: endpoint.Headers{"X-Key": "hush-2"}},
	}
}

// submit sends the form of s back with one field changed.
func submit(s *option.Settings, language model.Language, field, typed string) error {
	form := must(s.Shown()).Form
	form.Set(field, typed)
	return s.Apply(option.FromForm(form, shape.Codec{Language: language}), rules)
}

// codeOr returns the code of the problem, or the value if there is none.
func codeOr(err error, value any) string {
	if err != nil {
		return problem.All(err)[0].Rule.Code
	}
	return fmt.Sprint(value)
}

func TestANumberIsReadAsThePagesLanguageWritesIt(t *testing.T) {
	for _, c := range []struct{ field, typed, inPortuguese, inEnglish string }{
		{"rate_limit", "10.000", "10000", "ambiguous_number"},
		{"rate_limit", "10,000", "ambiguous_number", "10000"},
		{"rate_limit", "10\u00a0000", "10000", "10000"},
		{"rate_limit", "0,5", "0.5", "0.5"},
		{"rate_limit", "1.5", "1.5", "1.5"},
		{"rate_limit", "0.125", "0.125", "0.125"},
		{"rate_limit", "1.000,5", "1000.5", "1000.5"},
		{"rate_limit", "1,000.5", "1000.5", "1000.5"},
		{"rate_limit", "1.000.000", "out_of_range", "out_of_range"},
		{"rate_limit", "1,5,0", "out_of_range", "out_of_range"},
		{"max_concurrency", "1.000", "out_of_range", "ambiguous_number"},
		{"max_concurrency", "8,0", "8", "8"},
		{"max_concurrency", "1,5", "not_whole", "not_whole"},
	} {
		for language, want := range map[model.Language]string{
			model.Portuguese: c.inPortuguese, model.English: c.inEnglish,
		} {
			s := savedSettings()
			err := submit(&s, language, c.field, c.typed)
			read := map[string]any{"rate_limit": s.RateLimit, "max_concurrency": s.MaxConcurrency}
			deliverytest.Equal(t, fmt.Sprint(c.typed, " in ", language), codeOr(err, read[c.field]), want)
		}
	}
}

func TestATypoInAMaskNeverReplacesTheCredential(t *testing.T) {
	for _, c := range []struct{ typed, password, header string }{
		{"********", "hush-1", "hush-2"},
		{"*******", "hush-1", "hush-2"},
		{"*********", "hush-1", "hush-2"},
		{"**", "hush-1", "hush-2"},
		{"*", "password_mask_changed", "header_mask_changed"},
		{"********x", "password_mask_changed", "header_mask_changed"},
		{"****x****", "password_mask_changed", "header_mask_changed"},
		{"n*e*w", "n*e*w", "n*e*w"},
	} {
		address := "https://ana:" + c.typed + "@hooks.example/x"
		fromAPI := func(name string, value any) []option.Edit {
			return must(option.FromJSON(jsondoc.Document{}.With(name, must(jsondoc.Encode(value)))))
		}
		form := url.Values{"url": {address}, "event_types": {"*"}, "headers": {"x-key: " + c.typed}}
		fromForm := option.FromForm(form, shape.Codec{Language: model.Portuguese})
		for way, edits := range map[string]struct{ url, headers []option.Edit }{
			"the form": {fromForm[:1], fromForm[1:]},
			"the API":  {fromAPI("url", address), fromAPI("headers", endpoint.Headers{"x-key": c.typed})},
		} {
			s := savedSettings()
			err := s.Apply(edits.url, rules)
			deliverytest.Equal(t, way+": password "+c.typed, codeOr(err, string(s.Credentials.URLPassword)), c.password)
			err = s.Apply(edits.headers, rules)
			deliverytest.Equal(t, way+": header "+c.typed, codeOr(err, s.Credentials.Headers["x-key"]), c.header)
		}
	}
}

func TestAFormTidiesWhatTheAPITakesAsItIs(t *testing.T) {
	for _, c := range []struct{ field, typed, json, fromForm, fromAPI string }{
		{"url", `https://hooks.example/x"`, `"https://hooks.example/x\""`, "/x", `/x"`},
		{"url", "https://hooks.example/x?k=a!", `"https://hooks.example/x?k=a!"`, "mark_ends_url", "/x?k=a!"},
		{"headers", "X-Key:", `{"X-Key":""}`, "empty_header", "map[X-Key:]"},
	} {
		read := func(s option.Settings) any {
			if c.field == "url" {
				return strings.TrimPrefix(s.URL, "https://hooks.example")
			}
			return s.Credentials.Headers
		}
		s := savedSettings()
		err := submit(&s, model.Portuguese, c.field, c.typed)
		deliverytest.Equal(t, "the form: "+c.typed, codeOr(err, read(s)), c.fromForm)
		s = savedSettings()
		err = s.Apply(must(option.FromJSON(jsondoc.Document{}.With(c.field, []byte(c.json)))), rules)
		deliverytest.Equal(t, "the API: "+c.typed, codeOr(err, read(s)), c.fromAPI)
	}
}

func TestWhatAnEarlierReleaseSavedCanStayWhileTheRestIsEdited(t *testing.T) {
	for address, host := range map[string]string{
		"https://conta.loja:2024#verde@hooks.example/x": "conta.loja:2024",
		`https://hooks.example/x"`:                      "hooks.example",
		"https://hooks.example/x?key=abc!":              "hooks.example",
	} {
		saved := savedSettings()
		saved.URL = address
		saved.Credentials = endpoint.Credentials{Headers: endpoint.Headers{"X-Blank": "", "If-Match": "*"}}
		deliverytest.Equal(t, "headers", must(saved.Shown()).Form.Get("headers"), "If-Match: ********\nX-Blank: \n")

		edited := saved
		deliverytest.ErrorIs(t, address, submit(&edited, model.Portuguese, "description", "ERP"), nil)
		deliverytest.Equal(t, "changed", edited.ChangedSince(saved), []string{"description"})
		deliverytest.Equal(t, "host", edited.Host(), host)
	}
}
