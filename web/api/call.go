package api

import (
	"bytes"
	"context"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/web/request"
)

// call is a request that has been authorized and read.
type call struct {
	echo.Context
	ctx    context.Context
	actor  model.Actor
	body   []byte
	permit *request.Permit
}

// JSONBlob overrides echo's, so that the body counts towards the workspace's response budget.
func (c *call) JSONBlob(status int, body []byte) error {
	if err := c.permit.Reserve(len(body)); err != nil {
		return err
	}
	return c.Context.JSONBlob(status, body)
}

func (c *call) id() string { return request.Param(c, "id") }

func (c *call) origin(source model.Source) delivery.Origin {
	header := c.Request().Header
	return delivery.Origin{
		Source:         source,
		RequestID:      header.Get(delivery.RequestIDHeader),
		IdempotencyKey: header.Get(delivery.IdempotencyHeader),
		EventID:        header.Get(signature.EventIDHeader),
		Priority:       header.Get(delivery.PriorityHeader),
	}
}

// fields parses the body as a JSON object and rejects unknown fields. An empty body counts as an empty object.
func (c *call) fields(known ...string) (jsondoc.Document, error) {
	if len(bytes.TrimSpace(c.body)) == 0 {
		return nil, nil
	}
	document, err := jsondoc.Parse("body", jsondoc.AsMap(c.body))
	if err != nil {
		return nil, err
	}
	return document, document.RejectUnknown("", known...)
}

// idempotentFields parses the body as fields does, and also returns the request's optional Idempotency-Key.
func (c *call) idempotentFields(known ...string) (jsondoc.Document, model.IdempotencyKey, error) {
	body, err := c.fields(known...)
	if err != nil {
		return nil, model.IdempotencyKey{}, err
	}
	r := c.Request()
	key, err := delivery.NewIdempotencyKey(r.Header.Get(delivery.IdempotencyHeader), r.URL.Path, body)
	return body, key, err
}

// onlyText reads a body whose only field is an optional string.
func (c *call) onlyText(name string) (string, error) {
	fields, err := c.fields(name)
	if err != nil {
		return "", err
	}
	return fields.Text("", name)
}

// textUnlessAbsent reads an optional field whose absence has a meaning of its own. It refuses an empty text, which is
// more likely a variable that was not set.
func textUnlessAbsent(body jsondoc.Document, name string) (string, error) {
	text, err := body.Text("", name)
	if err == nil && text == "" && !jsondoc.IsAbsent(body.Get(name)) {
		return "", problem.Empty.At(name)
	}
	return text, err
}
