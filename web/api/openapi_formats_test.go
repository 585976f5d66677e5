package api_test

import (
	"slices"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/destination/format"
)

func TestOpenAPIListsEveryFormat(t *testing.T) {
	document, err := documentFile()
	if err != nil {
		t.Fatal(err)
	}
	var want []any
	for _, f := range format.All {
		want = append(want, string(f.Name))
	}
	checked := 0
	for name, schema := range document.Components.Schemas {
		property := schema.Value.Properties["format"]
		if property == nil {
			continue
		}
		checked++
		listed := slices.DeleteFunc(slices.Clone(property.Value.Enum), func(value any) bool { return value == nil })
		if !slices.Equal(listed, want) {
			t.Errorf("the schema %s has the formats %v, want %v", name, listed, want)
		}
	}
	if checked == 0 {
		t.Error("no schema has a format")
	}
}
