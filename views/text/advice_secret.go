package text

// Advice for a refusal that is, or may be, about the signature.
var (
	adviceWrongSecret = advice{
		cause: Phrase{"O servidor respondeu que a assinatura do evento não confere (%d).", "The server answered that the event's signature does not match (%d)."},
		step: Phrase{
			"Copie o segredo atual na aba Segredo e instale-o no servidor. Se já for o mesmo, peça a quem programou que verifique a assinatura sobre o corpo original, antes de ler o JSON.",
			"Copy the current secret from the Secret tab and install it on the server. If it is the same already, ask the programmer to verify the signature over the raw body, before parsing the JSON.",
		},
		action: SeeSecret,
	}
	adviceUnexplainedDenial = advice{
		cause: Phrase{"O servidor negou o acesso (%d), e o Arauto não sabe dizer por quê.", "The server denied access (%d), and Arauto cannot tell why."},
		step: Phrase{
			"Pode ser que ele não use o segredo atual deste destino, ou que uma senha ou um firewall barre o envio. Mostre a resposta a quem cuida dele.",
			"It may not be using this destination's current secret, or a password or a firewall may be blocking the request. Show the response to whoever looks after it.",
		},
		action: ForwardToDeveloper,
	}
	adviceWrongClock = advice{
		cause: Phrase{"O servidor recusou o horário que acompanha a assinatura (%d).", "The server refused the time that comes with the signature (%d)."},
		step: Phrase{
			"Peça a quem cuida do servidor que confira o relógio dele. Se estiver certo, avise quem administra o Arauto.",
			"Ask whoever looks after the server to check its clock. If it is right, tell whoever runs Arauto.",
		},
		action: ForwardToDeveloper,
	}
	adviceSignatureNotFound = advice{
		cause: Phrase{"O servidor não encontrou a assinatura que esperava (%d).", "The server did not find the signature that it expected (%d)."},
		step: Phrase{
			"Peça a quem programou que leia o cabeçalho Hubfy-Signature. Se o sistema usa Standard Webhooks, ative essa opção no destino.",
			"Ask the programmer to read the Hubfy-Signature header. If the application uses Standard Webhooks, turn that option on for the destination.",
		},
		action: ForwardToDeveloper,
	}
	SecretJustRotated = Phrase{
		"O segredo foi trocado %s, e pode ser que o servidor ainda use o antigo. Copie o atual na aba Segredo e instale-o.",
		"The secret was rotated %s, and the server may still be using the old one. Copy the current one from the Secret tab and install it.",
	}
)
