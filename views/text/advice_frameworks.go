package text

// AppsScriptWarning is shown in the form for an address that endpoint.IsAppsScript recognises.
var AppsScriptWarning = Phrase{
	"Este endereço é do Google Apps Script. Termine a função doPost com return HtmlService.createHtmlOutput(\"ok\"). Com ContentService, o Google responde com um redirecionamento, a entrega conta como falha e o script roda de novo a cada tentativa.",
	"This is a Google Apps Script address. End the doPost function with return HtmlService.createHtmlOutput(\"ok\"). With ContentService, Google answers with a redirect, the delivery counts as failed and the script runs again at each attempt.",
}

// Advice for a framework or platform that responded before, or instead of, the owner's own code.
var (
	adviceAppsScriptRan = advice{
		cause: Phrase{
			"O script do Google provavelmente rodou, mas respondeu com um redirecionamento (%d), que conta como falha. Cada nova tentativa o executa de novo.",
			"The Google script probably ran, but answered with a redirect (%d), which counts as a failure. Each new attempt runs it again.",
		},
		step: Phrase{
			"Para responder 200, termine a função doPost com return HtmlService.createHtmlOutput(\"ok\"), em vez de usar ContentService, e implante uma nova versão. Antes de reenviar, veja se os dados já chegaram.",
			"To answer 200, end the doPost function with return HtmlService.createHtmlOutput(\"ok\") instead of using ContentService, and deploy a new version. Before you resend, see whether the data has arrived already.",
		},
		action: ForwardToDeveloper,
	}
	adviceAppsScriptPrivate = advice{
		cause: Phrase{"O Google pediu login ou permissão (%d), e o script não rodou.", "Google asked for a sign-in or for permission (%d), and the script did not run."},
		step: Phrase{
			"Implante o script como app da Web, com acesso para \"Qualquer pessoa\", e use o endereço que termina em /exec.",
			"Deploy the script as a web app with access for \"Anyone\", and use the address that ends in /exec.",
		},
		action: ForwardToDeveloper,
	}
	adviceCSRF = advice{
		cause: Phrase{
			"A proteção de formulários (CSRF) do seu sistema recusou o evento (%d).",
			"Your application's protection for forms (CSRF) refused the event (%d).",
		},
		step:   stepExemptFromCSRF,
		action: ForwardToDeveloper,
	}
	adviceRailsRejection = advice{
		cause: Phrase{
			"O Rails recusou o evento com sua página padrão (%d), provavelmente pela proteção de formulários (CSRF).",
			"Rails refused the event with its stock page (%d), probably because of its protection for forms (CSRF).",
		},
		step:   stepExemptFromCSRF,
		action: ForwardToDeveloper,
	}
	stepExemptFromCSRF = Phrase{
		"Peça a quem programou que tire o endereço de webhooks da verificação de CSRF. Quem protege esse endereço é a assinatura do evento.",
		"Ask the programmer to exempt the webhook address from the CSRF check. The event's signature is what protects that address.",
	}
	adviceWordPressNoRoute = advice{
		cause:  Phrase{"O WordPress não tem esse endereço para receber envios (%d).", "WordPress has no such address for receiving requests (%d)."},
		step:   Phrase{"Confira se o plugin que recebe os eventos está ativo, e copie dele o endereço de novo.", "Check that the plugin that receives the events is active, and copy the address from it again."},
		action: EditAddress,
	}
	adviceWordPressClosed = advice{
		cause:  Phrase{"O WordPress só abre a API dele a quem fez login (%d).", "WordPress opens its API only to those who are signed in (%d)."},
		step:   Phrase{"Libere esse endereço no plugin de segurança que restringe a API REST.", "Allow this address in the security plugin that restricts the REST API."},
		action: ForwardToDeveloper,
	}
	adviceN8NTest = advice{
		cause:  Phrase{"Esse é o endereço de teste do n8n, que só funciona enquanto o editor espera um evento (%d).", "This is n8n's test address, which works only while the editor is waiting for an event (%d)."},
		step:   Phrase{"Ative o fluxo e use a Production URL, que tem /webhook/ no lugar de /webhook-test/.", "Activate the workflow and use its Production URL, which has /webhook/ in place of /webhook-test/."},
		action: EditAddress,
	}
	adviceN8NInactive = advice{
		cause:  Phrase{"O n8n não tem um fluxo ativo que receba POST nesse endereço (%d).", "n8n has no active workflow that takes POST at this address (%d)."},
		step:   Phrase{"Ative (publique) o fluxo e confira se o nó Webhook usa o método POST.", "Activate (publish) the workflow, and check that its Webhook node uses the POST method."},
		action: ForwardToDeveloper,
	}
	adviceSupabaseJWT = advice{
		cause:  Phrase{"O Supabase exige um token antes de chamar a sua função (%d).", "Supabase requires a token before it calls your function (%d)."},
		step:   Phrase{"Desative a verificação de JWT dessa função e verifique nela a assinatura do evento.", "Turn off JWT verification for this function, and verify the event's signature in it."},
		action: ForwardToDeveloper,
	}
)
