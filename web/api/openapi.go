package api

import (
	_ "embed"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

//go:embed openapi.json
var openAPIFile []byte

// serveOpenAPI serves the OpenAPI document. It is built on first use, because most servers are never asked for it, and
// again after the catalog has been reloaded.
func (a *api) serveOpenAPI() echo.HandlerFunc {
	type description struct {
		of   *event.Catalog
		json func() ([]byte, error)
	}
	var latest atomic.Pointer[description]
	return func(c echo.Context) error {
		catalog := a.Service.CatalogOf(model.Actor{})
		described := latest.Load()
		if described == nil || described.of != catalog {
			described = &description{catalog, sync.OnceValues(func() ([]byte, error) { return describeAPI(catalog) })}
			latest.Store(described)
		}
		body, err := described.json()
		if err != nil {
			return err
		}
		return c.JSONBlob(http.StatusOK, body)
	}
}

// describeAPI returns the OpenAPI file with a webhook for each type in the installation's catalog. Each is a copy of
// the file's generic "event" webhook, narrowed to that type.
func describeAPI(catalog *event.Catalog) ([]byte, error) {
	document, err := jsondoc.Parse("openapi.json", openAPIFile)
	if err != nil {
		return nil, err
	}
	webhooks, err := document.Child("", "webhooks")
	if err != nil {
		return nil, err
	}
	general, err := webhooks.Child("", "event")
	if err != nil {
		return nil, err
	}
	operation, err := general.Child("", "post")
	if err != nil {
		return nil, err
	}
	for _, t := range catalog.Types() {
		narrowed := operation.
			With("operationId", jsondoc.Quote("receive-"+strings.ReplaceAll(t.Name, ".", "-"))).
			With("summary", jsondoc.Quote(t.Title.EN)).
			With("description", jsondoc.Quote(t.Description.EN)).
			With("requestBody", bodyOfType(t))
		webhooks = webhooks.With(t.Name, general.With("post", narrowed.Bytes()).Bytes())
	}
	return document.With("webhooks", webhooks.Bytes()).Bytes(), nil
}

func bodyOfType(t event.Type) jsontext.Value {
	const body = `{"required":true,"content":{"application/json":{"schema":{"allOf":[` +
		`{"$ref":"#/components/schemas/Event"},` +
		`{"type":"object","properties":{"type":{"type":"string","enum":[%s]}},"additionalProperties":true}` +
		`]},"example":%s}}}`
	return fmt.Appendf(nil, body, jsondoc.Quote(t.Name), t.ExampleBody())
}
