package text

import (
	"net/http"

	"github.com/arauto-webhooks/arauto/store/model"
)

// advice words one kind of failed attempt. For an HTTP status, cause takes the code.
type advice struct{ short, cause, step Phrase }

var (
	TimedOut   = Phrase{"Tempo esgotado", "Timed out"}
	BadCert    = Phrase{"Certificado", "Certificate"}
	stepIsItUp = Phrase{
		"Confira se o servidor está no ar e se o firewall aceita conexões nessa porta.",
		"Check that the server is up and that its firewall accepts connections on that port.",
	}
	stepCheckDNS = Phrase{
		"Se continuar, peça a quem cuida do domínio que confira os servidores de DNS.",
		"If it goes on, ask whoever looks after the domain to check its DNS servers.",
	}
	stepCheckHTTPS = Phrase{
		"Confira se essa porta atende HTTPS, com TLS 1.2 ou mais novo.",
		"Check that this port speaks HTTPS, with TLS 1.2 or newer.",
	}
	stepReadLogs = Phrase{
		"Peça a quem cuida do servidor que veja os registros de erro nesse horário.",
		"Ask whoever looks after the server to read its error log for that time.",
	}
)

var failureAdvice = map[model.Failure]advice{
	model.NameNotFound: {
		Phrase{"Nome não encontrado", "Name not found"},
		Phrase{"O nome do endereço não foi encontrado.", "The address's name was not found."},
		Phrase{"Procure um erro de digitação no endereço e confira se o domínio não venceu.", "Look for a typo in the address, and check that the domain has not expired."},
	},
	model.LookupFailed: {
		Phrase{"Falha de DNS", "DNS failure"},
		Phrase{"A consulta ao nome do endereço falhou.", "Looking up the address's name failed."}, stepCheckDNS,
	},
	model.AddressNotPublic: {
		Phrase{"Endereço não público", "Address not public"},
		Phrase{"O endereço leva a uma rede interna, não à internet pública.", "The address leads to an internal network, not to the public internet."},
		Phrase{"Edite o destino e use um endereço HTTPS público.", "Edit the destination and use a public HTTPS address."},
	},
	model.ConnectionRefused: {
		Phrase{"Conexão recusada", "Connection refused"},
		Phrase{"O servidor recusou a conexão.", "The server refused the connection."}, stepIsItUp,
	},
	model.Unreachable: {
		Phrase{"Inacessível", "Unreachable"},
		Phrase{"Não há caminho até o servidor.", "There is no route to the server."}, stepIsItUp,
	},
	model.ConnectionClosed: {
		Phrase{"Conexão encerrada", "Connection closed"},
		Phrase{"O servidor encerrou a conexão sem responder.", "The server closed the connection without answering."}, stepReadLogs,
	},
	model.CertificateExpired: {
		BadCert, Phrase{"O certificado HTTPS do servidor está fora da validade.", "The server's HTTPS certificate has expired or is not yet valid."},
		Phrase{"Renove o certificado no painel da hospedagem.", "Renew the certificate in your hosting panel."},
	},
	model.CertificateWrongHost: {
		BadCert, Phrase{"O certificado HTTPS é de outro domínio.", "The HTTPS certificate is for another domain."},
		Phrase{"Confira o endereço (com ou sem www), ou emita um certificado para esse domínio.", "Check the address (with or without www), or get a certificate for this domain."},
	},
	model.CertificateUntrusted: {
		BadCert, Phrase{"O certificado HTTPS não é confiável.", "The HTTPS certificate is not trusted."},
		Phrase{"Instale um certificado de uma autoridade pública, como a Let's Encrypt, com a cadeia completa.", "Install a certificate from a public authority, such as Let's Encrypt, with its full chain."},
	},
	model.HandshakeFailed: {
		Phrase{"Falha no HTTPS", "HTTPS failed"},
		Phrase{"Não foi possível abrir uma conexão segura.", "A secure connection could not be opened."}, stepCheckHTTPS,
	},
	model.LookupTimeout: {
		TimedOut, Phrase{"O tempo acabou durante a consulta ao nome do endereço.", "Time ran out while looking up the address's name."}, stepCheckDNS,
	},
	model.ConnectTimeout: {
		TimedOut, Phrase{"O tempo acabou ao tentar conectar ao servidor.", "Time ran out while connecting to the server."}, stepIsItUp,
	},
	model.HandshakeTimeout: {
		TimedOut, Phrase{"O tempo acabou ao negociar a conexão segura.", "Time ran out while setting up the secure connection."}, stepCheckHTTPS,
	},
	model.ResponseTimeout: {
		TimedOut, Phrase{"O servidor aceitou a conexão, mas não respondeu a tempo.", "The server took the connection but did not answer in time."},
		Phrase{"Ele deve responder logo e processar o evento depois. Pode ser que já o tenha processado.", "It should answer at once and process the event afterwards. It may have processed it already."},
	},
	model.BadResponse: {
		Phrase{"Resposta inválida", "Invalid response"},
		Phrase{"O servidor respondeu algo que não é HTTP válido.", "The server answered with something that is not valid HTTP."},
		Phrase{"Confira a porta do endereço e o tamanho dos cabeçalhos da resposta.", "Check the address's port and the size of the response's headers."},
	},
	model.InternalFailure: {
		Phrase{"Erro interno", "Internal error"},
		Phrase{"O Arauto não conseguiu preparar o envio.", "Arauto could not prepare the request."},
		Phrase{"Avise quem administra esta instalação.", "Tell whoever runs this installation."},
	},
}

