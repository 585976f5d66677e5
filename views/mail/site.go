package mail

import (
	"context"
	"net/url"
	"strings"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/brand"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Site is the installation that mail comes from and leads to.
type Site struct {
	PublicURL string
	// PortalURL is the platform's page that makes a portal link, or nil.
	PortalURL *url.URL
	Brand     brand.Brand
	// EgressAddresses go into advice about a firewall.
	EgressAddresses []string
}

func (s Site) localeContext(locale text.Locale) context.Context {
	locale.BrandName = s.Brand.Name
	locale.EgressAddresses = s.EgressAddresses
	return text.WithLocale(context.Background(), &locale)
}

// alertLink leads through the platform, unless its reader has a password to sign in with.
func (s Site) alertLink(r model.AlertReport, path string) string {
	if s.PortalURL == nil || r.IsForMember || r.Workspace.IsPlatform() {
		return s.PublicURL + views.InWorkspace(path, r.Workspace.ID)
	}
	return views.ThroughPlatform(s.PortalURL, r.Workspace.ID, path)
}

// branded gives a message the platform's name and, if it has a logo or a colour, a version that shows
// them. Link is the message's own, and the only text in it that becomes a link there.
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
