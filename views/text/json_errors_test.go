package text

import (
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestAMistakeInJSONIsWordedInPortugueseWithItsPlace(t *testing.T) {
	ctx := WithLocale(t.Context(), &Locale{Language: model.Portuguese})
	for _, c := range []struct{ typed, words, inAPI string }{
		{"{\r\n  \"ação\": pago\r\n}", `linha 2, coluna 11: o caractere "p" não era esperado aqui.`, "invalid character"},
		{`{"a": 1,}`, "linha 1, coluna 9: sobra uma vírgula", "invalid character"},
		{"{\"a\": [1,\n]}", "linha 2, coluna 1: sobra uma vírgula", "invalid character"},
		{"{\"a\": 1\n\"b\": 2}", "linha 2, coluna 1: falta uma vírgula", "invalid character"},
		{`{a: 1}`, "coluna 2: o nome de um campo vai entre aspas", "invalid character"},
		{`{"a": 1, nome: 1}`, "o nome de um campo vai entre aspas", "invalid character"},
		{`{1: 1}`, "o nome de um campo vai entre aspas", "invalid character"},
		{`{'a': 1}`, "coluna 2: use aspas duplas retas", "invalid character"},
		{`{"a": “b”}`, "coluna 7: use aspas duplas retas", "invalid character"},
		{"{\"a\": \"b\n}", "linha 1, coluna 9: falta fechar as aspas", "invalid character"},
		{`{"a": "C:\dados"}`, "a barra invertida", "invalid escape"},
		{`{"a": "\ud83c"}`, "a barra invertida", "surrogate"},
		{"{\"a\": \"\xe7a\"}", "UTF-8", "invalid UTF-8"},
		{`{"a": 1, "a": 2}`, `coluna 10: o campo "a" aparece duas vezes`, "duplicate key /a"},
		{`{"a": 1`, "o texto acaba antes da hora", "the text ends too early"},
		{``, "linha 1, coluna 1: o texto acaba", "the text ends too early"},
		{`{} x`, `coluna 4: o caractere "x"`, "invalid character"},
		{`[]`, "do tipo objeto", "must be a JSON object"},
	} {
		_, err := jsondoc.Parse("body", []byte(c.typed))
		if got := Problem(ctx, problem.All(err)[0]); !strings.Contains(got, c.words) {
			t.Errorf("%q is worded as %q", c.typed, got)
		}
		if !strings.Contains(err.Error(), c.inAPI) {
			t.Errorf("the API words %q as %q", c.typed, err)
		}
	}
}
