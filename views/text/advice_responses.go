package text

// These causes are formatted with the status code and then the firewall's name.
var (
	challengedWithSuccess = Phrase{
		"O firewall %[2]s respondeu %[1]d no lugar do seu sistema, como se tivesse dado certo, mas o evento não chegou ao sistema.",
		"The %[2]s firewall answered %[1]d in your application's place, as if all were well, but the event did not reach the application.",
	}
	blockedByFirewall = Phrase{
		"O firewall %[2]s barrou o envio (%[1]d), e o evento não chegou ao seu sistema.",
		"The %[2]s firewall stopped the request (%[1]d), and the event did not reach your application.",
	}
	stepOpenFirewall = Phrase{
		"Peça à hospedagem, ou a quem cuida do site, que libere no firewall os envios (POST) para esse endereço, sem verificação de robôs. Depois, reenvie as entregas.",
		"Ask your host, or whoever looks after the site, to let POST requests to this address through the firewall, with no check for robots. Then resend the deliveries.",
	}
)

// Advice for a server or proxy that responded instead of the application.
var (
	adviceHostsFirewall = advice{
		cause: Phrase{
			"O firewall da hospedagem barrou o envio (%d), e o evento não chegou ao seu sistema.",
			"The host's firewall stopped the request (%d), and the event did not reach your application.",
		},
		step:   stepOpenFirewall,
		action: ForwardToDeveloper,
	}
	adviceServersOwnDenial = advice{
		cause: Phrase{
			"A resposta é a página padrão de acesso negado do servidor (%d): o evento provavelmente nem chegou ao seu sistema.",
			"The answer is the web server's stock page for denied access (%d): the event probably never reached your application.",
		},
		step: Phrase{
			"Pergunte à hospedagem o que barra esse endereço. Pode ser o firewall, um bloqueio por IP ou país, a permissão da pasta ou a exigência de um certificado de cliente.",
			"Ask your host what blocks this address. It may be the firewall, a rule on IP addresses or countries, the folder's permissions or a demand for a client certificate.",
		},
		action: ForwardToDeveloper,
	}
	adviceClientCertificate = advice{
		cause: Phrase{
			"O servidor exige um certificado de cliente (%d).",
			"The server requires a client certificate (%d).",
		},
		step:   stepAddClientCertificate,
		action: EditCertificate,
	}
	adviceSuspended = advice{
		cause:  Phrase{"A hospedagem suspendeu o site (%d).", "The host has suspended the site (%d)."},
		step:   Phrase{"Fale com a hospedagem para reativar a conta.", "Talk to your host to get the account back."},
		action: ForwardToDeveloper,
	}
	adviceCloudflareNoOrigin = advice{
		cause: Phrase{"A Cloudflare não conseguiu uma resposta do seu servidor (%d).", "Cloudflare could not get an answer from your server (%d)."},
		step: Phrase{
			"Pergunte à hospedagem se o servidor está no ar e aceita a Cloudflare. No painel da Cloudflare, confira se o DNS ou o túnel aponta para ele.",
			"Ask your host whether the server is up and lets Cloudflare in. In Cloudflare's dashboard, check that the DNS record or the tunnel points to it.",
		},
		action: ForwardToDeveloper,
	}
	adviceCloudflareOriginTLS = advice{
		cause:  Phrase{"A Cloudflare não conseguiu abrir uma conexão segura com o seu servidor (%d).", "Cloudflare could not open a secure connection to your server (%d)."},
		step:   Phrase{"Peça à hospedagem que instale ou renove o certificado HTTPS do servidor.", "Ask your host to install or renew the server's HTTPS certificate."},
		action: ForwardToDeveloper,
	}
	adviceCloudFront = advice{
		cause: Phrase{"O CloudFront, da AWS, recusou o envio (%d) antes que chegasse ao seu sistema.", "AWS CloudFront refused the request (%d) before it reached your application."},
		step: Phrase{
			"Peça a quem cuida do site que permita POST nesse endereço e confira as regras do firewall (WAF).",
			"Ask whoever looks after the site to allow POST at this address, and to check the firewall's (WAF) rules.",
		},
		action: ForwardToDeveloper,
	}
	adviceNgrok = advice{
		cause: Phrase{"O ngrok respondeu no lugar do seu sistema (%d): o túnel ou o sistema deve estar desligado.", "ngrok answered in your application's place (%d): the tunnel or the application is probably off."},
		step: Phrase{
			"Ligue os dois e confira se o endereço do túnel mudou. Se continuar, procure no site do ngrok o código que vem na resposta.",
			"Start both, and check whether the tunnel's address has changed. If it goes on, look up the response's code on ngrok's site.",
		},
		action: ForwardToDeveloper,
	}
	adviceVercelDeployment = advice{
		cause:  Phrase{"A Vercel não tem um site ativo nesse endereço (%d).", "Vercel has no live site at this address (%d)."},
		step:   Phrase{"No painel da Vercel, veja se o projeto foi pausado ou removido, e use o endereço de produção.", "In Vercel's dashboard, see whether the project was paused or removed, and use its production address."},
		action: EditAddress,
	}
	adviceVercelProtection = advice{
		cause:  Phrase{"A Vercel pede login para abrir esse endereço (%d).", "Vercel asks for a sign-in to open this address (%d)."},
		step:   Phrase{"Use o endereço de produção, ou desative a Deployment Protection do projeto.", "Use the production address, or turn off the project's Deployment Protection."},
		action: EditAddress,
	}
	adviceGatewayNoRoute = advice{
		cause: Phrase{
			"O API Gateway da AWS respondeu que falta um token (%d), o que quase sempre quer dizer que esse caminho não existe para POST.",
			"AWS API Gateway answered that a token is missing (%d), which nearly always means that this path does not exist for POST.",
		},
		step: Phrase{
			"Confira o caminho, inclusive o estágio (como /prod), e se a API foi publicada sem exigir autorização IAM.",
			"Check the path, with its stage (such as /prod), and that the API was deployed without requiring IAM authorization.",
		},
		action: EditAddress,
	}
	adviceGatewayDenial = advice{
		cause: Phrase{"A AWS negou o acesso (%d) antes que o evento chegasse ao seu sistema.", "AWS denied access (%d) before the event reached your application."},
		step: Phrase{
			"Peça a quem cuida da API que confira as regras de acesso. Se ela exige uma chave, informe-a em Cabeçalhos extras.",
			"Ask whoever looks after the API to check its access rules. If it requires a key, set it under Extra headers.",
		},
		action: ForwardToDeveloper,
	}
)

