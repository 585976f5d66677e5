package dashboard

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/destination/recipe"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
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

// mergeOptions does a three-way merge of a destination's form, treating its event types and headers as sets.
func mergeOptions(shown, typed, newer url.Values, optIn model.OptInTypes) url.Values {
	typed = maps.Clone(typed)
	if typed.Get(recipe.NameField) != "" && !views.IsEdited(typed, shown, recipe.AnswerField) {
		// The other edit may have changed what the recipe's form does not show, so that it no longer fits.
		typed.Set(recipe.NameField, newer.Get(recipe.NameField))
		for _, name := range recipe.MadeOptions {
			maps.Copy(typed, option.FieldsOf(shown, name))
		}
	}
	merged := mergeFields(shown, typed, newer)

	types := option.EventTypes.Name()
	if when := typed.Get(option.When); when != "" && when != option.WhenCustom {
		// The boxes of types were hidden, so they were not edited.
		typed[types] = shown[types]
	}
	// Drop types that are ticked only because a wildcard covers them, or they would survive the wildcard's removal.
	selected := slices.DeleteFunc(slices.Clone(typed[types]), func(pattern string) bool {
		isCovered := func(wide string) bool {
			return wide != pattern && model.Patterns{wide}.Match(pattern, optIn) && slices.Contains(typed[types], wide)
		}
		return slices.ContainsFunc(shown[types], isCovered)
	})
	typed[types] = selected
	merged[types] = mergeList(shown[types], selected, newer[types])

	headers := option.Headers.Name()
	linesIn := func(form url.Values) []string { return filledLines(form.Get(headers)) }
	lines := mergeList(linesIn(shown), linesIn(typed), linesIn(newer))
	merged.Set(headers, strings.Join(lines, "\n"))

	// Each of these options spans several fields or lines, so it is taken whole: as typed if edited, or else the newer
	// value.
	whole := []string{
		option.Filters.Name(), option.OAuth2.Name(), option.ClientCertificate.Name(),
		option.Message.Name(), option.Template.Name(),
	}
	for _, name := range slices.AppendSeq(whole, maps.Keys(option.FieldsOf(newer, recipe.AnswerField))) {
		source := typed
		if !views.IsEdited(typed, shown, name) {
			source = newer
		}
		maps.Copy(merged, option.FieldsOf(source, name))
	}
	merged[recipe.NameField] = typed[recipe.NameField]
	merged[option.WhenAlso] = mergeList(shown[option.WhenAlso], typed[option.WhenAlso], newer[option.WhenAlso])
	merged.Set(option.When, mergeWhen(shown, typed, newer))
	return merged
}

// mergeWhen returns the answer to when to send under which the merged form still shows what was edited.
func mergeWhen(shown, typed, newer url.Values) string {
	isEdited := func(name string) bool { return views.IsEdited(typed, shown, name) }
	if slices.ContainsFunc([]string{option.When, option.EventTypes.Name(), option.Filters.Name()}, isEdited) {
		return typed.Get(option.When)
	}
	return newer.Get(option.When)
}
