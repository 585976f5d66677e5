package text

// Keeping each object's events in order.
var (
	Ordered     = Phrase{"Enviar em ordem os eventos de cada pedido ou produto", "Send the events of each order or product in order"}
	OrderedHint = Phrase{"Um evento só sai depois que o anterior do mesmo objeto chegou. Assim, um pedido reembolsado nunca volta a pago. Os outros objetos não esperam.", "An event goes only once the one before it of the same object has arrived, so a refunded order never turns paid again. Other objects do not wait."}

	InFront     = Phrase{"Na frente está:", "In front is:"}
	BlockersAre = Phrase{"Estas entregas falharam e seguram outras do mesmo objeto:", "These deliveries have failed, and hold up others of the same object:"}
	BehindCount = Plural{Phrase{"1 entrega espera por esta.", "1 delivery is waiting for this one."}, Phrase{"%d entregas esperam por esta.", "%d deliveries are waiting for this one."}}

	Skip           = Phrase{"Ignorar", "Skip"}
	SkipAndRelease = Phrase{"Ignorar e liberar as seguintes", "Skip and release the next"}
	WasSkipped     = Phrase{"Entrega ignorada. Ela ainda pode ser reenviada.", "Delivery skipped. It can still be resent."}
	ResentBehind   = Phrase{"O reenvio espera uma entrega anterior do mesmo objeto.", "The resend waits for an earlier delivery of the same object."}

	OutOfOrderQuestion = Phrase{"Enviar fora de ordem?", "Send out of order?"}
	OutOfOrderWarning  = Phrase{"“%s” já recebeu, ou está recebendo, um evento mais novo de %s. Se este chegar agora, o sistema de lá pode voltar a uma situação antiga, como um pedido reembolsado que volta a pago.", "“%s” already has, or is receiving, a newer event of %s. If this one arrives now, that system may go back to an old state, such as a refunded order that turns paid again."}
	SendOutOfOrder     = Phrase{"Enviar mesmo assim", "Send anyway"}
	LeftOutOvertaken   = Plural{
		Phrase{"Fica de fora 1 entrega, porque um evento mais novo do mesmo objeto já chegou.", "1 delivery is left out, as a newer event of the same object has arrived."},
		Phrase{"Ficam de fora %d entregas, porque um evento mais novo do mesmo objeto já chegou.", "%d deliveries are left out, as a newer event of the same object has arrived."},
	}
)
