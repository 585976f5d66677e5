package views

import (
	"bytes"
	"context"
	"net/url"
	"time"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views/brand"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Frame is the request's data that every page needs.
type Frame struct {
	text.Locale
	// URL is the page's own URL, without the workspace parameter. PublicURL is the server's base URL.
	URL       *url.URL
	PublicURL string
	Brand     brand.Brand
	// BrandStyles is the result of Brand.Stylesheet, which is computed once and not for each page.
	BrandStyles *brand.File
	// IsFramed is true if the page is embedded in one of the platform's pages.
	IsFramed bool
	// Visitor is nil when signed out.
	Visitor *model.Visitor
	Notice  Notice
	Banners []model.Banner
	Sending model.Sending
	// SendsMail is true if a mail server is configured.
	SendsMail bool
	// RetrySchedule is the waits between a cycle's attempts.
	RetrySchedule []time.Duration
	// FormTokens issues the tokens of the page's forms.
	FormTokens FormTokenIssuer

	hasPageForm bool
}

// FormTokenIssuer makes a form's token: an encrypted field that says who the form was rendered for, and what it showed.
// The argument shown may be nil.
type FormTokenIssuer interface {
	Issue(shown url.Values) string
	// IssueForPageForm issues the token of a page's main form, whose text is saved as a draft if it cannot act.
	IssueForPageForm(shown url.Values) string
}

// Render returns a page's HTML.
func Render(ctx context.Context, page templ.Component) ([]byte, error) {
	var html bytes.Buffer
	err := page.Render(ctx, &html)
	if err == nil && frame(ctx).hasPageForm {
		// Render again: the language switch submits the page's form, but was rendered before that form was known.
		html.Reset()
		err = page.Render(ctx, &html)
	}
	if workspaceID := frame(ctx).workspaceForLinks(); err == nil && workspaceID != "" {
		return addWorkspaceToLinks(html.Bytes(), workspaceID)
	}
	return html.Bytes(), err
}

// Notice is the flash message that follows an action.
type Notice struct {
	Text string
	Bad  bool
}

type frameKey struct{}

// WithFrame returns a context in which components can be rendered.
func WithFrame(ctx context.Context, f *Frame) context.Context {
	ctx = text.WithLocale(ctx, &f.Locale)
	return context.WithValue(ctx, frameKey{}, f)
}

func frame(ctx context.Context) *Frame { return ctx.Value(frameKey{}).(*Frame) }

// can reports whether the visitor has a permission. Pages use it to decide which controls to offer.
func can(ctx context.Context, permission access.Permission) bool {
	visitor := frame(ctx).Visitor
	return visitor != nil && access.Allows(visitor.Actor(), permission)
}

func attemptsPerCycle(ctx context.Context) int { return len(frame(ctx).RetrySchedule) + 1 }
