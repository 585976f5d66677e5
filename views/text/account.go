package text

import "github.com/arauto-webhooks/arauto/store/model"

// Signing in, and the first set-up.
var (
	SignIn        = Phrase{"Entrar", "Sign in"}
	Email         = Phrase{"E-mail", "E-mail"}
	Password      = Phrase{"Senha", "Password"}
	PasswordHint  = Phrase{"Pelo menos 8 caracteres.", "At least 8 characters."}
	Welcome       = Phrase{"Boas-vindas ao Arauto", "Welcome to Arauto"}
	SetupIntro    = Phrase{"Crie a primeira conta. Depois disso, este link deixa de funcionar.", "Create the first account. After that, this link stops working."}
	WorkspaceName = Phrase{"Nome da loja ou empresa", "Name of your shop or company"}
	CreateAccount = Phrase{"Criar conta", "Create account"}
	EnterIntro    = Phrase{"Este link abre o painel de webhooks e vale uma única vez.", "This link opens the webhook dashboard, and works only once."}
	EnterSignsOut = Phrase{"Este navegador está conectado como %s. Continuar encerra esse acesso.", "This browser is signed in as %s. Going on ends that sign-in."}
	Enter         = Phrase{"Abrir o painel", "Open the dashboard"}
	// SignedOut is shown after signing out.
	SignedOut = Phrase{"Você saiu.", "You are signed out."}
)

// The account page.
var (
	Preferences       = Phrase{"Preferências", "Preferences"}
	TimeZone          = Phrase{"Fuso horário", "Time zone"}
	TimeZoneHint      = Phrase{"Vale para todos os horários e filtros do painel.", "Applies to every time and filter in the dashboard."}
	ChangePassword    = Phrase{"Alterar senha", "Change password"}
	CurrentPassword   = Phrase{"Senha atual", "Current password"}
	NewPassword       = Phrase{"Nova senha", "New password"}
	AlertsByMail      = Phrase{"No meu e-mail", "To my e-mail"}
	WantAlerts        = Phrase{"Avisar quando um destino de “%s” falhar", "Tell me when a destination of “%s” fails"}
	IsAlertAddress    = Phrase{"Seu e-mail é o endereço de alertas desse espaço, e recebe os avisos de qualquer forma.", "Yours is that workspace's alert address, and gets the alerts either way."}
	OwnAddressRefused = Phrase{"Em %s, o servidor de e-mail recusou o seu endereço com o erro %d, e a mensagem não chegou.", "On %s, the mail server refused your address with error %d, and the message did not arrive."}
	SignIns           = Phrase{"Onde você está conectado", "Where you are signed in"}
	ThisBrowser       = Phrase{"Este navegador", "This browser"}
	UnknownBrowser    = Phrase{"Navegador não identificado", "Unknown browser"}
	SignedInAt        = Phrase{"Entrou", "Signed in"}
	MoreSignIns       = Plural{Phrase{"E mais 1.", "And 1 more."}, Phrase{"E mais %d.", "And %d more."}}
	EndOtherSignIns   = Phrase{"Desconectar os outros", "Sign out the others"}
	OtherSignInsEnded = Phrase{"Os outros dispositivos foram desconectados.", "Your other devices were signed out."}
	// PasswordChanged is shown after a new password.
	PasswordChanged = Phrase{"Senha alterada. Os outros dispositivos foram desconectados.", "Password changed. Your other devices were signed out."}
)

// API keys.
var (
	KeysIntro         = Phrase{"Uma chave dá a um sistema acesso aos seus eventos pela API.", "A key gives a system access to your events through the API."}
	Key               = Phrase{"Chave", "Key"}
	UnnamedKey        = Phrase{"Sem nome", "Unnamed"}
	Scope             = Phrase{"Permissão", "Scope"}
	Created           = Phrase{"Criada", "Created"}
	LastUse           = Phrase{"Último uso", "Last used"}
	UsedAt            = Phrase{"Usada %s", "Used %s"}
	NoUseRecorded     = Phrase{"Sem uso registrado", "No use recorded"}
	NewKey            = Phrase{"Nova chave", "New key"}
	KeyName           = Phrase{"Nome (opcional)", "Name (optional)"}
	KeyNameExample    = Phrase{"Servidor da loja", "Shop server"}
	CreateKey         = Phrase{"Criar chave", "Create key"}
	KeyCreated        = Phrase{"Chave criada", "Key created"}
	KeyShownOnce      = Phrase{"Copie e guarde a chave agora. Ela não será mostrada de novo.", "Copy the key and keep it now. It will not be shown again."}
	KeyExceedsMaker   = Phrase{"A chave “%s” (…%s) pode apagar dados e ler a auditoria, e quem a criou (%s) não pode. Troque-a por uma de gestão e revogue-a.", "The key “%s” (…%s) can erase data and read the audit log, and its maker (%s) cannot. Replace it with a Manage key, and revoke it."}
	DeleteAccount     = Phrase{"Excluir a minha conta", "Delete my account"}
	DeleteAccountHint = Phrase{"Você não está em nenhuma equipe. Excluir a conta não pode ser desfeito; o seu e-mail continua só na auditoria das equipes em que você esteve.", "You are in no team. Deleting the account cannot be undone; your e-mail stays only in the records of the teams that you were in."}
	AccountDeleted    = Phrase{"A sua conta foi excluída.", "Your account was deleted."}
	TryReading        = Phrase{"Cole no terminal para listar os eventos", "Paste into a terminal to list the events"}
	KeySaved          = Phrase{"Já guardei a chave", "I have saved the key"}
	Revoke            = Phrase{"Revogar", "Revoke"}
	RevokeName        = Phrase{"Revogar a chave “%s” (…%s)?", "Revoke the key “%s” (…%s)?"}
	RevokeWarning     = Phrase{"Todo sistema que usa esta chave perde o acesso na hora. Não dá para desfazer.", "Every system that uses this key loses access at once. This cannot be undone."}
	// KeyRevoked is shown after revoking a key.
	KeyRevoked = Phrase{"Chave revogada.", "Key revoked."}
)

// Scopes names each scope of a key, and says what it allows.
var Scopes = map[model.Scope]struct{ Label, Hint Phrase }{
	model.ScopeFull:    {Phrase{"Completa", "Full"}, Phrase{"Consulta e publica eventos, gerencia destinos e seus segredos, vê e reenvia entregas. Também apaga dados para sempre e lê a auditoria.", "Reads and publishes events, manages destinations and their secrets, and sees and resends deliveries. It also erases data for good, and reads the audit log."}},
	model.ScopeManage:  {Phrase{"Gestão", "Manage"}, Phrase{"Consulta e publica eventos, altera e exclui objetos, gerencia destinos e seus segredos, vê e reenvia entregas.", "Reads and publishes events, changes and deletes objects, manages destinations and their secrets, and sees and resends deliveries."}},
	model.ScopePublish: {Phrase{"Publicação", "Publish"}, Phrase{"Publica eventos, altera e exclui objetos. Também consulta todos os eventos e objetos.", "Publishes events, and changes and deletes objects. It also reads every event and object."}},
	model.ScopeRead:    {Phrase{"Leitura", "Read"}, Phrase{"Só consulta eventos e objetos. Basta para quem recebe webhooks.", "Only reads events and objects. Enough for a webhook receiver."}},
}
