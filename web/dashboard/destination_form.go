package dashboard

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/destination/format"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Besides the form's initial values, its token holds each option's version, and the number of deliveries that the
// confirmation of a move to another host counted.
const (
	shownVersionPrefix = "version."
	shownMoveCount     = "move.count"
)

func destinationForm(page views.DestinationFormPage) formPage {
	return func(f views.Form) templ.Component { return views.DestinationForm(page, f) }
}

// blankFormPage returns a new destination's page. Recent events supply field suggestions and the fields' types.
func (d *Dashboard) blankFormPage(c *pageContext) (views.DestinationFormPage, error) {
	recent, err := d.Service.LatestEvents(c.ctx, c.actor)
	return views.DestinationFormPage{
		Catalog: c.frame.Catalog, Recent: recent, Fields: shape.Infer(c.frame.Catalog, recent...),
	}, err
}

// knownFields returns the fields that the destination form uses, so that other pages format a value as it does.
func (d *Dashboard) knownFields(c *pageContext) (shape.Fields, error) {
	page, err := d.blankFormPage(c)
	return page.Fields, err
}

func (d *Dashboard) newDestinationForm(c *pageContext) error {
	page, err := d.blankFormPage(c)
	if err != nil {
		return err
	}
	initial := url.Values{option.CatchUp.Name(): {"1"}, option.Format.Name(): {string(model.FormatEvent)}}
	return d.showForm(c, destinationForm(page), views.Form{Values: initial, Shown: initial})
}

// showUnsaved shows the form again as it was typed, with a preview of its filters or a question.
func (c *pageContext) showUnsaved(page views.DestinationFormPage) error {
	c.didNothing = true
	return c.show(views.DestinationForm(page, views.Form{Values: c.form, Shown: c.shown}))
}

func (d *Dashboard) createDestination(c *pageContext) error {
	page, err := d.blankFormPage(c)
	if err != nil {
		return err
	}
	if c.form.Has(views.PreviewField) {
		return c.showUnsaved(page)
	}
	edits := option.FromForm(c.form, text.ValueCodec(c.ctx, page.Fields))
	duplicate, err := d.Service.FindDuplicate(c.ctx, c.actor, edits...)
	if err != nil {
		return c.showFormErrors(err, destinationForm(page))
	}
	if page.Warnings = c.unconfirmedWarnings(page, duplicate); !page.Warnings.IsEmpty() {
		return c.showUnsaved(page)
	}
	created, err := d.Service.CreateDestination(c.ctx, c.actor, edits...)
	switch {
	case err != nil:
		return c.showFormErrors(err, destinationForm(page))
	case !format.Of(created.Format).HasSecret:
		return c.done(views.DestinationPath(created.ID)+"/test", text.ChatCreated)
	}
	return c.done(views.DestinationPath(created.ID)+"/secret", text.DestinationCreated)
}

// savedDestination is the destination in the path, with its options as the form shows them.
type savedDestination struct {
	model.Destination
	values  url.Values
	version delivery.OptionsVersion
}

func (d *Dashboard) savedDestination(c *pageContext, fields shape.Fields) (savedDestination, error) {
	destination, err := d.Service.Destination(c.ctx, c.actor, c.id())
	if err != nil {
		return savedDestination{}, err
	}
	options, err := d.Service.Options(c.actor, destination)
	if err != nil {
		return savedDestination{}, err
	}
	typing := text.ValueCodec(c.ctx, fields)
	maps.Copy(options.Form, option.EncodeWhen(destination.Subscription(), typing, c.frame.Catalog))
	version, err := d.Service.OptionsVersion(c.actor, destination)
	return savedDestination{Destination: destination, values: options.Form, version: version}, err
}

func (s savedDestination) shown() url.Values {
	shown := maps.Clone(s.values)
	for name, digest := range s.version {
		shown.Set(shownVersionPrefix+name, digest)
	}
	return shown
}

// shownVersion returns the version of the options that the form showed.
func (c *pageContext) shownVersion() delivery.OptionsVersion {
	version := delivery.OptionsVersion{}
	for _, name := range option.Names() {
		version[name] = c.shown.Get(shownVersionPrefix + name)
	}
	return version
}

// editPage returns the edit page. It does so even for a deleted destination, so that typed values are not lost.
func (d *Dashboard) editPage(c *pageContext) (views.DestinationFormPage, error) {
	page, err := d.blankFormPage(c)
	if err != nil {
		return page, err
	}
	page.ID = c.id()
	destination, err := d.Service.Destination(c.ctx, c.actor, c.id())
	if errors.Is(err, model.ErrNotFound) {
		return page, nil
	}
	if err != nil {
		return page, err
	}
	page.Saved = destination.Subscription()
	page.Certificate, err = d.Service.ClientCertificate(c.actor, destination)
	return page, err
}

func (d *Dashboard) editDestinationForm(c *pageContext) error {
	page, err := d.editPage(c)
	if err != nil {
		return err
	}
	saved, err := d.savedDestination(c, page.Fields)
	if err != nil {
		return err
	}
	outlook, err := d.Service.Outlook(c.ctx, c.actor, saved.Destination)
	if err != nil {
		return err
	}
	page.CatchUp = outlook.CatchUp
	return d.showForm(c, destinationForm(page), views.Form{Values: saved.values, Shown: saved.shown()})
}

