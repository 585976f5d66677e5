package views_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"net/url"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func TestAnExportStopsAtItsLimitAndSaysSo(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		for range 20 {
			r.Act(r.Service.Pause, r.Destination("https://hooks.example/x"))
		}
		r.PublishMany("order.created", 26)
		locale := text.Locale{Language: model.English, Zone: time.UTC}
		ctx := views.WithFrame(t.Context(), &views.Frame{Locale: locale, URL: &url.URL{}})
		for limit, wantCut := range map[int]bool{519: true, 520: false} {
			var file bytes.Buffer
			sheet := views.NewDeliveryCSV(ctx, &file)
			page := model.Page{Limit: limit}
			wasCut, err := r.Service.ExportDeliveries(ctx, r.Owner, model.DeliveryFilter{}, page, sheet.Add)
			r.Must(err)
			deliverytest.Equal(t, "was cut", wasCut, wantCut)
			if !wasCut {
				continue
			}
			r.Must(sheet.WriteLimitNote())
			records, err := csv.NewReader(&file).ReadAll()
			r.Must(err)
			deliverytest.Equal(t, "rows, with the headings and the note", len(records), limit+2)
			cursor := r.Deliveries(model.DeliveryFilter{})[limit-1].Cursor()
			deliverytest.Equal(t, "the last row", records[limit+1][0], "The export stopped at its limit of "+
				"519 deliveries. The older ones are at "+views.ExportPath+"?cursor="+cursor)
		}
	})
}

func TestSlowExportsLeaveTheConnectionsToPages(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ctx, cancel := context.WithTimeout(t.Context(), deliverytest.WaitTimeout)
		defer cancel()
		// Each export waits in its first write for a further one, until there are more than connections.
		var export func(more int) error
		export = func(more int) error {
			write := func([]model.Delivery) error {
				if more == 0 {
					return nil
				}
				return export(more - 1)
			}
			_, err := r.Service.ExportDeliveries(ctx, r.Owner, model.DeliveryFilter{}, model.Page{Limit: 1}, write)
			return err
		}
		r.Must(export(8))
	})
}
