// Package chat summarizes an event as a short message for any chat. Package format encodes it for each service.
package chat

import (
	"context"
	"net/url"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/format"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Site is the installation that messages link to.
type Site struct {
	PublicURL string
	// PortalURL is the platform's page that makes a portal link, or nil.
	PortalURL *url.URL
	Catalog   *event.LiveCatalog
}

// Renderer returns the renderer whose summaries and links are the site's.
func (s Site) Renderer() format.Renderer {
	return format.Renderer{Catalog: s.Catalog, Compose: s.Compose}
}

// Compose summarizes an event as a chat message in the workspace's language. It is a format.Composer.
func (s Site) Compose(w model.Workspace, e model.Event) format.Message {
	ctx := text.WithLocale(context.Background(), &text.Locale{Language: w.Language, Zone: time.UTC})
	envelope, _ := event.Decode(e.Body) // It was checked when it was published.
	e.Type = envelope.Type
	summary := s.Catalog.Of(w.Seq).Summarize(e)
	return format.Message{
		Headline:  event.OneLine(text.Headline(ctx, summary), format.MaxHeadline),
		Text:      event.OneLine(text.Subject(ctx, summary, envelope.ObjectID), format.MaxSubject),
		Link:      s.linkTo(w, e),
		LinkLabel: text.SeeTheEvent.In(ctx),
	}
}

func (s Site) linkTo(w model.Workspace, e model.Event) string {
	path := views.EventPath(e.ID)
	if s.PortalURL != nil && !w.IsPlatform() {
		if link := views.ThroughPlatform(s.PortalURL, w.ID, path); len(link) <= format.MaxLink {
			return link
		}
	}
	return s.PublicURL + views.InWorkspace(path, w.ID)
}
