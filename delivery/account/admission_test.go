package account_test

import (
	"errors"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestNamesAndEmailsAreUniqueWhateverTheirCase(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		first := addAna(r)
		const shouted = " PADARIA  SA\u0303O JOÃO"
		fields := account.WorkspaceFields{Name: new(shouted)}
		_, _, err := r.Accounts.CreateWorkspace(t.Context(), model.Platform(), fields)
		deliverytest.ErrorIs(t, "same name", err, problem.Taken)
		second, err := r.Accounts.AddMember(t.Context(), model.CommandLine(),
			account.NewMember{Workspace: shouted, Email: "bia@loja.example", Password: password})
		r.Must(err)
		deliverytest.Equal(t, "second owner's workspace", second.WorkspaceSeq, first.WorkspaceSeq)
		_, err = r.Accounts.AddMember(t.Context(), model.CommandLine(),
			account.NewMember{Workspace: shouted, Email: "ANA@loja.example", Password: password})
		deliverytest.ErrorIs(t, "same e-mail", err, problem.AlreadyMember)
	})
}

func TestEveryBadFieldIsReportedAtOnce(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ownerErr := errorOf(r.Accounts.AddMember(t.Context(), model.CommandLine(),
			account.NewMember{Workspace: " ", Email: "ana", Password: "short"}))
		settingsErr := r.Accounts.SavePreferences(t.Context(), r.Owner,
			account.Preferences{TimeZone: new("Local"), AlertEmail: new("x")})
		var fields []string
		for _, p := range problem.All(errors.Join(ownerErr, settingsErr)) {
			fields = append(fields, p.Field)
		}
		deliverytest.Equal(t, "fields", fields, []string{"workspace", "email", "password", "time_zone", "alert_email"})
	})
}
