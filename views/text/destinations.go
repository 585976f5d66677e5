package text

// The list, and a destination's state.
var (
	Destination        = Phrase{"Destino", "Destination"}
	NewDestination     = Phrase{"Novo destino", "New destination"}
	NoDestinationsHint = Phrase{"Um destino é para onde vão os seus pedidos e outras novidades: o WhatsApp do comprador, uma planilha, um chat ou o seu ERP.", "A destination is where your orders and other news go: the buyer's WhatsApp, a spreadsheet, a chat or your ERP."}
	Health             = Phrase{"Situação", "Health"}
	EventTypes         = Phrase{"Tipos de evento", "Event types"}
	LastDay            = Phrase{"Últimas 24 h", "Last 24 h"}
	FailingFor         = Phrase{"Falhando há %s", "Failing for %s"}
	Paused             = Phrase{"Pausado", "Paused"}
	Deleted            = Phrase{"Excluído", "Deleted"}
	Overview           = Phrase{"Visão geral", "Overview"}
	DeletedNote        = Phrase{"Este destino foi excluído. O histórico continua aqui por um tempo, só para consulta.", "This destination was deleted. Its history stays here for a while, to be read only."}
	PausedFor          = Phrase{"Pausado há %s.", "Paused for %s."}
	PausedNote         = Phrase{"Nada é enviado. Ao retomar, você escolhe entre enviar e ignorar as retidas.", "Nothing is being sent. When you resume, you choose to send or skip what is held."}
)

// The form.
var (
	CreateDestination    = Phrase{"Criar destino", "Create destination"}
	EditDestination      = Phrase{"Editar destino", "Edit destination"}
	URL                  = Phrase{"Endereço", "Address"}
	URLHint              = Phrase{"Copie-o do sistema que vai receber. Lá, ele costuma se chamar “URL do webhook”.", "Copy it from the system that will receive. It is usually called “webhook URL” there."}
	URLExample           = Phrase{"https://loja.example/webhooks", "https://shop.example/webhooks"}
	Description          = Phrase{"Nome (opcional)", "Name (optional)"}
	DescriptionExample   = Phrase{"ERP da loja", "Shop ERP"}
	Advanced             = Phrase{"Opções avançadas", "Advanced settings"}
	Headers              = Phrase{"Cabeçalhos extras", "Extra headers"}
	HeadersHint          = Phrase{"Um por linha, como Nome: valor. Depois de salvos, os valores ficam ocultos; deixe os asteriscos para mantê-los.", "One a line, as Name: value. Once saved, the values are hidden; leave the asterisks to keep them."}
	RateLimit            = Phrase{"Limite de envios por segundo", "Limit on requests a second"}
	RateLimitHint        = Phrase{"Em branco, o Arauto acompanha sozinho o ritmo do servidor. Esperar a vez não gasta tentativas.", "Left blank, Arauto follows the server's pace by itself. Waiting for a turn spends no attempt."}
	MaxConcurrency       = Phrase{"Máximo de envios simultâneos", "Most requests at once"}
	MaxConcurrencyHint   = Phrase{"De 1 a 512; em branco, 64. Aumente se o servidor demora a responder, mas aguenta muitos de uma vez.", "From 1 to 512; left blank, 64. Raise it if the server is slow to answer but can take many at once."}
	StandardWebhooks     = Phrase{"Assinar também no padrão Standard Webhooks", "Also sign the Standard Webhooks way"}
	StandardWebhooksHint = Phrase{"Acrescenta webhook-id, webhook-timestamp e webhook-signature, com o mesmo segredo.", "Adds webhook-id, webhook-timestamp and webhook-signature, with the same secret."}
)

// Testing, pausing and deleting.
var (
	SendTest           = Phrase{"Enviar teste", "Send test"}
	SendTestTo         = Phrase{"Enviar um teste para %s", "Send a test to %s"}
	TestWarning        = Phrase{"O teste é um envio de verdade, com dados fictícios. O sistema que recebe pode agir sobre ele, por exemplo criando um pedido.", "A test is a real request, with made-up data. The receiving system may act on it, for example by creating an order."}
	OwnValues          = Phrase{"Usar os meus valores", "Use my own values"}
	OwnValuesHint      = Phrase{"Um campo em branco vai com o valor de exemplo. Todo teste vai marcado com", "A blank field goes with its sample value. Every test is marked with"}
	OtherFields        = Phrase{"Outros campos, em JSON (opcional)", "Other fields, in JSON (optional)"}
	TestIgnoresFilters = Phrase{"O teste é enviado mesmo que as condições o deixassem de fora.", "A test is sent even if the conditions would leave it out."}
	ChatTestWarning    = Phrase{"O teste aparece no canal como uma mensagem de verdade, marcada como teste.", "A test appears in the channel as a real message, marked as a test."}
	TestOutcome        = Phrase{"Resultado do teste", "Outcome of the test"}
	SeeTheDelivery     = Phrase{"Ver tudo o que foi enviado e respondido", "See all that was sent and answered"}
	SendAnotherTest    = Phrase{"Enviar outro teste", "Send another test"}
	BackToDestination  = Phrase{"Voltar ao destino", "Back to the destination"}
	TestWhilePaused    = Phrase{"O destino está pausado: o teste fica retido até você retomar.", "The destination is paused: the test is held until you resume."}
	Pause              = Phrase{"Pausar", "Pause"}
	Resume             = Phrase{"Retomar", "Resume"}
	ResumeName         = Phrase{"Retomar %s", "Resume %s"}
	SendHeld           = Phrase{"Enviar as retidas", "Send what is held"}
	SendHeldHint       = Phrase{"O servidor recebe tudo o que aconteceu durante a pausa.", "The server gets everything that happened during the pause."}
	SkipHeld           = Phrase{"Ignorar as retidas", "Skip what is held"}
	SkipHeldHint       = Phrase{"Só os eventos novos são enviados. As ignoradas ainda podem ser reenviadas depois.", "Only new events are sent. Skipped deliveries can still be resent later."}
	DeleteDestination  = Phrase{"Excluir destino", "Delete destination"}
	DeleteName         = Phrase{"Excluir %s?", "Delete %s?"}
	DeleteWarning      = Phrase{"Nada mais será enviado a este endereço, nem por reenvio, e o segredo é apagado. O histórico continua disponível por um tempo. Não dá para desfazer.", "Nothing more will be sent to this address, not even by a resend, and the secret is erased. The history stays readable for a while. This cannot be undone."}
	WillBeSkipped      = Plural{Phrase{"1 entrega que ainda espera será ignorada.", "1 delivery that is still waiting will be skipped."}, Phrase{"%d entregas que ainda esperam serão ignoradas.", "%d deliveries that are still waiting will be skipped."}}
	PauseInstead       = Phrase{"Para parar só por um tempo, prefira pausar.", "To stop only for a while, pause it instead."}
)