var (
	adviceUnauthorized = advice{
		cause: Phrase{"O servidor negou o acesso (%d).", "The server denied access (%d)."},
		step:  Phrase{"Confira se ele usa o segredo atual deste destino e se uma senha ou firewall não barra o envio.", "Check that it uses this destination's current secret, and that no password or firewall blocks the request."},
	}
	adviceNotFound = advice{
		cause: Phrase{"O endereço responde %d: essa página não existe no servidor.", "The address answers %d: that page does not exist on the server."},
		step:  Phrase{"Confira o caminho depois do domínio e edite o destino.", "Check the path after the domain, and edit the destination."},
	}
	adviceUnavailable = advice{
		cause: Phrase{"O servidor está fora do ar ou sobrecarregado (%d).", "The server is down or overloaded (%d)."},
		step:  Phrase{"Se não voltar sozinho, fale com quem cuida dele ou com a hospedagem.", "If it does not come back by itself, talk to whoever looks after it, or to your host."},
	}
	adviceRedirect = advice{
		cause: Phrase{"O endereço redireciona (%d).", "The address redirects (%d)."},
		step:  Phrase{"Redirecionamentos não são seguidos: edite o destino e use o endereço final.", "Redirects are not followed: edit the destination and use the final address."},
	}
	adviceServerError = advice{
		cause: Phrase{"O servidor recebeu o evento e deu erro (%d).", "The server got the event and failed (%d)."}, step: stepReadLogs,
	}
	adviceRejected = advice{
		cause: Phrase{"O servidor não aceitou o evento (%d).", "The server did not accept the event (%d)."},
		step:  Phrase{"A resposta dele, na página da entrega, costuma dizer o motivo. Uma causa comum é um segredo errado.", "Its response, on the delivery's page, usually says why. A wrong secret is a common cause."},
	}
	RedirectsTo       = Phrase{"O endereço redireciona (%d) para %s.", "The address redirects (%d) to %s."}
	SecretJustRotated = Phrase{
		"O segredo foi trocado %s, e o servidor provavelmente ainda usa o antigo. Copie o atual na aba Segredo e instale-o.",
		"The secret was rotated %s, and the server probably still uses the old one. Copy the current one from the Secret tab and install it.",
	}
)

var statusAdvice = map[int]advice{
	http.StatusUnauthorized: adviceUnauthorized,
	http.StatusForbidden:    adviceUnauthorized,
	http.StatusNotFound:     adviceNotFound,
	http.StatusGone:         adviceNotFound,
	http.StatusMethodNotAllowed: {
		cause: Phrase{"O endereço não aceita POST (%d).", "The address does not accept POST (%d)."},
		step:  Phrase{"Confira se é o endereço de webhooks, e não uma página comum do site.", "Check that it is the webhook address and not an ordinary page of the site."},
	},
	http.StatusRequestEntityTooLarge: {
		cause: Phrase{"O evento é grande demais para o servidor (%d).", "The event is too large for the server (%d)."},
		step:  Phrase{"Aumente no servidor o limite de tamanho das requisições para 2 MB.", "Raise the server's limit on request size to 2 MB."},
	},
	http.StatusTooManyRequests: {
		cause: Phrase{"O servidor pediu menos envios por vez (%d).", "The server asked for fewer requests at a time (%d)."},
		step:  Phrase{"Edite o destino e defina um limite por segundo em Opções avançadas.", "Edit the destination and set a limit per second under Advanced settings."},
	},
	http.StatusBadGateway:         adviceUnavailable,
	http.StatusServiceUnavailable: adviceUnavailable,
	http.StatusGatewayTimeout:     adviceUnavailable,
}
