package text

var (
	Guide           = Phrase{"Guia", "Guide"}
	GuideTitle      = Phrase{"Como receber os eventos", "How to receive events"}
	GuideIntro      = Phrase{"Para quem programa o servidor que recebe os eventos de %s. Cada um chega como um POST com JSON.", "For whoever programs the server that receives the events of %s. Each arrives as a POST with JSON."}
	GuideVerify     = Phrase{"1. Confira a assinatura", "1. Verify the signature"}
	GuideVerifyText = Phrase{
		"Calcule o HMAC sobre os bytes do corpo como chegaram, antes de ler o JSON, usando o segredo inteiro como chave. Compare em tempo constante e recuse um t a mais de cinco minutos do seu relógio.",
		"Compute the HMAC over the body's bytes as they arrived, before parsing the JSON, with the whole secret as the key. Compare in constant time, and refuse a t more than five minutes from your clock.",
	}
	GuideSecrets     = Phrase{"Segredo de:", "Secret of:"}
	GuideNoSecret    = Phrase{"Crie um destino para ter um segredo", "Create a destination to get a secret"}
	GuideRespond     = Phrase{"2. Responda logo", "2. Answer quickly"}
	GuideRespondText = Phrase{
		"Guarde o evento, responda com qualquer 2xx e deixe o trabalho demorado para depois. Outro código, inclusive um redirecionamento, conta como falha.",
		"Save the event, answer with any 2xx, and leave slow work for later. Any other code, a redirect included, counts as a failure.",
	}
	GuideRetries     = Phrase{"Cada tentativa tem %s. Um ciclo tem até %d tentativas, com estas esperas entre elas:", "Each attempt has %s. A cycle has up to %d attempts, with these waits between them:"}
	GuideRepeats     = Phrase{"3. Ignore repetições", "3. Ignore repeats"}
	GuideRepeatsText = Phrase{
		"O mesmo evento pode chegar mais de uma vez, sempre com o mesmo id, que também vem no cabeçalho Hubfy-Event-Id. Grave o id junto com o efeito do evento e, se ele voltar, apenas responda 2xx.",
		"The same event can arrive more than once, always with the same id, which is also in the Hubfy-Event-Id header. Store the id together with the event's effect and, if it comes again, just answer 2xx.",
	}
	GuideOrder     = Phrase{"4. Não conte com a ordem", "4. Do not rely on order"}
	GuideOrderText = Phrase{
		"Um evento antigo pode chegar depois de um novo. Ele mostra o objeto como era naquele instante; para saber como está agora, pergunte à API. Nos eventos gerados por mudanças de um objeto, created_at sempre cresce: guarde o último de cada objeto e descarte o que chegar com um menor.",
		"An old event can arrive after a new one. It shows the object as it was at that moment; to learn how it is now, ask the API. In the events made from one object's changes, created_at always grows: keep the last for each object, and drop what comes with an earlier one.",
	}
	GuideListen     = Phrase{"Desenvolva na sua máquina", "Develop on your own machine"}
	GuideListenText = Phrase{
		"Este comando traz os eventos daqui para um servidor na sua máquina, assinados como uma entrega e sem túnel. Ele mostra o segredo ao iniciar. Use uma chave de leitura.",
		"This command brings the events from here to a server on your machine, signed like a delivery and with no tunnel. It prints the secret as it starts. Use a read key.",
	}
	GuideListenCommand = Phrase{"Com o programa arauto", "With the arauto program"}
	GuideFeed          = Phrase{"Ou busque os eventos, em ordem", "Or fetch the events, in order"}
	GuideFeedText      = Phrase{
		"Se o seu sistema não pode receber chamadas, ou precisa de ordem, leia o feed. Repita o pedido com o meta.next_cursor da resposta em cursor: cada evento vem uma só vez, e os de cada objeto vêm em ordem.",
		"If your system cannot be called, or needs order, read the feed. Ask again with the answer's meta.next_cursor as cursor: each event comes exactly once, and those of each object come in order.",
	}
	GuideFeedCommand = Phrase{"Espera até 20 s por eventos", "Waits up to 20 s for events"}
	GuideFetch       = Phrase{"Estado atual de um pedido", "An order's current state"}
	GuideReadKey     = Phrase{"Criar uma chave de leitura", "Create a read key"}
	GuideReceivers   = Phrase{"Receptores prontos", "Ready-made receivers"}
	GuideOwnReceiver = Phrase{"Ou escreva o seu", "Or write your own"}
	GuideRun         = Phrase{"Para rodar na porta 9000", "To run it on port 9000"}
	Example          = Phrase{"Exemplo", "Example"}
)
