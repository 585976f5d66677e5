package text

import "net/http"

// Advice based on the status code alone.
var (
	adviceAccepted = advice{
		cause:  Phrase{"O servidor aceitou o evento (%d).", "The server accepted the event (%d)."},
		step:   Phrase{"Não é preciso fazer nada.", "Nothing needs doing."},
		action: NoAction,
	}
	adviceRedirect = advice{
		cause:  Phrase{"O endereço redireciona (%d).", "The address redirects (%d)."},
		step:   Phrase{"Redirecionamentos não são seguidos: edite o destino e use o endereço final.", "Redirects are not followed: edit the destination and use the final address."},
		action: EditAddress,
	}
	adviceRejected = advice{
		cause:  Phrase{"O servidor recusou o evento (%d).", "The server refused the event (%d)."},
		step:   Phrase{"Se a resposta dele aponta um dado errado, corrija esse dado. Se não, mostre-a a quem cuida do servidor.", "If its answer points to wrong data, correct that data. If not, show the answer to whoever looks after the server."},
		action: ForwardToDeveloper,
	}
	adviceRejectedSilently = advice{
		cause:  Phrase{"O servidor recusou o evento (%d) e não disse por quê.", "The server refused the event (%d), and did not say why."},
		step:   stepReadLogs,
		action: ForwardToDeveloper,
	}
	adviceNotFound = advice{
		cause:  Phrase{"O endereço responde %d: essa página não existe no servidor.", "The address answers %d: that page does not exist on the server."},
		step:   Phrase{"Confira se o endereço mudou e edite o destino.", "See whether the address has changed, and edit the destination."},
		action: EditAddress,
	}
	adviceServerError = advice{
		cause:  Phrase{"O servidor recebeu o evento e deu erro (%d).", "The server got the event and failed (%d)."},
		step:   stepReadLogs,
		action: ForwardToDeveloper,
	}
	adviceUnavailable = advice{
		cause:  Phrase{"O servidor está fora do ar ou sobrecarregado (%d).", "The server is down or overloaded (%d)."},
		step:   Phrase{"Se não voltar sozinho, fale com quem cuida dele ou com a hospedagem.", "If it does not come back by itself, talk to whoever looks after it, or to your host."},
		action: ForwardToDeveloper,
	}
	RedirectsTo = Phrase{"O endereço redireciona (%d) para %s.", "The address redirects (%d) to %s."}
)

const (
	// statusPageExpired is Laravel's own status for a request without its CSRF token.
	statusPageExpired = 419
	// statusResourceLimit is "Loop Detected" in the standard, but shared hosts use it for an account at its limit.
	statusResourceLimit = 508
)

var statusAdvice = map[int]advice{
	http.StatusNotFound: adviceNotFound,
	http.StatusGone:     adviceNotFound,
	http.StatusMethodNotAllowed: {
		cause:  Phrase{"O endereço não aceita POST (%d).", "The address does not accept POST (%d)."},
		step:   Phrase{"Confira se é o endereço de webhooks, e não uma página comum do site.", "Check that it is the webhook address and not an ordinary page of the site."},
		action: EditAddress,
	},
	http.StatusNotAcceptable: {
		cause: Phrase{
			"O servidor recusou o envio (%d). Esse código costuma vir do firewall da hospedagem.",
			"The server refused the request (%d). This code usually comes from the host's firewall.",
		},
		step: Phrase{
			"Peça à hospedagem que libere os envios para esse endereço. Se o seu sistema exige um cabeçalho Accept específico, informe-o em Cabeçalhos extras.",
			"Ask your host to let requests to this address through. If your application needs a certain Accept header, set it under Extra headers.",
		},
		action: ForwardToDeveloper,
	},
	http.StatusRequestEntityTooLarge: {
		cause:  Phrase{"O evento é grande demais para o servidor (%d).", "The event is too large for the server (%d)."},
		step:   Phrase{"Aumente no servidor o limite de tamanho das requisições para 2 MB.", "Raise the server's limit on request size to 2 MB."},
		action: ForwardToDeveloper,
	},
	http.StatusUnsupportedMediaType: {
		cause: Phrase{"O endereço não aceitou o formato do evento, que é JSON (%d).", "The address did not accept the event's format, which is JSON (%d)."},
		step: Phrase{
			"Peça a quem cuida do sistema que aceite application/json nesse endereço. Se já aceita, pergunte à hospedagem se o firewall barrou o envio.",
			"Ask whoever looks after the application to accept application/json at this address. If it does, ask your host whether the firewall stopped the request.",
		},
		action: ForwardToDeveloper,
	},
	statusPageExpired: adviceCSRF,
	http.StatusTooManyRequests: {
		cause: Phrase{"O servidor pediu menos envios por vez (%d).", "The server asked for fewer requests at a time (%d)."},
		step: Phrase{
			"O Arauto diminui o ritmo sozinho, sem que você precise configurar nada. Se continuar por horas, veja se o plano do serviço que recebe chegou ao limite.",
			"Arauto slows down by itself, so there is nothing to set. If it goes on for hours, see whether the receiving service's plan has reached its limit.",
		},
		action: ForwardToDeveloper,
	},
	http.StatusBadGateway:         adviceUnavailable,
	http.StatusServiceUnavailable: adviceUnavailable,
	http.StatusGatewayTimeout:     adviceUnavailable,
	statusResourceLimit: {
		cause:  Phrase{"O site provavelmente chegou ao limite do plano de hospedagem (%d).", "The site has probably reached the limit of its hosting plan (%d)."},
		step:   Phrase{"Se acontecer com frequência, peça à hospedagem que aumente o limite de processos.", "If it happens often, ask your host to raise the limit on processes."},
		action: ForwardToDeveloper,
	},
}

func adviceForStatus(code int) advice {
	if specific, known := statusAdvice[code]; known {
		return specific
	}
	switch {
	case isRedirect(code):
		return adviceRedirect
	case code >= http.StatusInternalServerError:
		return adviceServerError
	}
	return adviceRejected
}

func isRedirect(code int) bool { return code >= 300 && code <= 399 }
