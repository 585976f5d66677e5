package views

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/option"
	"github.com/arauto-webhooks/arauto/views/text"
)

// everydayOptions are the three questions of the form. All other options are folded away.
var everydayOptions = []string{option.URL.Name(), option.Description.Name(), option.EventTypes.Name()}

// switchOptions are those that the form has a checkbox for.
var switchOptions = []string{option.CatchUp.Name(), option.StandardWebhooks.Name()}

// needsAdvancedPanel reports whether the folded options must be open for a problem, or something typed, to be seen.
func needsAdvancedPanel(f Form) bool {
	for _, name := range option.Names() {
		isEdited := f.Shown != nil && !slices.Equal(strings.Fields(f.Get(name)), strings.Fields(f.Shown.Get(name)))
		if !slices.Contains(everydayOptions, name) && (isEdited || f.hasProblemAt(name)) {
			return true
		}
	}
	return false
}

// OptionChanges words the saved values of the named options, which differ from those that a form showed.
func OptionChanges(ctx context.Context, names []string, shown, saved url.Values) []Change {
	changes := make([]Change, len(names))
	for i, name := range names {
		now := strings.TrimSpace(strings.Join(saved[name], ", "))
		isSwitch := slices.Contains(switchOptions, name)
		switch {
		case isSwitch && now == "":
			now = text.ValueOff.In(ctx)
		case isSwitch:
			now = text.ValueOn.In(ctx)
		case now == "":
			now = text.ValueBlank.In(ctx)
		case slices.Equal(saved[name], shown[name]):
			now = text.HiddenValueChanged.In(ctx, now)
		}
		changes[i] = Change{Field: text.OptionNames[name].In(ctx), Now: now}
	}
	return changes
}
