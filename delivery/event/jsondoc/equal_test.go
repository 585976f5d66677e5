package jsondoc_test

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
)

func TestEqual(t *testing.T) {
	// Expanding these exponents would never end, so passing shows that it is not done.
	nines := strings.Repeat("9", 200_000)
	zeros := strings.Repeat("0", 200_000)
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`{"a":1,"b":[{"c":null,"d":2}]}`, `{"b":[{"d":2,"c":null}],"a":1}`, true},
		{`"ç/"`, `"\u00e7\/"`, true},
		{`19.9`, `19.90`, true},
		{`-0`, `0e5`, true},
		{`1e999999999`, `10e999999998`, true},
		{`10e` + nines, `1e1` + zeros, true},
		{`0.1e-` + nines, `1e-1` + zeros, true},
		{`0.1e1000000000000000000`, `1e999999999999999999`, true},
		{`1e` + nines, `1e1` + zeros, false},
		{`9007199254740992`, `9007199254740993`, false},
		{`[1,2]`, `[2,1]`, false},
		{`[[1],2]`, `[[1,2]]`, false},
		{`{"a":null}`, `{}`, false},
		{`{}`, `[]`, false},
		{`1`, `"1"`, false},
		{`true`, `false`, false},
	} {
		if jsondoc.Equal([]byte(c.a), []byte(c.b)) != c.want || jsondoc.Equal([]byte(c.b), []byte(c.a)) != c.want {
			t.Errorf("Equal(%.40s, %.40s) is not %v", c.a, c.b, c.want)
		}
	}
}

func TestEqualAgreesWithExactArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	number := func() (string, *big.Rat) {
		text := pick(random, "", "-") + pick(random, "0", "1", "10", "100", "11", "9007199254740992",
			"9007199254740993") +
			pick(random, "", ".0", ".1", ".10", ".01") + pick(random, "", "e0", "E1", "e+01", "e-1", "e-02", "e2")
		exact, _ := new(big.Rat).SetString(text)
		return text, exact
	}
	for range 30_000 {
		a, exactA := number()
		b, exactB := number()
		if want := exactA.Cmp(exactB) == 0; jsondoc.Equal([]byte(a), []byte(b)) != want {
			t.Fatalf("Equal(%s, %s) is not %v", a, b, want)
		}
	}
}

func TestNumbersAreOrderedByTheirExactValues(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	number := func() string {
		return pick("", "-") + pick("0", "1", "19", "199", "9007199254740992", "9007199254740993") +
			pick("", ".0", ".9", ".90", ".09", ".001") + pick("", "e1", "E-1", "e+2", "e-12", "e0")
	}
	for range 5000 {
		a, b := number(), number()
		exactA, _ := new(big.Rat).SetString(a)
		exactB, _ := new(big.Rat).SetString(b)
		if got, want := jsondoc.CompareNumbers(a, b), exactA.Cmp(exactB); got != want {
			t.Fatalf("%s against %s is %d, want %d", a, b, got, want)
		}
	}
}
