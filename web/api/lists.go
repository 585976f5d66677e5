package api

import (
	"bytes"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/web/request"
)

const (
	defaultLimit = 50
	maxLimit     = 100
	// flushBytes is how much of a list is buffered before it is written. A shorter list is written in one piece, so an
	// error while loading it can still get an error response.
	flushBytes = 256 << 10
	// streamBytes is the response budget that a longer list reserves up front, because it cannot be refused halfway.
	streamBytes = flushBytes + jsondoc.MaxBytes
)

// onlyParameters rejects unknown query parameters. Ignoring a mistyped filter would silently return the whole list.
func (c *call) onlyParameters(known ...string) error {
	for name := range c.QueryParams() {
		if !slices.Contains(known, name) {
			return problem.UnknownField.At(name, strings.Join(known, ", "))
		}
	}
	return nil
}

// page reads limit and cursor, and refuses any other parameter that is not among filters.
func (c *call) page(filters ...string) (model.Page, error) {
	if err := c.onlyParameters(append([]string{"limit", "cursor"}, filters...)...); err != nil {
		return model.Page{}, err
	}
	limit, err := c.limit()
	if err != nil {
		return model.Page{}, err
	}
	after, err := request.Cursor(c)
	return model.Page{Limit: limit, After: after}, err
}

func (c *call) limit() (int, error) {
	raw := c.QueryParam("limit")
	if raw == "" {
		return defaultLimit, nil
	}
	limit, err := strconv.Atoi(raw)
	if err != nil || limit < 1 || limit > maxLimit {
		return 0, problem.OutOfRange.At("limit", 1, maxLimit)
	}
	return limit, nil
}

func parsePeriod(since, until string) (model.Period, error) {
	start, sinceErr := parsePeriodBound("since", since)
	end, untilErr := parsePeriodBound("until", until)
	if err := errors.Join(sinceErr, untilErr); err != nil {
		return model.Period{}, err
	}
	period := model.Period{Since: start, Until: end}
	if period.EndsBeforeItStarts() {
		return model.Period{}, problem.BadPeriod.At("until")
	}
	return period, nil
}

// parsePeriodBound parses one end of a period. An empty value gives 0, which leaves that end open.
func parsePeriodBound(field, raw string) (model.Millis, error) {
	if raw == "" {
		return 0, nil
	}
	at, err := event.ParseTime(field, raw)
	if err != nil {
		return 0, err
	}
	return request.PeriodBound(at), nil
}

type metaJSON struct {
	HasMore    bool    `json:"has_more"`
	NextCursor *string `json:"next_cursor"`
}

func respondList[Row, JSON any](c *call, list model.List[Row], convert func(Row) JSON) error {
	return streamList(c, list, func(row Row) ([]byte, error) { return jsondoc.Encode(convert(row)) })
}

// streamList writes a list, loading one row at a time so that a hundred 1 MiB bodies are never in memory together. A
// row that was deleted after it was listed is skipped.
func streamList[Row any](c *call, list model.List[Row], load func(Row) ([]byte, error)) error {
	meta, err := jsondoc.Encode(metaJSON{HasMore: list.Next != "", NextCursor: jsondoc.OrNull(list.Next)})
	if err != nil {
		return err
	}
	buffer := bytes.NewBufferString(`{"data":[`)
	separator := ""
	for _, row := range list.Rows {
		encoded, err := load(row)
		if errors.Is(err, model.ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		buffer.WriteString(separator)
		separator = ","
		if buffer.Len()+len(encoded) <= flushBytes {
			buffer.Write(encoded)
			continue
		}
		if err := c.writeParts(streamBytes, buffer.Bytes(), encoded); err != nil {
			return err
		}
		buffer.Reset()
	}
	buffer.WriteString(`],"meta":` + string(meta) + `}`)
	return c.writeParts(buffer.Len(), buffer.Bytes())
}

// writeParts appends to the response. The first call reserves size bytes for the whole response and writes the header.
func (c *call) writeParts(size int, parts ...[]byte) error {
	if !c.Response().Committed {
		if err := c.permit.Reserve(size); err != nil {
			return err
		}
		c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
		c.Response().WriteHeader(http.StatusOK)
	}
	for _, part := range parts {
		if _, err := c.Response().Write(part); err != nil {
			return err
		}
	}
	return nil
}
