package text

import "github.com/arauto-webhooks/arauto/store/model"

// The team's page.
var (
	Team           = Phrase{"Equipe", "Team"}
	TeamIntro      = Phrase{"Cada pessoa entra com o próprio e-mail e a própria senha, e só faz o que o papel dela permite.", "Each person signs in with their own e-mail and password, and can do only what their role allows."}
	Person         = Phrase{"Pessoa", "Person"}
	You            = Phrase{"você", "you"}
	Role           = Phrase{"Papel", "Role"}
	TwoFactorShort = Phrase{"Duas etapas", "Two-factor"}
	WithTwoFactor  = Phrase{"Com duas etapas", "Two-factor on"}
	PasswordOnly   = Phrase{"Só senha", "Password only"}
	ChangeRole     = Phrase{"Mudar papel", "Change role"}
	RoleOf         = Phrase{"Papel de %s", "The role of %s"}
	RoleActsAtOnce = Phrase{"A mudança vale na hora, mesmo para quem já está com o painel aberto.", "The change applies at once, even to someone who has the dashboard open."}
	RoleChanged    = Phrase{"Papel alterado.", "Role changed."}
	// RoleChangedMeanwhile is formatted with the member's current role.
	RoleChangedMeanwhile = Phrase{"Ainda não foi salvo: o papel mudou para %s depois que você abriu esta página. Confira e salve de novo.", "Not saved yet: the role was changed to %s after you opened this page. Check it and save again."}
)

// Roles names each role, and says what it allows.
var Roles = map[model.Role]struct{ Label, Hint Phrase }{
	model.RoleOwner:     {Phrase{"Proprietário", "Owner"}, Phrase{"Pode tudo, inclusive convidar e remover pessoas, mudar as configurações e ver a auditoria.", "Can do everything, including inviting and removing people, changing settings and reading the audit log."}},
	model.RoleDeveloper: {Phrase{"Desenvolvedor", "Developer"}, Phrase{"Cria e edita destinos, vê segredos, gerencia chaves de API e objetos, reenvia e exporta.", "Creates and edits destinations, sees secrets, manages API keys and objects, resends and exports."}},
	model.RoleSupport:   {Phrase{"Suporte", "Support"}, Phrase{"Vê entregas e eventos e pode reenviá-los. Não vê segredos nem altera nada.", "Sees deliveries and events, and can resend them. Sees no secret and changes nothing."}},
}

// Removing someone, and leaving.
var (
	RemoveMember        = Phrase{"Remover", "Remove"}
	RemoveName          = Phrase{"Remover %s da equipe?", "Remove %s from the team?"}
	RemoveWarning       = Phrase{"A pessoa perde o acesso a este espaço de trabalho na hora. O que ela fez continua na auditoria.", "They lose access to this workspace at once. What they did stays in the audit log."}
	InvitationsGoToo    = Phrase{"Os convites em aberto que ela fez são cancelados.", "The open invitations that they made are withdrawn."}
	AlertAddressGoesToo = Phrase{"O e-mail dela deixa de ser o endereço de alertas, que voltam a ir para os proprietários.", "Their e-mail stops being the alert address, and alerts go to the owners again."}
	KeysLeftBehind      = Phrase{"Chaves que continuam funcionando", "Keys that still work"}
	KeysLeftBehindHint  = Phrase{"Quem criou estas chaves saiu da equipe ou não pode mais criá-las. Se um sistema ainda usa uma delas, dê a ele uma nova antes de revogar.", "Whoever made these keys has left the team, or may no longer make them. If a system still uses one, give it a new one before you revoke."}
	RevokeTheirKeys     = Phrase{"Revogar também as chaves de API que ela criou", "Also revoke the API keys that they made"}
	RevokeTheirKeysIf   = Phrase{"Uma chave não marcada continua funcionando, inclusive para quem guardou uma cópia. Se você revogar uma chave em uso, o sistema que a usa deixa de funcionar.", "A key that is not ticked keeps working, also for whoever kept a copy. If you revoke one that is in use, the system that uses it stops working."}
	TheySawSecrets      = Phrase{"Ela teve acesso ao segredo destes destinos, e com ele poderia forjar eventos. Troque cada um depois de removê-la; a página Equipe lembra quais faltam.", "They had access to the secret of these destinations, and could forge events with it. Rotate each after removing them; the Team page keeps the list."}
	MemberRemoved       = Phrase{"Pessoa removida da equipe.", "Removed from the team."}
	SecretsToRotate     = Phrase{"Segredos para trocar", "Secrets to rotate"}
	SecretsToRotateIf   = Phrase{"Quem teve acesso a estes segredos saiu da equipe ou não pode mais vê-los. Cada um some desta lista quando é trocado.", "Someone who had access to these secrets has left the team, or may no longer see them. Each leaves this list when it is rotated."}

	LeaveTeam    = Phrase{"Sair da equipe", "Leave the team"}
	LeaveName    = Phrase{"Sair da equipe de %s?", "Leave the team of %s?"}
	LeaveWarning = Phrase{"Você perde o acesso a este espaço de trabalho na hora, e só volta com um novo convite.", "You lose access to this workspace at once, and only a new invitation brings you back."}
	LeftTeam     = Phrase{"Você saiu da equipe.", "You have left the team."}
)

