package dashboard

import (
	"errors"
	"mime"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

const (
	// exportPatience is how long a client may take over each batch of an export.
	exportPatience = time.Minute
	// exportBytes is about the most that a batch takes in memory.
	exportBytes = 1 << 20
)

func (d *Dashboard) exportDeliveries(v *visit) error {
	asked, err := d.listQuery(v, v.QueryParam("destination"))
	if err := errors.Join(err, asked.invalid); err != nil {
		return err
	}
	if err := v.permit.Reserve(exportBytes); err != nil {
		return err
	}
	response := v.Response()
	sheet := views.NewDeliverySheet(v.ctx, response)
	file := model.Page{Limit: views.MaxExported, After: asked.page.After}
	wasCut, err := d.Service.ExportDeliveries(v.ctx, v.actor, asked.filter, file,
		func(batch []model.Delivery) error {
			// The headers wait for the first batch, so that a failure to read it is answered with an error page.
			if !response.Committed {
				attachment := mime.FormatMediaType("attachment", map[string]string{"filename": sheet.FileName()})
				response.Header().Set(echo.HeaderContentDisposition, attachment)
				response.Header().Set(echo.HeaderContentType, "text/csv; charset=utf-8")
			}
			// The server's own deadline is for a whole answer. Where it cannot be moved, it stays.
			_ = http.NewResponseController(response.Writer).SetWriteDeadline(time.Now().Add(exportPatience))
			return sheet.Add(batch)
		})
	switch {
	case err != nil && response.Committed:
		return errors.Join(err, sheet.SayInterrupted())
	case wasCut:
		return sheet.SayCut()
	}
	return err
}
