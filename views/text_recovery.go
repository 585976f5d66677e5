package views

import "github.com/arauto-webhooks/arauto/store/model"

// The chart. The layouts are for time.Format.
var (
	txtNumber         = Phrase{"%d", "%d"}
	txtPercent        = Phrase{"%.1f%%", "%.1f%%"}
	txtPeriod         = Phrase{"Período", "Period"}
	txtSuccessRate    = Phrase{"Sucesso", "Success rate"}
	txtGoodAttempts   = Phrase{"Entregues", "Delivered"}
	txtFailedAttempts = Phrase{"Tentativas com falha", "Failed attempts"}
	txtResponseTime   = Phrase{"Resposta média", "Average response"}
	txtChartSummary   = Phrase{"entregues: %d, tentativas com falha: %d", "delivered: %d, failed attempts: %d"}
	layoutDay         = Phrase{"02/01", "2 Jan"}
	layoutHour        = Phrase{"02/01 15:04", "2 Jan 15:04"}
)

// Recovery.
var (
	txtFailedCount       = Counted{Phrase{"1 entrega falhou e só sai com um reenvio.", "1 delivery failed and needs a resend."}, Phrase{"%d entregas falharam e só saem com um reenvio.", "%d deliveries failed and need a resend."}}
	txtMendThenResend    = Phrase{"Depois de corrigir, reenvie para não esperar.", "Once it is mended, resend so as not to wait."}
	txtAddressChanged    = Phrase{"O endereço foi alterado depois da última falha.", "The address was changed after the last failure."}
	txtResendAll         = Phrase{"Reenviar todas", "Resend all"}
	txtResendSelected    = Phrase{"Reenviar selecionadas", "Resend selected"}
	txtSelectAll         = Phrase{"Selecionar todas desta página", "Select all on this page"}
	txtSelectRow         = Phrase{"Selecionar %s de %s", "Select %s of %s"}
	txtRecover           = Phrase{"Recuperar eventos", "Recover events"}
	txtRecoverFor        = Phrase{"Recuperar eventos para %s", "Recover events for %s"}
	txtEventsFrom        = Phrase{"Eventos de", "Events from"}
	txtRecoverPeriodHint = Phrase{"Sem datas, vale todo o histórico. Datas no fuso %s.", "Without dates, all history counts. Dates are in %s."}
	txtAlsoRetrying      = Phrase{"Incluir as que aguardam nova tentativa", "Include those waiting for a retry"}
	txtAlsoRetryingHint  = Phrase{"Saem agora, em vez de esperar a próxima tentativa automática.", "They go now instead of waiting for their next automatic attempt."}
	txtAlsoMissed        = Phrase{"Incluir eventos que este destino nunca teve", "Include events that this destination never had"}
	txtAlsoMissedHint    = Phrase{"São dos tipos escolhidos hoje, mas de antes de o destino existir ou escolhê-los.", "They are of the types chosen today, but from before the destination existed or chose them."}
	txtCounting          = Phrase{"São muitos eventos. Contando…", "There are many events. Counting…"}
	txtSeeCount          = Phrase{"Ver a contagem", "See the count"}
	txtCountAgain        = Phrase{"Contar de novo", "Count again"}
	txtFailedOrSkipped   = Phrase{"Falhas e ignoradas", "Failed and skipped"}
	txtAwaitingRetry     = Phrase{"Aguardando tentativa", "Waiting for a retry"}
	txtNeverSent         = Phrase{"Nunca enviados", "Never sent"}
	txtNothingToRecover  = Phrase{"Nada a reenviar com essas opções.", "Nothing to resend with these options."}
	txtResendCount       = Counted{Phrase{"Reenviar 1 entrega", "Resend 1 delivery"}, Phrase{"Reenviar %d entregas", "Resend %d deliveries"}}
	txtRecoveryRunning   = Phrase{"Reenviando: %d de %d", "Resending: %d of %d"}
	txtRecoveryDone      = Counted{Phrase{"Recuperação concluída: 1 entrega reenviada.", "Recovery finished: 1 delivery resent."}, Phrase{"Recuperação concluída: %d entregas reenviadas.", "Recovery finished: %d deliveries resent."}}
	txtRecoveryCancelled = Phrase{"Recuperação cancelada em %d de %d. O restante pode ser recuperado depois.", "Recovery cancelled at %d of %d. The rest can be recovered later."}
)

// Answers to recovering.
var (
	RecoveryStarted   = Phrase{"Recuperação iniciada. Pode sair desta página: ela continua.", "Recovery started. You can leave this page: it goes on."}
	RecoveryCancelled = Phrase{"Recuperação cancelada.", "Recovery cancelled."}
	EventSent         = Phrase{"Entrega criada para este destino.", "A delivery to this destination was created."}
	ResentCount       = Counted{Phrase{"1 reenvio iniciado.", "1 resend started."}, Phrase{"%d reenvios iniciados.", "%d resends started."}}
)

