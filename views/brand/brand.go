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

// MaxLogoBytes limits the logo's size, so that a photograph cannot slow every page.
const MaxLogoBytes = 512 << 10

// Brand is a platform's look. Each part is optional, and the zero value is Arauto's own look.
type Brand struct {
	Name  string
	Logo  *File
	Color *Color
}

// ProductName returns the product's name as pages show it: the brand's name, or Arauto.
func (b Brand) ProductName() string { return cmp.Or(b.Name, "Arauto") }

// File is a brand's logo or stylesheet, ready to be served.
type File struct {
	ContentType string
	Content     []byte
	// URL changes with the content, so browsers may cache the file forever.
	URL string
}

func newFile(path, contentType string, content []byte) *File {
	sum := sha256.Sum256(content)
	return &File{ContentType: contentType, Content: content, URL: fmt.Sprintf("%s?v=%x", path, sum[:6])}
}

// NewLogo checks an image file's size and type, and returns it as the logo.
func NewLogo(name string, content []byte) (*File, error) {
	if len(content) > MaxLogoBytes {
		return nil, fmt.Errorf("it is larger than %d KiB", MaxLogoBytes>>10)
	}
	contentType := http.DetectContentType(content)
	// SVG is text with no magic number, so it is recognized by its extension.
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
