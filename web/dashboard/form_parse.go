package dashboard

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
)

// parseForm reads a form's body. A file that was uploaded becomes its field's value, in base64.
func parseForm(contentType string, body []byte) (url.Values, error) {
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	if mediaType != echo.MIMEMultipartForm {
		return url.ParseQuery(string(body))
	}
	form := url.Values{}
	parts := multipart.NewReader(bytes.NewReader(body), parameters["boundary"])
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped io.EOF is that of a body that was cut short.
			return form, nil
		}
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		switch isFile := strings.Contains(part.Header.Get(echo.HeaderContentDisposition), "filename="); {
		case !isFile:
			form.Add(part.FormName(), string(content))
		case len(content) > 0:
			form.Add(part.FormName(), base64.StdEncoding.EncodeToString(content))
		}
	}
}
