package dashboard

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/destination/format"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Beside the values that it was filled with, the form's seal holds
// each option's version, and how many deliveries its question was about.
const (
	shownVersionPrefix = "version."
	shownMoveCount     = "move.count"
)

func destinationForm(page views.DestinationFormPage) formPage {
	return func(f views.Form) templ.Component { return views.DestinationForm(page, f) }
}

// blankFormPage is the page of a new destination. Its recent events suggest fields, and tell what a typed value means.
func (d *Dashboard) blankFormPage(v *visit) (views.DestinationFormPage, error) {
	recent, err := d.Service.LatestEvents(v.ctx, v.actor)
	return views.DestinationFormPage{
		Catalog: v.frame.Catalog, Recent: recent, Fields: shape.Learn(v.frame.Catalog, recent...),
	}, err
}

// knownFields returns the fields that the form goes by, so that other pages word a value as it was typed there.
func (d *Dashboard) knownFields(v *visit) (shape.Fields, error) {
	page, err := d.blankFormPage(v)
	return page.Fields, err
}

func (d *Dashboard) newDestinationForm(v *visit) error {
	page, err := d.blankFormPage(v)
	if err != nil {
		return err
	}
	initial := url.Values{option.CatchUp.Name(): {"1"}, option.Format.Name(): {string(model.FormatEvent)}}
	return d.showForm(v, destinationForm(page), views.Form{Values: initial, Shown: initial})
}

// showPreview answers a form that was sent only to see what its filters would let through.
func (v *visit) showPreview(page views.DestinationFormPage) error {
	v.didNothing = true
	return v.show(views.DestinationForm(page, views.Form{Values: v.form, Shown: v.shown}))
}

func (d *Dashboard) createDestination(v *visit) error {
	page, err := d.blankFormPage(v)
	if err != nil {
		return err
	}
	if v.form.Has(views.PreviewField) {
		return v.showPreview(page)
	}
	edits := option.FromForm(v.form, text.Typing(v.ctx, page.Fields))
	created, err := d.Service.CreateDestination(v.ctx, v.actor, edits...)
	switch {
	case err != nil:
		return v.showAgain(err, destinationForm(page))
	case !format.Of(created.Format).HasSecret:
		return v.done(views.DestinationPath(created.ID)+"/test", text.ChatCreated)
	}
	return v.done(views.DestinationPath(created.ID)+"/secret", text.DestinationCreated)
}

// savedDestination is the destination in the path, with its options as the form shows them.
type savedDestination struct {
	model.Destination
	values  url.Values
	version delivery.OptionsVersion
}

func (d *Dashboard) savedDestination(v *visit, fields shape.Fields) (savedDestination, error) {
	destination, err := d.Service.Destination(v.ctx, v.actor, v.id())
	if err != nil {
		return savedDestination{}, err
	}
	options, err := d.Service.Options(v.actor, destination)
	if err != nil {
		return savedDestination{}, err
	}
	maps.Copy(options.Form, option.SpellFilters(filter.Load(destination.Filters), text.Typing(v.ctx, fields)))
	version, err := d.Service.OptionsVersion(v.actor, destination)
	return savedDestination{Destination: destination, values: options.Form, version: version}, err
}

func (s savedDestination) shown() url.Values {
	shown := maps.Clone(s.values)
	for name, digest := range s.version {
		shown.Set(shownVersionPrefix+name, digest)
	}
	return shown
}

// shownVersion returns the version of the options that the form showed, or nil if it does not say.
func (v *visit) shownVersion() delivery.OptionsVersion {
	if !v.shown.Has(shownVersionPrefix + option.URL.Name()) {
		return nil
	}
	version := delivery.OptionsVersion{}
	for _, name := range option.Names() {
		version[name] = v.shown.Get(shownVersionPrefix + name)
	}
	return version
}

// editPage still gives a page if the destination is gone, on which to keep what was typed.
func (d *Dashboard) editPage(v *visit) (views.DestinationFormPage, error) {
	page, err := d.blankFormPage(v)
	if err != nil {
		return page, err
	}
	page.ID = v.id()
	destination, err := d.Service.Destination(v.ctx, v.actor, v.id())
	if errors.Is(err, model.ErrNotFound) {
		return page, nil
	}
	if err != nil {
		return page, err
	}
	page.Filters = filter.Load(destination.Filters)
	page.Certificate, err = d.Service.ClientCertificate(v.actor, destination)
	return page, err
}

func (d *Dashboard) editDestinationForm(v *visit) error {
	page, err := d.editPage(v)
	if err != nil {
		return err
	}
	saved, err := d.savedDestination(v, page.Fields)
	if err != nil {
		return err
	}
	page.ToCatchUp, err = d.Service.ToCatchUp(v.ctx, v.actor, saved.Destination)
	if err != nil {
		return err
	}
	return d.showForm(v, destinationForm(page), views.Form{Values: saved.values, Shown: saved.shown()})
}

