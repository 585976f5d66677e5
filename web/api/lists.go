package api

import (
	"errors"
	"net"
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
	rows := make([][]byte, len(list.Rows))
	for i, row := range list.Rows {
		var err error
		if rows[i], err = jsondoc.Encode(convert(row)); err != nil {
			return err
		}
	}
	return c.sendPage(rows, cursorMeta(list.Next))
}

// respondLargeList is for rows that may be large. It loads them one at a time, and ends the page once it has
// model.PageBytes. A row that was deleted after it was listed is skipped.
func respondLargeList[Row interface{ Position() model.Position }](
	c *call, list model.List[Row], load func(Row) ([]byte, error),
) error {
	var rows [][]byte
	size := 0
	for i, row := range list.Rows {
		if size >= model.PageBytes {
			return c.sendPage(rows, cursorMeta(list.Rows[i-1].Position().Cursor()))
		}
		encoded, err := load(row)
		if errors.Is(err, model.ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		rows = append(rows, encoded)
		size += len(encoded)
	}
	return c.sendPage(rows, cursorMeta(list.Next))
}

func cursorMeta(next string) metaJSON {
	return metaJSON{HasMore: next != "", NextCursor: jsondoc.OrNull(next)}
}

// sendPage writes the rows one by one, because joining them would copy megabytes.
func (c *call) sendPage(rows [][]byte, meta metaJSON) error {
	encodedMeta, err := jsondoc.Encode(meta)
	if err != nil {
		return err
	}
	parts := net.Buffers{[]byte(`{"data":[`)}
	size := 0
	for i, row := range rows {
		if i > 0 {
			parts = append(parts, []byte(","))
		}
		parts = append(parts, row)
		size += len(row)
	}
	parts = append(parts, []byte(`],"meta":`), encodedMeta, []byte("}"))
	if err := c.permit.Reserve(size); err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	_, err = parts.WriteTo(c.Response())
	return err
}
