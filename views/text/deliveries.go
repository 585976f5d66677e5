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
	model.SkippedByOwner:   {"por escolha sua", "by your choice"},
	model.SkippedOvertaken: {"um evento mais novo chegou", "a newer event has arrived"},
	model.SkippedDeleted:   {"destino excluído", "destination deleted"},
	model.SkippedExpired:   {"esperou além do prazo", "waited past retention"},
	model.SkippedRecalled:  {"evento recolhido pela plataforma", "event recalled by the platform"},
	model.SkippedTooOld:    {"mensagem antiga demais", "too old a message"},
	model.SkippedCancelled: {"recuperação cancelada", "recovery cancelled"},
}

// ResendStatuses says how the resend of an event that had arrived stands.
var ResendStatuses = map[model.Status]Phrase{
	model.Pending:   {"reenvio a caminho", "resend on the way"},
	model.Held:      {"reenvio retido", "resend held"},
	model.Succeeded: {"reenvio barrado", "resend stopped"},
	model.Failed:    {"o reenvio falhou", "the resend failed"},
	model.Skipped:   {"reenvio ignorado", "resend skipped"},
}

// ExtraAttempts names the attempts that spend none of a cycle.
var ExtraAttempts = map[model.AttemptKind]Phrase{
	model.Probe:          {"Verificação automática", "Automatic check"},
	model.BroughtForward: {"Tentativa antecipada", "Early attempt"},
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
	NoDeliveries         = Phrase{"Nenhuma entrega ainda", "No deliveries yet"}
	NoDeliveriesHint     = Phrase{"Elas aparecem aqui assim que um evento interessar a um destino. Para ver uma agora, envie um teste.", "They appear here as soon as a destination wants an event. To see one now, send a test."}
	NoDeliveriesHereHint = Phrase{"Envie um teste para conferir se o servidor recebe.", "Send a test to check that the server receives."}
	SeeDestinations      = Phrase{"Ver destinos", "See destinations"}
	All                  = Phrase{"Todas", "All"}
	Status               = Phrase{"Status", "Status"}
	Attempts             = Phrase{"Tentativas", "Attempts"}
	When                 = Phrase{"Quando", "When"}
	Resend               = Phrase{"Reenviar", "Resend"}
)

// A delivery's page.
var (
	DeliveryOf       = Phrase{"Entrega: %s", "Delivery: %s"}
	DeliveryID       = Phrase{"Id da entrega", "Delivery id"}
	NextAttempt      = Phrase{"Próxima tentativa", "Next attempt"}
	FirstCycle       = Phrase{"Primeiro envio", "First sending"}
	LaterCycle       = Phrase{"Reenvio %d", "Resend %d"}
	AttemptNumber    = Phrase{"Tentativa %d", "Attempt %d"}
	EarlierProbes    = Plural{Phrase{"Houve mais 1 verificação antes destas.", "There was 1 more check before these."}, Phrase{"Houve mais %d verificações antes destas.", "There were %d more checks before these."}}
	RequestSent      = Phrase{"Cabeçalhos enviados", "Headers sent"}
	Response         = Phrase{"Resposta", "Response"}
	Truncated        = Phrase{"Só o começo da resposta foi guardado.", "Only the start of the response was kept."}
	Payload          = Phrase{"Conteúdo do evento (payload)", "Payload"}
	TechnicalDetails = Phrase{"Detalhes técnicos", "Technical details"}
	DeliveredNote    = Phrase{"Entregue. O servidor confirmou o recebimento (%d).", "Delivered. The server confirmed it (%d)."}
	SkippedNote      = Phrase{"Esta entrega foi ignorada: %s.", "This delivery was skipped: %s."}
	ArrivedEarlier   = Phrase{"Este evento chegou a este destino em %s.", "This event reached this destination on %s."}
	OnlyResendIsLeft = Phrase{"O que segue é sobre o reenvio.", "What follows is about the resend."}
	SendingNote      = Phrase{"Enviando…", "Sending…"}
)

// Notices after a resend.
var (
	Resent        = Phrase{"Reenvio iniciado.", "Resend started."}
	AlreadyResent = Phrase{"Esta entrega já foi reenviada.", "This delivery was already resent."}
)
