// Package chat writes the messages that Slack and Discord are sent in an event's place.
package chat

import (
	"context"
	"net/url"
	"regexp"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// The lengths of a message's parts, in characters. With every one escaped, they still keep
// within both services' limits.
const (
	maxHeadline = 200
	maxSubject  = 380
	maxLink     = 600
)

// Site is the installation that messages lead to.
type Site struct {
	PublicURL string
	// PortalURL is the platform's page that makes a portal link, or nil.
	PortalURL *url.URL
	Catalog   *event.Catalog
}

// message is what a chat is told. Headline and subject hold a publisher's text.
type message struct {
	headline, subject string
	link, linkLabel   string
}

// Compose is the site's model.Composer.
func (s Site) Compose(format model.Format, w model.Workspace, e model.Event) []byte {
	catalog := s.Catalog
	if w.IsPlatform() {
		catalog = event.OfPlatform()
	}
	ctx := text.WithLocale(context.Background(), &text.Locale{Language: w.Language, Zone: time.UTC})
	envelope, _ := event.Open(e.Body) // It was checked when it was published.
	e.Type = envelope.Type
	summary := catalog.Summarize(e)
	m := message{
		headline:  event.OneLine(withoutMentions(text.Headline(ctx, summary)), maxHeadline),
		subject:   event.OneLine(withoutMentions(text.Subject(ctx, summary, envelope.ObjectID)), maxSubject),
		link:      s.linkTo(w, e),
		linkLabel: text.SeeTheEvent.In(ctx),
	}
	var payload any = m.forSlack()
	if format == model.FormatDiscord {
		payload = m.forDiscord()
	}
	body, _ := jsondoc.Encode(payload) // It has only texts and numbers.
	return body
}

func (s Site) linkTo(w model.Workspace, e model.Event) string {
	path := views.EventPath(e.ID)
	if s.PortalURL != nil && !w.IsPlatform() {
		if link := views.ThroughPlatform(s.PortalURL, w.ID, path); len(link) <= maxLink {
			return link
		}
	}
	return s.PublicURL + views.InWorkspace(path, w.ID)
}

// mention matches an @ that starts a word or calls a whole channel, but not the one in an e-mail address.
var mention = regexp.MustCompile(`(?i)\B@|@(?:everyone|here|channel|all)`)

// withoutMentions puts an invisible space after each such @. Both services are also told not
// to look for mentions, but those that merely accept their formats may not listen.
func withoutMentions(line string) string {
	return mention.ReplaceAllStringFunc(line, func(found string) string { return "@\u200B" + found[1:] })
}
