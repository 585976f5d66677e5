package text

// Events.
var (
	Event         = Phrase{"Evento", "Event"}
	EventID       = Phrase{"Id do evento", "Event id"}
	EventType     = Phrase{"Tipo de evento", "Event type"}
	EventsIntro   = Phrase{"Cada mudança fica registrada aqui, mesmo que nenhum destino a receba.", "Every change is recorded here, even if no destination receives it."}
	NoEvents      = Phrase{"Nenhum evento ainda", "No events yet"}
	NoEventsHint  = Phrase{"Eles aparecem aqui quando algo muda na sua loja. Para publicá-los do seu sistema, crie uma chave de API.", "They appear here when something changes in your shop. To publish them from your own system, create an API key."}
	Object        = Phrase{"Objeto", "Object"}
	Source        = Phrase{"Origem", "Source"}
	Received      = Phrase{"Recebido", "Received"}
	RequestID     = Phrase{"Id da requisição", "Request id"}
	NoSubscribers = Phrase{"Não há destinos para receber isto.", "There are no destinations to receive this."}
)

// Why an event was not sent to a destination.
var (
	NotSentTo      = Phrase{"Destinos que não receberam", "Destinations that got nothing"}
	NotSent        = Phrase{"Não enviado", "Not sent"}
	CreatedLater   = Phrase{"O destino foi criado depois deste evento.", "The destination was created after this event."}
	NotSubscribed  = Phrase{"Na hora do evento, o destino não tinha escolhido “%s”.", "At the time of the event, the destination had not chosen “%s”."}
	TestForAnother = Phrase{"Este evento é um teste de outro destino.", "This event is another destination's test."}
	MaybePruned    = Phrase{"Se houve entrega, ela já passou do prazo de retenção.", "If there was a delivery, it is past retention."}
	SendNow        = Phrase{"Enviar agora", "Send now"}
)

// Replay.
var (
	CopyAsCurl    = Phrase{"Copiar como cURL", "Copy as cURL"}
	CurlIntro     = Phrase{"Este comando repete a entrega a partir do seu terminal, assinada agora com o segredo atual. A assinatura vale por cinco minutos.", "This command repeats the delivery from your terminal, signed just now with the current secret. The signature is good for five minutes."}
	CurlTarget    = Phrase{"Enviar para outro endereço, como a sua máquina (opcional)", "Send to another address, such as your own machine (optional)"}
	UpdateCommand = Phrase{"Atualizar comando", "Update command"}
	CurlLeftOut   = Phrase{"O cabeçalho %s é sigiloso e ficou de fora; acrescente-o se precisar.", "The %s header is private and was left out; add it if you need it."}
)
