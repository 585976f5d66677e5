package api

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	defaultLimit = 50
	maxLimit     = 100
)

// page reads limit and cursor. It refuses a parameter that is not among
// filters: ignoring a mistyped one would pass the whole list off as filtered.
func (c *call) page(filters ...string) (model.Page, error) {
	known := append([]string{"limit", "cursor"}, filters...)
	page := model.Page{Limit: defaultLimit}
	for name := range c.QueryParams() {
		if !slices.Contains(known, name) {
			return page, problem.UnknownField.At(name, strings.Join(known, ", "))
		}
	}
	if text := c.QueryParam("limit"); text != "" {
		var err error
		if page.Limit, err = strconv.Atoi(text); err != nil || page.Limit < 1 || page.Limit > maxLimit {
			return page, problem.OutOfRange.At("limit", 1, maxLimit)
		}
	}
	if cursor := c.QueryParam("cursor"); cursor != "" {
		var valid bool
		if page.After, valid = model.ParseCursor(cursor); !valid {
			return page, problem.BadCursor.At("cursor")
		}
	}
	return page, nil
}

func (c *call) period() (model.Period, error) {
	return parsePeriod(c.QueryParam("since"), c.QueryParam("until"))
}

func parsePeriod(since, until string) (model.Period, error) {
	parse := func(field, text string) (model.Millis, error) {
		if text == "" {
			return 0, nil
		}
		at, err := event.ParseTime(field, text)
		return max(model.At(at), 1), err // 0 would leave that end open
	}
	start, sinceErr := parse("since", since)
	end, untilErr := parse("until", until)
	err := errors.Join(sinceErr, untilErr)
	if err == nil && end.IsSet() && end < start {
		err = problem.BadPeriod.At("until")
	}
	return model.Period{Since: start, Until: end}, err
}

func (a *api) typeFilter(c *call) (string, error) {
	name := c.QueryParam("type")
	if _, known := a.Service.Catalog.Type(name); name != "" && !known {
		return "", problem.UnknownType.At("type", name)
	}
	return name, nil
}

type metaJSON struct {
	HasMore    bool    `json:"has_more"`
	NextCursor *string `json:"next_cursor"`
}

func answerList[Row, JSON any](c *call, list model.List[Row], convert func(Row) JSON) error {
	return streamList(c, list, func(row Row) ([]byte, error) { return encode(convert(row)) })
}

// streamList writes one row at a time, as a hundred bodies of 1 MiB must not be
// in memory together. A row that has gone since it was listed is left out.
func streamList[Row any](c *call, list model.List[Row], load func(Row) ([]byte, error)) error {
	meta, err := encode(metaJSON{HasMore: list.Next != "", NextCursor: orNull(list.Next)})
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	c.Response().Status = http.StatusOK
	pending, separator := []byte(`{"data":[`), ""
	for _, row := range list.Rows {
		text, err := load(row)
		if errors.Is(err, model.ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		pending, separator = append(append(pending, separator...), text...), ","
		if len(pending) > 256<<10 {
			if _, err := c.Response().Write(pending); err != nil {
				return err
			}
			pending = pending[:0]
		}
	}
	_, err = c.Response().Write(append(pending, `],"meta":`+string(meta)+`}`...))
	return err
}
