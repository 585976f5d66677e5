package jsondoc_test

import (
	"bytes"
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

// Parse reads compact text in one pass, and any other in two.
func TestCompactTextIsJudgedAndSplitLikeAnyOther(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	valid := 0
	for range 20_000 {
		tokens := slices.Concat([]string{"{", `"v"`, ":"}, randomTokens(random, 4), []string{"}"})
		at := random.IntN(len(tokens) + 1)
		switch random.IntN(3) {
		case 0:
			tokens = slices.Insert(tokens, at, pick(random, "{", "}", "]", ",", ":", `"v":1,`, `"`, "\"\xff\"", "{}"))
		case 1:
			tokens = slices.Delete(tokens, min(at, len(tokens)-1), min(at+1, len(tokens)))
		}
		text := strings.Join(tokens, "")
		compact, compactErr := jsondoc.Parse("body", []byte(text))
		spaced, spacedErr := jsondoc.Parse("body", []byte(text+" "))
		if (compactErr == nil) != (spacedErr == nil) || string(compact.Bytes()) != string(spaced.Bytes()) {
			t.Fatalf("%s gave %s, %v, and with a space %s, %v", text, compact.Bytes(), compactErr, spaced.Bytes(), spacedErr)
		}
		if value := compact.Get("v"); value.Kind() == '{' {
			valid++
			child, _ := compact.Child("", "v")
			replaced, _ := compact.With("v", []byte(`{"new":1}`)).Child("", "v")
			if string(child.Bytes()) != string(value) || string(replaced.Bytes()) != `{"new":1}` {
				t.Fatalf("%s has the child %s, and after a change %s", text, child.Bytes(), replaced.Bytes())
			}
		}
	}
	if valid < 1000 {
		t.Errorf("only %d texts had a valid child", valid)
	}
}

func TestEqualAgreesWithCanonical(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		tokens := randomTokens(random, 6)
		a := []byte(strings.Join(tokens, ""))
		b := []byte(strings.NewReplacer("19.90", "199e-1", `\u0061`, "a", pick(random, "true", "-0"), "0").Replace(string(a)))
		if want := bytes.Equal(jsondoc.Canonical(a), jsondoc.Canonical(b)); jsondoc.Equal(a, b) != want {
			t.Fatalf("Equal(%s, %s) is not %v", a, b, want)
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
