package text

// Catching up after an outage.
var (
	CatchUp       = Phrase{"Reenviar sozinho depois de uma queda", "Resend by itself after an outage"}
	CatchUpHint   = Phrase{"Quando o destino volta a funcionar, o Arauto reenvia o que falhou enquanto ele estava fora.", "When the destination works again, Arauto resends what failed while it was down."}
	OutOfAttempts = Plural{Phrase{"1 entrega esgotou as tentativas.", "1 delivery has run out of attempts."}, Phrase{"%d entregas esgotaram as tentativas.", "%d deliveries have run out of attempts."}}
	FixAndWait    = Phrase{"Basta corrigir e enviar um teste: quando um envio der certo, o Arauto reenvia sozinho o que falhou na queda.", "Just fix it and send a test: once a request gets through, Arauto resends by itself what failed during the outage."}
	SavingRetries = Plural{
		Phrase{"Ao salvar um novo endereço ou credencial, o Arauto tenta na hora a entrega que falta.", "When you save a new address or credential, Arauto tries the missing delivery at once."},
		Phrase{"Ao salvar um novo endereço ou credencial, o Arauto tenta uma entrega na hora e, se der certo, envia todas as %d que faltam.", "When you save a new address or credential, Arauto tries one delivery at once and, if that works, sends all %d that are missing."},
	}

	MoveQuestion    = Phrase{"Ainda não foi salvo: o novo endereço fica em outro servidor, %s.", "Not saved yet: the new address is on another server, %s."}
	MoveAndSend     = Plural{Phrase{"Enviar para lá o evento que ainda não chegou", "Send the 1 event that has not arrived there"}, Phrase{"Enviar para lá os %d eventos que ainda não chegaram", "Send the %d events that have not arrived there"}}
	MoveAndSendHint = Phrase{"Eles podem conter dados dos seus clientes, então confira o endereço.", "They may hold your customers' data, so check the address."}
	ConfirmAndSave  = Phrase{"Confirmar e salvar", "Confirm and save"}
	MoveAndSkip     = Phrase{"Enviar só os eventos novos", "Send only new events"}
	MoveAndSkipHint = Phrase{"Os anteriores ficam guardados e ainda podem ser reenviados em Recuperar eventos.", "The earlier ones are kept, and can still be resent under Recover events."}

	CatchingUp = Phrase{"O destino voltou, e o Arauto está reenviando sozinho o que falhou durante a queda.", "The destination is back, and Arauto is resending by itself what failed during the outage."}
	CaughtUp   = Plural{
		Phrase{"O Arauto reenviou sozinho 1 entrega que falhou durante a queda, e ela chegou.", "Arauto has resent by itself 1 delivery that failed during the outage, and it has arrived."},
		Phrase{"O Arauto reenviou sozinho %d entregas que falharam durante a queda, e todas chegaram.", "Arauto has resent by itself %d deliveries that failed during the outage, and all have arrived."},
	}
	MailCatchingUp = Plural{
		Phrase{"O Arauto está reenviando sozinho 1 entrega que falhou durante a queda.", "Arauto is resending by itself 1 delivery that failed during the outage."},
		Phrase{"O Arauto está reenviando sozinho %d entregas que falharam durante a queda.", "Arauto is resending by itself %d deliveries that failed during the outage."},
	}
	MailTriedToCatchUp = Phrase{"O Arauto tentou reenviar sozinho o que falhou durante a queda.", "Arauto has tried to resend by itself what failed during the outage."}
	MailWillCatchUp    = Phrase{"Os eventos continuam guardados, e o Arauto reenvia sozinho o que falhou quando o destino voltar. Veja os detalhes e corrija em:", "The events are still kept, and Arauto resends what failed by itself once the destination is back. See the details and fix it at:"}
	ByArauto           = Phrase{"Arauto (automático)", "Arauto (automatic)"}
)

// Deliveries that got a 2xx from a firewall.
var (
	Challenged      = Phrase{"Barrado por firewall", "Stopped by a firewall"}
	ChallengedNote  = Phrase{"Ela não chegou ao sistema. Como a resposta foi %d, só sai de novo com um reenvio.", "It did not reach the application. Since the answer was %d, it goes again only by a resend."}
	ChallengedCount = Plural{
		Phrase{"1 entrega parou no firewall e só sai de novo com um reenvio.", "1 delivery stopped at the firewall and needs a resend."},
		Phrase{"%d entregas pararam no firewall e só saem de novo com um reenvio.", "%d deliveries stopped at the firewall and need a resend."},
	}
)
