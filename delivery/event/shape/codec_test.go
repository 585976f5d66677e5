package shape_test

import (
	"errors"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// orderFields has a field of each sort. Any other name is a field of which nothing is known.
var orderFields = shape.Fields{
	"order.status":   {Type: shape.Text},
	"order.quantity": {Type: shape.Number},
	"order.gift":     {Type: shape.Boolean},
	"order.cents":    {Type: shape.Money, Decimals: 2},
	"order.yen":      {Type: shape.Money},
	"order.fils":     {Type: shape.Money, Decimals: 3},
	"order.price":    {Type: shape.DecimalText, Decimals: 2},
	"order.weight":   {Type: shape.NumberText},
}

var (
	portuguese = shape.Codec{Language: model.Portuguese, Fields: orderFields}
	english    = shape.Codec{Language: model.English, Fields: orderFields}

	bothLanguages = []shape.Codec{portuguese, english}
)

func expectRead(t *testing.T, typing shape.Codec, field, typed, want string) {
	t.Helper()
	got, err := typing.Parse("value", field, typed)
	if err != nil || string(got) != want {
		t.Errorf("%q in %s (%s) is %s (%v), want %s", typed, field, typing.Language, got, err, want)
	}
}

func TestATypedValueTakesTheSortOfItsField(t *testing.T) {
	for field, meanings := range map[string]map[string]string{
		"order.status": {
			"paid": `"paid"`, "100": `"100"`, "true": `"true"`, "nulo": `"nulo"`, "": `""`, "R$ 5": `"R$ 5"`,
			" \u200bpaid\u00a0": `"paid"`, `5" disk`: `"5\" disk"`,
		},
		"order.quantity": {
			"3": "3", "-3": "-3", "0": "0", "1,5": "1.5", "1.50": "1.50", "1.234,5": "1234.5", "1,234.5": "1234.5",
			"9007199254740993": "9007199254740993",
		},
		"order.gift": {
			"true": "true", "Verdadeiro": "true", "sim": "true", "YES": "true",
			"false": "false", "falso": "false", "Não": "false", "no": "false", "nulo": "null",
		},
		"order.cents": {
			"19,90": "1990", "19.9": "1990", "19,9000": "1990", "0,05": "5", "-0,05": "-5", "0": "0", "-0,00": "0",
			"R$ 100": "10000", "US$1.50": "150", "€ 2": "200", "2 €": "200", "100 reais": "10000",
			"R$ 1.234,56": "123456",
		},
		"order.yen":    {"100": "100", "¥100": "100", "100,00": "100"},
		"order.fils":   {"1,5": "1500"},
		"order.price":  {"19,9": `"19.90"`, "100": `"100.00"`, "R$ 7": `"7.00"`, "grátis": `"grátis"`},
		"order.weight": {"19,9": `"19.9"`, "100": `"100"`, "leve": `"leve"`},
		"order.unknown": {
			"paid": `"paid"`, "12": "12", "1,5": "1.5", "true": "true", "falso": "false", "nulo": "null",
			// A postcode, a word that is a boolean only where one is expected, and a code that JSON reads as a number.
			"01310": `"01310"`, "sim": `"sim"`, "1e3": `"1e3"`,
		},
	} {
		for typed, want := range meanings {
			for _, typing := range bothLanguages {
				expectRead(t, typing, field, typed, want)
			}
		}
	}
}

func TestQuotesMakeTextAndNullIsNullInEveryField(t *testing.T) {
	for _, field := range append(orderFields.Names(event.BuiltIn()), "order.unknown") {
		for typed, want := range map[string]string{
			`"12"`: `"12"`, "“true”": `"true"`, "'null'": `"null"`, "‘ a ’": `" a "`, `""`: `""`,
			`"a\nb"`: `"a\nb"`, `"C:\pasta"`: `"C:\\pasta"`, "null": "null", "NULL": "null",
		} {
			expectRead(t, portuguese, field, typed, want)
		}
	}
}

func TestTheLanguageDecidesWhatMarksThousands(t *testing.T) {
	expectRead(t, portuguese, "order.quantity", "10.000", "10000")
	expectRead(t, english, "order.quantity", "10,000", "10000")
	expectRead(t, portuguese, "order.cents", "R$ 1.000", "100000")
}

func TestAValueThatCouldBeMisreadIsRefused(t *testing.T) {
	for _, c := range []struct {
		typing       shape.Codec
		field, typed string
		want         *problem.Rule
	}{
		{portuguese, "order.gift", "talvez", problem.NotYesOrNo},
		{portuguese, "order.gift", "1", problem.NotYesOrNo},
		{portuguese, "order.quantity", "três", problem.NotANumber},
		{portuguese, "order.quantity", "true", problem.NotANumber},
		{portuguese, "order.quantity", "", problem.NotANumber},
		{portuguese, "order.cents", "R$", problem.NotANumber},
		{portuguese, "order.cents", "1,2345", problem.TooManyDecimals},
		{portuguese, "order.price", "1,2345", problem.TooManyDecimals},
		{portuguese, "order.yen", "1,5", problem.TooManyDecimals},
		{portuguese, "order.cents", "100", problem.AmbiguousAmount},
		{portuguese, "order.quantity", "10,000", problem.AmbiguousNumber},
		{english, "order.quantity", "10.000", problem.AmbiguousNumber},
	} {
		got, err := c.typing.Parse("filters.0.value", c.field, c.typed)
		refusal, isRefusal := errors.AsType[*problem.Problem](err)
		if !isRefusal || refusal.Rule != c.want || refusal.Field != "filters.0.value" {
			t.Errorf("%q in %s is %s (%v), want %s at its place", c.typed, c.field, got, err, c.want.Code)
		}
	}
}

func TestABareAmountIsOfferedBothSpellingsAndEachMeansWhatItSays(t *testing.T) {
	for _, c := range []struct {
		typing           shape.Codec
		field, typed     string
		asUnits, asCents string
		unitsMean        string
	}{
		{portuguese, "order.cents", "100", "100,00", "1,00", "10000"},
		{english, "order.cents", "-7", "-7.00", "-0.07", "-700"},
		// With three decimals, these would be taken for thousands.
		{english, "order.fils", "1500", "1500.000", "1.5000", "1500000"},
	} {
		_, err := c.typing.Parse("value", c.field, c.typed)
		refusal, isRefusal := errors.AsType[*problem.Problem](err)
		if !isRefusal || len(refusal.Args) != 3 || refusal.Args[1] != c.asUnits || refusal.Args[2] != c.asCents {
			t.Errorf("%q is refused with %v, want an offer of %s and %s", c.typed, err, c.asUnits, c.asCents)
		}
		expectRead(t, c.typing, c.field, c.asUnits, c.unitsMean)
		expectRead(t, c.typing, c.field, c.asCents, c.typed)
	}
}

// A saved filter is shown in the form and read again when the form is sent, perhaps after a switch of language.
func TestASpelledValueReadsBackInEitherLanguage(t *testing.T) {
	for _, c := range []struct{ field, value, inPortuguese, inEnglish string }{
		{"order.cents", "1990", "19,90", "19.90"},
		{"order.cents", "-5", "-0,05", "-0.05"},
		{"order.cents", "0", "0,00", "0.00"},
		{"order.cents", "null", "null", "null"},
		{"order.fils", "1500", "1,5000", "1.5000"},
		{"order.yen", "1500", "1500", "1500"},
		{"order.quantity", "1.5", "1,5", "1.5"},
		{"order.quantity", `"3"`, `"3"`, `"3"`},
		{"order.gift", "false", "false", "false"},
		{"order.price", `"19.90"`, "19.90", "19.90"},
		{"order.price", `"19.9"`, `"19.9"`, `"19.9"`},
		{"order.status", `"100"`, "100", "100"},
		{"order.status", `"null"`, `"null"`, `"null"`},
		{"order.status", `" paid"`, `" paid"`, `" paid"`},
		{"order.status", `"a\nb"`, `"a\nb"`, `"a\nb"`},
		{"order.status", `"'a'"`, `"'a'"`, `"'a'"`},
		{"order.unknown", `"paid"`, "paid", "paid"},
		{"order.unknown", `"100"`, `"100"`, `"100"`},
		{"order.unknown", `"true"`, `"true"`, `"true"`},
	} {
		for i, want := range []string{c.inPortuguese, c.inEnglish} {
			spelled := bothLanguages[i].Format(c.field, jsontext.Value(c.value))
			if spelled != want {
				t.Errorf("%s in %s is spelled %s, want %s", c.value, c.field, spelled, want)
			}
			for _, reader := range bothLanguages {
				expectRead(t, reader, c.field, spelled, c.value)
			}
		}
	}
}

func TestOnlyAWholeNumberInAFieldOfMoneyIsAnAmount(t *testing.T) {
	for _, c := range []struct {
		field, value string
		want         bool
	}{
		{"order.cents", "1990", true},
		{"order.cents", "19.9", false},
		{"order.cents", `"1990"`, false},
		{"order.yen", "1990", true},
		{"order.quantity", "1990", false},
	} {
		if got := english.Fields.Of(c.field).IsAmount(jsontext.Value(c.value)); got != c.want {
			t.Errorf("%s in %s is an amount: %t", c.value, c.field, got)
		}
	}
}
