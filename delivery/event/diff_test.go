package event_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
)

func TestInnermostChangesNameThePartsThatDiffer(t *testing.T) {
	before, _ := jsondoc.Parse("", []byte(`{"buyer":{"name":"Ana","home":{"city":"Rio","zip":1.0},"old":1},`+
		`"items":[{"n":1},{"n":2}],"tags":["a"],"same":{"a":1}}`))
	after, _ := jsondoc.Parse("", []byte(`{"buyer":{"name":"Ana","home":{"city":"Natal","zip":1},"new":null},`+
		`"items":[{"n":1},{"n":3}],"tags":["a","b"],"same":{"a":1}}`))
	var got []string
	for _, c := range (event.Envelope{Previous: before, Object: after}).InnermostChanges() {
		got = append(got, fmt.Sprintf("%s %s>%s", c.Name, []byte(c.Before), []byte(c.After)))
	}
	want := []string{
		`buyer.home.city "Rio">"Natal"`, `buyer.old 1>`, `buyer.new >null`, `items[1].n 2>3`,
		`tags ["a"]>["a","b"]`, `same {"a":1}>{"a":1}`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
