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
	GuideSecrets    = Phrase{"Segredo de:", "Secret of:"}
	GuideNoSecret   = Phrase{"Crie um destino para ter um segredo", "Create a destination to get a secret"}
	GuideAnswer     = Phrase{"2. Responda logo", "2. Answer quickly"}
	GuideAnswerText = Phrase{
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
		"Um evento antigo pode chegar depois de um novo. Ele mostra o objeto como era naquele instante; para saber como está agora, pergunte à API.",
		"An old event can arrive after a new one. It shows the object as it was at that moment; to learn how it is now, ask the API.",
	}
	GuideFetch     = Phrase{"Estado atual de um pedido", "An order's current state"}
	GuideReadKey   = Phrase{"Criar uma chave de leitura", "Create a read key"}
	GuideReceivers = Phrase{"Receptores prontos", "Ready-made receivers"}
	GuideRun       = Phrase{"Para rodar na porta 9000", "To run it on port 9000"}
	Example        = Phrase{"Exemplo", "Example"}
)
