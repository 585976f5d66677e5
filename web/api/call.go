package api

import (
	"bytes"
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/web/request"
)

// call is a request that has been authorized and read.
type call struct {
	echo.Context
	ctx  context.Context
	by   model.Actor
	body []byte
}

func (c *call) id() string { return request.Param(c, "id") }

func (c *call) origin(source model.Source) delivery.Origin {
	header := c.Request().Header
	return delivery.Origin{
		Workspace: c.by.WorkspaceSeq, Source: source,
		RequestID: header.Get(delivery.RequestIDHeader), IdempotencyKey: header.Get(delivery.IdempotencyHeader),
	}
}

// fields reads a body that has only the known fields. No body is an empty object.
func (c *call) fields(known ...string) (jsondoc.Document, error) {
	if len(bytes.TrimSpace(c.body)) == 0 {
		return nil, nil
	}
	document, err := jsondoc.Parse("body", c.body)
	if err != nil {
		return nil, err
	}
	return document, document.Only("", known...)
}

// text reads a body whose only field is an optional string.
func (c *call) text(name string) (string, error) {
	fields, err := c.fields(name)
	if err != nil {
		return "", err
	}
	return fields.Text("", name)
}

func encode(value any) ([]byte, error) { return json.Marshal(value, jsontext.AllowInvalidUTF8(true)) }

func answer(c echo.Context, status int, value any) error {
	body, err := encode(value)
	if err != nil {
		return err
	}
	return c.JSONBlob(status, body)
}

// orNull turns a zero value into JSON's null.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func timeJSON(at model.Millis) *string {
	if !at.IsSet() {
		return nil
	}
	return new(at.Time().Format(event.TimeFormat))
}
