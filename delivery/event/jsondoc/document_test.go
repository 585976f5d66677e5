package jsondoc_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// randomTokens returns the tokens of a value whose literals a re-encoding would change.
func randomTokens(random *rand.Rand, depth int) []string {
	switch kind := random.IntN(4); {
	case depth == 0 || kind == 0:
		return []string{pick(random, "null", "true", "9007199254740993", "19.90", "-0", "1E+400",
			`"Ação <b>&</b> 🎓"`, `"\u00E7\/"`, `"\ud83c\udf93"`, `" a , [ \\"`, `"\"{"`, "\"\u2028\"")}
	case kind == 1:
		return slices.Concat([]string{"["}, randomTokens(random, depth-1), []string{","},
			randomTokens(random, depth-1), []string{"]"})
	}
	tokens := []string{"{"}
	for i, name := range random.Perm(5)[:random.IntN(5)] {
		if i > 0 {
			tokens = append(tokens, ",")
		}
		tokens = append(tokens, fmt.Sprintf(`"%s%d"`, pick(random, "a", `\u0061`, "é "), name), ":")
		tokens = append(tokens, randomTokens(random, depth-1)...)
	}
	return append(tokens, "}")
}

func TestOnlyTheSpaceBetweenTokensIsLost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		tokens := slices.Concat([]string{"{", `"v"`, ":"}, randomTokens(random, 4), []string{"}"})
		spaced := strings.Join(tokens, pick(random, "", " ", "\r\n\t"))
		want := strings.Join(tokens, "")
		for _, text := range []string{spaced, jsondoc.Indent([]byte(want))} {
			if document, err := jsondoc.Parse("body", []byte(text)); err != nil || string(document.Bytes()) != want {
				t.Fatalf("got %s, %v\nwant %s", document.Bytes(), err, want)
			}
		}
	}
}

func TestParseHoldsItsLimitsExactly(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	sized := func(size int) string { return `{"a":"` + strings.Repeat("[", size-8) + `"}` }
	for _, c := range []struct {
		text string
		want error
	}{
		{nested(64), nil}, {nested(65), problem.TooDeep}, {nested(100_000), problem.TooDeep},
		{sized(1 << 20), nil}, {sized(1<<20 + 1), problem.TooLarge},
		{`{"a":1,"\u0061":2}`, problem.NotJSON}, {`{"a":"\ud83c"}`, problem.NotJSON}, {`{"a":01}`, problem.NotJSON},
		{`null`, problem.WrongType},
	} {
		if _, err := jsondoc.Parse("body", []byte(c.text)); !errors.Is(err, c.want) {
			t.Errorf("%.30s (%d bytes): error = %v, want %v", c.text, len(c.text), err, c.want)
		}
	}
}

func TestASyntaxErrorIsPlacedByCharacters(t *testing.T) {
	_, err := jsondoc.Parse("body", []byte("{\n\"ação\": x}"))
	if err == nil || !strings.Contains(err.Error(), "line 2, column 9") {
		t.Errorf("error = %v", err)
	}
}
