package event

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/input"
)

// TestText is in every test event. A receiver that decodes and encodes the body
// before verifying changes these characters, and so fails on its first test.
const TestText = "Ação <b>&</b> 🎓"

// Test returns the type's example, marked as a test.
func (t Type) Test() Envelope {
	test := t.Example()
	textField := "description"
	if test.Object.Get("name") != nil {
		textField = "name"
	}
	test.Object = test.Object.With(textField, jsondoc.Quote(TestText))
	test.Object = markedAsTest(test.Object, nil)
	return test
}

func markedAsTest(object, metadata jsondoc.Document) jsondoc.Document {
	return object.With("metadata", metadata.With("test", jsontext.Value("true")).Bytes())
}

// TestWith returns a test event in which the owner's top-level fields replace the sample's. It stays marked as a test.
func (t Type) TestWith(own jsondoc.Document) (Envelope, error) {
	test := t.Test()
	kind, action, _ := strings.Cut(t.Name, ".")
	metadata, metadataErr := own.Child("", "metadata")
	test.Object = markedAsTest(test.Object.Overlay(own), metadata)
	if action == Deleted {
		test.Object = MarkDeleted(test.Object)
	}
	// A field that the owner set to its earlier value has not changed.
	test.Previous = slices.DeleteFunc(slices.Clone(test.Previous), func(earlier jsondoc.Field) bool {
		return own.Get(earlier.Name) != nil && jsondoc.Equal(earlier.Value, own.Get(earlier.Name))
	})
	id, idErr := test.Object.Text("", "id")
	if idErr == nil {
		idErr = input.RequireText("id", id, MaxIDLength)
	}
	test.ObjectID = id
	return test, errors.Join(idErr, checkEquals(own, "", "object", kind), metadataErr)
}
