package text

// Search.
var (
	Search          = Phrase{"Buscar", "Search"}
	SearchHint      = Phrase{"Buscar pedido, e-mail, id ou destino", "Search an order, e-mail, id or destination"}
	ResultsFor      = Phrase{"Resultados para “%s”", "Results for “%s”"}
	SeeObject       = Phrase{"Ver o objeto %s %s", "See the object %s %s"}
	EventsOfObject  = Phrase{"Eventos deste objeto", "Events of this object"}
	EventsOfRequest = Phrase{"Eventos desta requisição", "Events of this request"}
	SeeAsList       = Phrase{"Ver como lista de entregas", "See as a list of deliveries"}
	SentToNobody    = Phrase{"Nenhum destino recebeu este evento.", "No destination got this event."}
	SeeWhy          = Phrase{"Ver por quê", "See why"}
	MoreDeliveries  = Plural{Phrase{"Ver mais 1 destino", "See 1 more destination"}, Phrase{"Ver mais %d destinos", "See %d more destinations"}}
)

// The summary of whether the events found were delivered.
var (
	AllArrived          = Plural{Phrase{"Chegou: a única entrega foi confirmada.", "It arrived: its one delivery was confirmed."}, Phrase{"Chegou: as %d entregas foram confirmadas.", "It arrived: all %d deliveries were confirmed."}}
	SomeOnTheWay        = Plural{Phrase{"1 entrega ainda está a caminho.", "1 delivery is still on the way."}, Phrase{"%d entregas ainda estão a caminho.", "%d deliveries are still on the way."}}
	SomeNotArrived      = Plural{Phrase{"1 entrega não chegou.", "1 delivery did not arrive."}, Phrase{"%d entregas não chegaram.", "%d deliveries did not arrive."}}
	OthersArrived       = Plural{Phrase{"1 chegou.", "1 arrived."}, Phrase{"%d chegaram.", "%d arrived."}}
	SomeSentToNobody    = Plural{Phrase{"1 evento não foi enviado a nenhum destino.", "1 event was sent to no destination."}, Phrase{"%d eventos não foram enviados a nenhum destino.", "%d events were sent to no destination."}}
	OthersWereConfirmed = Plural{Phrase{"1 entrega de outro evento chegou.", "1 delivery of another event arrived."}, Phrase{"%d entregas de outros eventos chegaram.", "%d deliveries of other events arrived."}}
	NothingWasSent      = Phrase{"Nada disto foi enviado a um destino, ou as entregas já passaram do prazo de retenção.", "None of this was sent to a destination, or the deliveries are past retention."}
)

// The search inside payloads.
var (
	SearchInPayloads  = Phrase{"Procurar dentro dos eventos", "Look inside events"}
	EventsWithText    = Phrase{"Eventos que contêm este texto", "Events with this text in them"}
	NothingFound      = Phrase{"Nada encontrado", "Nothing found"}
	NothingFoundHint  = Phrase{"Confira a grafia, ou tente só uma parte do texto. Eventos antigos somem depois do prazo de retenção.", "Check the spelling, or try just a part of the text. Old events go after the retention period."}
	NothingFoundYet   = Phrase{"Nada encontrado até aqui", "Nothing found so far"}
	NothingFoundOlder = Phrase{"Nada mais antigo encontrado", "Nothing older found"}
	TooShortToScan    = Phrase{"Para procurar dentro dos eventos, digite pelo menos três caracteres.", "To look inside events, type at least three characters."}
	ScanExamined      = Plural{Phrase{"A busca leu 1 evento", "The search read 1 event"}, Phrase{"A busca leu %d eventos", "The search read %d events"}}
	ScanStopped       = Phrase{"%s, voltando até %s. Há eventos mais antigos.", "%s, going back to %s. There are older events."}
	ScanEnded         = Phrase{"%s, voltando até o mais antigo que está guardado, de %s.", "%s, going back to the oldest that is kept, from %s."}
	ScanFurther       = Phrase{"Procurar mais para trás", "Look further back"}
)
