package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/web/request"
)

func respond(c echo.Context, status int, value any) error {
	body, err := jsondoc.Encode(value)
	if err != nil {
		return err
	}
	return c.JSONBlob(status, body)
}

func createdOrOK(created bool) int {
	if created {
		return http.StatusCreated
	}
	return http.StatusOK
}

func acceptedOrOK(isNew bool) int {
	if isNew {
		return http.StatusAccepted
	}
	return http.StatusOK
}

type errorJSON struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Details struct {
		Field string `json:"field,omitempty"`
	} `json:"details"`
}

// WriteError responds with err as JSON. With several problems, the code and the field come from the first, and the
// message lists them all.
func WriteError(c echo.Context, err error) error {
	status, problems := request.MapError(c, err)
	body := errorJSON{Code: problems[0].Rule.Code, Message: problems[0].Error()}
	body.Details.Field = problems[0].Field
	for _, other := range problems[1:] {
		body.Message += "; " + other.Error()
	}
	return respond(c, status, map[string]errorJSON{"error": body})
}
