// Package brand is a platform's name, logo and colour, which pages and mail show in place of Arauto's.
package brand

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
)

// The addresses of a brand's two files.
const (
	LogoPath       = "/brand/logo"
	StylesheetPath = "/brand/style.css"
)

// MaxLogoBytes keeps a photograph from slowing every page.
const MaxLogoBytes = 512 << 10

// Brand is zero for Arauto's own look. Each of its parts is optional.
type Brand struct {
	Name  string
	Logo  *File
	Color *Color
}

// ProductName is what the pages call themselves.
func (b Brand) ProductName() string { return cmp.Or(b.Name, "Arauto") }

// File is something that is served.
type File struct {
	ContentType string
	Content     []byte
	// URL changes with the content, so browsers may keep the file for good.
	URL string
}

func newFile(path, contentType string, content []byte) *File {
	sum := sha256.Sum256(content)
	return &File{ContentType: contentType, Content: content, URL: fmt.Sprintf("%s?v=%x", path, sum[:6])}
}

// NewLogo takes the name and the content of an image file.
func NewLogo(name string, content []byte) (*File, error) {
	if len(content) > MaxLogoBytes {
		return nil, fmt.Errorf("it is larger than %d KiB", MaxLogoBytes>>10)
	}
	contentType := http.DetectContentType(content)
	// SVG is text, which has no signature to be known by.
	if strings.EqualFold(filepath.Ext(name), ".svg") && strings.HasPrefix(contentType, "text/") && len(content) > 0 {
		contentType = "image/svg+xml"
	}
	if !strings.HasPrefix(contentType, "image/") {
		return nil, errors.New("it is not a PNG, JPEG, WebP or GIF image, nor an SVG file named .svg")
	}
	return newFile(LogoPath, contentType, content), nil
}

// Stylesheet returns the file that puts the colour into the pages, or nil if there is no colour.
func (b Brand) Stylesheet() *File {
	if b.Color == nil {
		return nil
	}
	rules := fmt.Sprintf(":root { --accent: light-dark(%s, %s); }\nbody > header { border-top: 3px solid %s; }\n",
		b.Color.OnLight(), b.Color.OnDark(), b.Color)
	return newFile(StylesheetPath, "text/css; charset=utf-8", []byte(rules))
}
