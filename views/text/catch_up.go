package text

// Catching up after an outage.
var (
	CatchUp     = Phrase{"Reenviar sozinho depois de uma queda", "Resend by itself after an outage"}
	CatchUpHint = Phrase{"O Arauto confere a cada hora se o destino voltou, e então reenvia o que falhou enquanto ele estava fora.", "Arauto checks every hour whether the destination is back, and then resends what failed while it was down."}

	MoveQuestion    = Phrase{"Ainda não foi salvo: o novo endereço fica em outro servidor, %s.", "Not saved yet: the new address is on another server, %s."}
	MoveAndSend     = Plural{Phrase{"Enviar para lá o evento que ainda não chegou", "Send the 1 event that has not arrived there"}, Phrase{"Enviar para lá os %d eventos que ainda não chegaram", "Send the %d events that have not arrived there"}}
	MoveAndSendHint = Phrase{"Eles podem conter dados dos seus clientes, então confira o endereço.", "They may hold your customers' data, so check the address."}
	ConfirmAndSave  = Phrase{"Confirmar e salvar", "Confirm and save"}
	MoveAndSkip     = Phrase{"Enviar só os eventos novos", "Send only new events"}
	MoveAndSkipHint = Phrase{"Os anteriores ficam guardados e ainda podem ser reenviados em Recuperar eventos.", "The earlier ones are kept, and can still be resent under Recover events."}

	CatchingUp = Phrase{"O destino voltou, e o Arauto está reenviando sozinho o que falhou durante a queda.", "The destination is back, and Arauto is resending by itself what failed during the outage."}
	CaughtUp   = Plural{
		Phrase{"O Arauto reenviou sozinho 1 entrega que ainda faltava quando o destino voltou, e ela chegou.", "Arauto has resent by itself 1 delivery that was still missing when the destination came back, and it has arrived."},
		Phrase{"O Arauto reenviou sozinho %d entregas que ainda faltavam quando o destino voltou, e todas chegaram.", "Arauto has resent by itself %d deliveries that were still missing when the destination came back, and all have arrived."},
	}
	ByArauto = Phrase{"Arauto (automático)", "Arauto (automatic)"}
)

// Deliveries that got a 2xx from a firewall.
var (
	Challenged      = Phrase{"Barrado por firewall", "Stopped by a firewall"}
	ChallengedNote  = Phrase{"Apesar da resposta %d, ela não chegou ao sistema.", "Although the answer was %d, it did not reach the application."}
	ChallengedCount = Plural{Phrase{"1 entrega parou no firewall.", "1 delivery stopped at the firewall."}, Phrase{"%d entregas pararam no firewall.", "%d deliveries stopped at the firewall."}}
)
