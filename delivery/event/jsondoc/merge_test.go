package jsondoc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
)

func TestMergeKeepsBothSidesChangesAndSaysWhatTheOtherDid(t *testing.T) {
	parse := func(text string) jsondoc.Document {
		document, err := jsondoc.Parse("body", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return document
	}
	for _, c := range []struct{ name, base, mine, newer, merged, differences string }{
		{"other fields", `{"a":1,"b":1}`, `{"a":2,"b":1}`, `{"a":1,"b":19.90}`, `{"a":2,"b":19.90}`, "b=19.90"},
		{"the same field", `{"a":1}`, `{"a":2}`, `{"a":3}`, `{"a":2}`, "a=3"},
		{"only respelled", `{"a":1.0}`, `{"a":1}`, `{"a":3}`, `{"a":3}`, "a=3"},
		{"added by each", `{}`, `{"a":1}`, `{"b":null}`, `{"a":1,"b":null}`, "b=null"},
		{"removed by each", `{"a":1,"b":1}`, `{"b":1}`, `{"a":1}`, `{}`, "b="},
		{"changed here, removed there", `{"a":1}`, `{"a":2}`, `{}`, `{"a":2}`, "a="},
		{"inside an object", `{"m":{"a":1,"b":1}}`, `{"m":{"a":2,"b":1}}`, `{"m":{"a":1,"b":2}}`, `{"m":{"a":2,"b":2}}`, "m.b=2"},
		{"an object made by each", `{"m":null}`, `{"m":{"a":1}}`, `{"m":{"b":1}}`, `{"m":{"a":1,"b":1}}`, `m={"b":1}`},
		{"a list is one value", `{"l":[1]}`, `{"l":[1,2]}`, `{"l":[1,3]}`, `{"l":[1,2]}`, "l=[1,3]"},
	} {
		if got := string(jsondoc.Merge(parse(c.base), parse(c.mine), parse(c.newer)).Bytes()); got != c.merged {
			t.Errorf("%s: merged into %s, want %s", c.name, got, c.merged)
		}
		var found []string
		for _, difference := range jsondoc.Differences(parse(c.base), parse(c.newer)) {
			found = append(found, fmt.Sprintf("%s=%s", difference.Path, []byte(difference.Value)))
		}
		if got := strings.Join(found, " "); got != c.differences {
			t.Errorf("%s: the differences are %s, want %s", c.name, got, c.differences)
		}
	}
}
