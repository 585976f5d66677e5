package fieldpath_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/event/fieldpath"
)

func TestSpellingsOfAPath(t *testing.T) {
	anySKU := fieldpath.Path{{Key: "items"}, {IsAny: true}, {Key: "sku"}}
	for text, want := range map[string]fieldpath.Path{
		"items.*.sku": anySKU, "items[].sku": anySKU, "items[*].sku": anySKU, "items.[].sku": anySKU,
		"items[1][0]":   {{Key: "items"}, {Key: "1"}, {Key: "0"}},
		`utm\.source`:   {{Key: "utm.source"}},
		`a\[b\].\*`:     {{Key: "a[b]"}, {Key: "*"}},
		"nome do aluno": {{Key: "nome do aluno"}},

		"": nil, "a..b": nil, "a.": nil, "a[": nil, "a[b]": nil, "a[-1]": nil, "a.-1": nil, "a[0]b": nil, "a.**": nil,
		"a.sk*": nil, `a\`: nil, "a. b": nil, "a ": nil, "a[?(@.b)]": nil,
	} {
		if got, isValid := fieldpath.Parse(text); !slices.Equal(got, want) || isValid != (want != nil) {
			t.Errorf("%q is %v, want %v", text, got, want)
		}
	}
}

func TestEveryKeyCanBeNamed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune(`a1ç.[]*\- `)
	for range 5000 {
		key := make([]rune, 1+random.IntN(5))
		for i := range key {
			key[i] = alphabet[random.IntN(len(alphabet))]
		}
		text := "x." + fieldpath.Escape(string(key)) + ".y"
		if got, _ := fieldpath.Parse(text); !slices.Equal(got, fieldpath.Path{{Key: "x"}, {Key: string(key)}, {Key: "y"}}) {
			t.Fatalf("%q is written %q, which is read as %v", string(key), text, got)
		}
	}
}