// editDestination asks before earlier events or saved headers go to another host.
func (d *Dashboard) editDestination(v *visit) error {
	page, err := d.editPage(v)
	if err != nil {
		return err
	}
	if v.form.Has(views.PreviewField) {
		return v.showPreview(page)
	}
	edits := option.FromForm(v.form, text.Typing(v.ctx, page.Fields))
	move, err := d.previewMove(v, edits)
	if err != nil || !v.hasAnswered(move) {
		return d.showEditAgain(v, page, move, err)
	}
	review := delivery.Review{
		Version:      v.shownVersion(),
		Backlog:      delivery.Backlog(v.form.Get(views.MoveChoiceField)),
		SkipsOnly:    v.waitingToSkip(),
		SavedHeaders: v.headersChoice(move),
	}
	// The question also counted deliveries that have failed for good, and so do not wait.
	hasGrown := review.SkipsOnly != nil && int64(move.Deliveries) > v.shownNumber(shownMoveCount)
	if review.Backlog == delivery.SkipBacklog && hasGrown {
		return d.showEditAgain(v, page, move, model.ErrMoreWaiting)
	}
	if _, err := d.Service.SaveDestination(v.ctx, v.actor, v.id(), review, edits...); err != nil {
		return d.showEditAgain(v, page, move, err)
	}
	return v.done(views.DestinationPath(v.id()), text.Saved)
}

func (d *Dashboard) previewMove(v *visit, edits []option.Edit) (views.MoveQuestion, error) {
	move, err := d.Service.PreviewMove(v.ctx, v.actor, v.id(), edits...)
	question := views.MoveQuestion{Host: move.Host, Deliveries: move.Deliveries}
	if err != nil {
		return question, err
	}
	headers, err := d.Service.PreviewMovedHeaders(v.ctx, v.actor, v.id(), edits...)
	if len(headers.Names) > 0 {
		question.Host = headers.Host
		question.Headers = headers.Names
	}
	return question, err
}

// hasAnswered holds if there is nothing to ask. An answer counts only for the host that it was given for.
func (v *visit) hasAnswered(move views.MoveQuestion) bool {
	if move.Host == "" {
		return true
	}
	answersBacklog := move.Deliveries == 0 || v.form.Has(views.MoveChoiceField) || v.seal == nil
	headerChoices := []delivery.HeadersChoice{delivery.SendHeaders, delivery.DropHeaders}
	answersHeaders := len(move.Headers) == 0 || slices.Contains(headerChoices, v.headersChoice(move))
	return move.Host == v.form.Get(views.MoveHostField) && answersBacklog && answersHeaders
}

// headersChoice is empty unless the question was asked.
func (v *visit) headersChoice(move views.MoveQuestion) delivery.HeadersChoice {
	if len(move.Headers) == 0 {
		return ""
	}
	return delivery.HeadersChoice(v.form.Get(views.MoveHeadersField))
}

// showEditAgain brings the form back with a refusal or, if that is nil, with the question about a move.
// A change by someone else comes before either, as it may well be their cause.
func (d *Dashboard) showEditAgain(
	v *visit, page views.DestinationFormPage, move views.MoveQuestion, refusal error,
) error {
	if refusal != nil && !isOutOfDate(refusal) && !moreAreWaiting(refusal) && mayHaveActed(refusal) {
		return v.showAgain(refusal, destinationForm(page))
	}
	saved, err := d.savedDestination(v, page.Fields)
	seen := v.shownVersion()
	switch {
	case errors.Is(err, model.ErrNotFound) && seen != nil:
		return v.showDeleted(destinationForm(page))
	case err != nil:
		return err
	case isOutOfDate(refusal), seen != nil && len(saved.version.ChangedSince(seen)) > 0:
		merged := views.Form{Values: mergeOptions(v.shown, v.form, saved.values), Shown: saved.shown()}
		changes := views.OptionChanges(v.ctx, saved.version.ChangedSince(seen), v.shown, saved.values)
		return v.showOutOfDate(destinationForm(page), merged, text.ChangedMeanwhile, changes...)
	case refusal != nil && !moreAreWaiting(refusal):
		return v.showAgain(refusal, destinationForm(page))
	}

	waiting, err := d.Service.Waiting(v.ctx, v.actor, saved.Destination)
	if err != nil {
		return err
	}
	form := views.Form{Values: v.form, Shown: saved.shown()}
	maps.Copy(form.Shown, showingWaiting(waiting))
	form.Shown.Set(shownMoveCount, strconv.Itoa(move.Deliveries))
	page.Move = move
	if refusal != nil {
		return v.showOutOfDate(destinationForm(page), form, text.MoreAreWaiting)
	}
	v.didNothing = true
	return v.show(views.DestinationForm(page, form))
}

// mergeOptions is mergeFields for the form of a destination, whose event types and headers are sets.
func mergeOptions(shown, typed, newer url.Values) url.Values {
	merged := mergeFields(shown, typed, newer)

	types := option.EventTypes.Name()
	// A box that is ticked only because its wildcard is would otherwise outlive that wildcard's removal.
	ticked := slices.DeleteFunc(slices.Clone(typed[types]), func(pattern string) bool {
		isCovered := func(wide string) bool {
			return wide != pattern && model.Patterns{wide}.Match(pattern) && slices.Contains(typed[types], wide)
		}
		return slices.ContainsFunc(shown[types], isCovered)
	})
	merged[types] = mergeList(shown[types], ticked, newer[types])

	headers := option.Headers.Name()
	linesIn := func(form url.Values) []string { return filledLines(form.Get(headers)) }
	lines := mergeList(linesIn(shown), linesIn(typed), linesIn(newer))
	merged.Set(headers, strings.Join(lines, "\n"))

	// The fields of these belong together, so each is kept whole as it was typed, or else replaced whole.
	for _, name := range []string{option.Filters.Name(), option.OAuth2.Name(), option.ClientCertificate.Name()} {
		source := typed
		if !views.IsEdited(typed, shown, name) {
			source = newer
		}
		maps.Copy(merged, option.FieldsOf(source, name))
	}
	return merged
}
