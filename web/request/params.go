package request

import (
	"net/url"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Param returns a part of the path, decoded.
func Param(c echo.Context, name string) string {
	value := c.Param(name)
	// echo has already decoded the value unless RawPath is set, as it is when an id contains an escaped slash.
	if c.Request().URL.RawPath == "" {
		return value
	}
	decoded, err := url.PathUnescape(value)
	if err != nil {
		return value
	}
	return decoded
}

// ObjectKey returns the object that the path names.
func ObjectKey(c echo.Context) model.ObjectKey {
	return model.ObjectKey{Kind: Param(c, "kind"), ID: Param(c, "id")}
}

// Cursor reads the parameter "cursor". Without one, a list starts at its first row.
func Cursor(c echo.Context) (model.Position, error) {
	cursor := c.QueryParam("cursor")
	if cursor == "" {
		return model.Position{}, nil
	}
	position, valid := model.ParseCursor(cursor)
	if !valid {
		return model.Position{}, problem.BadCursor.At("cursor")
	}
	return position, nil
}

// Status parses a value of the parameter "status". An empty value means any status.
func Status(raw string) (model.Status, error) {
	status := model.Status(raw)
	if status != "" && !slices.Contains(model.Statuses, status) {
		return "", problem.NotOneOf.At("status", "pending, held, succeeded, failed, skipped")
	}
	return status, nil
}

// StatusCodes parses a value of the parameter "status_code". An empty value means any code.
func StatusCodes(raw string) (model.StatusCodes, error) {
	codes, valid := model.ParseStatusCodes(input.Trim(raw))
	if raw != "" && !valid {
		return model.StatusCodes{}, problem.BadStatusCode.At("status_code")
	}
	return codes, nil
}

// PeriodBound converts a caller's time to one end of a period. A time at or before the Unix epoch becomes 1, because 0
// would leave that end open.
func PeriodBound(at time.Time) model.Millis { return max(model.At(at), 1) }
