package option

import (
	"net/url"

	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
)

// The columns of the rows in which filters are typed.
const (
	FilterField = "filters.field"
	FilterOp    = "filters.op"
	FilterValue = "filters.value"
)

// Filters narrow the events of the subscribed types.
var Filters = Option[filter.Conditions]{
	name: "filters",
	codec: codec[filter.Conditions]{
		decodeJSON: filter.Parse,
		parseForm:  filtersIn,
		encodeForm: func(_ string, all filter.Conditions) url.Values { return encodeFilters(all, shape.Codec{}) },
	},
	get: func(s Settings) filter.Conditions { return filter.Load(s.Filters) },
	set: func(s *Settings, all filter.Conditions, rules Rules) error {
		if err := all.Check("filters", rules.Catalog, filter.Load(s.Filters)); err != nil {
			return err
		}
		s.Filters = all.Stored()
		return nil
	},
}

// FilterRows returns the rows of a form in which something is typed.
func FilterRows(form url.Values) []filter.Row {
	return filter.FilledRows(form[FilterField], form[FilterOp], form[FilterValue])
}

// encodeFilters returns a form's rows for conditions.
func encodeFilters(all filter.Conditions, typing shape.Codec) url.Values {
	form := url.Values{FilterField: nil, FilterOp: nil, FilterValue: nil}
	for _, group := range all.Grouped() {
		row := filter.RowOf(group, typing)
		form.Add(FilterField, row.Field)
		form.Add(FilterOp, string(row.Op))
		form.Add(FilterValue, row.Value)
	}
	return form
}