// Advice for a response that asks for authentication.
var (
	advicePassword = advice{
		cause: Phrase{"O endereço é protegido por usuário e senha (%d).", "The address is protected by a user name and password (%d)."},
		step: Phrase{
			"Edite o destino e inclua ou corrija os dois no endereço (https://usuario:senha@…), ou peça que tirem a proteção desse caminho.",
			"Edit the destination and add or correct both in the address (https://user:password@…), or have the protection taken off this path.",
		},
		action: EditAddress,
	}
	adviceCredential = advice{
		cause: Phrase{"O servidor pede uma chave ou um token de acesso próprio (%d).", "The server asks for an access key or token of its own (%d)."},
		step: Phrase{
			"Pergunte a quem cuida dele qual cabeçalho enviar e informe-o em Opções avançadas, Cabeçalhos extras. Se já informou, confira o valor.",
			"Ask whoever looks after it which header to send, and set it under Advanced settings, Extra headers. If you have, check its value.",
		},
		action: EditHeaders,
	}
	adviceSignIn = advice{
		cause:  Phrase{"O endereço redireciona (%d) para uma página de login.", "The address redirects (%d) to a sign-in page."},
		step:   Phrase{"Peça a quem cuida do site que deixe esse endereço acessível sem login.", "Ask whoever looks after the site to open this address to requests that are not signed in."},
		action: ForwardToDeveloper,
	}
)
