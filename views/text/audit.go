package text

import "github.com/arauto-webhooks/arauto/store/model"

// The audit log, and a destination's part of it.
var (
	AuditLog      = Phrase{"Auditoria", "Audit log"}
	AuditIntro    = Phrase{"Quem fez o quê neste espaço de trabalho, nos últimos 12 meses.", "Who did what in this workspace, over the last 12 months."}
	Activity      = Phrase{"Atividade", "Activity"}
	NoActivity    = Phrase{"Nenhuma atividade nos últimos 12 meses.", "No activity in the last 12 months."}
	What          = Phrase{"O quê", "What"}
	AuditSubject  = Phrase{"Assunto", "Subject"}
	Times         = Phrase{"(%d vezes)", "(%d times)"}
	Who           = Phrase{"Quem", "Who"}
	ByKey         = Phrase{"Chave de API %s", "API key %s"}
	ByPortal      = Phrase{"Acesso pelo link da plataforma", "Visitor from the platform's link"}
	ByPortalAs    = Phrase{"%s (pela plataforma)", "%s (through the platform)"}
	ByOperator    = Phrase{"Operador da plataforma", "An operator of the platform"}
	ByOperatorAs  = Phrase{"%s (operador da plataforma)", "%s (operator of the platform)"}
	ByPlatform    = Phrase{"Plataforma", "Platform"}
	ByCommandLine = Phrase{"Linha de comando do servidor", "The server's command line"}
	ByTeamMember  = Phrase{"Alguém da equipe", "Someone in the team"}
	AnyNumber     = Phrase{"%v", "%v"}
	BecameValue   = Phrase{"mudou para", "changed to"}
	DeliveryCount = Plural{Phrase{"1 entrega", "1 delivery"}, Phrase{"%d entregas", "%d deliveries"}}
)

// AuditSubjects names each of model.AuditSubjects.
var AuditSubjects = map[string]Phrase{
	"destinations":      Destinations,
	"secrets":           {"Segredos", "Secrets"},
	"deliveries":        Deliveries,
	"keys":              {"Chaves", "Keys"},
	"people":            Team,
	"settings":          Settings,
	"objects":           {"Objetos", "Objects"},
	model.OnCallSubject: OnCall,
	"erasures":          {"Dados apagados", "Erasures"},
}

