package account

import (
	"cmp"
	"errors"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const maxExternalIDLength = 255

// WorkspaceFields are a workspace's fields as a platform sends them. A nil field stays as it is, and a
// blank one goes back to its default.
type WorkspaceFields struct {
	Name, ExternalID, TimeZone, AlertEmail, Language *string
	BrakeFields
}

func (f WorkspaceFields) applyTo(w *model.Workspace) error {
	var nameErr, idErr, zoneErr, emailErr, languageErr error
	if f.Name != nil {
		nameErr = setName(w, "name", *f.Name)
	}
	if f.ExternalID != nil {
		w.ExternalID, idErr = cleanExternalID(*f.ExternalID)
	}
	if f.TimeZone != nil {
		w.TimeZone, zoneErr = cleanTimeZone(*f.TimeZone)
	}
	if f.AlertEmail != nil {
		w.AlertEmail, emailErr = cleanAlertEmail(*f.AlertEmail)
	}
	if f.Language != nil {
		var language model.Language
		language, languageErr = parseLanguage(*f.Language)
		w.Language = cmp.Or(language, model.Portuguese)
		w.FollowsBrowser = language == ""
	}
	return errors.Join(nameErr, idErr, zoneErr, emailErr, languageErr, f.BrakeFields.applyTo(w))
}

// cleanExternalID trims an external id, and refuses one that would name another workspace or that no URL path can hold.
func cleanExternalID(typed string) (string, error) {
	id := input.Trim(typed)
	if id == model.PlatformExternalID || strings.HasPrefix(id, "wsp_") || id == "." || id == ".." {
		return "", problem.BadExternalID.At("external_id")
	}
	return id, input.CheckText("external_id", id, maxExternalIDLength)
}

// parseLanguage takes a language with any region, such as "pt-BR" or "en_US", and gives "" for a blank.
func parseLanguage(typed string) (model.Language, error) {
	tag := strings.ReplaceAll(strings.ToLower(input.Trim(typed)), "_", "-")
	switch code, _, _ := strings.Cut(tag, "-"); code {
	case "pt":
		return model.Portuguese, nil
	case "en":
		return model.English, nil
	}
	if tag != "" {
		return "", problem.NotOneOf.At("language", "pt, en")
	}
	return "", nil
}
