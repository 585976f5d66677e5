package dashboard

import (
	"encoding/hex"
	"fmt"

	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// unconfirmedWarnings returns the likely mistakes in a valid form, unless the owner has chosen to save with just these.
// Types and filters that are left as they were saved are not questioned again. duplicate may be nil.
func (c *pageContext) unconfirmedWarnings(page views.DestinationFormPage, duplicate *model.Destination) views.Warnings {
	warnings := views.Warnings{Duplicate: duplicate}
	typing := text.ValueCodec(c.ctx, page.Fields)
	typed, err := option.SubscriptionIn(c.form, typing, page.Catalog, page.Saved.Filters)
	isEdited := typed.Filters != page.Saved.Filters || !typed.EventTypes.Equal(page.Saved.EventTypes)
	if err == nil && isEdited {
		warnings.Filters = page.FilterReview(c.frame.Zone).Warnings(typed)
	}
	warned := fmt.Sprint(typed)
	if duplicate != nil {
		warned += duplicate.ID
	}
	warnings.Digest = hex.EncodeToString(ident.Hash(warned))
	if c.form.Get(views.ConfirmedField) == warnings.Digest {
		return views.Warnings{}
	}
	return warnings
}
