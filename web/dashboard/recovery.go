package dashboard

import (
	"net/url"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// selection comes from the address, for the count and for the start alike.
func (v *visit) selection() (model.Selection, error) {
	period, err := v.period()
	return model.Selection{
		Kind:     model.RecoverOwed,
		Period:   period,
		Retrying: v.QueryParam("retrying") != "",
		Dropped:  v.QueryParam("dropped") != "",
		Missed:   v.QueryParam("missed") != "",
	}, err
}

// selectionIn returns the fields of the recover page that are filled in, as a query.
func selectionIn(values url.Values) string {
	selection := url.Values{}
	for _, name := range views.SelectionFields {
		if value := values.Get(name); value != "" {
			selection.Set(name, value)
		}
	}
	return selection.Encode()
}

func (d *Dashboard) recoverForm(v *visit) error {
	destination, err := d.Service.Destination(v.ctx, v.actor, v.id())
	if err != nil {
		return err
	}
	form := views.Form{Values: v.QueryParams()}
	selection, err := v.selection()
	if err != nil {
		form.Problems = problem.All(err)
		return v.show(views.Recover(destination, form, model.Recoverable{}))
	}
	// The page opens with a quick count, and asks for the whole one if that was cut short.
	quick := v.QueryParam("count") == ""
	counts, err := d.Service.CountRecoverable(v.ctx, v.actor, destination, selection, quick)
	if err != nil {
		return err
	}
	return v.show(views.Recover(destination, form, counts))
}

func (d *Dashboard) startRecovery(v *visit) error {
	onScreen := selectionIn(v.form)
	countPage := views.DestinationPath(v.id()) + "/recover?" + onScreen
	asksForCount := v.form.Has(views.RecountField)
	hasChanged := onScreen != selectionIn(v.QueryParams())
	v.didNothing = asksForCount || hasChanged
	switch {
	case asksForCount:
		return v.redirect(countPage)
	case hasChanged:
		return v.done(countPage, text.CountedAgain)
	}
	selection, err := v.selection()
	if err != nil {
		return err
	}
	return d.beginRecovery(v, selection)
}

func (d *Dashboard) resendChallenged(v *visit) error {
	return d.beginRecovery(v, model.Selection{Kind: model.RecoverChallenged})
}

func (d *Dashboard) beginRecovery(v *visit, selection model.Selection) error {
	selection.Counted = int(v.shownNumber(views.CountedField))
	selection.CountedAt = model.Millis(v.shownNumber(views.CountedAtField))
	if _, err := d.Service.Recover(v.ctx, v.actor, v.id(), selection); err != nil {
		return err
	}
	return v.done(views.DestinationPath(v.id()), text.RecoveryStarted)
}

func (d *Dashboard) cancelRecovery(v *visit) error {
	if _, err := d.Service.CancelRecovery(v.ctx, v.actor, v.id(), v.Param("recovery")); err != nil {
		return err
	}
	return v.done(v.back(views.DestinationPath(v.id())), text.RecoveryCancelled)
}
