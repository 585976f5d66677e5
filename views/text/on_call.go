package text

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Holding all sending.
var (
	OnCall      = Phrase{"Plantão", "On call"}
	OnCallIntro = Phrase{"Ações que valem para todos os clientes. Cada uma mostra o que vai afetar e pede confirmação.", "Actions that apply to all customers. Each shows what it will affect, and asks you to confirm."}

	StopEverything    = Phrase{"Parar o envio", "Stop sending"}
	HoldHint          = Phrase{"Nada sai para os destinos dos clientes, e o feed deles fica vazio. Os eventos continuam sendo aceitos, e esperam sem gastar tentativas nem expirar.", "Nothing goes to customers' destinations, and their feeds are empty. Events are still accepted, and wait without spending attempts or expiring."}
	HoldSending       = Phrase{"Reter todo o envio", "Hold all sending"}
	HoldQuestion      = Phrase{"Reter todo o envio?", "Hold all sending?"}
	ReleaseSending    = Phrase{"Liberar o envio", "Release sending"}
	ReleaseQuestion   = Phrase{"Liberar o envio?", "Release sending?"}
	ReleaseHint       = Phrase{"O que esperava sai no ritmo de cada servidor. Se houver eventos errados, recolha-os antes. Destinos pausados continuam pausados.", "What has waited goes at each server's pace. If any events are wrong, recall them first. Paused destinations stay paused."}
	SendingIsHeld     = Phrase{"Envio retido.", "Sending is held."}
	SendingIsReleased = Phrase{"Envio liberado.", "Sending is released."}
	AllHeldFor        = Phrase{"Todo o envio está retido há %s.", "All sending has been held for %s."}
	SuspendedCount    = Plural{Phrase{"1 cliente está suspenso.", "1 customer is suspended."}, Phrase{"%d clientes estão suspensos.", "%d customers are suspended."}}
	SeeWhich          = Phrase{"Ver quais", "See which"}
)

// What recalls and mass recoveries have in common.
var (
	ReceivedFrom  = Phrase{"Eventos recebidos de", "Events received from"}
	ReceivedUntil = Phrase{"Até", "Until"}
	PeriodHint    = Phrase{"No fuso %s. Sem um fim, vale até agora.", "In the time zone %s. Without an end, it goes up to now."}
	CountFirst    = Phrase{"Contar", "Count"}
	Back          = Phrase{"Voltar", "Back"}
	PeriodLabel   = Phrase{"Eventos recebidos", "Events received"}
	Between       = Phrase{"de %s a %s", "from %s to %s"}
	Progress      = Phrase{"Andamento", "Progress"}
	InProgress    = Phrase{"Em andamento", "Running"}
	Finished      = Phrase{"Concluído", "Done"}
)

// Recalls.
var (
	RecallEvents     = Phrase{"Recolher eventos", "Recall events"}
	RecallHint       = Phrase{"Eventos errados deixam de ser enviados, reenviados e entregues pelo feed. Os objetos guardados não mudam. Dá para desfazer.", "Wrong events are no longer sent, resent or given by the feed. Stored objects do not change. It can be undone."}
	OnlyTypes        = Phrase{"Só estes tipos (opcional)", "Only these types (optional)"}
	OnlyRequest      = Phrase{"Só desta requisição (opcional)", "Only from this request (optional)"}
	OnlyCustomer     = Phrase{"Só deste cliente (opcional)", "Only this customer's (optional)"}
	OnlyCustomerHint = Phrase{"O id do espaço de trabalho, ou o id na plataforma.", "The workspace's id, or its id in the platform."}
	Types            = Phrase{"Tipos", "Types"}
	RecallQuestion   = Plural{Phrase{"Recolher 1 evento?", "Recall 1 event?"}, Phrase{"Recolher %d eventos?", "Recall %d events?"}}
	NothingToRecall  = Phrase{"Nenhum evento com esses critérios", "No event matches"}
	RecallStarted    = Phrase{"Eventos recolhidos.", "Events recalled."}
	Recall           = Phrase{"Recolhimento", "Recall"}
	RecallOf         = Plural{Phrase{"Recolhimento de 1 evento", "Recall of 1 event"}, Phrase{"Recolhimento de %d eventos", "Recall of %d events"}}
	NotArrived       = Phrase{"Entregas que não chegaram", "Deliveries that had not arrived"}
	AlreadyArrived   = Phrase{"Entregas que já chegaram", "Deliveries that had arrived"}
	ArrivedHint      = Phrase{"Recolher não desfaz o que já chegou, nem o que já foi lido pelo feed. Avise esses clientes, ou publique a correção.", "A recall does not undo what has arrived, or was read from the feed. Tell those customers, or publish a correction."}

	UndoRecall     = Phrase{"Desfazer", "Undo"}
	UndoQuestion   = Phrase{"Desfazer este recolhimento?", "Undo this recall?"}
	UndoHint       = Phrase{"Cada entrega volta ao estado de antes, a menos que outro recolhimento a cubra. As que estavam a caminho são enviadas, mesmo que uma correção já tenha chegado a um destino que não mantém a ordem.", "Each delivery returns to its earlier state, unless another recall covers it. Those that were on their way are sent, even if a correction has already reached a destination that does not keep order."}
	RecallUndone   = Phrase{"Recolhimento desfeito.", "Recall undone."}
	FeedMustReread = Phrase{"Quem lê o feed pode ter passado por esses eventos, e precisa ler de novo a partir de %s.", "Feed readers may have passed these events, and must read again from %s."}
)

