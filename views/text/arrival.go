package text

// The first sentences of an event's page, which say whether it was delivered.
var (
	ArrivedEverywhere = Plural{
		Phrase{"O evento chegou ao destino.", "The event reached its destination."},
		Phrase{"O evento chegou aos %d destinos.", "The event reached all %d destinations."},
	}
	DidNotArriveAt = Plural{
		Phrase{"O evento não chegou a 1 destino.", "The event did not reach 1 destination."},
		Phrase{"O evento não chegou a %d destinos.", "The event did not reach %d destinations."},
	}
	OnItsWayTo = Plural{
		Phrase{"O evento ainda está a caminho de 1 destino.", "The event is still on its way to 1 destination."},
		Phrase{"O evento ainda está a caminho de %d destinos.", "The event is still on its way to %d destinations."},
	}
	ArrivedAtOthers = Plural{
		Phrase{"Outro já o recebeu.", "Another has received it."},
		Phrase{"Outros %d já o receberam.", "Another %d have received it."},
	}
	SentNowhere    = Phrase{"O evento não foi enviado a nenhum destino.", "The event was sent to no destination."}
	NoDeliveryKept = Phrase{"Não há entregas guardadas deste evento.", "No delivery of this event is kept."}
	SeeWhyNotAt    = Phrase{"Ver o que houve em %s", "See what happened at %s"}
)

// The rest of the pages of an event and of a delivery.
var (
	Details        = Phrase{"Detalhes", "Details"}
	ResendToNewURL = Phrase{
		"O endereço do destino mudou depois desta tentativa. Reenvie para entregar no novo.",
		"The destination's address has changed since this attempt. Resend to deliver to the new one.",
	}
	ResendAsItWorks = Phrase{
		"O destino voltou a receber eventos depois desta tentativa. Reenvie para entregar este também.",
		"The destination has received events since this attempt. Resend to deliver this one too.",
	}
	NoMoreAttempts = Phrase{
		"O destino foi excluído, então não haverá novas tentativas.",
		"The destination was deleted, so there will be no more attempts.",
	}
	FieldAbsent = Phrase{"não havia", "not there"}
	MoreChanges = Plural{
		Phrase{"Mais 1 mudança está no conteúdo do evento, abaixo.", "1 more change is in the payload below."},
		Phrase{"Mais %d mudanças estão no conteúdo do evento, abaixo.", "%d more changes are in the payload below."},
	}
)
