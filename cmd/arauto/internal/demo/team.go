package demo

import (
	"context"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	ownerEmail     = "dona@loja.example"
	developerEmail = "dev@agencia.example"
	supportEmail   = "atendimento@loja.example"
	invitedEmail   = "financeiro@loja.example"
)

// team is the shop's people. All have the same password.
type team struct {
	owner, developer model.Member
	password         string
}

// createTeam makes the workspace, has two people accept the owner's invitation, and leaves a third invitation open.
func createTeam(ctx context.Context, accounts *account.Service, password string) (team, error) {
	first := account.NewMember{Workspace: "Loja Exemplo", Email: ownerEmail, Password: password}
	admission, err := accounts.AddMember(ctx, model.CommandLine(), first)
	if err != nil {
		return team{}, err
	}
	owner := admission.Actor()
	for _, invitation := range []account.NewInvitation{
		{Email: developerEmail, Role: model.RoleDeveloper},
		{Email: supportEmail, Role: model.RoleSupport},
		{Email: invitedEmail, Role: model.RoleSupport},
	} {
		invitation.Language = model.Portuguese
		link, err := accounts.Invite(ctx, owner, invitation)
		if err == nil && invitation.Email != invitedEmail {
			token := strings.TrimPrefix(link.Path, account.InvitationPath)
			_, err = accounts.JoinWithPassword(ctx, account.Client{}, token, password, model.Portuguese)
		}
		if err != nil {
			return team{}, err
		}
	}
	developer, err := accounts.MemberByEmail(ctx, owner, developerEmail)
	return team{owner: admission.Member, developer: developer, password: password}, err
}