// An event's verdicts.
var (
	txtNotSentTo      = Phrase{"Destinos que não receberam", "Destinations that got nothing"}
	txtNotSent        = Phrase{"Não enviado", "Not sent"}
	txtCreatedLater   = Phrase{"O destino foi criado depois deste evento.", "The destination was created after this event."}
	txtNotSubscribed  = Phrase{"Na hora do evento, o destino não tinha escolhido %s.", "At the time of the event, the destination had not chosen %s."}
	txtTestForAnother = Phrase{"Este evento é um teste de outro destino.", "This event is another destination's test."}
	txtMaybePruned    = Phrase{"Se houve entrega, ela já passou do prazo de retenção.", "If there was a delivery, it is past retention."}
	txtSendNow        = Phrase{"Enviar agora", "Send now"}
)

// Search and replay.
var (
	txtSearch           = Phrase{"Buscar", "Search"}
	txtSearchHint       = Phrase{"Id de evento, entrega, objeto ou requisição", "Event, delivery, object or request id"}
	txtResultsFor       = Phrase{"Resultados para “%s”", "Results for “%s”"}
	txtNothingFound     = Phrase{"Nada com esse id", "Nothing has this id"}
	txtNothingFoundHint = Phrase{"Confira se o id está inteiro. Eventos antigos somem depois do prazo de retenção.", "Check that the id is complete. Old events go after the retention period."}
	txtSeeObject        = Phrase{"Ver o objeto %s %s", "See the object %s %s"}
	txtEventsOfObject   = Phrase{"Eventos deste objeto", "Events of this object"}
	txtEventsOfRequest  = Phrase{"Eventos desta requisição", "Events of this request"}
	txtCopyAsCurl       = Phrase{"Copiar como cURL", "Copy as cURL"}
	txtCurlIntro        = Phrase{"Este comando repete a entrega a partir do seu terminal, assinada agora com o segredo atual. A assinatura vale por cinco minutos.", "This command repeats the delivery from your terminal, signed just now with the current secret. The signature is good for five minutes."}
	txtCurlTarget       = Phrase{"Enviar para outro endereço, como a sua máquina (opcional)", "Send to another address, such as your own machine (optional)"}
	txtUpdateCommand    = Phrase{"Atualizar comando", "Update command"}
	txtCurlLeftOut      = Phrase{"O cabeçalho %s é sigiloso e ficou de fora; acrescente-o se precisar.", "The %s header is private and was left out; add it if you need it."}
)

// The activity log.
var (
	txtActivity      = Phrase{"Atividade", "Activity"}
	txtNoActivity    = Phrase{"Nenhuma atividade dentro do prazo de retenção.", "No activity within the retention period."}
	txtWhat          = Phrase{"O quê", "What"}
	txtWho           = Phrase{"Quem", "Who"}
	txtByKey         = Phrase{"Chave de API %s", "API key %s"}
	txtByPortal      = Phrase{"Acesso pelo link da plataforma", "Visitor from the platform's link"}
	txtByPlatform    = Phrase{"Plataforma", "Platform"}
	txtDeliveryCount = Counted{Phrase{"1 entrega", "1 delivery"}, Phrase{"%d entregas", "%d deliveries"}}
)

var actions = map[model.Action]Phrase{
	model.ActionCreated:           {"Criou o destino", "Created the destination"},
	model.ActionEdited:            {"Editou", "Edited"},
	model.ActionPaused:            {"Pausou", "Paused"},
	model.ActionResumed:           {"Retomou", "Resumed"},
	model.ActionResumedSkipping:   {"Retomou, ignorando as retidas", "Resumed, skipping what was held"},
	model.ActionRotated:           {"Trocou o segredo", "Rotated the secret"},
	model.ActionSecretPrepared:    {"Preparou o próximo segredo", "Prepared the next secret"},
	model.ActionSecretDiscarded:   {"Descartou o próximo segredo", "Discarded the next secret"},
	model.ActionDeleted:           {"Excluiu o destino", "Deleted the destination"},
	model.ActionTested:            {"Enviou um teste", "Sent a test"},
	model.ActionResent:            {"Reenviou uma entrega", "Resent a delivery"},
	model.ActionSentEvent:         {"Enviou um evento", "Sent an event"},
	model.ActionRecovered:         {"Iniciou uma recuperação", "Started a recovery"},
	model.ActionRecoveryCancelled: {"Cancelou uma recuperação", "Cancelled a recovery"},
}

var editedFields = map[string]Phrase{
	"url":               {"endereço", "address"},
	"description":       {"descrição", "description"},
	"event_types":       {"tipos de evento", "event types"},
	"headers":           {"cabeçalhos", "headers"},
	"rate_limit":        {"limite por segundo", "rate limit"},
	"standard_webhooks": {"Standard Webhooks", "Standard Webhooks"},
}
