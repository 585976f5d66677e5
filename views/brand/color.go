package brand

import (
	"encoding/hex"
	"errors"
	"math"
	"strings"
)

// Color is red, green and blue in sRGB.
type Color [3]uint8

// ParseColor reads three or six hex digits. The # is optional, because a shell treats it as a comment.
func ParseColor(typed string) (Color, error) {
	digits := strings.TrimPrefix(strings.TrimSpace(typed), "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	channels, err := hex.DecodeString(digits)
	if err != nil || len(channels) != len(Color{}) {
		return Color{}, errors.New("write the colour in hex, such as '#0a7d55'")
	}
	return Color(channels), nil
}

func (c Color) String() string { return "#" + hex.EncodeToString(c[:]) }

// leastContrast is WCAG's 4.5 for text, with a margin for a button that brightens under the pointer.
const leastContrast = 4.8

var (
	black = Color{0, 0, 0}
	white = Color{255, 255, 255}
	// These are the backgrounds in app.css that give a link the least contrast, in the light and the dark theme.
	darkestOfLight = Color{0xe8, 0xf1, 0xfc}
	lightestOfDark = Color{0x14, 0x30, 0x1f}
)

// OnLight returns the colour, darkened just enough to be readable as text in the light theme.
func (c Color) OnLight() Color { return c.readableOn(darkestOfLight, black) }

// OnDark returns the colour, lightened just enough to be readable as text in the dark theme.
func (c Color) OnDark() Color { return c.readableOn(lightestOfDark, white) }

func (c Color) readableOn(background, towards Color) Color {
	for percent := range 100 {
		var mixed Color
		for i := range mixed {
			mixed[i] = uint8((int(c[i])*(100-percent) + int(towards[i])*percent) / 100)
		}
		if mixed.Contrast(background) >= leastContrast {
			return mixed
		}
	}
	return towards
}

// Contrast returns the ratio that WCAG 2 defines, from 1 to 21.
func (c Color) Contrast(other Color) float64 {
	const flare = 0.05
	own, others := c.luminance()+flare, other.luminance()+flare
	return max(own, others) / min(own, others)
}

func (c Color) luminance() float64 {
	linear := func(channel uint8) float64 {
		value := float64(channel) / 255
		if value <= 0.04045 {
			return value / 12.92
		}
		return math.Pow((value+0.055)/1.055, 2.4)
	}
	return 0.2126*linear(c[0]) + 0.7152*linear(c[1]) + 0.0722*linear(c[2])
}