// RecallStatuses names each status of a recall.
var RecallStatuses = map[model.RecallStatus]Phrase{
	model.RecallRunning: InProgress,
	model.RecallDone:    Finished,
	model.RecallUndoing: {"Desfazendo", "Undoing"},
	model.RecallUndone:  {"Desfeito", "Undone"},
}

// Mass recoveries.
var (
	ResendForEveryone    = Phrase{"Reenviar para todos", "Resend for everyone"}
	MassRecoveryHint     = Phrase{"Depois de uma falha da plataforma, reenvia o que falhou ou aguarda nova tentativa, no ritmo de cada servidor.", "After a failure of the platform's, resends what failed or waits for a retry, at each server's pace."}
	MassRecoveryOmits    = Phrase{"Ficam de fora os testes, o que os clientes ignoraram, eventos recolhidos e mensagens que podem sair repetidas.", "It leaves out tests, what customers skipped, recalled events, and messages that could go out twice."}
	MassRecoveryQuestion = Plural{Phrase{"Reenviar 1 entrega?", "Resend 1 delivery?"}, Phrase{"Reenviar %d entregas?", "Resend %d deliveries?"}}
	NothingInPeriod      = Phrase{"Nada a reenviar nesse período", "Nothing to resend in that period"}
	MassRecovery         = Phrase{"Reenvio para todos", "Resend for everyone"}
	ResendOf             = Plural{Phrase{"Reenvio de 1 entrega", "Resend of 1 delivery"}, Phrase{"Reenvio de %d entregas", "Resend of %d deliveries"}}
	MassArrived          = Phrase{"Chegaram", "Arrived"}
	MassFailed           = Phrase{"Falharam de novo", "Failed again"}
	MassHeld             = Phrase{"Em destinos pausados ou suspensos", "At paused or suspended destinations"}
	MassFewerSent        = Phrase{"As outras não precisaram do reenvio: tiveram uma tentativa automática antes, ou foram ignoradas ou recolhidas.", "The others needed no resend: they had an automatic attempt first, or were skipped or recalled."}
	CancelResend         = Phrase{"Cancelar o reenvio", "Cancel the resend"}
	CancelResendQuestion = Phrase{"Cancelar este reenvio?", "Cancel this resend?"}
	CancelResendHint     = Phrase{"As entregas que ainda não saíram voltam ao estado de antes.", "The deliveries that have not gone yet return to their earlier state."}
)

// MassRecoveryPhases names each phase of a mass recovery.
var MassRecoveryPhases = map[model.RecoveryPhase]Phrase{
	model.RecoverySending:   InProgress,
	model.RecoveryDone:      Finished,
	model.RecoveryCancelled: {"Cancelado", "Cancelled"},
}

// An outage of the platform's own.
var (
	OutageSubject = Phrase{"A maioria dos destinos parou de responder", "Most destinations have stopped responding"}
	outage        = Phrase{"Por volta de %s, a maioria dos destinos parou de responder (pelo menos %d clientes e %d servidores). A falha provavelmente é da rede desta instalação. Os alertas aos clientes ficam adiados até %s.", "Around %s, most destinations stopped responding (at least %d customers and %d hosts). The fault is probably in this installation's network. Customers' alerts are postponed until %s."}
	OutageClosing = Phrase{"Confira o DNS, o firewall e o proxy de saída. Você pode reter o envio enquanto corrige, e depois reenviar para todos:", "Check DNS, the firewall and the egress proxy. You can hold sending while you fix it, and then resend for everyone:"}
)

// Outage tells an operator what has happened, and what became of customers' alerts.
func Outage(ctx context.Context, o model.Outage) string {
	resumeAt := LocalTime(ctx, o.AlertsResumeAt, LayoutExact)
	return outage.In(ctx, ExactTime(ctx, o.StartedAt), o.Workspaces, o.Hosts, resumeAt)
}
