package dashboard

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/destination/recipe"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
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

// savedDestination is the destination in the path, with its options as the form shows them.
type savedDestination struct {
	model.Destination
	values url.Values
	// subscription leaves out the conditions that a recipe adds by itself.
	subscription model.Subscription
	version      delivery.OptionsVersion
}

func (d *Dashboard) savedDestination(c *pageContext, page views.DestinationFormPage) (savedDestination, error) {
	destination, err := d.Service.Destination(c.ctx, c.actor, c.id())
	if err != nil {
		return savedDestination{}, err
	}
	options, err := d.Service.Options(c.actor, destination)
	if err != nil {
		return savedDestination{}, err
	}
	saved := savedDestination{Destination: destination, values: options.Form, subscription: destination.Subscription()}
	vocabulary := c.vocabulary(page.Fields, destination.EventTypes)
	if answers := page.Recipes.Match(options.JSON); answers != nil && c.QueryParam(views.AllOptionsParameter) == "" {
		maps.Copy(saved.values, answers)
		added := option.RecipientConditions(destination.Recipient, vocabulary.Kinds)
		saved.subscription.Filters = filter.Load(destination.Filters).Without(added).Stored()
	}
	maps.Copy(saved.values, option.EncodeWhen(saved.subscription, text.ValueCodec(c.ctx, page.Fields), page.Catalog))
	matched := page.Recipes.Find(saved.values.Get(recipe.NameField))
	saved.values = relabel(saved.values, matched, vocabulary, vocabulary.Abbreviate)
	saved.version, err = d.Service.OptionsVersion(c.actor, destination)
	return saved, err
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

// editPage returns the edit page and what is saved. For a deleted destination it returns the page with
// model.ErrNotFound, so that typed values are not lost.
func (d *Dashboard) editPage(c *pageContext) (views.DestinationFormPage, savedDestination, error) {
	page, err := d.blankFormPage(c)
	if err != nil {
		return page, savedDestination{}, err
	}
	page.ID = c.id()
	saved, err := d.savedDestination(c, page)
	if err != nil {
		return page, saved, err
	}
	page.Saved = saved.subscription
	page.ScriptSecret = c.scriptSecret(page.ID, saved.version[option.Template.Name()])
	page.Certificate, err = d.Service.ClientCertificate(c.actor, saved.Destination)
	return page, saved, err
}

func (d *Dashboard) editDestinationForm(c *pageContext) error {
	page, saved, err := d.editPage(c)
	if err != nil {
		return err
	}
	outlook, err := d.Service.Outlook(c.ctx, c.actor, saved.Destination)
	if err != nil {
		return err
	}
	page.CatchUp = outlook.CatchUp
	return d.showForm(c, d.destinationForm(c, page), views.Form{Values: saved.values, Shown: saved.shown()})
}

// editDestination saves the form. It asks for confirmation before earlier events or saved headers go to another host.
func (d *Dashboard) editDestination(c *pageContext) error {
	page, _, err := d.editPage(c)
	if err != nil && !errors.Is(err, model.ErrNotFound) {
		return err
	}
	if c.asksOnlyToSee() {
		return d.showUnsaved(c, page)
	}
	if page, err = d.withForm(c, page, c.form); err != nil {
		return err
	}
	edits, err := c.editsIn(page, c.form)
	if err != nil {
		return d.showEditAgain(c, page, views.MoveQuestion{}, err)
	}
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
		return c.showFormErrors(refusal, d.destinationForm(c, page))
	}
	saved, err := d.savedDestination(c, page)
	seen := c.shownVersion()
	switch {
	case errors.Is(err, model.ErrNotFound):
		return c.showDeleted(d.destinationForm(c, page))
	case err != nil:
		return err
	case isOutOfDate(refusal), len(saved.version.ChangedSince(seen)) > 0:
		page.Warnings = views.Warnings{} // They were about the form as it was before the merge.
		merged := views.Form{
			Values: mergeOptions(c.shown, c.form, saved.values, c.frame.Catalog.OptIn), Shown: saved.shown(),
		}
		changes := views.OptionChanges(c.ctx, saved.version.ChangedSince(seen), c.shown, saved.values)
		return c.showOutOfDate(d.destinationForm(c, page), merged, text.ChangedMeanwhile, changes...)
	case refusal != nil && !isMoreWaiting(refusal):
		return c.showFormErrors(refusal, d.destinationForm(c, page))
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
		return c.showOutOfDate(d.destinationForm(c, page), form, text.MoreAreWaiting)
	}
	c.didNothing = true
	return c.show(d.destinationForm(c, page)(form))
}