// Activities describes each action in the log.
var Activities = map[model.Action]Phrase{
	model.ActionDestinationCreated: {"Criou o destino", "Created the destination"},
	model.ActionDestinationEdited:  {"Editou", "Edited"},
	model.ActionMovedSkipping:      {"Editou, sem enviar os eventos anteriores ao novo servidor", "Edited, sending no earlier event to the new server"},
	model.ActionPaused:             {"Pausou", "Paused"},
	model.ActionResumed:            {"Retomou", "Resumed"},
	model.ActionResumedSkipping:    {"Retomou, ignorando as retidas", "Resumed, skipping what was held"},
	model.ActionTested:             {"Enviou um teste", "Sent a test"},
	model.ActionDestinationDeleted: {"Excluiu o destino", "Deleted the destination"},

	model.ActionSecretRevealed:  {"Viu o segredo", "Viewed the secret"},
	model.ActionSignedByHand:    {"Gerou um cURL assinado", "Made a signed cURL"},
	model.ActionRotated:         {"Trocou o segredo", "Rotated the secret"},
	model.ActionSecretPrepared:  {"Preparou o próximo segredo", "Prepared the next secret"},
	model.ActionSecretDiscarded: {"Descartou o próximo segredo", "Discarded the next secret"},

	model.ActionResent:            {"Reenviou uma entrega", "Resent a delivery"},
	model.ActionSkipped:           {"Ignorou uma entrega", "Skipped a delivery"},
	model.ActionSentEvent:         {"Enviou um evento", "Sent an event"},
	model.ActionRecovered:         {"Iniciou uma recuperação", "Started a recovery"},
	model.ActionRecoveryCancelled: {"Cancelou uma recuperação", "Cancelled a recovery"},
	model.ActionExported:          {"Exportou entregas", "Exported deliveries"},

	model.ActionKeyCreated: {"Criou uma chave de API", "Created an API key"},
	model.ActionKeyRevoked: {"Revogou uma chave de API", "Revoked an API key"},

	model.ActionInvited:             {"Convidou", "Invited"},
	model.ActionInvitationWithdrawn: {"Cancelou o convite", "Withdrew the invitation"},
	model.ActionMemberJoined:        {"Aceitou o convite", "Accepted the invitation"},
	model.ActionMemberAdded:         {"Adicionou à equipe", "Added to the team"},
	model.ActionRoleChanged:         {"Mudou o papel", "Changed the role"},
	model.ActionMemberRemoved:       {"Removeu da equipe", "Removed from the team"},
	model.ActionMemberLeft:          {"Saiu da equipe", "Left the team"},
	model.ActionPasswordReplaced:    {"Substituiu a senha", "Replaced the password"},
	model.ActionPasswordChanged:     {"Trocou a própria senha", "Changed their own password"},
	model.ActionTwoFactorEnabled:    {"Ativou a verificação em duas etapas", "Turned on two-factor sign-in"},
	model.ActionTwoFactorDisabled:   {"Desativou a verificação em duas etapas", "Turned off two-factor sign-in"},

	model.ActionWorkspaceEdited: {"Alterou as configurações", "Changed the settings"},

	model.ActionOperatorEntered:    {"Entrou neste espaço de trabalho", "Entered this workspace"},
	model.ActionPortalSignInsEnded: {"Encerrou os acessos pela plataforma", "Ended the sign-ins through the platform"},
	model.ActionObjectCreated:      {"Criou um objeto", "Created an object"},
	model.ActionObjectEdited:       {"Alterou um objeto", "Changed an object"},
	model.ActionObjectDeleted:      {"Excluiu um objeto", "Deleted an object"},
	model.ActionObjectErased:       {"Apagou um objeto e os seus eventos", "Erased an object and its events"},
	model.ActionWorkspaceDeleted:   {"Excluiu um espaço de trabalho", "Deleted a workspace"},

	model.ActionSendingHeld:     {"Reteve todo o envio", "Held all sending"},
	model.ActionSendingReleased: {"Liberou o envio", "Released sending"},
	model.ActionRecalled:        {"Recolheu eventos", "Recalled events"},
	model.ActionRecallUndone:    {"Desfez um recolhimento", "Undid a recall"},
}

// AuditFields names the fields in the log that are not options of a destination.
var AuditFields = map[string]Phrase{
	"role":                {"papel", "role"},
	"scope":               {"permissão", "scope"},
	"name":                {"nome", "name"},
	"external_id":         {"id na plataforma", "id in the platform"},
	"visitor":             {"visitante", "visitor"},
	"time_zone":           {"fuso horário", "time zone"},
	"alert_email":         {"e-mail para alertas", "e-mail for alerts"},
	"requires_two_factor": {"exigir duas etapas", "require two-factor"},
	"suspended":           {"suspensão", "suspension"},
	"event_rate_limit":    {"limite de eventos por segundo", "limit on events a second"},
	// These are the filters of an export.
	"destination": {"destino", "destination"},
	"type":        {"tipo", "type"},
	"status":      {"status", "status"},
	"outcome":     {"resultado", "outcome"},
	"status_code": {"código HTTP", "HTTP code"},
	"since":       {"de", "from"},
	"until":       {"até", "to"},
}

// OptionNames names each option of a destination, where the log says which were edited.
var OptionNames = map[string]Phrase{
	"url":                {"endereço", "address"},
	"description":        {"nome", "name"},
	"event_types":        {"eventos", "events"},
	"headers":            {"cabeçalhos", "headers"},
	"filters":            {"condições", "conditions"},
	"format":             {"formato", "format"},
	"message":            {"mensagem", "message"},
	"template":           {"o que é enviado", "what is sent"},
	"oauth2":             {"OAuth2", "OAuth2"},
	"client_certificate": {"certificado de cliente", "client certificate"},
	"rate_limit":         {"limite por segundo", "rate limit"},
	"max_concurrency":    {"envios simultâneos", "requests at once"},
	"ordered":            {"envio em ordem", "sending in order"},
	"catch_up":           {"reenvio automático", "automatic resending"},
	"external_id":        {"id na plataforma", "id in the platform"},
	"standard_webhooks":  {"Standard Webhooks", "Standard Webhooks"},
}
