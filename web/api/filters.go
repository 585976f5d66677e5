package api

import (
	"errors"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// maxCombinations bounds the work of one page, which reads each combination of values separately.
const maxCombinations = 200

// alternatives turns a query into filters that each have one value for each parameter.
// A row is listed if it matches any of them, so a parameter that is given twice means either value.
type alternatives[Filter any] struct {
	call    *call
	filters []Filter
	err     error
}

// alternativesOf returns alternatives that start from one filter, which holds the conditions they all share.
func alternativesOf[Filter any](c *call, shared Filter) *alternatives[Filter] {
	return &alternatives[Filter]{call: c, filters: []Filter{shared}}
}

// read combines each filter so far with each value of a parameter. set stores one value in a filter.
func (a *alternatives[Filter]) read(name string, set func(filter *Filter, value string) error) {
	values := a.call.values(name)
	if len(values) == 0 {
		return
	}
	if len(a.filters)*len(values) > maxCombinations {
		a.err = errors.Join(a.err, problem.TooManyValues.At(name, maxCombinations))
		return
	}
	var combined []Filter
	for _, value := range values {
		for _, filter := range a.filters {
			if err := set(&filter, value); err != nil {
				a.err = errors.Join(a.err, err)
				return
			}
			combined = append(combined, filter)
		}
	}
	a.filters = combined
}

// readText combines the filters with the values of a free-text parameter, which needs no validation.
func (a *alternatives[Filter]) readText(name string, field func(*Filter) *string) {
	a.read(name, func(filter *Filter, value string) error {
		*field(filter) = value
		return nil
	})
}

// values returns the distinct values of a parameter. An empty one counts as not given.
func (c *call) values(name string) []string {
	sorted := slices.Sorted(slices.Values(c.QueryParams()[name]))
	return slices.DeleteFunc(slices.Compact(sorted), func(value string) bool { return value == "" })
}

// period reads since and until. Of several values for one end, the one that gives the widest period counts.
func (c *call) period() (model.Period, error) {
	var period model.Period
	for _, raw := range c.values("since") {
		since, err := parsePeriodBound("since", raw)
		if err != nil {
			return model.Period{}, err
		}
		period.Since = model.Earliest(period.Since, since)
	}
	for _, raw := range c.values("until") {
		until, err := parsePeriodBound("until", raw)
		if err != nil {
			return model.Period{}, err
		}
		period.Until = max(period.Until, until)
	}
	if period.EndsBeforeItStarts() {
		return model.Period{}, problem.BadPeriod.At("until")
	}
	return period, nil
}

func (a *api) checkType(c *call, name string) error {
	if _, known := a.Service.CatalogOf(c.actor).Type(name); !known {
		return problem.UnknownType.At("type", name)
	}
	return nil
}
