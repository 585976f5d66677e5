package text

import "github.com/arauto-webhooks/arauto/store/model"

// Arrivals words a verdict, and takes the names of the destinations.
var Arrivals = map[model.Arrival]Phrase{
	model.HasNotArrived: {"Não chegou a %s.", "It did not reach %s."},
	model.IsOnTheWay:    {"Ainda está a caminho de %s.", "It is still on its way to %s."},
	model.WasNotSent:    {"Não foi enviado a %s.", "It was not sent to %s."},
	model.PartlySent:    {"Só parte dos eventos foi enviada a %s, e essa parte chegou.", "Only some of the events were sent to %s, and those arrived."},
	model.HasArrived:    {"Chegou a %s.", "It reached %s."},
}

// The rest of a verdict.
var (
	AndMore          = Phrase{"%s e mais %d", "%s and %d more"}
	VerdictIsPartial = Phrase{"Isso vale para os %d eventos mais recentes.", "This covers the latest %d events."}
	NoDeliveryKept   = Phrase{"Não há entregas guardadas.", "No delivery is kept."}
	NoDeliveryKeptAt = Phrase{"Não há entrega guardada para %s.", "No delivery to %s is kept."}
	SeeWhyNotAt      = Phrase{"Ver o que houve em %s", "See what happened at %s"}
)

// The rest of the pages of an event and of a delivery.
var (
	AddressIsNew = Phrase{
		"O endereço do destino mudou depois desta tentativa.",
		"The destination's address has changed since this attempt.",
	}
	WorksAgain = Phrase{
		"O destino voltou a receber eventos depois desta tentativa.",
		"The destination has received events since this attempt.",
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
