package text

// Search.
var (
	Search          = Phrase{"Buscar", "Search"}
	SearchHint      = Phrase{"Buscar pedido, e-mail, id ou destino", "Search an order, e-mail, id or destination"}
	ResultsFor      = Phrase{"Resultados para “%s”", "Results for “%s”"}
	SeeObject       = Phrase{"%s: linha do tempo", "%s: timeline"}
	EventsOfRequest = Phrase{"Eventos desta requisição", "Events of this request"}
	SeeAsList       = Phrase{"Ver como lista de entregas", "See as a list of deliveries"}
	MoreDeliveries  = Plural{Phrase{"Ver mais 1 destino", "See 1 more destination"}, Phrase{"Ver mais %d destinos", "See %d more destinations"}}
)

// The search inside payloads.
var (
	SearchInPayloads  = Phrase{"Procurar dentro dos eventos", "Look inside events"}
	FoundIn           = Phrase{"Encontrado:", "Found:"}
	FoundAsPart       = Phrase{"Só parecido, parte de um texto maior:", "Only similar, as part of a longer text:"}
	OlderEvents       = Phrase{"Ver os eventos mais antigos", "See the older events"}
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
