package mail

import (
	"context"
	"net/url"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/brand"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Site is the installation that mail comes from and links to.
type Site struct {
	PublicURL string
	// PortalURL is the platform's page that makes a portal link, or nil.
	PortalURL *url.URL
	Brand     brand.Brand
	Catalog   *event.LiveCatalog
	// EgressAddresses go into advice about a firewall.
	EgressAddresses []string
}

func (s Site) localeContext(locale text.Locale) context.Context {
	locale.BrandName = s.Brand.Name
	locale.EgressAddresses = s.EgressAddresses
	return text.WithLocale(context.Background(), &locale)
}

// alertLink returns an alert's link. It goes through the platform, unless the recipient signs in with a password.
func (s Site) alertLink(r model.AlertReport, path string) string {
	if s.PortalURL == nil || r.IsForMember || r.Workspace.IsPlatform() {
		return s.PublicURL + views.InWorkspace(path, r.Workspace.ID)
	}
	return views.ThroughPlatform(s.PortalURL, r.Workspace.ID, path)
}

// branded adds the platform's name to a message and, if the brand has a logo or a colour, an HTML version that shows
// them. link is the only text that becomes a hyperlink in the HTML.
func (s Site) branded(email model.Email, language model.Language, link string) model.Email {
	if s.Brand.Logo != nil || s.Brand.Color != nil {
		var html strings.Builder
		// Writing to memory cannot fail.
		_ = letter(s, email, language, link).Render(context.Background(), &html)
		email.HTML = html.String()
	}
	if s.Brand.Name != "" {
		email.SenderName = s.Brand.Name
		email.Body += "\n-- \n" + s.Brand.Name + "\n"
	}
	return email
}
