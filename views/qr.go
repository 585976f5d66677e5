package views

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/boombuler/barcode/qr"
)

// qrMargin is the light border, in modules, that a reader needs around a QR code.
const qrMargin = 4

// QRCode is a QR code as an SVG path. It is inlined in the page, because an image's URL would contain the secret.
type QRCode struct{ viewBox, path string }

// NewQRCode returns the code that holds content.
func NewQRCode(content string) (QRCode, error) {
	code, err := qr.Encode(content, qr.M, qr.Auto)
	if err != nil {
		return QRCode{}, err
	}
	modules := code.Bounds().Dx()
	var path strings.Builder
	for y := range modules {
		for x := range modules {
			if code.At(x, y) == color.Black {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x+qrMargin, y+qrMargin)
			}
		}
	}
	side := modules + 2*qrMargin
	return QRCode{viewBox: fmt.Sprintf("0 0 %d %d", side, side), path: path.String()}, nil
}
