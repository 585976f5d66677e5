package store

import (
	"reflect"
	"strings"

	"github.com/arauto-webhooks/arauto/store/model"
)

// The statements on destinations take these from the tags of model.Options, so a
// new option needs no change to any of them.
var (
	// optionColumns is "url, description, …".
	optionColumns = listOptions(func(column string) string { return column })
	// optionPlaceholders is "?, ?, …".
	optionPlaceholders = listOptions(func(string) string { return "?" })
)

func listOptions(spell func(column string) string) string {
	var items []string
	for field := range reflect.TypeFor[model.Options]().Fields() {
		items = append(items, spell(field.Tag.Get("column")))
	}
	return strings.Join(items, ", ")
}

// optionFields points to each field, in the order of optionColumns. The pointers serve for scanning and as arguments.
func optionFields(options *model.Options) []any {
	var pointers []any
	for _, field := range reflect.ValueOf(options).Elem().Fields() {
		pointers = append(pointers, field.Addr().Interface())
	}
	return pointers
}
