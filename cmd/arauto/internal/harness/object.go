package harness

import (
	"fmt"
)

// Object is a JSON object.
type Object map[string]any

func (o Object) Text(name string) string { return fmt.Sprint(o[name]) }

func (o Object) List(name string) (all []Object) {
	items, _ := o[name].([]any)
	for _, item := range items {
		all = append(all, item.(map[string]any))
	}
	return all
}

// NextCursor returns the next_cursor of a page that has one, as a feed's always does.
func (o Object) NextCursor() string { return o["meta"].(map[string]any)["next_cursor"].(string) }