// The secret.
var (
	Secret             = Phrase{"Segredo", "Secret"}
	SigningSecret      = Phrase{"Segredo deste destino", "This destination's secret"}
	SecretIntro        = Phrase{"Com ele, o sistema que recebe confere que cada evento veio daqui.", "With it, the receiving system checks that each event came from here."}
	Reveal             = Phrase{"Revelar", "Reveal"}
	Hide               = Phrase{"Ocultar", "Hide"}
	LastRotation       = Phrase{"Última troca:", "Last rotated:"}
	RotateSecret       = Phrase{"Trocar o segredo", "Rotate the secret"}
	RotateNow          = Phrase{"Trocar agora", "Rotate now"}
	RotateNowHint      = Phrase{"Se o segredo vazou, troque-o imediatamente.", "If the secret has leaked, replace it immediately."}
	RotateSmoothly     = Phrase{"Trocar sem interromper", "Rotate without downtime"}
	RotateSmoothlyHint = Phrase{"Prepare o próximo segredo, faça o servidor aceitar os dois e só então ative o novo.", "Prepare the next secret, have the server accept both, and only then activate the new one."}
	PrepareSecret      = Phrase{"Preparar o próximo segredo", "Prepare the next secret"}
	BringSecret        = Phrase{"Meu servidor já tem um segredo", "My server already has a secret"}
	OwnSecret          = Phrase{"Segredo que o servidor usa", "The secret that the server uses"}
	OwnSecretHint      = Phrase{"De 16 a 256 caracteres. Ele só passa a valer quando você o ativar.", "From 16 to 256 characters. It takes effect only when you activate it."}
	PrepareOwnSecret   = Phrase{"Preparar este segredo", "Prepare this secret"}
	NextSecretHint     = Phrase{"Este é o próximo segredo; ele ainda não assina nada. Instale-o no servidor ao lado do atual e depois ative-o.", "This is the next secret; it signs nothing yet. Install it on the server beside the current one, then activate it."}
	ActivateSecret     = Phrase{"Ativar o novo segredo", "Activate the new secret"}
	DiscardSecret      = Phrase{"Descartar", "Discard"}
	ActivateName       = Phrase{"Ativar o novo segredo de %s?", "Activate the new secret of %s?"}
	ActivateWarning    = Phrase{"A partir da próxima tentativa, só o novo segredo assina. Confirme que o servidor já o aceita; depois, o antigo pode ser removido de lá.", "From the next attempt on, only the new secret signs. Make sure that the server accepts it already; afterwards the old one can be removed there."}
	RotateName         = Phrase{"Trocar o segredo de %s agora?", "Rotate the secret of %s now?"}
	RotateWarning      = Phrase{"O segredo atual deixa de valer na hora, inclusive para as novas tentativas. O servidor vai recusar as entregas até você instalar o novo; elas serão tentadas de novo automaticamente.", "The current secret stops working at once, for retries too. The server will refuse deliveries until you install the new one; they will be retried automatically."}
)

// Notices after actions on a destination.
var (
	DestinationCreated = Phrase{"Destino criado.", "Destination created."}
	DestinationPaused  = Phrase{"Destino pausado. As entregas ficam retidas.", "Destination paused. Deliveries are held."}
	DestinationResumed = Phrase{"Destino retomado.", "Destination resumed."}
	DestinationDeleted = Phrase{"Destino excluído.", "Destination deleted."}
	SecretRotated      = Phrase{"Segredo trocado. Instale o novo no servidor.", "Secret rotated. Install the new one on the server."}
	SecretPrepared     = Phrase{"Próximo segredo preparado. O atual continua valendo.", "Next secret prepared. The current one is still in force."}
	SecretActivated    = Phrase{"O novo segredo está valendo.", "The new secret is in force."}
	SecretDiscarded    = Phrase{"Próximo segredo descartado.", "Next secret discarded."}
)

// The chart. The layouts are for time.Format.
var (
	Number       = Phrase{"%d", "%d"}
	Period       = Phrase{"Período", "Period"}
	ResponseTime = Phrase{"Resposta média", "Average response"}
	LayoutDay    = Phrase{"02/01", "2 Jan"}
	LayoutHour   = Phrase{"02/01 15:04", "2 Jan 15:04"}
)
