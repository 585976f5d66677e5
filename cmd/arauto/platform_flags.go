package main

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/views/brand"
	"github.com/arauto-webhooks/arauto/web/dashboard"
)

// platformFlags make the dashboard part of a platform's own site.
type platformFlags struct {
	PlatformToken  string `placeholder:"TOKEN" help:"Turns on the platform routes."`
	PortalURL      string `placeholder:"URL" help:"The platform's page that makes a portal link. Alert mail and ended portal sign-ins lead there."`
	FrameAncestors string `placeholder:"ORIGINS" help:"Origins that may embed the portal, such as https://app.example."`
	BrandName      string `placeholder:"NAME" help:"The platform's name, for pages and mail."`
	BrandLogo      string `placeholder:"FILE" help:"The platform's logo: PNG, JPEG, WebP, GIF or SVG."`
	BrandColor     string `placeholder:"HEX" help:"The platform's colour, such as '#0a7d55'."`
}

func (f platformFlags) token() string { return strings.TrimSpace(f.PlatformToken) }

// minTokenLength is the length of 128 random bits in base64.
const minTokenLength = 22

func (f platformFlags) checkToken() error {
	if f.token() == "" || len(f.token()) >= minTokenLength {
		return nil
	}
	return fmt.Errorf("--platform-token opens every workspace, so it needs at least %d characters; "+
		"`openssl rand -hex 32` makes one", minTokenLength)
}

func (f platformFlags) brand() (brand.Brand, error) {
	b := brand.Brand{Name: input.Trim(f.BrandName)}
	if err := input.CheckText("--brand-name", b.Name, account.MaxNameLength); err != nil {
		return brand.Brand{}, err
	}
	if f.BrandColor != "" {
		color, err := brand.ParseColor(f.BrandColor)
		if err != nil {
			return brand.Brand{}, fmt.Errorf("--brand-color: %w", err)
		}
		b.Color = &color
	}
	if f.BrandLogo != "" {
		content, err := os.ReadFile(f.BrandLogo)
		if err == nil {
			b.Logo, err = brand.NewLogo(f.BrandLogo, content)
		}
		if err != nil {
			return brand.Brand{}, fmt.Errorf("--brand-logo %s: %w", f.BrandLogo, err)
		}
	}
	return b, nil
}

func (f platformFlags) portal(publicURL *url.URL) (dashboard.Portal, error) {
	portal := dashboard.Portal{IsInUse: f.token() != ""}
	if typed := input.Trim(f.PortalURL); typed != "" {
		portal.URL = input.ParseHTTPURL(typed)
		if portal.URL == nil {
			return dashboard.Portal{}, errors.New("--portal-url must be an address such as https://app.example/hooks")
		}
	}
	for typed := range strings.FieldsSeq(strings.ReplaceAll(f.FrameAncestors, ",", " ")) {
		origin := strings.ToLower(strings.TrimRight(typed, "/"))
		if !originForm.MatchString(origin) {
			return dashboard.Portal{}, fmt.Errorf(
				"--frame-ancestors: %q is not an origin such as https://app.example or https://*.app.example", typed)
		}
		portal.FrameAncestors = append(portal.FrameAncestors, origin)
	}
	if len(portal.FrameAncestors) > 0 && !acceptsSecureCookies(publicURL) {
		return dashboard.Portal{}, errors.New(
			"--frame-ancestors needs an https --public-url, as browsers keep only Secure cookies in a frame")
	}
	return portal, nil
}

// originForm is what frame-ancestors can name: a scheme, a host or all its subdomains, and perhaps a port.
var originForm = regexp.MustCompile(`^https?://(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:[0-9]{1,5})?$`)

// acceptsSecureCookies reports whether browsers accept Secure cookies from site: over https, or on loopback.
func acceptsSecureCookies(site *url.URL) bool {
	host := site.Hostname()
	return site.Scheme == "https" || net.ParseIP(host).IsLoopback() || strings.HasSuffix("."+host, ".localhost")
}
