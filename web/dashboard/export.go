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
	// exportBatchTimeout is how long a client may take to read each batch of an export.
	exportBatchTimeout = time.Minute
	// exportBytes is about the most that a batch takes in memory.
	exportBytes = 1 << 20
)

func (d *Dashboard) exportDeliveries(c *pageContext) error {
	query, err := d.listQuery(c, c.QueryParam("destination"))
	if err := errors.Join(err, query.invalid); err != nil {
		return err
	}
	if err := c.permit.Reserve(exportBytes); err != nil {
		return err
	}
	response := c.Response()
	sheet := views.NewDeliveryCSV(c.ctx, response)
	file := model.Page{Limit: views.MaxExported, After: query.page.After}
	wasCut, err := d.Service.ExportDeliveries(c.ctx, c.actor, query.filter, file,
		func(batch []model.Delivery) error {
			// Set the headers only with the first batch, so that a failure to read that batch still gets an error page.
			if !response.Committed {
				attachment := mime.FormatMediaType("attachment", map[string]string{"filename": sheet.FileName()})
				response.Header().Set(echo.HeaderContentDisposition, attachment)
				response.Header().Set(echo.HeaderContentType, "text/csv; charset=utf-8")
			}
			// The server's WriteTimeout covers a whole response, so it is renewed for each batch if the writer allows.
			_ = http.NewResponseController(response.Writer).SetWriteDeadline(time.Now().Add(exportBatchTimeout))
			return sheet.Add(batch)
		})
	switch {
	case err != nil && response.Committed:
		return errors.Join(err, sheet.WriteInterruptedNote())
	case wasCut:
		return sheet.WriteLimitNote()
	}
	return err
}
