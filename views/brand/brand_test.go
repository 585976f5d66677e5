package brand_test

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/views/brand"
)

func TestAnyColourIsReadableOnEveryBackgroundOfTheStylesheet(t *testing.T) {
	stylesheet, err := os.ReadFile("../../static/app.css")
	if err != nil {
		t.Fatal(err)
	}
	backgrounds := regexp.MustCompile(`--(?:page|surface|sunken|on-accent|\w+-wash): light-dark\((#\w+), (#\w+)\)`).
		FindAllStringSubmatch(string(stylesheet), -1)
	if len(backgrounds) < 8 {
		t.Fatalf("found only %v", backgrounds)
	}
	random := rand.New(rand.NewPCG(1, 3))
	colors := []brand.Color{{}, {255, 255, 255}, {255, 255, 0}, {0, 0, 255}}
	for range 300 {
		colors = append(colors, brand.Color{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32())})
	}
	for _, color := range colors {
		for _, background := range backgrounds {
			light, _ := brand.ParseColor(background[1])
			dark, _ := brand.ParseColor(background[2])
			if contrast := min(color.OnLight().Contrast(light), color.OnDark().Contrast(dark)); contrast < 4.5 {
				t.Errorf("%s has a contrast of %.2f on %s", color, contrast, background[0])
			}
		}
	}
	if navy := (brand.Color{0, 0, 128}); navy.OnLight() != navy {
		t.Errorf("a readable colour became %s", navy.OnLight())
	}
	// WCAG's own figure for the lightest grey that passes on white.
	grey, white := brand.Color{0x76, 0x76, 0x76}, brand.Color{255, 255, 255}
	if contrast := grey.Contrast(white); contrast < 4.54 || contrast > 4.55 {
		t.Errorf("#767676 on white has %v", contrast)
	}
}

func TestAColourIsReadAsPeopleWriteIt(t *testing.T) {
	for typed, want := range map[string]string{"#0A7D55": "#0a7d55", " 0a7d55 ": "#0a7d55", "#f0a": "#ff00aa"} {
		if color, err := brand.ParseColor(typed); err != nil || color.String() != want {
			t.Errorf("%q gave %s, %v", typed, color, err)
		}
	}
	for _, typed := range []string{"", "green", "#12345", "#123456;}"} {
		if _, err := brand.ParseColor(typed); err == nil {
			t.Errorf("%q was taken", typed)
		}
	}
}

func TestALogoMustBeAnImage(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"logo.jpg", "\x89PNG\r\n\x1a\n", "image/png"},
		{"LOGO.SVG", "\uFEFF<?xml version=\"1.0\"?><svg/>", "image/svg+xml"},
		{"logo.png", "<html>", ""},
		{"logo.svg", "", ""},
		{"logo.png", "\x89PNG\r\n\x1a\n" + strings.Repeat(" ", brand.MaxLogoBytes), ""},
	} {
		logo, err := brand.NewLogo(c.name, []byte(c.content))
		if (err == nil) != (c.want != "") || err == nil && logo.ContentType != c.want {
			t.Errorf("%s with %.20q gave %v", c.name, c.content, err)
		}
	}
}
