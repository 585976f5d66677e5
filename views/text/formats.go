package text

import (
	"context"
	"fmt"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/destination/format"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A destination's format.
var (
	Format             = Phrase{"Formato", "Format"}
	FormatHint         = Phrase{"Para " + listServices(chatServices(), "o %s", "e") + " vai uma mensagem curta, com um link para o evento. Depois de salvo, o endereço deles fica oculto.", listServices(chatServices(), "%s", "and") + " get a short message with a link to the event. Once saved, their address is hidden."}
	SuggestChat        = Phrase{"Este endereço é do %s: enviar mensagens legíveis", "This address is %s's: send readable messages"}
	GoesToChat         = Phrase{"Este destino envia mensagens para o %s. Se o novo endereço for de um servidor seu, troque também o formato, em Opções avançadas.", "This destination sends messages to %s. If the new address is a server of yours, change the format too, under Advanced settings."}
	SuggestChatHint    = Phrase{"Cada evento vira uma mensagem curta no canal, no máximo uma por segundo. Sem isso, o serviço recusa os eventos.", "Each event becomes a short message in the channel, one a second at most. Without this, the service refuses the events."}
	ChatCreated        = Phrase{"Destino criado. Envie um teste para ver a mensagem no canal.", "Destination created. Send a test to see the message in the channel."}
	StoppedAtChat      = Phrase{"O Arauto pausou este destino, como o serviço pede. Ao salvar um endereço novo, o envio recomeça sozinho; se o canal foi reaberto, clique em Retomar.", "Arauto paused this destination, as the service asks. Saving a new address starts the sending again; if the channel was reopened, click Resume."}
	wholeEventFormat   = Phrase{"O evento completo, em JSON", "The whole event, in JSON"}
	messageFormat      = Phrase{"Mensagem no %s", "%s message"}
	SeeTheEvent        = Phrase{"Ver o evento", "See the event"}
	MessageSent        = Phrase{"Mensagem enviada", "Message sent"}
	CurlNeedsSealedURL = Phrase{"O endereço deste destino fica oculto. Troque os asteriscos pelo endereço inteiro, ou informe outro acima.", "This destination's address stays hidden. Put the whole address in place of the asterisks, or give another above."}
)

// FormatName says what a format sends.
func FormatName(ctx context.Context, name model.Format) string {
	if f := format.Of(name); f.SendsMessage() {
		return messageFormat.In(ctx, f.Service)
	}
	return wholeEventFormat.In(ctx)
}

func chatServices() (services []string) {
	for _, f := range format.All {
		if f.SendsMessage() {
			services = append(services, f.Service)
		}
	}
	return services
}

// listServices puts each name into a pattern and joins them, as in "do Slack ou do Discord".
func listServices(services []string, pattern, conjunction string) string {
	var items []string
	for _, service := range services {
		items = append(items, fmt.Sprintf(pattern, service))
	}
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// refusalAdvice explains the error responses of chats.
var refusalAdvice = map[format.Refusal]advice{
	format.WebhookGone: {
		cause:  Phrase{"O webhook do canal foi removido ou desativado, ou o endereço está incompleto (%d).", "The channel's webhook was removed or turned off, or the address is incomplete (%d)."},
		step:   Phrase{"Crie outro webhook nas configurações do canal e cole aqui o endereço novo.", "Make another webhook in the channel's settings, and paste its address here."},
		action: EditAddress,
	},
	format.ChannelClosed: {
		cause:  Phrase{"O canal foi arquivado ou excluído, ou não aceita mensagens deste webhook (%d).", "The channel was archived or deleted, or takes no messages from this webhook (%d)."},
		step:   Phrase{"Reabra o canal, ou crie um webhook para outro e cole aqui o endereço novo.", "Reopen the channel, or make a webhook for another and paste its address here."},
		action: EditAddress,
	},
	format.NeedsThread: {
		cause:  Phrase{"Este webhook é de um fórum do Discord, onde cada mensagem precisa de um tópico (%d).", "This webhook is of a Discord forum, where each message needs a thread (%d)."},
		step:   Phrase{"Copie o ID de um tópico do fórum e cole o endereço de novo, com ?thread_id= e esse ID no fim. Ou crie o webhook em um canal de texto.", "Copy the ID of a thread in the forum, and paste the address again with ?thread_id= and that ID at its end. Or make the webhook in a text channel."},
		action: EditAddress,
	},
	format.NotAMessage: {
		cause:  Phrase{"Este endereço espera uma mensagem de chat no formato dele (%d).", "This address expects a chat message in its own format (%d)."},
		step:   Phrase{"Edite o destino e escolha o formato " + listServices(chatServices(), "do %s", "ou") + ".", "Edit the destination, and choose " + listServices(chatServices(), "%s's", "or") + " format."},
		action: EditFormat,
	},
}