// editDestination saves the form. It asks for confirmation before earlier events or saved headers go to another host.
func (d *Dashboard) editDestination(c *pageContext) error {
	page, err := d.editPage(c)
	if err != nil {
		return err
	}
	if c.form.Has(views.PreviewField) {
		return c.showUnsaved(page)
	}
	edits := option.FromForm(c.form, text.ValueCodec(c.ctx, page.Fields))
	move, err := d.previewMove(c, edits)
	if err != nil {
		return d.showEditAgain(c, page, move, err)
	}
	if page.Warnings = c.unconfirmedWarnings(page, nil); !page.Warnings.IsEmpty() {
		return d.showEditAgain(c, page, views.MoveQuestion{}, nil)
	}
	if !c.isMoveConfirmed(move) {
		return d.showEditAgain(c, page, move, nil)
	}
	review := delivery.EditPreconditions{
		Version:      c.shownVersion(),
		Backlog:      delivery.Backlog(c.form.Get(views.MoveChoiceField)),
		SkipsOnly:    c.waitingToSkip(),
		SavedHeaders: c.headersChoice(move),
	}
	// The confirmation also counted failed deliveries, which the snapshot of waiting deliveries does not cover.
	hasGrown := review.SkipsOnly != nil && int64(move.Deliveries) > c.shownNumber(shownMoveCount)
	if review.Backlog == delivery.SkipBacklog && hasGrown {
		return d.showEditAgain(c, page, move, model.ErrBacklogGrew)
	}
	if _, err := d.Service.SaveDestination(c.ctx, c.actor, c.id(), review, edits...); err != nil {
		return d.showEditAgain(c, page, move, err)
	}
	return c.done(views.DestinationPath(c.id()), text.Saved)
}

func (d *Dashboard) previewMove(c *pageContext, edits []option.Edit) (views.MoveQuestion, error) {
	move, err := d.Service.PreviewMove(c.ctx, c.actor, c.id(), edits...)
	question := views.MoveQuestion{Host: move.Host, Deliveries: move.Deliveries}
	if err != nil {
		return question, err
	}
	headers, err := d.Service.PreviewMovedHeaders(c.ctx, c.actor, c.id(), edits...)
	if len(headers.Names) > 0 {
		question.Host = headers.Host
		question.Headers = headers.Names
	}
	return question, err
}

// isMoveConfirmed reports whether the form confirms a move to this very host, or there is no move to confirm.
func (c *pageContext) isMoveConfirmed(move views.MoveQuestion) bool {
	if move.Host == "" {
		return true
	}
	hasBacklogChoice := move.Deliveries == 0 || c.form.Has(views.MoveChoiceField)
	headerChoices := []delivery.HeadersChoice{delivery.SendHeaders, delivery.DropHeaders}
	hasHeadersChoice := len(move.Headers) == 0 || slices.Contains(headerChoices, c.headersChoice(move))
	return move.Host == c.form.Get(views.MoveHostField) && hasBacklogChoice && hasHeadersChoice
}

// headersChoice returns the owner's choice about the saved headers, or "" if the move affects none.
func (c *pageContext) headersChoice(move views.MoveQuestion) delivery.HeadersChoice {
	if len(move.Headers) == 0 {
		return ""
	}
	return delivery.HeadersChoice(c.form.Get(views.MoveHeadersField))
}

// showEditAgain renders the form again with the error in refusal or, if that is nil, with its warnings or the
// confirmation of a move. A concurrent edit by someone else is reported instead, because it may be the cause of either.
func (d *Dashboard) showEditAgain(
	c *pageContext, page views.DestinationFormPage, move views.MoveQuestion, refusal error,
) error {
	if refusal != nil && !isOutOfDate(refusal) && !isMoreWaiting(refusal) && mayHaveActed(refusal) {
		return c.showFormErrors(refusal, destinationForm(page))
	}
	saved, err := d.savedDestination(c, page.Fields)
	seen := c.shownVersion()
	switch {
	case errors.Is(err, model.ErrNotFound):
		return c.showDeleted(destinationForm(page))
	case err != nil:
		return err
	case isOutOfDate(refusal), len(saved.version.ChangedSince(seen)) > 0:
		page.Warnings = views.Warnings{} // They were about the form as it was before the merge.
		merged := views.Form{Values: mergeOptions(c.shown, c.form, saved.values), Shown: saved.shown()}
		changes := views.OptionChanges(c.ctx, saved.version.ChangedSince(seen), c.shown, saved.values)
		return c.showOutOfDate(destinationForm(page), merged, text.ChangedMeanwhile, changes...)
	case refusal != nil && !isMoreWaiting(refusal):
		return c.showFormErrors(refusal, destinationForm(page))
	}

	waiting, err := d.Service.BacklogSnapshot(c.ctx, c.actor, saved.Destination)
	if err != nil {
		return err
	}
	form := views.Form{Values: c.form, Shown: saved.shown()}
	maps.Copy(form.Shown, shownBacklogValues(waiting))
	form.Shown.Set(shownMoveCount, strconv.Itoa(move.Deliveries))
	page.Move = move
	if refusal != nil {
		return c.showOutOfDate(destinationForm(page), form, text.MoreAreWaiting)
	}
	c.didNothing = true
	return c.show(views.DestinationForm(page, form))
}
