package views

import "github.com/arauto-webhooks/arauto/store/model"

var statusLooks = map[model.Status]struct {
	tone          tone
	label, plural Phrase
}{
	model.Pending:   {waiting, Phrase{"Pendente", "Pending"}, Phrase{"Pendentes", "Pending"}},
	model.Held:      {paused, Phrase{"Retida", "Held"}, Phrase{"Retidas", "Held"}},
	model.Succeeded: {good, Phrase{"Entregue", "Delivered"}, Phrase{"Entregues", "Delivered"}},
	model.Failed:    {bad, Phrase{"Falhou", "Failed"}, Phrase{"Falhas", "Failed"}},
	model.Skipped:   {neutral, Phrase{"Ignorada", "Skipped"}, Phrase{"Ignoradas", "Skipped"}},
}

var skipReasons = map[model.SkipReason]Phrase{
	model.SkippedBacklog:   {"descartada ao retomar", "dropped on resuming"},
	model.SkippedDeleted:   {"destino excluído", "destination deleted"},
	model.SkippedExpired:   {"esperou além do prazo", "waited past retention"},
	model.SkippedCancelled: {"recuperação cancelada", "recovery cancelled"},
}

var sources = map[model.Source]Phrase{
	model.FromAPI:       {"API", "API"},
	model.FromDashboard: {"Painel", "Dashboard"},
	model.FromCallback:  {"Callback", "Callback"},
	model.FromTest:      {"Teste", "Test"},
}

// The list of deliveries.
var (
	txtDeliveriesIntro      = Phrase{"Cada evento gera uma entrega para cada destino que o escolheu.", "Each event makes one delivery for every destination that chose it."}
	txtNoDeliveries         = Phrase{"Nenhuma entrega ainda", "No deliveries yet"}
	txtNoDeliveriesHint     = Phrase{"Elas aparecem aqui assim que um evento interessar a um destino. Para ver uma agora, envie um teste.", "They appear here as soon as a destination wants an event. To see one now, send a test."}
	txtNoDeliveriesHereHint = Phrase{"Envie um teste para conferir se o servidor recebe.", "Send a test to check that the server receives."}
	txtSeeDestinations      = Phrase{"Ver destinos", "See destinations"}
	txtAll                  = Phrase{"Todas", "All"}
	txtStatus               = Phrase{"Status", "Status"}
	txtAttempts             = Phrase{"Tentativas", "Attempts"}
	txtWhen                 = Phrase{"Quando", "When"}
	txtNextIn               = Phrase{"próxima em %s", "next in %s"}
	txtSending              = Phrase{"na fila de envio", "in line to be sent"}
	txtResend               = Phrase{"Reenviar", "Resend"}
)

// A delivery's page.
var (
	txtDeliveryOf    = Phrase{"Entrega de %s", "Delivery of %s"}
	txtDeliveryID    = Phrase{"Id da entrega", "Delivery id"}
	txtNextAttempt   = Phrase{"Próxima tentativa", "Next attempt"}
	txtFirstCycle    = Phrase{"Ciclo 1", "Cycle 1"}
	txtLaterCycle    = Phrase{"Ciclo %d (reenvio)", "Cycle %d (resend)"}
	txtAttemptNumber = Phrase{"Tentativa %d", "Attempt %d"}
	txtRequestSent   = Phrase{"Cabeçalhos enviados", "Headers sent"}
	txtResponse      = Phrase{"Resposta", "Response"}
	txtTruncated     = Phrase{"Só o começo da resposta foi guardado.", "Only the start of the response was kept."}
	txtPayload       = Phrase{"Conteúdo do evento (payload)", "Payload"}
	txtDeliveredNote = Phrase{"Entregue. O servidor confirmou o recebimento (%d).", "Delivered. The server confirmed it (%d)."}
	txtHeldNote      = Phrase{"O destino está pausado, então esta entrega espera sem gastar tentativas.", "The destination is paused, so this delivery waits without spending attempts."}
	txtSkippedNote   = Phrase{"Esta entrega foi ignorada: %s.", "This delivery was skipped: %s."}
	txtSendingNote   = Phrase{"Enviando…", "Sending…"}
	txtFailedNote    = Phrase{"As tentativas acabaram. Depois de corrigir, clique em Reenviar.", "There are no attempts left. Once it is mended, click Resend."}
	txtPendingNote   = Phrase{"Nova tentativa automática %s.", "The next automatic attempt is %s."}
)

// Answers to a resend.
var (
	Resent        = Phrase{"Reenvio iniciado.", "Resend started."}
	ResentHeld    = Phrase{"O reenvio fica retido até você retomar o destino.", "The resend is held until you resume the destination."}
	AlreadyResent = Phrase{"Esta entrega já foi reenviada.", "This delivery was already resent."}
)

// Events.
var (
	txtEvent         = Phrase{"Evento", "Event"}
	txtEventID       = Phrase{"Id do evento", "Event id"}
	txtEventType     = Phrase{"Tipo de evento", "Event type"}
	txtEventsIntro   = Phrase{"Cada mudança fica registrada aqui, mesmo que nenhum destino a receba.", "Every change is recorded here, even if no destination receives it."}
	txtNoEvents      = Phrase{"Nenhum evento ainda", "No events yet"}
	txtNoEventsHint  = Phrase{"Crie uma chave de API: ela vem com um comando pronto para publicar o primeiro.", "Create an API key: it comes with a command that publishes the first."}
	txtObject        = Phrase{"Objeto", "Object"}
	txtSource        = Phrase{"Origem", "Source"}
	txtReceived      = Phrase{"Recebido", "Received"}
	txtRequestID     = Phrase{"Id da requisição", "Request id"}
	txtNoSubscribers = Phrase{"Não há destinos para receber este evento.", "There are no destinations to receive this event."}
)
