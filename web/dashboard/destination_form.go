package dashboard

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) destinationForm(id string) func(views.Form) templ.Component {
	return func(f views.Form) templ.Component { return views.DestinationForm(id, f, d.Service.Catalog) }
}

func (d *Dashboard) newDestinationForm(v *visit) error {
	return v.show(d.destinationForm("")(views.Form{}))
}

func (d *Dashboard) editDestinationForm(v *visit) error {
	to, err := d.named(v)
	if err != nil {
		return err
	}
	credentials, err := d.Service.Credentials(to)
	if err != nil {
		return err
	}
	values := url.Values{"url": {to.URL}, "description": {to.Description}, "event_types": to.EventTypes, "headers": {credentials.Headers.Masked().Lines()}}
	if to.RateLimit != 0 {
		values.Set("rate_limit", formatRate(to.RateLimit))
	}
	if to.StandardWebhooks {
		values.Set("standard_webhooks", "1")
	}
	return v.show(d.destinationForm(to.ID)(views.Form{Values: values}))
}

func (d *Dashboard) createDestination(v *visit) error {
	var to model.Destination
	fields, err := destinationFields(v.form)
	if err == nil {
		to, err = d.Service.CreateDestination(v.ctx, v.by, fields)
	}
	if err != nil {
		return v.showAgain(err, d.destinationForm(""))
	}
	return v.done(views.DestinationPath(to.ID)+"/secret", text.DestinationCreated)
}

func (d *Dashboard) editDestination(v *visit) error {
	fields, err := destinationFields(v.form)
	if err == nil {
		_, err = d.Service.EditDestination(v.ctx, v.by, v.id(), fields)
	}
	if err != nil {
		return v.showAgain(err, d.destinationForm(v.id()))
	}
	return v.done(views.DestinationPath(v.id()), text.Saved)
}

func destinationFields(form url.Values) (delivery.DestinationFields, error) {
	headers, headersErr := endpoint.ParseHeaders(form.Get("headers"))
	rate, rateErr := parseRate(input.Trim(form.Get("rate_limit")))
	return delivery.DestinationFields{
		URL: new(form.Get("url")), Description: new(form.Get("description")), EventTypes: new(widest(form["event_types"])),
		Headers: &headers, RateLimit: rate, NoRateLimit: rate == nil, StandardWebhooks: new(form.Get("standard_webhooks") != ""),
	}, errors.Join(headersErr, rateErr)
}

// "1.000" is a thousand in Brazil and one in English.
var ambiguousNumber = regexp.MustCompile(`^[1-9][0-9]{0,2}[.,][0-9]{3}$`)

// formatRate writes a rate so that parseRate takes it back.
func formatRate(rate float64) string {
	text := strconv.FormatFloat(rate, 'f', -1, 64)
	if ambiguousNumber.MatchString(text) {
		return text + "0"
	}
	return text
}

// parseRate takes a decimal comma or point. A blank is no limit.
func parseRate(typed string) (*float64, error) {
	if typed == "" {
		return nil, nil
	}
	if ambiguousNumber.MatchString(typed) {
		return nil, problem.AmbiguousNumber.At("rate_limit", typed)
	}
	rate, err := strconv.ParseFloat(strings.Replace(typed, ",", ".", 1), 64)
	if err != nil {
		return nil, problem.OutOfRange.At("rate_limit", delivery.MinRateLimit, delivery.MaxRateLimit)
	}
	return &rate, nil
}

// widest drops the boxes that are ticked only because a wildcard above them is.
func widest(ticked []string) []string {
	const mostBoxes = 2000 // more cannot come from the form, and would cost quadratic time
	ticked = ticked[:min(len(ticked), mostBoxes)]
	return slices.DeleteFunc(slices.Clone(ticked), func(pattern string) bool {
		return slices.ContainsFunc(ticked, func(other string) bool { return other != pattern && model.Patterns{other}.Match(pattern) })
	})
}
