package dashboard

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/input"
)

// mergeFields is a three-way merge. It returns what was typed, with the newer value in each field that
// was left as it was shown.
func mergeFields(shown, typed, newer url.Values) url.Values {
	merged := maps.Clone(typed)
	for name, values := range newer {
		if input.Trim(typed.Get(name)) == input.Trim(shown.Get(name)) {
			merged[name] = values
		}
	}
	return merged
}

// mergeList is a three-way merge of a set. It returns the typed entries, minus those that someone else has removed
// since the form was shown, plus those that they have added.
func mergeList(shown, typed, newer []string) []string {
	merged := slices.DeleteFunc(slices.Clone(typed), func(entry string) bool {
		return slices.Contains(shown, entry) && !slices.Contains(newer, entry)
	})
	for _, entry := range newer {
		if !slices.Contains(shown, entry) && !slices.Contains(merged, entry) {
			merged = append(merged, entry)
		}
	}
	return merged
}

// filledLines returns the lines of a text area that are not blank, trimmed.
func filledLines(typed string) []string {
	var lines []string
	for line := range strings.Lines(typed) {
		if line = input.Trim(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
