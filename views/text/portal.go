package text

// The portal, and the way into it.
var (
	BackToPlatform     = Phrase{"Voltar à plataforma", "Back to the platform"}
	BackToBrand        = Phrase{"Voltar para %s", "Back to %s"}
	ReadOnlyVisit      = Phrase{"Somente leitura", "Read-only"}
	PortalVisitEnded   = Phrase{"O seu acesso terminou", "Your visit has ended"}
	PortalCustomer     = Phrase{"Você costuma chegar aqui pela sua plataforma?", "Do you usually come here from your platform?"}
	PortalNeedsNoLogin = Phrase{"Então não precisa de senha: entre por ela, e você volta para a página que queria.", "Then you need no password: sign in through it, and you come back to the page that you wanted."}
	PortalWhatToDo     = Phrase{"Então você não tem senha aqui. Entre na plataforma, abra por lá a área de webhooks (Configurações → Desenvolvedor) e você chega à página que queria.", "Then you have no password here. Sign in to the platform and open its webhooks area (Settings → Developer), which brings you to the page that you wanted."}
	PortalReload       = Phrase{"Recarregue a página para continuar. Se esta mensagem voltar, o navegador está bloqueando os cookies deste quadro.", "Reload the page to go on. If this message comes back, the browser is blocking this frame's cookies."}
	EnterByPlatform    = Phrase{"Entrar pela plataforma", "Sign in through the platform"}
)