// Inviting.
var (
	InviteSomeone        = Phrase{"Convidar uma pessoa", "Invite someone"}
	SendInvitation       = Phrase{"Enviar convite", "Send invitation"}
	CreateInvitation     = Phrase{"Criar convite", "Create invitation"}
	InviteWithoutMail    = Phrase{"Esta instalação não envia e-mails. Você recebe um link para repassar à pessoa.", "This installation does not send e-mail. You get a link to pass on."}
	InvitationIsOnItsWay = Phrase{"Convite criado. O e-mail sai em instantes.", "Invitation created. The e-mail goes out in a moment."}
	InvitationCreated    = Phrase{"Convite criado", "Invitation created"}
	PassLinkOn           = Phrase{"Envie este link só para %s, por um meio em que você confia. Ele vale uma vez, por 7 dias, e não será mostrado de novo.", "Send this link to %s alone, by a channel that you trust. It works once, for 7 days, and will not be shown again."}
	InvitationLink       = Phrase{"Link do convite", "Invitation link"}
	BackToTeam           = Phrase{"Voltar à equipe", "Back to the team"}
	OpenInvitations      = Phrase{"Convites em aberto", "Open invitations"}
	InviteAgainHint      = Phrase{"Para reenviar, convide o mesmo e-mail de novo. O link anterior deixa de valer.", "To send one again, invite the same address anew. The earlier link stops working."}
	InvitationExpires    = Phrase{"Expira %s", "Expires %s"}
	InvitationPassedOn   = Phrase{"Link para repassar", "Link to pass on"}
	InvitationMailing    = Phrase{"Enviando o e-mail", "Sending the e-mail"}
	InvitationDelayed    = Phrase{"E-mail atrasado", "E-mail delayed"}
	InvitationRefused    = Phrase{"Endereço recusado (%d)", "Address refused (%d)"}
	InvitationMailed     = Phrase{"E-mail enviado", "E-mail sent"}
	InvitationState      = Phrase{"Situação", "State"}
	Withdraw             = Phrase{"Cancelar convite", "Withdraw"}
	InvitationWithdrawn  = Phrase{"Convite cancelado. O link não funciona mais.", "Invitation withdrawn. Its link no longer works."}

	InvitationSubject = Phrase{"Convite para a equipe de %s", "Invitation to the team of %s"}
	InvitationOpening = Phrase{"%s convidou você para o painel de webhooks de “%s”, com o papel %s.", "%s has invited you to the webhook dashboard of “%s”, with the role %s."}
	InvitationClosing = Phrase{"Para aceitar, abra este link. Ele vale uma vez, até %s:\n%s\n\nSe você não esperava este convite, ignore a mensagem.", "To accept, open this link. It works once, until %s:\n%s\n\nIf you did not expect this invitation, ignore this message."}
)

// Accepting an invitation.
var (
	InvitationTo       = Phrase{"Convite de %s", "Invitation to %s"}
	InvitationFor      = Phrase{"O convite é para %s.", "The invitation is for %s."}
	SignedInAsOther    = Phrase{"Este navegador está conectado como outra pessoa, que sai se você continuar.", "This browser is signed in as someone else, who is signed out if you go on."}
	AcceptInvitation   = Phrase{"Aceitar convite", "Accept invitation"}
	ChoosePassword     = Phrase{"Escolha uma senha", "Choose a password"}
	JoinWithPassword   = Phrase{"Criar conta e aceitar", "Create account and accept"}
	ReplacesAccount    = Phrase{"Já existe uma conta com este e-mail, mas ela nunca foi confirmada. A nova senha substitui a anterior, desativa a verificação em duas etapas e desconecta quem estiver nela.", "There is an account under this address, but it was never confirmed. The new password replaces its old one, turns off two-factor sign-in and signs out whoever is in it."}
	HasAccountAlready  = Phrase{"Este e-mail já tem uma conta. Entre nela para aceitar.", "This address already has an account. Sign in to it to accept."}
	IfYouHaveAnAccount = Phrase{"Já tem uma conta com este e-mail?", "Do you already have an account under this address?"}
	SignInToAccept     = Phrase{"Entrar para aceitar", "Sign in to accept"}
	JoinedTeam         = Phrase{"Você agora faz parte da equipe.", "You are now in the team."}
)

// Workspaces.
var (
	Workspace         = Phrase{"Espaço de trabalho", "Workspace"}
	WorkspaceIntro    = Phrase{"Estas configurações valem para toda a equipe.", "These settings apply to the whole team."}
	SwitchWorkspace   = Phrase{"Trocar de espaço de trabalho", "Switch workspace"}
	NoDestinationsYet = Phrase{"Nenhum destino ainda", "No destinations yet"}
	OthersCreateThem  = Phrase{"Um proprietário ou desenvolvedor da equipe pode criar o primeiro.", "An owner or a developer in the team can create the first."}
	OthersCanFixIt    = Phrase{"Quem altera e testa o destino é um proprietário ou desenvolvedor da equipe.", "It takes an owner or a developer in the team to change and test the destination."}
	YourWorkspaces    = Phrase{"Seus espaços de trabalho", "Your workspaces"}
	NoAccess          = Phrase{"Sem acesso", "No access"}
	NotYourWorkspace  = Phrase{"Esta página é de um espaço de trabalho ao qual você não tem acesso. Para entrar nele, peça um convite a um proprietário.", "This page belongs to a workspace that you have no access to. To get in, ask one of its owners for an invitation."}
	NoWorkspace       = Phrase{"Você não faz parte de nenhum espaço de trabalho. Para entrar em um, peça um convite a um proprietário.", "You are not in any workspace. To get into one, ask one of its owners for an invitation."}
)
