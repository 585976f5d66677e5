package views

import "github.com/arauto-webhooks/arauto/store/model"

// Getting in.
var (
	txtSignIn        = Phrase{"Entrar", "Sign in"}
	txtEmail         = Phrase{"E-mail", "E-mail"}
	txtPassword      = Phrase{"Senha", "Password"}
	txtPasswordHint  = Phrase{"Pelo menos 8 caracteres.", "At least 8 characters."}
	txtWelcome       = Phrase{"Boas-vindas ao Arauto", "Welcome to Arauto"}
	txtSetupIntro    = Phrase{"Crie a primeira conta. Depois disso, este link deixa de funcionar.", "Create the first account. After that, this link stops working."}
	txtWorkspaceName = Phrase{"Nome da loja ou empresa", "Name of your shop or company"}
	txtCreateAccount = Phrase{"Criar conta", "Create account"}
	txtEnterIntro    = Phrase{"Este link abre o painel de webhooks e vale uma única vez.", "This link opens the webhook dashboard, and works only once."}
	txtEnter         = Phrase{"Abrir o painel", "Open the dashboard"}
	// SignedOut answers signing out.
	SignedOut = Phrase{"Você saiu.", "You are signed out."}
)

// The account page.
var (
	txtPreferences     = Phrase{"Preferências", "Preferences"}
	txtTimeZone        = Phrase{"Fuso horário", "Time zone"}
	txtTimeZoneHint    = Phrase{"Vale para todos os horários e filtros do painel.", "Applies to every time and filter in the dashboard."}
	txtChangePassword  = Phrase{"Alterar senha", "Change password"}
	txtCurrentPassword = Phrase{"Senha atual", "Current password"}
	txtNewPassword     = Phrase{"Nova senha", "New password"}
	// PasswordChanged answers a new password.
	PasswordChanged = Phrase{"Senha alterada. Os outros dispositivos foram desconectados.", "Password changed. Your other devices were signed out."}
)

// API keys.
var (
	txtKeysIntro      = Phrase{"Uma chave dá a um sistema acesso aos seus eventos pela API.", "A key gives a system access to your events through the API."}
	txtKey            = Phrase{"Chave", "Key"}
	txtUnnamedKey     = Phrase{"Sem nome", "Unnamed"}
	txtScope          = Phrase{"Permissão", "Scope"}
	txtCreated        = Phrase{"Criada", "Created"}
	txtNewKey         = Phrase{"Nova chave", "New key"}
	txtKeyName        = Phrase{"Nome (opcional)", "Name (optional)"}
	txtKeyNameExample = Phrase{"Servidor da loja", "Shop server"}
	txtCreateKey      = Phrase{"Criar chave", "Create key"}
	txtKeyCreated     = Phrase{"Chave criada", "Key created"}
	txtKeyShownOnce   = Phrase{"Copie e guarde a chave agora. Ela não será mostrada de novo.", "Copy the key and keep it now. It will not be shown again."}
	txtTryPublishing  = Phrase{"Cole no terminal para publicar um evento de exemplo", "Paste into a terminal to publish a sample event"}
	txtTryReading     = Phrase{"Cole no terminal para listar os eventos", "Paste into a terminal to list the events"}
	txtKeySaved       = Phrase{"Já guardei a chave", "I have saved the key"}
	txtRevoke         = Phrase{"Revogar", "Revoke"}
	txtRevokeName     = Phrase{"Revogar a chave “%s” (…%s)?", "Revoke the key “%s” (…%s)?"}
	txtRevokeWarning  = Phrase{"Todo sistema que usa esta chave perde o acesso na hora. Não dá para desfazer.", "Every system that uses this key loses access at once. This cannot be undone."}
	// KeyRevoked answers revoking a key.
	KeyRevoked = Phrase{"Chave revogada.", "Key revoked."}
)

var scopeLooks = map[model.Scope]struct{ label, hint Phrase }{
	model.ScopeFull:    {Phrase{"Completa", "Full"}, Phrase{"Publica, consulta e gerencia destinos e entregas.", "Publishes, reads, and manages destinations and deliveries."}},
	model.ScopePublish: {Phrase{"Publicação", "Publish"}, Phrase{"Publica eventos e altera objetos.", "Publishes events and changes objects."}},
	model.ScopeRead:    {Phrase{"Leitura", "Read"}, Phrase{"Só consulta eventos e objetos. Basta para quem recebe webhooks.", "Only reads events and objects. Enough for a webhook receiver."}},
}
