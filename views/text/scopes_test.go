package text

import (
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestAScopesHintSaysAllThatItAllowsAndNoMore(t *testing.T) {
	for permission, words := range map[access.Permission]Phrase{
		access.ReadEvents:         {"consulta", "reads"},
		access.Publish:            {"publica", "publishes"},
		access.ReadDeliveries:     {"entregas", "deliveries"},
		access.Resend:             {"reenvia", "resends"},
		access.ManageDestinations: {"destinos", "destinations"},
		access.ReadAuditLog:       {"auditoria", "audit log"},
		access.Erase:              {"apaga", "erases"},
		access.RotateSecrets:      {"segredos", "secrets"},
	} {
		for _, scope := range model.Scopes {
			allowed := access.Allows(model.Actor{Kind: model.ByKey, Scope: scope}, permission)
			hint := Scopes[scope].Hint
			inPortuguese := strings.Contains(strings.ToLower(hint.pt), words.pt)
			inEnglish := strings.Contains(strings.ToLower(hint.en), words.en)
			if inPortuguese != allowed || inEnglish != allowed {
				t.Errorf("%s may %s: %t, but its hint is %q", scope, permission, allowed, hint)
			}
		}
	}
}
