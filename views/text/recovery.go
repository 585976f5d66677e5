package text

// Recovery.
var (
	FailedCount       = Counted{Phrase{"1 entrega falhou e só sai com um reenvio.", "1 delivery failed and needs a resend."}, Phrase{"%d entregas falharam e só saem com um reenvio.", "%d deliveries failed and need a resend."}}
	MendThenResend    = Phrase{"Depois de corrigir, reenvie para não esperar.", "Once it is mended, resend so as not to wait."}
	AddressChanged    = Phrase{"O endereço foi alterado depois da última falha.", "The address was changed after the last failure."}
	ResendAll         = Phrase{"Reenviar todas", "Resend all"}
	ResendSelected    = Phrase{"Reenviar selecionadas", "Resend selected"}
	SelectAll         = Phrase{"Selecionar todas desta página", "Select all on this page"}
	SelectRow         = Phrase{"Selecionar %s de %s", "Select %s of %s"}
	Recover           = Phrase{"Recuperar eventos", "Recover events"}
	RecoverFor        = Phrase{"Recuperar eventos para %s", "Recover events for %s"}
	EventsFrom        = Phrase{"Eventos de", "Events from"}
	RecoverPeriodHint = Phrase{"Sem datas, vale todo o histórico. Datas no fuso %s.", "Without dates, all history counts. Dates are in %s."}
	AlsoRetrying      = Phrase{"Incluir as que aguardam nova tentativa", "Include those waiting for a retry"}
	AlsoRetryingHint  = Phrase{"Saem agora, em vez de esperar a próxima tentativa automática.", "They go now instead of waiting for their next automatic attempt."}
	AlsoMissed        = Phrase{"Incluir eventos que este destino nunca teve", "Include events that this destination never had"}
	AlsoMissedHint    = Phrase{"São dos tipos escolhidos hoje, mas de antes de o destino existir ou escolhê-los.", "They are of the types chosen today, but from before the destination existed or chose them."}
	Counting          = Phrase{"São muitos eventos. Contando…", "There are many events. Counting…"}
	SeeCount          = Phrase{"Ver a contagem", "See the count"}
	CountAgain        = Phrase{"Contar de novo", "Count again"}
	FailedOrSkipped   = Phrase{"Falhas e ignoradas", "Failed and skipped"}
	AwaitingRetry     = Phrase{"Aguardando tentativa", "Waiting for a retry"}
	NeverSent         = Phrase{"Nunca enviados", "Never sent"}
	NothingToRecover  = Phrase{"Nada a reenviar com essas opções.", "Nothing to resend with these options."}
	ResendCount       = Counted{Phrase{"Reenviar 1 entrega", "Resend 1 delivery"}, Phrase{"Reenviar %d entregas", "Resend %d deliveries"}}
	RecoveryRunning   = Phrase{"Reenviando: %d de %d", "Resending: %d of %d"}
	RecoveryDone      = Counted{Phrase{"Recuperação concluída: 1 entrega reenviada.", "Recovery finished: 1 delivery resent."}, Phrase{"Recuperação concluída: %d entregas reenviadas.", "Recovery finished: %d deliveries resent."}}
	RecoveryStopped   = Phrase{"Recuperação cancelada em %d de %d. O restante pode ser recuperado depois.", "Recovery cancelled at %d of %d. The rest can be recovered later."}
)

// Answers to recovering.
var (
	RecoveryStarted   = Phrase{"Recuperação iniciada. Pode sair desta página: ela continua.", "Recovery started. You can leave this page: it goes on."}
	RecoveryCancelled = Phrase{"Recuperação cancelada.", "Recovery cancelled."}
	EventSent         = Phrase{"Entrega criada para este destino.", "A delivery to this destination was created."}
	ResentCount       = Counted{Phrase{"1 reenvio iniciado.", "1 resend started."}, Phrase{"%d reenvios iniciados.", "%d resends started."}}
)
