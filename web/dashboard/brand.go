package dashboard

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/views/brand"
)

func (d *Dashboard) mountBrand(e *echo.Echo) {
	if logo := d.Brand.Logo; logo != nil {
		e.GET(brand.LogoPath, serveFile(logo))
	}
	if d.brandStyles != nil {
		e.GET(brand.StylesheetPath, serveFile(d.brandStyles))
	}
}

func serveFile(file *brand.File) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		// An SVG that is opened directly is a document, and must not run scripts.
		header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox")
		// Nodes can have different files for a while, so only the URL with this file's own version is cached.
		if c.Request().URL.RequestURI() == file.URL {
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		return c.Blob(http.StatusOK, file.ContentType, file.Content)
	}
}
