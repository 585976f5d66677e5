// Package upgrade does the part of the migration to format 12 that SQL cannot: it encrypts the addresses of known
// services, masks the tokens in every recorded address, and stores when client certificates expire.
package upgrade

import (
	"context"
	"regexp"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Finish runs the upgrade once for a database. Later calls cost one look-up.
func Finish(ctx context.Context, s *store.Store, box secret.Box) error {
	return s.FinishUpgrade(ctx, store.Rewrites{
		Destination:   func(d *model.Destination) error { return rewriteDestination(box, d) },
		AuditEntry:    rewriteAuditEntry,
		AttemptURL:    maskIfKnown,
		PlatformEvent: rewritePlatformEvent,
	})
}

func maskIfKnown(address string) string {
	if endpoint.IsOfKnownService(address) {
		return endpoint.MaskSealedURL(address)
	}
	return address
}

func rewriteDestination(box secret.Box, d *model.Destination) error {
	if d.IsDeleted() {
		d.URL = maskIfKnown(d.URL)
		return nil
	}
	credentials, openErr := endpoint.OpenCredentials(box, *d)
	if openErr != nil {
		// Its attempts report this, and one damaged row must not keep the server from starting.
		return nil
	}
	d.CertificateExpiresAt = credentials.ClientCertificate.ExpiresAt()
	if credentials.SealedURL != "" || !endpoint.IsOfKnownService(d.URL) {
		return nil
	}
	credentials.SealedURL = d.URL
	d.URL = endpoint.MaskSealedURL(d.URL)
	sealed, err := credentials.Seal(box, d.ID)
	d.Credentials = sealed
	return err
}

// hostAndPath matches the name that formats before 12 recorded for a destination without a description.
var hostAndPath = regexp.MustCompile(`^(?:[^\s/A-Z]+\.[^\s/A-Z]+|localhost|\[[0-9a-f:]+\])(?::[0-9]+)?[/#]\S*$`)

// hostInName returns the host of a name that hostAndPath matches.
func hostInName(name string) string { return model.SplitURLToShow("https://" + name).HostPort }

func rewriteAuditEntry(e *model.AuditEntry) {
	if e.Target.Kind == model.TargetDestination && hostAndPath.MatchString(e.Target.Name) {
		e.Target.Name = hostInName(e.Target.Name)
	}
	e.Changes = option.ShowChanges(e.Changes, endpoint.AudienceReport)
	for i, change := range e.Changes {
		// An export names the destination that it was filtered by.
		name, _ := jsondoc.TextOf([]byte(change.New))
		if change.Field == "destination" && hostAndPath.MatchString(name) {
			e.Changes[i].New = []byte(jsondoc.Quote(hostInName(name)))
		}
	}
}

// rewritePlatformEvent masks what looks like a token in an event's addresses, and leaves all else byte for byte.
func rewritePlatformEvent(body []byte) []byte {
	// Arauto wrote the event, so it has these parts.
	envelope, _ := jsondoc.Split("event", body)
	data, _ := envelope.Child("", "data")
	for _, name := range []string{"object", "previous_attributes"} {
		fields, _ := data.Child("", name)
		data = data.With(name, option.ShowFields(fields, endpoint.AudienceReport).Bytes())
	}
	return envelope.With("data", data.Bytes()).Bytes()
}
