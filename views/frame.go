package views

import (
	"bytes"
	"context"
	"net/url"
	"time"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views/brand"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Frame is what every page knows about the request that it answers.
type Frame struct {
	text.Locale
	// URL is the page's own address, less the workspace that it may name, and PublicURL the server's.
	URL       *url.URL
	PublicURL string
	Brand     brand.Brand
	// BrandStyles is the brand's Stylesheet, which is worked out once and not for each page.
	BrandStyles *brand.File
	// IsFramed says that the page is inside the platform's own.
	IsFramed bool
	// Catalog is that of the visitor's workspace.
	Catalog *event.Catalog
	// Visitor is nil when signed out.
	Visitor *model.Visitor
	Notice  Notice
	Banners []model.Banner
	// SendsMail says that a mail server is set.
	SendsMail bool
	// RetrySchedule is the retry schedule.
	RetrySchedule []time.Duration
	// FormTokens seals the page's forms.
	FormTokens FormTokenIssuer

	hasPageForm bool
}

// FormTokenIssuer makes a form's token: an encrypted field that says whom the form was made for, and what it showed.
// Shown may be nil.
type FormTokenIssuer interface {
	Issue(shown url.Values) string
	// IssueForPageForm is for the form whose text is kept when it cannot be sent.
	IssueForPageForm(shown url.Values) string
}

// Render returns a page's HTML.
func Render(ctx context.Context, page templ.Component) ([]byte, error) {
	var html bytes.Buffer
	err := page.Render(ctx, &html)
	if err == nil && frame(ctx).hasPageForm {
		// The language switch sends the page's form, and was written before that was known to exist.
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

// can reports whether the visitor has a permission, and so is to be offered what it allows.
func can(ctx context.Context, permission access.Permission) bool {
	visitor := frame(ctx).Visitor
	return visitor != nil && access.Allows(visitor.Actor(), permission)
}

func attemptsPerCycle(ctx context.Context) int { return len(frame(ctx).RetrySchedule) + 1 }
