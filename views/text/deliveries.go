package text

import "github.com/arauto-webhooks/arauto/store/model"

// Statuses names each status, for one delivery and for a list of them.
var Statuses = map[model.Status]struct{ Label, Plural Phrase }{
	model.Pending:   {Phrase{"Pendente", "Pending"}, Phrase{"Pendentes", "Pending"}},
	model.Held:      {Phrase{"Retida", "Held"}, Phrase{"Retidas", "Held"}},
	model.Succeeded: {Phrase{"Entregue", "Delivered"}, Phrase{"Entregues", "Delivered"}},
	model.Failed:    {Phrase{"Falhou", "Failed"}, Phrase{"Falhas", "Failed"}},
	model.Skipped:   {Phrase{"Ignorada", "Skipped"}, Phrase{"Ignoradas", "Skipped"}},
}

// SkipReasons says why a delivery was skipped.
var SkipReasons = map[model.SkipReason]Phrase{
	model.SkippedBacklog:   {"por escolha sua", "by your choice"},
	model.SkippedDeleted:   {"destino excluído", "destination deleted"},
	model.SkippedExpired:   {"esperou além do prazo", "waited past retention"},
	model.SkippedCancelled: {"recuperação cancelada", "recovery cancelled"},
}

// Sources names where an event came from.
var Sources = map[model.Source]Phrase{
	model.FromAPI:       {"API", "API"},
	model.FromObjectAPI: {"API", "API"},
	model.FromDashboard: {"Painel", "Dashboard"},
	model.FromCallback:  {"Callback", "Callback"},
	model.FromTest:      {"Teste", "Test"},
	model.FromArauto:    {"Automático", "Automatic"},
}

// The list of deliveries.
var (
	DeliveriesIntro      = Phrase{"Cada evento gera uma entrega para cada destino que o escolheu.", "Each event makes one delivery for every destination that chose it."}
	NoDeliveries         = Phrase{"Nenhuma entrega ainda", "No deliveries yet"}
	NoDeliveriesHint     = Phrase{"Elas aparecem aqui assim que um evento interessar a um destino. Para ver uma agora, envie um teste.", "They appear here as soon as a destination wants an event. To see one now, send a test."}
	NoDeliveriesHereHint = Phrase{"Envie um teste para conferir se o servidor recebe.", "Send a test to check that the server receives."}
	SeeDestinations      = Phrase{"Ver destinos", "See destinations"}
	All                  = Phrase{"Todas", "All"}
	Status               = Phrase{"Status", "Status"}
	Attempts             = Phrase{"Tentativas", "Attempts"}
	When                 = Phrase{"Quando", "When"}
	NextIn               = Phrase{"próxima em %s", "next in %s"}
	Sending              = Phrase{"na fila de envio", "in line to be sent"}
	Resend               = Phrase{"Reenviar", "Resend"}
)

// A delivery's page.
var (
	DeliveryOf     = Phrase{"Entrega de %s", "Delivery of %s"}
	DeliveryID     = Phrase{"Id da entrega", "Delivery id"}
	NextAttempt    = Phrase{"Próxima tentativa", "Next attempt"}
	FirstCycle     = Phrase{"Ciclo 1", "Cycle 1"}
	LaterCycle     = Phrase{"Ciclo %d (reenvio)", "Cycle %d (resend)"}
	AttemptNumber  = Phrase{"Tentativa %d", "Attempt %d"}
	RequestSent    = Phrase{"Cabeçalhos enviados", "Headers sent"}
	Response       = Phrase{"Resposta", "Response"}
	Truncated      = Phrase{"Só o começo da resposta foi guardado.", "Only the start of the response was kept."}
	Payload        = Phrase{"Conteúdo do evento (payload)", "Payload"}
	DeliveredNote  = Phrase{"Entregue. O servidor confirmou o recebimento (%d).", "Delivered. The server confirmed it (%d)."}
	HeldNote       = Phrase{"O destino está pausado, então esta entrega espera sem gastar tentativas.", "The destination is paused, so this delivery waits without spending attempts."}
	SkippedNote    = Phrase{"Esta entrega foi ignorada: %s.", "This delivery was skipped: %s."}
	SendingNote    = Phrase{"Enviando…", "Sending…"}
	FailedNote     = Phrase{"As tentativas acabaram. Depois de corrigir, clique em Reenviar.", "There are no attempts left. Once it is fixed, click Resend."}
	ArrivedEarlier = Phrase{"Este evento já chegou a este destino em %s. O que falta chegar é o reenvio.", "This event reached this destination on %s. What has not arrived is the resend."}
	PendingNote    = Phrase{"A próxima tentativa automática é %s.", "The next automatic attempt is %s."}
)

// Notices after a resend.
var (
	Resent        = Phrase{"Reenvio iniciado.", "Resend started."}
	ResentHeld    = Phrase{"O reenvio fica retido até você retomar o destino.", "The resend is held until you resume the destination."}
	AlreadyResent = Phrase{"Esta entrega já foi reenviada.", "This delivery was already resent."}
)
