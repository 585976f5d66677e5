package delivery

import (
	"crypto/sha256"
	"fmt"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/option"
	"github.com/arauto-webhooks/arauto/store/model"
)

// OptionsVersion holds a digest of each of a destination's options, by name. The digests cover
// what a mask hides, and a weak password could be guessed from one, so they are never shown.
type OptionsVersion map[string]string

// ChangedSince returns the names of the options that differ from those seen, in the order of the form.
func (v OptionsVersion) ChangedSince(seen OptionsVersion) []string {
	var names []string
	for _, name := range option.Names() {
		if v[name] != seen[name] {
			names = append(names, name)
		}
	}
	return names
}

// OptionsVersion returns the version that a destination's options have.
func (s *Service) OptionsVersion(actor model.Actor, d model.Destination) (OptionsVersion, error) {
	if err := checkWithin(actor, access.ManageDestinations, d.WorkspaceSeq); err != nil {
		return nil, err
	}
	credentials, err := endpoint.OpenCredentials(s.box, d)
	if err != nil {
		return nil, err
	}
	return versionOf(option.Settings{Options: d.Options, Credentials: credentials})
}

func versionOf(settings option.Settings) (OptionsVersion, error) {
	shown, err := settings.Shown()
	if err != nil {
		return nil, err
	}
	masked := map[string]string{
		option.URL.Name():     string(settings.Credentials.URLPassword),
		option.Headers.Name(): settings.Credentials.Headers.Lines(),
	}
	version := OptionsVersion{}
	for name, values := range shown.Form {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", values, masked[name]))
		version[name] = string(sum[:])
	}
	return version, nil
}
