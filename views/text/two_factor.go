package text

// Turning two-factor sign-in on and off.
var (
	TwoFactor         = Phrase{"Verificação em duas etapas", "Two-factor sign-in"}
	TwoFactorIntro    = Phrase{"Além da senha, pede um código do seu celular para entrar.", "Asks for a code from your phone, as well as the password, to sign in."}
	TwoFactorIsOn     = Phrase{"Ativada", "On"}
	TurnOn            = Phrase{"Ativar", "Turn on"}
	TurnOff           = Phrase{"Desativar", "Turn off"}
	TwoFactorRequired = Phrase{"“%s” exige a verificação em duas etapas. Ative-a para continuar.", "“%s” requires two-factor sign-in. Turn it on to go on."}
	ScanTheCode       = Phrase{"1. Leia este código com um aplicativo autenticador", "1. Scan this with an authenticator app"}
	ScanTheCodeHint   = Phrase{"Servem Google Authenticator, Microsoft Authenticator, 1Password e outros.", "Google Authenticator, Microsoft Authenticator, 1Password and others all work."}
	QRCode            = Phrase{"Código QR para o aplicativo autenticador", "QR code for the authenticator app"}
	OpenInApp         = Phrase{"Abrir no aplicativo deste aparelho", "Open in the app on this device"}
	OrTypeTheKey      = Phrase{"Ou digite esta chave no aplicativo:", "Or type this key into the app:"}
	TypeTheCode       = Phrase{"2. Digite o código que o aplicativo mostra", "2. Type the code that the app shows"}
	TurningOnSignsOut = Phrase{"Ao ativar, seus outros dispositivos são desconectados.", "Turning it on signs out your other devices."}

	TurnOffTwoFactor    = Phrase{"Desativar a verificação em duas etapas?", "Turn off two-factor sign-in?"}
	TurnOffWarning      = Phrase{"A senha volta a bastar para entrar, e os códigos de recuperação deixam de valer. Para trocar de celular, desative e ative de novo.", "The password alone will be enough again, and the recovery codes stop working. To move to another phone, turn it off and on again."}
	TurnOffLosesAccess  = Phrase{"“%s” exige a verificação, e fica fechado para você até que a ative de novo.", "“%s” requires it, and stays closed to you until you turn it on again."}
	TwoFactorTurnedOff  = Phrase{"Verificação em duas etapas desativada.", "Two-factor sign-in is off."}
	RecoveryCodes       = Phrase{"Códigos de recuperação", "Recovery codes"}
	KeepRecoveryCodes   = Phrase{"Guarde estes códigos agora, longe do celular. Se você o perder, cada um deles deixa você entrar uma vez. Eles não serão mostrados de novo.", "Keep these codes now, away from your phone. If you lose it, each of them lets you in once. They will not be shown again."}
	TwoFactorTurnedOn   = Phrase{"A verificação em duas etapas está ativada", "Two-factor sign-in is on"}
	CodesSaved          = Phrase{"Já guardei os códigos", "I have saved the codes"}
	RenewRecoveryCodes  = Phrase{"Gerar novos códigos", "Make new codes"}
	RenewCodesQuestion  = Phrase{"Gerar novos códigos de recuperação?", "Make new recovery codes?"}
	RenewCodesWarning   = Phrase{"Os códigos anteriores deixam de valer.", "The earlier codes stop working."}
	RecoveryCodesLeft   = Plural{Phrase{"Resta 1 código de recuperação.", "1 recovery code is left."}, Phrase{"Restam %d códigos de recuperação.", "%d recovery codes are left."}}
	RecoveryCodeWasUsed = Phrase{"Você usou um código de recuperação. %s", "You have used a recovery code. %s"}
)

// Signing in with a code.
var (
	Code           = Phrase{"Código", "Code"}
	CodeIntro      = Phrase{"Abra o aplicativo autenticador e digite os 6 dígitos que ele mostra para o Arauto.", "Open your authenticator app and type the 6 digits that it shows for Arauto."}
	CodeHint       = Phrase{"Sem o celular? Digite um dos seus códigos de recuperação.", "No phone? Type one of your recovery codes."}
	LostEverything = Phrase{"Perdi o celular e os códigos", "I have lost the phone and the codes"}
	AskTheOperator = Phrase{"Peça a quem administra esta instalação para executar:", "Ask whoever runs this installation to run:"}
	CodeStepEnded  = Phrase{"O tempo para digitar o código acabou. Entre de novo.", "The time for the code has run out. Sign in again."}
)

// Requiring two-factor sign-in in a workspace.
var (
	RuleIsOff        = Phrase{"Cada pessoa decide se usa. Se você exigir, quem ainda não usa terá de ativá-la antes de continuar.", "Each person decides whether to use it. If you require it, those who do not must turn it on before they go on."}
	RuleIsOn         = Phrase{"É exigida de toda a equipe. Quem ainda não usa precisa ativá-la para entrar aqui.", "The whole team must use it. Whoever does not yet has to turn it on to get in here."}
	RequireTwoFactor = Phrase{"Exigir de toda a equipe", "Require it of the whole team"}
	StopRequiring    = Phrase{"Deixar de exigir", "Stop requiring it"}
	TurnOnYoursFirst = Phrase{"Para exigir, ative primeiro a sua", "To require it, turn on your own first"}
)
